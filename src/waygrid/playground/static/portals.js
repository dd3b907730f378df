// The tools that place and remove portals.

import { painters, redraw } from "./board.js";
import { camera } from "./camera.js";
import { input, numberIn } from "./dom.js";
import { figure } from "./drawing.js";
import { drawPortal } from "./marks.js";
import { notePlaced } from "./portal-numbers.js";
import { keepSaying, retract, say } from "./status.js";
import { aCostOf, noRoute, place } from "./words.js";
import { WALL, world } from "./world.js";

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
  /** @type {import("./world.js").Links} */
  const links = new Map();
  // It takes the place of any portal between the two cells, in both directions.
  links.set(first, [...exitsBut(first, cell), [cell, cost]]);
  links.set(cell, oneWay ? exitsBut(cell, first) : [...exitsBut(cell, first), [first, cost]]);
  notePlaced(first, cell);
  world.relink(links);
  const ends = oneWay ? `leads from ${place(first)} to` : `joins ${place(first)} and`;
  say(`A portal ${ends} ${place(cell)}, at ${aCostOf(cost)}.`);
}

/** Removes every portal that has an end here. @param {number} cell */
export function removePortal(cell) {
  /** @type {import("./world.js").Links} */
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
