// Holds a field from the engine: the cost and next step of every cell in reach.
// See pack_field in answers.py.

import { redraw } from "./board.js";
import { ask, Latest } from "./engine.js";
import { caption, report } from "./status.js";
import { world } from "./world.js";

/** @param {{cells: Int32Array, costs: Float64Array, next: Int32Array, tooSteep: Int32Array | null}} reply
 * `tooSteep` has the cells that only the limit on the grade keeps out of reach. */
function fieldOf({ cells, costs, next, tooSteep }) {
  // The place of each cell in the arrays, plus 1, so that an untouched 0 means out of reach.
  const places = new Int32Array(world.map.costs.length);
  for (let i = 0; i < cells.length; i++) places[cells[i]] = i + 1;
  return {
    cells,
    tooSteep,
    dearest: costs.reduce((most, cost) => Math.max(most, cost), 0),
    has: (/** @type {number} */ cell) => places[cell] > 0,
    cost: (/** @type {number} */ cell) => costs[places[cell] - 1],
    /** The cell itself at the source, or out of reach. @param {number} cell */
    next: (cell) => (places[cell] ? next[places[cell] - 1] : cell),
  };
}

/** @typedef {ReturnType<typeof fieldOf>} Field */

/** The latest field of one kind. The old one stays on show until the new one is in. */
export class LatestField {
  /** @type {Field | null} */ field = null;
  current = false; // whether the field is true of the map as it is now
  #asking = new Latest();

  /** @param {string} job @param {object} question @param {(field: Field) => void} use */
  ask(job, question, use) {
    this.current = false;
    this.#asking.run(
      () => ask(job, question),
      (reply) => {
        const field = fieldOf(reply);
        Object.assign(this, { field, current: true });
        use(field);
        redraw("search", "actors");
      },
      (error) => {
        this.clear();
        caption("");
        report(error);
      },
    );
  }

  clear() {
    this.#asking.cancel();
    Object.assign(this, { field: null, current: false });
    redraw("search", "actors");
  }
}
