/**
 * @import { PackedFrame } from "./view-model.js"
 * @import { ViewState } from "./view-state.js"
 * @typedef {(frame: PackedFrame) => boolean} FramePredicate
 */
import { parseAnnotation } from "./commands.js";
import { createElement, getElement } from "./dom.js";

/** @type {{name: string, label: string, title: string, hasData?: FramePredicate}[]} */
const OVERLAYS = [
  { name: "fuel", label: "Fuel", title: "Each city's nights of fuel" },
  { name: "nearest-team", label: "Reach", title: "Whose units reach each cell first" },
  { name: "depletion", label: "Going dark", title: "Cities that go dark by morning unless fed" },
  { name: "routes", label: "Routes", title: "Every unit's route, or where it really went next" },
  {
    name: "predictions",
    label: "Predicted",
    title: "The moves that the other side expects",
    hasData: ({ explanations }) => explanations.some((explanation) => explanation?.expectations),
  },
  {
    name: "annotations",
    label: "Drawings",
    title: "What the bots drew",
    hasData: ({ commands }) => commands.flat().some(parseAnnotation),
  },
];

/**
 * Builds a toggle button for each overlay, hidden if no frame has data for it.
 * @param {ViewState} state
 * @returns {() => void} Updates the buttons' pressed state.
 */
export function buildOverlayToggles(state) {
  const buttons = OVERLAYS.map(({ name, label, title, hasData }, index) => {
    const hidden = hasData && !state.model.frames.some(hasData);
    const key = index + 1;
    const button = createElement(
      "button.chip",
      { "data-key": key, title: `${title} (${key})`, hidden },
      label,
    );
    button.onclick = () => state.toggleOverlay(name);
    return button;
  });
  getElement("overlay-toggles").replaceChildren(...buttons);
  return () => {
    OVERLAYS.forEach(({ name }, index) => {
      buttons[index].ariaPressed = String(state.enabledOverlays.has(name));
    });
  };
}
