// Draws portals and thin walls.

import { colours, fill, stroke } from "./art.js";
import { camera } from "./camera.js";
import { figure, MIN_PICTURE, stamp } from "./drawing.js";
import { fogHides } from "./fog.js";
import { knowledge } from "./knowledge.js";
import { lattice } from "./lattice.js";
import { drawPortal, portalColour } from "./marks.js";
import { portalNumber } from "./portals.js";
import { flatten, world } from "./world.js";

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const MAX_ENLARGED = 200; // far out, more portals than this are dots

/** @param {Pen} g */
export function drawPortals(g) {
  const links = fogHides() ? knowledge.links : world.map.links;
  const ends = [...numberedEnds(links)].filter(([cell]) => camera.shows(cell));
  for (const [cell, numbers] of ends) {
    const name = numbers.map((number) => LETTERS[number % LETTERS.length]).join("");
    const draw = (/** @type {Pen} */ pen) => drawPortal(pen, numbers[0], name, links.has(cell));
    const [x, y] = camera.middleOf(cell);
    if (camera.size >= 24)
      stamp(g, cell, `portal ${portalColour(numbers[0])} ${name} ${links.has(cell)}`, draw);
    else if (ends.length <= MAX_ENLARGED) figure(g, [x, y], draw);
    else Object.assign(g, { fillStyle: portalColour(numbers[0]) }).fillRect(x - 2, y - 2, 4, 4);
  }
}

/** The numbers of the first two portals at each cell.
 * @param {Links} links */
function numberedEnds(links) {
  /** @type {Map<number, number[]>} */
  const ends = new Map();
  for (const [from, to] of flatten(links)) {
    const number = portalNumber(from, to);
    for (const cell of [from, to]) {
      const numbers = ends.get(cell) ?? [];
      if (!numbers.includes(number))
        ends.set(cell, [...numbers, number].sort((a, b) => a - b).slice(0, 2));
    }
  }
  return ends;
}

/** A bar across each barred step. On a ledge, a wedge points the way that is open. @param {Pen} g */
export function drawThinWalls(g) {
  const blocks = world.map.blocks.filter(([from]) => camera.shows(from));
  if (!blocks.length) return;
  const barred = new Set(world.map.blocks.map(String));
  let [bars, wedges] = ["", ""];
  for (const [from, to] of blocks) {
    const [[dx, dy], [x, y]] = [lattice.offset(from, to), camera.middleOf(from)];
    const distance = Math.hypot(dx, dy);
    const [ux, uy] = [dx, dy].map((part) => (part / distance) * camera.size);
    const point = (/** @type {number} */ along, /** @type {number} */ across) =>
      `${x + ux * along - uy * across} ${y + uy * along + ux * across}`;
    const half = distance < 1.01 ? lattice.side / 2 : 0.14;
    bars += `M${point(0.5, -half)}L${point(0.5, half)}`;
    if (!barred.has(`${to},${from}`))
      wedges += `M${point(0.5, -0.18)}L${point(0.26, 0)}L${point(0.5, 0.18)}Z`;
  }
  const width = Math.max(camera.size * 0.1, 1);
  if (camera.size >= MIN_PICTURE) stroke(g, colours().paper, width * 1.7, bars + wedges);
  stroke(g, colours().fence, width, bars);
  fill(g, colours().fence, wedges);
}
