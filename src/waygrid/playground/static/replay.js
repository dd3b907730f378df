// A recorded search (see recording.py), indexed so that any moment can be shown at once.
//
// Time t means "after t trips". Past the last trip, time counts the steps of path reconstruction,
// which follows the parents back from the goal.

import { lattice } from "./lattice.js";
import { world } from "./world.js";

/**
 * @typedef {Route & {
 *   taken: Int32Array, firstEvent: Int32Array, eventCell: Int32Array, eventReason: Uint8Array,
 *   eventCost: Float64Array, eventHeuristic: Float64Array, reasons: string[],
 *   startHeuristic: Float64Array}} Recording
 *
 * @typedef {object} Way how the search has reached a cell
 * @property {number} time
 * @property {number} serial counts up through the search
 * @property {number} cost
 * @property {number} heuristic NaN if the search has none
 * @property {number} parent
 *
 * @typedef {object} Moment
 * @property {number} time
 * @property {number | null} event a place in that trip's events, or null for the whole trip
 */

export const [UNREACHED, FRONTIER, TAKEN] = [0, 1, 2];

export class Replay {
  /** Every way found to each cell, the oldest first. @type {Map<number, Way[]>} */
  #ways = new Map();
  /** Every cell that reached the frontier, in the order in which it leaves. */
  #queue;
  // For each cell, a time plus 1, so that an untouched 0 means never.
  #addedAt = new Int32Array(world.map.costs.length);
  #takenAt = new Int32Array(world.map.costs.length);

  /** @param {Recording} recording @param {number} start @param {number} goal */
  constructor(recording, start, goal) {
    const { taken, firstEvent, eventCell, eventReason, eventCost, eventHeuristic } = recording;
    this.recording = recording;
    this.start = start;
    this.goal = goal;
    this.trips = taken.length;
    this.duration = this.trips + recording.steps;
    this.jumps = recording.algorithm.startsWith("jps");

    const [heuristic] = recording.startHeuristic;
    if (this.trips) this.#add(start, { time: 0, serial: -1, cost: 0, heuristic, parent: start });
    taken.forEach((parent, trip) => {
      const time = trip + 1;
      this.#takenAt[parent] ||= time + 1;
      for (let serial = firstEvent[trip]; serial < firstEvent[trip + 1]; serial++) {
        if (eventReason[serial]) continue;
        const [cost, heuristic] = [eventCost[serial], eventHeuristic[serial]];
        this.#add(eventCell[serial], { time, serial, cost, heuristic, parent });
      }
    });
    // The recording gives the order of the cells that were taken. The rest go by their priority.
    const left = [...this.#ways.keys()].filter((cell) => !this.#takenAt[cell]);
    left.sort((a, b) => this.#priority(a) - this.#priority(b));
    this.#queue = Int32Array.from([...taken, ...left]);
  }

  /** @param {number} cell @param {Way} way */
  #add(cell, way) {
    if (!this.#ways.get(cell)?.push(way)) this.#ways.set(cell, [way]);
    this.#addedAt[cell] ||= way.time + 1;
  }

  /** The least is taken first. @param {number} cell one that was reached */
  #priority(cell) {
    const { serial, cost, heuristic } = /** @type {Way} */ (this.way(cell, this.trips));
    const { algorithm } = this.recording;
    return { bfs: serial, dfs: -serial, greedy: heuristic }[algorithm] ?? cost + (heuristic || 0);
  }

  /** UNREACHED, FRONTIER or TAKEN. @param {number} cell @param {number} time */
  stage(cell, time) {
    const [added, taken] = [this.#addedAt[cell], this.#takenAt[cell]];
    if (!added || added > time + 1) return UNREACHED;
    return taken && taken <= time + 1 ? TAKEN : FRONTIER;
  }

  /** The way that the search holds to a cell at this time. @param {number} cell @param {number} time */
  way(cell, time) {
    return this.#ways.get(cell)?.findLast((way) => way.time <= time);
  }

  /** The cells on the frontier, in the order in which they will be taken. @param {number} time */
  frontier(time) {
    return this.#queue.subarray(time).filter((cell) => this.stage(cell, time) === FRONTIER);
  }

  /** The trip that ended at this time, from 1 to `trips`. @param {number} time */
  trip(time) {
    const { taken, firstEvent, eventCell, eventReason, reasons, status } = this.recording;
    const [cell, first] = [taken[time - 1], firstEvent[time - 1]];
    const neighbours = [...eventCell.subarray(first, firstEvent[time])].map((cell, i) => ({
      cell,
      reason: reasons[eventReason[first + i]],
    }));
    const added = neighbours.filter(({ reason }) => !reason).map(({ cell }) => cell);
    const skipped = neighbours.filter(({ reason }) => reason);
    const happened = {
      take: true,
      goal: cell === this.goal && status === "FOUND",
      skip: skipped.length,
      add: added.length,
    };
    const events = Object.entries(happened).flatMap(([event, did]) => (did ? [event] : []));
    return { cell, added, skipped, events };
  }

  /** What has happened by a moment: its trip, if it is in one, cut short after its event.
   * `settled` is the time whose frontier and costs stand. @param {Moment} moment */
  at({ time, event }) {
    if (time < 1 || time > this.trips) return { trip: null, settled: Math.min(time, this.trips) };
    const { cell, added, skipped, events: all } = this.trip(time);
    const events = event === null ? all : all.slice(0, event + 1);
    const trip = {
      cell,
      events,
      added: events.includes("add") ? added : [],
      skipped: events.includes("skip") ? skipped : [],
    };
    return { trip, settled: events.length < all.length ? time - 1 : time };
  }

  /** The end of the route, as far back as it has been followed, and the cost so far at each cell.
   * These are the route's own costs: a jump can pass over a cell that the search has reached by a
   * dearer way, or not at all. @param {number} time */
  followedBack(time) {
    const first = Math.max(this.duration - time, 0);
    const { cells, runningCosts } = this.recording;
    return { cells: cells.subarray(first), costs: runningCosts.subarray(first) };
  }

  /** Whether the route leaves the cells that the parents lead through, as Auto's may. */
  get isStraightened() {
    const { cells, expanded } = this.recording;
    if (!cells.length || this.trips < expanded) return false;
    const onRoute = new Set(cells);
    for (let cell = this.goal; cell !== this.start; ) {
      const { parent } = /** @type {Way} */ (this.way(cell, this.trips));
      if (!(this.jump(parent, cell) ?? [parent]).every((each) => onRoute.has(each))) return true;
      cell = parent;
    }
    return false;
  }

  /** The cells that a jump passes, both ends included, or null if this is a single step.
   * A jump has at most one bend: it goes diagonally, or with 4 moves up or down, then straight.
   * @param {number} from @param {number} to */
  jump(from, to) {
    if (!this.jumps || world.hasLink(from, to)) return null;
    const diagonals = world.map.moves.count === 8;
    const [across, down] = lattice.offset(from, to).map(Math.abs);
    if ((diagonals ? Math.max(across, down) : across + down) < 2) return null;
    const cells = [from];
    for (let cell = from; cell !== to; cells.push(cell)) {
      const dy = Math.sign(world.y(to) - world.y(cell));
      const dx = dy && !diagonals ? 0 : Math.sign(world.x(to) - world.x(cell));
      cell += dy * world.map.width + dx;
    }
    return cells;
  }
}
