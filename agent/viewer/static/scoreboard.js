/** @import { ViewState } from "./view-state.js" */
import { createElement, getElement, updateChildren } from "./dom.js";
import { formatCount } from "./format.js";
import { TEAMS } from "./view-model.js";

/**
 * Renders the title, the teams' scores, the result, and the current turn and phase.
 * @param {ViewState} state
 */
export function renderScoreboard(state) {
  const { model, turn } = state;
  const { seed, size, resultText, mismatchWarning } = model;
  document.title = `${model.teams.join(" v ")} · Lamplighter`;
  updateChildren(getElement("game-info"), `${size}×${size}`, seed !== null && ` · seed ${seed}`);
  updateChildren(getElement("scoreboard"), ...TEAMS.map((team) => createScoreCard(state, team)));
  updateChildren(
    getElement("result"),
    resultText,
    mismatchWarning && createElement("small", {}, mismatchWarning),
  );
  updateChildren(getElement("turn"), turn);
  updateChildren(
    getElement("phase"),
    turn === state.lastTurn && resultText ? "The end" : formatPhase(state),
  );
}

/** @param {ViewState} state */
function formatPhase({ model, frame: { turn, phase, cycleIndex } }) {
  const { nightStart, end } = model.cycles[cycleIndex];
  return phase === "night"
    ? `Night ${cycleIndex + 1} · day in ${end - turn}`
    : `Day ${cycleIndex + 1} · night in ${nightStart - turn}`;
}

/**
 * @param {ViewState} state
 * @param {number} team
 */
function createScoreCard({ model, teams, frame: { totals } }, team) {
  const { resourceNames, researchNeeded } = model.rules;
  const points = totals.research[team];
  const progressBars = resourceNames.slice(1).map((name, index) => {
    const [from, to] = researchNeeded.slice(index);
    const fraction = Math.max(0, Math.min((points - from) / (to - from), 1));
    return createElement(
      fraction === 1 ? "span.research-progress.complete" : "span.research-progress",
      { style: `--fraction: ${100 * fraction}%`, title: `${points} of ${to} research` },
      name,
    );
  });
  return createElement(
    `div.score.team-${team}`,
    {},
    createElement("h2", { title: teams[team] }, teams[team]),
    createElement("b", { title: "City tiles" }, totals.tiles[team]),
    createElement(
      "p",
      {},
      createElement("span", {}, formatCount(totals.units[team], "unit")),
      ...progressBars,
    ),
  );
}
