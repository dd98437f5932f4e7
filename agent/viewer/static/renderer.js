/** @import { Context } from "./sprites.js" */
/** @import { Point } from "./grid.js" */
import { DARK_COLOR, FONT_FAMILY, LIGHT_COLOR } from "./palette.js";

const MAX_CACHED_SPRITES = 3000;

/**
 * @param {number} width
 * @param {number} height
 */
export function createContext(width, height = width) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  return /** @type {Context} */ (canvas.getContext("2d"));
}

/** Draws on the board's canvas in cell coordinates, and caches sprites. */
export class Renderer {
  left = 0;
  top = 0;
  /** In whole device pixels, so that adjacent cells have no seam. */
  cellSize = 0;
  /** @type {Map<string, HTMLCanvasElement>} */
  #sprites = new Map();
  #background = createContext(1);
  #backgroundViewport = "";

  /** @param {Context} context */
  constructor(context) {
    this.context = context;
  }

  /** @param {{left: number, top: number, cellSize: number}} viewport */
  setViewport({ left, top, cellSize }) {
    if (cellSize !== this.cellSize || this.#sprites.size > MAX_CACHED_SPRITES)
      this.#sprites.clear();
    Object.assign(this, { left, top, cellSize });
  }

  /**
   * @param {string} key
   * @param {() => Context} create
   */
  #getSprite(key, create) {
    if (!this.#sprites.has(key)) this.#sprites.set(key, create().canvas);
    return /** @type {HTMLCanvasElement} */ (this.#sprites.get(key));
  }

  /**
   * Copies a sprite to a cell. The cache key is the name of `draw` and its arguments.
   * @template {unknown[]} Arguments
   * @param {Point} point
   * @param {(context: Context, ...spriteArguments: Arguments) => void} draw
   * @param {Arguments} spriteArguments
   */
  drawSprite([x, y], draw, ...spriteArguments) {
    const { context, cellSize } = this;
    const [left, top] = [Math.round(this.left + x * cellSize), Math.round(this.top + y * cellSize)];
    if (
      left < -cellSize ||
      top < -cellSize ||
      left > context.canvas.width ||
      top > context.canvas.height
    )
      return;
    const sprite = this.#getSprite(`${draw.name} ${spriteArguments}`, () => {
      const spriteContext = createContext(cellSize);
      spriteContext.scale(cellSize, cellSize);
      draw(spriteContext, ...spriteArguments);
      return spriteContext;
    });
    context.drawImage(sprite, left, top);
  }

  /**
   * Draws the bottom layer, which is cached for as long as the viewport is unchanged.
   * @param {() => void} draw Called only on a cache miss.
   */
  drawBackground(draw) {
    const { canvas } = this.context;
    const viewport = `${[canvas.width, canvas.height, this.left, this.top, this.cellSize]}`;
    if (viewport === this.#backgroundViewport) {
      this.context.drawImage(this.#background.canvas, 0, 0);
      return;
    }
    draw();
    Object.assign(this.#background.canvas, { width: canvas.width, height: canvas.height });
    this.#background.drawImage(canvas, 0, 0);
    this.#backgroundViewport = viewport;
  }

  /**
   * Draws a small label, centered on `point`.
   * @param {Point} point
   * @param {string} text
   * @param {string} background
   */
  drawBadge([x, y], text, background = DARK_COLOR) {
    const sprite = this.#getSprite(`badge ${background} ${text}`, () => {
      const fontSize = Math.max(
        8 * devicePixelRatio,
        Math.min(this.cellSize / 4, 15 * devicePixelRatio),
      );
      const font = `bold ${Math.round(fontSize)}px ${FONT_FAMILY}`;
      this.context.font = font;
      const height = Math.round(fontSize * 1.35);
      const width = Math.max(
        height,
        Math.round(this.context.measureText(text).width + fontSize * 0.6),
      );
      const context = createContext(width, height);
      context.roundRect(0, 0, width, height, height / 2);
      context.fillStyle = background;
      context.fill();
      Object.assign(context, { font, fillStyle: LIGHT_COLOR, textAlign: "center" });
      context.fillText(text, width / 2, Math.round(height / 2 + fontSize * 0.36));
      return context;
    });
    this.context.drawImage(
      sprite,
      Math.round(this.left + x * this.cellSize - sprite.width / 2),
      Math.round(this.top + y * this.cellSize - sprite.height / 2),
    );
  }

  /**
   * Draws a polyline through the centers of cells.
   * @param {Point[]} points
   * @param {string} color
   * @param {{width?: number, isDashed?: boolean, hasArrowhead?: boolean}} style
   */
  drawLine(points, color, { width = 0.08, isDashed = false, hasArrowhead = false } = {}) {
    if (points.length < 2) return;
    const { context, cellSize } = this;
    const pixels = points.map((point) => this.getCellCenter(point));
    context.beginPath();
    for (const [x, y] of pixels) context.lineTo(x, y);
    Object.assign(context, { strokeStyle: color, lineWidth: width * cellSize });
    context.lineCap = context.lineJoin = "round";
    context.setLineDash(isDashed ? [0.01, 2 * width * cellSize] : []);
    context.stroke();
    if (!hasArrowhead) return;
    const [[fromX, fromY], [x, y]] = pixels.slice(-2);
    const heading = Math.atan2(y - fromY, x - fromX);
    const arrowheadRadius = (0.08 + width) * cellSize;
    context.beginPath();
    for (const angle of [0, 2.1, -2.1]) {
      context.lineTo(
        x + arrowheadRadius * Math.cos(heading + angle),
        y + arrowheadRadius * Math.sin(heading + angle),
      );
    }
    context.fillStyle = color;
    context.fill();
  }

  /**
   * Returns the center of a cell, in pixels.
   * @param {Point} point
   */
  getCellCenter([x, y]) {
    return [this.left + (x + 0.5) * this.cellSize, this.top + (y + 0.5) * this.cellSize];
  }
}
