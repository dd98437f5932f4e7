/**
 * Keyboard shortcuts.
 * @import { Board } from "./board.js"
 * @import { PlaybackControls } from "./playback-controls.js"
 * @import { ViewState } from "./view-state.js"
 */
import { getElement } from "./dom.js";
import { DIRECTION_OFFSETS } from "./grid.js";

const LONG_CURSOR_STEP = 4;

/** @type {Record<string, string>} */
const DIRECTION_BY_KEY = {
  ArrowUp: "north",
  ArrowRight: "east",
  ArrowDown: "south",
  ArrowLeft: "west",
};

/**
 * @param {ViewState} state
 * @param {PlaybackControls} playback
 * @param {Board} board
 */
export function addKeyboardListener(state, playback, board) {
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector("dialog[open]")) return;
    const key = event.key === " " ? "Space" : event.key;
    const isControl =
      event.target instanceof Element && event.target.matches("button, select, summary");
    if (isControl && ["Space", "Enter"].includes(key)) return;
    const handler =
      getCursorHandler(state, board, event) ??
      getNavigationHandler(state, playback, event) ??
      getButtonHandler(key);
    if (!handler) return;
    event.preventDefault();
    handler();
  });
}

/**
 * While the board's cursor is active, the arrow keys move it, and Enter clicks its cell.
 * @param {ViewState} state
 * @param {Board} board
 * @param {KeyboardEvent} event
 */
function getCursorHandler(state, board, { key, shiftKey }) {
  if (!state.isCursorActive) return undefined;
  if (key === "Enter") return () => state.handleCellClick(state.cursorCell);
  if (key === "Escape") {
    if (state.targetPicker) return () => state.setSelection({ unitId: state.selectedUnitId });
    return () => getElement("board").blur();
  }
  if (!(key in DIRECTION_BY_KEY)) return undefined;
  const cellCount = shiftKey ? LONG_CURSOR_STEP : 1;
  return () =>
    board.moveCursor(DIRECTION_OFFSETS[DIRECTION_BY_KEY[key]].map((offset) => offset * cellCount));
}

/**
 * @param {ViewState} state
 * @param {PlaybackControls} playback
 * @param {KeyboardEvent} event
 * @returns {(() => void) | undefined}
 */
function getNavigationHandler(state, playback, { key, shiftKey }) {
  const turnCount = shiftKey ? 10 : 1;
  return {
    ArrowLeft: () => playback.seekToTurn(state.turn - turnCount),
    ArrowRight: () => playback.seekToTurn(state.turn + turnCount),
    PageUp: () => playback.seekToTurn(state.turn - turnCount),
    PageDown: () => playback.seekToTurn(state.turn + turnCount),
    ArrowUp: () => playback.changeSpeed(1),
    ArrowDown: () => playback.changeSpeed(-1),
    Home: () => playback.seekToTurn(0),
    End: () => playback.seekToTurn(state.lastTurn),
    ",": () => playback.seekToEvent(-1),
    ".": () => playback.seekToEvent(1),
    Escape: () => state.setSelection({}),
  }[key];
}

/**
 * Any other key clicks the button whose `data-key` lists it.
 * @param {string} key
 */
function getButtonHandler(key) {
  const button = document.querySelector(`button[data-key~="${CSS.escape(key)}" i]:not([hidden])`);
  return button instanceof HTMLElement ? () => button.click() : undefined;
}
