// One moment of a search, in words.

import { element } from "./dom.js";
import { counted, noRoute, number, place } from "./words.js";

/** @typedef {import("./replay.js").Replay} Replay */

const MAX_LISTED = 8;
/** @type {Record<string, string>} */
const REASONS = { wall: "a rock", corner: "round a corner", blocked: "a thin wall" };

/** @param {Replay} replay */
export function figures({ recording: { status, steps, cost, expanded } }) {
  const work = `${counted(expanded, "cell")} expanded`;
  return status === "FOUND"
    ? `${counted(steps, "step")}, cost ${number(cost)}, ${work}`
    : `No route, ${work}`;
}

/** @param {Replay[]} replays */
export function cutShort(replays) {
  const cut = replays.find(({ trips, recording }) => trips < recording.expanded);
  return cut ? ` Only the first ${counted(cut.trips, "trip")} are shown.` : "";
}

/** @param {Replay} replay @param {number} time */
export function headline(replay, time) {
  const { trips, goal, recording } = replay;
  if (time >= replay.duration) {
    const outcome =
      recording.status === "FOUND" ? `Route to ${place(goal)}:` : noRoute(recording.status, goal);
    return `${outcome} ${figures(replay)}.${cutShort([replay])}`;
  }
  if (time > trips)
    return `Following the parents back from the goal, to ${place(replay.walkedBack(time)[0])}.`;
  if (time === 0) return `Searching for ${place(goal)}. The frontier holds only the start.`;
  return `Trip ${time.toLocaleString("en")} of ${trips.toLocaleString("en")}: take ${place(replay.trip(time).cell)}.`;
}

/** @param {Replay | undefined} replay @param {number} now */
export function fillPanel(replay, now) {
  const time = Math.min(now, replay?.trips ?? 0);
  const priced = (/** @type {number} */ cell) => {
    const way = replay?.way(cell, time);
    const text = `${place(cell)} at ${number(way?.cost ?? 0)}`;
    if (!way || Number.isNaN(way.estimate)) return text;
    if (replay?.recording.algorithm === "greedy") return `${text}, ${number(way.estimate)} away`;
    return `${text} + ${number(way.estimate)} = ${number(way.cost + way.estimate)}`;
  };
  const listed = (/** @type {number[] | Int32Array} */ cells = []) => {
    const more =
      cells.length > MAX_LISTED ? [`${(cells.length - MAX_LISTED).toLocaleString("en")} more`] : [];
    return [...Array.from(cells.slice(0, MAX_LISTED), priced), ...more];
  };
  const trip = time ? replay?.trip(time) : undefined;
  const parts = {
    take: trip ? [priced(trip.cell) + (trip.cell === replay?.goal ? ", the goal" : "")] : [],
    add: listed(trip?.added),
    skip:
      trip?.skipped.map(({ cell, reason }) => `${place(cell)}, ${REASONS[reason] ?? reason}`) ?? [],
    frontier: listed(replay?.frontier(time)),
  };
  for (const [name, items] of Object.entries(parts)) {
    const phrases = items.flatMap((item, i) => [
      Object.assign(document.createElement("span"), {
        textContent: i + 1 < items.length ? `${item};` : item,
      }),
      " ",
    ]);
    element(`trip-${name}`).replaceChildren(...(items.length ? phrases : ["nothing"]));
  }
  element("trip-title").textContent = time
    ? `Trip ${time.toLocaleString("en")}`
    : "Before the first trip";
}
