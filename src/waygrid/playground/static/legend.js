// The legend, the small pictures on buttons, and the theme that they follow.

import { drawFlag, drawSign, drawTile, drawWalker } from "./art.js";
import { redraw } from "./board.js";
import { button, element, isDark, pen } from "./dom.js";
import { drawMark } from "./marks.js";
import { terrain } from "./words.js";
import { WALL, world } from "./world.js";

const USUAL = [1, 5, 0, WALL];
const MAX_ENTRIES = 12; // any further costs are written on their cells

/** @type {Set<number>} */
let listed = new Set();

function drawIcons() {
  for (const canvas of document.querySelectorAll("canvas")) {
    const { art } = canvas.dataset;
    if (!art) continue;
    const g = pen(Object.assign(canvas, { width: 84, height: 84, ariaHidden: "true" }));
    g.scale(84, 84);
    drawTile(g, Number.isNaN(Number(art)) ? 1 : Number(art), art === "1" ? 4 : 0);
    if (art === "walker") drawWalker(g);
    else if (art === "flag") drawFlag(g);
    else if ("mark" in canvas.dataset) drawMark(g, art);
    else drawSign(g, art);
  }
}

/** @param {Iterable<number>} costs */
function list(costs) {
  const before = listed.size;
  let last = -1;
  for (const cost of costs) {
    if (cost !== last && listed.size < MAX_ENTRIES) listed.add(cost);
    last = cost;
  }
  if (listed.size === before) return;
  const others = [...listed].filter((cost) => !USUAL.includes(cost)).sort((a, b) => a - b);
  const items = [...USUAL, ...others].map((cost) => {
    const [item, icon] = [document.createElement("li"), document.createElement("canvas")];
    icon.dataset.art = String(cost);
    item.append(icon, terrain(cost));
    return item;
  });
  element("legend").replaceChildren(...items);
  drawIcons();
}

function listPassages() {
  const { links, blocks } = world.map;
  element("legend-portal").hidden = !links.size;
  element("legend-fence").hidden = !blocks.length;
  element("legend-passages").hidden = !links.size && !blocks.length;
}

world.onEdit.push(listPassages, (cells) => list(cells.map((cell) => world.map.costs[cell])));
world.onReplace.push(listPassages, (map) => {
  listed = new Set();
  list(USUAL);
  list(map.costs);
});

const systemDark = matchMedia("(prefers-color-scheme: dark)");

function applyTheme() {
  document.documentElement.dataset.theme =
    localStorage.getItem("waygrid-theme") ?? (systemDark.matches ? "dark" : "light");
  button("theme").ariaPressed = String(isDark());
  drawIcons();
  redraw();
}

button("theme").onclick = () => {
  localStorage.setItem("waygrid-theme", isDark() ? "light" : "dark");
  applyTheme();
};
systemDark.onchange = applyTheme;
applyTheme();
