// Walk mode: the preview of a route, and the picture of the walker and its trail.

import { colours, drawFlag, drawSign, drawWalker, fill, oval, stroke } from "./art.js";
import { redraw } from "./board.js";
import { camera } from "./camera.js";
import { button, reducedMotion } from "./dom.js";
import { figure, label, line, MIN_TEXT, stamp } from "./drawing.js";
import { ask, Latest } from "./engine.js";
import { hint, report, say } from "./status.js";
import { walker } from "./walker.js";
import { brief, counted, noRoute, number, place } from "./words.js";
import { world } from "./world.js";

/** @typedef {import("./art.js").Pen} Pen */

const asking = new Latest();
/** @type {number | null} */
let pointedAt = null;
/** @type {{goal: number, route: import("./engine.js").Route} | null} */
let shown = null;

/** @param {number | null} cell */
export function preview(cell) {
  const goal = walker.walking ? null : cell;
  if (goal === pointedAt) return;
  pointedAt = goal;
  if (goal === null || goal === walker.cell) {
    asking.cancel();
    shown = null;
    hint(goal === null || goal === walker.goal ? null : `The walker is here, at ${place(goal)}.`);
    redraw("actors");
    return;
  }
  asking.run(
    () => ask("route", { start: walker.cell, goal }),
    (route) => {
      shown = { goal, route };
      hint(
        route.status === "FOUND"
          ? `Route to ${place(goal)}: ${counted(route.steps, "step")}, cost ${number(route.cost)}.`
          : noRoute(route.status, goal),
      );
      redraw("actors");
    },
    report,
  );
}

/** @param {number} cell */
export function walkTo(cell) {
  preview(null);
  walker.go(cell);
}

/** @param {Pen} g */
export function drawWalk(g) {
  const { trail, route, progress, goal, barred } = walker;
  const landed = trail.cells.slice(0, progress < 1 ? -1 : undefined);
  if (route) line(g, route.cells.subarray(Math.max(walker.index - 1, 0)), true);
  line(g, landed, false);
  if (shown) line(g, shown.route.cells, true);
  if (camera.size >= MIN_TEXT) {
    const { x0, y0, x1, y1 } = camera.visible;
    landed.forEach((cell, step) => {
      if (world.x(cell) < x0 || world.x(cell) >= x1 || world.y(cell) < y0 || world.y(cell) >= y1)
        return;
      stamp(g, cell, "footprint", drawFootprint);
      label(
        g,
        cell,
        brief(trail.countsSteps ? step : trail.costs[step]),
        camera.size > 40 ? 0.23 : 0.32,
      );
    });
  }
  if (goal !== null && goal !== walker.cell) markGoal(g, goal, goal !== barred);
  g.globalAlpha = 0.75;
  if (shown) markGoal(g, shown.goal, shown.route.status === "FOUND");
  g.globalAlpha = 1;

  const moved = reducedMotion.matches ? Math.floor(progress) : progress;
  const [[ax, ay], [bx, by]] = [camera.middleOf(walker.from), camera.middleOf(walker.cell)];
  const hop = world.map.costs[walker.cell] ? Math.sin(Math.PI * moved) : 0; // it glides on ice
  figure(g, [ax + (bx - ax) * moved, ay + (by - ay) * moved], (fox) =>
    drawWalker(fox, Math.sign(bx - ax), Math.sign(by - ay), hop),
  );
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
    reachable ? drawFlag(mark) : drawSign(mark, "barred"),
  );
}

button("reset").onclick = () => {
  walker.put(world.map.start ?? 0);
  say(`Back at the start, ${place(walker.cell)}.`);
};
world.onEdit.push(() => preview(null));
walker.onRest.push(() => preview(null));
