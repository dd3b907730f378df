// The "Any-angle line" box in Walk, and the picture of a route made of straight lines.

import { colours, stroke } from "./art.js";
import { camera } from "./camera.js";
import { input, mode } from "./dom.js";
import { inPageWords } from "./engine.js";
import { lattice } from "./lattice.js";
import { number } from "./words.js";

/** @typedef {import("./engine.js").Route} Route */

export const wantsLine = () => mode() === "walk" && input("any-angle").checked;

/** A sentence on a route's line, to follow the one on its steps. @param {Route} route */
export function aboutLine({ cost, costAsLine = cost, lineCost, lineRefusal }) {
  if (lineRefusal) return ` ${inPageWords(lineRefusal)}`;
  if (lineCost === undefined) return "";
  if (number(costAsLine) === number(cost)) return ` At any angle it costs ${number(lineCost)}.`;
  return ` Priced by the length in each cell, it costs ${number(costAsLine)}, and at any angle ${number(lineCost)}.`;
}

/** @param {import("./art.js").Pen} g @param {Route | undefined} route */
export function drawLine(g, route) {
  if (!route?.line || !wantsLine()) return;
  const [left, top] = camera.middleOf(0);
  const [across, down] = lattice.pitch.map((pitch) => pitch * camera.size);
  const path = new Path2D();
  for (let i = 0; i < route.line.length; i += 2)
    path.lineTo(left + route.line[i] * across, top + route.line[i + 1] * down);
  const width = Math.max(camera.size * 0.06, 2);
  stroke(g, colours().paper, width * 2, path);
  stroke(g, colours().ink, width, path);
}
