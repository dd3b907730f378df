// Range mode: the cells that the walker can reach on a budget.

import { colours, packed } from "./art.js";
import { camera } from "./camera.js";
import { element, input, mode, numberIn } from "./dom.js";
import { drawCells, label, MIN_TEXT, stamp } from "./drawing.js";
import { onServerBack } from "./engine.js";
import { LatestField } from "./field.js";
import { caption, hint, reporting, say } from "./status.js";
import { preview, walkTo } from "./walk.js";
import { walker } from "./walker.js";
import { amount, briefAmount, costsAreTimes, counted, noRoute, place } from "./words.js";
import { WALL, world } from "./world.js";

const reach = new LatestField();

export const showRange = reporting(() => {
  if (mode() !== "range") return reach.clear();
  if (walker.walking || !input("budget").checkValidity()) {
    reach.clear(); // or a pick would walk on a range that is no longer true
    caption("");
  }
  const [start, budget] = [walker.cell, numberIn("budget")];
  if (walker.walking) return;
  reach.ask("range", { start, budget }, ({ cells }) => {
    const others = counted(Math.max(cells.length - 1, 0), "cell");
    caption(`From ${place(start)}, a budget of ${amount(budget)} reaches ${others}.`);
  });
});

/** Why the walker cannot go to this cell, or null if it can. @param {number} cell */
function objection(cell) {
  if (world.map.costs[cell] === WALL) return noRoute("GOAL_BLOCKED", cell);
  return reach.field?.has(cell) ? null : `${place(cell)} is out of range.`;
}

/** @param {number | null} cell */
export function pointInRange(cell) {
  const reason = cell === null || !reach.current ? null : objection(cell);
  preview(reason || !reach.current ? null : cell);
  if (reason || cell === null) hint(reason);
}

/** @param {number} cell */
export function moveInRange(cell) {
  if (walker.walking) return;
  if (!reach.current) return showRange(); // it says why there is no range, or gets one
  const reason = objection(cell);
  if (reason) return say(reason);
  walkTo(cell);
  if (!walker.walking) return;
  reach.current = false;
  caption("");
}

/** @param {Pen} g */
export function drawRange(g) {
  const { field } = reach;
  if (!field) return;
  const shade = packed(colours().rangeEdge, 170);
  const dot = (/** @type {number} */ cell) => (field.has(cell) ? shade : 0);
  drawCells(g, dot, (cell) => {
    if (!field.has(cell)) return;
    stamp(g, cell, "range");
    if (camera.size >= MIN_TEXT) label(g, cell, briefAmount(field.cost(cell)), 0.3);
  });
}

input("budget").oninput = () => {
  if (!walker.walking) say("");
  showRange();
};
world.onReplace.push(() => {
  reach.clear();
  element("budget-unit").hidden = !costsAreTimes();
});
world.onAnyChange(showRange);
for (const listeners of [walker.onRest, onServerBack]) listeners.push(showRange);
