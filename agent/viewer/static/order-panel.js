/**
 * The human player's panel: the session controls, and the selected actor's orders.
 * @import { ClientRequest } from "./client.js"
 * @import { ActorId } from "./commands.js"
 * @import { Actor, HumanPlayer } from "./human-player.js"
 * @import { ViewState } from "./view-state.js"
 */
import { SessionClient } from "./client.js";
import { describeCommands } from "./commands.js";
import { createElement, getElement, updateChildren } from "./dom.js";
import { formatCell } from "./format.js";
import { getActivePlayer, getClickableMoves } from "./human-player.js";

/** @type {Record<string, [label: string, key?: string]>} By order or action name. */
const BUTTONS = {
  north: ["North", "W"],
  south: ["South", "S"],
  west: ["West", "A"],
  east: ["East", "D"],
  stay: ["Stay", "X"],
  build: ["Build here", "B"],
  go: ["Go there…", "G"],
  mine: ["Mine there…", "M"],
  settle: ["Build there…", "C"],
  feed: ["Feed a city…", "R"],
  "give north": ["Give north", "I"],
  "give south": ["Give south", "K"],
  "give west": ["Give west", "J"],
  "give east": ["Give east", "L"],
  pillage: ["Pillage", "P"],
  research: ["Research", "R"],
  worker: ["Worker", "W"],
  cart: ["Cart", "C"],
  wait: ["Wait", "X"],
  "clear-order": ["Bot decides", "Z"],
  step: ["Play turn", "Enter"],
  "run-to-night": ["Play to night", "N"],
  undo: ["Take back", "U"],
  hint: ["Hint", "H"],
  "previous-actor": ["Previous", "Q"],
  "next-actor": ["Next", "E"],
  "last-turn": ["Current turn", "Enter"],
  quit: ["Save and quit"],
};
const SESSION_ACTIONS = ["step", "run-to-night", "undo", "hint", "quit"];
// These are always listed, and disabled if illegal. Other orders are listed only if legal.
const UNIT_MENU_ORDERS = [
  "north",
  "south",
  "west",
  "east",
  "stay",
  "build",
  "go",
  "mine",
  "settle",
  "feed",
];
const TILE_MENU_ORDERS = ["research", "worker", "cart", "wait"];

/** @param {ViewState} state */
export function attachOrderPanel(state) {
  const panel = new OrderPanel(state);
  state.addListener(() => panel.render());
  state.showTurn(state.lastTurn);
}

class OrderPanel {
  #element = getElement("order-panel");
  #client;

  /** @param {ViewState} state */
  constructor(state) {
    this.state = state;
    this.#client = new SessionClient(state);
    this.#element.hidden = false;
    this.#element.onclick = ({ target }) => {
      const action = target instanceof Element && target.closest("button")?.dataset.action;
      if (action) this.#handleAction(action);
    };
    // Another tab may have changed the game in the meantime.
    const checkRevision = () => {
      if (!document.hidden && !this.#client.isClosed) this.#sendRequest({ action: "check" });
    };
    addEventListener("focus", checkRevision);
    document.addEventListener("visibilitychange", checkRevision);
    state.handleOrderClick = (cell) => {
      const [{ targetPicker }, direction] = [state, getClickableMoves(state).get(cell)];
      if (direction) this.#handleAction(direction);
      targetPicker?.confirm(cell);
      return Boolean(direction || targetPicker);
    };
  }

  get #player() {
    return /** @type {HumanPlayer} */ (this.state.model.humanPlayer);
  }

  /** @returns {Actor | undefined} */
  get #selectedActor() {
    const { selectedUnitId: unitId, selectedCell: cell } = this.state;
    return unitId === null ? this.#player.tiles[cell ?? -1] : this.#player.units[unitId];
  }

  /** @param {string} name A key of BUTTONS. */
  #handleAction(name) {
    const { state } = this;
    const request = { action: "order", unitId: state.selectedUnitId, cell: state.selectedCell };
    state.targetPicker = null;
    if (SESSION_ACTIONS.includes(name)) this.#sendRequest({ action: name });
    else if (name === "last-turn") state.showTurn(state.lastTurn);
    else if (name === "next-actor") this.#cycleSelection(1);
    else if (name === "previous-actor") this.#cycleSelection(-1);
    else if (name === "clear-order") this.#sendRequest(request);
    else if (name in this.#player.targets) this.#openTargetPicker({ ...request, orderName: name });
    else this.#sendRequest({ ...request, orderName: name });
  }

  /** @param {ClientRequest & {orderName: string}} request */
  #openTargetPicker(request) {
    const { state } = this;
    state.cursorCell = state.focusedCell ?? 0;
    // A focused button would consume the Enter that confirms the target.
    if (document.activeElement instanceof HTMLButtonElement) document.activeElement.blur();
    state.targetPicker = {
      legalCells: this.#player.targets[request.orderName],
      confirm: (target) => {
        if (state.targetPicker?.legalCells.includes(target)) state.targetPicker = null;
        this.#sendRequest({ ...request, target });
      },
    };
    state.notifyListeners();
  }

  /** @param {1 | -1} direction */
  #cycleSelection(direction) {
    const { state } = this;
    /** @type {ActorId[]} */
    const actorIds = [
      ...Object.keys(this.#player.units).map((id) => ({ unitId: Number(id) })),
      ...Object.keys(this.#player.tiles).map((cell) => ({ cell: Number(cell) })),
    ];
    if (direction < 0) actorIds.reverse();
    const index = actorIds.findIndex(
      ({ unitId, cell }) => unitId === state.selectedUnitId || cell === state.selectedCell,
    );
    state.setSelection(actorIds[(index + 1) % actorIds.length] ?? {});
  }

  /** @param {ClientRequest} request */
  #sendRequest(request) {
    this.#element.ariaBusy = "true";
    this.#client.enqueueRequest(request, () => {
      this.#element.ariaBusy = String(this.#client.isBusy);
      this.state.notifyListeners();
      document.querySelector("#order-messages:has(p)")?.scrollIntoView({ block: "nearest" });
    });
  }

  render() {
    const { state } = this;
    const { team, isGameOver, canUndo, notices } = this.#player;
    const { isClosed, errorMessage } = this.#client;
    const isActive = Boolean(getActivePlayer(state));
    const heading = isGameOver ? "Game over" : isActive ? "Your move" : "Earlier turn";
    const controls = [
      isActive && createButton("step", { isPrimary: true, isEnterTaken: state.isCursorActive }),
      isActive && createButton("run-to-night"),
      state.turn < state.lastTurn &&
        createButton("last-turn", { isPrimary: true, isEnterTaken: state.isCursorActive }),
      createButton("undo", { isDisabled: !canUndo }),
      ...(isActive
        ? ["hint", "previous-actor", "next-actor"].map((name) => createButton(name))
        : []),
      isGameOver && createButton("quit", { isPrimary: true }),
    ];
    const content = isClosed
      ? [createElement("p", {}, "The game is closed. The terminal names its replay.")]
      : [
          createElement("div.button-grid", {}, ...controls),
          createElement(
            "div",
            { id: "order-messages", role: "alert" },
            errorMessage && createElement("p.error", {}, errorMessage),
            ...(isActive ? notices : []).map((notice) => createElement("p.notice", {}, notice)),
          ),
          isActive && this.#createOrderMenu(),
        ];
    const quitButton =
      !isGameOver &&
      !isClosed &&
      createElement("button.chip", { "data-action": "quit" }, BUTTONS.quit[0]);
    updateChildren(
      this.#element,
      createElement(
        `div.card.team-${team}`,
        {},
        createElement("h3", {}, heading, quitButton),
        ...content,
      ),
    );
  }

  #createOrderMenu() {
    const actor = this.#selectedActor;
    if (!actor) {
      const text =
        "To win, have more city tiles after turn 360. Select one of your units or ready tiles to give it an order. The bot plays the others.";
      return createElement("p.help-text", {}, text);
    }
    const { selectedUnitId: unitId, selectedCell: cell, model, frame, targetPicker } = this.state;
    const menuOrders = unitId === null ? TILE_MENU_ORDERS : UNIT_MENU_ORDERS;
    const buttons = [...new Set([...menuOrders, ...actor.legalOrders])].map((name) =>
      createButton(name, {
        isDisabled: !actor.legalOrders.includes(name),
        isPressed: actor.order?.name === name,
      }),
    );
    const hintCommands = frame.explanations[this.#player.team]?.hint_commands;
    const actorId = unitId === null ? { cell: cell ?? -1 } : { unitId };
    return createElement(
      "div.explanation",
      { id: "order-menu" },
      createElement(
        "h4",
        {},
        unitId === null ? `Tile ${formatCell(model, cell ?? 0)}` : `Unit u_${unitId}`,
        createOrderStatus(actor, frame.turn),
      ),
      createElement(
        "div.button-grid",
        {},
        ...buttons,
        createButton("clear-order", { isPressed: !actor.order }),
      ),
      targetPicker &&
        createElement("p.help-text", {}, "Click a marked cell, or use the arrows and Enter."),
      hintCommands &&
        createElement(
          "p",
          {},
          `Hint: ${describeCommands(model, hintCommands, actorId) || "wait"}.`,
        ),
    );
  }
}

/**
 * @param {Actor} actor
 * @param {number} turn
 */
function createOrderStatus({ order, blockerId, completionTurn = 0 }, turn) {
  if (blockerId) return createElement("span.tag.error", {}, `Blocked by u_${blockerId}`);
  const verb = { settle: "Builds", feed: "Delivers" }[order?.name ?? ""] ?? "Arrives";
  return (
    completionTurn > turn && createElement("span.tag", {}, `${verb} by turn ${completionTurn}`)
  );
}

/**
 * @param {string} name A key of BUTTONS.
 * @param {Partial<Record<"isPrimary" | "isDisabled" | "isPressed" | "isEnterTaken", boolean>>} options
 */
function createButton(name, { isPrimary, isDisabled, isPressed, isEnterTaken } = {}) {
  const [label, key] = BUTTONS[name];
  // T stands in for Enter, which the board's cursor takes while it is active.
  const [keys, keyLabel] = key === "Enter" ? ["Enter T", isEnterTaken ? "T" : "↵"] : [key, key];
  return createElement(
    isPrimary ? "button.primary" : "button",
    { "data-action": name, "data-key": keys, disabled: isDisabled, "aria-pressed": isPressed },
    label,
    keyLabel && createElement("kbd", {}, keyLabel),
  );
}
