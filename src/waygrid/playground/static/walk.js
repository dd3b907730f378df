// Walk mode: the preview of a route, and the picture of the walker and its trail.

import { showPick } from "./algorithms.js";
import { aboutLine, drawLine, wantsLine } from "./any-angle.js";
import { colours, drawFlag, drawSign, drawWalker, fill, oval, stroke } from "./art.js";
import { redraw } from "./board.js";
import { camera } from "./camera.js";
import { button, input, mode } from "./dom.js";
import { figure, figureSize, label, line, MIN_TEXT, mover, stamp } from "./drawing.js";
import { Latest } from "./engine.js";
import { knowledge } from "./knowledge.js";
import { lattice } from "./lattice.js";
import { drawMark } from "./marks.js";
import { askRoute } from "./pilot.js";
import { question, setQuestion } from "./question.js";
import { hint, report, say } from "./status.js";
import { walker, whyNot } from "./walker.js";
import { brief, briefAmount, counted, place, priced } from "./words.js";
import { world } from "./world.js";

/** @typedef {import("./art.js").Pen} Pen */

const asking = new Latest();
/** @type {number | null} */
let pointedAt = null;
/** @type {{goal: number, route: import("./engine.js").Route} | null} */
let shown = null;
const askingForLine = new Latest();
/** The last walk as it was planned, for its line. @type {import("./engine.js").Route | undefined} */
let walked;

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
    () => askRoute(walker.cell, goal),
    (route) => {
      shown = { goal, route };
      showPick(route.algorithm);
      const proviso = knowledge.sight === null ? "" : ", as far as it knows";
      hint(
        route.status === "FOUND"
          ? `Route to ${place(goal)}: ${counted(route.steps, "step")}, ${priced(route.cost)}${proviso}.${aboutLine(route)}`
          : whyNot(route.status, goal),
      );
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
    () => askRoute(start, goal),
    (route) => {
      walked = route;
      if (route.lineRefusal) hint(aboutLine(route).trim());
      redraw("actors");
    },
    report,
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
  if (camera.size >= MIN_TEXT) {
    const { x0, y0, x1, y1 } = camera.visible;
    landed.forEach((cell, step) => {
      if (world.x(cell) < x0 || world.x(cell) >= x1 || world.y(cell) < y0 || world.y(cell) >= y1)
        return;
      stamp(g, cell, "footprint", drawFootprint);
      label(
        g,
        cell,
        trail.countsSteps ? brief(step) : briefAmount(trail.costs[step]),
        camera.size > 40 ? 0.23 : 0.32,
      );
    });
  }
  for (const cell of marksWalk ? new Set(trail.replans) : []) {
    if (!camera.shows(cell)) continue;
    const [[x, y], aside] = [camera.middleOf(cell), 0.28 * camera.size];
    figure(g, [x + aside, y - aside], (pen) => drawMark(pen, "replan"), 0.42 * figureSize());
  }
  if (marksWalk && goal !== null && goal !== walker.cell && goal !== barred)
    markGoal(g, goal, true);
  if (marksWalk && barred !== null) markGoal(g, barred, false);
  g.globalAlpha = 0.75;
  if (shown) markGoal(g, shown.goal, shown.route.status === "FOUND");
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

/** @param {Pen} g @param {number} cell @param {boolean} reachable */
function markGoal(g, cell, reachable) {
  figure(g, camera.middleOf(cell), (mark) =>
    reachable ? drawFlag(mark) : drawSign(mark, "barred", lattice.outline),
  );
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
