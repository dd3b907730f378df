"""Turns a movement rule into the move tables and step lengths of _core/map/move_tables.pxd."""

from __future__ import annotations

import sys
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .._core.map.move_tables import MAX_STEPS, MoveTables
from ..errors import WaygridError
from ..moves import Moves
from . import lattice
from .plain_tables import DIRECTIONS, plain_tables

if TYPE_CHECKING:
    from .._core.map.terrain import Terrain
    from ..placement import Placement
    from .elevation import Elevation

_SIDES_NEEDED = {"never": 2, "one": 1, "always": 0}
_ROUNDED_BITS = 40
MAX_SWEPT_REACH = 4  # of a step along either axis: the widest halo in _core/sweep/rows.pxd
# A corner of the polygon in `_facets` may be outside a limit by this factor, through rounding.
_ON_THE_LIMIT = 1 + 1e-14


def move_tables_for(
    moves: Moves,
    placement: Placement | None,
    width: int,
    height: int,
    elevation: Elevation | None = None,
) -> MoveTables:
    """Return the tables for a map. Its placement decides whether steps are measured in cells."""
    in_x, in_y = lattice.doubled(moves)
    for shoved, axis, lines, size in ((in_x, "y", "rows", height), (in_y, "x", "columns", width)):
        if shoved and axis in moves.wrap and size % 2:
            raise WaygridError(
                f"an {moves.layout} map wraps in {axis} only with an even number of {lines}, "
                f"not {size}"
            )
    if elevation is None and (placement is None or placement.surface == "cells"):
        return _in_cells(moves)
    if moves.layout:
        raise WaygridError(f"the cells of this map are rectangles on the ground, not {moves.kind}")
    return _tables(moves, step_lengths(moves, placement, height), True, elevation)


def step_lengths(moves: Moves, placement: Placement | None, height: int) -> NDArray[np.float64]:
    """Return each step's length on the plane, `[row, direction]`, with one row if all are alike."""
    steps = lattice.steps(moves)
    ground = placement.ground_lengths([step[:2] for step in steps], height) if placement else None
    if ground is None:
        return np.array([[step[2] for step in steps]], float)
    return ground * np.array([length / np.hypot(u, v) for u, v, length in steps], np.float64)


@lru_cache(64)
def _in_cells(moves: Moves) -> MoveTables:
    return _tables(moves, step_lengths(moves, None, 1), False, None)


def _tables(
    moves: Moves, lengths: NDArray[np.float64], on_ground: bool, elevation: Elevation | None
) -> MoveTables:
    steps, plain = lattice.steps(moves), moves.kind == "square"
    offsets = DIRECTIONS if plain else [step[:2] for step in steps]
    dx, dy = np.pad(offsets, ((0, MAX_STEPS - len(offsets)), (0, 0))).T.tolist()
    in_x, in_y = lattice.doubled(moves)
    touching = lattice.touching_steps(moves)
    mirrored = {(-u, -v, length) for u, v, length in steps} == set(steps)
    rules: dict[str, Any] = {
        **plain_tables(moves.count if plain else 4, moves.corners),
        "count": moves.count,
        "dx": dx,
        "dy": dy,
        "sides_needed": _SIDES_NEEDED[moves.corners],
        "leaps": moves.jump or moves.kind == "hex",
        "mean": moves.charge == "mean",
        "two_way": mirrored and not (on_ground and "y" in moves.wrap) and elevation is None,
        "wrap_x": "x" in moves.wrap,
        "wrap_y": "y" in moves.wrap,
        "hexagons": moves.kind == "hex",
        "double_x": in_x,
        "double_y": in_y,
        "shoved": (moves.layout or "").startswith("odd"),
        "axes": lattice.axes(moves),
        "touching_count": len(touching),
        "touching": [*touching, *[(0, 0)] * (len(DIRECTIONS) - len(touching))],
        "plain": plain,
    }
    lengths = np.ascontiguousarray(lengths)
    # A grade needs the exact length, and sums of sloped steps seldom tie anyway.
    rounded = _rounded(lengths) if elevation is None else lengths
    slope = None if elevation is None else elevation.for_core(moves, lengths)
    octile = plain and not on_ground and not moves.wrap
    facets = [] if octile else _facets(np.abs(lattice.point_steps(moves)), rounded.min(axis=0))
    return MoveTables(
        moves, rules, lengths, rounded, facets, octile, not on_ground, elevation, slope
    )


def _rounded(lengths: NDArray[np.float64]) -> NDArray[np.float64]:
    """Round to 40 bits. Sums of such lengths are exact, whatever their order, so equal
    routes tie. Otherwise A* would wander over open ground after rounding errors."""
    fraction, exponent = np.frexp(np.minimum(lengths, sys.float_info.max / 2))
    whole = np.round(np.ldexp(fraction, _ROUNDED_BITS))
    rounded: NDArray[np.float64] = np.ldexp(whole, exponent - _ROUNDED_BITS)
    return rounded


def _facets(spans: lattice.Numbers, lengths: NDArray[np.float64]) -> list[tuple[float, float]]:
    """Prices (a, b) for a unit of x and of y, at which no step comes to more than its length.

    No path does either, so each pair of prices gives an admissible heuristic. Each step limits
    (a, b) to one side of a line. The best prices are at the corners of the polygon that is left.
    """
    top = lengths.max()
    limits = np.vstack([np.column_stack([spans, lengths / top]), [(1, 0, 1), (0, 1, 1)]])
    lines = np.unique(np.vstack([limits, [(1, 0, 0), (0, 1, 0)]]), axis=0)
    meets = np.cross(lines[:, None], lines[None]).reshape(-1, 3)
    meets = meets[meets[:, 2] != 0]
    corners = -meets[:, :2] / meets[:, 2:]
    allowed = (corners @ limits[:, :2].T <= limits[:, 2] * _ON_THE_LIMIT).all(axis=1)
    corners = np.unique(corners[allowed & (corners >= 0).all(axis=1)], axis=0)
    beaten = (corners[None] >= corners[:, None]).all(axis=2).sum(axis=1) > 1
    return [(a, b) for a, b in (corners[~beaten] * top).tolist()][:MAX_STEPS]


def sweeps_take(terrain: Terrain) -> bool:
    """Return whether sweeps can relax the steps of a map's movement rule."""
    return terrain.moves.kind != "staggered" and _reach(terrain.moves) <= MAX_SWEPT_REACH


@lru_cache(64)
def _reach(moves: Moves) -> int:
    return max(max(abs(dx), abs(dy)) for dx, dy, _ in lattice.steps(moves))
