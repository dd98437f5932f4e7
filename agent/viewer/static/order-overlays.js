/**
 * Draws the human player's orders, hints and legal targets on the board.
 * @import { Scene } from "./scene.js"
 * @import { Context } from "./sprites.js"
 */
import { parseActorId, parseMoveDirection } from "./commands.js";
import { DIRECTION_OFFSETS, getCellPoint } from "./grid.js";
import { getActivePlayer, getClickableMoves } from "./human-player.js";
import { drawArrow, drawMarker, drawRoute, MARKER_PATHS } from "./markers.js";
import { DANGER_COLOR, DARK_COLOR, HIGHLIGHT_COLOR, TEAM_COLORS } from "./palette.js";

/** @param {Context} context */
function drawDimmedCell(context) {
  context.fillStyle = "rgb(12 16 28 / 0.55)";
  context.fillRect(0, 0, 1, 1);
}

/**
 * Draws the layer below the units: routes, and the dimming of illegal target cells.
 * @param {Scene} scene
 */
export function drawOrderRoutes(scene) {
  const { renderer, state, model, frame } = scene;
  for (const [id, { order, route }] of Object.entries(getActivePlayer(state)?.units ?? {})) {
    const unit = frame.units.get(Number(id));
    if (unit && order) drawRoute(scene, unit, { target: route?.at(-1), route });
  }
  if (!state.targetPicker) return;
  const legalCells = new Set(state.targetPicker.legalCells);
  for (let cell = 0; cell < model.size ** 2; cell++) {
    if (!legalCells.has(cell)) renderer.drawSprite(getCellPoint(model, cell), drawDimmedCell);
  }
}

/** @param {Scene} scene */
export function drawOrders(scene) {
  const { renderer, state, model, frame } = scene;
  const player = getActivePlayer(state);
  if (!player) return;
  /** @type {(cell: number, name: string) => void} */
  const drawOrder = (cell, name) => {
    const [x, y] = getCellPoint(model, cell);
    if (name in DIRECTION_OFFSETS)
      drawArrow(scene, cell, name, 0.14, TEAM_COLORS[player.team].dark);
    else renderer.drawBadge([x + 0.5, y + 0.92], name === "settle" ? "build" : name);
  };
  for (const command of frame.explanations[player.team]?.hint_commands ?? []) {
    const unit = frame.units.get(parseActorId(model, command).unitId ?? -1);
    const direction = parseMoveDirection(command);
    if (unit && direction) drawArrow(scene, unit.cell, direction, 0.06, DARK_COLOR);
  }
  for (const [cell, { order }] of Object.entries(player.tiles)) {
    if (order) drawOrder(Number(cell), order.name);
  }
  for (const { id, cell } of frame.units.values()) {
    const { order, blockerId } = player.units[id] ?? {};
    const [x, y] = getCellPoint(model, cell);
    if (blockerId) renderer.drawBadge([x + 0.5, y + 0.92], "blocked", DANGER_COLOR);
    else if (order) drawOrder(cell, order.name);
  }
  for (const cell of getClickableMoves(state).keys()) {
    const point = getCellPoint(model, cell);
    renderer.drawSprite(point, drawMarker, MARKER_PATHS.dot, HIGHLIGHT_COLOR, DARK_COLOR);
  }
}
