// Puts a map on the screen, and runs Undo and Redo, which cross from one map to another.
//
// To come to a map is a step in that map's history, which names the map that was left. So the
// histories of all maps join into one line, in the order in which things were done.

import { pickers } from "./algorithms.js";
import * as database from "./database.js";
import { flush, save, saved, unsaved } from "./saving.js";
import { addStep, world } from "./world.js";

const LOCK_PATIENCE = 700; // milliseconds for a page that is being reloaded to let go of its map

let turn = Promise.resolve();
let releaseLock = () => {};

/** Changes of map wait for the database, so they queue to keep their order.
 * @template T @param {() => Promise<T>} action */
function inTurn(action) {
  const result = turn.then(action);
  turn = Promise.allSettled([result]).then(() => {});
  return result;
}

/** Wait for any change of map that is under way. */
export const settled = () => turn;

/** A tab locks the map that it shows, so that no other tab writes over it or removes it.
 * @param {string} id @returns {Promise<(() => void) | null>} the release, or null if it is taken */
const lock = (id) =>
  new Promise((resolve) => {
    const held = () => new Promise((release) => resolve(() => release(null)));
    navigator.locks
      .request(id, { signal: AbortSignal.timeout(LOCK_PATIENCE) }, held)
      .catch(() => resolve(null));
  });

/** A map is stored before it is shown, so whatever has been on the screen survives a reload.
 * @param {GridMap} map @param {(() => void) | null} release its lock */
async function show(map, release) {
  await save(map);
  flush();
  releaseLock();
  releaseLock = release ?? (() => {});
  world.replace(map);
}

/** Make it a step to come to this map from the one on the screen. @param {GridMap} map */
function noteArrival(map) {
  if (!world.map.name) return;
  // Edits that were undone on it, perhaps by accident, are work that only Redo can bring back.
  const undone = map.redos.filter((step) => !("mapId" in step));
  addStep(map, { mapId: world.map.id });
  map.redos = undone;
}

/** Show a new map, with the user's own algorithm. @param {GridMap} map */
export const openMap = (map) =>
  inTurn(async () => {
    map.question.algorithm = pickers.chosen.algorithm;
    noteArrival(map);
    await show(map, await lock(map.id));
  });

/** Show a stored map, or a copy of it if another tab has it open. Returns whether there was one.
 * @param {string} id @param {(map: GridMap) => void} prepare */
async function restore(id, prepare) {
  const release = await lock(id);
  const found = unsaved.get(id) ?? (await database.read(id).catch(() => null));
  if (!found) {
    release?.();
    return false;
  }
  const map = release ? found : { ...found, id: crypto.randomUUID() };
  prepare(map);
  await show(map, release ?? (await lock(map.id)));
  return true;
}

/** Resolves to whether the map is now on the screen. @param {string} id */
export const reopen = (id) =>
  inTurn(
    async () =>
      id === world.map.id ||
      restore(id, (map) => {
        // What was done to it came before all that this tab has done, and Undo gets there last.
        if (world.map.name && !world.map.undos.length && map.undos.length) {
          world.map.undos.push({ mapId: map.id });
          save(world.map);
        }
        noteArrival(map);
      }),
  );

/** Resolves to whether there was anything to do.
 * @param {"undos" | "redos"} from @param {"undos" | "redos"} to */
async function travel(from, to) {
  const [left, step] = [world.map, world.map[from].at(-1)];
  if (!step) return false;
  if (!("mapId" in step)) {
    world.travel(from, to);
    if (world.map !== left) await saved(); // a resize, which is written whole
    return true;
  }
  left[from].pop();
  save(left);
  if (await restore(step.mapId, (map) => map[to].push({ mapId: left.id }))) return true;
  throw new Error("That step leads to a map that this browser no longer has.");
}

export const undo = () => inTurn(() => travel("undos", "redos"));
export const redo = () => inTurn(() => travel("redos", "undos"));
