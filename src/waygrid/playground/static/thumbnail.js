// The small picture of a map in the list of recent maps. It is kept as shades, and not as colours,
// so that it can follow the theme.

import { plainColour, reliefOf, shadeOf } from "./art.js";
import { pen } from "./dom.js";

/** @typedef {{width: number, shades: Uint8Array}} Thumbnail */

const MAX_PIXELS = 48; // on each side
const HEIGHT_OFFSET = 500; // heights are shaded as costs, and must not be taken for ice or mud

/** @param {GridMap} map @returns {Thumbnail} */
export function thumbnailOf({ width, height, costs, heights }) {
  const stride = Math.max(width / MAX_PIXELS, height / MAX_PIXELS, 1);
  const [columns, rows] = [width, height].map((side) => Math.max(Math.round(side / stride), 1));
  const samples = Float64Array.from({ length: columns * rows }, (_, i) => {
    const x = Math.floor((((i % columns) + 0.5) * width) / columns);
    const cell = Math.floor(((Math.floor(i / columns) + 0.5) * height) / rows) * width + x;
    return heights && costs[cell] === 1 ? HEIGHT_OFFSET + Math.max(heights[cell], 0) : costs[cell];
  });
  const relief = reliefOf(samples);
  return { width: columns, shades: Uint8Array.from(samples, (cost) => shadeOf(cost, relief)) };
}

/** @param {HTMLCanvasElement} canvas @param {Thumbnail} thumbnail */
export function drawThumbnail(canvas, { width, shades }) {
  const g = pen(Object.assign(canvas, { width, height: shades.length / width }));
  shades.forEach((shade, i) => {
    g.fillStyle = plainColour(shade);
    g.fillRect(i % width, Math.floor(i / width), 1, 1);
  });
}
