/**
 * @import { Frame, Mistake, ViewModel } from "./view-model.js"
 *
 * @typedef {object} TargetPicker The selection of a standing order's target, while in progress.
 * @property {number[]} legalCells
 * @property {(cell: number) => void} confirm
 */
import { SEARCH_GROUP } from "./mistakes.js";
import { getUnitHistory, getUnitsAt, unpackFrame } from "./view-model.js";

const DEFAULT_ANIMATION_MS = 220;

/** The observable UI state: current turn, selection and overlays. Every component renders it. */
export class ViewState {
  /** @type {Frame} */
  frame;
  /** @type {Frame | null} The adjacent frame from which the board animates. */
  previousFrame = null;
  animationStartMs = 0;
  animationDurationMs = DEFAULT_ANIMATION_MS;

  /** @type {number | null} */
  selectedUnitId = null;
  /** @type {number | null} Null while a unit is selected. */
  selectedCell = null;
  /** @type {{turn: number, cell: number}[]} Of the selected unit. */
  unitHistory = [];
  isFollowing = false;
  enabledOverlays = new Set(["fuel", "annotations"]);
  enabledMistakeGroups = new Set([SEARCH_GROUP]);
  /** @type {Mistake | null} */
  selectedMistake = null;

  /** Where the arrow keys point, while the board has the focus or a target is being picked. */
  cursorCell = 0;
  isBoardFocused = false;

  /** @type {TargetPicker | null} */
  targetPicker = null;
  /** @type {(cell: number) => boolean} Returns true if it consumed the click as an order. */
  handleOrderClick = () => false;

  /** @type {(() => void)[]} */
  #listeners = [];
  /** @type {(() => void)[]} */
  #selectionListeners = [];

  /** @param {ViewModel} model */
  constructor(model) {
    this.model = model;
    this.frame = unpackFrame(model.frames[0]);
    this.cursorCell = (model.size * (model.size + 1)) / 2;
  }

  /** The names of those who played the current turn. */
  get teams() {
    const { previousPlayers, teams } = this.model;
    return previousPlayers.find(({ endTurn }) => this.turn < endTurn)?.teams ?? teams;
  }

  get isCursorActive() {
    return this.isBoardFocused || this.targetPicker !== null;
  }

  get turn() {
    return this.frame.turn;
  }

  get lastTurn() {
    return this.model.frames[0].turn + this.model.frames.length - 1;
  }

  /** The turn at the right edge of the timeline and the charts. */
  get axisEndTurn() {
    return this.model.humanPlayer ? this.model.rules.gameTurns : Math.max(this.lastTurn, 1);
  }

  /** Undefined also if the selected unit does not exist in the current frame. */
  get selectedUnit() {
    return this.selectedUnitId === null ? undefined : this.frame.units.get(this.selectedUnitId);
  }

  /** The selected unit's cell, or else the selected cell. */
  get focusedCell() {
    return this.selectedUnit?.cell ?? this.selectedCell;
  }

  /** @param {() => void} listener */
  addListener(listener) {
    this.#listeners.push(listener);
  }

  /** @param {() => void} listener Runs after a new selection has been rendered. */
  addSelectionListener(listener) {
    this.#selectionListeners.push(listener);
  }

  notifyListeners() {
    for (const listener of this.#listeners) listener();
  }

  /**
   * @param {number} turn Clamped to the available frames.
   * @param {number} animationDurationMs Applies only if `turn` is adjacent to the current turn.
   */
  showTurn(turn, animationDurationMs = DEFAULT_ANIMATION_MS) {
    const { frames } = this.model;
    const index = Math.max(0, Math.min(turn - frames[0].turn, frames.length - 1));
    this.previousFrame = Math.abs(frames[index].turn - this.turn) === 1 ? this.frame : null;
    this.frame = unpackFrame(frames[index]);
    if (this.turn < this.lastTurn) this.targetPicker = null;
    this.animationStartMs = performance.now();
    this.animationDurationMs = animationDurationMs;
    this.notifyListeners();
  }

  /**
   * Replaces the view model, and shows its last turn.
   * @param {ViewModel} model
   */
  loadModel(model) {
    this.model = model;
    if (this.selectedUnitId !== null) this.unitHistory = getUnitHistory(model, this.selectedUnitId);
    this.showTurn(this.lastTurn);
  }

  /** @param {{unitId?: number | null, cell?: number | null}} selection */
  setSelection({ unitId = null, cell = null }) {
    this.selectedUnitId = unitId;
    this.selectedCell = cell;
    this.unitHistory = unitId === null ? [] : getUnitHistory(this.model, unitId);
    this.isFollowing &&= unitId !== null;
    this.targetPicker = null;
    this.cursorCell = this.focusedCell ?? this.cursorCell;
    this.notifyListeners();
    if (unitId === null && cell === null) return;
    for (const listener of this.#selectionListeners) listener();
  }

  /**
   * Repeated clicks cycle through the units on `cell`, and then the cell itself.
   * @param {number} cell
   */
  handleCellClick(cell) {
    if (this.handleOrderClick(cell)) return;
    const units = getUnitsAt(this.frame, cell);
    const nextUnit = units[units.findIndex(({ id }) => id === this.selectedUnitId) + 1];
    this.setSelection(nextUnit ? { unitId: nextUnit.id } : { cell });
  }

  /** @param {string} name */
  toggleOverlay(name) {
    if (!this.enabledOverlays.delete(name)) this.enabledOverlays.add(name);
    this.notifyListeners();
  }
}
