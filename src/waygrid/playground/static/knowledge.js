// What the walker knows under fog. The page keeps it, so that it outlives the server.

import { input, mode } from "./dom.js";
import { flatten, gather, sameCell, world } from "./world.js";

export const [UNSEEN, SEEN, IN_VIEW] = [0, 1, 2];

class Knowledge {
  states = new Uint8Array(0); // of each cell
  /** The costs as they were last seen. @type {Map<number, number>} */ costs = new Map();
  /** Rocks that it hopes have gone, for this walk. @type {Set<number>} */ doubted = new Set();
  /** @type {Links} */ links = new Map();
  /** @type {Int32Array} */ #view = new Int32Array(0);

  /** How far the walker sees, or null if there is no fog. */
  get sight() {
    const fogged = input("fog").checked && ["walk", "build"].includes(mode());
    return fogged ? input("sight").valueAsNumber : null;
  }

  forget() {
    this.states = new Uint8Array(world.map.costs.length);
    this.#view = new Int32Array(0);
    for (const table of [this.costs, this.doubted, this.links]) table.clear();
  }

  /** Keep what it knows of the cells that outlast a resize. @param {{width: number}} old the size before */
  carryOver(old) {
    const [costs, links] = [[...this.costs], flatten(this.links)];
    const moved = (/** @type {number} */ cell) => sameCell(cell, old, world.map) ?? -1;
    this.forget();
    for (const [cell, cost] of costs.filter(([cell]) => moved(cell) >= 0)) {
      this.states[moved(cell)] = SEEN;
      this.costs.set(moved(cell), cost);
    }
    const rows = links.map(([from, to, cost]) => [moved(from), moved(to), cost]);
    this.links = gather(rows.filter((row) => !row.includes(-1)));
  }

  /** @param {import("./pilot.js").Tick} tick */
  learn({ view, costs, doubted }) {
    if (!view || !costs) return;
    for (const cell of this.#view) this.states[cell] = SEEN;
    for (const cell of doubted ?? []) this.doubted.add(cell);
    this.#view = view;
    view.forEach((cell, i) => {
      this.states[cell] = IN_VIEW;
      this.costs.set(cell, costs[i]);
      this.doubted.delete(cell);
      const exits = world.map.links.get(cell);
      if (exits) this.links.set(cell, exits);
      else this.links.delete(cell);
    });
  }

  /** In the form that walking.py recalls. */
  packed() {
    const cells = Int32Array.from(this.costs.keys()).filter((cell) => !this.doubted.has(cell));
    const costs = Float64Array.from(cells, (cell) => this.costs.get(cell) ?? 1);
    return { links: flatten(this.links), parts: [costs, cells] };
  }
}

export const knowledge = new Knowledge();
