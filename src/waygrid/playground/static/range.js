// Range mode: the cells that the walker can reach on a budget.

import { colours } from "./art.js";
import { camera } from "./camera.js";
import { input, mode, numberIn } from "./dom.js";
import { dots, eachVisible, label, MIN_PICTURE, MIN_TEXT, packed, stamp } from "./drawing.js";
import { Survey } from "./field.js";
import { lattice } from "./lattice.js";
import { drawMark } from "./marks.js";
import { hint, reporting, say } from "./status.js";
import { preview, walkTo } from "./walk.js";
import { walker } from "./walker.js";
import { brief, counted, noRoute, number, place } from "./words.js";
import { WALL, world } from "./world.js";

const survey = new Survey();

export const showRange = reporting(() => {
  if (mode() !== "range" || walker.walking) return survey.clear();
  const [start, budget] = [walker.cell, numberIn("budget")];
  survey.ask("range", { start, budget }, ({ cells }) => {
    const others = counted(Math.max(cells.length - 1, 0), "cell");
    say(`From ${place(start)}, a budget of ${number(budget)} reaches ${others}.`);
  });
});

/** Why the walker cannot go to this cell, or null if it can. @param {number} cell */
function objection(cell) {
  if (world.map.costs[cell] === WALL) return noRoute("GOAL_BLOCKED", cell);
  return survey.field?.has(cell) ? null : `${place(cell)} is out of range.`;
}

/** @param {number | null} cell */
export function pointInRange(cell) {
  const reason = cell === null || !survey.current ? null : objection(cell);
  preview(reason || !survey.current ? null : cell);
  if (reason || cell === null) hint(reason);
}

/** @param {number} cell */
export function moveInRange(cell) {
  if (!survey.current) return;
  const reason = objection(cell);
  if (reason) return say(reason);
  walkTo(cell);
  if (walker.walking) survey.current = false;
}

/** @param {import("./art.js").Pen} g */
export function drawRange(g) {
  const { field } = survey;
  if (!field) return;
  if (camera.size < MIN_PICTURE) {
    const shade = packed(colours().rangeEdge, 170);
    dots(g, (cell) => (field.has(cell) ? shade : 0));
    return;
  }
  eachVisible((cell) => {
    if (!field.has(cell)) return;
    stamp(g, cell, "range", (pen) => drawMark(pen, "range", lattice.outline));
    if (camera.size >= MIN_TEXT) label(g, cell, brief(field.cost(cell)), 0.3);
  });
}

input("budget").oninput = showRange;
world.onReplace.push(() => survey.clear());
for (const listeners of [world.onEdit, world.onMoves, walker.onRest]) listeners.push(showRange);
