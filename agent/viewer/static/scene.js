/**
 * The input of every drawing function: one instant of the animation between two frames.
 *
 * @import { Point } from "./grid.js"
 * @import { Renderer } from "./renderer.js"
 * @import { Frame, Unit, ViewModel } from "./view-model.js"
 * @import { ViewState } from "./view-state.js"
 *
 * @typedef {object} Scene
 * @property {Renderer} renderer
 * @property {ViewState} state
 * @property {ViewModel} model
 * @property {Frame} frame
 * @property {Frame} previousFrame
 * @property {number} progress Of the animation from `previousFrame` to `frame`, from 0 to 1.
 * @property {number} cycleTurn Interpolated between the two frames.
 * @property {(unit: Unit) => Point} getUnitPoint Interpolated between the two frames.
 */
import { getCellPoint } from "./grid.js";

/**
 * @param {Renderer} renderer
 * @param {ViewState} state
 * @param {number} progress
 * @returns {Scene}
 */
export function createScene(renderer, state, progress) {
  const { model, frame } = state;
  const previousFrame = state.previousFrame ?? frame;
  /** @type {(from: number, to: number) => number} */
  const interpolate = (from, to) => from + (to - from) * progress;
  /** @type {Scene["getUnitPoint"]} */
  const getUnitPoint = (unit) => {
    const [fromX, fromY] = getCellPoint(model, (previousFrame.units.get(unit.id) ?? unit).cell);
    const [x, y] = getCellPoint(model, unit.cell);
    return [interpolate(fromX, x), interpolate(fromY, y)];
  };
  // Interpolating `cycleTurn` itself would run backwards across the end of a cycle.
  const turn = interpolate(previousFrame.turn, frame.turn);
  const baseFrame = Math.floor(turn) === frame.turn ? frame : previousFrame;
  const cycleTurn = baseFrame.cycleTurn + (turn - baseFrame.turn);
  return { renderer, state, model, frame, previousFrame, progress, cycleTurn, getUnitPoint };
}
