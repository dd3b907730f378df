// The map, which the page owns, and its undo history. A cell is its index, y * width + x.

export const WALL = Number.POSITIVE_INFINITY;
export const MAX_SIDE = 4096;
const MAX_UNDO_STEPS = 200;
const MAX_UNDO_CELLS = 2 * MAX_SIDE ** 2;

/**
 * @typedef {object} Moves the fields of a `wg.Moves`
 * @property {number} count
 * @property {string} corners
 * @property {number} diagonal
 * @property {string} charge
 * @property {string} wrap
 * @property {"square" | "hex" | "staggered" | "custom"} kind
 * @property {string | null} layout
 * @property {number[][]} steps
 * @property {boolean} jump
 *
 * @typedef {Map<number, number[][]>} Links from a cell to its exits, each [cell, cost]. A list of
 *   exits is never changed, only replaced.
 *
 * @typedef {object} GridMap
 * @property {string} name
 * @property {number} width
 * @property {number} height
 * @property {Float64Array<ArrayBuffer>} costs
 * @property {Moves} moves
 * @property {Links} links
 * @property {number[][]} blocks each [from, to]
 * @property {{surface?: string} | null} placement the fields of a `wg.Placement`
 * @property {number | null} start where Reset puts the walker
 * @property {number | null} goal
 * @property {string} [key] the server's name for its copy, if it has one
 *
 * @typedef {GridMap | Map<number, number> | {exits: Links}} Change a whole earlier map, some
 *   earlier costs, or the earlier exits of some cells
 */

/** @type {Moves} */
export const SQUARES = {
  count: 4,
  corners: "never",
  diagonal: Math.SQRT2,
  charge: "enter",
  wrap: "",
  kind: "square",
  layout: null,
  steps: [],
  jump: false,
};

/** Each link as [from, to, cost]. @param {Links} links @param {Iterable<number>} cells that they leave */
export const flatten = (links, cells = links.keys()) =>
  [...cells].flatMap((from) => (links.get(from) ?? []).map((exit) => [from, ...exit]));

/** @param {Change} change @returns {change is GridMap} */
export const isWholeMap = (change) => "costs" in change;

class World {
  /** @type {GridMap} */
  map = {
    name: "",
    width: 1,
    height: 1,
    costs: new Float64Array([1]),
    moves: SQUARES,
    links: new Map(),
    blocks: [],
    placement: null,
    start: 0,
    goal: null,
  };
  /** @type {Change[]} */ undos = [];
  /** @type {Change[]} */ redos = [];
  /** @type {Map<number, number> | null} */ #stroke = null;
  /** @type {((cells: number[]) => void)[]} */ onEdit = [];
  /** @type {(() => void)[]} */ onMoves = [];
  /** @type {((map: GridMap) => void)[]} */ onReplace = [];

  /** @param {number} cell */
  x = (cell) => cell % this.map.width;
  /** @param {number} cell */
  y = (cell) => Math.floor(cell / this.map.width);

  /** @param {number} x @param {number} y */
  at(x, y) {
    const { width, height } = this.map;
    return x >= 0 && y >= 0 && x < width && y < height ? y * width + x : null;
  }

  /** @param {number} from @param {number} to */
  hasLink = (from, to) => this.map.links.get(from)?.some(([end]) => end === to) ?? false;

  /** The open cell nearest to a cell, or the cell itself if all is rock. @param {number} cell */
  openNear(cell) {
    const { costs } = this.map;
    let [best, least] = [cell, costs[cell] === WALL ? WALL : 0];
    for (let i = 0; i < costs.length && least > 1; i++) {
      if (costs[i] === WALL) continue;
      const distance = Math.abs(this.x(i) - this.x(cell)) + Math.abs(this.y(i) - this.y(cell));
      if (distance < least) [best, least] = [i, distance];
    }
    return best;
  }

  /** All painting until `endStroke` is undone together. @param {number[]} cells @param {number} cost */
  paint(cells, cost) {
    const { costs } = this.map;
    const changed = cells.filter((cell) => costs[cell] !== cost);
    if (!changed.length) return;
    if (!this.#stroke) {
      this.#stroke = new Map();
      this.#remember(this.#stroke);
    }
    for (const cell of changed) {
      if (!this.#stroke.has(cell)) this.#stroke.set(cell, costs[cell]);
      costs[cell] = cost;
    }
    for (const listener of this.onEdit) listener(changed);
  }

  endStroke() {
    this.#stroke = null;
  }

  /** Give these cells new exits. @param {Links} exits */
  relink(exits) {
    this.#remember(this.#opposite({ exits }));
    this.#apply({ exits });
  }

  /** @param {Moves} moves */
  setMoves(moves) {
    this.map.moves = moves;
    for (const listener of this.onMoves) listener();
  }

  /** @param {GridMap} map */
  replace(map) {
    if (this.map.name) this.#remember(this.map);
    this.#apply(map);
  }

  /** Undo or redo one step. @param {Change[]} from @param {Change[]} to */
  travel(from, to) {
    const change = from.pop();
    if (!change) return false;
    to.push(this.#opposite(change));
    this.#apply(change);
    return true;
  }

  /** @param {Change} change @returns {Change} */
  #opposite(change) {
    const { costs, links } = this.map;
    if (isWholeMap(change)) return this.map;
    if (change instanceof Map)
      return new Map([...change.keys()].map((cell) => [cell, costs[cell]]));
    return {
      exits: new Map([...change.exits.keys()].map((cell) => [cell, links.get(cell) ?? []])),
    };
  }

  /** @param {Change} change */
  #apply(change) {
    this.endStroke();
    if (isWholeMap(change)) {
      this.map = change;
      for (const listener of this.onReplace) listener(change);
      return;
    }
    const edits = change instanceof Map ? change : change.exits;
    for (const [cell, value] of edits) {
      if (typeof value === "number") this.map.costs[cell] = value;
      else if (value.length) this.map.links.set(cell, value);
      else this.map.links.delete(cell);
    }
    for (const listener of this.onEdit) listener([...edits.keys()]);
  }

  /** @param {Change} change */
  #remember(change) {
    this.redos.length = 0;
    this.undos.push(change);
    const size = (/** @type {Change} */ old) =>
      isWholeMap(old) ? old.costs.length : (old instanceof Map ? old : old.exits).size;
    const cells = () => this.undos.reduce((sum, old) => sum + size(old), 0);
    while (this.undos.length > MAX_UNDO_STEPS || cells() > MAX_UNDO_CELLS) this.undos.shift();
  }
}

export const world = new World();
