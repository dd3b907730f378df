// Ways to put things on a board, whose cost follows the screen's size and not the map's.

import { colours, stroke } from "./art.js";
import { camera } from "./camera.js";
import { isDark, make, pen, reducedMotion } from "./dom.js";
import { dots } from "./dots.js";
import { lattice } from "./lattice.js";
import { MARKS } from "./marks.js";
import { world } from "./world.js";

export const MIN_PICTURE = 11; // a smaller cell is one colour
export const MIN_TEXT = 24;

/** @type {Map<string, HTMLCanvasElement>} */
const sprites = new Map();
let spriteStyle = "";

/** A picture that is drawn once, then copied.
 * @param {Pen} g @param {number} cell @param {string} name */
export function stamp(g, cell, name, draw = MARKS[name]) {
  const span = lattice.isSquare ? 1 : 2 * Math.max(...lattice.half) + 0.08;
  const pixels = Math.ceil(camera.size * span * devicePixelRatio);
  const style = `${pixels} ${isDark()} ${lattice.name}`;
  if (spriteStyle !== style || sprites.size > 500) sprites.clear();
  spriteStyle = style;
  let sprite = sprites.get(name);
  if (!sprite) {
    sprite = make("canvas", { width: pixels, height: pixels });
    figure(pen(sprite), [pixels / 2, pixels / 2], draw, (pixels / span) * lattice.inner);
    sprites.set(name, sprite);
  }
  const [x, y] = camera
    .middleOf(cell)
    .map((at) => Math.floor((at - (camera.size * span) / 2) * devicePixelRatio) / devicePixelRatio);
  g.drawImage(sprite, x, y, pixels / devicePixelRatio, pixels / devicePixelRatio);
}

/** An arrow that points to another cell. @param {Pen} g @param {number} cell @param {string} name @param {number} to */
export function stampArrow(g, cell, name, to) {
  const [dx, dy] = lattice.offset(cell, to);
  const angle = Math.atan2(dy, dx);
  stamp(g, cell, `${name} ${angle.toFixed(1)}`, (sprite, outline) => {
    sprite.translate(0.5, 0.5);
    sprite.rotate(angle);
    sprite.translate(-0.5, -0.5);
    MARKS[name](sprite, outline);
  });
}

/** The pose of someone in mid-step. In a leap, they shrink at one end and grow at the other.
 * @param {number} from @param {number} to @param {number} progress @param {boolean} leaping
 * @param {number[][]} [ends] on the screen, if they are not the middles of the cells */
export function mover(from, to, progress, leaping, ends) {
  const moved = reducedMotion.matches ? Math.floor(progress) : progress;
  const [a, b] = ends ?? [camera.middleOf(from), camera.middleOf(to)];
  if (leaping)
    return { middle: moved < 0.5 ? a : b, scale: Math.abs(2 * moved - 1), look: [0, 0], hop: 0 };
  return {
    middle: between(a, b, moved),
    scale: 1,
    look: a.map((at, axis) => Math.sign(b[axis] - at)),
    hop: world.map.costs[to] ? Math.sin(Math.PI * moved) : 0, // one glides on ice
  };
}

/** @param {number[]} a @param {number[]} b @param {number} share of the way from a to b */
export const between = (a, b, share) => a.map((at, axis) => at + (b[axis] - at) * share);

export const figureSize = () => Math.max(camera.size * lattice.inner, 24);

/** A picture that stays large enough to see. @param {Pen} g @param {number[]} middle @param {Picture} draw */
export function figure(g, [x, y], draw, size = figureSize()) {
  g.save();
  g.transform(size, 0, 0, size, x - size / 2, y - size / 2);
  draw(g, lattice.outline);
  g.restore();
}

/** @param {(cell: number) => void} visit */
export function eachVisible(visit) {
  const { x0, y0, x1, y1 } = camera.visible;
  for (let y = y0; y < y1; y++) for (let x = x0; x < x1; x++) visit(y * world.map.width + x);
}

/** Draw each cell in view as a picture or, far out, as a dot.
 * @param {Pen} g @param {(cell: number) => number} colourOf see `packed` @param {(cell: number) => void} draw */
export const drawCells = (g, colourOf, draw) =>
  camera.size < MIN_PICTURE ? dots(g, colourOf) : eachVisible(draw);

/** A line through these cells. It breaks at each leap.
 * @param {Pen} g @param {ArrayLike<number>} cells @param {boolean} faint dotted, for a route not yet walked */
export function line(g, cells, faint, colour = colours().trail) {
  if (cells.length < 2) return;
  const path = new Path2D();
  for (let i = 0, joined = false; i < cells.length; i++) {
    const goesOn = i + 1 < cells.length && !lattice.isLeap(cells[i], cells[i + 1]);
    const straight = lattice.isSquare && cells[i + 1] - cells[i] === cells[i] - cells[i - 1];
    if (!(joined && goesOn && straight)) {
      const [x, y] = camera.middleOf(cells[i]);
      if (joined) path.lineTo(x, y);
      else path.moveTo(x, y);
    }
    joined = goesOn;
  }
  const width = Math.max(camera.size * (faint ? 0.11 : 0.14), faint ? 2.5 : 3);
  g.save();
  if (faint) g.globalAlpha = 0.7;
  if (faint && cells.length < 5000) g.setLineDash([width / 3, width * 2]);
  if (!faint || camera.size < MIN_PICTURE) stroke(g, colours().paper, width * 1.6, path);
  stroke(g, colour, width, path);
  g.restore();
}

/** Text in a cell. `size`, `dx` and `dy` are shares of the cell.
 * @param {Pen} g @param {number} cell @param {string} text @param {number} size */
export function label(g, cell, text, size, dx = 0, dy = 0) {
  const [x, y] = camera.middleOf(cell, dx * camera.size, dy * camera.size);
  const font = `700 ${Math.round(camera.size * size)}px system-ui, sans-serif`;
  Object.assign(g, { font, textAlign: "center", textBaseline: "middle", fillStyle: colours().ink });
  g.fillText(text, x, y, camera.size * 0.72);
}
