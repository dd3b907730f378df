"""Where the cells of each layout lie, and the steps between them.

A "point" is a cell's centre in the doubled coordinates that _core/map/lattice.pxd explains.
"""

import math
from copy import copy
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..moves import Moves, Offset
from . import flights
from .plain_tables import DIRECTIONS

Numbers = NDArray[np.signedinteger[Any]]

HEX_STEPS = ((0, -1), (0, 1), (-1, 0), (1, 0), (1, -1), (-1, 1))


def doubled(moves: Moves) -> tuple[bool, bool]:
    """Whether a point has twice the cell's x, or twice its y."""
    layout = moves.layout or ""
    return layout.endswith("r"), layout.endswith("q")


def axes(moves: Moves) -> tuple[Offset, Offset]:
    """What one step along each of the lattice's two axes adds to a point."""
    if moves.kind == "hex":
        return (2, 0) if doubled(moves)[0] else (0, 2), (1, 1)
    return ((1, 1), (-1, 1)) if moves.kind == "staggered" else ((1, 0), (0, 1))


def squared_sides(moves: Moves) -> tuple[float, float]:
    """The squared length of 1 in a point's x, and in its y. Neighbours are 1 apart."""
    if moves.kind == "hex":
        return (0.25, 0.75) if doubled(moves)[0] else (0.75, 0.25)
    return (0.5, 0.5) if moves.kind == "staggered" else (1, 1)


def steps(moves: Moves) -> list[tuple[int, int, float]]:
    """Each step along the lattice's axes, with its length. Only the length counts a flyer's dz."""
    if moves.kind == "flying":
        is_counted = moves.diagonal == 1  # only `with_lengths_of_one` gives a flyer that
        flown = flights.STEPS[: moves.count]
        return [(x, y, 1 if is_counted else math.hypot(x, y, z)) for x, y, z in flown]
    if moves.kind == "custom":
        return list(moves.steps)
    if moves.kind == "hex":
        return [(u, v, 1) for u, v in HEX_STEPS]
    return [(u, v, moves.diagonal if u and v else 1) for u, v in DIRECTIONS[: moves.count]]


def with_lengths_of_one(moves: Moves) -> Moves:
    """The rule with the same steps, each of length 1, by which to count them."""
    counted = copy(moves)  # `replace` would refuse a flyer's or a walker's diagonal
    vars(counted)["steps"] = tuple((dx, dy, 1.0) for dx, dy, _ in moves.steps)
    if moves.kind not in ("hex", "custom"):
        vars(counted)["diagonal"] = 1.0
    return counted


def reach(moves: Moves) -> int:
    """The most cells that a step goes along either of the lattice's axes."""
    return max(max(abs(u), abs(v)) for u, v, _ in steps(moves))


def point_steps(moves: Moves) -> Numbers:
    """What each step adds to a point."""
    return np.array(np.matmul([step[:2] for step in steps(moves)], axes(moves)))


def touching_steps(moves: Moves) -> tuple[Offset, ...]:
    """The steps by which a flat rule counts a range: to the cells that touch, as it sees them."""
    if moves.kind == "hex":
        return HEX_STEPS
    return DIRECTIONS[: 8 if any(u and v for u, v, _ in steps(moves)) else 4]


def points(moves: Moves, x: Numbers, y: Numbers) -> tuple[Numbers, Numbers]:
    """Return the centres of these cells in doubled coordinates."""
    in_x, in_y = doubled(moves)
    shoved = (moves.layout or "").startswith("odd")
    return 2 * x + (y % 2 == shoved) if in_x else x, 2 * y + (x % 2 == shoved) if in_y else y


def offsets_from(moves: Moves, x: int, y: int) -> list[Offset]:
    """What each step adds to this cell's x and y."""
    point = np.array(points(moves, np.array(x), np.array(y)))
    ends = (point + point_steps(moves)) >> doubled(moves)
    return [(end_x - x, end_y - y) for end_x, end_y in ends.tolist()]
