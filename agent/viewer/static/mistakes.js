/**
 * Queries on the mistakes of an analyzed game.
 * @import { Mistake } from "./view-model.js"
 * @import { ViewState } from "./view-state.js"
 */

export const SEARCH_GROUP = "search";

/** @param {Mistake} mistake */
export function getMistakeGroup({ kind, win_probability_loss: loss }) {
  return loss === undefined ? kind : SEARCH_GROUP;
}

/**
 * Returns the mistakes of the enabled groups, in turn order.
 * @param {ViewState} state
 */
export function getEnabledMistakes({ model, enabledMistakeGroups }) {
  return (model.mistakes ?? [])
    .filter((mistake) => enabledMistakeGroups.has(getMistakeGroup(mistake)))
    .sort((first, second) => first.turn - second.turn);
}

/**
 * Returns the selected mistake if it is on the current turn, or else that turn's first.
 * @param {ViewState} state
 */
export function getCurrentMistake(state) {
  const mistakes = getEnabledMistakes(state).filter(({ turn }) => turn === state.turn);
  return mistakes.find((mistake) => mistake === state.selectedMistake) ?? mistakes.at(0);
}

/**
 * @param {ViewState} state
 * @param {1 | -1} direction
 */
export function getAdjacentMistake(state, direction) {
  const [mistakes, current] = [getEnabledMistakes(state), getCurrentMistake(state)];
  if (current)
    return /** @type {Mistake | undefined} */ (mistakes[mistakes.indexOf(current) + direction]);
  return mistakes
    .filter(({ turn }) => (turn - state.turn) * direction > 0)
    .at(direction > 0 ? 0 : -1);
}
