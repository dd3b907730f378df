// Puts cells, costs and results into words.

import { lacksHeight, WALL, world } from "./world.js";

/** @param {number} value */
export const number = (value) =>
  String(Number(value < 1 ? value.toPrecision(2) : value.toFixed(2)));

/** At most about four characters, to fit in a cell. @param {number} value */
export function brief(value) {
  if (value < 1) return number(value);
  if (value >= 1e6) return value.toExponential(0).replace("+", "");
  if (value >= 1e4) return `${Math.round(value / 1e3)}k`;
  return String(Number(value.toFixed(value < 100 ? 1 : 0)));
}

/** On a map with a rule for walking on slopes, costs are seconds. */
export const costsAreTimes = () => (world.map.elevation?.slope ?? "flat") !== "flat";

const costNoun = () => (costsAreTimes() ? "time" : "cost");

/** @param {number} seconds */
function duration(seconds) {
  const [whole, minutes] = [Math.round(seconds), Math.round(seconds / 60)];
  if (whole < 60) return `${number(seconds < 10 ? seconds : whole)} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min${whole % 60 ? ` ${whole % 60} s` : ""}`;
  return `${Math.floor(minutes / 60)} h${minutes % 60 ? ` ${minutes % 60} min` : ""}`;
}

/** A cost of walking, such as "8" or "4 min 30 s". @param {number} cost */
export const amount = (cost) => (costsAreTimes() ? duration(cost) : number(cost));

/** The same, named: "cost 8" or "time 4 min 30 s". @param {number} cost */
export const priced = (cost) => `${costNoun()} ${amount(cost)}`;

/** The same, in a sentence: "a cost of 8". @param {number} cost */
export const aCostOf = (cost) => `a ${costNoun()} of ${amount(cost)}`;

/** The same, to fit in a cell. @param {number} cost */
export function briefAmount(cost) {
  if (!costsAreTimes()) return brief(cost);
  if (cost < 99.5) return `${Math.round(cost)}s`;
  return cost < 99.5 * 60 ? `${brief(cost / 60)}m` : `${brief(cost / 3600)}h`;
}

/** @param {number} count @param {string} noun */
export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {{name: string, width: number, height: number}} map */
export const titleOfMap = ({ name, width, height }) => `${name}, ${width} × ${height}`;

/** @param {number} cell */
export const place = (cell) => `(${world.x(cell)}, ${world.y(cell)})`;

/** @param {number} cost */
export function terrain(cost) {
  if (cost === WALL) return "Rock: no entry";
  const name = { 0: "Ice", 1: "Ground", 5: "Mud" }[cost] ?? "Slope";
  return `${name}: ${cost ? `${world.map.heights ? "friction" : "cost"} ${number(cost)}` : "free"}`;
}

/** @param {string} status @param {number} goal */
export function noRoute(status, goal) {
  if (status === "GOAL_BLOCKED")
    return `${place(goal)} ${lacksHeight(world.map, goal) ? "has no height, so it is a wall" : "is a rock"}.`;
  if (status === "START_BLOCKED") return "The start is a rock.";
  const reason = status === "TOO_STEEP" ? "every way there is too steep" : "it is walled off";
  return `No route to ${place(goal)}: ${reason}.`;
}
