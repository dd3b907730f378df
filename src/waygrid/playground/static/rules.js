// The pickers of the moves and the corner rule. The moves belong to the map.

import { element, select } from "./dom.js";
import { ask, Refused } from "./engine.js";
import { report } from "./status.js";
import { costsAreTimes } from "./words.js";
import { SQUARES, world } from "./world.js";

const OFFSETS = [-2, -1, 0, 1, 2];
/** The steps of `moves=16`, as [dx, dy, length]: to the 8 cells that touch, and a knight's 8. */
const SIXTEEN = OFFSETS.flatMap((dx) =>
  OFFSETS.filter((dy) => dx % 2 || dy % 2).map((dy) => [dx, dy, Math.sqrt(dx * dx + dy * dy)]),
);

const ownOption = new Option("", "own");

/** @param {Moves} moves */
function nameOf({ kind, count, layout, steps, jump }) {
  if (String(steps) === String(SIXTEEN) && !jump) return "16";
  return { square: `${count}`, hex: `hex-${layout}`, staggered: "own", custom: "own" }[kind];
}

/** The moves that a picker's value stands for. They keep what they can of `own`.
 * @param {string} name @param {string} corners @param {Moves} own @returns {Moves} */
export function movesNamed(name, corners, own = SQUARES) {
  const { charge, wrap, diagonal } = own;
  if (name === "own") return own.jump ? own : { ...own, corners };
  if (name === "16")
    return { ...SQUARES, charge, wrap, corners, count: 16, kind: "custom", steps: SIXTEEN };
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
