// The keyboard's cursor on the map, and the zoom buttons. The mouse and fingers are in pointers.js.

import { boards, redraw } from "./board.js";
import { endStroke, paint, paints } from "./build.js";
import { camera } from "./camera.js";
import { button, mode } from "./dom.js";
import { figure } from "./drawing.js";
import { MARKS } from "./marks.js";
import { pick, point } from "./modes.js";
import { question } from "./question.js";
import { walker } from "./walker.js";
import { world } from "./world.js";

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };
/** @type {Record<string, number>} */
const ZOOMS = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 };

const [board] = boards;
let cursor = 0;
let shown = false;

/** Where the cursor starts. */
const home = () => (["explain", "compare"].includes(mode()) ? question().start : walker.cell);

/** @param {boolean} visible */
function show(visible) {
  shown = visible;
  if (shown) camera.reveal(cursor);
  redraw("actors");
}

/** @param {Pen} g @param {number} index the board's */
export function drawCursor(g, index) {
  if (shown && index === 0) figure(g, camera.middleOf(cursor), MARKS.cursor);
}

board.onfocus = () => {
  cursor = home();
  show(board.matches(":focus-visible"));
  if (shown) point(cursor);
};
board.onblur = () => {
  show(false);
  point(null);
};
board.onkeyup = (event) => {
  if (!event.shiftKey) endStroke();
};
board.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (!shown) cursor = home();
  const from = cursor;
  if (event.key in ARROWS) {
    const [dx, dy] = ARROWS[event.key].map((step) => step * Math.ceil(4 / camera.size));
    cursor = world.at(world.x(cursor) + dx, world.y(cursor) + dy) ?? cursor;
    if (event.shiftKey) paint(from, cursor);
    else point(cursor);
  } else if (event.key === "Enter" || event.key === " ") {
    if (event.shiftKey || paints()) paint(cursor, cursor);
    else pick(cursor);
  } else if (event.key in ZOOMS) {
    const [x, y] = camera.middleOf(cursor);
    camera.zoom(ZOOMS[event.key], x, y);
  } else return;
  show(document.activeElement === board);
  event.preventDefault();
  event.stopPropagation();
};
button("zoom-in").onclick = () => camera.zoom(ZOOMS["+"]);
button("zoom-out").onclick = () => camera.zoom(ZOOMS["-"]);
button("zoom-fit").onclick = () => camera.fit();
world.onReplace.push(() => {
  cursor = home();
});
