// Numbers the portals, which gives them their letters and colours. Both ways of a portal have one
// number. Those that came with the map go by their place, and the others by when they were placed.

import { flatten, MAX_SIDE, world } from "./world.js";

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

/** Call it before a portal is placed, so that a new one gets the next letter.
 * @param {number} a @param {number} b */
export function notePlaced(a, b) {
  if (world.hasLink(a, b) || world.hasLink(b, a)) return;
  const key = portalKey(a, b);
  world.map.portalOrder = [...world.map.portalOrder.filter((other) => other !== key), key];
}

world.onAnyChange(() => {
  numbers = null;
});
