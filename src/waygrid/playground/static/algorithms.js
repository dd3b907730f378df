// The algorithms under the page's names for them, and the pickers that choose among them.

import { element, mode, select } from "./dom.js";
import { world } from "./world.js";

/** The engine's name, the page's name, and what it promises. */
const ALGORITHMS = [
  ["auto", "Auto", "cheapest"],
  ["bfs", "BFS", "fewest steps"],
  ["dijkstra", "Dijkstra", "cheapest"],
  ["astar", "A*", "cheapest"],
  ["jps", "Jump points: even ground"],
  ["jpsw", "Jump points: any ground"],
  ["greedy", "Greedy", "any route"],
  ["dfs", "DFS", "any route"],
];

/** Auto may pick these, but no picker offers them. */
const UNLISTED = [
  ["sweep", "A*, a block of cells at a time"],
  ["wavefront", "A wavefront of many cells at a time"],
  ["hierarchy", "The hierarchy that prepare() built"],
];

/** The ids of Compare's pickers. */
export const RIVALS = ["rival-0", "rival-1", "rival-2"];

/** @param {string} name the engine's */
export const titleOf = (name) =>
  [...ALGORITHMS, ...UNLISTED].find(([each]) => each === name)?.[1] ?? name;

/** A message from the engine, with the page's names in it. @param {string} text */
export const withTitles = (text) =>
  text.replace(/\b(jpsw|jps|astar|dijkstra|auto)\b/g, (name) => `“${titleOf(name)}”`);

/** The one that the walker uses. A range is of cheapest routes, so it takes those there. */
export const algorithm = () => (mode() === "range" ? "auto" : select("algorithm").value);

/** Say under the picker what Auto picked. @param {string | null} name null if it is not known */
export function showPick(name) {
  const shown = name !== null && select("algorithm").value === "auto";
  element("picked").textContent = shown ? `Auto picked “${titleOf(name)}”.` : "";
}

/** What the user chose in each picker, by its id, and whether a scene has set any to another.
 * A reload keeps this, as it could not otherwise tell the user's choices from a scene's.
 * @type {{chosen: Record<string, string>, lent: boolean}} */
export const pickers = {
  chosen: { algorithm: "auto", "rival-0": "bfs", "rival-1": "dijkstra", "rival-2": "astar" },
  lent: false,
};

/** A scene only borrows a picker, until its map or its mode is left.
 * @param {string} id @param {string} name */
export function setPicker(id, name, forScene = false) {
  select(id).value = name;
  if (forScene) pickers.lent = true;
  else pickers.chosen[id] = name;
}

export function takeBackPickers() {
  if (pickers.lent) for (const [id, name] of Object.entries(pickers.chosen)) setPicker(id, name);
  pickers.lent = false;
}

for (const [id, usual] of Object.entries(pickers.chosen)) {
  for (const [name, ...words] of ALGORITHMS) select(id).append(new Option(words.join(": "), name));
  select(id).value = usual;
  select(id).addEventListener("change", () => setPicker(id, select(id).value));
}
world.onAnyChange(() => showPick(null));
world.onReplace.push((map, old) => {
  if (map.id === old.id) return;
  takeBackPickers();
  select("algorithm").value = map.question.algorithm;
});
