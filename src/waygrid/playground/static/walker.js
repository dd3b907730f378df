// The walker: takes the steps that the navigator confirms, a short batch at a time.

import { algorithm, showPick } from "./algorithms.js";
import { redraw } from "./board.js";
import { camera } from "./camera.js";
import { mode, select } from "./dom.js";
import { mover } from "./drawing.js";
import { Latest, onServerBack, ServerGone } from "./engine.js";
import { knowledge } from "./knowledge.js";
import { lattice } from "./lattice.js";
import { askTicks, dismiss, reach } from "./pilot.js";
import { keepStartOpen, setQuestion } from "./question.js";
import { isSaying, keepSaying, report, retract, say } from "./status.js";
import { aCostOf, counted, noRoute, place, priced } from "./words.js";
import { WALL, world } from "./world.js";

/** @typedef {import("./pilot.js").Tick} Tick */

const MAX_CATCH_UP = 100; // milliseconds of waiting for the server that it makes up for
const MIN_LEAP = 400;

/** Milliseconds for a step into a cell. @param {number} cost */
export const stepTime = (cost) => Math.min(Math.max(160 * cost, 40), 1600);
const speed = () => Number(select("speed").value);

/** Under fog, a sentence about a route is only what the walker believes. @param {string} sentence */
export const believed = (sentence) =>
  knowledge.sight === null ? sentence : sentence.replace(/\.$/, ", as far as it knows.");

class Walker {
  cell = 0; // in mid-step, the cell that it is entering
  from = 0;
  progress = 1; // of the step from `from` to `cell`
  leaping = false;
  /** @type {number | null} */ goal = null; // where it was last sent
  /** @type {number | null} */ barred = null; // a goal that it could not reach
  /** @type {Int32Array | null} */ plan = null; // from `cell` on; null until it has set out
  /** @type {Int32Array | null} */ dropped = null; // the plan that it last gave up
  trail = { cells: [0], costs: [0], countsSteps: false, replans: /** @type {number[]} */ ([]) };
  walking = false;
  /** @type {(() => void)[]} */ onRest = [];
  /** @type {Tick[]} */ #ticks = []; // the first is at `cell`, and has been taken in
  /** @type {Set<number> | null} */ #editedSinceAsking = null;
  #planner = new Latest();
  #ticking = false;
  #duration = 1; // of this step
  #owed = 0;
  #whyBarred = "";
  #arrival = "";

  /** Stop, and stand on this cell or the nearest open one. @param {number} cell */
  put(cell) {
    this.cell = this.from = world.map.walkerAt = world.openNear(cell);
    this.goal = this.barred = null;
    this.#beginTrail();
    this.halt();
  }

  /** The same, but it also forgets what it has seen. @param {number} cell */
  reset(cell) {
    knowledge.forget();
    this.put(cell);
  }

  /** A walk keeps the algorithm that it set out with. Any other question takes the picker's. */
  applyAlgorithmPicker() {
    const isShown = ["walk", "build"].includes(mode());
    if (isShown && !this.walking && this.trail.cells.length === 1)
      setQuestion({ algorithm: algorithm() });
  }

  /** Stop where it stands, and keep its trail. */
  halt() {
    this.progress = 1;
    this.#stop();
    this.rethink();
  }

  forget() {
    knowledge.forget();
    dismiss();
    this.rethink();
  }

  /** @param {number} goal */
  go(goal) {
    // Setting out afresh for the same goal, as on a double click, would lose the steps so far.
    if (goal === this.goal && this.walking) return;
    if (goal === this.cell) {
      if (this.walking) this.#cutShort();
      else if (goal !== this.goal || !isSaying(this.#arrival))
        say(`The walker is already at ${place(goal)}.`);
      return;
    }
    this.#endDoubts();
    camera.following = true;
    Object.assign(this, { goal, barred: null, plan: null, walking: true });
    this.#ask(true);
  }

  /** End the walk on the cell that it is entering. */
  #cutShort() {
    this.goal = this.cell;
    if (this.trail.cells.length > 1) setQuestion({ goal: this.cell });
    this.#arrive();
    this.rethink();
  }

  /** The rules have changed. */
  rethink() {
    this.#unbar();
    this.#refresh();
  }

  #unbar() {
    this.barred = null;
    retract(this.#whyBarred);
  }

  #refresh() {
    if (this.walking || knowledge.sight !== null) this.#ask(true);
    else this.#planner.cancel();
    redraw("search", "actors");
  }

  /** @param {number[]} cells that were edited */
  reconsider(cells) {
    // More rock opens no way, so "cut off" stands through the rest of the stroke that caused it.
    if (cells.some((cell) => world.map.costs[cell] !== WALL)) this.#unbar();
    if (world.map.costs[this.cell] === WALL)
      this.put(this.cell); // an undo buried it
    else if (!this.walking) this.#refresh();
    else if (this.#editedSinceAsking) for (const cell of cells) this.#editedSinceAsking.add(cell);
    else if (this.#withdraw(new Set(cells)) === 0) this.#ask(!this.plan);
    keepStartOpen(this.trail.cells);
    redraw("actors");
  }

  /** No step stands once the walker could have seen an edit. Returns the first such tick's place.
   * @param {Set<number>} edited */
  #withdraw(edited) {
    const first = this.#ticks.findIndex(({ view }) =>
      view ? view.some((cell) => edited.has(cell)) : edited.size,
    );
    if (first >= 0) {
      this.#ticks[first].stale = true;
      this.#ticks.length = first + 1;
    }
    return first;
  }

  /** No new step starts until the answer is in. At rest, it only looks round. @param {boolean} newPlan */
  #ask(newPlan) {
    const [start, edited] = [this.cell, new Set()];
    const goal = (this.walking ? this.goal : null) ?? start;
    const picked = this.walking && !this.plan;
    this.#ticks = [];
    this.#editedSinceAsking = edited;
    this.#planner.run(
      () => askTicks({ start, goal, newPlan, picked, ticks: Math.ceil(speed() / 2) }),
      (ticks) => {
        this.#ticks = ticks;
        this.#editedSinceAsking = null;
        this.#withdraw(edited);
        this.#look();
        this.#animate();
      },
      (error) => {
        report(error);
        if (!(error instanceof ServerGone)) this.#stop(); // else it waits, and then carries on
      },
    );
  }

  /** Take in the tick for the cell that the walker is on. */
  #look() {
    const [tick] = this.#ticks;
    if (!tick) return this.#ask(false);
    reach(tick);
    if (tick.view) redraw("search");
    if (!this.walking) this.#ticks = [];
    else if (tick.stale) this.#ask(!this.plan || Boolean(tick.plan));
    else if (tick.next === null && tick.status !== "ARRIVED") this.#giveUp(tick);
    else if (tick.plan) this.#adopt(tick.plan, tick);
  }

  /** @param {Int32Array} plan @param {Tick} tick */
  #adopt(plan, { planCost: cost, algorithm: used }) {
    showPick(used);
    const old = this.plan;
    const [end, steps] = [place(plan[plan.length - 1]), counted(plan.length - 1, "step")];
    this.plan = plan;
    if (!old) {
      this.#beginTrail();
      setQuestion({ start: this.cell, goal: this.goal, algorithm: algorithm() });
      keepSaying(believed(`Walking to ${end}: ${steps}, ${priced(cost)}.`));
    } else if (old.length !== plan.length || old.some((cell, i) => cell !== plan[i])) {
      this.dropped = old;
      this.trail.replans.push(this.cell);
      keepSaying(`Replanned: ${steps} left to ${end}.`);
    } else if (isSaying("")) keepSaying(`Walking on: ${steps} left to ${end}.`);
  }

  /** @param {Tick} tick */
  #giveUp({ status, refusal }) {
    const goal = this.goal ?? this.cell;
    const cutOff = this.plan && (status !== "GOAL_BLOCKED" || knowledge.sight === null);
    const because = status === "TOO_STEEP" ? ": every way there is too steep" : "";
    const reason = cutOff ? `The walker is cut off from ${place(goal)}${because}.` : null;
    this.#whyBarred = refusal ?? reason ?? believed(noRoute(status, goal));
    keepSaying(this.#whyBarred);
    if (!refusal) this.barred = goal;
    this.#stop();
  }

  #arrive() {
    const { cells, costs, replans } = this.trail;
    const replanned = replans.length ? ` It replanned ${counted(replans.length, "time")}.` : "";
    this.#arrival = `Reached ${place(this.cell)} in ${counted(cells.length - 1, "step")} for ${aCostOf(costs[costs.length - 1])}.${replanned}`;
    keepSaying(this.#arrival);
    this.#stop();
  }

  #beginTrail() {
    const countsSteps = algorithm() === "bfs";
    this.trail = { cells: [this.cell], costs: [0], countsSteps, replans: [] };
    this.dropped = null;
    this.#owed = 0;
  }

  /** A walker with no way left doubts the rocks that it only remembers, but for one walk alone. */
  #endDoubts() {
    if (knowledge.doubted.size) redraw("search");
    knowledge.doubted.clear();
    dismiss();
  }

  #stop() {
    this.#endDoubts();
    this.#planner.cancel();
    this.#ticks = [];
    this.walking = false;
    this.plan = this.dropped = this.#editedSinceAsking = null;
    redraw("actors");
    for (const listener of this.onRest) listener();
  }

  #animate() {
    if (this.#ticking) return;
    this.#ticking = true;
    let last = performance.now();
    const frame = () => {
      const [now, moving] = [performance.now(), this.walking || this.progress < 1];
      const left = this.#spend((now - last) * speed() + this.#owed);
      this.#owed = Math.min(left, MAX_CATCH_UP * speed());
      last = now;
      if (moving) camera.follow(mover(this.from, this.cell, this.progress, this.leaping).middle);
      redraw("actors");
      this.#ticking = this.walking || this.progress < 1;
      if (this.#ticking) requestAnimationFrame(frame);
    };
    frame();
  }

  /** Returns the time that it could not use. @param {number} time in milliseconds */
  #spend(time) {
    for (let left = time; ; ) {
      const needed = (1 - this.progress) * this.#duration;
      this.progress = Math.min(this.progress + left / this.#duration, 1);
      left = Math.max(left - needed, 0);
      const [tick] = this.#ticks;
      if (this.progress < 1 || !tick) return left;
      if (tick.next === null) this.#arrive();
      else this.#step(tick.next, tick.price);
    }
  }

  /** @param {number} cell @param {number} price */
  #step(cell, price) {
    const { cells, costs } = this.trail;
    const leaping = lattice.isLeap(this.cell, cell);
    const time = stepTime(world.hasLink(this.cell, cell) ? price : world.map.costs[cell]);
    this.#duration = leaping ? Math.max(time, MIN_LEAP) : time;
    Object.assign(this, { from: this.cell, cell, progress: 0, leaping });
    world.map.walkerAt = cell;
    cells.push(cell);
    costs.push(costs[costs.length - 1] + price);
    this.plan = this.plan?.subarray(1) ?? null;
    this.#ticks.shift();
    this.#look();
  }
}

export const walker = new Walker();
world.onEdit.push((cells) => walker.reconsider(cells));
world.onMoves.push(() => walker.rethink());
world.onStart.push(() => {
  walker.put(world.map.walkerAt);
  walker.applyAlgorithmPicker();
  camera.reveal(walker.cell);
});
world.onReplace.push((map, old) => {
  if (map.id !== old.id) return walker.reset(map.question.start);
  knowledge.carryOver(old);
  walker.put(map.walkerAt);
  walker.applyAlgorithmPicker();
});
onServerBack.push(() => walker.rethink());
