// The colours, and the pictures of terrain, the walker and a search.
// Each picture is drawn in a square from 0 to 1.

import { isDark } from "./dom.js";
import { WALL, world } from "./world.js";

/** @typedef {CanvasRenderingContext2D} Pen */

export const SQUARE = "M0 0H1V1H0Z";

const LIGHT = {
  grass: ["#b5d98a", "#acd282"],
  tuft: "#8cba63",
  rock: "#8d94a0",
  rockTop: "#b3bac4",
  rockFoot: "#646b78",
  mud: "#a5774d",
  puddle: "#855a36",
  ice: "#c4ecf7",
  glint: "#ffffff",
  slope: [214, 208, 128],
  peak: [176, 104, 66],
  ink: "#26301f",
  paper: "#fffdf4",
  taken: "#c9c2ff",
  frontier: "#ffc61a",
  jump: "#1d4ed8",
  trail: "#c2410c",
  wrong: "#b91c1c",
  fog: "#aab4c4",
  wisp: "#bcc5d2",
  range: "#bfe0ff",
  rangeEdge: "#2563eb",
  fence: "#5a2a10",
};
const DARK = {
  grass: ["#35573f", "#31513b"],
  tuft: "#4b7554",
  rock: "#727c8c",
  rockTop: "#929cac",
  rockFoot: "#48505e",
  mud: "#6b4a31",
  puddle: "#4e3421",
  ice: "#3f86a3",
  glint: "#c8f1ff",
  slope: [92, 100, 58],
  peak: [140, 76, 50],
  ink: "#f6f7ee",
  paper: "#182024",
  taken: "#4a4394",
  frontier: "#a87400",
  jump: "#8ab8ff",
  trail: "#ffab66",
  wrong: "#ff8f8f",
  fog: "#1c2430",
  wisp: "#293444",
  range: "#24508f",
  rangeEdge: "#7db5ff",
  fence: "#f0c98a",
};

export const colours = () => (isDark() ? DARK : LIGHT);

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
  if (shade < NAMED.length)
    return [c.ice, c.grass[0], c.mud, isDark() ? c.rock : c.rockFoot][shade];
  const height = (shade - NAMED.length) / LEVELS;
  const mixed = c.slope.map((low, i) => Math.round(low + (c.peak[i] - low) * height));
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

/** @param {number} x @param {number} y @param {number} rx */
export const oval = (x, y, rx, ry = rx) =>
  `M${x - rx} ${y}a${rx} ${ry} 0 1 0 ${2 * rx} 0a${rx} ${ry} 0 1 0 ${-2 * rx} 0`;

/** @param {Pen} g @param {number} cost @param {number} variant from 0 to 7; its parity is the chequer */
export function drawTile(g, cost, variant, outline = SQUARE) {
  const c = colours();
  const ground = cost === 1 || cost === WALL ? c.grass[variant & 1] : plainColour(shadeOf(cost));
  fill(g, ground, outline);
  if (outline !== SQUARE) {
    stroke(g, ground, 0.06, outline); // so that no gap shows between two cells
    stroke(g, "#0003", 0.03, outline);
  }
  if (variant & 2) g.transform(-1, 0, 0, 1, 1, 0);
  if (cost === WALL) {
    const body =
      variant & 4
        ? "M.1 .8L.1 .38L.32 .12L.72 .14L.9 .42L.9 .8L.7 .86H.26Z"
        : "M.09 .78L.15 .28L.46 .1L.82 .22L.91 .56L.86 .84H.2Z";
    fill(g, "#0003", oval(0.5, 0.85, 0.48, 0.13));
    stroke(g, c.rockFoot, 0.11, body);
    fill(g, c.rock, body);
    fill(
      g,
      c.rockTop,
      variant & 4
        ? "M.12 .39L.33 .14L.71 .16L.8 .32L.44 .47Z"
        : "M.17 .3L.46 .12L.8 .24L.6 .44L.28 .46Z",
    );
    stroke(g, c.rockFoot, 0.03, variant & 4 ? "M.62 .84L.66 .68L.58 .6" : "M.36 .82L.4 .68");
  } else if (cost === 5) {
    fill(g, c.puddle, oval(0.38, 0.36, 0.26, 0.13) + oval(0.66, 0.72, 0.21, 0.11));
    stroke(g, c.mud, 0.035, "M.26 .36q.06 -.06 .12 0t.12 0");
    stroke(g, c.puddle, 0.03, oval(0.8, 0.24, 0.045) + oval(0.2, 0.76, 0.035));
  } else if (cost === 0) {
    stroke(g, c.glint, 0.04, "M.16 .42L.4 .18M.24 .52L.36 .4");
    fill(
      g,
      c.glint,
      "M.7 .52q.02 .15 .16 .17q-.14 .02 -.16 .17q-.02 -.15 -.16 -.17q.14 -.02 .16 -.17",
    );
  } else if (cost !== 1) {
    stroke(g, "#0003", 0.04, "M.5 .86L.64 .68L.72 .78L.78 .72L.88 .86");
  } else if (variant > 3) {
    stroke(g, c.tuft, 0.035, "M.22 .8L.17 .7M.27 .8V.66M.32 .8L.37 .71");
    if (variant === 7) fill(g, c.glint, oval(0.74, 0.26, 0.035));
  }
}

/** A fox cub with a green scarf. @param {Pen} g @param {number} lookX @param {number} lookY @param {number} hop */
export function drawWalker(g, lookX = 0, lookY = 0, hop = 0) {
  const [fur, edge, cream] = ["#f58a3c", "#5a2a10", "#fff6e6"];
  fill(g, "#0004", oval(0.5, 0.88, 0.27, 0.08));
  g.translate(0, -0.12 * hop);
  if (lookX < 0) g.transform(-1, 0, 0, 1, 1, 0);
  const tail = "M.38 .82Q.04 .86 .06 .54Q.3 .56 .4 .72Z";
  const head = "M.2 .46L.21 .08L.41 .21H.61L.81 .08L.82 .46Q.8 .68 .51 .69Q.22 .68 .2 .46Z";
  const body = oval(0.51, 0.75, 0.18, 0.14);
  for (const part of [tail, body, head]) {
    stroke(g, edge, 0.055, part);
    fill(g, fur, part);
  }
  fill(g, cream, "M.06 .54Q.05 .66 .11 .73L.22 .6Q.15 .55 .06 .54");
  stroke(g, "#1f7a5a", 0.07, "M.36 .7Q.51 .78 .66 .7");
  fill(g, edge, "M.26 .17L.35 .23L.26 .3ZM.76 .17L.67 .23L.76 .3Z");
  fill(g, cream, "M.2 .46Q.4 .42 .51 .55Q.62 .42 .82 .46Q.8 .68 .51 .69Q.22 .68 .2 .46");
  g.translate(0.035 * Math.abs(lookX), 0.03 * lookY);
  fill(
    g,
    edge,
    oval(0.38, 0.4, 0.036, 0.05) + oval(0.64, 0.4, 0.036, 0.05) + oval(0.51, 0.56, 0.05, 0.035),
  );
}

/** @param {Pen} g */
export function drawFlag(g) {
  const cloth = "M.2 .1Q.36 .04 .48 .14Q.58 .2 .7 .18Q.56 .4 .2 .4Z";
  fill(g, "#0004", oval(0.2, 0.88, 0.13, 0.05));
  stroke(g, "#fffdf4", 0.1, `M.18 .86V.09${cloth}`);
  fill(g, "#dc2657", cloth);
  stroke(g, "#4a3020", 0.055, "M.18 .86V.09");
}

/** The signs differ in shape as well as in colour. @param {Pen} g @param {string} kind */
export function drawSign(g, kind, outline = SQUARE) {
  const c = colours();
  const square = "M.17 .17H.83V.83H.17Z";
  if (kind === "taken" || kind === "current") {
    if (kind === "current") stroke(g, c.ink, 0.3, square);
    stroke(g, kind === "taken" ? c.taken : c.paper, 0.14, square);
    fill(g, kind === "taken" ? c.taken : c.paper, square);
  } else if (kind === "frontier") {
    fill(g, c.frontier, oval(0.5, 0.5, 0.4));
    stroke(g, c.ink, 0.035, oval(0.5, 0.5, 0.4));
  } else if (kind === "jump") {
    stroke(g, c.paper, 0.22, "M.2 .8V.3H.82");
    stroke(g, c.jump, 0.13, "M.2 .8V.3H.82");
  } else if (kind === "skipped") {
    fill(g, c.paper, oval(0.5, 0.5, 0.3));
    stroke(g, c.wrong, 0.11, "M.37 .37L.63 .63M.63 .37L.37 .63");
  } else if (kind === "barred") {
    fill(g, "#b91c1c66", outline);
    stroke(g, "#fff", 0.17, "M.3 .3L.7 .7M.7 .3L.3 .7");
    stroke(g, "#b91c1c", 0.09, "M.3 .3L.7 .7M.7 .3L.3 .7");
  } else if (kind === "pan") {
    stroke(
      g,
      c.ink,
      0.06,
      "M.15 .5H.85M.5 .15V.85M.26 .39L.15 .5L.26 .61M.74 .39L.85 .5L.74 .61M.39 .26L.5 .15L.61 .26M.39 .74L.5 .85L.61 .74",
    );
  } else if (kind === "cursor") {
    const corners =
      outline === SQUARE
        ? "M.05 .28V.05H.28M.72 .05H.95V.28M.95 .72V.95H.72M.28 .95H.05V.72"
        : outline;
    stroke(g, c.paper, 0.12, corners);
    stroke(g, c.ink, 0.06, corners);
  }
}
