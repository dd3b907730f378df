// Writes and opens share links, which hold a map and the view of it (see view.js).
//
// A link's fragment is a query string. Its `map` is runs of cells, row by row, joined by "_". A run is a cost
// ("x" for a wall), then "*" and a count if that is more than 1. Version 2 adds what a reader of
// version 1 must not ignore, so a map that has none of it is still written as version 1.

import { Refused, receive, toMap } from "./engine.js";
import { portalKey, portalNumber } from "./portals.js";
import { openMap } from "./recent.js";
import { movesNamed } from "./rules.js";
import { amount, applyView, damaged, option, readView, whole, writeView } from "./view.js";
import { flatten, MAX_SIDE, SQUARES, WALL, world } from "./world.js";

/** Returns null if the map would take more than `limit` characters. @param {number} limit */
export function writeLink(limit) {
  const { name, width, height, costs, moves, placement, links, blocks } = world.map;
  const unusual = Object.entries(moves).filter(
    ([field, value]) =>
      String(value) !== String(SQUARES[/** @type {keyof typeof SQUARES} */ (field)]),
  );
  const plain = unusual.every(([field]) => ["count", "corners"].includes(field));
  const v = plain && !placement && !links.size && !blocks.length ? "1" : "2";
  const fields = new URLSearchParams({ v, name, w: `${width}`, h: `${height}` });
  for (const [field, value] of writeView()) fields.set(field, value);
  fields.set("moves", v === "1" ? `${moves.count}` : JSON.stringify(Object.fromEntries(unusual)));
  if (v === "1") fields.set("corners", moves.corners);
  if (placement) fields.set("placement", JSON.stringify(placement));

  const lettered = flatten(links).sort(
    (a, b) => portalNumber(a[0], a[1]) - portalNumber(b[0], b[1]),
  );
  const [portals, walls] = [lettered, blocks].map((rows) =>
    rows.map((row) => row.join("*")).join("_"),
  );
  const room = limit - portals.length - walls.length;
  let runs = "";
  for (let first = 0, end = 0; first < costs.length && runs.length <= room; first = end) {
    while (costs[end] === costs[first]) end++;
    runs += `_${costs[first] === WALL ? "x" : costs[first]}${end - first > 1 ? `*${end - first}` : ""}`;
  }
  if (runs.length > room) return null;
  if (portals) fields.set("links", portals);
  if (walls) fields.set("blocks", walls);
  fields.set("map", runs.slice(1));
  return fields;
}

/** Opens the map and shows the view, or throws and changes nothing. @param {URLSearchParams} fields */
export async function openLink(fields) {
  const version = fields.get("v");
  if (version !== "1" && version !== "2")
    throw new Error("This link is from another version of waygrid.");
  const [width, height] = ["w", "h"].map((side) => whole(fields.get(side), 1, MAX_SIDE));
  const view = readView(fields, width * height);
  const metadata = readMetadata(fields);
  const map = toMap({
    name: fields.get("name")?.slice(0, 200) || "map",
    width,
    height,
    costs: readCosts(fields, width * height),
    start: view.start,
    goal: view.goal,
    ...metadata,
    portalOrder: [...new Set(metadata.links.map(([from, to]) => portalKey(from, to, width)))],
  });
  if (version === "2") {
    // The engine is the judge of moves, links, blocks and placements.
    const checked = await receive(map).catch((error) => {
      throw error instanceof Refused ? damaged() : error;
    });
    Object.assign(map, checked);
  }
  await openMap(map);
  applyView(view);
}

/** @param {URLSearchParams} fields @param {string} name */
const rowsOf = (fields, name) =>
  fields
    .get(name)
    ?.split("_")
    .map((row) => row.split("*")) ?? [];

/** @param {URLSearchParams} fields @param {number} size */
function readCosts(fields, size) {
  const costs = new Float64Array(size);
  let filled = 0;
  for (const [symbol, count = "1"] of rowsOf(fields, "map")) {
    const cost = symbol === "x" ? WALL : amount(symbol);
    const end = filled + whole(count, 1, size - filled);
    costs.fill(cost, filled, end);
    filled = end;
  }
  if (filled !== size) throw damaged();
  return costs;
}

/** @param {URLSearchParams} fields */
function readMetadata(fields) {
  if (fields.get("v") === "1") {
    const count = fields.get("moves");
    if (count !== "4" && count !== "8") throw damaged();
    const moves = movesNamed(count, option(fields.get("corners"), "corners"));
    return { moves, placement: null, links: [], blocks: [] };
  }
  const [links, blocks] = ["links", "blocks"].map((name) =>
    rowsOf(fields, name).map((row) => row.map(amount)),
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
