/**
 * Draws the informational overlays on top of the map.
 * @import { Point } from "./grid.js"
 * @import { Scene } from "./scene.js"
 * @import { Context } from "./sprites.js"
 * @import { Unit } from "./view-model.js"
 */
import { parseActorId, parseAnnotation } from "./commands.js";
import { DIRECTION_OFFSETS, getCellPoint, getNeighborMask } from "./grid.js";
import { drawArrow, drawMarker, drawRoute, MARKER_PATHS } from "./markers.js";
import {
  DANGER_COLOR,
  DARK_COLOR,
  FONT_FAMILY,
  HIGHLIGHT_COLOR,
  LIGHT_COLOR,
  TEAM_COLORS,
} from "./palette.js";
import { drawRegionCell } from "./sprites.js";
import { getNextCells, isDepletedByNextDay, TEAMS } from "./view-model.js";

const TRAIL_TURNS = 40;
const NEXT_MOVE_TURNS = 10;
const MIN_PREDICTION_PROBABILITY = 0.1;
// In CSS pixels.
const MIN_CELL_SIZE_FOR_SINGLE_TILE_LABELS = 16;
const MIN_CELL_SIZE_FOR_RESOURCE_AMOUNTS = 72;

/** @type {(context: Context, neighborMask: number, team: number) => void} */
function drawTeamTint(context, neighborMask, team) {
  context.globalAlpha = 0.3;
  drawRegionCell(context, neighborMask, TEAM_COLORS[team].main, 0.04);
}

/** @type {(context: Context, neighborMask: number) => void} */
function drawHatching(context, neighborMask) {
  drawRegionCell(context, neighborMask, "rgb(20 26 43 / 0.5)", 0.03);
  context.globalCompositeOperation = "source-atop";
  Object.assign(context, { strokeStyle: DANGER_COLOR, lineWidth: 0.16 });
  context.stroke(new Path2D("M-.5 .5l1-1M-.5 1l1.5-1.5M-.5 1.5l2-2M0 1.5l1.5-1.5M.5 1.5l1-1"));
}

/** @param {Scene} scene */
export function drawNearestTeams({ renderer, model, frame }) {
  [...frame.nearestTeams].forEach((team, cell) => {
    if (team === "-" || frame.tiles.has(cell)) return;
    const mask = getNeighborMask(model, cell, (other) => frame.nearestTeams[other] === team);
    renderer.drawSprite(getCellPoint(model, cell), drawTeamTint, mask, Number(team));
  });
}

/** @param {Scene} scene */
export function drawDepletingCities({ renderer, model, frame }) {
  for (const [cell, { city }] of frame.tiles) {
    if (!isDepletedByNextDay(model, frame, city)) continue;
    const mask = getNeighborMask(model, cell, (other) => frame.tiles.get(other)?.city === city);
    renderer.drawSprite(getCellPoint(model, cell), drawHatching, mask);
  }
}

/**
 * Labels each city's first tile with its nights of fuel and, at high zoom, resources with amounts.
 * @param {Scene} scene
 */
export function drawFuelLabels({ renderer, model, frame }) {
  const labeledCities = new Set();
  const skipsSingleTiles =
    renderer.cellSize < MIN_CELL_SIZE_FOR_SINGLE_TILE_LABELS * devicePixelRatio;
  for (const [cell, { city }] of frame.tiles) {
    if (labeledCities.has(city) || (skipsSingleTiles && city.tileCount === 1)) continue;
    labeledCities.add(city);
    const [x, y] = getCellPoint(model, cell);
    const text = city.depletionTurn >= model.rules.gameTurns ? "✓" : city.nightsOfFuel.toFixed(1);
    const color = isDepletedByNextDay(model, frame, city) ? DANGER_COLOR : DARK_COLOR;
    renderer.drawBadge([x + 0.36, y + (y ? 0.1 : 0.2)], text, color);
  }
  if (renderer.cellSize < MIN_CELL_SIZE_FOR_RESOURCE_AMOUNTS * devicePixelRatio) return;
  for (const [cell, { amount }] of frame.resources) {
    const [x, y] = getCellPoint(model, cell);
    renderer.drawBadge([x + 0.74, y + 0.86], String(amount), "rgb(20 26 43 / 0.6)");
  }
}

/**
 * Draws the selected unit's route, or every unit's if the overlay is enabled. For a unit without
 * a route, it draws the advised move of a hint, or else where the unit really went next.
 * @param {Scene} scene
 */
export function drawRoutes(scene) {
  const { state, frame } = scene;
  for (const unit of frame.units.values()) {
    if (!state.enabledOverlays.has("routes") && unit !== state.selectedUnit) continue;
    const explanation = frame.explanations[unit.team];
    const entry = explanation?.units.find(({ id }) => id === unit.id);
    if (entry) drawRoute(scene, unit, entry);
    if ((entry?.route?.length ?? 0) > 1) continue;
    if (!explanation?.hint_commands) {
      if (entry?.target !== unit.cell) drawNextMoves(scene, unit);
    } else if (entry?.action && entry.action in DIRECTION_OFFSETS) {
      drawArrow(scene, unit.cell, entry.action, 0.06, DARK_COLOR);
    }
  }
}

/**
 * @param {Scene} scene
 * @param {Unit} unit
 */
function drawNextMoves({ renderer, model, frame, getUnitPoint }, unit) {
  const cells = getNextCells(model, unit, frame.turn, NEXT_MOVE_TURNS);
  const points = [getUnitPoint(unit), ...cells.map((cell) => getCellPoint(model, cell))];
  renderer.drawLine(points, TEAM_COLORS[unit.team].dark, { width: 0.13, hasArrowhead: true });
  renderer.drawLine(points, LIGHT_COLOR, { width: 0.07, hasArrowhead: true });
}

/**
 * Draws an arrow for each move that the opponent predicts. Its width grows with the probability.
 * @param {Scene} scene
 */
export function drawPredictions(scene) {
  const { state, frame } = scene;
  const predictions = frame.explanations.flatMap((explanation) => explanation?.expectations ?? []);
  for (const { id, chances: probabilities } of predictions) {
    const unit = frame.units.get(id);
    if (!unit || !(state.enabledOverlays.has("predictions") || unit === state.selectedUnit))
      continue;
    const directions = Object.keys(DIRECTION_OFFSETS).filter(
      (name) => probabilities[name] >= MIN_PREDICTION_PROBABILITY,
    );
    for (const direction of directions) {
      const width = 0.02 + 0.11 * probabilities[direction];
      drawArrow(scene, unit.cell, direction, width, TEAM_COLORS[unit.team].dark);
    }
  }
}

/** @param {Scene} scene */
export function drawAnnotations({ renderer, frame }) {
  for (const team of TEAMS) {
    const { main, dark } = TEAM_COLORS[team];
    for (const annotation of frame.commands[team].map(parseAnnotation)) {
      if (!annotation) continue;
      const { kind, coordinates, text } = annotation;
      const [x, y, toX, toY] = coordinates;
      /** @type {Point[]} */
      const endpoints = [
        [x, y],
        [toX, toY],
      ];
      if (kind === "dc") renderer.drawSprite([x, y], drawMarker, MARKER_PATHS.ring, dark);
      if (kind === "dx") renderer.drawSprite([x, y], drawMarker, MARKER_PATHS.cross, dark);
      if (kind === "dl") renderer.drawLine(endpoints, main, { width: 0.06 });
      if (kind === "dt") {
        const { context, cellSize } = renderer;
        const fontSize = (Math.min(annotation.fontSize, 100) / 40) * cellSize;
        const [left, top] = renderer.getCellCenter([x, y]);
        context.font = `bold ${fontSize}px ${FONT_FAMILY}`;
        context.setLineDash([]);
        Object.assign(context, {
          textAlign: "center",
          strokeStyle: LIGHT_COLOR,
          lineWidth: fontSize / 5,
          fillStyle: dark,
        });
        context.strokeText(text, left, top + fontSize / 3);
        context.fillText(text, left, top + fontSize / 3);
      }
    }
  }
}

/**
 * Marks the units and city tiles whose commands the engine rejected.
 * @param {Scene} scene
 */
export function drawRejectedCommands({ renderer, model, frame, getUnitPoint }) {
  for (const [, command] of frame.rejectedCommands) {
    const { unitId, cell } = parseActorId(model, command);
    const unit = frame.units.get(unitId ?? -1);
    const point = unit ? getUnitPoint(unit) : cell !== undefined && getCellPoint(model, cell);
    if (point) renderer.drawBadge([point[0] + 0.82, point[1] + 0.8], "!", DANGER_COLOR);
  }
}

/**
 * Draws the selected unit's path over the last TRAIL_TURNS turns.
 * @param {Scene} scene
 */
export function drawTrail({ renderer, state, model, frame, getUnitPoint }) {
  const unit = state.selectedUnit;
  if (!unit) return;
  const points = state.unitHistory
    .filter(({ turn }) => turn < frame.turn && turn >= frame.turn - TRAIL_TURNS)
    .map(({ cell }) => getCellPoint(model, cell));
  points.push(getUnitPoint(unit));
  renderer.drawLine(points, "rgb(255 253 246 / 0.55)", { width: 0.2 });
  renderer.drawLine(points, TEAM_COLORS[unit.team].dark, { width: 0.1, isDashed: true });
}

/** @param {Scene} scene */
export function drawSelection({ renderer, state, model, getUnitPoint }) {
  const { selectedUnit: unit, selectedCell: cell } = state;
  const point = unit ? getUnitPoint(unit) : cell !== null && getCellPoint(model, cell);
  if (!point) return;
  renderer.drawSprite(point, drawMarker, MARKER_PATHS.corners, HIGHLIGHT_COLOR, DARK_COLOR);
}

/** @param {Scene} scene */
export function drawCursor({ renderer, state, model }) {
  if (!state.isCursorActive) return;
  const point = getCellPoint(model, state.cursorCell);
  renderer.drawSprite(point, drawMarker, MARKER_PATHS.square, LIGHT_COLOR, DARK_COLOR);
}
