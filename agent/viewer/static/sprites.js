/**
 * Draws the board's sprites, each in a unit square. A `neighborMask` comes from grid.js.
 * @typedef {CanvasRenderingContext2D} Context
 */
import { NEIGHBOR_OFFSETS } from "./grid.js";
import {
  FONT_FAMILY,
  GRASS_COLOR,
  GROUND_COLORS,
  HIGHLIGHT_COLOR,
  LIGHT_COLOR,
  RESOURCE_COLORS,
  ROAD_COLOR,
  TEAM_COLORS,
} from "./palette.js";

const SHADOW_COLOR = "rgb(20 30 30 / 0.2)";

/** By amount level: x, the y of the base, and the height of each tree, rock or crystal. */
const RESOURCE_LAYOUTS = [
  [[0.5, 0.7, 0.36]],
  [[0.5, 0.78, 0.56]],
  [
    [0.38, 0.7, 0.58],
    [0.68, 0.84, 0.44],
  ],
  [
    [0.52, 0.62, 0.58],
    [0.27, 0.82, 0.48],
    [0.72, 0.88, 0.5],
  ],
  [
    [0.32, 0.6, 0.58],
    [0.72, 0.66, 0.6],
    [0.2, 0.9, 0.44],
    [0.54, 0.94, 0.62],
  ],
];

/**
 * @param {Context} context
 * @param {string} color
 * @param {number[]} coordinates x, y, x, y...
 */
function fillPolygon(context, color, ...coordinates) {
  context.beginPath();
  for (let i = 0; i < coordinates.length; i += 2)
    context.lineTo(coordinates[i], coordinates[i + 1]);
  context.fillStyle = color;
  context.fill();
}

/**
 * @param {Context} context
 * @param {string} color
 * @param {number} x
 * @param {number} y
 * @param {number} width
 * @param {number} height
 */
function fillEllipse(context, color, x, y, width, height = width) {
  context.beginPath();
  context.ellipse(x, y, width, height, 0, 0, 2 * Math.PI);
  context.fillStyle = color;
  context.fill();
}

/**
 * One cell of a rounded region, which joins the neighbors in `neighborMask`.
 * @param {Context} context
 * @param {number} neighborMask
 * @param {string} color
 * @param {number} inset
 */
export function drawRegionCell(context, neighborMask, color, inset) {
  const [north, northEast, east, southEast, south, southWest, west, northWest] =
    NEIGHBOR_OFFSETS.map((_, bit) => Boolean(neighborMask & (1 << bit)));
  const [top, right, bottom, left] = [north, east, south, west].map((isConnected) =>
    isConnected ? 0 : inset,
  );
  const corners = [
    { sides: [north, west], diagonal: northWest, x: 0, y: 0 },
    { sides: [north, east], diagonal: northEast, x: 1, y: 0 },
    { sides: [south, east], diagonal: southEast, x: 1, y: 1 },
    { sides: [south, west], diagonal: southWest, x: 0, y: 1 },
  ];
  context.save();
  context.beginPath();
  context.rect(-1, -1, 3, 3);
  for (const { sides, diagonal, x, y } of corners) {
    if (sides.every(Boolean) && !diagonal)
      context.roundRect(x - inset, y - inset, 2 * inset, 2 * inset, inset);
  }
  context.clip("evenodd");
  context.beginPath();
  const radii = corners.map(({ sides }) => (sides.some(Boolean) ? 0 : 0.28 - inset));
  context.roundRect(left, top, 1 - left - right, 1 - top - bottom, radii);
  context.fillStyle = color;
  context.fill();
  context.restore();
}

/**
 * @param {Context} context
 * @param {number} neighborMask
 * @param {number} levelFraction From 0 to 1.
 */
export function drawRoad(context, neighborMask, levelFraction) {
  context.strokeStyle = ROAD_COLOR;
  context.lineWidth = 0.08 + 0.26 * levelFraction;
  fillEllipse(context, ROAD_COLOR, 0.5, 0.5, context.lineWidth * 0.55);
  context.beginPath();
  NEIGHBOR_OFFSETS.forEach(([x, y], bit) => {
    if (bit % 2 || !(neighborMask & (1 << bit))) return;
    context.moveTo(0.5, 0.5);
    context.lineTo(0.5 + x / 2, 0.5 + y / 2);
  });
  context.stroke();
}

/**
 * By resource kind, with the base at the origin and a height of 1.
 * @type {((context: Context, light: string, main: string) => void)[]}
 */
const RESOURCE_SHAPES = [
  (context, light, main) => {
    fillPolygon(context, "#6b4a2f", -0.06, 0, 0.06, 0, 0.06, -0.2, -0.06, -0.2);
    fillPolygon(
      context,
      main,
      0,
      -1,
      0.27,
      -0.5,
      0.17,
      -0.5,
      0.38,
      -0.14,
      -0.38,
      -0.14,
      -0.17,
      -0.5,
      -0.27,
      -0.5,
    );
    fillPolygon(context, light, 0, -1, -0.02, -0.14, -0.38, -0.14, -0.17, -0.5, -0.27, -0.5);
  },
  (context, light, main) => {
    fillPolygon(
      context,
      main,
      -0.44,
      -0.04,
      -0.36,
      -0.46,
      -0.04,
      -0.7,
      0.32,
      -0.54,
      0.46,
      -0.1,
      0.1,
      0.04,
    );
    fillPolygon(context, light, -0.36, -0.46, -0.04, -0.7, 0.32, -0.54, 0.02, -0.34);
    fillPolygon(context, "#4a4e5c", -0.44, -0.04, -0.36, -0.46, 0.02, -0.34, 0.1, 0.04);
  },
  (context, light, main) => {
    fillPolygon(context, main, -0.14, 0, -0.26, -0.66, 0, -1, 0.26, -0.66, 0.14, 0);
    fillPolygon(context, "#c877f0", -0.14, 0, -0.26, -0.66, 0, -0.58, 0, 0);
    fillPolygon(context, light, -0.26, -0.66, 0, -1, 0.26, -0.66, 0, -0.58);
  },
];

/**
 * @param {Context} context
 * @param {number} kind
 * @param {number} amountLevel From 0 to 4.
 * @param {boolean} isMirrored
 */
export function drawResource(context, kind, amountLevel, isMirrored) {
  const { light, main } = RESOURCE_COLORS[kind];
  for (const [x, y, height] of RESOURCE_LAYOUTS[amountLevel]) {
    context.save();
    context.translate(isMirrored ? 1 - x : x, y);
    context.scale(height, height);
    fillEllipse(context, SHADOW_COLOR, 0.06, -0.02, 0.38, 0.11);
    RESOURCE_SHAPES[kind](context, light, main);
    context.restore();
  }
}

/**
 * One tile's part of a city's ground.
 * @param {Context} context
 * @param {number} team
 * @param {boolean} isNight
 * @param {number} neighborMask
 */
export function drawCityGround(context, team, isNight, neighborMask) {
  const { light, main, night } = TEAM_COLORS[team];
  drawRegionCell(context, neighborMask, isNight ? light : main, 0.03);
  drawRegionCell(context, neighborMask, isNight ? night : light, 0.09);
}

/**
 * @param {Context} context
 * @param {number} team
 * @param {boolean} isNight
 * @param {boolean} isTall
 */
export function drawHouse(context, team, isNight, isTall) {
  const { light, main, dark } = TEAM_COLORS[team];
  const [halfWidth, roofBottom] = isTall ? [0.17, 0.42] : [0.23, 0.51];
  const [left, right, bottom] = [0.5 - halfWidth, 0.5 + halfWidth, 0.77];
  fillEllipse(context, SHADOW_COLOR, 0.53, bottom, halfWidth + 0.08, 0.05);
  if (isNight) {
    const glow = context.createRadialGradient(0.5, 0.58, 0.1, 0.5, 0.58, 0.42);
    glow.addColorStop(0, `${HIGHLIGHT_COLOR}70`);
    glow.addColorStop(1, `${HIGHLIGHT_COLOR}00`);
    context.fillStyle = glow;
    context.fillRect(0, 0, 1, 1);
  }
  fillPolygon(
    context,
    isNight ? HIGHLIGHT_COLOR : LIGHT_COLOR,
    left,
    roofBottom,
    right,
    roofBottom,
    right,
    bottom,
    left,
    bottom,
  );
  fillPolygon(
    context,
    isNight ? main : dark,
    left - 0.07,
    roofBottom,
    0.5,
    roofBottom - 0.23,
    right + 0.07,
    roofBottom,
  );
  fillPolygon(
    context,
    isNight ? light : main,
    left - 0.07,
    roofBottom,
    0.5,
    roofBottom - 0.23,
    0.5,
    roofBottom,
  );
  context.fillStyle = dark;
  if (isTall) {
    for (const x of [0.385, 0.535]) context.fillRect(x, 0.48, 0.08, 0.09);
    context.fillRect(0.45, 0.64, 0.1, 0.13);
  } else {
    context.fillRect(0.34, 0.58, 0.12, 0.11);
    context.fillRect(0.54, 0.58, 0.12, 0.19);
  }
}

/**
 * A worker is a disc and a cart a square. The rim fills with its cargo.
 * @param {Context} context
 * @param {number} team
 * @param {boolean} isCart
 * @param {number[]} cargoFractions Of its capacity, by resource kind.
 * @param {number} stackSize The number of units on the cell.
 */
export function drawUnit(context, team, isCart, cargoFractions, stackSize) {
  /** @param {number} radius */
  const traceShape = (radius) => {
    context.beginPath();
    context.roundRect(
      0.5 - radius,
      0.5 - radius,
      2 * radius,
      2 * radius,
      radius * (isCart ? 0.3 : 1),
    );
  };
  /** @type {(color: string, radius: number) => void} */
  const fillShape = (color, radius) => {
    traceShape(radius);
    context.fillStyle = color;
    context.fill();
  };
  const { main, dark } = TEAM_COLORS[team];
  context.transform(0.92, 0, 0, 0.92, 0.04, 0.04); // keeps the cell's edge visible
  fillEllipse(context, "rgb(10 15 30 / 0.3)", 0.52, 0.56, 0.4);
  fillShape(dark, 0.39);
  fillShape(LIGHT_COLOR, 0.355);

  context.save();
  context.clip();
  let angle = -Math.PI / 2;
  cargoFractions.forEach((fraction, kind) => {
    const start = angle;
    angle += fraction * 2 * Math.PI;
    context.beginPath();
    context.moveTo(0.5, 0.5);
    context.arc(0.5, 0.5, 1, start, angle);
    context.fillStyle = kind === 0 ? RESOURCE_COLORS[kind].light : RESOURCE_COLORS[kind].main;
    context.fill();
  });
  context.restore();

  fillShape(LIGHT_COLOR, 0.285);
  fillShape(main, 0.265);
  context.fillStyle = LIGHT_COLOR;
  if (stackSize > 1) {
    // Browsers round fonts under a pixel, so text is set large and scaled down.
    context.scale(0.01, 0.01);
    context.font = `bold ${stackSize > 9 ? 34 : 42}px ${FONT_FAMILY}`;
    context.textAlign = "center";
    context.fillText(String(stackSize), 50, stackSize > 9 ? 62 : 65);
  } else if (isCart) {
    fillPolygon(context, LIGHT_COLOR, 0.33, 0.37, 0.67, 0.37, 0.63, 0.54, 0.37, 0.54);
    for (const x of [0.42, 0.58]) fillEllipse(context, LIGHT_COLOR, x, 0.61, 0.05);
  } else {
    fillEllipse(context, LIGHT_COLOR, 0.5, 0.41, 0.075);
    context.fill(new Path2D("M.36 .64a.14 .13 0 0 1 .28 0q-.14 .06-.28 0"));
  }
}

/**
 * @param {Context} context
 * @param {number} colorIndex
 * @param {number} grassVariant From 0 to 2, or 3 for no grass.
 */
export function drawGround(context, colorIndex, grassVariant) {
  context.fillStyle = GROUND_COLORS[colorIndex];
  context.fillRect(0, 0, 1, 1);
  if (grassVariant > 2) return;
  context.translate([0.3, 0.68, 0.45][grassVariant], [0.4, 0.6, 0.8][grassVariant]);
  Object.assign(context, { strokeStyle: GRASS_COLOR, lineWidth: 0.035, lineCap: "round" });
  context.stroke(new Path2D("M-.06 0l-.04-.1M0 0v-.14M.06 0l.04-.1"));
}
