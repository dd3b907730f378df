// Walk mode: the preview of a route, its line at any angle, and the picture of the walker and its trail.

import { showPick } from "./algorithms.js";
import { cased, colours, fill, oval, stroke } from "./art.js";
import { redraw } from "./board.js";
import { camera } from "./camera.js";
import { button, input, mode } from "./dom.js";
import { figure, figureSize, label, line, MIN_TEXT, mover, stamp } from "./drawing.js";
import { inPageWords, Latest } from "./engine.js";
import { knowledge } from "./knowledge.js";
import { lattice } from "./lattice.js";
import { drawWalker, MARKS } from "./marks.js";
import { askRoute } from "./pilot.js";
import { question, setQuestion } from "./question.js";
import { hint, report, say } from "./status.js";
import { believed, walker } from "./walker.js";
import { brief, briefAmount, counted, noRoute, number, place, priced } from "./words.js";
import { world } from "./world.js";

const asking = new Latest();
/** @type {number | null} */
let pointedAt = null;
/** @type {{goal: number, route: Route} | null} */
let shown = null;
const askingForLine = new Latest();
/** The last walk as it was planned, for its line. @type {Route | undefined} */
let walked;

const wantsLine = () => mode() === "walk" && input("any-angle").checked;

/** A sentence on a route's line, to follow the one on its steps. @param {Route} route */
function aboutLine({ cost, costAsLine = cost, lineCost, lineRefusal }) {
  if (lineRefusal) return ` ${inPageWords(lineRefusal)}`;
  if (lineCost === undefined) return "";
  if (number(costAsLine) === number(cost)) return ` At any angle it costs ${number(lineCost)}.`;
  return ` Priced by the length in each cell, it costs ${number(costAsLine)}, and at any angle ${number(lineCost)}.`;
}

/** @param {number | null} cell */
export function preview(cell) {
  const goal = walker.walking ? null : cell;
  if (goal === pointedAt) return;
  pointedAt = goal;
  if (goal === null || goal === walker.cell) {
    asking.cancel();
    shown = null;
    hint(goal === null ? null : `The walker is here, at ${place(goal)}.`);
    redraw("actors");
    return;
  }
  asking.run(
    () => askRoute({ start: walker.cell, goal, anyAngle: wantsLine() }),
    (route) => {
      shown = { goal, route };
      showPick(route.algorithm);
      if (route.status === "FOUND") {
        const figures = `${counted(route.steps, "step")}, ${priced(route.cost)}`;
        hint(believed(`Route to ${place(goal)}: ${figures}.`) + aboutLine(route));
      } else hint(believed(noRoute(route.status, goal)));
      redraw("actors");
    },
    (error) => {
      shown = null;
      hint(null);
      report(error);
      redraw("actors");
    },
  );
}

/** @param {number} cell */
export function walkTo(cell) {
  preview(null);
  if (walker.walking && cell === walker.goal) return;
  if (cell !== walker.cell) keepLine(walker.cell, cell);
  else if (walker.walking) keepLine(walker.trail.cells[0], cell); // it stops here
  walker.go(cell);
}

/** Show a walk's line beside its trail. Under fog it would soon be out of date.
 * @param {number} start @param {number} goal */
function keepLine(start, goal) {
  dropLine();
  if (!wantsLine() || knowledge.sight !== null) return;
  askingForLine.run(
    () => askRoute({ start, goal, anyAngle: wantsLine() }),
    (route) => {
      walked = route;
      if (route.lineRefusal) hint(aboutLine(route).trim());
      redraw("actors");
    },
  );
}

function dropLine() {
  askingForLine.cancel();
  walked = undefined;
}

/** @param {Pen} g */
export function drawWalk(g) {
  const { trail, plan, dropped, progress, barred } = walker;
  const goal = walker.walking ? walker.goal : question().goal;
  // A range has numbers of its own, which an old trail would cover.
  const marksWalk = walker.walking || mode() !== "range";
  const landed = marksWalk ? trail.cells.slice(0, progress < 1 ? -1 : undefined) : [];
  if (dropped) line(g, dropped, true, colours().rockFoot);
  if (plan && progress < 1) line(g, [walker.from, walker.cell], true);
  if (plan) line(g, plan, true);
  line(g, landed, false);
  if (shown) line(g, shown.route.cells, true);
  const isOfTrail = walked?.cells[0] === trail.cells[0] && knowledge.sight === null;
  drawLine(g, shown?.route ?? (isOfTrail ? walked : undefined));
  const { x0, y0, x1, y1 } = camera.visible;
  (camera.size >= MIN_TEXT ? landed : []).forEach((cell, step) => {
    const [x, y] = [world.x(cell), world.y(cell)];
    if (x < x0 || x >= x1 || y < y0 || y >= y1) return;
    const text = trail.countsSteps ? brief(step) : briefAmount(trail.costs[step]);
    stamp(g, cell, "footprint", drawFootprint);
    label(g, cell, text, camera.size > 40 ? 0.23 : 0.32);
  });
  const aside = 0.28 * camera.size;
  for (const cell of marksWalk ? new Set(trail.replans) : []) {
    if (camera.shows(cell))
      figure(g, camera.middleOf(cell, aside, -aside), MARKS.replan, 0.42 * figureSize());
  }
  if (marksWalk && goal !== null && goal !== walker.cell && goal !== barred)
    figure(g, camera.middleOf(goal), MARKS.flag);
  if (marksWalk && barred !== null) figure(g, camera.middleOf(barred), MARKS.barred);
  g.globalAlpha = 0.75;
  if (shown)
    figure(
      g,
      camera.middleOf(shown.goal),
      MARKS[shown.route.status === "FOUND" ? "flag" : "barred"],
    );
  g.globalAlpha = 1;

  const { middle, scale, look, hop } = mover(walker.from, walker.cell, progress, walker.leaping);
  figure(g, middle, (fox) => drawWalker(fox, look[0], look[1], hop), figureSize() * scale);
}

/** @param {Pen} g */
function drawFootprint(g) {
  const disc = oval(0.5, 0.5, camera.size > 40 ? 0.26 : 0.36);
  fill(g, colours().paper, disc);
  stroke(g, colours().trail, 0.045, disc);
}

/** @param {Pen} g @param {Route | undefined} route */
function drawLine(g, route) {
  if (!route?.line || !wantsLine()) return;
  const [left, top] = camera.middleOf(0);
  const [across, down] = lattice.pitch.map((pitch) => pitch * camera.size);
  const path = new Path2D();
  for (let i = 0; i < route.line.length; i += 2)
    path.lineTo(left + route.line[i] * across, top + route.line[i + 1] * down);
  const width = Math.max(camera.size * 0.06, 2);
  cased(g, colours().ink, width, width * 2, path);
}

input("any-angle").onchange = () => {
  const [goal, { cells }] = [pointedAt, walker.trail];
  const end = walker.walking ? walker.goal : walker.cell;
  dropLine();
  hint(null); // it may say why there is no line
  if (end !== null && end !== cells[0]) keepLine(cells[0], end);
  preview(null);
  preview(goal);
  redraw("actors");
};
world.onAnyChange(dropLine);
button("reset").onclick = () => {
  dropLine();
  walker.reset(world.map.start ?? 0);
  setQuestion({ start: walker.cell, goal: world.map.goal });
  walker.applyAlgorithmPicker();
  camera.reveal(walker.cell);
  say(`Back at the start, ${place(walker.cell)}.`);
};
for (const listeners of [world.onEdit, world.onMoves, walker.onRest])
  listeners.push(() => preview(null));
