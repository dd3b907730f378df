// The walker: follows the engine's route one step at a time, and asks again when things change.

import { redraw } from "./board.js";
import { select } from "./dom.js";
import { ask, Latest } from "./engine.js";
import { report, say } from "./status.js";
import { counted, noRoute, number, place } from "./words.js";
import { WALL, world } from "./world.js";

/** Milliseconds for a step into a cell. @param {number} cost */
export const stepTime = (cost) => Math.min(Math.max(160 * cost, 40), 1600);

class Walker {
  cell = 0; // in mid-step, the cell that it is entering
  from = 0;
  progress = 1; // of the step from `from` to `cell`
  /** @type {number | null} */ goal = null;
  /** @type {number | null} */ barred = null; // a goal that it could not reach
  /** @type {import("./engine.js").Route | null} */ route = null; // null while it waits for one
  index = 0; // of `cell` in the route
  trail = { cells: [0], costs: [0], countsSteps: false };
  walking = false;
  /** @type {(() => void)[]} */ onRest = [];
  #planner = new Latest();
  #ticking = false;

  /** Where the last question was asked from. */
  get origin() {
    return this.barred === null ? this.trail.cells[0] : this.cell;
  }

  /** Stop, and stand on this cell or the nearest open one. @param {number} cell */
  put(cell) {
    this.cell = this.from = world.openNear(cell);
    this.progress = 1;
    this.goal = this.barred = null;
    this.#beginTrail();
    this.#stop();
  }

  /** @param {number} goal */
  go(goal) {
    if (goal === this.cell) {
      say(`The walker is already at ${place(goal)}.`);
      return;
    }
    this.goal = goal;
    this.barred = null;
    this.#plan((route) => {
      if (route.status !== "FOUND") return noRoute(route.status, goal);
      this.#beginTrail();
      return `Walking to ${place(goal)}: ${counted(route.steps, "step")}, cost ${number(route.cost)}.`;
    });
  }

  /** The map or the rules have changed. */
  reconsider() {
    const { goal } = this;
    this.barred = null;
    if (world.map.costs[this.cell] === WALL)
      this.put(this.cell); // an undo buried it
    else if (this.walking && goal !== null && this.route === null) this.#plan(this.#announce);
    else if (this.walking && goal !== null) {
      this.#plan((route) =>
        route.status === "FOUND"
          ? `Replanned: ${counted(route.steps, "step")} left to ${place(goal)}.`
          : `The walker is cut off from ${place(goal)}.`,
      );
    }
    redraw("actors");
  }

  /** @type {(route: import("./engine.js").Route) => string} */
  #announce = () => "";

  /** No new step starts until the answer is in. @param {(route: import("./engine.js").Route) => string} announce */
  #plan(announce) {
    this.#announce = announce;
    this.walking = true;
    this.route = null;
    this.#planner.run(
      () => ask("route", { start: this.cell, goal: this.goal }),
      (route) => {
        say(announce(route));
        if (route.status === "FOUND") {
          Object.assign(this, { route, index: 0 });
          this.#animate();
        } else {
          this.barred = this.goal;
          this.#stop();
        }
      },
      (error) => {
        report(error);
        this.#stop();
      },
    );
  }

  #beginTrail() {
    this.trail = {
      cells: [this.cell],
      costs: [0],
      countsSteps: select("algorithm").value === "bfs",
    };
  }

  #stop() {
    this.#planner.cancel();
    this.walking = false;
    this.route = null;
    redraw("actors");
    for (const listener of this.onRest) listener();
  }

  #animate() {
    if (this.#ticking) return;
    this.#ticking = true;
    let last = performance.now();
    const tick = () => {
      const now = performance.now();
      this.#spend((now - last) * Number(select("speed").value));
      last = now;
      redraw("actors");
      this.#ticking = this.route !== null || this.progress < 1;
      if (this.#ticking) requestAnimationFrame(tick);
    };
    tick();
  }

  /** @param {number} time in milliseconds */
  #spend(time) {
    for (let left = time; ; ) {
      const duration = stepTime(world.map.costs[this.cell]);
      const needed = (1 - this.progress) * duration;
      this.progress = Math.min(this.progress + left / duration, 1);
      left = Math.max(left - needed, 0);
      const { route, trail } = this;
      if (this.progress < 1 || !route) return;
      const spent = trail.costs[trail.costs.length - 1];
      if (this.index === route.steps) {
        say(
          `Reached ${place(this.cell)} in ${counted(trail.cells.length - 1, "step")} for a cost of ${number(spent)}.`,
        );
        this.#stop();
        return;
      }
      const next = ++this.index;
      Object.assign(this, { from: this.cell, cell: route.cells[next], progress: 0 });
      trail.cells.push(this.cell);
      trail.costs.push(spent + route.running[next] - route.running[next - 1]);
    }
  }
}

export const walker = new Walker();
world.onEdit.push(() => walker.reconsider());
world.onReplace.push((map) => {
  walker.put(map.start ?? (map.height >> 1) * map.width + (map.width >> 1));
  map.start = walker.cell;
  walker.goal = map.goal;
});
