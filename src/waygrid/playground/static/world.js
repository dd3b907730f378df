// The map, which the page owns, and its undo history. A cell is its index, y * width + x.

export const WALL = Number.POSITIVE_INFINITY;
export const MAX_SIDE = 4096;
const MAX_UNDO_STEPS = 200;
const MAX_UNDO_CELLS = 2 * MAX_SIDE ** 2;

/**
 * @typedef {object} GridMap
 * @property {string} name
 * @property {number} width
 * @property {number} height
 * @property {Float64Array<ArrayBuffer>} costs
 * @property {number | null} start where Reset puts the walker
 * @property {number | null} goal
 * @property {string} [key] the server's name for its copy, if it has one
 *
 * @typedef {GridMap | Map<number, number>} Change a whole earlier map, or some earlier costs
 */

class World {
  /** @type {GridMap} */
  map = { name: "", width: 1, height: 1, costs: new Float64Array([1]), start: 0, goal: null };
  /** @type {Change[]} */ undos = [];
  /** @type {Change[]} */ redos = [];
  /** @type {Map<number, number> | null} */ #stroke = null;
  /** @type {((cells: number[]) => void)[]} */ onEdit = [];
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

  /** @param {Change} change */
  #opposite(change) {
    if (!(change instanceof Map)) return this.map;
    return new Map([...change.keys()].map((cell) => [cell, this.map.costs[cell]]));
  }

  /** @param {Change} change */
  #apply(change) {
    this.endStroke();
    if (change instanceof Map) {
      for (const [cell, cost] of change) this.map.costs[cell] = cost;
      for (const listener of this.onEdit) listener([...change.keys()]);
    } else {
      this.map = change;
      for (const listener of this.onReplace) listener(change);
    }
  }

  /** @param {Change} change */
  #remember(change) {
    this.redos.length = 0;
    this.undos.push(change);
    const cells = () =>
      this.undos.reduce((sum, old) => sum + (old instanceof Map ? old.size : old.costs.length), 0);
    while (this.undos.length > MAX_UNDO_STEPS || cells() > MAX_UNDO_CELLS) this.undos.shift();
  }
}

export const world = new World();
