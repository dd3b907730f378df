// The map on the screen, which the page owns: its edits, their undo history, and who is told of
// them. A cell is its index, y * width + x.

export const WALL = Number.POSITIVE_INFINITY;
export const MAX_SIDE = 4096;
export const MAX_UNDO_STEPS = 200;
const MAX_UNDO_CELLS = 2 * MAX_SIDE ** 2;

/**
 * @typedef {Map<number, number[][]>} Links from a cell to its exits, each [cell, cost]. A list of
 *   exits is never changed, only replaced.
 *
 * @typedef {object} GridMap
 * @property {string} id its name in the browser's database
 * @property {string} name
 * @property {number} width
 * @property {number} height
 * @property {Float64Array<ArrayBuffer>} costs
 * @property {Moves} moves
 * @property {Moves} [ownMoves] those that it came with, which the picker can go back to
 * @property {Links} links
 * @property {number[]} portalOrder the portals that were placed by hand, oldest first, which
 *   gives them their letters (see portals.js)
 * @property {number[][]} blocks each [from, to]
 * @property {{surface?: string} | null} placement the fields of a `wg.Placement`
 * @property {Float64Array<ArrayBuffer> | null} heights in metres. With them, the costs are friction.
 * @property {{slope: string, maxGrade: number | null, cellSize: number} | null} elevation
 * @property {number | null} start where Reset puts the walker
 * @property {number | null} goal the one that the map came with
 * @property {import("./question.js").Question} question
 * @property {number} walkerAt where the walker stands, for Undo to put it back
 * @property {Change[]} undos
 * @property {Change[]} redos
 * @property {boolean} edited whether it holds work that is nowhere else
 * @property {string} [key] the server's name for its copy, if it has one
 *
 * One step of a map's history is the earlier costs of some cells, their earlier exits, the earlier
 * values of some of the map's fields, or the map that was on the screen before (see recent.js).
 * @typedef {Map<number, number> | {exits: Links} | {fields: Partial<GridMap>}} Edit
 * @typedef {Edit | {mapId: string}} Change
 */

/** The usual moves, with the fields of a `wg.Moves`. */
export const SQUARES = {
  count: 4,
  corners: "never",
  diagonal: Math.SQRT2,
  charge: "enter",
  wrap: "",
  kind: /** @type {"square" | "hex" | "staggered" | "custom"} */ ("square"),
  layout: /** @type {string | null} */ (null),
  steps: /** @type {number[][]} */ ([]),
  jump: false,
};

/** Each link as [from, to, cost]. @param {Links} links @param {Iterable<number>} cells that they leave */
export const flatten = (links, cells = links.keys()) =>
  [...cells].flatMap((from) => (links.get(from) ?? []).map((exit) => [from, ...exit]));

/** The opposite of `flatten`. @param {number[][]} rows @returns {Links} */
export function gather(rows) {
  const links = new Map();
  for (const [from, ...exit] of rows) {
    if (!links.get(from)?.push(exit)) links.set(from, [exit]);
  }
  return links;
}

/** A cell's index once its map has another size, or null if it is then beyond the edge.
 * @param {number} cell @param {{width: number}} from @param {{width: number, height: number}} to */
export function sameCell(cell, from, to) {
  const [x, y] = [cell % from.width, Math.floor(cell / from.width)];
  return x < to.width && y < to.height ? y * to.width + x : null;
}

/** @param {Change} change */
export function cellsIn(change) {
  if (change instanceof Map) return change.size;
  if ("exits" in change) return change.exits.size;
  return "fields" in change ? (change.fields.costs?.length ?? 0) : 0;
}

/** To the engine, a cell that has no height is a wall, whatever its cost.
 * @param {Pick<GridMap, "heights">} map @param {number} cell */
export const lacksHeight = ({ heights }, cell) => heights !== null && Number.isNaN(heights[cell]);

/** Add a step to a map's history. @param {GridMap} map @param {Change} change */
export function addStep(map, change) {
  const { undos } = Object.assign(map, { redos: [] });
  undos.push(change);
  const cells = () => undos.reduce((sum, old) => sum + cellsIn(old), 0);
  while (undos.length > MAX_UNDO_STEPS || cells() > MAX_UNDO_CELLS) undos.shift();
}

/** A map with no history, which asks its own question. Missing parts are those of open ground.
 * @param {Partial<GridMap> & {width: number, height: number}} parts @returns {GridMap} */
export function newMap(parts) {
  const { width, height, start = null, goal = null } = parts;
  const middle = (height >> 1) * width + (width >> 1);
  return {
    name: "",
    moves: SQUARES,
    links: new Map(),
    portalOrder: [],
    blocks: [],
    placement: null,
    heights: null,
    elevation: null,
    ...parts,
    costs: parts.costs ?? new Float64Array(width * height).fill(1),
    start,
    goal,
    id: crypto.randomUUID(),
    question: { start: start ?? middle, goal, algorithm: "auto" },
    walkerAt: start ?? middle,
    undos: [],
    redos: [],
    edited: false,
  };
}

class World {
  /** Until the first map is open, it is one that has no name. */
  map = newMap({ width: 1, height: 1 });
  /** @type {Map<number, number> | null} */ #stroke = null;
  /** @type {((cells: number[]) => void)[]} */ onEdit = [];
  /** @type {(() => void)[]} */ onMoves = [];
  /** Told when the walker is given a new start. @type {(() => void)[]} */ onStart = [];
  /** Told of another map, or of a new size, which keeps the id.
   * @type {((map: GridMap, old: GridMap) => void)[]} */ onReplace = [];
  /** Told as an edit begins, or is undone or redone. @type {(() => void)[]} */ onStep = [];

  /** @param {() => void} listener to tell of an edit, new moves, a new start or another map */
  onAnyChange(listener) {
    for (const listeners of [this.onEdit, this.onMoves, this.onStart, this.onReplace])
      listeners.push(listener);
  }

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

  /** Give the map new moves, a new start or a new size. Returns a way to take that back as if it
   * had never been, unless there has been another edit since. @param {Partial<GridMap>} fields */
  change(fields) {
    const [{ redos, edited }, before] = [this.map, this.#opposite({ fields })];
    this.#remember(before);
    if (fields.moves) this.map.edited = edited; // to try other rules is no work to keep for ever
    this.#apply({ fields });
    return () => {
      if (this.map.undos.at(-1) !== before) return;
      this.travel("undos", "redos");
      this.map.redos = redos;
    };
  }

  /** For another map, only recent.js calls this, so that none is replaced before it is kept.
   * @param {GridMap} map */
  replace(map) {
    const old = this.map;
    this.endStroke();
    this.map = map;
    for (const listener of this.onReplace) listener(map, old);
  }

  /** Undo or redo the last step of a list, which must be an edit.
   * @param {"undos" | "redos"} from @param {"undos" | "redos"} to */
  travel(from, to) {
    const edit = /** @type {Edit} */ (this.map[from].pop());
    this.map[to].push(this.#opposite(edit));
    for (const listener of this.onStep) listener();
    this.#apply(edit);
  }

  /** @param {Edit} edit @returns {Edit} */
  #opposite(edit) {
    const { costs, links } = this.map;
    if (edit instanceof Map) return new Map([...edit.keys()].map((cell) => [cell, costs[cell]]));
    if ("exits" in edit)
      return {
        exits: new Map([...edit.exits.keys()].map((cell) => [cell, links.get(cell) ?? []])),
      };
    const present = Object.entries(this.map).filter(([name]) => name in edit.fields);
    return { fields: Object.fromEntries(present) };
  }

  /** @param {Edit} edit */
  #apply(edit) {
    this.endStroke();
    if ("fields" in edit) return this.#applyFields(edit.fields);
    const edits = edit instanceof Map ? edit : edit.exits;
    for (const [cell, value] of edits) {
      if (typeof value === "number")
        this.map.costs[cell] = lacksHeight(this.map, cell) ? WALL : value;
      else if (value.length) this.map.links.set(cell, value);
      else this.map.links.delete(cell);
    }
    for (const listener of this.onEdit) listener([...edits.keys()]);
  }

  /** @param {Partial<GridMap>} fields */
  #applyFields(fields) {
    // A new size is a new object, so that requests and writes under way keep to the old cells.
    if (fields.costs) return this.replace({ ...this.map, ...fields, key: undefined });
    Object.assign(this.map, fields);
    for (const listener of fields.moves ? this.onMoves : this.onStart) listener();
  }

  /** @param {Edit} edit */
  #remember(edit) {
    addStep(this.map, edit);
    this.map.edited = true;
    for (const listener of this.onStep) listener();
  }
}

export const world = new World();
