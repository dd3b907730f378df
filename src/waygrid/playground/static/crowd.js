// The chicks of Flow mode. The page holds their cells, and the engine moves them a tick at a time.
// See flocks.py.

import { redraw } from "./board.js";
import { camera } from "./camera.js";
import { element, input } from "./dom.js";
import { between, figure, mover } from "./drawing.js";
import { ask, Latest } from "./engine.js";
import { lattice } from "./lattice.js";
import { drawChick } from "./marks.js";
import { crowdNews, report } from "./status.js";
import { counted, number } from "./words.js";
import { WALL, world } from "./world.js";

const TICK = 240; // milliseconds, for a step on ordinary ground
const ASK_AT = 0.7; // of the way through a tick, so that the next is there when it ends
const FLOCKS = ["#ffe066", "#8fd0ff"];
const STUCK = "Some chicks are stuck: others are in their way.";
const STUCK_FOR = 8; // ticks after the last is freed, so that a brief shuffle is not news

/** @typedef {{cells: number[], wading: number[][], arrived: number, cutOff: number, stuck: number}} Tick */
/** @typedef {Map<number, number[]>} Wading For each chick in a slow step, its end and the share that is done. */

/** Where a chick is on the screen. @param {number} cell @param {number[]} step */
function spot(cell, [end, share] = [cell, 0]) {
  const middle = camera.middleOf(cell);
  return !share || lattice.isLeap(cell, end)
    ? middle
    : between(middle, camera.middleOf(end), share);
}

class Crowd {
  /** Each chick is on its way between these. @type {number[]} */ from = [];
  /** @type {number[]} */ cells = [];
  /** How far they are beyond `from`. @type {Wading} */ waded = new Map();
  /** And beyond `cells`. @type {Wading} */ wading = new Map();
  /** One for each flock. The chicks take turns. @type {number[]} */ goals = [];
  progress = 1;
  arrived = 0;
  /** Whether no more ticks are needed until something changes. */ still = true;
  /** @type {Tick | null} */ #next = null;
  #waiting = false;
  #stuckFor = 0; // more ticks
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
    Object.assign(this, { from: [], cells: [], waded: new Map(), wading: new Map(), progress: 1 });
    this.dropCount();
  }

  /** The count was of other goals, or of another map. */
  dropCount() {
    this.arrived = 0;
    element("crowd-count").textContent = "";
    this.#stuckFor = 0;
    crowdNews("");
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
        for (const steps of [this.waded, this.wading])
          for (const i of steps.keys()) if (cells[i] !== this.cells[i]) steps.delete(i);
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
  #begin({ cells, wading, arrived, cutOff, stuck }) {
    const moved = wading.length > 0 || cells.some((cell, i) => cell !== this.cells[i]);
    const onTheWay = cells.length - arrived - cutOff;
    const jammed = stuck > 0 && !input("cooperate").checked; // a real crowd goes on trying
    Object.assign(this, { from: this.cells, cells, progress: 0, arrived });
    this.waded = this.wading;
    this.wading = new Map(wading.map(([chick, ...step]) => [chick, step]));
    this.#next = null;
    this.#waiting = false;
    this.still = jammed || (!moved && !onTheWay);
    const barrier =
      (world.map.elevation?.maxGrade ?? null) === null ? "Walled off" : "Walled off, or too steep";
    this.#showCount(
      `Arrived: ${number(arrived)} of ${number(cells.length)}.`,
      cutOff ? `${barrier}: ${number(cutOff)}.` : "",
      stuck ? `Stuck: ${number(stuck)}.` : "",
    );
    this.#stuckFor = stuck ? STUCK_FOR : Math.max(this.#stuckFor - 1, 0);
    crowdNews(this.#stuckFor && onTheWay ? STUCK : "");
  }

  /** @param {Pen} g */
  draw(g) {
    const size = Math.max(camera.size * 0.86, 12);
    this.cells.forEach((cell, i) => {
      const from = this.from[i];
      if (!camera.shows(from) && !camera.shows(cell)) return;
      const leaping = from !== cell && lattice.isLeap(from, cell);
      const ends = [spot(from, this.waded.get(i)), spot(cell, this.wading.get(i))];
      const { middle, scale, look, hop } = mover(from, cell, this.progress, leaping, ends);
      const lift = from === cell || this.waded.has(i) ? 0 : hop;
      const down = FLOCKS[i % this.goals.length];
      figure(g, middle, (pen) => drawChick(pen, look[0], lift, down), size * scale);
    });
  }
}

export const crowd = new Crowd();
