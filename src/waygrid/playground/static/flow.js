// Flow mode: one field to the goal, an arrow on each cell, and a crowd that goes there.

import { colours, packed } from "./art.js";
import { redraw } from "./board.js";
import { camera } from "./camera.js";
import { crowd } from "./crowd.js";
import { button, element, input, mode, reducedMotion } from "./dom.js";
import { drawCells, figure, figureSize, line, stampArrow } from "./drawing.js";
import { onServerBack } from "./engine.js";
import { LatestField } from "./field.js";
import { MARKS } from "./marks.js";
import { question, setQuestion } from "./question.js";
import { caption, hint, say } from "./status.js";
import { walker } from "./walker.js";
import { counted, noRoute, place, priced } from "./words.js";
import { WALL, world } from "./world.js";

const BANDS = 24; // far out, bands of equal cost stand in for the arrows
const MAX_FRAME = 100; // milliseconds

const arrows = new LatestField();
let playing = !reducedMotion.matches;
let frame = 0;
/** The way from the cell that is pointed at. @type {number[]} */
let way = [];

const target = () => question().goal ?? walker.cell;

export function showFlow() {
  way = [];
  crowd.halt();
  crowd.dropCount();
  if (mode() !== "flow") return arrows.clear();
  const goal = target();
  if (!arrows.field) caption("Searching…");
  arrows.ask("flow", { goal }, (field) => {
    const summary = `Arrows lead to ${place(goal)} from ${counted(field.cells.length - 1, "cell")}.`;
    caption(field.has(goal) ? summary : noRoute("GOAL_BLOCKED", goal));
    muster();
  });
}

/** @param {number} cell */
export function flowTo(cell) {
  walker.put(walker.cell); // its trail is of an old goal
  setQuestion({ start: walker.cell, goal: cell, algorithm: "auto" });
  say("");
  hint(null); // it was of the way to the old goal
  showFlow();
}

/** @param {number | null} cell */
export function pointInFlow(cell) {
  const { field, current } = arrows;
  way = [];
  redraw("actors");
  if (cell === null || !field || !current) return hint(null);
  if (world.map.costs[cell] === WALL) return hint(noRoute("GOAL_BLOCKED", cell));
  if (!field.has(cell)) {
    const reason = field.tooSteep?.includes(cell) ? "every way is too steep" : "it is walled off";
    return hint(`No arrows lead from ${place(cell)}: ${reason}.`);
  }
  for (let at = cell; at !== way.at(-1); at = field.next(at)) way.push(at);
  hint(`From ${place(cell)}: ${counted(way.length - 1, "step")}, ${priced(field.cost(cell))}.`);
}

/** Two flocks that each go alone, as in the scene. @param {number} size */
export function setUpJam(size) {
  input("crowd").valueAsNumber = size;
  input("two-flocks").checked = true;
  input("cooperate").checked = false;
  startAgain();
}

function startAgain() {
  crowd.clear();
  muster();
}

/** The crowd stands still while the arrows are out of date. */
function muster() {
  element("crowd-value").textContent = input("crowd").value;
  redraw("actors");
  if (!arrows.current) return;
  const goals = input("two-flocks").checked ? [target(), walker.cell] : [target()];
  crowd.muster(goals, input("crowd").valueAsNumber, () => play(playing));
}

/** @param {boolean} on */
function play(on) {
  playing = on;
  button("march").textContent = on ? "Pause" : "Play";
  cancelAnimationFrame(frame);
  let last = performance.now();
  const step = () => {
    if (!playing) return;
    const now = performance.now();
    if (crowd.advance(Math.min(now - last, MAX_FRAME))) frame = requestAnimationFrame(step);
    last = now;
    redraw("actors");
  };
  step();
}

/** @param {Pen} g */
export function drawFlow(g) {
  const { field } = arrows;
  if (!field) return;
  const shades = [60, 150].map((alpha) => packed(colours().rangeEdge, alpha));
  const band = BANDS / (field.dearest || 1);
  const dot = (/** @type {number} */ cell) =>
    field.has(cell) ? shades[(field.cost(cell) * band) & 1] : 0;
  drawCells(g, dot, (cell) => {
    const next = field.next(cell);
    if (next !== cell && !world.hasLink(cell, next)) stampArrow(g, cell, "arrow", next);
  });
}

/** @param {Pen} g */
export function drawCrowd(g) {
  line(g, way, false);
  crowd.draw(g);
  figure(g, camera.middleOf(walker.cell), MARKS.walker);
  const open = world.map.costs[target()] !== WALL;
  const aside = target() === walker.cell ? 0.6 * figureSize() : 0; // or it would hide the fox
  figure(g, camera.middleOf(target(), aside), open ? MARKS.flag : MARKS.barred);
}

button("march").onclick = () => play(!playing);
input("crowd").oninput = muster;
input("cooperate").onchange = muster;
input("two-flocks").onchange = startAgain;
button("hatch").onclick = startAgain;
play(playing);
world.onReplace.push(() => {
  crowd.clear();
  arrows.clear();
});
world.onAnyChange(showFlow);
onServerBack.push(showFlow);
