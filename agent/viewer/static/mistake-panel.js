/**
 * The mistakes of an analyzed game: their panel, and their markers on the timeline.
 * @import { PlaybackControls } from "./playback-controls.js"
 * @import { Change, Mistake } from "./view-model.js"
 * @import { ViewState } from "./view-state.js"
 */
import { describeCommand } from "./commands.js";
import { createElement, getElement, updateChildren } from "./dom.js";
import {
  getAdjacentMistake,
  getCurrentMistake,
  getEnabledMistakes,
  getMistakeGroup,
  SEARCH_GROUP,
} from "./mistakes.js";
import { createEventMarker } from "./plots.js";

const RANKING_LENGTH = 3;
const LABEL_BY_GROUP = {
  [SEARCH_GROUP]: "Costliest",
  "city-lost": "Cities lost",
  "unit-lost": "Units lost",
  "idle-tile": "Idle tiles",
  "blocked-move": "Blocked",
  "illegal-command": "Illegal",
};

/**
 * @param {ViewState} state
 * @param {PlaybackControls} playback
 */
export function attachMistakePanel(state, playback) {
  const mistakes = state.model.mistakes ?? [];
  const markerLayer = createElement("div");
  /** @type {Map<Mistake, Element>} */
  let markers = new Map();
  const updateMarkers = () => {
    markers = new Map(getEnabledMistakes(state).map((item) => [item, createMarker(state, item)]));
    markerLayer.replaceChildren(...markers.values());
  };
  updateMarkers();

  document.addEventListener("click", ({ target }) => {
    const button = target instanceof Element && target.closest("button");
    if (!button) return;
    const { mistake: index, mistakeGroup: group } = button.dataset;
    if (group) {
      if (!state.enabledMistakeGroups.delete(group)) state.enabledMistakeGroups.add(group);
      updateMarkers();
      state.notifyListeners();
    } else if (index) selectMistake(state, playback, mistakes[Number(index)]);
  });
  state.addListener(() => {
    if (!markerLayer.isConnected) getElement("timeline").append(markerLayer);
    const current = getCurrentMistake(state);
    for (const [mistake, marker] of markers)
      marker.ariaCurrent = mistake === current ? "true" : null;
    updateChildren(getElement("mistakes"), createPanel(state, current));
  });
}

/**
 * @param {ViewState} state
 * @param {PlaybackControls} playback
 * @param {Mistake} mistake
 */
function selectMistake(state, playback, mistake) {
  state.selectedMistake = mistake;
  playback.seekToTurn(mistake.turn);
  const [change] = mistake.changes;
  if (!change) state.setSelection({});
  else if (change.unit !== null) state.setSelection({ unitId: change.unit });
  else state.setSelection({ cell: change.y * state.model.size + change.x });
  getElement("mistakes").scrollIntoView({ block: "start" });
}

/**
 * @param {ViewState} state
 * @param {Mistake} mistake
 */
function createMarker(state, mistake) {
  const isMinor = getMistakeGroup(mistake) !== SEARCH_GROUP;
  const kind = isMinor ? "mistake.minor" : "mistake";
  const marker = createEventMarker(state, { ...mistake, kind, text: mistake.description });
  marker.dataset.mistake = String(state.model.mistakes?.indexOf(mistake));
  marker.textContent = isMinor ? "" : "?";
  return marker;
}

/**
 * @param {ViewState} state
 * @param {Mistake | undefined} current
 */
function createPanel(state, current) {
  const mistakes = state.model.mistakes ?? [];
  const stepButtons = ["Previous", "Next"].map((label, index) => {
    const mistake = getAdjacentMistake(state, index ? 1 : -1);
    const attributes = {
      "data-key": label[0],
      "data-mistake": mistake && mistakes.indexOf(mistake),
      "aria-disabled": !mistake,
      title: `${label} mistake (${label[0]})`,
    };
    return createElement("button.chip", attributes, label);
  });
  const groupButtons = Object.entries(LABEL_BY_GROUP).map(([group, label]) => {
    const count = mistakes.filter((mistake) => getMistakeGroup(mistake) === group).length;
    const attributes = {
      "data-mistake-group": group,
      "aria-pressed": String(state.enabledMistakeGroups.has(group)),
      hidden: !count && group !== SEARCH_GROUP,
    };
    return createElement("button.chip", attributes, `${label} `, createElement("b", {}, count));
  });
  return createElement(
    `div.card.team-${current?.team}`,
    {},
    createElement("header", {}, createElement("h5", {}, "Mistakes"), ...stepButtons),
    createElement("div.chips", {}, ...groupButtons),
    current ? createMistakeDetails(state, current) : createRanking(state),
  );
}

/** @param {ViewState} state */
function createRanking({ model }) {
  const items = (model.mistakes ?? []).slice(0, RANKING_LENGTH).map((mistake, index) => {
    const { turn, team, win_probability_loss: loss } = mistake;
    if (loss === undefined) return null;
    const text = `${model.teams[team]} loses ${Math.round(100 * loss)} points`;
    const label = [createElement("b", {}, turn), text];
    const button = createElement("button.event", { "data-mistake": index }, ...label);
    return createElement(`li.team-${team}`, {}, button);
  });
  return createElement("ul.message-list", {}, ...items);
}

/**
 * @param {ViewState} state
 * @param {Mistake} mistake
 */
function createMistakeDetails(state, mistake) {
  const { team, description, changes, win_probability_loss: loss } = mistake;
  const rank = (state.model.mistakes?.indexOf(mistake) ?? 0) + 1;
  const header = ["", "Played", "Better"].map((text) => createElement("th", {}, text));
  return createElement(
    "div.explanation",
    {},
    createElement(
      "h3",
      {},
      createElement("span.name", {}, state.teams[team]),
      loss !== undefined && createElement("span.tag", {}, `No. ${rank} by loss`),
    ),
    createElement(
      "div",
      {},
      loss === undefined
        ? description
        : `Lost ${Math.round(100 * loss)} points of win probability.`,
    ),
    changes.length > 0 &&
      createElement(
        "table.alternatives",
        {},
        createElement("tr", {}, ...header),
        ...changes.map((change) => createChangeRow(state, change)),
      ),
  );
}

/**
 * @param {ViewState} state
 * @param {Change} change
 */
function createChangeRow({ model }, { unit, x, y, played, better }) {
  const link =
    unit === null
      ? createElement("button.link", { "data-cell": y * model.size + x }, `${x}, ${y}`)
      : createElement("button.link", { "data-unit": unit }, `u_${unit}`);
  const commandCells = Object.entries({ played, better }).map(([name, command]) => {
    const idleText = unit === null ? "wait" : "stay";
    return createElement(`td.${name}`, {}, command ? describeCommand(command) : idleText);
  });
  return createElement("tr", {}, createElement("td", {}, link), ...commandCells);
}
