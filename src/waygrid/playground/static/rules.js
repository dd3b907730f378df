// The pickers of the moves and the corner rule. The moves belong to the map.

import { element, select } from "./dom.js";
import { ask, Refused } from "./engine.js";
import { report } from "./status.js";
import { costsAreTimes } from "./words.js";
import { SQUARES, world } from "./world.js";

/** The shortest step in each direction that leads to a cell within a reach of 2 or 3, as
 * [dx, dy, length]. @param {number} reach */
function stepsWithin(reach) {
  const offsets = Array.from({ length: 2 * reach + 1 }, (_, i) => i - reach);
  return offsets.flatMap((dx) =>
    offsets
      .filter((dy) => [2, 3].every((factor) => dx % factor || dy % factor))
      .map((dy) => [dx, dy, Math.sqrt(dx * dx + dy * dy)]),
  );
}

/** The steps of `moves=16` and `moves=32`, by their names in the picker. */
const LONG_STEPS = new Map([
  ["16", stepsWithin(2)],
  ["32", stepsWithin(3)],
]);

const ownOption = new Option("", "own");

/** @param {Moves} moves */
function nameOf({ kind, count, layout, steps, jump }) {
  const named = LONG_STEPS.get(`${count}`);
  if (named && String(steps) === String(named) && !jump) return `${count}`;
  return { square: `${count}`, hex: `hex-${layout}`, staggered: "own", custom: "own" }[kind];
}

/** The moves that a picker's value stands for. They keep what they can of `own`.
 * @param {string} name @param {string} corners @param {Moves} own @returns {Moves} */
export function movesNamed(name, corners, own = SQUARES) {
  const { charge, wrap, diagonal } = own;
  if (name === "own") return own.jump ? own : { ...own, corners };
  const steps = LONG_STEPS.get(name);
  if (steps)
    return { ...SQUARES, charge, wrap, corners, count: steps.length, kind: "custom", steps };
  if (name.startsWith("hex-"))
    return { ...SQUARES, charge, wrap, count: 6, kind: "hex", layout: name.slice(4) };
  return { ...SQUARES, charge, wrap, diagonal, corners, count: Number(name) };
}

/** The picked moves with nothing that came from a file, for a new map. */
export function plainMoves() {
  const name = nameOf(world.map.moves);
  return name === "own" ? SQUARES : movesNamed(name, world.map.moves.corners);
}

function showMoves() {
  const { moves, placement, elevation } = world.map;
  world.map.ownMoves ??= moves;
  const own = world.map.ownMoves;
  ownOption.text = `${own.count} ${own.kind === "custom" ? "custom steps" : "ways on diamonds"}`;
  if (nameOf(own) === "own") select("moves").append(ownOption);
  else ownOption.remove();
  select("moves").value = nameOf(moves);
  select("corners").value = moves.corners;
  select("corners").disabled = moves.kind === "custom" ? moves.jump : moves.count !== 8;

  const notes = [
    moves.wrap && `the edges wrap in ${[...moves.wrap].join(" and ")}`,
    moves.charge === "mean" && "a step pays the mean of its two cells",
    moves.diagonal !== Math.SQRT2 && `a diagonal is ${moves.diagonal} long`,
    moves.jump && "steps leap over rocks",
    (placement?.surface ?? "cells") !== "cells" && "steps are measured on the ground",
    costsAreTimes() && "a route costs the time that it takes to walk, so hills count",
    typeof elevation?.maxGrade === "number" && `no step is steeper than ${elevation.maxGrade}`,
  ].filter(Boolean);
  element("own-rules").hidden = !notes.length;
  element("own-rules").textContent = `On this map, ${notes.join("; ")}.`;
}

async function pickMoves() {
  const picked = movesNamed(select("moves").value, select("corners").value, world.map.ownMoves);
  const takeBack = world.change({ moves: picked });
  try {
    await ask(null);
  } catch (error) {
    if (error instanceof Refused) takeBack();
    report(error);
  }
}

select("moves").onchange = select("corners").onchange = pickMoves;
world.onReplace.push(showMoves);
world.onMoves.push(showMoves);
