// The tools that place and remove portals, and the numbers that give portals their letters and
// colours. Both ways of a portal have one number. Those that came with the map go by their place,
// and the others by when they were placed.

import { painters, redraw } from "./board.js";
import { camera } from "./camera.js";
import { input, numberIn } from "./dom.js";
import { figure } from "./drawing.js";
import { drawPortal } from "./marks.js";
import { keepSaying, retract, say } from "./status.js";
import { aCostOf, noRoute, place } from "./words.js";
import { flatten, MAX_SIDE, WALL, world } from "./world.js";

/** A portal's name: the same from either end, and at any size of the map.
 * @param {number} a @param {number} b @param {number} width the map's */
export function portalKey(a, b, width = world.map.width) {
  const spot = (/** @type {number} */ cell) => Math.floor(cell / width) * MAX_SIDE + (cell % width);
  return spot(Math.min(a, b)) * MAX_SIDE ** 2 + spot(Math.max(a, b));
}

/** It holds until the map changes. @type {Map<number, number> | null} */
let numbers = null;

function numberAll() {
  const placed = new Map(world.map.portalOrder.map((key, place) => [key, place]));
  const keys = new Set(flatten(world.map.links).map(([from, to]) => portalKey(from, to)));
  const sorted = [...keys].sort((a, b) => (placed.get(a) ?? -1) - (placed.get(b) ?? -1) || a - b);
  return new Map(sorted.map((key, number) => [key, number]));
}

/** One that has gone, but that the walker remembers, comes last. @param {number} a @param {number} b */
export function portalNumber(a, b) {
  numbers ??= numberAll();
  return numbers.get(portalKey(a, b)) ?? numbers.size;
}

/** The first end of a portal that is being placed. @type {number | null} */
let opened = null;

/** @param {number} from @param {number} to */
const exitsBut = (from, to) => (world.map.links.get(from) ?? []).filter(([end]) => end !== to);

const promptFor = (/** @type {number} */ cell) =>
  `A portal from ${place(cell)}: now pick its other end.`;

export function dropOpenEnd() {
  if (opened !== null) retract(promptFor(opened));
  opened = null;
  redraw("actors");
}

/** @param {number} cell */
export function placePortal(cell) {
  const [first, cost] = [opened, numberIn("portal-price")];
  if (world.map.costs[cell] === WALL)
    return say(`${noRoute("GOAL_BLOCKED", cell)} A portal needs open ground.`);
  dropOpenEnd();
  if (first === cell) return say("No portal was placed.");
  if (first === null) {
    opened = cell;
    return keepSaying(promptFor(cell));
  }
  const oneWay = input("one-way").checked;
  /** @type {Links} */
  const links = new Map();
  // It takes the place of any portal between the two cells, in both directions.
  links.set(first, [...exitsBut(first, cell), [cell, cost]]);
  links.set(cell, oneWay ? exitsBut(cell, first) : [...exitsBut(cell, first), [first, cost]]);
  if (!world.hasLink(first, cell) && !world.hasLink(cell, first)) {
    const key = portalKey(first, cell); // a new one gets the next letter
    world.map.portalOrder = [...world.map.portalOrder.filter((other) => other !== key), key];
  }
  world.relink(links);
  const ends = oneWay ? `leads from ${place(first)} to` : `joins ${place(first)} and`;
  say(`A portal ${ends} ${place(cell)}, at ${aCostOf(cost)}.`);
}

/** Removes every portal that has an end here. @param {number} cell */
export function removePortal(cell) {
  /** @type {Links} */
  const links = new Map();
  for (const from of world.map.links.keys()) {
    if (from === cell) links.set(from, []);
    else if (world.hasLink(from, cell)) links.set(from, exitsBut(from, cell));
  }
  if (links.size) world.relink(links);
  say(`${links.size ? "Removed the" : "There is no"} portal at ${place(cell)}.`);
}

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape" || opened === null) return;
  dropOpenEnd();
  say("No portal was placed.");
});
painters.actors.push((g) => {
  if (opened !== null) figure(g, camera.middleOf(opened), (pen) => drawPortal(pen, 0, "?", false));
});
world.onReplace.push(dropOpenEnd);
world.onAnyChange(() => {
  numbers = null;
});
