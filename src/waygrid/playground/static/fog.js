// The fog-of-war switch, and the picture of what the walker knows.

import { colours, packed } from "./art.js";
import { dotColours, stampTile } from "./board.js";
import { element, input, mode } from "./dom.js";
import { drawCells, stamp } from "./drawing.js";
import { IN_VIEW, knowledge, SEEN, UNSEEN } from "./knowledge.js";
import { walker } from "./walker.js";
import { world } from "./world.js";

/** In Build, the fog is thin and the map is the true one, so that you see what you paint. */
export const fogHides = () => knowledge.sight !== null && mode() === "walk";

/** @param {Pen} g */
export function drawFog(g) {
  if (knowledge.sight === null) return;
  const { states, costs, doubted } = knowledge;
  const hides = fogHides();
  // A rock that it doubts is drawn as the ground that it hopes for, so no plan crosses a rock.
  const believed = (/** @type {number} */ cell) => (doubted.has(cell) ? 1 : (costs.get(cell) ?? 1));
  const changed = (/** @type {number} */ cell) => hides && believed(cell) !== world.map.costs[cell];
  const shades = [packed(colours().fog, hides ? 255 : 170), packed(colours().fog, 100), 0];
  const colourOf = dotColours();
  const dot = (/** @type {number} */ cell) =>
    states[cell] === SEEN && changed(cell) ? colourOf(believed(cell)) : shades[states[cell]];
  drawCells(g, dot, (cell) => {
    if (states[cell] === IN_VIEW) return;
    if (states[cell] === SEEN && changed(cell)) stampTile(g, cell, believed(cell));
    const kind = states[cell] === UNSEEN ? "unseen" : doubted.has(cell) ? "doubted" : "seen";
    g.globalAlpha = kind === "unseen" && !hides ? 0.66 : 1;
    stamp(g, cell, kind);
    g.globalAlpha = 1;
  });
}

export function showFogSettings() {
  for (const id of ["sight-row", "fog-legend"]) element(id).hidden = !input("fog").checked;
  element("sight-value").textContent = input("sight").value;
}

input("fog").addEventListener("change", () => {
  showFogSettings();
  walker.forget();
});
input("sight").addEventListener("input", () => {
  showFogSettings();
  walker.rethink();
});
