/**
 * Draws the current mistake: each played command in red, and the better one in green.
 * @import { Point } from "./grid.js"
 * @import { Scene } from "./scene.js"
 */
import { parseMoveDirection } from "./commands.js";
import { DIRECTION_OFFSETS } from "./grid.js";
import { getCurrentMistake } from "./mistakes.js";
import { BETTER_COLOR, DANGER_COLOR, LIGHT_COLOR } from "./palette.js";

/** @type {Record<string, string>} */
const LABEL_BY_OPCODE = {
  bcity: "build",
  t: "give",
  p: "pillage",
  r: "research",
  bw: "worker",
  bc: "cart",
};

/** @param {Scene} scene */
export function drawMistake({ renderer, state }) {
  for (const { unit, x, y, played, better } of getCurrentMistake(state)?.changes ?? []) {
    for (const [index, command] of [played, better].entries()) {
      const color = index ? BETTER_COLOR : DANGER_COLOR;
      const direction = parseMoveDirection(command ?? "");
      if (direction) {
        const [dx, dy] = DIRECTION_OFFSETS[direction];
        /** @type {Point[]} */
        const points = [0.35, 0.85].map((distance) => [x + dx * distance, y + dy * distance]);
        // The dotted shaft distinguishes the played move without its color.
        const style = { hasArrowhead: true, isDashed: !index };
        renderer.drawLine(points, LIGHT_COLOR, { width: 0.2, hasArrowhead: true });
        renderer.drawLine(points, color, { ...style, width: 0.13 });
      } else {
        const idleLabel = unit === null ? "wait" : "stay";
        const label = command ? LABEL_BY_OPCODE[command.split(" ")[0]] : idleLabel;
        const text = `${index ? "✓" : "✗"} ${label}`;
        renderer.drawBadge([x + 0.5, y + (index ? 0.75 : 0.25)], text, color);
      }
    }
  }
}
