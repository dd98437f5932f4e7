/** @import { Context } from "./sprites.js" */
import { createElement, getElement } from "./dom.js";
import { GROUND_COLORS } from "./palette.js";
import { createContext } from "./renderer.js";
import { drawCityGround, drawHouse, drawResource, drawRoad, drawUnit } from "./sprites.js";

const ICON_SIZE = 96;

/** @type {Record<string, (context: Context) => void>} */
const LEGEND_ENTRIES = {
  "A worker. Its rim fills with its cargo.": (context) =>
    drawUnit(context, 0, false, [0.4, 0.3, 0], 1),
  "A cart": (context) => drawUnit(context, 1, true, [0, 0, 0.3], 1),
  "Several units": (context) => drawUnit(context, 1, false, [0, 0, 0], 3),
  "A city. Its label is its nights of fuel: red if it goes dark by morning, ✓ if never.": (
    context,
  ) => {
    drawCityGround(context, 0, false, 0);
    drawHouse(context, 0, false, false);
  },
  "Wood: more trees, more of it": (context) => drawResource(context, 0, 3, false),
  Coal: (context) => drawResource(context, 1, 3, false),
  Uranium: (context) => drawResource(context, 2, 3, false),
  "A road: the wider, the faster": (context) => drawRoad(context, 0b01000100, 0.6),
};

export function buildHelpDialog() {
  for (const [text, drawIcon] of Object.entries(LEGEND_ENTRIES)) {
    const context = createContext(ICON_SIZE);
    context.scale(ICON_SIZE, ICON_SIZE);
    context.canvas.style.background = GROUND_COLORS[0];
    drawIcon(context);
    getElement("legend").append(createElement("p", {}, context.canvas, text));
  }
  const dialog = /** @type {HTMLDialogElement} */ (getElement("help"));
  getElement("help-open").onclick = () => dialog.showModal();
}
