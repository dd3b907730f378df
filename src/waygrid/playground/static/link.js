// A map and its settings as text, for share links and for surviving a reload.
//
// It is a query string. Its `map` is runs of cells, row by row, joined by "_". A run is a cost
// ("x" for a wall), then "*" and a count if that is more than 1. Version 2 adds what a reader of
// version 1 must not ignore, so a map that has none of it is still written as version 1.

import { input, select } from "./dom.js";
import { Refused, receive, toMap } from "./engine.js";
import { showFogSettings } from "./fog.js";
import { movesNamed } from "./rules.js";
import { walker } from "./walker.js";
import { flatten, MAX_SIDE, SQUARES, WALL, world } from "./world.js";

const damaged = () => new Error("This link is damaged, so its map cannot be opened.");

/** It has no `map`, `links` or `blocks` if those would take more than `limit` characters.
 * @param {number} limit */
export function write(limit) {
  const { name, width, height, costs, start, moves, placement, links, blocks } = world.map;
  const unusual = Object.entries(moves).filter(
    ([field, value]) =>
      String(value) !== String(SQUARES[/** @type {keyof typeof SQUARES} */ (field)]),
  );
  const plain = unusual.every(([field]) => ["count", "corners"].includes(field));
  const v = plain && !placement && !links.size && !blocks.length ? "1" : "2";
  const fields = new URLSearchParams({ v, name, w: `${width}`, h: `${height}`, start: `${start}` });
  if (walker.goal !== null) fields.set("goal", `${walker.goal}`);
  fields.set("algorithm", select("algorithm").value);
  fields.set("moves", v === "1" ? `${moves.count}` : JSON.stringify(Object.fromEntries(unusual)));
  if (v === "1") fields.set("corners", moves.corners);
  if (placement) fields.set("placement", JSON.stringify(placement));
  if (input("fog").checked) fields.set("sight", input("sight").value);

  const [portals, walls] = [flatten(links), blocks].map((rows) =>
    rows.map((row) => row.join("*")).join("_"),
  );
  const room = limit - portals.length - walls.length;
  let runs = "";
  for (let first = 0, end = 0; first < costs.length && runs.length <= room; first = end) {
    while (costs[end] === costs[first]) end++;
    runs += `_${costs[first] === WALL ? "x" : costs[first]}${end - first > 1 ? `*${end - first}` : ""}`;
  }
  if (runs.length > room) return fields;
  if (portals) fields.set("links", portals);
  if (walls) fields.set("blocks", walls);
  fields.set("map", runs.slice(1));
  return fields;
}

/** Opens the map and takes the settings, or throws and changes nothing.
 * @param {URLSearchParams} fields @param {import("./world.js").GridMap} [kept] stands in for `map` */
export async function read(fields, kept) {
  const version = fields.get("v");
  if (version !== "1" && version !== "2")
    throw new Error("This link is from another version of waygrid.");
  const [width, height] = [whole(fields.get("w")), whole(fields.get("h"))];
  const cell = (/** @type {string} */ name) =>
    fields.has(name) ? whole(fields.get(name), 0, width * height - 1) : null;
  const sight = fields.has("sight")
    ? whole(fields.get("sight"), 1, Number(input("sight").max))
    : null;
  const algorithm = option(fields, "algorithm");
  const map = {
    ...(kept ??
      toMap({ width, height, costs: readCosts(fields, width * height), ...readTraits(fields) })),
    name: fields.get("name")?.slice(0, 200) || "map",
    start: cell("start"),
    goal: cell("goal"),
  };
  if (version === "2" && !kept) {
    // The engine is the judge of moves, links, blocks and placements.
    const checked = await receive(map).catch((error) => {
      throw error instanceof Refused ? damaged() : error;
    });
    Object.assign(map, checked);
  }

  select("algorithm").value = algorithm;
  input("fog").checked = sight !== null;
  if (sight !== null) input("sight").valueAsNumber = sight;
  showFogSettings();
  world.replace(map);
}

/** @param {string | null} text */
function whole(text, least = 1, most = MAX_SIDE) {
  if (!/^\d+$/.test(text ?? "") || Number(text) < least || Number(text) > most) throw damaged();
  return Number(text);
}

/** A field that has to be one of a picker's values. @param {URLSearchParams} fields @param {string} id */
function option(fields, id) {
  const found = [...select(id).options].find(({ value }) => value === fields.get(id));
  if (!found) throw damaged();
  return found.value;
}

/** @param {URLSearchParams} fields @param {string} name */
const rowsOf = (fields, name) =>
  fields
    .get(name)
    ?.split("_")
    .map((row) => row.split("*")) ?? [];
const numberOf = (/** @type {string} */ text) => Number(text || "none");

/** @param {URLSearchParams} fields @param {number} size */
function readCosts(fields, size) {
  const costs = new Float64Array(size);
  let filled = 0;
  for (const [symbol, count = "1"] of rowsOf(fields, "map")) {
    const cost = symbol === "x" ? WALL : numberOf(symbol);
    if (!(cost >= 0)) throw damaged();
    const end = filled + whole(count, 1, size - filled);
    costs.fill(cost, filled, end);
    filled = end;
  }
  if (filled !== size) throw damaged();
  return costs;
}

/** @param {URLSearchParams} fields */
function readTraits(fields) {
  if (fields.get("v") === "1") {
    const count = fields.get("moves");
    if (count !== "4" && count !== "8") throw damaged();
    return {
      moves: movesNamed(count, option(fields, "corners")),
      placement: null,
      links: [],
      blocks: [],
    };
  }
  const [links, blocks] = ["links", "blocks"].map((name) =>
    rowsOf(fields, name).map((row) => row.map(numberOf)),
  );
  try {
    const [moves, placement] = ["moves", "placement"].map((name) =>
      JSON.parse(fields.get(name) ?? "null"),
    );
    return { moves, placement, links, blocks };
  } catch {
    throw damaged();
  }
}
