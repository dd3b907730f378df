// The pictures of all that stands on the terrain. Each is drawn in a square from 0 to 1.

import { cased, colours, edged, fill, oval, SQUARE, stroke } from "./art.js";

const PORTAL_HUES = ["#9333ea", "#0284c7", "#db2777", "#0d9488", "#d97706"];

/** @param {number} number */
export const portalColour = (number) => PORTAL_HUES[number % PORTAL_HUES.length];

/** @param {Pen} g @param {string} text @param {number} x @param {number} y @param {number} size @param {string} colour */
function write(g, text, x, y, size, colour) {
  g.save();
  g.scale(0.01, 0.01); // a font under one pixel high is not drawn well
  const font = `800 ${size * 100}px system-ui, sans-serif`;
  Object.assign(g, { font, textAlign: "center", textBaseline: "middle", fillStyle: colour });
  g.fillText(text, x * 100, y * 100 + size * 6, size * 125);
  g.restore();
}

/** A ring, so that a number still shows inside. One that is only an exit is dashed.
 * @param {Pen} g @param {number} number @param {string} name @param {boolean} entrance */
export function drawPortal(g, number, name, entrance) {
  const [colour, ring] = [portalColour(number), oval(0.5, 0.5, 0.4)];
  if (entrance) fill(g, `${colour}30`, ring);
  stroke(g, "#fffdf4", 0.15, ring);
  g.setLineDash(entrance ? [] : [0.08, 0.17]);
  stroke(g, colour, 0.09, ring);
  g.setLineDash([]);
  edged(g, colour, "#fffdf4", 0.06, oval(0.19, 0.81, 0.15));
  write(g, name, 0.19, 0.81, 0.22, "#fff");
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
  for (const part of [tail, body, head]) edged(g, fur, edge, 0.055, part);
  fill(g, cream, "M.06 .54Q.05 .66 .11 .73L.22 .6Q.15 .55 .06 .54");
  stroke(g, "#1f7a5a", 0.07, "M.36 .7Q.51 .78 .66 .7");
  fill(g, edge, "M.26 .17L.35 .23L.26 .3ZM.76 .17L.67 .23L.76 .3Z");
  fill(g, cream, "M.2 .46Q.4 .42 .51 .55Q.62 .42 .82 .46Q.8 .68 .51 .69Q.22 .68 .2 .46");
  g.translate(0.035 * Math.abs(lookX), 0.03 * lookY);
  const eyes = oval(0.38, 0.4, 0.036, 0.05) + oval(0.64, 0.4, 0.036, 0.05);
  fill(g, edge, eyes + oval(0.51, 0.56, 0.05, 0.035));
}

/** A chick. @param {Pen} g @param {number} lookX @param {number} hop */
export function drawChick(g, lookX = 1, hop = 0, down = "#ffe066") {
  const edge = "#6b4a08";
  fill(g, "#0003", oval(0.5, 0.86, 0.26, 0.07));
  g.translate(0, -0.16 * hop);
  if (lookX < 0) g.transform(-1, 0, 0, 1, 1, 0);
  stroke(g, "#c2410c", 0.06, "M.42 .74V.86M.56 .74V.86");
  fill(g, "#ea580c", "M.74 .3L.95 .38L.74 .47Z");
  const body = `${oval(0.46, 0.58, 0.28, 0.21)}${oval(0.58, 0.37, 0.2)}M.1 .4L.26 .66L.34 .46Z`;
  edged(g, down, edge, 0.08, body);
  stroke(g, "#0004", 0.05, "M.32 .58Q.42 .72 .54 .6");
  fill(g, edge, oval(0.64, 0.34, 0.04));
}

const TILE = "M.17 .17H.83V.83H.17Z";
const CORNERS = "M.05 .28V.05H.28M.72 .05H.95V.28M.95 .72V.95H.72M.28 .95H.05V.72";
const ARROWHEADS =
  "M.26 .39L.15 .5L.26 .61M.74 .39L.85 .5L.74 .61M.39 .26L.5 .15L.61 .26M.39 .74L.5 .85L.61 .74";

/** The pictures that never vary, by name. They differ in shape as well as in colour. Arrows point right.
 * @type {Record<string, Picture>} */
export const MARKS = {
  walker: (g) => drawWalker(g),
  chick: (g) => drawChick(g),
  flag(g) {
    const cloth = "M.2 .1Q.36 .04 .48 .14Q.58 .2 .7 .18Q.56 .4 .2 .4Z";
    fill(g, "#0004", oval(0.2, 0.88, 0.13, 0.05));
    stroke(g, "#fffdf4", 0.1, `M.18 .86V.09${cloth}`);
    fill(g, "#dc2657", cloth);
    stroke(g, "#4a3020", 0.055, "M.18 .86V.09");
  },
  barred(g, outline) {
    fill(g, "#b91c1c66", outline);
    stroke(g, "#fff", 0.17, "M.3 .3L.7 .7M.7 .3L.3 .7");
    stroke(g, "#b91c1c", 0.09, "M.3 .3L.7 .7M.7 .3L.3 .7");
  },
  cursor: (g, cell) => cased(g, colours().ink, 0.06, 0.12, cell === SQUARE ? CORNERS : cell),
  pan: (g) => stroke(g, colours().ink, 0.06, `M.15 .5H.85M.5 .15V.85${ARROWHEADS}`),
  fence: (g) => cased(g, colours().fence, 0.13, 0.22, "M.5 .12V.88"),
  portal: (g) => drawPortal(g, 0, "A", true),
  unportal(g) {
    drawPortal(g, 0, "A", true);
    stroke(g, colours().wrong, 0.11, "M.34 .34L.66 .66M.66 .34L.34 .66");
  },

  taken: (g) => edged(g, colours().taken, colours().taken, 0.14, TILE),
  current(g) {
    stroke(g, colours().ink, 0.3, TILE);
    edged(g, colours().paper, colours().paper, 0.14, TILE);
  },
  frontier(g) {
    fill(g, colours().frontier, oval(0.5, 0.5, 0.4));
    stroke(g, colours().ink, 0.035, oval(0.5, 0.5, 0.4));
  },
  skipped(g) {
    fill(g, colours().paper, oval(0.5, 0.5, 0.3));
    stroke(g, colours().wrong, 0.11, "M.37 .37L.63 .63M.63 .37L.37 .63");
  },
  jump: (g) => cased(g, colours().jump, 0.13, 0.22, "M.2 .8V.3H.82"),
  parent: (g) => fill(g, colours().ink, "M1 .5L.86 .4V.6Z"),
  route(g) {
    const stone = "M.26 .26H.74V.74H.26Z";
    stroke(g, colours().trail, 0.32, stone);
    edged(g, colours().paper, colours().paper, 0.2, stone);
  },

  unseen(g, outline) {
    edged(g, colours().fog, colours().fog, 0.06, outline);
    stroke(g, colours().wisp, 0.04, "M.22 .44q.1 -.1 .2 0t.2 0M.4 .62q.1 -.1 .2 0t.2 0");
  },
  seen(g, outline) {
    fill(g, `${colours().fog}77`, outline);
    g.clip(new Path2D(outline));
    stroke(g, `${colours().fog}88`, 0.035, "M-1 1.5L1.5 -1M-1 2L2 -1M-.5 2L2 -.5");
  },
  doubted(g, outline) {
    MARKS.seen(g, outline);
    write(g, "?", 0.5, 0.5, 0.55, colours().ink);
  },
  replan(g) {
    edged(g, "#1d4ed8", "#fffdf4", 0.12, "M.5 .08L.92 .5L.5 .92L.08 .5Z");
    write(g, "!", 0.5, 0.5, 0.52, "#fff");
  },

  range(g, outline) {
    g.transform(0.88, 0, 0, 0.88, 0.06, 0.06);
    fill(g, `${colours().range}99`, outline);
    stroke(g, colours().rangeEdge, 0.04, outline);
  },
  arrow(g) {
    const arrow = "M.3 .5H.7M.56 .36L.7 .5L.56 .64";
    stroke(g, `${colours().paper}99`, 0.14, arrow);
    stroke(g, colours().ink, 0.06, arrow);
  },
};
