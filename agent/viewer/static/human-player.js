/**
 * The human player's part of the view model, from session_view_model.py: its types and queries.
 * @import { ViewState } from "./view-state.js"
 *
 * @typedef {object} HumanPlayer
 * @property {number} team
 * @property {boolean} isGameOver
 * @property {boolean} canUndo
 * @property {number} revision Changes with every request that may change the session.
 * @property {string} errorMessage Why the last request, or saving the game, failed.
 * @property {string[]} notices The orders that failed since the previous turn.
 * @property {Record<number, Actor>} units By id.
 * @property {Record<number, Actor>} tiles By cell: the city tiles that can act.
 * @property {Record<string, number[]>} targets By standing order: its legal target cells.
 *
 * @typedef {object} Actor
 * @property {string[]} legalOrders
 * @property {{name: string, target: number | null} | null} order
 * @property {number[]} [route]
 * @property {number} [completionTurn] Of a standing order, as planned.
 * @property {number} [blockerId] The unit that prevents this turn's move.
 */
import { DIRECTION_OFFSETS, getCellAt, getCellPoint } from "./grid.js";
import { getUnitsAt } from "./view-model.js";

/**
 * Returns the human player if the current turn accepts orders, and otherwise undefined.
 * @param {ViewState} state
 */
export function getActivePlayer({ model: { humanPlayer }, turn, lastTurn }) {
  return humanPlayer && !humanPlayer.isGameOver && turn === lastTurn ? humanPlayer : undefined;
}

/**
 * Returns the selected unit's legal moves by destination cell. It omits the cells with a unit,
 * where a click selects that unit.
 * @param {ViewState} state
 */
export function getClickableMoves(state) {
  const { model, frame, selectedUnit: unit } = state;
  const actor = unit && getActivePlayer(state)?.units[unit.id];
  /** @type {Map<number, string>} */
  const moves = new Map();
  if (!actor || actor.order || state.targetPicker) return moves;
  const [x, y] = getCellPoint(model, unit.cell);
  for (const [direction, [dx, dy]] of Object.entries(DIRECTION_OFFSETS)) {
    const cell = getCellAt(model, x + dx, y + dy);
    if (cell === null || getUnitsAt(frame, cell).length) continue;
    if (actor.legalOrders.includes(direction)) moves.set(cell, direction);
  }
  return moves;
}
