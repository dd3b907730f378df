// Asks the Python engine. The server keeps a copy of the map, and is sent only the edits.

import { withTitles } from "./algorithms.js";
import { LastingError, report, retract } from "./status.js";
import { flatten, gather, newMap, world } from "./world.js";

const MAX_EDITS = 20000; // beyond this the whole map, deflated, is the smaller message
const RETRY_TIME = 1000; // milliseconds between looks for a server that has gone
const GONE = "The server has gone away. Run “waygrid play” again, and this page will carry on.";
const ARRAYS = { float64: Float64Array, int32: Int32Array, uint8: Uint8Array };

/**
 * @typedef {object} Route
 * @property {string} status
 * @property {string} algorithm
 * @property {number} cost
 * @property {number} steps
 * @property {number} expanded
 * @property {Int32Array} cells
 * @property {Float64Array} runningCosts
 * @property {Float64Array} [line] at any angle, if asked for: x and y in turn, in cells
 * @property {number} [lineCost]
 * @property {number} [costAsLine] of the route's own steps, if they are priced as the line is
 * @property {string} [lineRefusal] why this map has no such line
 */

/** The engine says that the request is wrong. */
export class Refused extends Error {}
/** The server does not answer. The page looks for it until it does. */
export class ServerGone extends LastingError {}
/** The server has dropped its copy of the map. */
class Forgotten extends Error {}

/** Told when a server that had gone answers again. @type {(() => void)[]} */
export const onServerBack = [];
let retry = 0;

/** The cells of each map whose edits the server has yet to get.
 * @type {WeakMap<GridMap, Set<number>>} */
const unsent = new WeakMap();
let queue = Promise.resolve();

/** @param {number[]} cells */
function noteEdit(cells) {
  const waiting = unsent.get(world.map) ?? new Set();
  for (const cell of cells) waiting.add(cell);
  unsent.set(world.map, waiting);
}
world.onEdit.push(noteEdit);
world.onMoves.push(() => noteEdit([]));

/** A request's body. @param {object} fields @param {BlobPart[]} parts */
export const message = (fields, ...parts) => new Blob([JSON.stringify(fields), "\n", ...parts]);

/** A map as the server writes it, with its links in one list. @param {any} fields @returns {GridMap} */
export const toMap = (fields) => newMap({ ...fields, links: gather(fields.links) });

/** The layout of a reply is in wire.py.
 * @param {string} path @param {BodyInit} [body] @returns {Promise<any>} */
export async function post(path, body) {
  let [status, data] = [0, new ArrayBuffer(0)];
  try {
    const response = await fetch(`api/${path}`, { method: "POST", body });
    [status, data] = [response.status, await response.arrayBuffer()];
  } catch {
    if (!retry) retry = setTimeout(lookForServer, RETRY_TIME);
    throw new ServerGone(GONE);
  }
  retract(GONE);
  const decoder = new TextDecoder();
  if (status === 400) throw new Refused(decoder.decode(data));
  if (status === 404) throw new Forgotten("The server has lost its place. Please try again.");
  if (status === 413 || status === 507) throw new Error(decoder.decode(data)); // see app.py
  if (status !== 200) throw new Error("The server could not answer. Its terminal may say why.");

  let end = 8 + new DataView(data).getUint32(0, true);
  const { fields, arrays } = JSON.parse(decoder.decode(data.slice(8, end)));
  for (const [name, type, length] of arrays) {
    const start = Math.ceil(end / 8) * 8;
    fields[name] = new ARRAYS[/** @type {keyof typeof ARRAYS} */ (type)](data, start, length);
    end = start + fields[name].byteLength;
  }
  return fields;
}

async function lookForServer() {
  retry = 0;
  if (!(await post("scenes").catch(() => null))) return; // the failure has set up the next look
  for (const listener of onServerBack) listener();
}

/** Give the server a whole copy. @param {GridMap} map
 * @returns {Promise<{key: string, moves: Moves}>} */
export async function receive(map) {
  const { width, height, costs, heights, moves, placement, elevation, links, blocks } = map;
  const metadata = { moves, placement, elevation, links: flatten(links), blocks };
  const layers = new Blob(heights ? [costs, heights] : [costs]);
  const deflated = layers.stream().pipeThrough(new CompressionStream("deflate"));
  return post(`receive/${width}/${height}`, message(metadata, await new Response(deflated).blob()));
}

/** Bring the server's copy up to date. @param {GridMap} map */
async function send(map) {
  const cells = unsent.get(map);
  unsent.delete(map);
  if (map.key && !cells) return;
  const edits = [...(cells ?? [])].map((cell) => [cell, map.costs[cell]]); // a wall becomes null
  const links = flatten(map.links, cells ?? []);
  const key = edits.length + links.length > MAX_EDITS ? undefined : map.key;
  map.key = undefined; // until we know that the copy is whole
  if (key) await post(`maps/${key}/edit`, JSON.stringify({ edits, links, moves: map.moves }));
  map.key = key ?? (await receive(map)).key;
}

/** Jobs run in the order asked, each after the edits made before it.
 * @param {string | null} job null only sends the edits
 * @param {object | ((key?: string) => Blob)} [question] or what writes it when its turn comes */
export function ask(job, question) {
  const { map } = world;
  const attempt = async () => {
    if (map !== world.map) throw new Error("The map changed. Please try again.");
    await send(map);
    const body = typeof question === "function" ? question(map.key) : JSON.stringify(question);
    return job && post(`maps/${map.key}/${job}`, body);
  };
  const answer = queue
    .then(attempt)
    .catch((error) => {
      if (!(error instanceof Forgotten)) throw error;
      map.key = undefined;
      return attempt();
    })
    .catch((error) => {
      throw error instanceof Refused ? new Refused(inPageWords(error.message)) : error;
    });
  queue = Promise.allSettled([answer]).then(() => {});
  return answer;
}

/** A message from the engine as a sentence, with the page's names in it. @param {string} text */
export const inPageWords = (text) =>
  withTitles(text)
    .replace(/^./, (first) => first.toUpperCase())
    .replace(/\.?$/, ".");

/** Runs one request at a time, and drops any that a newer one has overtaken. */
export class Latest {
  #turn = 0;
  /** @type {Promise<void>} */ #running = Promise.resolve();

  cancel() {
    this.#turn++;
  }

  /** @template T @param {() => Promise<T>} request @param {(answer: T) => void} use */
  run(request, use, fail = report) {
    const turn = ++this.#turn;
    this.#running = this.#running.then(async () => {
      try {
        if (turn !== this.#turn) return;
        const answer = await request();
        if (turn === this.#turn) use(answer);
      } catch (error) {
        if (turn === this.#turn) fail(error);
      }
    });
  }
}
