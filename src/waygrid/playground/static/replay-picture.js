// Draws one moment of a search.

import { colours, drawSign, fill, stroke } from "./art.js";
import { camera } from "./camera.js";
import {
  dots,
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
import { brief } from "./words.js";
import { world } from "./world.js";

/** @typedef {import("./art.js").Pen} Pen */

/** @param {Pen} g @param {import("./replay.js").Replay} replay @param {number} time */
export function drawReplay(g, replay, time) {
  const trip = time > 0 && time <= replay.trips ? replay.trip(time) : null;
  /** @param {number} cell @param {string} kind */
  const sign = (cell, kind) => stamp(g, cell, kind, (pen) => drawSign(pen, kind));
  if (camera.size < MIN_PICTURE) {
    const shades = [0, packed(colours().ink), packed(colours().taken, 225)];
    dots(g, (cell) => shades[replay.stage(cell, time)]);
  } else {
    eachVisible((cell) => {
      const stage = replay.stage(cell, time);
      g.globalAlpha = stage === 2 && world.map.costs[cell] !== 1 ? 0.6 : 0.92; // let mud show
      if (stage) sign(cell, stage === 1 ? "frontier" : "taken");
    });
    g.globalAlpha = 1;
  }
  if (trip)
    figure(
      g,
      camera.middleOf(trip.cell),
      (pen) => drawSign(pen, "current"),
      Math.max(camera.size * lattice.inner, 10),
    );

  const route = replay.walkedBack(time);
  line(g, route, false);
  if (camera.size < MIN_PICTURE) return;
  const onRoute = new Set(route);
  eachVisible((cell) => {
    const way = replay.stage(cell, time) ? replay.way(cell, time) : undefined;
    if (!way) return;
    if (onRoute.has(cell) && camera.size >= MIN_TEXT) stamp(g, cell, "route", drawRouteStone);
    else if (way.parent !== cell) drawArrow(g, cell, way.parent);
    if (camera.size < MIN_TEXT) return;
    const guesses = !Number.isNaN(way.estimate) && camera.size >= 36;
    label(g, cell, brief(way.cost), 0.32, 0, guesses ? -0.1 : 0);
    if (!guesses) return;
    const [left, sum] = [brief(way.estimate), brief(way.cost + way.estimate)];
    const greedy = replay.recording.algorithm === "greedy";
    label(g, cell, greedy ? `${left} away` : `+${left}=${sum}`, 0.18, 0, 0.15);
  });
  for (const { cell } of trip?.skipped ?? []) sign(cell, "skipped");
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
