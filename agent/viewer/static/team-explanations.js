/**
 * Each team's strategy, and a chip for each of its tasks.
 * @import { ViewState } from "./view-state.js"
 */
import { createElement, getElement, updateChildren } from "./dom.js";
import { createTag, formatTask } from "./explanation-panel.js";
import { TEAMS } from "./view-model.js";

/**
 * Every task of the game keeps its chip, so that the chips do not move between turns.
 * @param {ViewState} state
 * @returns {() => void} Updates the cards for the current turn.
 */
export function buildTeamExplanations(state) {
  const tasksByTeam = TEAMS.map((team) => {
    const entries = state.model.frames.flatMap(
      ({ explanations }) => explanations[team]?.units ?? [],
    );
    return [...new Set(entries.map(({ job }) => job))].sort();
  });
  return () =>
    updateChildren(
      getElement("team-explanations"),
      ...TEAMS.map((team) => createTeamCard(state, team, tasksByTeam[team])),
    );
}

/**
 * Clicking a task cycles through its units.
 * @param {ViewState} state
 * @param {number} team
 * @param {string[]} tasks
 */
function createTeamCard(state, team, tasks) {
  const explanation = state.frame.explanations[team];
  if (!explanation) return null;
  const chips = tasks.map((task) => {
    const unitIds = explanation.units.filter(({ job }) => job === task).map(({ id }) => id);
    const index = unitIds.indexOf(state.selectedUnitId ?? -1);
    return createElement(
      "button.chip",
      {
        "data-unit": unitIds[(index + 1) % unitIds.length],
        "aria-disabled": !unitIds.length,
        "aria-pressed": index >= 0,
      },
      `${formatTask(task)} `,
      createElement("b", {}, unitIds.length),
    );
  });
  return createElement(
    `div.card.team-${team}`,
    {},
    createElement(
      "h3",
      {},
      createElement("span.name", {}, state.teams[team]),
      createTag(explanation, "Strategy"),
    ),
    createElement("p.stance", { title: explanation.stance }, explanation.stance),
    createElement("div.chips", {}, ...chips),
  );
}
