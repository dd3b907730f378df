// A map and its settings as text, for share links and for surviving a reload.
//
// Version 1 is a query string. Its `map` is runs of cells, row by row, joined by "_". A run is a
// cost ("x" for a wall), then "*" and a count if that is more than 1.

import { select } from "./dom.js";
import { walker } from "./walker.js";
import { MAX_SIDE, WALL, world } from "./world.js";

const VERSION = "1";
const SETTINGS = ["algorithm", "moves", "corners"];

/** It has no `map` if that would take more than `limit` characters. @param {number} limit */
export function write(limit) {
  const { name, width, height, costs, start } = world.map;
  const fields = new URLSearchParams({
    v: VERSION,
    name,
    w: `${width}`,
    h: `${height}`,
    start: `${start}`,
  });
  if (walker.goal !== null) fields.set("goal", `${walker.goal}`);
  for (const id of SETTINGS) fields.set(id, select(id).value);
  let runs = "";
  for (let first = 0, end = 0; first < costs.length && runs.length <= limit; first = end) {
    while (costs[end] === costs[first]) end++;
    runs += `_${costs[first] === WALL ? "x" : costs[first]}${end - first > 1 ? `*${end - first}` : ""}`;
  }
  if (runs.length <= limit) fields.set("map", runs.slice(1));
  return fields;
}

/** Opens the map and takes the settings, or throws and changes nothing.
 * @param {URLSearchParams} fields @param {import("./world.js").GridMap} [kept] stands in for `map` */
export function read(fields, kept) {
  if (fields.get("v") !== VERSION) throw new Error("This link is from another version of waygrid.");
  const damaged = new Error("This link is damaged, so its map cannot be opened.");
  const whole = (/** @type {string | null} */ text, least = 1, most = MAX_SIDE) => {
    if (!/^\d+$/.test(text ?? "") || Number(text) < least || Number(text) > most) throw damaged;
    return Number(text);
  };
  const [width, height] = [whole(fields.get("w")), whole(fields.get("h"))];
  const costs = kept?.costs ?? new Float64Array(width * height);
  let filled = kept ? costs.length : 0;
  for (const run of fields.get("map")?.split("_") ?? []) {
    const [symbol, count = "1"] = run.split("*");
    const cost = symbol === "x" ? WALL : Number(symbol || "none");
    if (!(cost >= 0)) throw damaged;
    const end = filled + whole(count, 1, costs.length - filled);
    costs.fill(cost, filled, end);
    filled = end;
  }
  const known = (/** @type {string} */ id) =>
    [...select(id).options].some(({ value }) => value === fields.get(id));
  if (filled !== width * height || !SETTINGS.every(known)) throw damaged;
  const cell = (/** @type {string} */ name) =>
    fields.has(name) ? whole(fields.get(name), 0, filled - 1) : null;
  const [start, goal] = [cell("start"), cell("goal")];

  for (const id of SETTINGS) select(id).value = fields.get(id) ?? "";
  world.replace({
    name: fields.get("name")?.slice(0, 200) || "map",
    width,
    height,
    costs,
    start,
    goal,
    key: kept?.key,
  });
}
