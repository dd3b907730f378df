// The chicks of Flow mode. The page holds their cells, and the engine moves them a tick at a time.
// See flocks.py.

import { redraw } from "./board.js";
import { camera } from "./camera.js";
import { element, input } from "./dom.js";
import { figure, mover } from "./drawing.js";
import { ask, Latest } from "./engine.js";
import { lattice } from "./lattice.js";
import { drawChick } from "./marks.js";
import { report } from "./status.js";
import { counted, number } from "./words.js";
import { WALL, world } from "./world.js";

const TICK = 240; // milliseconds, whatever the ground costs
const ASK_AT = 0.7; // of the way through a tick, so that the next is there when it ends
const FLOCKS = ["#ffe066", "#8fd0ff"];

/** @typedef {{cells: number[], arrived: number, cutOff: number}} Tick */

class Crowd {
  /** Each chick is on its way between these. @type {number[]} */ from = [];
  /** @type {number[]} */ cells = [];
  /** One for each flock. The chicks take turns. @type {number[]} */ goals = [];
  progress = 1;
  arrived = 0;
  /** Whether no more ticks are needed until something changes. */ still = true;
  /** @type {Tick | null} */ #next = null;
  #waiting = false;
  #size = 0; // that was asked for
  #asking = new Latest();

  /** Stand still, and forget any tick that was asked for. */
  halt() {
    this.#asking.cancel();
    this.#next = null;
    this.#waiting = false;
    this.still = true;
  }

  clear() {
    this.halt();
    Object.assign(this, { from: [], cells: [], progress: 1 });
    this.dropCount();
  }

  /** The count was of other goals, or of another map. */
  dropCount() {
    this.arrived = 0;
    element("crowd-count").textContent = "";
  }

  /** Show the count, and why the crowd is not as it was asked to be. @param {string[]} sentences */
  #showCount(...sentences) {
    const [{ length }, [first, second]] = [this.cells, this.goals];
    if (length < this.#size)
      sentences.push(`There is room for only ${length} of the ${this.#size}.`);
    if (first === second)
      sentences.push("Both flocks go to the fox: pick another cell to part them.");
    element("crowd-count").textContent = sentences.filter(Boolean).join(" ");
  }

  /** Set off for these goals, once those under a rock have stepped aside and any missing have hatched.
   * @param {number[]} goals @param {number} size @param {() => void} then */
  muster(goals, size, then) {
    this.halt();
    this.dropCount();
    this.goals = goals;
    this.#size = size;
    const setOff = () => {
      this.#showCount(`${counted(this.cells.length, "chick")}.`);
      this.still = !this.cells.length;
      then();
    };
    if (size === this.cells.length && this.cells.every((cell) => world.map.costs[cell] !== WALL))
      return setOff();
    this.#asking.run(
      () => ask("hatch", { cells: this.cells, goals, size }),
      (/** @type {{cells: number[]}} */ { cells }) => {
        this.from = cells.map((cell, i) => (cell === this.cells[i] ? this.from[i] : cell));
        this.cells = cells;
        redraw("actors");
        setOff();
      },
    );
  }

  /** Returns whether there is more to come. @param {number} time in milliseconds */
  advance(time) {
    this.progress = Math.min(this.progress + time / TICK, 1);
    if (this.progress === 1 && this.#next) this.#begin(this.#next);
    if (this.progress >= ASK_AT && !this.still && !this.#waiting) this.#askForTick();
    return !this.still || this.progress < 1;
  }

  #askForTick() {
    const question = { cells: this.cells, goals: this.goals, alone: !input("cooperate").checked };
    this.#waiting = true;
    this.#asking.run(
      () => ask("crowd", question),
      (/** @type {Tick} */ tick) => {
        this.#next = tick;
      },
      (error) => {
        this.halt();
        report(error);
      },
    );
  }

  /** @param {Tick} tick */
  #begin({ cells, arrived, cutOff }) {
    const moved = cells.some((cell, i) => cell !== this.cells[i]);
    const onTheWay = cells.length - arrived - cutOff;
    const jammed = !moved && onTheWay > 0 && !input("cooperate").checked;
    Object.assign(this, { from: this.cells, cells, progress: 0, arrived });
    this.#next = null;
    this.#waiting = false;
    this.still = jammed || (!moved && !onTheWay);
    const barrier =
      (world.map.elevation?.maxGrade ?? null) === null ? "Walled off" : "Walled off, or too steep";
    this.#showCount(
      `Arrived: ${number(arrived)} of ${number(cells.length)}.`,
      cutOff ? `${barrier}: ${number(cutOff)}.` : "",
      jammed ? `Stuck: ${number(onTheWay)}.` : "",
    );
  }

  /** @param {Pen} g */
  draw(g) {
    const size = Math.max(camera.size * 0.86, 12);
    this.cells.forEach((cell, i) => {
      const from = this.from[i];
      if (!camera.shows(from) && !camera.shows(cell)) return;
      const leaping = from !== cell && lattice.isLeap(from, cell);
      const { middle, scale, look, hop } = mover(from, cell, this.progress, leaping);
      const [lift, down] = [from === cell ? 0 : hop, FLOCKS[i % this.goals.length]];
      figure(g, middle, (pen) => drawChick(pen, look[0], lift, down), size * scale);
    });
  }
}

export const crowd = new Crowd();
