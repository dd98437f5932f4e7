/**
 * The cards of the selected unit, city and cell.
 * @import { CityTile, Unit } from "./view-model.js"
 * @import { ViewState } from "./view-state.js"
 */
import { describeCommands } from "./commands.js";
import { createElement, createPropertyList, getElement, updateChildren } from "./dom.js";
import { createTileExplanation, createUnitExplanation } from "./explanation-panel.js";
import { formatCell, formatCount, formatNumber } from "./format.js";
import { createCellLink, createTurnLink } from "./links.js";
import { getUnitsAt } from "./view-model.js";

const UNIT_KIND_LABELS = ["Worker", "Cart"];

/** @param {ViewState} state */
export function renderDetails(state) {
  const cell = state.focusedCell;
  const tile = state.frame.tiles.get(cell ?? -1);
  const isSelectionEmpty = state.selectedUnitId === null && cell === null;
  updateChildren(
    getElement("details"),
    isSelectionEmpty &&
      createElement("p.help-text", {}, "Click a unit, a city or a cell, or Tab to the board."),
    state.selectedUnitId !== null && createUnitCard(state),
    cell !== null && tile && createCityCard(state, cell, tile),
    cell !== null && createCellCard(state, cell),
  );
}

/** Scrolls the selection's first card into view, and then its orders if it has any. */
export function revealDetails() {
  const card = getElement("details").firstElementChild;
  // Scrolling would move a task's chip from under the mouse, so the card's top is enough.
  if (document.activeElement?.matches("#team-explanations .chip")) {
    card?.querySelector(".properties")?.scrollIntoView({ block: "nearest" });
    return;
  }
  for (const element of [card, card?.firstElementChild, document.querySelector("#order-menu")]) {
    element?.scrollIntoView({ block: "nearest" });
  }
}

/** @param {ViewState} state */
function createUnitCard(state) {
  const { selectedUnit: unit, unitHistory } = state;
  const followButton = createElement(
    "button.chip",
    { "data-follow": "", "data-key": "f", "aria-pressed": String(state.isFollowing) },
    "Follow",
  );
  const [firstTurn, lastTurn] = [unitHistory[0]?.turn, unitHistory[unitHistory.length - 1]?.turn];
  const lifetime =
    unitHistory.length > 0 &&
    createElement(
      "span",
      {},
      "turns ",
      createTurnLink(firstTurn),
      " to ",
      createTurnLink(lastTurn),
    );
  if (!unit) {
    return createElement(
      "div.card",
      {},
      createElement("h3", {}, `Unit u_${state.selectedUnitId}`, followButton),
      createElement(
        "p",
        {},
        state.turn > lastTurn ? `Lost in the night, on turn ${lastTurn}.` : "Not built yet.",
      ),
      createPropertyList({ Alive: lifetime }),
    );
  }
  return createElement(
    `div.card.team-${unit.team}`,
    {},
    createElement("h3", {}, `${UNIT_KIND_LABELS[unit.kind]} u_${unit.id}`, followButton),
    createPropertyList({
      At: createCellLink(state.model, unit.cell),
      Cargo: formatCargo(state, unit),
      Cooldown: unit.cooldown,
      Command: formatUnitCommand(state, unit),
      Alive: lifetime,
    }),
    ...createUnitExplanation(state, unit),
  );
}

/**
 * @param {ViewState} state
 * @param {Unit} unit
 */
function formatCargo({ model }, { cargo }) {
  const amounts = model.rules.resourceNames.flatMap((name, kind) =>
    cargo[kind] ? [`${cargo[kind]} ${name}`] : [],
  );
  return amounts.join(", ") || "empty";
}

/**
 * @param {ViewState} state
 * @param {Unit} unit
 */
function formatUnitCommand({ model, frame }, unit) {
  const description = describeCommands(model, frame.commands[unit.team], { unitId: unit.id });
  return frame.blockedUnitIds.includes(unit.id) ? `${description} (blocked)` : description;
}

/**
 * @param {ViewState} state
 * @param {number} cell
 * @param {CityTile} tile
 */
function createCityCard(state, cell, { city, cooldown }) {
  const { model, frame } = state;
  const survivesGame = city.depletionTurn >= model.rules.gameTurns;
  return createElement(
    `div.card.team-${city.team}`,
    {},
    createElement(
      "h3",
      {},
      `City c_${city.id}`,
      createElement("span.tag", {}, formatCount(city.tileCount, "tile")),
    ),
    createPropertyList({
      Fuel: `${formatNumber(city.fuel)}, for ${city.nightsOfFuel.toFixed(1)} nights`,
      Upkeep: `${formatNumber(city.upkeep)} a night turn`,
      Forecast: survivesGame ? "lit to the end" : `dark on turn ${city.depletionTurn} unless fed`,
      Tile: cooldown ? `acts in ${formatCount(cooldown, "turn")}` : "ready",
      Command: describeCommands(model, frame.commands[city.team], { cell }),
    }),
    createTileExplanation(state, cell, city.team),
  );
}

/**
 * @param {ViewState} state
 * @param {number} cell
 */
function createCellCard({ model, frame, teams, selectedUnit }, cell) {
  const resource = frame.resources.get(cell);
  const unitLinks = getUnitsAt(frame, cell)
    .filter((unit) => unit !== selectedUnit)
    .map(({ id }) => createElement("button.link", { "data-unit": id }, `u_${id}`));
  if (selectedUnit && !resource && !frame.roads.has(cell) && !unitLinks.length) return null;
  return createElement(
    "div.card",
    {},
    createElement("h3", {}, `Cell ${formatCell(model, cell)}`),
    createPropertyList({
      Resource: resource && `${resource.amount} ${model.rules.resourceNames[resource.kind]}`,
      Road: frame.roads.get(cell),
      Units: unitLinks.length > 0 && createElement("span.chips", {}, ...unitLinks),
      Nearest: !selectedUnit && (teams[Number(frame.nearestTeams[cell])] ?? "neither"),
    }),
  );
}
