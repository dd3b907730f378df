// Draws one moment of a search: the cells taken, the frontier, jumps, parents, costs and the route.

import { colours, drawSign, fill, stroke } from "./art.js";
import { camera } from "./camera.js";
import { dots } from "./dots.js";
import {
  eachVisible,
  figure,
  label,
  line,
  MIN_PICTURE,
  MIN_TEXT,
  packed,
  stamp,
  stampTurned,
} from "./drawing.js";
import { lattice } from "./lattice.js";
import { FRONTIER, TAKEN } from "./replay.js";
import { brief, briefAmount } from "./words.js";
import { world } from "./world.js";

/** @typedef {import("./art.js").Pen} Pen */
/** @typedef {import("./replay.js").Replay} Replay */

const MIN_TWO_LINES = 36; // pixels in a cell that has room for the heuristic under the cost

/** @param {Pen} g @param {Replay} replay @param {import("./replay.js").Moment} moment */
export function drawReplay(g, replay, moment) {
  const { trip, settled } = replay.at(moment);
  const route = replay.followedBack(moment.time);
  drawStages(g, replay, settled);
  if (replay.jumps && camera.size >= MIN_PICTURE) drawEarlierJumps(g, replay, settled);
  if (trip) {
    for (const cell of trip.added)
      line(g, replay.jump(trip.cell, cell) ?? [], false, colours().jump);
    const size = Math.max(camera.size * lattice.inner, 10);
    figure(g, camera.middleOf(trip.cell), (pen) => drawSign(pen, "current"), size);
    for (const cell of replay.jumps && camera.size >= MIN_PICTURE ? trip.added : [])
      sign(g, cell, "frontier"); // again, over the end of the line
  }
  line(g, route.cells, false);
  if (camera.size < MIN_PICTURE) return;

  for (const { cell } of trip?.skipped ?? []) drawCross(g, cell);
  const routeCosts = new Map(Array.from(route.cells, (cell, i) => [cell, route.costs[i]]));
  eachVisible((cell) => {
    const way = replay.stage(cell, settled) ? replay.way(cell, settled) : undefined;
    const cost = routeCosts.get(cell) ?? way?.cost;
    if (cost === undefined) return;
    if (routeCosts.has(cell)) {
      if (camera.size >= MIN_TEXT) stamp(g, cell, "route", drawRouteStone);
    } else if (way && way.parent !== cell) {
      drawArrow(g, cell, replay.jump(way.parent, cell)?.at(-2) ?? way.parent);
    }
    if (camera.size >= MIN_TEXT) writeCosts(g, replay, cell, cost, way?.heuristic ?? Number.NaN);
  });
}

/** @param {Pen} g @param {number} cell @param {string} kind */
function sign(g, cell, kind) {
  stamp(g, cell, kind, (pen) => drawSign(pen, kind));
}

/** Where a cell has numbers, the cross keeps to the corner above them. @param {Pen} g @param {number} cell */
function drawCross(g, cell) {
  const [x, y] = camera.middleOf(cell);
  const [aside, size] = (camera.size < MIN_TEXT ? [0.26, 0.8] : [0.38, 0.52]).map(
    (share) => share * camera.size * lattice.inner,
  );
  figure(g, [x + aside, y - aside], (pen) => drawSign(pen, "skipped"), size);
}

/** @param {Pen} g @param {Replay} replay @param {number} time */
function drawStages(g, replay, time) {
  if (camera.size < MIN_PICTURE) {
    const shades = [0, packed(colours().frontier), packed(colours().taken, 225)];
    dots(g, (cell) => shades[replay.stage(cell, time)]);
    return;
  }
  eachVisible((cell) => {
    const stage = replay.stage(cell, time);
    g.globalAlpha = stage === TAKEN && world.map.costs[cell] !== 1 ? 0.6 : 0.92; // let mud show
    if (stage) sign(g, cell, stage === FRONTIER ? "frontier" : "taken");
  });
  g.globalAlpha = 1;
}

/** The jump by which each cell was reached. @param {Pen} g @param {Replay} replay @param {number} time */
function drawEarlierJumps(g, replay, time) {
  eachVisible((cell) => {
    const way = replay.way(cell, time);
    const passed = way && replay.jump(way.parent, cell);
    if (!passed) return;
    // The line stops short of the two ends, which have numbers on them.
    const points = passed.map((each) => camera.middleOf(each));
    for (const [end, next] of [
      [0, 1],
      [points.length - 1, points.length - 2],
    ])
      points[end] = points[end].map((at, axis) => at + 0.42 * (points[next][axis] - at));
    stroke(g, `${colours().jump}99`, Math.max(camera.size * 0.05, 1.5), `M${points.join("L")}`);
  });
}

/** @param {Pen} g @param {Replay} replay @param {number} cell @param {number} cost @param {number} heuristic */
function writeCosts(g, replay, cell, cost, heuristic) {
  const twoLines = !Number.isNaN(heuristic) && camera.size >= MIN_TWO_LINES;
  label(g, cell, briefAmount(cost), 0.32, 0, twoLines ? -0.1 : 0);
  if (!twoLines) return;
  const [left, sum] = [briefAmount(heuristic), briefAmount(cost + heuristic)];
  const greedy = replay.recording.algorithm === "greedy";
  label(g, cell, greedy ? `${brief(heuristic)} away` : `+${left}=${sum}`, 0.18, 0, 0.15);
}

/** @param {Pen} g */
function drawRouteStone(g) {
  const stone = "M.26 .26H.74V.74H.26Z";
  stroke(g, colours().trail, 0.32, stone);
  stroke(g, colours().paper, 0.2, stone);
  fill(g, colours().paper, stone);
}

/** @param {Pen} g @param {number} cell @param {number} parent */
function drawArrow(g, cell, parent) {
  if (world.hasLink(parent, cell)) return; // the portal's letter shows the way
  stampTurned(g, cell, "parent", lattice.angle(cell, parent), (pen) =>
    fill(pen, colours().ink, "M1 .5L.86 .4V.6Z"),
  );
}
