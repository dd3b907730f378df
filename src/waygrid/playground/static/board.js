// Draws the boards. Each is three canvases, so that a hover does not redraw the terrain
// or the search.

import { drawTile, packed, plainColour, SHADES, shadeOf } from "./art.js";
import { camera } from "./camera.js";
import { element, make, pen } from "./dom.js";
import { drawCells, label, MIN_TEXT, stamp } from "./drawing.js";
import { lattice } from "./lattice.js";
import { brief } from "./words.js";
import { WALL, world } from "./world.js";

/** @typedef {"terrain" | "search" | "actors"} Layer */

/** @type {Layer[]} */
const LAYERS = ["terrain", "search", "actors"];

/** What draws each layer, in order. @type {Record<Layer, ((g: Pen, board: number) => void)[]>} */
export const painters = { terrain: [drawTerrain], search: [], actors: [] };
export const boards = [0, 1, 2].map((i) => element(`board-${i}`));

const canvases = boards.map((board) => LAYERS.map(() => board.appendChild(make("canvas", {}))));
/** @type {Set<Layer>} */
const stale = new Set();

/** @param {Layer[]} layers none means all */
export function redraw(...layers) {
  if (!stale.size) requestAnimationFrame(paint);
  for (const layer of layers.length ? layers : LAYERS) stale.add(layer);
}

function paint() {
  const layers = [...stale];
  stale.clear();
  const [width, height] = [camera.width, camera.height].map((side) =>
    Math.round(side * devicePixelRatio),
  );
  boards.forEach((board, index) => {
    for (const layer of board.offsetParent ? layers : []) {
      const canvas = canvases[index][LAYERS.indexOf(layer)];
      if (canvas.width !== width || canvas.height !== height)
        Object.assign(canvas, { width, height });
      const g = pen(canvas);
      g.reset();
      g.scale(devicePixelRatio, devicePixelRatio);
      for (const painter of painters[layer]) painter(g, index);
    }
  });
}

/** @param {Pen} g */
function drawTerrain(g) {
  const [{ costs }, colourOf] = [world.map, dotColours()];
  const dot = (/** @type {number} */ cell) => colourOf(costs[cell]);
  drawCells(g, dot, (cell) => stampTile(g, cell, costs[cell]));
}

/** A quick way from a cost to its packed colour, for one frame. */
export function dotColours() {
  const palette = Array.from({ length: SHADES }, (_, shade) => packed(plainColour(shade)));
  let [lastCost, colour] = [-1, 0];
  return (/** @type {number} */ cost) => {
    if (cost !== lastCost) colour = palette[shadeOf(cost)];
    lastCost = cost;
    return colour;
  };
}

/** @param {Pen} g @param {number} cell @param {number} cost */
export function stampTile(g, cell, cost) {
  const [x, y] = [world.x(cell), world.y(cell)];
  const scatter = Math.imul((x * 7919) ^ (y * 104729), 0x9e3779b1) >>> 30;
  const variant = 2 * scatter + (lattice.isSquare ? (x + y) & 1 : scatter & 1);
  stamp(g, cell, `${shadeOf(cost)} ${variant}`, (tile) =>
    drawTile(tile, cost, variant, lattice.outline),
  );
  if (camera.size >= MIN_TEXT && ![0, 1, 5, WALL].includes(cost))
    label(g, cell, brief(cost), 0.3 * lattice.inner, -0.2 * lattice.inner, -0.24 * lattice.inner);
}

/** Call it after a change of layout, so that the next click lands on the right cell. */
export function measure() {
  camera.resize(boards[0].clientWidth, boards[0].clientHeight);
}

new ResizeObserver(measure).observe(boards[0]);
world.onEdit.push(() => redraw("terrain", "search"));
camera.onMove.push(() => {
  boards[0].dataset.view = `${camera.size} ${camera.left} ${camera.top}`;
  element("panes").toggleAttribute("data-pans", camera.pansVertically);
  redraw();
});
