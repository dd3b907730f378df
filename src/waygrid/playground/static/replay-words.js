// Puts one moment of a search into words: the caption, the trip panel and the notes.

import { titleOf } from "./algorithms.js";
import { element, make } from "./dom.js";
import { amount, counted, noRoute, number, place, priced } from "./words.js";
import { flatten, lacksHeight, world } from "./world.js";

/** @typedef {import("./replay.js").Replay} Replay */

const MAX_LISTED = 8;
/** @type {Record<string, string>} */
const REASONS = { wall: "a rock", corner: "round a corner", blocked: "a thin wall" };

const digits = (/** @type {number} */ count) => count.toLocaleString("en");

/** @param {Replay} replay */
export function figures({ recording: { status, steps, cost, expanded } }) {
  const work = `${counted(expanded, "cell")} expanded`;
  return status === "FOUND"
    ? `${counted(steps, "step")}, ${priced(cost)}, ${work}`
    : `No route, ${work}`;
}

/** @param {Replay[]} replays */
function cutShort(replays) {
  const cut = replays.find(({ trips, recording }) => trips < recording.expanded);
  return cut ? ` Only the first ${counted(cut.trips, "trip")} are shown.` : "";
}

/** Explain's caption. @param {Replay} replay @param {Moment} moment */
export function headline(replay, moment) {
  const { goal, recording } = replay;
  const [{ time, event }, { trip }] = [moment, replay.at(moment)];
  if (time >= replay.duration && event === null) {
    const outcome =
      recording.status === "FOUND" ? `Route to ${place(goal)}:` : noRoute(recording.status, goal);
    return `${outcome} ${figures(replay)}.${cutShort([replay])}`;
  }
  if (time === 0) return `Searching for ${place(goal)}. The frontier holds only the start.`;
  if (!trip) {
    const [reached] = replay.followedBack(time).cells;
    return `Following the parents back from the goal, to ${place(reached)}.${cutShort([replay])}`;
  }
  const jumps = trip.added.filter((cell) => replay.jump(trip.cell, cell)).length;
  const jumped = jumps ? `, and make ${counted(jumps, "jump")}` : "";
  return `Trip ${digits(time)} of ${digits(recording.expanded)}: take ${place(trip.cell)}${jumped}.`;
}

/** Compare's caption. @param {Replay[]} replays @param {number} time */
export function raceHeadline(replays, time) {
  const [{ start, goal }] = replays;
  const longest = Math.max(...replays.map(({ recording }) => recording.expanded));
  let stage = `trip ${digits(time)} of ${digits(longest)}`;
  if (replays.every(({ duration }) => time >= duration)) stage = "finished";
  else if (replays.every(({ trips }) => time > trips))
    stage = "following the parents back from the goal";
  return `From ${place(start)} to ${place(goal)}: ${stage}.${cutShort(replays)}`;
}

/** Why the route is not the one that the parents give, or "" if it is. @param {Replay} replay */
export const whyRouteDiffers = ({ isStraightened }) =>
  isStraightened
    ? "Why does the route leave the arrows? After following the parents back, the engine " +
      "straightens what it found into another route of the same cost."
    : "";

/** Why the heuristic is 0 away from the goal, or "" if it is not. @param {Replay} replay */
export function whyHeuristicIsZero({ recording, start, goal }) {
  const { algorithm, startHeuristic, eventHeuristic, eventCell } = recording;
  const isZero =
    (startHeuristic[0] === 0 && start !== goal) ||
    eventHeuristic.some((heuristic, event) => heuristic === 0 && eventCell[event] !== goal);
  if (!isZero || algorithm === "greedy") return "";
  const hasIce = world.map.costs.includes(0);
  if (!hasIce && !flatten(world.map.links).some(([, , cost]) => cost === 0)) return "";
  return (
    `Why is the heuristic 0? It estimates the cost that is left, and must never be too high. ` +
    `${hasIce ? "Ice" : "A portal"} is free here, so for all that the heuristic knows, the rest ` +
    `of the way may cost nothing. Where it is 0, “${titleOf(algorithm)}” has no sense of ` +
    `direction, and spreads as Dijkstra does.`
  );
}

/** A cell with its cost so far and, if the search has one, its heuristic and priority.
 * @param {Replay} replay @param {number} cell @param {number} time */
function withCosts(replay, cell, time) {
  const { cost = 0, heuristic = Number.NaN } = replay.way(cell, time) ?? {};
  const text = `${place(cell)} at ${amount(cost)}`;
  if (Number.isNaN(heuristic)) return text;
  if (replay.recording.algorithm === "greedy") return `${text}, ${number(heuristic)} away`;
  return `${text} + ${amount(heuristic)} = ${amount(cost + heuristic)}`;
}

/** @param {number} from @param {number} to @param {string} reason the engine's */
function whySkipped(from, to, reason) {
  const { heights, blocks } = world.map;
  if (lacksHeight(world.map, to)) return "no height";
  // The engine calls a step that is too steep blocked, as it does one through a thin wall.
  if (reason === "blocked" && heights && !blocks.some(([a, b]) => a === from && b === to))
    return "too steep";
  return REASONS[reason] ?? reason;
}

/** @param {number[] | Int32Array} cells @param {(cell: number) => string} describe */
function listed(cells, describe) {
  const more = cells.length > MAX_LISTED ? [`${digits(cells.length - MAX_LISTED)} more`] : [];
  return [...Array.from(cells.slice(0, MAX_LISTED), describe), ...more];
}

/** The phrases of each row of the trip panel. @param {Replay} replay @param {Moment} moment */
function tripRows(replay, moment) {
  const { trip, settled } = replay.at(moment);
  const waiting = replay.frontier(settled).filter((cell) => cell !== trip?.cell);
  const frontier = listed(waiting, (cell) => {
    // A cell's place in the order can come from a way that has yet to be found.
    const [now, last] = [settled, replay.trips].map((time) => replay.way(cell, time)?.cost ?? 0);
    const later = amount(now) === amount(last) ? "" : `, later at ${amount(last)}`;
    return withCosts(replay, cell, settled) + later;
  });
  if (!trip) return { take: [], skip: [], add: [], frontier };
  const jumpTo = (/** @type {number} */ cell) => {
    const passed = replay.jump(trip.cell, cell);
    return passed ? `, a jump of ${counted(passed.length - 1, "step")}` : "";
  };
  return {
    take: [withCosts(replay, trip.cell, settled) + (trip.cell === replay.goal ? ", the goal" : "")],
    skip: trip.skipped.map(
      ({ cell, reason }) => `${place(cell)}, ${whySkipped(trip.cell, cell, reason)}`,
    ),
    add: listed(trip.added, (cell) => withCosts(replay, cell, settled) + jumpTo(cell)),
    frontier,
  };
}

/** Past the last trip, the panel stays on that one. @param {Replay | null} replay @param {Moment} moment */
export function fillPanel(replay, moment) {
  const time = Math.min(moment.time, replay?.trips ?? 0);
  const rows = replay
    ? tripRows(replay, { time, event: moment.event })
    : { take: [], skip: [], add: [], frontier: [] };
  for (const [name, items] of Object.entries(rows)) {
    const texts = items.map((item, i) => (i + 1 < items.length ? `${item};` : item));
    const phrases = texts.flatMap((text) => [make("span", {}, text), " "]);
    element(`trip-${name}`).replaceChildren(...(items.length ? phrases : ["nothing"]));
  }
  element("trip-title").textContent = time ? `Trip ${digits(time)}` : "Before the first trip";
}
