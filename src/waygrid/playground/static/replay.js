// A recorded search (see recording.py), indexed so that any moment can be shown at once.
// Time t means "after t trips". Past the last trip, time counts steps of the walk back.

import { world } from "./world.js";

/**
 * @typedef {import("./engine.js").Route & {
 *   taken: Int32Array, firstEvent: Int32Array, eventCell: Int32Array, eventReason: Uint8Array,
 *   eventCost: Float64Array, eventEstimate: Float64Array, reasons: string[],
 *   startEstimate: Float64Array}} Recording
 * @typedef {{time: number, cost: number, estimate: number, parent: number}} Way
 */

export class Replay {
  /** Every way found to each cell, in the cells' order of arrival. @type {Map<number, Way[]>} */
  #ways = new Map();

  /** @param {Recording} recording @param {number} start @param {number} goal */
  constructor(recording, start, goal) {
    const { taken, firstEvent, eventCell, eventReason, eventCost, eventEstimate } = recording;
    this.recording = recording;
    this.goal = goal;
    this.trips = taken.length;
    this.duration = this.trips + recording.steps;
    // Each is the time plus 1, so that an untouched 0 means never.
    this.addedAt = new Int32Array(world.map.costs.length);
    this.takenAt = new Int32Array(world.map.costs.length);
    this.addedAt[start] = 1;
    this.#ways.set(start, [
      { time: 0, cost: 0, estimate: recording.startEstimate[0], parent: start },
    ]);
    taken.forEach((parent, trip) => {
      this.takenAt[parent] = trip + 2;
      for (let event = firstEvent[trip]; event < firstEvent[trip + 1]; event++) {
        if (eventReason[event]) continue;
        const cell = eventCell[event];
        const way = {
          time: trip + 1,
          cost: eventCost[event],
          estimate: eventEstimate[event],
          parent,
        };
        if (this.addedAt[cell]) this.#ways.get(cell)?.push(way);
        else this.#ways.set(cell, [way]);
        this.addedAt[cell] ||= trip + 2;
      }
    });
    this.arrivals = Int32Array.from(this.#ways.keys());
  }

  /** 0 if unseen, 1 on the frontier, 2 taken. @param {number} cell @param {number} time */
  stage(cell, time) {
    const added = this.addedAt[cell];
    if (!added || added > time + 1) return 0;
    return this.takenAt[cell] && this.takenAt[cell] <= time + 1 ? 2 : 1;
  }

  /** @param {number} cell @param {number} time */
  way(cell, time) {
    return this.#ways.get(cell)?.findLast((way) => way.time <= time);
  }

  /** @param {number} time */
  frontier(time) {
    return this.arrivals.filter((cell) => this.stage(cell, time) === 1);
  }

  /** The trip that ended at this time, from 1 to `trips`. @param {number} time */
  trip(time) {
    const { taken, firstEvent, eventCell, eventReason, reasons } = this.recording;
    const first = firstEvent[time - 1];
    const events = [...eventCell.subarray(first, firstEvent[time])].map((cell, i) => ({
      cell,
      reason: reasons[eventReason[first + i]],
    }));
    return {
      cell: taken[time - 1],
      added: events.filter(({ reason }) => !reason).map(({ cell }) => cell),
      skipped: events.filter(({ reason }) => reason),
    };
  }

  /** The end of the route, as far as the walk back has got. @param {number} time */
  walkedBack(time) {
    return this.recording.cells.subarray(Math.max(this.duration - time, 0));
  }
}
