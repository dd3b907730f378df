// The one record of the question on the screen: from where, to where, and by which algorithm.
//
// It changes when the walker sets out, or when a mode is given a new goal. Flags, links,
// downloads, "Copy as Python" and a reload all read it, so they cannot disagree.

import { say } from "./status.js";
import { place } from "./words.js";
import { WALL, world } from "./world.js";

/** @typedef {{start: number, goal: number | null, algorithm: string}} Question */

/** @type {(() => void)[]} */
export const onQuestion = [];

/** It belongs to the map, so a map that is opened again comes back with it. */
export const question = () => world.map.question;

/** @param {Partial<Question>} parts the ones that change */
export function setQuestion(parts) {
  const [old, now] = [question(), { ...question(), ...parts }];
  if (now.start === old.start && now.goal === old.goal && now.algorithm === old.algorithm) return;
  world.map.question = now;
  for (const listener of onQuestion) listener();
}

/** The ends as they were before a rock moved the start, and the question that this left.
 * @type {{start: number, goal: number | null, left: Question} | null} */
let displaced = null;

/** After an edit, move a start that is under a rock, or move it back if that rock has gone.
 * @param {number[]} trail the cells on which the walker has stood, ending with its own */
export function keepStartOpen(trail) {
  const isOpen = (/** @type {number} */ cell) => world.map.costs[cell] !== WALL;
  const { start, goal } = displaced?.left === question() ? displaced : question();
  const open = [start, ...trail].find(isOpen) ?? start;
  if (open === question().start) return;
  setQuestion({ start: open, goal: open === goal ? null : goal });
  displaced = { start, goal, left: question() };
  if (open !== start) say(`The start is under a rock, so it has moved to ${place(open)}.`);
}

// A file may give no start, or one that is a wall.
world.onReplace.push((map) => {
  map.question = { ...map.question, start: world.openNear(map.question.start) };
  map.start ??= map.question.start;
});
