/**
 * @import { Child } from "./dom.js"
 * @import { TurnData } from "./view-model.js"
 * @import { ViewState } from "./view-state.js"
 */
import { createElement, getElement, updateChildren } from "./dom.js";
import { formatNumber } from "./format.js";
import {
  attachScrubber,
  createEventMarker,
  createLeadPaths,
  createPlot,
  createPolyline,
} from "./plots.js";

const TEAM_CLASSES = ["team-0", "team-1"];

/** @type {[keyof TurnData["totals"], string][]} */
const CHART_TITLES = [
  ["tiles", "City tiles"],
  ["units", "Units"],
  ["fuel", "Fuel in cities"],
  ["research", "Research"],
  ["resources", "Wood, coal, uranium"],
];

/**
 * @param {ViewState} state
 * @returns {() => void} Updates the charts for the current turn.
 */
export function buildCharts(state) {
  const charts = CHART_TITLES.map(([name, title]) => createTotalsChart(state, name, title));
  if (state.model.frames.some(({ winProbability }) => winProbability !== null)) {
    charts.unshift(createWinProbabilityChart(state));
  }
  getElement("charts").replaceChildren(...charts.map(({ figure }) => figure));
  return () => {
    for (const { update } of charts) update();
  };
}

/**
 * @param {ViewState} state
 * @param {keyof TurnData["totals"]} name
 * @param {string} title
 */
function createTotalsChart(state, name, title) {
  const { frames, rules } = state.model;
  const seriesClasses = name === "resources" ? rules.resourceNames : TEAM_CLASSES;
  const maxValue = Math.max(1, ...frames.flatMap(({ totals }) => totals[name]));
  const lines = seriesClasses.map((className, index) =>
    createPolyline(
      `line.${className}`,
      frames.map(({ turn, totals }) => [turn, 0.95 - (0.88 * totals[name][index]) / maxValue]),
    ),
  );
  return createChart(state, name, title, [createPlot(state, ...lines)], () =>
    seriesClasses.map((className, index) =>
      createElement(
        `b.${className}`,
        { title: state.teams[TEAM_CLASSES.indexOf(className)] ?? className },
        formatNumber(state.frame.totals[name][index]),
      ),
    ),
  );
}

/** @param {ViewState} state */
function createWinProbabilityChart(state) {
  const { frames, events } = state.model;
  const probabilities = new Map(
    frames.flatMap(({ turn, winProbability }) =>
      winProbability === null ? [] : [[turn, winProbability]],
    ),
  );
  const leads = [...probabilities].map(([turn, probability]) => [turn, 2 * probability - 1]);
  const markers = events
    .filter(({ kind }) => kind === "turning-point")
    .map((event) => createEventMarker(state, event, 1 - (probabilities.get(event.turn) ?? 0.5)));
  const content = [createPlot(state, ...createLeadPaths(leads)), ...markers];
  return createChart(state, "win-probability", "Chance of winning", content, () => {
    if (state.frame.winProbability === null) return [];
    const percent = Math.round(100 * state.frame.winProbability);
    return [percent, 100 - percent].map((value, team) =>
      createElement(`b.team-${team}`, {}, `${value}%`),
    );
  });
}

/**
 * @param {ViewState} state
 * @param {string} name
 * @param {string} title
 * @param {Element[]} content
 * @param {() => Child[]} createValues Returns the caption's values for the current turn.
 */
function createChart(state, name, title, content, createValues) {
  const values = createElement("span.chart-values");
  const track = createElement("div.track", {}, ...content);
  const updateCursor = attachScrubber(state, track);
  const caption = createElement("figcaption", {}, title, values);
  return {
    figure: createElement("figure", { "data-chart": name }, caption, track),
    update() {
      updateCursor();
      updateChildren(values, ...createValues());
    },
  };
}
