// Resizes the map: crops it, or adds ground at its right and bottom. It is one step of Undo.

import { button, numberIn } from "./dom.js";
import { Refused, receive } from "./engine.js";
import { settled } from "./recent.js";
import { saved } from "./saving.js";
import { reporting, say } from "./status.js";
import { place } from "./words.js";
import { flatten, gather, lacksHeight, sameCell, WALL, world } from "./world.js";

/** @typedef {{width: number, height: number}} Size */

/** @param {GridMap} old @param {Size} size */
function resizedLayers(old, size) {
  const { width, height } = size;
  const costs = new Float64Array(width * height).fill(1);
  for (let y = 0; y < Math.min(height, old.height); y++) {
    const first = y * old.width;
    costs.set(old.costs.subarray(first, first + Math.min(width, old.width)), y * width);
  }
  // New ground is as high as the old edge beside it.
  const oldHeights = old.heights;
  const heights = oldHeights && costs.map((_, cell) => oldHeights[nearestCell(cell, size, old)]);
  for (let cell = 0; heights && cell < costs.length; cell++) {
    if (lacksHeight({ heights }, cell)) costs[cell] = WALL;
  }
  return { costs, heights };
}

/** The same cell at another size or, if that is beyond the edge, the nearest.
 * @param {number} cell @param {Size} from @param {Size} to */
const nearestCell = (cell, from, to) =>
  Math.min(Math.floor(cell / from.width), to.height - 1) * to.width +
  Math.min(cell % from.width, to.width - 1);

/** The fields of a map that change with its size. @param {GridMap} old @param {Size} size */
function resized(old, size) {
  const nearest = (/** @type {number} */ cell) => nearestCell(cell, old, size);
  const same = (/** @type {number | null} */ cell) =>
    cell === null ? null : sameCell(cell, old, size);
  const passages = (/** @type {number[][]} */ rows) =>
    rows
      .filter(([from, to]) => same(from) !== null && same(to) !== null)
      .map(([from, to, ...cost]) => [nearest(from), nearest(to), ...cost]);
  const { start, goal, algorithm } = old.question;
  return {
    ...size,
    ...resizedLayers(old, size),
    links: gather(passages(flatten(old.links))),
    blocks: passages(old.blocks),
    start: nearest(old.start ?? start),
    goal: same(old.goal),
    question: { start: nearest(start), goal: same(goal), algorithm },
    walkerAt: nearest(old.walkerAt),
  };
}

/** What a resize did besides, in sentences. @param {GridMap} old @param {GridMap} map */
function sideEffects(old, map) {
  const isCut = (/** @type {number | null} */ cell) =>
    cell !== null && sameCell(cell, old, map) === null;
  const passages = (/** @type {GridMap} */ { links, blocks }) =>
    flatten(links).length + blocks.length;
  const isNew = (/** @type {number} */ cell) => sameCell(cell, map, old) === null;
  return [
    passages(map) < passages(old) && "Portals and thin walls beyond its edge are gone.",
    isCut(old.walkerAt) && `The walker has moved inside it, to ${place(map.walkerAt)}.`,
    isCut(old.question.start) && "The start has moved inside it.",
    isCut(old.question.goal) && "The goal was beyond its edge.",
    map.heights?.some((_, cell) => lacksHeight(map, cell) && isNew(cell)) &&
      "Beside cells that have no height, the new cells have none, and are walls.",
  ].filter(Boolean);
}

button("resize").onclick = reporting(async () => {
  const [width, height] = ["width", "height"].map(numberIn);
  await settled();
  if (width === world.map.width && height === world.map.height)
    return say(`The map is already ${width} × ${height}.`);
  // Not every size can wrap, or fit on the globe.
  if (world.map.moves.wrap || world.map.placement)
    await receive({ ...world.map, ...resized(world.map, { width, height }) }).catch((error) => {
      if (!(error instanceof Refused)) throw error;
      const [reason] = error.message.split(": "); // what follows is advice for programs
      throw new Error(`The map cannot be ${width} × ${height}: ${reason}.`);
    });
  const old = world.map;
  world.change(resized(old, { width, height }));
  const news = [`The map is now ${width} × ${height}.`, ...sideEffects(old, world.map)];
  await saved();
  say(news.join(" "));
});
