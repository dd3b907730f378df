// Turns mouse, touch and keys on a board into pointing, picking, painting, panning and zooming.

import { drawSign } from "./art.js";
import { boards, painters, redraw } from "./board.js";
import { camera } from "./camera.js";
import { button } from "./dom.js";
import { figure } from "./drawing.js";
import { lattice } from "./lattice.js";
import { walker } from "./walker.js";
import { world } from "./world.js";

const DRAG = 6; // pixels that a click may slip
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };
/** @type {Record<string, number>} */
const ZOOMS = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 };

/**
 * @typedef {object} Actions
 * @property {(cell: number | null) => void} point
 * @property {(cell: number) => void} pick
 * @property {() => boolean} paints whether a plain drag paints
 * @property {(from: number, to: number) => void} paint
 * @property {() => void} endStroke
 */

/** @param {Actions} actions */
export function connect(actions) {
  for (const board of boards) listenToPointers(board, actions);
  listenToKeys(boards[0], actions);
  button("zoom-in").onclick = () => camera.zoom(ZOOMS["+"]);
  button("zoom-out").onclick = () => camera.zoom(ZOOMS["-"]);
  button("zoom-fit").onclick = () => camera.fit();
}

/** @param {HTMLElement} board @param {Actions} actions */
function listenToPointers(board, actions) {
  /** @type {Map<number, {x: number, y: number}>} */
  const down = new Map();
  let gesture = "click"; // or "pan" or "paint"
  /** @type {number | null} */
  let painted = null;
  const spot = (/** @type {MouseEvent} */ event) => {
    const box = board.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  };
  const paintAt = (/** @type {{x: number, y: number}} */ { x, y }) => {
    const cell = camera.cellAt(x, y);
    if (cell !== null) actions.paint(painted ?? cell, cell);
    painted = cell;
  };

  board.onpointerdown = (event) => {
    if (event.button > 1) return;
    board.setPointerCapture(event.pointerId);
    down.set(event.pointerId, spot(event));
    painted = null;
    if (down.size > 1 || event.button === 1) gesture = "pan";
    else gesture = event.shiftKey || actions.paints() ? "paint" : "click";
    // A first finger may be the start of a pinch, so it paints only once it moves or lifts.
    if (gesture === "paint" && event.pointerType !== "touch") paintAt(spot(event));
  };

  board.onpointermove = (event) => {
    const [now, was] = [spot(event), down.get(event.pointerId)];
    if (!was) {
      if (event.pointerType !== "touch") actions.point(camera.cellAt(now.x, now.y));
      return;
    }
    const slipped = Math.hypot(now.x - was.x, now.y - was.y) < DRAG;
    if (slipped && gesture !== "pan" && painted === null) return;
    down.set(event.pointerId, now);
    if (gesture === "paint") {
      if (painted === null) paintAt(was);
      paintAt(now);
      return;
    }
    gesture = "pan";
    camera.pan((now.x - was.x) / down.size, (now.y - was.y) / down.size);
    const other = [...down.values()].find((finger) => finger !== now);
    if (!other) return;
    const [before, after] = [was, now].map(({ x, y }) => Math.hypot(x - other.x, y - other.y) || 1);
    camera.zoom(after / before, (now.x + other.x) / 2, (now.y + other.y) / 2);
  };

  board.onpointerup = board.onpointercancel = (event) => {
    if (!down.delete(event.pointerId)) return;
    const now = spot(event);
    const cell = event.type === "pointerup" ? camera.cellAt(now.x, now.y) : null;
    if (gesture === "paint" && cell !== null) paintAt(now);
    if (gesture === "click" && cell !== null) actions.pick(cell);
    actions.endStroke();
  };
  board.onpointerleave = () => actions.point(null);

  const wheel = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    const { x, y } = spot(event);
    camera.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), x, y);
  };
  board.addEventListener("wheel", wheel, { passive: false });
}

/** @param {HTMLElement} board @param {Actions} actions */
function listenToKeys(board, actions) {
  let cursor = 0;
  let shown = false;
  const show = (/** @type {boolean} */ visible) => {
    shown = visible;
    if (shown) camera.reveal(cursor);
    redraw("actors");
  };
  painters.actors.push((g, index) => {
    if (shown && index === 0)
      figure(g, camera.middleOf(cursor), (sign) => drawSign(sign, "cursor", lattice.outline));
  });
  world.onReplace.push(() => {
    cursor = walker.cell;
  });

  board.onfocus = () => {
    cursor = walker.cell;
    show(board.matches(":focus-visible"));
    if (shown) actions.point(cursor);
  };
  board.onblur = () => {
    show(false);
    actions.point(null);
  };
  board.onkeyup = (event) => {
    if (!event.shiftKey) actions.endStroke();
  };
  board.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (!shown) cursor = walker.cell;
    const from = cursor;
    if (event.key in ARROWS) {
      const [dx, dy] = ARROWS[event.key].map((step) => step * Math.ceil(4 / camera.size));
      cursor = world.at(world.x(cursor) + dx, world.y(cursor) + dy) ?? cursor;
      if (event.shiftKey) actions.paint(from, cursor);
      else actions.point(cursor);
    } else if (event.key === "Enter" || event.key === " ") {
      if (event.shiftKey || actions.paints()) actions.paint(cursor, cursor);
      else actions.pick(cursor);
    } else if (event.key in ZOOMS) {
      const [x, y] = camera.middleOf(cursor);
      camera.zoom(ZOOMS[event.key], x, y);
    } else return;
    show(document.activeElement === board);
    event.preventDefault();
    event.stopPropagation();
  };
}
