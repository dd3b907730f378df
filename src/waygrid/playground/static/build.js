// Build mode: brushes, undo, resizing and generated maps.

import { button, choice, element, input, numberIn } from "./dom.js";
import { post, receive, toMap } from "./engine.js";
import { lattice } from "./lattice.js";
import { dropOpenEnd, placePortal, removePortal } from "./portals.js";
import { plainMoves } from "./rules.js";
import { hint, reporting, say } from "./status.js";
import { walker } from "./walker.js";
import { noRoute, number, place, terrain } from "./words.js";
import { flatten, WALL, world } from "./world.js";

/** @type {Record<string, number>} */
const BRUSHES = { rock: WALL, mud: 5, free: 0, ground: 1 };

export let tool = "rock";
const chooseTool = choice("tools", (value) => {
  tool = value;
  element("portal-settings").hidden = tool !== "portal";
  dropOpenEnd();
  if (tool === "portal") say("Pick the two ends of a portal.");
});
input("cost").oninput = () => chooseTool("cost");

export const hasBrush = () => tool === "cost" || tool in BRUSHES;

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
    .map(([to, cost]) => ` Portal to ${place(to)}: cost ${number(cost)}.`);
  hint(`${place(cell)} ${terrain(world.map.costs[cell])}.${portals.join("")}`);
}

/** Paints every cell on the way, so that a quick drag leaves no gaps. @param {number} from @param {number} to */
export function paint(from, to) {
  const [cost, brush] = [
    tool === "cost" ? numberIn("cost") : (BRUSHES[tool] ?? WALL),
    numberIn("brush"),
  ];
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
  world.paint([...cells], cost);
  describe(to);
}

/** @param {number} cell */
function moveWalker(cell) {
  if (world.map.costs[cell] === WALL) {
    say(noRoute("GOAL_BLOCKED", cell));
    return;
  }
  world.map.start = cell;
  walker.put(cell);
  say(`The walker now starts at ${place(cell)}.`);
}

button("resize").onclick = reporting(async () => {
  const [old, width, height] = [world.map, numberIn("width"), numberIn("height")];
  const costs = new Float64Array(width * height).fill(1);
  for (let y = 0; y < Math.min(height, old.height); y++) {
    costs.set(
      old.costs.subarray(y * old.width, y * old.width + Math.min(width, old.width)),
      y * width,
    );
  }
  const start =
    Math.min(world.y(walker.cell), height - 1) * width + Math.min(world.x(walker.cell), width - 1);
  /** The links or blocks that have both ends on the new map. @param {number[][]} rows */
  const moved = (rows) =>
    rows
      .filter((row) =>
        row.slice(0, 2).every((end) => world.x(end) < width && world.y(end) < height),
      )
      .map((row) =>
        row.map((value, i) => (i < 2 ? world.y(value) * width + world.x(value) : value)),
      );
  const [links, blocks] = [moved(flatten(old.links)), moved(old.blocks)];
  const lost = links.length < flatten(old.links).length || blocks.length < old.blocks.length;
  const resized = toMap({
    ...old,
    width,
    height,
    costs,
    links,
    blocks,
    start,
    goal: null,
    key: undefined,
  });
  // Not every size can wrap.
  if (old.moves.wrap && old.moves.layout) resized.key = (await receive(resized)).key;
  world.replace(resized);
  say(
    `The map is now ${width} × ${height}.${lost ? " Portals and thin walls beyond its edge are gone." : ""}`,
  );
});

for (const kind of ["maze", "cave", "hills"]) {
  button(kind).onclick = reporting(async () => {
    const [width, height, seed] = ["width", "height", "seed"].map(numberIn);
    say("Generating…");
    const question = { kind, width, height, seed, moves: plainMoves() };
    world.replace(toMap(await post("generate", JSON.stringify(question))));
    say(`Generated ${kind === "hills" ? "" : "a "}${kind} from seed ${seed}.`);
  });
}

button("undo").onclick = () =>
  say(world.travel(world.undos, world.redos) ? "Undone." : "Nothing to undo.");
button("redo").onclick = () =>
  say(world.travel(world.redos, world.undos) ? "Redone." : "Nothing to redo.");
document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
  if (event.target instanceof HTMLInputElement && ["number", "text"].includes(event.target.type))
    return;
  event.preventDefault();
  button(key === "y" || event.shiftKey ? "redo" : "undo").click();
});

world.onReplace.push(({ name, width, height }) => {
  input("width").valueAsNumber = width;
  input("height").valueAsNumber = height;
  element("map-name").textContent = `${name}, ${width} × ${height}`;
});
