// Build mode: brushes, undo, and new maps that are blank or generated.

import { button, choice, element, input, mode, numberIn } from "./dom.js";
import { post, toMap } from "./engine.js";
import { lattice } from "./lattice.js";
import { dropOpenEnd, placePortal, removePortal } from "./portals.js";
import { question } from "./question.js";
import { openMap, redo, undo } from "./recent.js";
import { plainMoves } from "./rules.js";
import { hint, reporting, say } from "./status.js";
import { walker } from "./walker.js";
import { noRoute, place, priced, terrain, titleOfMap } from "./words.js";
import { lacksHeight, newMap, WALL, world } from "./world.js";

/** @type {Record<string, number>} */
const BRUSHES = { rock: WALL, mud: 5, free: 0, ground: 1 };

export let tool = "rock";
const chooseTool = choice("tools", (value) => {
  tool = value;
  element("portal-settings").hidden = tool !== "portal";
  claimSwipes();
  dropOpenEnd();
  if (tool === "portal") say("Pick the two ends of a portal.");
});
input("cost").oninput = () => chooseTool("cost");

/** Whether a plain drag paints. */
export const paints = () =>
  mode() === "flow"
    ? input("flow-paint").checked
    : mode() === "build" && (tool === "cost" || tool in BRUSHES);

/** While a drag paints, the browser must not take it to scroll the page. */
export function claimSwipes() {
  document.body.toggleAttribute("data-paints", paints());
}
input("flow-paint").onchange = claimSwipes;

/** What the tools that are not brushes do with a picked cell. @param {number} cell */
export function use(cell) {
  if (tool === "walker") moveWalker(cell);
  else if (tool === "portal") placePortal(cell);
  else if (tool === "unportal") removePortal(cell);
}

/** @param {number | null} cell */
export function describe(cell) {
  if (cell === null || walker.walking) return hint(null);
  const portals = (world.map.links.get(cell) ?? [])
    .slice(0, 3)
    .map(([to, cost]) => ` Portal to ${place(to)}: ${priced(cost)}.`);
  const ground = lacksHeight(world.map, cell)
    ? "No height: no entry"
    : terrain(world.map.costs[cell]);
  hint(`${place(cell)} ${ground}.${portals.join("")}`);
}

/** Whether this stroke has tried to open a cell that has no height. */
let metNoHeight = false;

export function endStroke() {
  metNoHeight = false;
  world.endStroke();
}

/** Paints every cell on the way, so that a quick drag leaves no gaps. */
export const paint = reporting((/** @type {number} */ from, /** @type {number} */ to) => {
  const cost = tool === "cost" ? numberIn("cost") : (BRUSHES[tool] ?? WALL);
  const brush = numberIn("brush");
  /** @type {Set<number>} */
  const cells = new Set();
  for (const [x, y] of lattice.line(from, to)) {
    const [left, top] = [x - (brush >> 1), y - (brush >> 1)];
    for (let i = 0; i < brush * brush; i++) {
      const cell = world.at(left + (i % brush), top + Math.floor(i / brush));
      if (cell !== null) cells.add(cell);
    }
  }
  if (cost === WALL) {
    cells.delete(walker.cell);
    if (walker.progress < 1) cells.delete(walker.from);
  }
  const paintable = [...cells].filter((cell) => !lacksHeight(world.map, cell));
  metNoHeight ||= cost !== WALL && paintable.length < cells.size;
  world.paint(paintable, cost);
  if (metNoHeight)
    say("Cells that have no height stay walls: there is no slope to price a step by.");
  describe(to);
});

/** @param {number} cell */
function moveWalker(cell) {
  if (world.map.costs[cell] === WALL) return say(noRoute("GOAL_BLOCKED", cell));
  world.change({ start: cell, walkerAt: cell, question: { ...question(), start: cell } });
  say(`The walker now starts at ${place(cell)}.`);
}

button("blank").onclick = reporting(async () => {
  const [width, height] = ["width", "height"].map(numberIn);
  await openMap(newMap({ name: "blank", width, height, moves: plainMoves() }));
  say(`Made a blank map of ${width} × ${height}.`);
});

for (const kind of ["maze", "cave", "hills"]) {
  button(kind).onclick = reporting(async () => {
    const [width, height, seed] = ["width", "height", "seed"].map(numberIn);
    say("Generating…");
    const recipe = { kind, width, height, seed, moves: plainMoves() };
    await openMap(toMap(await post("generate", JSON.stringify(recipe))));
    say(`Generated ${kind === "hills" ? "" : "a "}${kind} from seed ${seed}.`);
  });
}

/** @param {() => Promise<boolean>} travel @param {string} done @param {string} nothing */
const travelling = (travel, done, nothing) =>
  reporting(async () => {
    const before = world.map;
    if (!(await travel())) return say(nothing);
    say(world.map === before ? done : `${done} This is ${titleOfMap(world.map)}.`);
  });
button("undo").onclick = travelling(undo, "Undone.", "Nothing to undo.");
button("redo").onclick = travelling(redo, "Redone.", "Nothing to redo.");
document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
  if (event.target instanceof HTMLInputElement && ["number", "text"].includes(event.target.type))
    return;
  event.preventDefault();
  button(key === "y" || event.shiftKey ? "redo" : "undo").click();
});

world.onReplace.push((map) => {
  input("width").valueAsNumber = map.width;
  input("height").valueAsNumber = map.height;
  element("map-name").textContent = titleOfMap(map);
});
