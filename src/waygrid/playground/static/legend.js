// Draws the legend and the small pictures on buttons, and applies the theme that they follow.

import { drawTile, SQUARE } from "./art.js";
import { redraw } from "./board.js";
import { button, element, isDark, make, pen } from "./dom.js";
import { MARKS } from "./marks.js";
import { terrain } from "./words.js";
import { WALL, world } from "./world.js";

const USUAL = [1, 5, 0, WALL];
const MAX_ENTRIES = 12; // any further costs are written on their cells

const RELIST_DELAY = 100; // milliseconds, so that a stroke does not scan the map at every cell

/** @type {(() => void)[]} */
export const onTheme = [];
let relisting = 0;

function drawIcons() {
  for (const canvas of document.querySelectorAll("canvas")) {
    const { art } = canvas.dataset;
    if (!art) continue;
    const g = pen(Object.assign(canvas, { width: 84, height: 84, ariaHidden: "true" }));
    g.scale(84, 84);
    drawTile(g, Number.isNaN(Number(art)) ? 1 : Number(art), art === "1" ? 4 : 0);
    MARKS[art]?.(g, SQUARE);
  }
}

/** List the costs that are on the map now. */
function listCosts() {
  const [listed, { costs }] = [new Set(USUAL), world.map];
  for (let cell = 0; cell < costs.length && listed.size < MAX_ENTRIES; cell++) {
    if (cell === 0 || costs[cell] !== costs[cell - 1]) listed.add(costs[cell]);
  }
  const others = [...listed].filter((cost) => !USUAL.includes(cost)).sort((a, b) => a - b);
  const items = [...USUAL, ...others].map((cost) => {
    const icon = make("canvas", {});
    icon.dataset.art = String(cost);
    return make("li", {}, icon, terrain(cost));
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

world.onEdit.push(listPassages, () => {
  clearTimeout(relisting);
  relisting = setTimeout(listCosts, RELIST_DELAY);
});
world.onReplace.push(listPassages, listCosts);

const systemDark = matchMedia("(prefers-color-scheme: dark)");

function applyTheme() {
  const theme = localStorage.getItem("waygrid-theme") ?? (systemDark.matches ? "dark" : "light");
  document.documentElement.dataset.theme = document.documentElement.style.colorScheme = theme;
  button("theme").ariaPressed = String(isDark());
  drawIcons();
  redraw();
  for (const listener of onTheme) listener();
}

button("theme").onclick = () => {
  localStorage.setItem("waygrid-theme", isDark() ? "light" : "dark");
  applyTheme();
};
systemDark.onchange = applyTheme;
applyTheme();
