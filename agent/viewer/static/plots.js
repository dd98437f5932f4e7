/**
 * The SVG plots with a turn axis that the timeline and the charts share.
 * @import { TimelineEvent } from "./view-model.js"
 * @import { ViewState } from "./view-state.js"
 */
import { createElement } from "./dom.js";

/**
 * Creates an SVG with the nights shaded. Its x is the turn, and its y runs from 0 at the top to 1.
 * @param {ViewState} state
 * @param {Element[]} paths
 */
export function createPlot({ model, axisEndTurn }, ...paths) {
  const nightPath = model.cycles
    .filter(({ nightStart }) => nightStart < axisEndTurn)
    .map(({ nightStart, end }) => `M${nightStart} 0V1H${Math.min(end, axisEndTurn)}V0Z`)
    .join("");
  return createElement(
    "svg",
    { viewBox: `0 0 ${axisEndTurn} 1`, preserveAspectRatio: "none", "aria-hidden": "true" },
    createElement("path.night", { d: nightPath }),
    ...paths,
  );
}

/**
 * @param {string} classes
 * @param {number[][]} points
 */
export function createPolyline(classes, points) {
  const d = points.map(([x, y], i) => `${i ? "L" : "M"}${x} ${y.toFixed(3)}`).join("");
  return createElement(`path.${classes}`, { d });
}

/**
 * Creates a diverging area chart: team 0's lead above the center line, and team 1's below.
 * @param {number[][]} leads Each is a turn, and team 0's lead from -1 to 1.
 */
export function createLeadPaths(leads) {
  const [firstTurn, lastTurn] = [leads[0][0], leads[leads.length - 1][0]];
  const areas = [Math.max, Math.min].map((clamp, team) =>
    createPolyline(`area.team-${team}`, [
      [firstTurn, 0.5],
      ...leads.map(([turn, lead]) => [turn, 0.5 - clamp(lead, 0) / 2]),
      [lastTurn, 0.5],
    ]),
  );
  const outline = leads.map(([turn, lead]) => [turn, 0.5 - lead / 2]);
  return [...areas, createPolyline("line.outline", outline)];
}

/**
 * @param {ViewState} state
 * @param {TimelineEvent} event
 * @param {number} [y] From 0 at the top to 1.
 */
export function createEventMarker(state, { turn, kind, team, text }, y) {
  const topStyle = y === undefined ? "" : `; top: ${100 * y}%`;
  return createElement(`button.marker.${kind}.team-${team}`, {
    "data-turn": turn,
    "aria-label": `Turn ${turn}: ${text}`,
    title: `Turn ${turn}: ${text}`,
    tabindex: -1,
    style: `left: ${(100 * turn) / state.axisEndTurn}%${topStyle}`,
  });
}

/**
 * Adds a draggable cursor at the current turn to `track`.
 * @param {ViewState} state
 * @param {HTMLElement | SVGElement} track
 * @returns {() => void} Updates the cursor's position.
 */
export function attachScrubber(state, track) {
  const cursor = track.appendChild(createElement("div.cursor"));
  /** @param {PointerEvent} event */
  const seekToPointer = (event) => {
    const { left, width } = track.getBoundingClientRect();
    const turn = Math.round(((event.clientX - left) / width) * state.axisEndTurn);
    if (turn !== state.turn) state.showTurn(turn);
  };
  track.onpointerdown = (event) => {
    if (event.target instanceof HTMLButtonElement) return;
    track.setPointerCapture(event.pointerId);
    seekToPointer(event);
  };
  track.onpointermove = (event) => track.hasPointerCapture(event.pointerId) && seekToPointer(event);
  return () => {
    cursor.style.left = `${(100 * state.turn) / state.axisEndTurn}%`;
  };
}
