// Draws one moment of a search: the cells taken, the frontier, jumps, parents, costs and the route.

import { colours, packed, stroke } from "./art.js";
import { camera } from "./camera.js";
import {
  drawCells,
  eachVisible,
  figure,
  label,
  line,
  MIN_PICTURE,
  MIN_TEXT,
  stamp,
  stampArrow,
} from "./drawing.js";
import { lattice } from "./lattice.js";
import { MARKS } from "./marks.js";
import { FRONTIER, TAKEN } from "./replay.js";
import { brief, briefAmount } from "./words.js";
import { world } from "./world.js";

/** @typedef {import("./replay.js").Replay} Replay */

const MIN_TWO_LINES = 36; // pixels in a cell that has room for the heuristic under the cost

/** @param {Pen} g @param {Replay} replay @param {Moment} moment */
export function drawReplay(g, replay, moment) {
  const { trip, settled } = replay.at(moment);
  const route = replay.followedBack(moment.time);
  drawStages(g, replay, settled);
  if (replay.jumps && camera.size >= MIN_PICTURE) drawEarlierJumps(g, replay, settled);
  if (trip) {
    for (const cell of trip.added)
      line(g, replay.jump(trip.cell, cell) ?? [], false, colours().jump);
    const size = Math.max(camera.size * lattice.inner, 10);
    figure(g, camera.middleOf(trip.cell), MARKS.current, size);
    for (const cell of replay.jumps && camera.size >= MIN_PICTURE ? trip.added : [])
      stamp(g, cell, "frontier"); // again, over the end of the line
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
      if (camera.size >= MIN_TEXT) stamp(g, cell, "route");
    } else if (way && way.parent !== cell) {
      const parent = replay.jump(way.parent, cell)?.at(-2) ?? way.parent;
      // Through a portal, its letter shows the way.
      if (!world.hasLink(parent, cell)) stampArrow(g, cell, "parent", parent);
    }
    if (camera.size >= MIN_TEXT) writeCosts(g, replay, cell, cost, way?.heuristic ?? Number.NaN);
  });
}

/** Where a cell has numbers, the cross keeps to the corner above them. @param {Pen} g @param {number} cell */
function drawCross(g, cell) {
  const [aside, size] = (camera.size < MIN_TEXT ? [0.26, 0.8] : [0.38, 0.52]).map(
    (share) => share * camera.size * lattice.inner,
  );
  figure(g, camera.middleOf(cell, aside, -aside), MARKS.skipped, size);
}

/** @param {Pen} g @param {Replay} replay @param {number} time */
function drawStages(g, replay, time) {
  const shades = [0, packed(colours().frontier), packed(colours().taken, 225)];
  const dot = (/** @type {number} */ cell) => shades[replay.stage(cell, time)];
  drawCells(g, dot, (cell) => {
    const stage = replay.stage(cell, time);
    g.globalAlpha = stage === TAKEN && world.map.costs[cell] !== 1 ? 0.6 : 0.92; // let mud show
    if (stage) stamp(g, cell, stage === FRONTIER ? "frontier" : "taken");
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
