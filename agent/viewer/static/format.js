/**
 * Text formatting of numbers and cells.
 * @import { Grid } from "./grid.js"
 */
import { getCellPoint } from "./grid.js";

const NUMBER_FORMAT = new Intl.NumberFormat("en");

/** @param {number} fraction */
export function formatPercent(fraction) {
  return `${Math.round(fraction * 100)}%`;
}

/** @param {number} value */
export function formatNumber(value) {
  return NUMBER_FORMAT.format(value);
}

/**
 * @param {number} count
 * @param {string} noun In the singular.
 */
export function formatCount(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * @param {Grid} grid
 * @param {number} cell
 */
export function formatCell(grid, cell) {
  return getCellPoint(grid, cell).join(", ");
}
