// Turns the mouse and fingers on a board into pointing, picking, painting, panning and zooming.

import { boards } from "./board.js";
import { endStroke, paint, paints } from "./build.js";
import { camera } from "./camera.js";
import { pick, point } from "./modes.js";

/** Pixels that a click or a tap may slip. */
const SLIP = { mouse: 6, touch: 14 };
const HOLD_TIME = 400; // milliseconds until a resting finger points, as a hovering mouse does
const DOUBLE_CLICK_TIME = 500;

/** @typedef {{x: number, y: number}} Spot */

const distance = (/** @type {Spot} */ a, /** @type {Spot} */ b) => Math.hypot(a.x - b.x, a.y - b.y);
const cellAt = (/** @type {Spot} */ { x, y }) => camera.cellAt(x, y);

/** @param {HTMLElement} board */
function listenTo(board) {
  /** Where each pointer that is down was last acted on. @type {Map<number, Spot>} */
  const down = new Map();
  /** @type {"click" | "hold" | "pan" | "paint"} */
  let gesture = "click";
  /** @type {number | null} */
  let painted = null;
  let holdTimer = 0;
  let lastPick = { spot: { x: 0, y: 0 }, time: Number.NEGATIVE_INFINITY };

  const spotOf = (/** @type {MouseEvent} */ event) => {
    const box = board.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  };
  const slipOf = (/** @type {PointerEvent} */ event) =>
    event.pointerType === "mouse" ? SLIP.mouse : SLIP.touch;

  /** @param {Spot} spot */
  function paintAt(spot) {
    camera.following = false; // or the map would slide under the brush
    const cell = cellAt(spot);
    if (cell !== null) paint(painted ?? cell, cell);
    painted = cell;
  }

  /** @param {Spot} spot @param {PointerEvent} event */
  function pickAt(spot, event) {
    // If the view has followed the walker, the second half of a double click is on another cell.
    const isRepeat =
      event.timeStamp - lastPick.time < DOUBLE_CLICK_TIME &&
      distance(spot, lastPick.spot) < slipOf(event);
    if (isRepeat && camera.followedAt > lastPick.time) return;
    lastPick = { spot, time: event.timeStamp };
    const cell = cellAt(spot);
    if (cell !== null) pick(cell);
  }

  /** @param {Spot} was @param {Spot} now */
  function panAndPinch(was, now) {
    gesture = "pan";
    camera.following = false;
    camera.pan((now.x - was.x) / down.size, (now.y - was.y) / down.size);
    const other = [...down.values()].find((finger) => finger !== now);
    if (!other) return;
    const [before, after] = [was, now].map((spot) => distance(spot, other) || 1);
    camera.zoom(after / before, (now.x + other.x) / 2, (now.y + other.y) / 2);
  }

  board.onpointerdown = (event) => {
    if (event.button > 1) return;
    const [spot, isFinger] = [spotOf(event), event.pointerType === "touch"];
    board.setPointerCapture(event.pointerId);
    down.set(event.pointerId, spot);
    painted = null;
    clearTimeout(holdTimer);
    if (down.size > 1 || event.button === 1) gesture = "pan";
    else gesture = event.shiftKey || paints() ? "paint" : "click";
    // A first finger may be the start of a pinch, so it paints only once it moves or lifts.
    if (gesture === "paint" && !isFinger) paintAt(spot);
    if (gesture !== "click" || !isFinger) return;
    holdTimer = setTimeout(() => {
      gesture = "hold";
      point(cellAt(spot));
    }, HOLD_TIME);
  };

  board.onpointermove = (event) => {
    const [now, was] = [spotOf(event), down.get(event.pointerId)];
    if (was ? gesture === "hold" : event.pointerType !== "touch") return point(cellAt(now));
    if (!was) return;
    const hasBegun = gesture === "pan" || painted !== null;
    if (!hasBegun && distance(now, was) < slipOf(event)) return;
    clearTimeout(holdTimer);
    if (gesture === "click" && camera.fitted) return; // there is nowhere to pan to
    down.set(event.pointerId, now);
    if (gesture !== "paint") return panAndPinch(was, now);
    if (painted === null) paintAt(was);
    paintAt(now);
  };

  board.onpointerup = board.onpointercancel = (event) => {
    const [now, was] = [spotOf(event), down.get(event.pointerId)];
    if (!was) return;
    down.delete(event.pointerId);
    clearTimeout(holdTimer);
    if (event.type === "pointerup") {
      const stayed = distance(now, was) < slipOf(event) || cellAt(now) === cellAt(was);
      if (gesture === "paint") paintAt(painted === null ? was : now);
      else if (gesture === "click" && stayed) pickAt(was, event);
    }
    endStroke();
  };
  board.onpointerleave = () => point(null);

  // A finger that holds is ours: it neither scrolls the page nor opens the browser's menu.
  const keepFinger = (/** @type {Event} */ event) => {
    if (down.size && gesture === "hold" && event.cancelable) event.preventDefault();
  };
  board.addEventListener("touchmove", keepFinger, { passive: false });
  board.addEventListener("contextmenu", keepFinger);

  const wheel = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    const { x, y } = spotOf(event);
    camera.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), x, y);
  };
  board.addEventListener("wheel", wheel, { passive: false });
}

for (const board of boards) listenTo(board);
