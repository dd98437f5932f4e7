/** The entry point. It exports `state` and `board` for the browser tests. */
import { Board } from "./board.js";
import { buildCharts } from "./charts.js";
import { renderDetails, revealDetails } from "./details-panel.js";
import { getElement } from "./dom.js";
import { buildHelpDialog } from "./help-dialog.js";
import { addKeyboardListener } from "./keyboard.js";
import { addLinkListener } from "./links.js";
import { renderFaults, renderMessages } from "./message-panel.js";
import { attachMistakePanel } from "./mistake-panel.js";
import { attachOrderPanel } from "./order-panel.js";
import { buildOverlayToggles } from "./overlay-toggles.js";
import { PlaybackControls } from "./playback-controls.js";
import { renderScoreboard } from "./scoreboard.js";
import { buildTeamExplanations } from "./team-explanations.js";
import { buildTimeline } from "./timeline.js";
import { decodeViewModel } from "./view-model.js";
import { ViewState } from "./view-state.js";

/** These run once for each view model, and return a callback that runs on each state change. */
const BUILDERS = [buildTimeline, buildCharts, buildOverlayToggles, buildTeamExplanations];
const RENDERERS = [renderScoreboard, renderFaults, renderDetails, renderMessages];

export const state = new ViewState(
  await decodeViewModel(getElement("view-model").textContent ?? ""),
);
export const board = new Board(state);

/** @type {{model?: ViewState["model"], updateCallbacks: (() => void)[]}} */
let built = { updateCallbacks: [] };
state.addListener(() => {
  if (built.model !== state.model) {
    built = { model: state.model, updateCallbacks: BUILDERS.map((build) => build(state)) };
  }
  for (const update of built.updateCallbacks) update();
  for (const render of RENDERERS) render(state);
});

state.addSelectionListener(revealDetails);

const playback = new PlaybackControls(state);
addLinkListener(state, playback);
addKeyboardListener(state, playback, board);
buildHelpDialog();
if (state.model.mistakes) attachMistakePanel(state, playback);
if (state.model.humanPlayer) attachOrderPanel(state);
else playback.seekToUrlTurn();
