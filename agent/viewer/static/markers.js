/**
 * The markers, arrows and routes that overlays.js and order-overlays.js share.
 * @import { Point } from "./grid.js"
 * @import { Scene } from "./scene.js"
 * @import { Context } from "./sprites.js"
 * @import { Unit, UnitExplanation } from "./view-model.js"
 */
import { DIRECTION_OFFSETS, getCellPoint } from "./grid.js";
import { LIGHT_COLOR, TEAM_COLORS } from "./palette.js";

/** SVG paths in a unit square. */
export const MARKER_PATHS = {
  corners: "M.07 .3V.07H.3M.7 .07H.93V.3M.93 .7V.93H.7M.3 .93H.07V.7",
  cross: "M.28 .28L.72 .72M.72 .28L.28 .72",
  diamond: "M.5 .3L.7 .5L.5 .7L.3 .5Z",
  dot: "M.5 .45a.05 .05 0 1 0 .001 0",
  square: "M.07 .07H.93V.93H.07Z",
  ring: "M.5 .14a.36 .36 0 1 0 .001 0",
};

/**
 * A sprite of `path` with an outline, so that it is visible by day and by night.
 * @type {(context: Context, path: string, color: string, outlineColor?: string) => void}
 */
export function drawMarker(context, path, color, outlineColor = LIGHT_COLOR) {
  context.lineCap = context.lineJoin = "round";
  Object.assign(context, { strokeStyle: outlineColor, lineWidth: 0.12 }).stroke(new Path2D(path));
  Object.assign(context, { strokeStyle: color, lineWidth: 0.07 }).stroke(new Path2D(path));
}

/**
 * @param {Scene} scene
 * @param {Unit} unit
 * @param {Pick<UnitExplanation, "target" | "route">} plan
 */
export function drawRoute({ renderer, state, model, getUnitPoint }, unit, { target, route }) {
  const cells = route?.slice(1) ?? [];
  if (target === undefined || (target === unit.cell && !cells.length)) return;
  const points = [getUnitPoint(unit), ...cells.map((cell) => getCellPoint(model, cell))];
  const { main, dark } = TEAM_COLORS[unit.team];
  const isSelected = unit === state.selectedUnit;
  if (isSelected) renderer.drawLine(points, LIGHT_COLOR, { width: 0.18 });
  renderer.drawLine(points, main, { width: isSelected ? 0.1 : 0.07 });
  renderer.drawSprite(getCellPoint(model, target), drawMarker, MARKER_PATHS.diamond, dark);
}

/**
 * @param {Scene} scene
 * @param {number} cell
 * @param {string} direction
 * @param {number} width
 * @param {string} color
 */
export function drawArrow({ renderer, model }, cell, direction, width, color) {
  const [[x, y], [dx, dy]] = [getCellPoint(model, cell), DIRECTION_OFFSETS[direction]];
  /** @type {Point[]} */
  const points = [0.42, 0.6].map((distance) => [x + dx * distance, y + dy * distance]);
  renderer.drawLine(points, LIGHT_COLOR, { width: width + 0.06, hasArrowhead: true });
  renderer.drawLine(points, color, { width, hasArrowhead: true });
}
