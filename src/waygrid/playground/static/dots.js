// Draws cells that are too small for pictures as an image, with one colour for each cell.
//
// Far out, several cells share a pixel, and one of them stands for the rest. That is a wall if
// there is one, since a room whose walls are missing looks open. All layers use the same choice,
// so that a search does not paint over the wall either.

import { camera } from "./camera.js";
import { pen } from "./dom.js";
import { lattice } from "./lattice.js";
import { WALL, world } from "./world.js";

const NO_CELL = -1;
const sheet = document.createElement("canvas");

/** It holds until the camera moves or the map changes. @type {ReturnType<typeof sample> | null} */
let samples = null;

/** @param {(x: number, y: number) => void} visit */
function eachVisibleWall(visit) {
  const { x0, y0, x1, y1 } = camera.visible;
  const { width, costs } = world.map;
  for (let y = y0; y < y1; y++) {
    const row = costs.subarray(y * width, y * width + x1);
    for (let x = row.indexOf(WALL, x0); x >= 0; x = row.indexOf(WALL, x + 1)) {
      for (; row[x] === WALL; x++) visit(x, y);
    }
  }
}

/** Choose the cell for each pixel of the image.
 *
 * The image is laid out in units. A unit is a cell or, along an axis on which every other line is
 * shoved, half a cell, so that such cells lie as bricks do. */
function sample() {
  const { x0, y0, x1, y1 } = camera.visible;
  const { width } = world.map;
  const { shove, shoved, pitch, half } = lattice;
  const [inX, inY] = shoved;
  const units = [((x1 - x0) << inX) + inX, ((y1 - y0) << inY) + inY];
  const extent = units.map(
    (count, axis) => (count * pitch[axis] * camera.size) / (1 + shoved[axis]),
  );
  // The image is never larger than its place on the screen, where shrinking would drop a line.
  const [columns, rows] = units.map((count, axis) =>
    Math.max(Math.min(count, Math.floor(extent[axis] * Math.min(devicePixelRatio, 1))), 1),
  );
  const [columnsAUnit, rowsAUnit] = [columns / units[0], rows / units[1]];

  const cells = new Int32Array(columns * rows);
  for (let row = 0, i = 0; row < rows; row++) {
    const v = (y0 << inY) + Math.floor((row + 0.5) / rowsAUnit);
    for (let column = 0; column < columns; column++, i++) {
      const u = (x0 << inX) + Math.floor((column + 0.5) / columnsAUnit);
      const x = inX ? (u - shove(v)) >> 1 : u;
      const y = inY ? (v - shove(u)) >> 1 : v;
      cells[i] = x >= x0 && x < x1 && y >= y0 && y < y1 ? y * width + x : NO_CELL;
    }
  }
  if (columns < units[0] || rows < units[1]) {
    eachVisibleWall((x, y) => {
      const u = ((x - x0) << inX) + (inX && shove(y)) + 0.5;
      const v = ((y - y0) << inY) + (inY && shove(x)) + 0.5;
      cells[Math.floor(v * rowsAUnit) * columns + Math.floor(u * columnsAUnit)] = y * width + x;
    });
  }
  const corner = [x0, y0].map(
    (first, axis) =>
      [camera.left, camera.top][axis] + (half[axis] + (first - 0.5) * pitch[axis]) * camera.size,
  );
  return { cells, columns, rows, corner, extent };
}

/** @param {Pen} g @param {(cell: number) => number} colourOf see `packed` */
export function dots(g, colourOf) {
  samples ??= sample();
  const { cells, columns, rows, corner, extent } = samples;
  const image = new ImageData(columns, rows);
  const pixels = new Uint32Array(image.data.buffer);
  for (let i = 0; i < cells.length; i++) if (cells[i] !== NO_CELL) pixels[i] = colourOf(cells[i]);
  pen(Object.assign(sheet, { width: columns, height: rows })).putImageData(image, 0, 0);
  g.imageSmoothingEnabled = false;
  g.drawImage(sheet, corner[0], corner[1], extent[0], extent[1]);
  g.imageSmoothingEnabled = true;
}

function dropSamples() {
  samples = null;
}
world.onAnyChange(dropSamples);
camera.onMove.push(dropSamples);
