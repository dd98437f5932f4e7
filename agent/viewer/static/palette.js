/** The board's colors. Orange and blue are distinguishable with any common color blindness. */

export const TEAM_COLORS = [
  { light: "#fbc67d", main: "#f5860f", dark: "#9c4505", night: "#a0490e", glow: "255 170 110" },
  { light: "#a5d2fa", main: "#2589ef", dark: "#0f4691", night: "#194ea3", glow: "120 180 255" },
];

/** Wood, coal, uranium. */
export const RESOURCE_COLORS = [
  { ground: "#a9c98b", light: "#4fa15c", main: "#25744b" },
  { ground: "#bdbcb0", light: "#737887", main: "#2c2f3a" },
  { ground: "#c8bcd4", light: "#e9b8ff", main: "#a23fd6" },
];

export const GROUND_COLORS = ["#dde6c1", "#d8e2ba"];
export const GRASS_COLOR = "#c3d2a0";
export const ROAD_COLOR = "#c4ad83";
export const DARK_COLOR = "#141a2b";
export const LIGHT_COLOR = "#fffdf6";
export const HIGHLIGHT_COLOR = "#ffe58a";
export const DANGER_COLOR = "#e62954";
export const BETTER_COLOR = "#00805e";
export const FONT_FAMILY = getComputedStyle(document.body).fontFamily;
