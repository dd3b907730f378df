// Explain and Compare modes: one timeline over one recorded search, or several.

import { showPick, titleOf } from "./algorithms.js";
import { painters, redraw } from "./board.js";
import { camera } from "./camera.js";
import { button, element, input, reducedMotion, select } from "./dom.js";
import { figure } from "./drawing.js";
import { ask, Latest, onServerBack, Refused } from "./engine.js";
import { lattice } from "./lattice.js";
import { showListing } from "./listing.js";
import { MARKS } from "./marks.js";
import { question, setQuestion } from "./question.js";
import { Replay } from "./replay.js";
import { drawReplay } from "./replay-picture.js";
import {
  figures,
  fillPanel,
  headline,
  raceHeadline,
  whyHeuristicIsZero,
  whyRouteDiffers,
} from "./replay-words.js";
import { caption, keepSaying, report, retract, say } from "./status.js";
import { walker } from "./walker.js";
import { world } from "./world.js";

/** @typedef {"play" | "end" | Moment} Opening what to show once the searches are in */

const MIN_TRIPS_A_SECOND = 6;
const MAX_PLAYBACK = 12; // seconds

/** @type {(() => void)[]} */
export const onMoment = [];

const scrubber = input("scrubber");
const recorder = new Latest();
/** The ids of the pickers of the algorithms on show; none outside these modes. @type {string[]} */
let pickers = [];
/** One for each picker, or null where the engine refused. @type {(Replay | null)[]} */
let replays = [];
/** Set from asking until the answer is in, so it outlasts a failure. @type {Opening | null} */
let awaited = null;
let refusals = "";
/** @type {Moment} */
let moment = { time: 0, event: null };
let frame = 0; // of the playback, or 0 when paused

const running = () => replays.filter((replay) => replay !== null);
const duration = () => Math.max(0, ...running().map((replay) => replay.duration));

/** The moment that is on the screen or on its way, or null if there is none. */
export function currentMoment() {
  if (running().length) return moment;
  return typeof awaited === "object" ? awaited : null;
}

/** @param {string[]} ids */
export function watch(ids) {
  pickers = ids;
  record();
}

/** Put the question to each algorithm on show. @param {Opening} opening */
export function record(opening = "end") {
  recorder.cancel();
  retract(refusals);
  awaited = null;
  adopt([]);
  if (!pickers.length) return;
  const { start, goal } = question();
  if (goal === null) return caption("Pick a goal on the map, or a scene.");

  const algorithms = pickers.map((id) => select(id).value);
  // A look at Compare, with whatever its pickers hold, must not change a map's question.
  if (algorithms.length === 1) setQuestion({ algorithm: algorithms[0] });
  caption("Searching…");
  awaited = opening;
  const trace = (/** @type {string} */ algorithm) =>
    ask("trace", { start, goal, algorithm }).then(
      (recording) => new Replay(recording, start, goal),
      // One algorithm's refusal leaves the others to run.
      (error) => (error instanceof Refused ? error : Promise.reject(error)),
    );
  recorder.run(
    () => Promise.all(algorithms.map(trace)),
    (answers) => {
      awaited = null;
      const refused = answers.filter((answer) => answer instanceof Refused);
      refusals = [...new Set(refused.map(({ message }) => message))].join(" ");
      if (refusals) keepSaying(refusals);
      caption("");
      adopt(answers.map((answer) => (answer instanceof Replay ? answer : null)));
      if (typeof opening === "object") show(opening.time, opening.event);
      else if (opening === "play" && !reducedMotion.matches) resume();
      else show(duration());
    },
    (error) => {
      caption("");
      report(error);
    },
  );
}

/** The figures above a board. @param {number} board */
function score(board) {
  const replay = replays[board];
  if (!replay) return replay === null ? "It cannot run on this map." : "";
  const pick = `Auto picked “${titleOf(replay.recording.algorithm)}”. `;
  return (select(pickers[board]).value === "auto" ? pick : "") + figures(replay);
}

/** Take new searches, and write what does not change with time. @param {(Replay | null)[]} found */
function adopt(found) {
  replays = found;
  for (const i of [0, 1, 2]) element(`score-${i}`).textContent = score(i);
  const why = [whyHeuristicIsZero, whyRouteDiffers]
    .flatMap((reason) => running().map(reason).find(Boolean) ?? [])
    .join("\n\n");
  element("search-note").textContent = why;
  element("search-notes").hidden = !why;
  if (replays.length === 1) showPick(replays[0]?.recording.algorithm ?? null);
  element("legend-jump").hidden = !running().some(({ jumps }) => jumps);
  pause();
  show(0);
}

/** Make this cell the goal. @param {number} cell */
export function explain(cell) {
  walker.put(question().start); // its trail is of an old goal
  setQuestion({ goal: cell, algorithm: select(pickers[0]).value });
  say("");
  record("play");
  scrubber.focus({ preventScroll: true }); // so that Left and Right step at once
}

/** The events of the trip so far, to light in the listing. @param {Replay} replay */
function eventsOf(replay) {
  const { status, expanded } = replay.recording;
  const events = replay.at(moment).trip?.events ?? [moment.time ? "follow" : "start"];
  if (moment.time < replay.duration || moment.event !== null) return events;
  const outcome = status === "FOUND" ? "follow" : "fail";
  // The last trip of a recording that was cut short is not the one that led to the outcome.
  return replay.trips < expanded ? [outcome] : [...events, outcome];
}

/** @param {number} wanted the time @param {number | null} event */
function show(wanted, event = null) {
  const time = Math.min(Math.max(wanted, 0), duration());
  const alone = replays.length === 1 ? replays[0] : null;
  moment = { time, event: alone?.at({ time, event }).trip ? event : null };
  scrubber.max = String(duration());
  scrubber.valueAsNumber = time;
  fillPanel(alone, moment);
  showListing(alone?.recording.algorithm ?? "", alone ? eventsOf(alone) : []);
  // While it plays, a screen reader should not be read every trip.
  element("status").ariaBusy = String(frame !== 0 && time < duration());
  if (alone) caption(headline(alone, moment));
  else if (running().length) caption(raceHeadline(running(), time));
  redraw("search", "actors");
  for (const listener of onMoment) listener();
}

export function pause() {
  cancelAnimationFrame(frame);
  frame = 0;
  button("play").textContent = "Play";
  element("status").ariaBusy = "false";
}

function resume() {
  const [from, began] = [moment.time < duration() ? moment.time : 0, performance.now()];
  const perSecond = Math.max(MIN_TRIPS_A_SECOND, duration() / MAX_PLAYBACK);
  const tick = () => {
    const time = from + Math.floor(((performance.now() - began) / 1000) * perSecond);
    frame = requestAnimationFrame(tick);
    if (time !== moment.time) show(time);
    if (moment.time === duration()) pause();
  };
  button("play").textContent = "Pause";
  show(from);
  tick();
}

/** @param {number} time @param {number | null} event */
function seek(time, event = null) {
  pause();
  show(time, event);
}

/** How many events the trip at this time has; 0 if there is no trip. @param {number} time */
const eventCount = (time) => replays[0]?.at({ time, event: null }).trip?.events.length ?? 0;

function previousEvent() {
  const { time, event } = moment;
  // A whole trip shows its last event, unless the outcome is shown in its place.
  const shown = event ?? eventCount(time) - (time < duration() ? 1 : 0);
  if (shown > 0) seek(time, shown - 1);
  else seek(time - 1, eventCount(time - 1) - 1);
}

function nextEvent() {
  const { time, event } = moment;
  if (event !== null && event + 1 < eventCount(time)) seek(time, event + 1);
  else if (time < duration()) seek(time + 1, 0);
  else seek(event === null ? 0 : time); // to the outcome, and from there round to the start
}

button("play").onclick = () => {
  if (frame) pause();
  else if (running().length) resume();
  else record("play");
};
button("back").onclick = () => seek(moment.time - 1);
button("forward").onclick = () => seek(moment.time + 1);
button("previous-event").onclick = previousEvent;
button("next-event").onclick = nextEvent;
scrubber.oninput = () => seek(scrubber.valueAsNumber);
document.addEventListener("keydown", (event) => {
  const { time } = moment;
  const wanted = { ArrowLeft: time - 1, ArrowRight: time + 1, Home: 0, End: duration() }[event.key];
  if (wanted === undefined || !replays.length || event.altKey || event.metaKey) return;
  const { target } = event;
  if (target instanceof Element && target.closest("select, textarea, #options")) return;
  event.preventDefault();
  seek(wanted);
});

painters.search.push((g, board) => {
  const replay = replays[board];
  if (replay) drawReplay(g, replay, moment);
});

/** The ends, small and in a corner so that the numbers show. @param {Pen} g */
export function drawEnds(g) {
  const { start, goal } = question();
  const size = Math.max(camera.size * 0.55, 20);
  const shift = camera.size >= 24 ? camera.size * lattice.inner * 0.33 : 0;
  figure(g, camera.middleOf(start, -shift, -shift), MARKS.walker, size);
  if (goal !== null) figure(g, camera.middleOf(goal, shift * 1.6, -shift), MARKS.flag, size * 1.15);
}

world.onAnyChange(() => record());
onServerBack.push(() => awaited && record(awaited));
