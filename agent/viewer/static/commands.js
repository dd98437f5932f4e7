/**
 * Parses commands for display. Only the engine validates them.
 * @import { Grid } from "./grid.js"
 * @typedef {{unitId?: number, cell?: number}} ActorId A unit, or the cell of a city tile.
 */
import { DIRECTION_OFFSETS, getCellAt } from "./grid.js";

/** @type {Record<string, string>} */
const DESCRIPTION_BY_OPCODE = {
  bcity: "build a city tile",
  p: "pillage the road",
  r: "research",
  bw: "build a worker",
  bc: "build a cart",
};

/**
 * @param {Grid} grid
 * @param {string} command
 * @returns {ActorId}
 */
export function parseActorId(grid, command) {
  const unitMatch = /^(?:m|t|p|bcity) u_(\d+)/.exec(command);
  if (unitMatch) return { unitId: Number(unitMatch[1]) };
  const tileMatch = /^(?:r|bw|bc) (\d+) (\d+)/.exec(command);
  if (!tileMatch) return {};
  return { cell: getCellAt(grid, Number(tileMatch[1]), Number(tileMatch[2])) ?? undefined };
}

/**
 * Describes those of `commands` that address one actor.
 * @param {Grid} grid
 * @param {string[]} commands
 * @param {ActorId} actorId
 */
export function describeCommands(grid, commands, { unitId, cell }) {
  return commands
    .filter((command) => {
      const actorId = parseActorId(grid, command);
      return actorId.unitId === unitId && actorId.cell === cell;
    })
    .map(describeCommand)
    .join(", ");
}

/**
 * Returns the name of the direction, or undefined if `command` is not a move.
 * @param {string} command
 */
export function parseMoveDirection(command) {
  const [opcode, , letter] = command.split(" ");
  return Object.keys(DIRECTION_OFFSETS).find((name) => opcode === "m" && name[0] === letter);
}

/** @param {string} command */
export function describeCommand(command) {
  const [opcode, , operand, resource, amount] = command.split(" ");
  const direction = parseMoveDirection(command);
  if (opcode === "m") return direction ? `move ${direction}` : operand === "c" ? "stay" : command;
  if (opcode === "t") return `give ${amount} ${resource} to ${operand}`;
  return DESCRIPTION_BY_OPCODE[opcode];
}

/**
 * Returns null if `command` is not a debug annotation.
 * @param {string} command
 */
export function parseAnnotation(command) {
  const match = /^(dc|dx|dl|dt|dst) (.*)$/s.exec(command);
  if (!match) return null;
  const [, kind, operands] = match;
  const coordinates = operands.split(" ").map(Number);
  if (kind === "dst") return { kind, coordinates, text: stripQuotes(operands), fontSize: 0 };
  const [, text = "", fontSize = "16"] = /^\S+ \S+ (.*?)(?: (\d+))?$/s.exec(operands) ?? [];
  return { kind, coordinates, text: stripQuotes(text), fontSize: Number(fontSize) };
}

/** @param {string} text */
function stripQuotes(text) {
  return text.replace(/^'|'$/g, "");
}
