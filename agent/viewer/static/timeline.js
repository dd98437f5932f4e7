/** @import { ViewState } from "./view-state.js" */
import { createElement, getElement } from "./dom.js";
import { attachScrubber, createEventMarker, createLeadPaths, createPlot } from "./plots.js";

/**
 * Builds the footer's timeline: the nights, the lead in city tiles, and the events.
 * @param {ViewState} state
 * @returns {() => void} Updates it for the current turn.
 */
export function buildTimeline(state) {
  const { frames, events, cycles } = state.model;
  const leads = frames.map(({ turn, totals: { tiles } }) => [turn, tiles[0] - tiles[1]]);
  const axisLimit = 1.15 * Math.max(3, ...leads.map(([, lead]) => Math.abs(lead)));
  const tickTurns = cycles.map(({ start }) => start).filter((turn) => turn < state.axisEndTurn);
  const timeline = getElement("timeline");
  timeline.replaceChildren(
    createPlot(state, ...createLeadPaths(leads.map(([turn, lead]) => [turn, lead / axisLimit]))),
    createElement("span.caption", {}, "Lead in city tiles"),
    ...tickTurns.map((turn) =>
      createElement("span.tick", { style: `left: ${(100 * turn) / state.axisEndTurn}%` }, turn),
    ),
    ...events.map((event) => createEventMarker(state, event)),
  );
  timeline.ariaValueMax = String(state.lastTurn);
  const updateCursor = attachScrubber(state, timeline);
  return () => {
    updateCursor();
    timeline.ariaValueNow = String(state.turn);
  };
}
