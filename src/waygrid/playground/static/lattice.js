// Where cells lie: squares, hexagons or diamonds. Cells that share a side are 1 apart.

import { SQUARE } from "./art.js";
import { world } from "./world.js";

const TIP = 1 / Math.sqrt(3);
const HALF = Math.SQRT1_2;

// Each shape is a hexagon, as it lies when rows are shoved. From its middle, its upright sides are
// `across` away and end at the height `shoulder`, and its points are at the height `tip`. A picture
// is drawn at the size `inner`, to fit in the cell.
const BOX = { across: 0.5, shoulder: 0.5, tip: 0.5, side: 1, inner: 1 };
const SHAPES = {
  square: BOX,
  custom: BOX,
  hex: { across: 0.5, shoulder: TIP / 2, tip: TIP, side: TIP, inner: 0.84 },
  staggered: { across: HALF, shoulder: 0, tip: HALF, side: 1, inner: 0.88 },
};

class Lattice {
  name = "";
  shoved = [0, 0]; // 1 for the axis along which every other line is moved by half a cell
  pitch = [1, 1]; // from one column to the next, and from one row
  half = [0.5, 0.5]; // of a cell's width and height
  extent = [1, 1]; // of the whole map
  side = 1;
  inner = 1;
  outline = ""; // of a cell, round a picture's square from 0 to 1
  #parity = 1;

  update() {
    const { moves, width, height } = world.map;
    const { across, shoulder, tip, side, inner } = SHAPES[moves.kind];
    const columns = moves.layout?.endsWith("q");
    const turned = (/** @type {number[]} */ [a, b]) => (columns ? [b, a] : [a, b]);
    Object.assign(this, { side, inner, name: `${moves.kind} ${moves.layout}` });
    this.half = turned([across, tip]);
    this.pitch = turned([2 * across, tip + shoulder]);
    this.shoved = turned([moves.layout ? 1 : 0, 0]);
    this.#parity = moves.layout?.startsWith("odd") ? 1 : 0;
    this.extent = [width, height].map(
      (cells, axis) => 2 * this.half[axis] + (cells - 1 + this.shoved[axis] / 2) * this.pitch[axis],
    );
    const right = [turned([0, -tip]), turned([across, -shoulder]), turned([across, shoulder])];
    const corners = [...right, ...right.map(([x, y]) => [-x, -y])];
    const points = new Set(corners.map(([x, y]) => `${x / inner + 0.5} ${y / inner + 0.5}`));
    this.outline = this.isSquare ? SQUARE : `M${[...points].join("L")}Z`;
  }

  get isSquare() {
    return !world.map.moves.layout;
  }

  /** 1 if this row or column is a shoved one. @param {number} line */
  shove = (line) => Number((line & 1) === this.#parity);

  /** @param {number} x @param {number} y */
  centre(x, y) {
    const { half, pitch, shoved } = this;
    return [
      half[0] + (x + (shoved[0] & this.shove(y)) / 2) * pitch[0],
      half[1] + (y + (shoved[1] & this.shove(x)) / 2) * pitch[1],
    ];
  }

  /** @param {number} cell */
  centreOf = (cell) => this.centre(world.x(cell), world.y(cell));

  /** The x and y of the cell round a point, which may be off the map. @param {number} u @param {number} v */
  locate(u, v) {
    const [column, row] = [u, v].map((at, axis) =>
      Math.round((at - this.half[axis]) / this.pitch[axis]),
    );
    let [best, least] = [[column, row], Number.POSITIVE_INFINITY];
    for (let i = 0; i < 9; i++) {
      const [x, y] = [column - 1 + (i % 3), row - 1 + Math.floor(i / 3)];
      const [cu, cv] = this.centre(x, y);
      const distance = Math.hypot(cu - u, cv - v);
      if (distance < least) [best, least] = [[x, y], distance];
    }
    return best;
  }

  /** From one centre to another, over an edge that wraps if that is shorter. @param {number} from @param {number} to */
  offset(from, to) {
    const { moves, width, height } = world.map;
    const [a, b] = [this.centreOf(from), this.centreOf(to)];
    return [width, height].map((cells, axis) => {
      const [apart, round] = [b[axis] - a[axis], cells * this.pitch[axis]];
      const wraps = moves.wrap.includes("xy"[axis]) && Math.abs(apart) > round / 2;
      return wraps ? apart - Math.sign(apart) * round : apart;
    });
  }

  /** Whether a step leaves the board, through a portal or over an edge. @param {number} from @param {number} to */
  isLeap(from, to) {
    if (world.hasLink(from, to)) return true;
    const { kind, steps } = world.map.moves;
    const [dx, dy] = [world.x(to) - world.x(from), world.y(to) - world.y(from)];
    if (kind === "custom") return !steps.some(([x, y]) => x === dx && y === dy);
    const reach = (/** @type {number} */ axis) =>
      kind === "staggered" ? 2 - this.shoved[axis] : 1;
    return Math.abs(dx) > reach(0) || Math.abs(dy) > reach(1);
  }

  /** The x and y of each cell on a line, with no gap for a walker. @param {number} from @param {number} to */
  line(from, to) {
    const [[ax, ay], [bx, by]] = [this.centreOf(from), this.centreOf(to)];
    const steps =
      Math.ceil(Math.max(Math.abs(bx - ax), Math.abs(by - ay), 1)) * (this.isSquare ? 1 : 3);
    const within = (/** @type {number} */ at, /** @type {number} */ cells) =>
      Math.min(Math.max(at, 0), cells - 1);
    return Array.from({ length: steps + 1 }, (_, step) => {
      // The nudge keeps a line that runs along a border to one side of it.
      const [x, y] = this.locate(
        ax + ((bx - ax) * step) / steps + 1e-6,
        ay + ((by - ay) * step) / steps + 2e-6,
      );
      return [within(x, world.map.width), within(y, world.map.height)];
    });
  }
}

export const lattice = new Lattice();
lattice.update();
world.onReplace.push(() => lattice.update());
world.onMoves.push(() => lattice.update());
