/**
 * Buttons that navigate to a turn, a unit or a cell, through their `data-` attributes.
 * @import { Grid } from "./grid.js"
 * @import { PlaybackControls } from "./playback-controls.js"
 * @import { ViewState } from "./view-state.js"
 */
import { createElement } from "./dom.js";
import { formatCell } from "./format.js";

/** @param {number} turn */
export function createTurnLink(turn) {
  return createElement("button.link", { "data-turn": turn }, turn);
}

/**
 * @param {Grid} grid
 * @param {number} cell
 */
export function createCellLink(grid, cell) {
  return createElement("button.link", { "data-cell": cell }, formatCell(grid, cell));
}

/**
 * @param {ViewState} state
 * @param {PlaybackControls} playback
 */
export function addLinkListener(state, playback) {
  document.addEventListener("click", (event) => {
    const button = event.target instanceof Element && event.target.closest("button");
    if (!button) return;
    // A button that keeps the focus after a mouse click would consume Space and Enter.
    // That suits only a task's chip, which then selects the next unit.
    if (event.detail && !button.closest("#team-explanations")) button.blur();
    const { turn, unit, cell, follow } = button.dataset;
    if (turn) playback.seekToTurn(Number(turn));
    if (unit) state.setSelection({ unitId: Number(unit) });
    if (cell) state.setSelection({ cell: Number(cell) });
    if (follow !== undefined) {
      state.isFollowing = !state.isFollowing;
      state.notifyListeners();
    }
  });
}
