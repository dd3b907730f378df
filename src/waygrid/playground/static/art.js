// The colours, the means to draw with them, and the pictures of terrain.
// Each picture is drawn in a square from 0 to 1.

import { isDark } from "./dom.js";
import { WALL, world } from "./world.js";

export const SQUARE = "M0 0H1V1H0Z";

/** In the light theme, and in the dark. */
const COLOURS = {
  grass: ["#b5d98a", "#35573f"],
  darkGrass: ["#acd282", "#31513b"],
  tuft: ["#8cba63", "#4b7554"],
  rock: ["#8d94a0", "#727c8c"],
  rockTop: ["#b3bac4", "#929cac"],
  rockFoot: ["#646b78", "#48505e"],
  mud: ["#a5774d", "#6b4a31"],
  puddle: ["#855a36", "#4e3421"],
  ice: ["#c4ecf7", "#3f86a3"],
  glint: ["#ffffff", "#c8f1ff"],
  slope: ["#d6d080", "#5c643a"],
  peak: ["#b06842", "#8c4c32"],
  ink: ["#26301f", "#f6f7ee"],
  paper: ["#fffdf4", "#182024"],
  taken: ["#c9c2ff", "#4a4394"],
  frontier: ["#ffc61a", "#a87400"],
  jump: ["#1d4ed8", "#8ab8ff"],
  trail: ["#c2410c", "#ffab66"],
  wrong: ["#b91c1c", "#ff8f8f"],
  fog: ["#aab4c4", "#1c2430"],
  wisp: ["#bcc5d2", "#293444"],
  range: ["#bfe0ff", "#24508f"],
  rangeEdge: ["#2563eb", "#7db5ff"],
  fence: ["#5a2a10", "#f0c98a"],
};
const [LIGHT, DARK] = [0, 1].map((theme) =>
  Object.fromEntries(Object.entries(COLOURS).map(([name, both]) => [name, both[theme]])),
);

export const colours = () =>
  /** @type {Record<keyof typeof COLOURS, string>} */ (isDark() ? DARK : LIGHT);

/** Red, green and blue. @param {string} colour as #rrggbb */
const channels = (colour) => [1, 3, 5].map((i) => Number.parseInt(colour.slice(i, i + 2), 16));

/** A colour as one pixel of an ImageData. @param {string} colour */
export const packed = (colour, alpha = 255) =>
  new Uint32Array(new Uint8Array([...channels(colour), alpha]).buffer)[0];

const NAMED = [0, 1, 5, WALL];
const LEVELS = 24; // of other costs, from slope to peak
const USUAL_RELIEF = [1, 3.2];
export const SHADES = NAMED.length + LEVELS + 1;

/** The log2 of the costs that get the slope's colour and the peak's. */
let relief = USUAL_RELIEF;

/** A raster's costs can have any scale, so the colours stretch to fit them. @param {Float64Array} costs */
export function reliefOf(costs) {
  let [least, most] = [WALL, 0];
  for (let i = 0; i < costs.length; i++) {
    if (costs[i] > 0 && costs[i] < least) least = costs[i];
    if (costs[i] < WALL && costs[i] > most) most = costs[i];
  }
  const usual = least >= most || (most > 1 && most < 16);
  return usual ? USUAL_RELIEF : [Math.log2(least), Math.log2(most)];
}
world.onReplace.push(({ costs }) => {
  relief = reliefOf(costs);
});

/** Costs that look alike have one shade, a number below SHADES. @param {number} cost */
export function shadeOf(cost, [low, high] = relief) {
  const named = NAMED.indexOf(cost);
  if (named >= 0) return named;
  const height = (Math.log2(cost) - low) / (high - low) || 0;
  return NAMED.length + Math.round(Math.min(Math.max(height, 0), 1) * LEVELS);
}

/** The one colour of a cell that is too small for a picture. @param {number} shade */
export function plainColour(shade) {
  const c = colours();
  if (shade < NAMED.length) return [c.ice, c.grass, c.mud, isDark() ? c.rock : c.rockFoot][shade];
  const [height, peak] = [(shade - NAMED.length) / LEVELS, channels(c.peak)];
  const mixed = channels(c.slope).map((low, i) => Math.round(low + (peak[i] - low) * height));
  return `#${mixed.map((level) => level.toString(16).padStart(2, "0")).join("")}`;
}

/** @param {Pen} g @param {string} colour @param {string} path */
export function fill(g, colour, path) {
  g.fillStyle = colour;
  g.fill(new Path2D(path));
}

/** @param {Pen} g @param {string} colour @param {number} width @param {string | Path2D} path */
export function stroke(g, colour, width, path) {
  Object.assign(g, { strokeStyle: colour, lineWidth: width, lineCap: "round", lineJoin: "round" });
  g.stroke(new Path2D(path));
}

/** A line with a wider one of paper under it, so that it shows on any ground.
 * @param {Pen} g @param {string} colour @param {number} width @param {number} casing @param {string | Path2D} path */
export function cased(g, colour, width, casing, path) {
  stroke(g, colours().paper, casing, path);
  stroke(g, colour, width, path);
}

/** @param {Pen} g @param {string} colour @param {string} edge @param {number} width @param {string} path */
export function edged(g, colour, edge, width, path) {
  stroke(g, edge, width, path);
  fill(g, colour, path);
}

/** @param {number} x @param {number} y @param {number} rx */
export const oval = (x, y, rx, ry = rx) =>
  `M${x - rx} ${y}a${rx} ${ry} 0 1 0 ${2 * rx} 0a${rx} ${ry} 0 1 0 ${-2 * rx} 0`;

const SQUAT_ROCK = [
  "M.1 .8L.1 .38L.32 .12L.72 .14L.9 .42L.9 .8L.7 .86H.26Z",
  "M.12 .39L.33 .14L.71 .16L.8 .32L.44 .47Z",
  "M.62 .84L.66 .68L.58 .6",
];
const PEAKED_ROCK = [
  "M.09 .78L.15 .28L.46 .1L.82 .22L.91 .56L.86 .84H.2Z",
  "M.17 .3L.46 .12L.8 .24L.6 .44L.28 .46Z",
  "M.36 .82L.4 .68",
];
const SPARKLE = "M.7 .52q.02 .15 .16 .17q-.14 .02 -.16 .17q-.02 -.15 -.16 -.17q.14 -.02 .16 -.17";

/** @param {Pen} g @param {number} cost @param {number} variant from 0 to 7; its parity is the chequer */
export function drawTile(g, cost, variant, outline = SQUARE) {
  const c = colours();
  const grass = variant & 1 ? c.darkGrass : c.grass;
  const ground = cost === 1 || cost === WALL ? grass : plainColour(shadeOf(cost));
  fill(g, ground, outline);
  if (outline !== SQUARE) {
    stroke(g, ground, 0.06, outline); // so that no gap shows between two cells
    stroke(g, "#0003", 0.03, outline);
  }
  if (variant & 2) g.transform(-1, 0, 0, 1, 1, 0);
  if (cost === WALL) {
    const [body, top, crack] = variant & 4 ? SQUAT_ROCK : PEAKED_ROCK;
    fill(g, "#0003", oval(0.5, 0.85, 0.48, 0.13));
    edged(g, c.rock, c.rockFoot, 0.11, body);
    fill(g, c.rockTop, top);
    stroke(g, c.rockFoot, 0.03, crack);
  } else if (cost === 5) {
    fill(g, c.puddle, oval(0.38, 0.36, 0.26, 0.13) + oval(0.66, 0.72, 0.21, 0.11));
    stroke(g, c.mud, 0.035, "M.26 .36q.06 -.06 .12 0t.12 0");
    stroke(g, c.puddle, 0.03, oval(0.8, 0.24, 0.045) + oval(0.2, 0.76, 0.035));
  } else if (cost === 0) {
    stroke(g, c.glint, 0.04, "M.16 .42L.4 .18M.24 .52L.36 .4");
    fill(g, c.glint, SPARKLE);
  } else if (cost !== 1) {
    stroke(g, "#0003", 0.04, "M.5 .86L.64 .68L.72 .78L.78 .72L.88 .86");
  } else if (variant > 3) {
    stroke(g, c.tuft, 0.035, "M.22 .8L.17 .7M.27 .8V.66M.32 .8L.37 .71");
    if (variant === 7) fill(g, c.glint, oval(0.74, 0.26, 0.035));
  }
}
