// Shades the hills of a map that has heights, as if the sun stood at the top left.

import { packed } from "./art.js";
import { dots } from "./dots.js";
import { WALL, world } from "./world.js";

const LEVELS = 64;
const STRONG_GRADE = 0.4; // a slope this steep gets three quarters of the full light or shadow
const MOST_LIGHT = 110; // as opacities, out of 255
const MOST_SHADOW = 150;

/** From full shadow to full light. */
const TINTS = Array.from({ length: 2 * LEVELS + 1 }, (_, i) => {
  const light = i / LEVELS - 1;
  return light < 0
    ? packed("#10141c", -light * MOST_SHADOW)
    : packed("#ffffff", light * MOST_LIGHT);
});

/** @param {Pen} g */
export function drawRelief(g) {
  const { heights, elevation, costs } = world.map;
  if (!heights || !elevation) return;
  dots(g, (cell) => {
    if (costs[cell] === WALL) return 0;
    const [x, y] = [world.x(cell), world.y(cell)];
    /** To a neighbour; 0 if that is off the map or has no height. @param {number} dx @param {number} dy */
    const rise = (dx, dy) => heights[world.at(x + dx, y + dy) ?? cell] - heights[cell] || 0;
    const awayFromSun = rise(1, 0) + rise(0, 1) - rise(-1, 0) - rise(0, -1);
    const grade = awayFromSun / (2 * Math.SQRT2 * elevation.cellSize);
    return TINTS[Math.round(LEVELS * (1 + Math.tanh(grade / STRONG_GRADE)))];
  });
}
