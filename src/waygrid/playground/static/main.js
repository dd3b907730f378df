// Joins the parts: the modes, the pickers and the scenes. All searching is done by the server.

import { measure, painters, redraw } from "./board.js";
import * as build from "./build.js";
import { connect } from "./controls.js";
import { choice, element, input, mode, select } from "./dom.js";
import { post, toMap } from "./engine.js";
import { drawEnds, explain, record, watch } from "./explain.js";
import { openAtStart } from "./files.js";
import { drawCrowd, drawFlow, flowTo, pointInFlow, showFlow } from "./flow.js";
import { drawFog } from "./fog.js";
import "./legend.js";
import "./opening.js";
import { drawPortals, drawThinWalls } from "./passages.js";
import { dropOpenEnd } from "./portals.js";
import { drawRange, moveInRange, pointInRange, showRange } from "./range.js";
import { report, reporting, say } from "./status.js";
import { drawWalk, preview, walkTo } from "./walk.js";
import { walker } from "./walker.js";
import { world } from "./world.js";

const ALGORITHMS = {
  auto: "Auto: cheapest",
  bfs: "BFS: fewest steps",
  dijkstra: "Dijkstra: cheapest",
  astar: "A*: cheapest",
  jps: "Jump points: even ground",
  jpsw: "Jump points: any ground",
  greedy: "Greedy: any route",
  dfs: "DFS: any route",
};
const RIVALS = ["rival-0", "rival-1", "rival-2"];
const WELCOME = "Pick a cell, and the fox finds its own way there.";

/**
 * @typedef {object} Mode
 * @property {(cell: number | null) => void} point
 * @property {(cell: number) => void} pick
 * @property {(g: import("./art.js").Pen) => void} actors
 */
/** @type {Mode} */
const WALKING = { point: preview, pick: walkTo, actors: drawWalk };
/** @type {Record<string, Mode>} */
const MODES = {
  walk: WALKING,
  build: { point: build.describe, pick: build.use, actors: drawWalk },
  range: { point: pointInRange, pick: moveInRange, actors: drawWalk },
  flow: { point: pointInFlow, pick: flowTo, actors: drawCrowd },
  explain: { point: build.describe, pick: explain, actors: drawEnds },
  compare: { point: build.describe, pick: explain, actors: drawEnds },
};
const current = () => (mode() === "build" && build.tool === "go" ? WALKING : MODES[mode()]);
const walks = () => mode() === "walk" || mode() === "build";

const setMode = choice("modes", (value) => {
  const walked = walks();
  document.body.dataset.mode = value;
  for (const part of document.querySelectorAll("[data-modes]")) {
    part.toggleAttribute("hidden", !part.getAttribute("data-modes")?.includes(value));
  }
  const three = value === "compare" && input("third").checked;
  element("third-pane").hidden = !three;
  element("lesson").hidden = true;
  preview(null);
  dropOpenEnd();
  if (!walks()) {
    // The walk that was just made is the one to explain.
    const { goal } = walker;
    walker.put(value === "range" ? walker.cell : walker.origin);
    walker.goal = goal;
  } else if (!walked) walker.rethink();
  if (walks() && !walker.walking) say(value === "walk" ? WELCOME : "Drag on the map to paint.");
  watch({ explain: ["algorithm"], compare: RIVALS.slice(0, three ? 3 : 2) }[value] ?? []);
  showRange();
  showFlow();
  measure();
  redraw();
});
input("third").onchange = () => setMode(mode());

function algorithmChanged() {
  preview(null);
  walker.rethink();
  record();
}

for (const [id, value] of Object.entries({
  algorithm: "auto",
  "rival-0": "bfs",
  "rival-1": "dijkstra",
  "rival-2": "astar",
})) {
  select(id).append(...Object.entries(ALGORITHMS).map(([name, title]) => new Option(title, name)));
  select(id).value = value;
}
for (const id of ["algorithm", ...RIVALS]) select(id).onchange = algorithmChanged;
world.onReplace.push(() => {
  element("lesson").hidden = true;
});

/** @param {() => void} action */
function attempt(action) {
  try {
    action();
  } catch (error) {
    report(error);
  }
}

painters.terrain.push(drawThinWalls);
painters.search.push(drawFog, drawRange, drawFlow, drawPortals);
painters.actors.push((g) => current().actors(g));
connect({
  point: (cell) => current().point(cell),
  pick: (cell) => attempt(() => current().pick(cell)),
  paints: () => mode() === "build" && build.hasBrush(),
  paint: (from, to) => attempt(() => build.paint(from, to)),
  endStroke: () => world.endStroke(),
});

/** @param {{title: string, lesson: string, algorithms: string[]}} scene @param {number} number */
function sceneButton({ title, lesson, algorithms }, number) {
  const onclick = reporting(async () => {
    world.replace(toMap(await post(`scenes/${number}`)));
    const alone = algorithms.length === 1;
    algorithms.forEach((name, i) => {
      select(alone ? "algorithm" : RIVALS[i]).value = name;
    });
    input("third").checked = false;
    setMode(alone ? "explain" : "compare");
    element("lesson-title").textContent = title;
    element("lesson-text").textContent = lesson;
    element("lesson").hidden = false;
    element("side").scrollTo(0, 0);
    scrollTo(0, 0);
    record(true);
  });
  return Object.assign(document.createElement("button"), {
    type: "button",
    textContent: title,
    onclick,
  });
}

setMode("walk");
say("Loading…");
await reporting(async () => {
  element("scenes").append(...(await post("scenes")).scenes.map(sceneButton));
  if (await openAtStart()) say(WELCOME);
})();
