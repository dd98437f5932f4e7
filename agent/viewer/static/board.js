/** @import { ViewState } from "./view-state.js" */
import { Camera } from "./camera.js";
import { getElement, updateChildren } from "./dom.js";
import { formatCell, formatCount } from "./format.js";
import { getCellAt, getCellPoint } from "./grid.js";
import { applyLighting } from "./lighting.js";
import { clipMapCorners, drawEmissiveLayer, drawTerrain, drawUnits } from "./map-layers.js";
import { drawMistake } from "./mistake-overlay.js";
import { drawOrderRoutes, drawOrders } from "./order-overlays.js";
import * as overlays from "./overlays.js";
import { addGestureListeners } from "./pointer-gestures.js";
import { Renderer } from "./renderer.js";
import { createScene } from "./scene.js";
import { getUnitsAt } from "./view-model.js";

const ZOOM_FACTOR = 1.5;
const REDUCED_MOTION_QUERY = matchMedia("(prefers-reduced-motion: reduce)");

/** The board's canvas: the order of its layers, and its pointer input and cursor. */
export class Board {
  #canvas = /** @type {HTMLCanvasElement} */ (getElement("board"));
  #renderer = new Renderer(/** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d")));
  #isRedrawPending = false;
  /** @type {number | null} */
  #hoveredCell = null;

  /** @param {ViewState} state */
  constructor(state) {
    this.state = state;
    this.camera = new Camera(this.#canvas, state.model.size);
    state.addListener(() => this.#requestRedraw());
    state.addSelectionListener(() => this.#revealCell(state.focusedCell));
    this.#canvas.onfocus = this.#canvas.onblur = ({ type }) => {
      state.isBoardFocused = type === "focus";
      if (state.isBoardFocused) {
        state.cursorCell = state.focusedCell ?? state.cursorCell;
        this.#revealCell(state.cursorCell);
      }
      state.notifyListeners();
    };
    // A click gives the focus to the page instead, where the arrow keys change the turn.
    this.#canvas.onmousedown = (event) => {
      event.preventDefault();
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    };
    new ResizeObserver(() => this.draw()).observe(this.#canvas);
    addGestureListeners(this.#canvas, {
      click: (pixel) => {
        const cell = this.#getCellAtPixel(pixel);
        if (cell === null) state.setSelection({});
        else state.handleCellClick(cell);
      },
      hover: (pixel) => {
        this.#hoveredCell = pixel && this.#getCellAtPixel(pixel);
        this.#renderHoverInfo();
      },
      drag: (pixelOffset) => {
        this.camera.pan(pixelOffset);
        state.isFollowing = false;
        state.notifyListeners();
      },
      zoom: (factor, pixel) => this.#zoomBy(factor, pixel),
    });
    getElement("zoom-in").onclick = () => this.#zoomBy(ZOOM_FACTOR);
    getElement("zoom-out").onclick = () => this.#zoomBy(1 / ZOOM_FACTOR);
    getElement("zoom-fit").onclick = () => this.#zoomBy(0);
  }

  /** @param {number[]} offset In cells. The cursor stops at the map's edge. */
  moveCursor(offset) {
    const { state } = this;
    const [x, y] = getCellPoint(state.model, state.cursorCell).map((coordinate, axis) =>
      Math.max(0, Math.min(coordinate + offset[axis], state.model.size - 1)),
    );
    state.cursorCell = y * state.model.size + x;
    state.isFollowing = false;
    this.#hoveredCell = null;
    this.#revealCell(state.cursorCell);
    state.notifyListeners();
  }

  /** @param {number | null} cell */
  #revealCell(cell) {
    if (cell !== null) this.camera.revealCell(getCellPoint(this.state.model, cell));
  }

  /**
   * @param {number} factor
   * @param {number[]} [pixel]
   */
  #zoomBy(factor, pixel) {
    this.camera.zoomBy(factor, pixel);
    const { isCursorActive, cursorCell, focusedCell } = this.state;
    if (!pixel) this.#revealCell(isCursorActive ? cursorCell : focusedCell);
    this.#requestRedraw();
  }

  /** @param {number[]} pixel */
  #getCellAtPixel(pixel) {
    const [x, y] = this.camera.getPointAt(pixel);
    return getCellAt(this.state.model, x, y);
  }

  #requestRedraw() {
    if (this.#isRedrawPending) return;
    this.#isRedrawPending = true;
    requestAnimationFrame(() => {
      this.#isRedrawPending = false;
      this.draw();
    });
  }

  draw() {
    const { state, camera } = this;
    const elapsedMs = performance.now() - state.animationStartMs;
    const isAnimated = state.previousFrame && !REDUCED_MOTION_QUERY.matches;
    const progress = isAnimated ? Math.min(elapsedMs / state.animationDurationMs, 1) : 1;
    const scene = createScene(this.#renderer, state, progress);

    const canvas = this.#canvas;
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (!width || !height) return;
    if (width !== canvas.width || height !== canvas.height)
      Object.assign(canvas, { width, height });
    this.#renderer.context.clearRect(0, 0, width, height);
    if (state.isFollowing && state.selectedUnit) {
      camera.center = scene.getUnitPoint(state.selectedUnit).map((corner) => corner + 0.5);
    }
    this.#renderer.setViewport(camera.getViewport());

    drawTerrain(scene);
    applyLighting(scene);
    clipMapCorners(scene);
    if (state.enabledOverlays.has("nearest-team")) overlays.drawNearestTeams(scene);
    drawEmissiveLayer(scene);
    if (state.enabledOverlays.has("depletion")) overlays.drawDepletingCities(scene);
    overlays.drawTrail(scene);
    overlays.drawRoutes(scene);
    if (state.enabledOverlays.has("annotations")) overlays.drawAnnotations(scene);
    drawOrderRoutes(scene);
    drawUnits(scene);
    overlays.drawPredictions(scene);
    overlays.drawSelection(scene);
    if (state.enabledOverlays.has("fuel")) overlays.drawFuelLabels(scene);
    overlays.drawRejectedCommands(scene);
    drawOrders(scene);
    drawMistake(scene);
    overlays.drawCursor(scene);

    this.#renderHoverInfo();
    if (progress < 1) this.#requestRedraw();
  }

  #renderHoverInfo() {
    const { model, frame, isCursorActive, cursorCell } = this.state;
    const cell = this.#hoveredCell ?? (isCursorActive ? cursorCell : null);
    const parts = [];
    if (cell !== null) {
      const [resource, tile] = [frame.resources.get(cell), frame.tiles.get(cell)];
      const units = getUnitsAt(frame, cell);
      parts.push(
        formatCell(model, cell),
        resource && `${resource.amount} ${model.rules.resourceNames[resource.kind]}`,
        tile && `c_${tile.city.id}, ${tile.city.fuel} fuel`,
        units.length > 1 ? formatCount(units.length, "unit") : units.length && `u_${units[0].id}`,
      );
    }
    updateChildren(getElement("hover-info"), parts.filter(Boolean).join(" · "));
  }
}
