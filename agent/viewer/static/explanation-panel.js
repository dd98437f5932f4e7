/**
 * A bot's recorded explanations, or hints where there are none.
 * @import { ActionExplanation, Explanation, Unit } from "./view-model.js"
 * @import { ViewState } from "./view-state.js"
 */
import { describeCommands } from "./commands.js";
import { createElement, createPropertyList } from "./dom.js";
import { formatCount, formatPercent } from "./format.js";
import { createCellLink } from "./links.js";

const NO_TASK = "none";
/** @type {Record<string, string>} By `decided_by`. */
const STEP_LABELS = {
  network: "the network",
  planner: "the planner",
  collision: "collision resolution",
  search: "search",
  player: "the player",
};
const SCORE_FORMAT = new Intl.NumberFormat("en", {
  minimumFractionDigits: 2,
  maximumFractionDigits: 2,
  signDisplay: "exceptZero",
});

/** @param {string} task */
export function formatTask(task) {
  return task === NO_TASK ? "no task" : task;
}

/** @param {ActionExplanation} entry */
function getDecisionProperties({ decided_by: step = "", filter, overruled }) {
  return {
    "Decided by": step === "filter" ? `the ${filter} filter` : STEP_LABELS[step],
    "Instead of": overruled,
  };
}

/**
 * Creates the table of the actions that were compared, with the explained one marked.
 * @param {ActionExplanation & {preferences?: Record<string, number>}} entry
 */
function createAlternatives({ action, preferences, scores, search_gains: gains }) {
  /** @type {[string, string, Record<string, number> | undefined, (value: number) => string][]} */
  const allColumns = [
    ["Network", "The network's probability", preferences, formatPercent],
    ["Score", "The final logit, less the highest", scores, SCORE_FORMAT.format],
    [
      "Search",
      "The gain in rollouts, on a scale from -1 (loss) to 1 (win)",
      gains,
      SCORE_FORMAT.format,
    ],
  ];
  const columns = allColumns.flatMap(([label, title, values, format]) =>
    values ? [{ label, title, values, format }] : [],
  );
  if (!columns.length) return null;
  const rankedNames = [scores, preferences, gains].flatMap((values = {}) =>
    Object.keys(values).sort((first, second) => values[second] - values[first]),
  );
  const rows = [...new Set([...rankedNames, ...(action ? [action] : [])])].map((name) =>
    createElement(
      name === action ? "tr.chosen" : "tr",
      { style: `--fraction: ${formatPercent(preferences?.[name] ?? 0)}` },
      createElement("td", {}, name),
      ...columns.map(({ values, format }) =>
        createElement("td", {}, name in values ? format(values[name]) : "–"),
      ),
    ),
  );
  const headers = columns.map(({ label, title }) => createElement("th", { title }, label));
  return createElement(
    "table.alternatives",
    {},
    createElement("tr", {}, createElement("th", {}, "Action"), ...headers),
    ...rows,
  );
}

/**
 * @param {Explanation} explanation
 * @param {string} label Used unless `explanation` is a hint.
 */
export function createTag(explanation, label) {
  const title = "What Lamplighter would have done here. It is not why this was played.";
  return explanation.hint_commands
    ? createElement("span.tag.hint", { title }, "Hint")
    : createElement("span.tag", {}, label);
}

/**
 * Returns the sections for the unit's own explanation and for the opponent's prediction.
 * @param {ViewState} state
 * @param {Unit} unit
 */
export function createUnitExplanation({ model, frame }, unit) {
  const explanation = frame.explanations[unit.team];
  const hintCommands = explanation?.hint_commands;
  const entry = explanation?.units.find(({ id }) => id === unit.id);
  const prediction = frame.explanations[1 - unit.team]?.expectations?.find(
    ({ id }) => id === unit.id,
  );
  const stepCount = (entry?.route?.length ?? 1) - 1;
  return [
    explanation &&
      entry &&
      createElement(
        "div.explanation",
        {},
        createElement(
          "h4",
          {},
          createElement("span.task", {}, formatTask(entry.job)),
          createTag(explanation, "Why"),
        ),
        createElement("p", {}, entry.reason),
        createPropertyList({
          Suggests:
            hintCommands && (describeCommands(model, hintCommands, { unitId: unit.id }) || "stay"),
          ...getDecisionProperties(entry),
          Target: entry.target !== undefined && createCellLink(model, entry.target),
          Route: stepCount ? formatCount(stepCount, "step") : null,
          "Next best": entry.runner_up,
          Proposed: entry.proposal,
        }),
        createAlternatives(entry),
      ),
    prediction &&
      createElement(
        "div.explanation",
        {},
        createProbabilityBars("The other side expects", prediction.chances),
      ),
  ];
}

/**
 * @param {ViewState} state
 * @param {number} cell
 * @param {number} team
 */
export function createTileExplanation({ model, frame }, cell, team) {
  const explanation = frame.explanations[team];
  const entry = explanation?.tiles.find((tile) => tile.cell === cell);
  if (!explanation || !entry) return null;
  const hintCommands = explanation.hint_commands;
  return createElement(
    "div.explanation",
    {},
    createElement("h4", {}, "This tile", createTag(explanation, "Why")),
    createElement("p", {}, entry.reason),
    createPropertyList({
      Suggests: hintCommands && (describeCommands(model, hintCommands, { cell }) || "wait"),
      ...getDecisionProperties(entry),
    }),
    createAlternatives(entry),
  );
}

/**
 * @param {string} title
 * @param {Record<string, number>} probabilities By action name.
 */
function createProbabilityBars(title, probabilities) {
  const rows = Object.entries(probabilities)
    .sort(([, first], [, second]) => second - first)
    .map(([name, probability]) =>
      createElement(
        "li",
        { style: `--fraction: ${formatPercent(probability)}` },
        name,
        createElement("b", {}, formatPercent(probability)),
      ),
    );
  return createElement(
    "div.probability-bars",
    {},
    createElement("h5", {}, title),
    createElement("ul", {}, ...rows),
  );
}
