// Saves the map as it changes, and warns if the browser cannot. To make room, only maps that were
// never edited are dropped.

import * as database from "./database.js";
import { element } from "./dom.js";
import { onQuestion } from "./question.js";
import { MAX_SIDE, MAX_UNDO_STEPS, world } from "./world.js";

const MAX_UNEDITED_CELLS = 8 * MAX_SIDE ** 2;
const WARNING =
  "This browser cannot keep your map, and may be out of room. Download the map before you leave.";

/** Maps that the browser would not store, by id. They last as long as the page does.
 * @type {Map<string, GridMap>} */
export const unsaved = new Map();

/** The patches of the map on the screen that wait to be written. @type {Set<number> | null} */
let waiting = null;
let writes = 0; // that are under way
let editsAtRisk = false;
/** @type {(() => void)[]} */
const whenIdle = [];

/** Wait until all changes so far are written, or have failed to be. @returns {Promise<void>} */
export const saved = () =>
  new Promise((done) => (writes || waiting ? whenIdle.push(done) : done()));

function warn() {
  element("unsaved").textContent = unsaved.size ? WARNING : "";
}

/** A map has been removed, so the others may now fit. @param {string} id */
export function forgetUnsaved(id) {
  unsaved.delete(id);
  for (const map of unsaved.values()) save(map);
  warn();
}

/** Resolves to false if a tab has the map open. @param {string} id @returns {Promise<boolean>} */
export const removeUnlessOpen = (id) =>
  navigator.locks.request(id, { ifAvailable: true }, async (free) => {
    if (free) await database.remove(id);
    return free !== null;
  });

/** Remove the unedited maps that were used longest ago. By default it keeps as many as Undo could
 * go back through. */
export async function dropUnedited(kept = MAX_UNDO_STEPS + 1) {
  const unedited = (await database.list()).filter(({ edited }) => !edited);
  let cells = 0;
  for (const [place, { id, width, height }] of unedited.entries()) {
    cells += width * height;
    if (place >= kept || cells > MAX_UNEDITED_CELLS) await removeUnlessOpen(id);
  }
}

/** It never fails: a map that cannot be written is held in memory, under a warning.
 * @param {GridMap} map @param {Iterable<number>} patches */
export async function save(map, patches = []) {
  writes++;
  const latest = () => (world.map.id === map.id ? world.map : map); // a resize makes a new object
  try {
    await database.write(map, patches).catch(async () => {
      await dropUnedited(0); // which may make room
      await database.write(latest(), []);
    });
    unsaved.delete(map.id);
  } catch {
    unsaved.set(map.id, latest());
  }
  warn();
  if (--writes) return;
  if (waiting) return flush();
  editsAtRisk = false;
  for (const done of whenIdle.splice(0)) done();
}

/** Start to write all that waits. Call it before the map on the screen is replaced. */
export function flush() {
  const patches = waiting;
  waiting = null;
  if (patches) save(world.map, patches);
}

/** One write runs at a time, so a long stroke is saved in a few pieces. @param {number[]} cells */
function noteChange(cells = []) {
  waiting ??= new Set();
  for (const cell of cells) waiting.add(database.patchOf(cell));
  editsAtRisk ||= cells.length > 0;
  if (!writes) queueMicrotask(flush);
}

for (const listeners of [world.onEdit, world.onStep, onQuestion]) listeners.push(noteChange);
world.onReplace.push((map, old) => {
  editsAtRisk ||= map.id === old.id;
});
addEventListener("pagehide", flush);
addEventListener("beforeunload", (event) => {
  flush();
  if (editsAtRisk || [...unsaved.values()].some((map) => map.edited)) event.preventDefault();
});
