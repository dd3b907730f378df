"""Turns a movement rule into the move tables and step lengths of _core/map/move_tables.pxd."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .._core.map.move_tables import MAX_STEPS, Motion, MoveTables
from .._inputs.costs import MAX_CELLS, check_size
from .._inputs.volume import Spacing, Volume
from ..errors import WaygridError
from ..moves import Moves, Walk, is_flat
from . import flights, lattice
from .plain_tables import plain_tables

if TYPE_CHECKING:
    from .._core.map.terrain import Terrain
    from ..placement import Placement
    from .elevation import Elevation

_SIDES_NEEDED = {"never": 2, "one": 1, "always": 0}
_MOTIONS = {"flying": Motion.FLYING, "walking": Motion.WALKING}
_MAX_TOUCHING = len(flights.STEPS)
_ROUNDED_BITS = 40
MAX_SWEPT_REACH = 4  # of a step along either axis: the widest halo in _core/sweep/rows.pxd
# A corner of the polygon in `_facets` may be outside a limit by this factor, through rounding.
_ON_THE_LIMIT = 1 + 1e-14


def volume_for(shape: tuple[int, ...], moves: Moves, spacing: Spacing) -> Volume:
    """Return the layout of a `[z, y, x]` array under a rule, or refuse one that is too large.

    Floors are kept apart by rows of wall, so that each engine for flat maps works on them. Those
    engines would wrap the whole map in y, so floors that wrap that way have a z, as a flyer's do.
    """
    depth, height, width = shape
    check_size(width, height, depth=depth)
    gap = 0
    if is_flat(moves) and "y" not in moves.wrap:
        leaps = moves.jump or moves.layout  # any other step enters each row that it crosses
        gap = int(np.abs(lattice.point_steps(moves)[:, 1]).max(initial=1)) if leaps else 1
        gap += (height + gap) % 2 if moves.layout else 0  # so that the same rows are shoved
    if width * (height + gap) * depth > MAX_CELLS:
        raise WaygridError(
            f"{depth} floors of {width} x {height} cells are too large: each counts as "
            f"{width} x {height + gap}, and the limit is 2^30 ({MAX_CELLS:,}) cells"
        )
    return Volume(width, height, depth, gap, spacing)


def move_tables_for(
    moves: Moves,
    placement: Placement | None,
    width: int,
    height: int,
    elevation: Elevation | None = None,
    volume: Volume | None = None,
) -> MoveTables:
    """Return the tables for a map. Its placement decides whether steps are measured in cells."""
    if volume is not None:
        height = volume.height
    elif not is_flat(moves):
        raise WaygridError(
            f"{moves!r} is a rule for three dimensions: use a Grid3D or, on a flat map, "
            "moves of 4, 8, 16, 32 or Moves.hex()"
        )
    in_x, in_y = lattice.doubled(moves)
    for shoved, axis, lines, size in ((in_x, "y", "rows", height), (in_y, "x", "columns", width)):
        if shoved and axis in moves.wrap and size % 2:
            raise WaygridError(
                f"an {moves.layout} map wraps in {axis} only with an even number of {lines}, "
                f"not {size}"
            )
    if volume is not None:
        return _in_volume(moves, volume)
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


@lru_cache(64)
def _in_volume(moves: Moves, volume: Volume) -> MoveTables:
    dx, dy, _ = volume.spacing
    if moves.layout and dx != dy:
        raise WaygridError(
            f"{moves.kind} cells need the same spacing in x and y, not {dx} and {dy}"
        )
    lengths = step_lengths(moves, None, 1)
    if is_flat(moves) and dx == dy == 1:
        return _tables(moves, lengths, False, None, volume)
    steps = _steps_in_3d(moves)
    stretch = np.hypot.reduce(steps * volume.spacing, axis=1) / np.hypot.reduce(steps, axis=1)
    return _tables(moves, lengths * (dx if moves.layout else stretch), True, None, volume)


def _steps_in_3d(moves: Moves) -> lattice.Numbers:
    """The dx, dy and dz of each step, along the lattice's axes. A walker's are level."""
    if moves.kind == "flying":
        return np.array(flights.STEPS[: moves.count])
    return np.array([(u, v, 0) for u, v, _ in lattice.steps(moves)])


def _tables(
    moves: Moves,
    lengths: NDArray[np.float64],
    on_ground: bool,
    elevation: Elevation | None,
    volume: Volume | None = None,
) -> MoveTables:
    steps, has_z = lattice.steps(moves), volume is not None and not volume.gap
    plain = moves.kind == "square" and not has_z
    offsets = _steps_in_3d(Moves(8) if plain else moves)
    dx, dy, dz = np.pad(offsets, ((0, MAX_STEPS - len(offsets)), (0, 0))).T.tolist()
    in_x, in_y = lattice.doubled(moves)
    touching = _touching_steps(moves)
    mirrored = {(-u, -v, length) for u, v, length in steps} == set(steps)
    rules: dict[str, Any] = {
        **plain_tables(moves.count if plain or moves.kind == "walking" else 4, moves.corners),
        **_rules_of_volume(moves, volume),
        "count": moves.count,
        "dx": dx,
        "dy": dy,
        "dz": dz,
        "opposites": [*_opposites(offsets), *[0] * (MAX_STEPS - len(offsets))],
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
        "touching": [*touching, *[(0, 0, 0)] * (_MAX_TOUCHING - len(touching))],
        "plain": plain,
        "has_z": has_z,
    }
    rules["two_way"] &= rules["climb"] == rules["drop"]
    lengths = np.ascontiguousarray(lengths)
    # A grade needs the exact length, and sums of sloped steps seldom tie anyway.
    rounded = _rounded(lengths) if elevation is None else lengths
    slope = None if elevation is None else elevation.for_core(moves, lengths)
    octile = plain and not on_ground and not moves.wrap
    facets, flight_tables = [], None
    if moves.kind == "flying":
        flight_tables = (
            flights.allowed_steps(moves.count, moves.corners),
            flights.needless_steps(tuple(lengths[0].tolist()), moves.corners),
        )
        facets = _facets(np.abs(offsets), rounded[0])
    elif not octile:
        facets = _facets(np.abs(lattice.point_steps(moves)), rounded.min(axis=0))
    if moves.kind == "walking" and (rise := max(rules["climb"], rules["drop"])):
        facets.append([0, 0, rounded.min() / rise])
    in_cells = not on_ground
    return MoveTables(
        moves, rules, lengths, rounded, facets, octile, in_cells, elevation, slope, volume,
        flight_tables,
    )  # fmt: skip


def _rules_of_volume(moves: Moves, volume: Volume | None) -> dict[str, int]:
    depth = 0 if volume is None else volume.depth
    walker = (moves.height, moves.climb, moves.drop) if isinstance(moves, Walk) else (0, 0, 0)
    body_height, climb, drop = (min(cells, depth) for cells in walker)  # more would change nothing
    return {
        "floor_count": depth,
        "floor_rows": 0 if volume is None else volume.height,
        "floor_pitch": 0 if volume is None else volume.pitch,
        "motion": _MOTIONS.get(moves.kind, Motion.LEVEL),
        "body_height": body_height,
        "climb": climb,
        "drop": drop,
    }


def _touching_steps(moves: Moves) -> Sequence[flights.Step]:
    """A walker's range is a flyer's, with diagonals if it takes them."""
    if is_flat(moves):
        return [(u, v, 0) for u, v in lattice.touching_steps(moves)]
    return flights.STEPS[: {4: 6, 8: 26}.get(moves.count, moves.count)]


def _opposites(steps: lattice.Numbers) -> list[int]:
    found: list[int] = (steps[:, None] == -steps[None]).all(axis=2).argmax(axis=1).tolist()
    return found


def _rounded(lengths: NDArray[np.float64]) -> NDArray[np.float64]:
    """Round to 40 bits. Sums of such lengths are exact, whatever their order, so equal
    routes tie. Otherwise A* would wander over open ground after rounding errors."""
    fraction, exponent = np.frexp(np.minimum(lengths, sys.float_info.max / 2))
    whole = np.round(np.ldexp(fraction, _ROUNDED_BITS))
    rounded: NDArray[np.float64] = np.ldexp(whole, exponent - _ROUNDED_BITS)
    return rounded


def _facets(spans: lattice.Numbers, lengths: NDArray[np.float64]) -> list[list[float]]:
    """Prices for a unit of each axis, at which no step comes to more than its length.

    No path does either, so each set of prices gives an admissible heuristic. Each step limits the
    prices to one side of a line or, with three axes, a plane. The best prices are at the corners of
    the polygon or the polyhedron that is left.
    """
    axes = spans.shape[1]
    top = 2.0 ** min(np.frexp(lengths.max())[1], 1023)  # a power of two, so it rounds nothing
    units = np.eye(axes, axes + 1)
    limits = np.vstack([np.column_stack([spans, lengths / top]), units])
    limits[-axes:, -1] = lengths.max() / top
    sides = np.array(list(combinations(np.unique(np.vstack([limits, units]), axis=0), axes)))
    # Cramer's rule. The cofactors are whole numbers, so a flyer's prices are exact, and routes tie.
    determinants = np.rint(np.linalg.det(sides[..., :-1]))
    sides, determinants = sides[determinants != 0], determinants[determinants != 0, None]
    cofactors = np.rint(np.linalg.inv(sides[..., :-1]) * determinants[..., None])
    corners = (cofactors * sides[:, None, :, -1]).sum(axis=2) / determinants + 0.0
    allowed = (corners @ limits[:, :-1].T <= limits[:, -1] * _ON_THE_LIMIT).all(axis=1)
    corners = np.unique(corners[allowed & (corners >= 0).all(axis=1)], axis=0)
    beaten = (corners[None] >= corners[:, None]).all(axis=2).sum(axis=1) > 1
    best: list[list[float]] = (corners[~beaten] * top).tolist()
    return best[:MAX_STEPS]


def sweeps_take(terrain: Terrain) -> bool:
    """Return whether sweeps can relax the steps of a map's movement rule."""
    moves = terrain.moves
    is_flat_map = not terrain.move_tables.has_z
    return is_flat_map and moves.kind != "staggered" and _reach(moves) <= MAX_SWEPT_REACH


@lru_cache(64)
def _reach(moves: Moves) -> int:
    return max(max(abs(dx), abs(dy)) for dx, dy, _ in lattice.steps(moves))
