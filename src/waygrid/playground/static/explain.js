// Explain and Compare modes: one timeline over one recorded search, or several.

import { drawFlag, drawWalker } from "./art.js";
import { painters, redraw } from "./board.js";
import { camera } from "./camera.js";
import { button, element, input, reducedMotion, select } from "./dom.js";
import { figure } from "./drawing.js";
import { ask, Latest } from "./engine.js";
import { lattice } from "./lattice.js";
import { Replay } from "./replay.js";
import { drawReplay } from "./replay-picture.js";
import { cutShort, figures, fillPanel, headline } from "./replay-words.js";
import { report, say } from "./status.js";
import { walker } from "./walker.js";
import { place } from "./words.js";
import { world } from "./world.js";

const scrubber = input("scrubber");
const recorder = new Latest();
/** @type {Replay[]} */
let replays = [];
/** The pickers of the algorithms on show; none outside these modes. @type {string[]} */
let pickers = [];
let time = 0;
let frame = 0; // of the playback, or 0 when paused

const duration = () => Math.max(0, ...replays.map((replay) => replay.duration));

/** @param {string[]} ids */
export function watch(ids) {
  pickers = ids;
  record();
}

/** Ask the current question again. @param {boolean} play from the start, in place of showing the end */
export function record(play = false) {
  recorder.cancel();
  replays = [];
  pause();
  show(0);
  if (!pickers.length) return;
  const { cell: start, goal } = walker;
  if (goal === null) {
    say("Pick a goal on the map, or a scene.");
    return;
  }
  say("Searching…");
  recorder.run(
    () =>
      Promise.all(pickers.map((id) => ask("trace", { start, goal, algorithm: select(id).value }))),
    (recordings) => {
      replays = recordings.map((recording) => new Replay(recording, start, goal));
      if (play && !reducedMotion.matches) resume();
      else show(duration());
    },
    report,
  );
}

/** @param {number} cell */
export function explain(cell) {
  walker.goal = cell;
  element("lesson").hidden = true;
  record(true);
  scrubber.focus({ preventScroll: true }); // so that Left and Right step at once
}

/** @param {number} moment */
function show(moment) {
  time = Math.min(Math.max(moment, 0), duration());
  scrubber.max = String(duration());
  scrubber.valueAsNumber = time;
  fillPanel(replays[0], time);
  for (const i of [0, 1, 2])
    element(`score-${i}`).textContent = replays[i] ? figures(replays[i]) : "";
  // While it plays, a screen reader should not be read every trip.
  element("status").ariaBusy = String(frame !== 0 && time < duration());
  if (replays.length === 1) say(headline(replays[0], time));
  else if (replays.length) {
    const stage = time < duration() ? `trip ${time.toLocaleString("en")}` : "finished";
    say(`From ${place(walker.cell)} to ${place(replays[0].goal)}: ${stage}.${cutShort(replays)}`);
  }
  redraw("search", "actors");
}

function pause() {
  cancelAnimationFrame(frame);
  frame = 0;
  button("play").textContent = "Play";
  element("status").ariaBusy = "false";
}

function resume() {
  const [from, began] = [time < duration() ? time : 0, performance.now()];
  const perSecond = Math.max(6, duration() / 12);
  const tick = () => {
    const moment = from + Math.floor(((performance.now() - began) / 1000) * perSecond);
    frame = requestAnimationFrame(tick);
    if (moment !== time) show(moment);
    if (time === duration()) pause();
  };
  button("play").textContent = "Pause";
  show(from);
  tick();
}

/** @param {number} moment */
function seek(moment) {
  pause();
  show(moment);
}

button("play").onclick = () => (frame ? pause() : resume());
button("back").onclick = () => seek(time - 1);
button("forward").onclick = () => seek(time + 1);
scrubber.oninput = () => seek(scrubber.valueAsNumber);
document.addEventListener("keydown", (event) => {
  const moment = { ArrowLeft: time - 1, ArrowRight: time + 1, Home: 0, End: duration() }[event.key];
  if (moment === undefined || !replays.length || event.altKey || event.metaKey) return;
  if (
    event.target instanceof HTMLSelectElement ||
    element("options").contains(document.activeElement)
  )
    return;
  event.preventDefault();
  seek(moment);
});

painters.search.push((g, board) => {
  if (replays[board]) drawReplay(g, replays[board], time);
});

/** The ends, small and in a corner so that the numbers show. @param {import("./art.js").Pen} g */
export function drawEnds(g) {
  const size = Math.max(camera.size * 0.55, 20);
  const shift = camera.size >= 24 ? camera.size * lattice.inner * 0.33 : 0;
  const [x, y] = camera.middleOf(walker.cell);
  figure(g, [x - shift, y - shift], drawWalker, size);
  if (walker.goal === null) return;
  const [goalX, goalY] = camera.middleOf(walker.goal);
  figure(g, [goalX + shift * 1.6, goalY - shift], drawFlag, size * 1.15);
}

world.onEdit.push(() => record());
world.onMoves.push(() => record());
world.onReplace.push(() => record());
