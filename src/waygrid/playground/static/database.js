// Keeps maps and their undo histories in the browser's IndexedDB.
//
// A map can be 128 MB, so it is written whole only once. After that, an edit writes a patch: the
// few thousand cells round it. Each write is one transaction, so a map is never half saved.
//
//   entries  id                      a small record for each map, which is enough to list it
//   parts    [id, "base"]            the links, blocks and placement as first written
//            [id, "costs", number]   a slab of the costs as first written
//            [id, "heights", number] a slab of the heights, if the map has any
//            [id, "patch", number]   the costs and links of some cells as they are now
//            [id, "step", key]       one step of the undo history
//            [id, "step", key, "costs" or "heights", number]  a slab of the map before a resize

import { thumbnailOf } from "./thumbnail.js";
import { cellsIn, lacksHeight, WALL } from "./world.js";

/**
 * @typedef {Map<Change, {key: string, size: number}>} StoredSteps
 * @typedef {Omit<GridMap, "costs" | "heights" | "links" | "blocks" | "placement" | "undos" | "redos"> &
 *   {undos: string[], redos: string[], usedAt: number,
 *   thumbnail?: import("./thumbnail.js").Thumbnail}} Entry
 */

/** 32 KB of costs. Browsers write a value of over 64 KB by a slower way, which a reload can cut. */
const PATCH_CELLS = 4096;
/** 8 MB of costs. A private window refuses a value as large as the largest map. */
const SLAB_CELLS = 2 ** 20;

/** Of each map in the database, the steps that are there too. A stroke can grow after that.
 * @type {WeakMap<GridMap, StoredSteps>} */
const storedSteps = new WeakMap();
/** Each map's newest transaction. An older one that finishes must not speak for it.
 * @type {WeakMap<GridMap, object>} */
const lastWrites = new WeakMap();
/** @type {IDBDatabase | null} */
let database = null;

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const answerTo = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

export async function connect() {
  const request = indexedDB.open("waygrid", 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("entries", { keyPath: "id" });
    request.result.createObjectStore("parts");
  };
  database = await answerTo(request);
}

/** @param {IDBTransactionMode} access */
function begin(access) {
  if (!database) throw new Error("This browser does not let the page keep maps.");
  const transaction = database.transaction(["entries", "parts"], access);
  const [entries, parts] = ["entries", "parts"].map((name) => transaction.objectStore(name));
  let isCommitting = false;
  /** Committing at once lets the write finish even if the page is closing. */
  const commit = () =>
    new Promise((resolve, reject) => {
      isCommitting = true;
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
      transaction.commit();
    });
  const abort = () => isCommitting || transaction.abort();
  return { entries, parts, commit, abort };
}

/** An array sorts after any string, so this spans all keys that begin alike. @param {string[]} prefix */
const partsOf = (...prefix) => IDBKeyRange.bound(prefix, [...prefix, []]);

/** @param {IDBObjectStore} parts @param {string[]} prefix @param {Partial<GridMap>} layers */
function putSlabs(parts, prefix, { costs, heights }) {
  for (const [name, layer] of Object.entries({ costs, heights })) {
    for (let first = 0; layer && first < layer.length; first += SLAB_CELLS)
      parts.put(layer.slice(first, first + SLAB_CELLS), [...prefix, name, first / SLAB_CELLS]);
  }
}

/** @param {any} layers with their size @param {string} name @param {number} slab @param {Float64Array} values */
function readSlab(layers, name, slab, values) {
  layers[name] ??= new Float64Array(layers.width * layers.height);
  layers[name].set(values, slab * SLAB_CELLS);
}

/** @param {IDBObjectStore} parts @param {string[]} key @param {Change} change */
function putStep(parts, key, change) {
  if ("fields" in change && change.fields.costs) {
    parts.put({ fields: { ...change.fields, costs: null, heights: null } }, key);
    putSlabs(parts, key, change.fields);
  } else parts.put(change, key);
}

/** The number of the patch that holds a cell. @param {number} cell */
export const patchOf = (cell) => Math.floor(cell / PATCH_CELLS);

/** Write what has changed, or all of a map that is not in the database yet.
 * @param {GridMap} map @param {Iterable<number>} patches those that have edited cells */
export async function write(map, patches) {
  const [transaction, before] = [begin("readwrite"), storedSteps.get(map)];
  lastWrites.set(map, transaction);
  storedSteps.delete(map); // until this write is known to have worked, the next must be whole
  try {
    const steps = putMap(transaction, map, patches, before);
    if (before) storedSteps.set(map, steps); // but patches may queue, as they do when a tab closes
    await transaction.commit();
    if (lastWrites.get(map) === transaction) storedSteps.set(map, steps);
  } catch (error) {
    storedSteps.delete(map);
    lastWrites.delete(map);
    transaction.abort();
    throw error;
  }
}

/** @param {ReturnType<typeof begin>} transaction @param {GridMap} map @param {Iterable<number>} patches
 * @param {StoredSteps | undefined} before without it, the map is written whole @returns {StoredSteps} */
function putMap({ entries, parts }, map, patches, before) {
  const { costs, heights, links, blocks, placement, undos, redos, key: _, ...small } = map;
  if (before) {
    for (const number of patches) parts.put(patch(map, number), [map.id, "patch", number]);
  } else {
    parts.delete(partsOf(map.id));
    parts.put({ links, blocks, placement }, [map.id, "base"]);
    putSlabs(parts, [map.id], { costs, heights });
  }

  const steps = new Map();
  for (const change of [...undos, ...redos]) {
    const [old, size] = [before?.get(change), cellsIn(change)];
    const key = old?.key ?? crypto.randomUUID();
    if (old?.size !== size) putStep(parts, [map.id, "step", key], change);
    steps.set(change, { key, size });
  }
  for (const [change, { key }] of before ?? []) {
    if (!steps.has(change)) parts.delete(partsOf(map.id, "step", key));
  }
  const keysOf = (/** @type {Change[]} */ list) => list.map((change) => steps.get(change).key);
  const history = { undos: keysOf(undos), redos: keysOf(redos) };
  entries.put({ ...small, ...history, usedAt: Date.now(), thumbnail: thumbnailOf(map) });
  return steps;
}

/** @param {GridMap} map @param {number} number */
function patch({ costs, links }, number) {
  const first = number * PATCH_CELLS;
  const some = costs.slice(first, first + PATCH_CELLS);
  return { costs: some, exits: links.size ? Array.from(some, (_, i) => links.get(first + i)) : [] };
}

/** @param {string} id @returns {Promise<GridMap | null>} null if there is no such map */
export async function read(id) {
  const { entries, parts } = begin("readonly");
  const [entry, keys, values] = await Promise.all([
    answerTo(entries.get(id)),
    answerTo(parts.getAllKeys(partsOf(id))),
    answerTo(parts.getAll(partsOf(id))),
  ]);
  if (!entry) return null;
  // The parts come sorted by key, so the base is first and the patches follow the slabs.
  const { usedAt: _, thumbnail: __, previous, next, ...small } = entry;
  const map = { portalOrder: [], ...small, ...values[0], heights: null };
  const changes = new Map();
  /** @type {any[][]} */ (keys).forEach(([, kind, key, layer, slab], place) => {
    const value = values[place];
    if (kind === "costs" || kind === "heights") readSlab(map, kind, key, value);
    else if (kind === "patch") applyPatch(map, key, value);
    else if (layer) readSlab(changes.get(key).fields, layer, slab, value);
    else if (kind === "step") changes.set(key, value);
  });
  // Older entries name the maps before and after, and may have paint on cells with no height.
  const historyOf = (/** @type {string[]} */ list, /** @type {string?} */ mapId) => [
    ...(mapId ? [{ mapId }] : []),
    ...list.map((key) => changes.get(key)),
  ];
  Object.assign(map, {
    undos: historyOf(entry.undos, previous),
    redos: historyOf(entry.redos, next),
  });
  for (let cell = 0; map.heights && cell < map.costs.length; cell++) {
    if (lacksHeight(map, cell)) map.costs[cell] = WALL;
  }
  const steps = [...changes].map(([key, change]) => [change, { key, size: cellsIn(change) }]);
  storedSteps.set(map, new Map(/** @type {any[]} */ (steps)));
  return map;
}

/** @param {GridMap} map @param {number} number @param {ReturnType<typeof patch>} patch */
function applyPatch(map, number, { costs, exits }) {
  const first = number * PATCH_CELLS;
  map.costs.set(costs, first);
  for (let i = 0; i < costs.length; i++) {
    const ways = exits[i];
    if (ways) map.links.set(first + i, ways);
    else map.links.delete(first + i);
  }
}

/** @returns {Promise<Entry[]>} the last used first */
export async function list() {
  const entries = await answerTo(begin("readonly").entries.getAll());
  return entries.sort((a, b) => b.usedAt - a.usedAt);
}

/** Give an older entry the thumbnail that it lacks, and return that. @param {string} id */
export async function addThumbnail(id) {
  const map = await read(id);
  if (!map) return undefined;
  const [thumbnail, { entries, commit }] = [thumbnailOf(map), begin("readwrite")];
  const entry = await answerTo(entries.get(id));
  if (entry) entries.put({ thumbnail, ...entry });
  await commit();
  return thumbnail;
}

/** @param {string} id */
export async function remove(id) {
  const { entries, parts, commit } = begin("readwrite");
  entries.delete(id);
  parts.delete(partsOf(id));
  await commit();
}
