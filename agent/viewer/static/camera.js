// In CSS pixels.
const MARGIN = 6;
const MAX_CELL_SIZE = 150;

/** The visible part of the map. A point is in cells, and a pixel in the canvas's device pixels. */
export class Camera {
  zoom = 1;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {number} mapSize
   */
  constructor(canvas, mapSize) {
    this.canvas = canvas;
    this.mapSize = mapSize;
    this.center = [mapSize / 2, mapSize / 2];
  }

  /** The size of a cell when the whole map is visible. */
  get #fittedCellSize() {
    const availablePixels =
      Math.min(this.canvas.width, this.canvas.height) - 2 * MARGIN * devicePixelRatio;
    return Math.max(availablePixels / this.mapSize, 2);
  }

  get cellSize() {
    return Math.floor(this.#fittedCellSize * this.zoom);
  }

  /** Clamps the center to the map, and returns the map's offset and scale on the canvas. */
  getViewport() {
    const { cellSize, mapSize, canvas } = this;
    const extents = [canvas.width, canvas.height];
    this.center = this.center.map((center, axis) => {
      const halfExtent = Math.min(
        (extents[axis] / 2 - MARGIN * devicePixelRatio) / cellSize,
        mapSize / 2,
      );
      return Math.max(halfExtent, Math.min(center, mapSize - halfExtent));
    });
    const [left, top] = extents.map((extent, axis) =>
      Math.round(extent / 2 - this.center[axis] * cellSize),
    );
    return { left, top, cellSize };
  }

  /** @param {number[]} pixel */
  getPointAt([x, y]) {
    const { left, top, cellSize } = this.getViewport();
    return [(x - left) / cellSize, (y - top) / cellSize];
  }

  /** @param {number[]} pixelOffset */
  pan(pixelOffset) {
    this.center = this.center.map((center, axis) => center - pixelOffset[axis] / this.cellSize);
  }

  /**
   * Pans as little as possible to show a cell, with half a cell around it.
   * @param {number[]} point
   */
  revealCell(point) {
    const extents = [this.canvas.width, this.canvas.height];
    this.center = this.center.map((center, axis) => {
      const maxOffset = Math.max(extents[axis] / 2 / this.cellSize - 1, 0);
      const cellCenter = point[axis] + 0.5;
      return Math.max(cellCenter - maxOffset, Math.min(center, cellCenter + maxOffset));
    });
  }

  /**
   * @param {number} factor
   * @param {number[]} pixel The fixed point of the zoom.
   */
  zoomBy(factor, pixel = [this.canvas.width / 2, this.canvas.height / 2]) {
    const before = this.getPointAt(pixel);
    const maxZoom = (MAX_CELL_SIZE * devicePixelRatio) / this.#fittedCellSize;
    this.zoom = Math.max(1, Math.min(this.zoom * factor, maxZoom));
    const after = this.getPointAt(pixel);
    this.center = this.center.map((center, axis) => center + before[axis] - after[axis]);
  }
}
