/**
 * Draws the game state: terrain, resources, cities and units.
 * @import { Scene } from "./scene.js"
 * @import { Frame, Unit } from "./view-model.js"
 */
import { getCellPoint, getNeighborMask } from "./grid.js";
import { RESOURCE_COLORS } from "./palette.js";
import * as sprites from "./sprites.js";

const URANIUM = 2;
const CART = 1;
const AMOUNT_LEVEL_THRESHOLDS = [60, 160, 280, 420];
/** Cargo fractions are quantized, which bounds the number of cached sprites. */
const CARGO_LEVEL_COUNT = 10;

/**
 * Hashes `cell` to an index below `variantCount`.
 * @param {number} cell
 * @param {number} variantCount
 */
function getVariantIndex(cell, variantCount) {
  return (Math.imul(cell ^ (cell >> 3), 0x9e3779b1) >>> 16) % variantCount;
}

/**
 * Draws the layer to which lighting applies.
 * @param {Scene} scene
 */
export function drawTerrain(scene) {
  const { renderer, model, frame } = scene;
  renderer.drawBackground(() => {
    for (let cell = 0; cell < model.size ** 2; cell++) {
      const [x, y] = getCellPoint(model, cell);
      const grassVariant = Math.min(getVariantIndex(cell, 14), 3);
      renderer.drawSprite([x, y], sprites.drawGround, (x + y) % 2, grassVariant);
    }
  });
  for (const [cell, { kind }] of frame.resources) {
    const mask = getNeighborMask(model, cell, (other) => frame.resources.get(other)?.kind === kind);
    const color = RESOURCE_COLORS[kind].ground;
    renderer.drawSprite(getCellPoint(model, cell), sprites.drawRegionCell, mask, color, 0.03);
  }
  for (const [cell, level] of frame.roads) {
    const mask = getNeighborMask(
      model,
      cell,
      (other) => frame.roads.has(other) || frame.tiles.has(other),
    );
    const levelFraction = Math.ceil(level) / model.rules.maxRoadLevel;
    renderer.drawSprite(getCellPoint(model, cell), sprites.drawRoad, mask, levelFraction);
  }
  drawResources(scene, (kind) => kind !== URANIUM);
}

/** @param {Scene} scene */
export function clipMapCorners({ renderer: { context, left, top, cellSize }, model }) {
  const [extent, radius] = [model.size * cellSize, Math.min(cellSize / 3, 10 * devicePixelRatio)];
  context.beginPath();
  context.rect(left, top, extent, extent);
  context.roundRect(left, top, extent, extent, radius);
  context.globalCompositeOperation = "destination-out";
  context.fill("evenodd");
  context.globalCompositeOperation = "source-over";
}

/**
 * Draws uranium and cities, which lighting does not darken.
 * @param {Scene} scene
 */
export function drawEmissiveLayer(scene) {
  const { renderer, model, frame } = scene;
  const isNight = frame.phase === "night";
  drawResources(scene, (kind) => kind === URANIUM);
  crossfadeCityTiles(scene, ({ tiles }, cell, team) => {
    const point = getCellPoint(model, cell);
    const mask = getNeighborMask(model, cell, (other) => tiles.get(other)?.city.team === team);
    renderer.drawSprite(point, sprites.drawCityGround, team, isNight, mask);
    renderer.drawSprite(point, sprites.drawHouse, team, isNight, getVariantIndex(cell, 3) === 0);
  });
}

/**
 * @param {Scene} scene
 * @param {(kind: number) => boolean} isIncluded
 */
function drawResources({ renderer, model, frame }, isIncluded) {
  for (const [cell, { kind, amount }] of frame.resources) {
    if (!isIncluded(kind)) continue;
    const level = AMOUNT_LEVEL_THRESHOLDS.filter((threshold) => amount >= threshold).length;
    const isMirrored = getVariantIndex(cell, 2) === 0;
    renderer.drawSprite(getCellPoint(model, cell), sprites.drawResource, kind, level, isMirrored);
  }
}

/**
 * Calls `drawTile` with the opacity that fades removed tiles out and new tiles in.
 * @param {Scene} scene
 * @param {(frame: Frame, cell: number, team: number) => void} drawTile
 */
function crossfadeCityTiles({ renderer: { context }, frame, previousFrame, progress }, drawTile) {
  context.globalAlpha = 1 - progress;
  for (const [cell, { city }] of previousFrame.tiles) {
    if (!frame.tiles.has(cell)) drawTile(previousFrame, cell, city.team);
  }
  for (const [cell, { city }] of frame.tiles) {
    context.globalAlpha = previousFrame.tiles.has(cell) ? 1 : progress;
    drawTile(frame, cell, city.team);
  }
  context.globalAlpha = 1;
}

/** @param {Scene} scene */
export function drawUnits(scene) {
  const { renderer, state, model, frame, previousFrame, progress, getUnitPoint } = scene;
  /** @type {Map<string, Unit[]>} Units with the same interpolated position. */
  const stacks = new Map();
  const removedUnits = [...previousFrame.units.values()].filter(({ id }) => !frame.units.has(id));
  for (const unit of [...(progress < 1 ? removedUnits : []), ...frame.units.values()]) {
    const key = `${getUnitPoint(unit)} ${frame.units.has(unit.id)}`;
    stacks.set(key, [...(stacks.get(key) ?? []), unit]);
  }
  for (const stack of stacks.values()) {
    const unit = stack.find(({ id }) => id === state.selectedUnitId) ?? stack[0];
    const capacity = model.rules.cargoCapacities[unit.kind];
    const cargoFractions = unit.cargo.map(
      (amount) => Math.round((amount / capacity) * CARGO_LEVEL_COUNT) / CARGO_LEVEL_COUNT,
    );
    const fadeInAlpha = previousFrame.units.has(unit.id) ? 1 : progress;
    renderer.context.globalAlpha = frame.units.has(unit.id) ? fadeInAlpha : 1 - progress;
    renderer.drawSprite(
      getUnitPoint(unit),
      sprites.drawUnit,
      unit.team,
      unit.kind === CART,
      cargoFractions,
      stack.length,
    );
  }
  renderer.context.globalAlpha = 1;
}
