/** @import { ViewState } from "./view-state.js" */
import { parseActorId, parseAnnotation } from "./commands.js";
import { createElement, getElement, updateChildren } from "./dom.js";
import { createTurnLink } from "./links.js";
import { TEAMS } from "./view-model.js";

/**
 * Renders a card for each bot that failed, with the cause and its log of that turn.
 * @param {ViewState} state
 */
export function renderFaults({ model }) {
  const cards = model.faults.map(({ team, turn, cause }) => {
    const log = model.frames.find((frame) => frame.turn === turn)?.logs[team];
    return createElement(
      `div.card.team-${team}`,
      {},
      createElement(
        "h3",
        {},
        createElement("span.name", {}, model.teams[team]),
        createElement("span.tag", {}, "Failed on turn ", createTurnLink(turn)),
      ),
      createElement("pre.error", {}, cause),
      log &&
        createElement(
          "details",
          {},
          createElement("summary", {}, "Its log of that turn"),
          createElement("pre", {}, log),
        ),
    );
  });
  updateChildren(getElement("faults"), ...cards);
}

/**
 * Creates links to the nearest earlier and later turns that have a log.
 * @param {ViewState} state
 */
function createLogLinks({ model, turn }) {
  const turns = model.frames.filter(({ logs }) => logs.some(Boolean)).map((frame) => frame.turn);
  const links = Object.entries({
    Previous: turns.filter((other) => other < turn).at(-1),
    Next: turns.find((other) => other > turn),
  }).map(([label, other]) =>
    createElement(
      "button.chip",
      { "data-turn": other, disabled: other === undefined },
      other === undefined ? label : `${label}: turn ${other}`,
    ),
  );
  return turns.length ? [createElement("li.chips", {}, ...links)] : [];
}

/**
 * Renders the current turn's rejected commands, `dst` annotations and logs, and the game's events.
 * @param {ViewState} state
 */
export function renderMessages(state) {
  const { model, frame } = state;
  const rejections = frame.rejectedCommands.map(([team, command, reason]) => {
    const { unitId, cell } = parseActorId(model, command);
    const link = createElement(
      "button.link",
      { "data-unit": unitId, "data-cell": cell },
      command || '""',
    );
    return createElement(`li.team-${team}`, {}, createElement("code", {}, link), ` ${reason}`);
  });
  const notes = TEAMS.flatMap((team) =>
    frame.commands[team]
      .map(parseAnnotation)
      .filter((annotation) => annotation?.kind === "dst")
      .map((annotation) => createElement(`li.team-${team}`, {}, annotation?.text)),
  );
  const logs = TEAMS.filter((team) => frame.logs[team]).map((team) =>
    createElement(`li.team-${team}`, {}, createElement("pre", {}, frame.logs[team])),
  );
  const events = model.events.map(({ turn, team, text }) =>
    createElement(
      `li.team-${team}`,
      {},
      createElement(
        turn > frame.turn ? "button.event.future" : "button.event",
        { "data-turn": turn },
        createElement("b", {}, turn),
        text,
      ),
    ),
  );
  const itemsByTitle = {
    "Dropped commands": rejections,
    Notes: notes,
    Logs: [...createLogLinks(state), ...logs],
    Events: events,
  };
  updateChildren(
    getElement("messages"),
    ...Object.entries(itemsByTitle).map(([title, items]) =>
      createElement(
        "div",
        { "data-list": title, hidden: !items.length },
        createElement("h5", {}, title),
        createElement("ul.message-list", {}, ...items),
      ),
    ),
  );
}
