// Talks to the server's navigator, and starts a new one whenever that could know more or less
// than the walker does.

import { algorithm } from "./algorithms.js";
import { ask, inPageWords, message } from "./engine.js";
import { knowledge } from "./knowledge.js";
import { world } from "./world.js";

/**
 * One look round, and the step that follows. See walking.py.
 * @typedef {object} Tick
 * @property {string} status
 * @property {number | null} next
 * @property {number} price
 * @property {string} [refusal]
 * @property {Int32Array} [plan] if it is new
 * @property {number} planCost
 * @property {string} algorithm the one that made the plan
 * @property {Int32Array} [view] under fog
 * @property {Float64Array} [costs] of the cells in view
 * @property {Int32Array} [doubted]
 * @property {string} [navigator] on the last tick of a batch
 * @property {boolean} [stale] the map has been edited since, so the step is not confirmed
 */

let agreed = ""; // names the server's navigator, while that has seen just what the walker has
let era = 0;

/** The next question gets a new navigator. */
export function dismiss() {
  era++;
}

/** @param {string} job @param {object} question */
async function consult(job, question) {
  let navigator = "";
  const answer = await ask(job, (key) => {
    const { sight } = knowledge;
    navigator = `${key} ${era} ${sight} ${algorithm()}`;
    const begin = agreed !== navigator;
    agreed = "";
    const { links, parts } =
      begin && sight !== null ? knowledge.packed() : { links: [], parts: [] };
    return message({ ...question, begin, sight, links, algorithm: algorithm() }, ...parts);
  });
  return { answer, navigator };
}

/** @param {{start: number, goal: number, ticks: number, newPlan: boolean, picked: boolean}} question
 * @returns {Promise<Tick[]>} */
export async function askTicks(question) {
  const { answer, navigator } = await consult("walk", question);
  const { ticks, ...arrays } = answer;
  for (const tick of ticks) tick.refusal &&= inPageWords(tick.refusal);
  for (const [name, array] of Object.entries(arrays)) {
    const [part, number] = name.split(" ");
    ticks[number][part] = array;
  }
  ticks.at(-1).navigator = navigator;
  return ticks;
}

/** The walker has caught up with this tick. @param {Tick} tick */
export function reach(tick) {
  knowledge.learn(tick);
  agreed = tick.refusal ? "" : (tick.navigator ?? "");
}

/** The route that the walker would set out on.
 * @param {{start: number, goal: number, anyAngle: boolean}} question @returns {Promise<Route>} */
export async function askRoute(question) {
  if (knowledge.sight === null) return ask("route", { ...question, algorithm: algorithm() });
  const { answer, navigator } = await consult("preview", question);
  agreed = navigator;
  return answer;
}

world.onMoves.push(dismiss);
