/** @import { Scene } from "./scene.js" */
import { getCellPoint } from "./grid.js";
import { TEAM_COLORS } from "./palette.js";
import { createContext } from "./renderer.js";

/** Each is a turn in the cycle, then the red, green and blue of the ambient light. */
const AMBIENT_KEYFRAMES = [
  [0, 255, 240, 230],
  [3, 255, 255, 255],
  [20, 255, 255, 255],
  [26, 255, 242, 214],
  [29, 226, 196, 208],
  [30, 84, 88, 172],
  [32, 54, 66, 146],
  [37, 54, 66, 146],
  [39, 92, 92, 176],
  [40, 255, 240, 230],
];

/** The light map has no sharp edges, so it is rendered at a low resolution and scaled up. */
const PIXELS_PER_CELL = 4;
const lightMap = createContext(1);

const TILE_GLOWS = createTeamGlows(4.5, 0.7);
const UNIT_GLOWS = createTeamGlows(2.5, 0.75);

/**
 * Returns a radial gradient for each team.
 * @param {number} diameter In cells.
 * @param {number} intensity
 */
function createTeamGlows(diameter, intensity) {
  const radius = (diameter * PIXELS_PER_CELL) / 2;
  return TEAM_COLORS.map(({ glow }) => {
    const context = createContext(2 * radius);
    const gradient = context.createRadialGradient(radius, radius, 0, radius, radius, radius);
    for (const stop of [0, 0.2, 0.4, 0.6, 0.8, 1]) {
      gradient.addColorStop(stop, `rgb(${glow} / ${intensity * (1 - stop) ** 2})`);
    }
    context.fillStyle = gradient;
    context.fillRect(0, 0, 2 * radius, 2 * radius);
    return context.canvas;
  });
}

/**
 * @param {HTMLCanvasElement} glow
 * @param {number[]} point
 */
function drawGlow(glow, point) {
  const [x, y] = point.map((coordinate) =>
    Math.round((coordinate + 0.5) * PIXELS_PER_CELL - glow.width / 2),
  );
  lightMap.drawImage(glow, x, y);
}

/** @param {number} cycleTurn */
function getAmbientColor(cycleTurn) {
  const nextIndex = AMBIENT_KEYFRAMES.findIndex(([start]) => start > cycleTurn);
  const [from, to] = [AMBIENT_KEYFRAMES[nextIndex - 1], AMBIENT_KEYFRAMES[nextIndex]];
  const fraction = (cycleTurn - from[0]) / (to[0] - from[0]);
  return [1, 2, 3].map((channel) => from[channel] + (to[channel] - from[channel]) * fraction);
}

/**
 * Multiplies the canvas by the ambient light and the glow of city tiles and units.
 * @param {Scene} scene
 */
export function applyLighting({ renderer, model, frame, cycleTurn, getUnitPoint }) {
  const [red, green, blue] = getAmbientColor(cycleTurn);
  if (blue === 255) return;
  const { canvas } = lightMap;
  canvas.width = canvas.height = model.size * PIXELS_PER_CELL;
  lightMap.fillStyle = `rgb(${red} ${green} ${blue})`;
  lightMap.fillRect(0, 0, canvas.width, canvas.height);

  lightMap.globalAlpha = Math.min((255 - red) / 150, 1);
  if (red < 255) {
    for (const unit of frame.units.values()) {
      if (!frame.tiles.has(unit.cell)) drawGlow(UNIT_GLOWS[unit.team], getUnitPoint(unit));
    }
    for (const [cell, { city }] of frame.tiles) {
      drawGlow(TILE_GLOWS[city.team], getCellPoint(model, cell));
    }
  }

  const { context, left, top, cellSize } = renderer;
  context.globalCompositeOperation = "multiply";
  context.drawImage(canvas, left, top, model.size * cellSize, model.size * cellSize);
  context.globalCompositeOperation = "source-over";
}
