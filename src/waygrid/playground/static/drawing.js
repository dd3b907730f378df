// Ways to put things on a board, whose cost follows the screen's size and not the map's.

import { colours, stroke } from "./art.js";
import { camera } from "./camera.js";
import { isDark, pen } from "./dom.js";
import { world } from "./world.js";

/** @typedef {import("./art.js").Pen} Pen */

export const MIN_PICTURE = 11; // a smaller cell is one colour
export const MIN_TEXT = 24;

/** @type {Map<string, HTMLCanvasElement>} */
const sprites = new Map();
let spriteStyle = "";
const sheet = document.createElement("canvas");

/** A picture that is drawn once, then copied.
 * @param {Pen} g @param {number} cell @param {string} name @param {(g: Pen) => void} draw */
export function stamp(g, cell, name, draw) {
  const pixels = Math.ceil(camera.size * devicePixelRatio);
  if (spriteStyle !== `${pixels} ${isDark()}` || sprites.size > 500) sprites.clear();
  spriteStyle = `${pixels} ${isDark()}`;
  let sprite = sprites.get(name);
  if (!sprite) {
    sprite = Object.assign(document.createElement("canvas"), { width: pixels, height: pixels });
    pen(sprite).scale(pixels, pixels);
    draw(pen(sprite));
    sprites.set(name, sprite);
  }
  const [x, y] = camera
    .middleOf(cell)
    .map((at) => Math.floor((at - camera.size / 2) * devicePixelRatio) / devicePixelRatio);
  g.drawImage(sprite, x, y, pixels / devicePixelRatio, pixels / devicePixelRatio);
}

/** A picture that stays large enough to see. @param {Pen} g @param {number[]} middle @param {(g: Pen) => void} draw */
export function figure(g, [x, y], draw, size = Math.max(camera.size, 24)) {
  g.save();
  g.transform(size, 0, 0, size, x - size / 2, y - size / 2);
  draw(g);
  g.restore();
}

/** @param {(cell: number) => void} visit */
export function eachVisible(visit) {
  const { x0, y0, x1, y1 } = camera.visible;
  for (let y = y0; y < y1; y++) for (let x = x0; x < x1; x++) visit(y * world.map.width + x);
}

/** @param {string} colour as #rrggbb */
export function packed(colour, alpha = 255) {
  const bytes = [1, 3, 5].map((i) => Number.parseInt(colour.slice(i, i + 2), 16));
  return new Uint32Array(new Uint8Array([...bytes, alpha]).buffer)[0];
}

/** One dot for each cell or, far out, for each screen pixel. @param {Pen} g @param {(cell: number) => number} colourOf */
export function dots(g, colourOf) {
  const { x0, y0, x1, y1 } = camera.visible;
  const stride = Math.max(1 / camera.size, 1);
  const [columns, rows] = [Math.ceil((x1 - x0) / stride), Math.ceil((y1 - y0) / stride)];
  if (columns < 1 || rows < 1) return;
  const image = new ImageData(columns, rows);
  const pixels = new Uint32Array(image.data.buffer);
  for (let row = 0, i = 0; row < rows; row++) {
    const first = (y0 + Math.floor(row * stride)) * world.map.width + x0;
    for (let column = 0; column < columns; column++)
      pixels[i++] = colourOf(first + Math.floor(column * stride));
  }
  pen(Object.assign(sheet, { width: columns, height: rows })).putImageData(image, 0, 0);
  const { left, top, size } = camera;
  g.imageSmoothingEnabled = false;
  g.drawImage(sheet, left + x0 * size, top + y0 * size, (x1 - x0) * size, (y1 - y0) * size);
  g.imageSmoothingEnabled = true;
}

/** @param {Pen} g @param {ArrayLike<number>} cells @param {boolean} faint dotted, for a route not yet walked */
export function line(g, cells, faint) {
  const path = new Path2D();
  for (let i = 0; i < cells.length; i++) {
    if (cells[i + 1] - cells[i] === cells[i] - cells[i - 1]) continue;
    const [x, y] = camera.middleOf(cells[i]);
    path.lineTo(x, y);
  }
  const width = Math.max(camera.size * (faint ? 0.11 : 0.14), faint ? 2.5 : 3);
  g.save();
  if (faint) g.globalAlpha = 0.7;
  if (faint && cells.length < 5000) g.setLineDash([width / 3, width * 2]);
  if (!faint) stroke(g, colours().paper, width * 1.6, path);
  stroke(g, colours().trail, width, path);
  g.restore();
}

/** Text in a cell. `size`, `dx` and `dy` are shares of the cell.
 * @param {Pen} g @param {number} cell @param {string} text @param {number} size */
export function label(g, cell, text, size, dx = 0, dy = 0) {
  const [x, y] = camera.middleOf(cell);
  const font = `700 ${Math.round(camera.size * size)}px system-ui, sans-serif`;
  Object.assign(g, { font, textAlign: "center", textBaseline: "middle", fillStyle: colours().ink });
  g.fillText(text, x + dx * camera.size, y + dy * camera.size, camera.size * 0.72);
}
