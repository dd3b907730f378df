// Build mode: brushes, undo, resizing and generated maps.

import { button, choice, element, input } from "./dom.js";
import { post } from "./engine.js";
import { hint, reporting, say } from "./status.js";
import { walker } from "./walker.js";
import { noRoute, place, terrain } from "./words.js";
import { WALL, world } from "./world.js";

/** @type {Record<string, number>} */
const BRUSHES = { rock: WALL, mud: 5, free: 0, ground: 1 };

export let tool = "rock";
const chooseTool = choice("tools", (value) => {
  tool = value;
});
input("cost").oninput = () => chooseTool("cost");

export const hasBrush = () => tool === "cost" || tool in BRUSHES;

/** @param {string} id */
function numberIn(id) {
  const field = input(id);
  if (!field.checkValidity()) throw new Error(`The ${id} is not right. ${field.validationMessage}`);
  return field.valueAsNumber;
}

/** @param {number | null} cell */
export function describe(cell) {
  hint(
    cell === null || walker.walking ? null : `${place(cell)} ${terrain(world.map.costs[cell])}.`,
  );
}

/** Paints every cell on the way, so that a quick drag leaves no gaps. @param {number} from @param {number} to */
export function paint(from, to) {
  const [cost, brush] = [
    tool === "cost" ? numberIn("cost") : (BRUSHES[tool] ?? WALL),
    numberIn("brush"),
  ];
  const [dx, dy] = [world.x(to) - world.x(from), world.y(to) - world.y(from)];
  const steps = Math.max(Math.abs(dx), Math.abs(dy), 1);
  /** @type {Set<number>} */
  const cells = new Set();
  for (let step = 0; step <= steps; step++) {
    const left = Math.round(world.x(from) + (dx * step) / steps) - (brush >> 1);
    const top = Math.round(world.y(from) + (dy * step) / steps) - (brush >> 1);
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
export function moveWalker(cell) {
  if (world.map.costs[cell] === WALL) {
    say(noRoute("GOAL_BLOCKED", cell));
    return;
  }
  world.map.start = cell;
  walker.put(cell);
  say(`The walker now starts at ${place(cell)}.`);
}

button("resize").onclick = reporting(() => {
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
  world.replace({ name: old.name, width, height, costs, start, goal: null });
  say(`The map is now ${width} × ${height}.`);
});

for (const kind of ["maze", "cave", "hills"]) {
  button(kind).onclick = reporting(async () => {
    const [width, height, seed] = ["width", "height", "seed"].map(numberIn);
    say("Generating…");
    world.replace(await post("generate", JSON.stringify({ kind, width, height, seed })));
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
  if (event.target instanceof HTMLInputElement && event.target.type === "number") return;
  event.preventDefault();
  button(key === "y" || event.shiftKey ? "redo" : "undo").click();
});

world.onReplace.push(({ name, width, height }) => {
  input("width").valueAsNumber = width;
  input("height").valueAsNumber = height;
  element("map-name").textContent = `${name}, ${width} × ${height}`;
});
