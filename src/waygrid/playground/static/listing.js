// Shows the algorithm as a dozen lines of Python, and lights the line of the current event.
//
// The engine's loop is compiled, but it makes the same choices as these lines. They lean on
// `neighbors(cell)`, which gives each neighbour with the price of the step (inf for a rock), and on
// `pop_least`, `heuristic` and `follow`, which do as they say.

import { element, make } from "./dom.js";

/** Each line, with the event that lights it. @typedef {[code: string, event?: string][]} Listing */

/** @type {Listing} */
const GOAL_TEST = [
  ["  if cell == goal:", "goal"],
  ["    return follow(came_from, goal)", "follow"],
];

/** Dijkstra, A* and jump point search differ only in the priority and in the neighbours.
 * @param {string} priority @param {string} neighbours @returns {Listing} */
const cheapestFirst = (priority, neighbours) => [
  ["frontier = {start: 0}", "start"],
  ["came_from, cost_so_far = {}, {start: 0}"],
  ["while frontier:"],
  ["  cell = pop_least(frontier)", "take"],
  ...GOAL_TEST,
  [`  for near, price in ${neighbours}(cell):`],
  ["    cost = cost_so_far[cell] + price"],
  ["    if cost >= cost_so_far.get(near, inf):"],
  ["      continue", "skip"],
  ["    cost_so_far[near] = cost"],
  ["    came_from[near] = cell"],
  [`    frontier[near] = ${priority}`, "add"],
  ["return None  # no route", "fail"],
];

/** BFS and greedy search keep the first way that they find to a cell.
 * @param {string} frontier @param {string} take @param {string} add @returns {Listing} */
const firstWayWins = (frontier, take, add) => [
  [`frontier = ${frontier}`, "start"],
  ["came_from = {start: None}"],
  ["while frontier:"],
  [`  cell = ${take}`, "take"],
  ...GOAL_TEST,
  ["  for near, price in neighbors(cell):"],
  ["    if price == inf or near in came_from:"],
  ["      continue", "skip"],
  ["    came_from[near] = cell"],
  [`    ${add}`, "add"],
  ["return None  # no route", "fail"],
];

/** @type {Record<string, Listing>} */
const LISTINGS = {
  bfs: firstWayWins("deque([start])", "frontier.popleft()", "frontier.append(near)"),
  greedy: firstWayWins("{start: 0}", "pop_least(frontier)", "frontier[near] = heuristic(near)"),
  dijkstra: cheapestFirst("cost", "neighbors"),
  astar: cheapestFirst("cost + heuristic(near)", "neighbors"),
  jps: cheapestFirst("cost + heuristic(near)", "jump_points"),
  jpsw: cheapestFirst("cost + heuristic(near)", "jump_points"),
  dfs: [
    ["frontier = {start: None}", "start"],
    ["came_from = {}"],
    ["while frontier:"],
    ["  cell, parent = frontier.popitem()", "take"],
    ["  came_from[cell] = parent"],
    ...GOAL_TEST,
    ["  for near, price in neighbors(cell):"],
    ["    if price == inf or near in came_from:"],
    ["      continue", "skip"],
    ["    frontier.pop(near, None)"],
    ["    frontier[near] = cell  # now the newest", "add"],
    ["return None  # no route", "fail"],
  ],
};

let shown = "";

/** @param {string} algorithm the one that ran, or "" for none
 * @param {string[]} events of this trip so far. The last is the current one. */
export function showListing(algorithm, events) {
  const [listing, box] = [LISTINGS[algorithm] ?? [], element("listing")];
  for (const id of ["listing", "events"]) element(id).hidden = !listing.length;
  if (algorithm !== shown) box.replaceChildren(...listing.map(([code]) => make("code", {}, code)));
  shown = algorithm;
  listing.forEach(([, event = ""], number) => {
    box.children[number].classList.toggle("ran", events.includes(event));
    box.children[number].ariaCurrent = event === events.at(-1) ? "step" : null;
  });
  // On a small screen, only a few lines show.
  const lit = box.querySelector("[aria-current]");
  if (lit instanceof HTMLElement)
    box.scrollTop = lit.offsetTop - (box.clientHeight - lit.offsetHeight) / 2;
}
