// Joins the parts: the modes, the pickers and the scenes. All searching is done by the server.

import { measure, painters, redraw } from "./board.js";
import * as build from "./build.js";
import { connect } from "./controls.js";
import { choice, element, input, select } from "./dom.js";
import { post } from "./engine.js";
import { drawEnds, explain, record, watch } from "./explain.js";
import { adopt, openAtStart } from "./files.js";
import "./legend.js";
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
  greedy: "Greedy: any route",
  dfs: "DFS: any route",
};
const RIVALS = ["rival-0", "rival-1", "rival-2"];
const WELCOME = "Pick a cell, and the fox finds its own way there.";

let mode = "walk";
const explains = () => mode === "explain" || mode === "compare";

const setMode = choice("modes", (value) => {
  mode = document.body.dataset.mode = value;
  for (const part of document.querySelectorAll("[data-modes]")) {
    part.toggleAttribute("hidden", !part.getAttribute("data-modes")?.includes(mode));
  }
  const three = mode === "compare" && input("third").checked;
  element("third-pane").hidden = !three;
  element("lesson").hidden = true;
  preview(null);
  if (explains()) {
    // The walk that was just made is the one to explain.
    const { goal } = walker;
    walker.put(walker.origin);
    walker.goal = goal;
  } else if (!walker.walking) say(mode === "walk" ? WELCOME : "Drag on the map to paint.");
  watch({ explain: ["algorithm"], compare: RIVALS.slice(0, three ? 3 : 2) }[mode] ?? []);
  measure();
  redraw();
});
input("third").onchange = () => setMode(mode);

function rulesChanged() {
  select("corners").disabled = select("moves").value === "4";
  preview(null);
  walker.reconsider();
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
for (const id of ["algorithm", "moves", "corners", ...RIVALS]) select(id).onchange = rulesChanged;
world.onReplace.push(() => {
  select("corners").disabled = select("moves").value === "4";
  element("lesson").hidden = true;
});

painters.actors.push((g) => (explains() ? drawEnds(g) : drawWalk(g)));
connect({
  point(cell) {
    if (mode === "walk" || (mode === "build" && build.tool === "go")) preview(cell);
    else build.describe(cell);
  },
  pick(cell) {
    if (explains()) explain(cell);
    else if (mode === "walk" || build.tool === "go") walkTo(cell);
    else if (build.tool === "walker") build.moveWalker(cell);
  },
  paints: () => mode === "build" && build.hasBrush(),
  paint(from, to) {
    try {
      build.paint(from, to);
    } catch (error) {
      report(error);
    }
  },
  endStroke: () => world.endStroke(),
});

/** @param {{title: string, lesson: string, algorithms: string[]}} scene @param {number} number */
function sceneButton({ title, lesson, algorithms }, number) {
  const onclick = reporting(async () => {
    adopt(await post(`scenes/${number}`));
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
