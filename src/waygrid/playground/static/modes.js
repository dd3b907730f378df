// The six modes: what pointing and picking do in each, and what happens on a change of mode.

import { RIVALS, showPick, takeBackPickers } from "./algorithms.js";
import { measure, redraw } from "./board.js";
import * as build from "./build.js";
import { choice, element, input, mode } from "./dom.js";
import { drawEnds, explain, watch } from "./explain.js";
import { drawCrowd, flowTo, pointInFlow, showFlow } from "./flow.js";
import { dropOpenEnd } from "./portals.js";
import { moveInRange, pointInRange, showRange } from "./range.js";
import { caption, expire, hint, keepSaying, reporting } from "./status.js";
import { drawWalk, preview, walkTo } from "./walk.js";
import { walker } from "./walker.js";

/**
 * @typedef {object} Mode
 * @property {(cell: number | null) => void} point
 * @property {(cell: number) => void} pick
 * @property {(g: Pen) => void} actors draws the top layer
 * @property {string} [welcome] only the modes in which a walk goes on have one
 */

/** @type {Record<string, Mode>} */
export const MODES = {
  walk: {
    point: preview,
    pick: walkTo,
    actors: drawWalk,
    welcome: "Pick a cell, and the fox finds its own way there.",
  },
  build: {
    point: build.describe,
    pick: build.use,
    actors: drawWalk,
    welcome: "Drag on the map to paint.",
  },
  range: { point: pointInRange, pick: moveInRange, actors: drawWalk },
  flow: { point: pointInFlow, pick: flowTo, actors: drawCrowd },
  explain: { point: build.describe, pick: explain, actors: drawEnds },
  compare: { point: build.describe, pick: explain, actors: drawEnds },
};

/** @type {(() => void)[]} */
export const onMode = [];

export const currentMode = () => MODES[mode() === "build" && build.tool === "go" ? "walk" : mode()];

/** @param {number | null} cell */
export const point = (cell) => currentMode().point(cell);

export const pick = reporting((/** @type {number} */ cell) => {
  expire();
  currentMode().pick(cell);
});

export const setMode = choice("modes", (value) => {
  const [before, after] = [MODES[mode()], MODES[value]];
  if (before !== after) takeBackPickers();
  document.body.dataset.mode = value;
  build.claimSwipes();
  for (const part of document.querySelectorAll("[data-modes]")) {
    part.toggleAttribute("hidden", !part.getAttribute("data-modes")?.includes(value));
  }
  const three = value === "compare" && input("third").checked;
  element("third-pane").hidden = !three;
  preview(null);
  dropOpenEnd();
  showPick(null);
  hint(null);
  caption("");
  if (!before.welcome || !after.welcome) walker.halt();
  if (!before.welcome) walker.applyAlgorithmPicker();
  if (!walker.walking) keepSaying(after.welcome ?? "");
  watch({ explain: ["algorithm"], compare: RIVALS.slice(0, three ? 3 : 2) }[value] ?? []);
  showRange();
  showFlow();
  measure();
  redraw();
  for (const listener of onMode) listener();
});
input("third").onchange = () => setMode(mode());
