/**
 * Map geometry. A cell is the index y * size + x.
 * @typedef {[x: number, y: number]} Point A cell's top left corner, in cells.
 * @typedef {{size: number}} Grid
 */

/** @type {Record<string, Point>} */
export const DIRECTION_OFFSETS = { north: [0, -1], east: [1, 0], south: [0, 1], west: [-1, 0] };

/** Clockwise from north. Index i corresponds to bit i of a neighbor mask. */
export const NEIGHBOR_OFFSETS = [
  [0, -1],
  [1, -1],
  [1, 0],
  [1, 1],
  [0, 1],
  [-1, 1],
  [-1, 0],
  [-1, -1],
];

/**
 * @param {Grid} grid
 * @param {number} cell
 * @returns {Point}
 */
export function getCellPoint({ size }, cell) {
  return [cell % size, Math.floor(cell / size)];
}

/**
 * Returns null for a point outside the map.
 * @param {Grid} grid
 * @param {number} x
 * @param {number} y
 */
export function getCellAt({ size }, x, y) {
  return x >= 0 && x < size && y >= 0 && y < size ? Math.floor(y) * size + Math.floor(x) : null;
}

/**
 * Returns the bit mask of the neighbors of `cell` that satisfy `predicate`.
 * @param {Grid} grid
 * @param {number} cell
 * @param {(neighbor: number) => boolean} predicate
 */
export function getNeighborMask(grid, cell, predicate) {
  const [x, y] = getCellPoint(grid, cell);
  let mask = 0;
  NEIGHBOR_OFFSETS.forEach(([dx, dy], bit) => {
    const neighbor = getCellAt(grid, x + dx, y + dy);
    if (neighbor !== null && predicate(neighbor)) mask |= 1 << bit;
  });
  // A diagonal counts only between two set sides, which bounds the number of cached sprites.
  const sides = mask & 0b01010101;
  return sides | (mask & (sides << 1) & ((sides >> 1) | (sides << 7)));
}
