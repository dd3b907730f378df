"""Splits a roadmap's cells into quarters, so that it can price a line between nodes on borders.

A node on the border between cells has no one cost: a body that is a hair to one side of it pays
for the road, and a hair to the other side for the swamp. So the search runs on the quarters of the
cells. Each has its cell's cost, and is open if the node at its corner is. Quarter (x, y) is in cell
(x // 2, y // 2).
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
from numpy.typing import NDArray

from ..._core.geometry.free_space import FreeSpace
from ..._inputs.cells import Cell
from ..._inputs.costs import WALL, Costs
from ...placement import Placement, Point

_HAIR = 1e-6  # in cells
# How far a point goes from a node to the middle of its quarter, on each axis: the first that fits.
_SHARES = [*product((1, 4 * _HAIR), repeat=2), (4 * _HAIR, 0), (0, 4 * _HAIR)]

Mask = NDArray[np.bool_]


def placement_of(placement: Placement | None) -> Placement | None:
    """The placement of the quarters, if steps are measured on the ground."""
    if placement is None or placement.surface == "cells":
        return None
    a, b, c, d, e, f = placement.transform
    transform = a / 2, b / 2, c, d / 2, e / 2, f
    return replace(placement, transform=transform, scale_column=2 * placement.scale_column)


def costs_of(
    costs: Costs, corner: Cell, offset: Point, fits: Mask, fits_at: Callable[[Point], Mask]
) -> Costs:
    """The costs of the quarters in a window of a map.

    Args:
        costs: Those of the whole map.
        corner: The window's top left cell.
        offset: Where each node is in its cell.
        fits: The open nodes of the window's cells, and of one more row and column.
        fits_at: Gives the same mask for another offset.
    """
    (left, top), (rows, columns) = corner, np.subtract(fits.shape, 1).tolist()
    window = costs[top : top + rows + 1, left : left + columns + 1]
    window = np.pad(window, [(0, rows + 1 - len(window)), (0, columns + 1 - window.shape[1])])
    # What each node pays a hair to its left, above it, or both. Where the body has no room there,
    # it stays on the border, and so pays for the cell to the right or below.
    paid, room = {(0, 0): window}, {}
    for dx, dy in (1, 0), (0, 1), (1, 1):
        room[dx, dy] = fits_at((offset[0] - dx * _HAIR, offset[1] - dy * _HAIR))
        on_border = np.where(room[1, 0], paid[1, 0], paid[0, 1]) if dx and dy else window
        paid[dx, dy] = np.where(room[dx, dy], np.roll(window, (dy, dx), (0, 1)), on_border)
    quarters = np.empty((2 * rows, 2 * columns))
    for x, y in product((0, 1), repeat=2):
        dx, dy = 0 if offset[0] else x, 0 if offset[1] else y  # from the cell to the quarter's node
        nodes = np.s_[dy : dy + rows, dx : dx + columns]
        quarters[y::2, x::2] = np.where(fits[nodes], paid[dx, dy][nodes], WALL)
    return quarters


def quarter_at(node: Point, towards: Point) -> Cell:
    """The quarter of a node that faces a point."""
    return round(2 * node[0]) - (towards[0] < node[0]), round(2 * node[1]) - (towards[1] < node[1])


def nodes_of(quarters: NDArray[np.int32], offset: Point) -> NDArray[np.int32]:
    """The node of each quarter."""
    return (quarters + np.array([not offset[0], not offset[1]], np.int32)) // 2


def place_in(space: FreeSpace, node: Point, quarter: Cell) -> Point:
    """A point that is as far into a quarter as the body can go from its node, and back."""
    dx, dy = (quarter[0] + 0.5) / 2 - node[0], (quarter[1] + 0.5) / 2 - node[1]
    for across, down in _SHARES:
        place = node[0] + across * dx, node[1] + down * dy
        if space.can_move(node, place) and space.can_move(place, node):
            return place
    return node


def path_through(space: FreeSpace, path: list[Point], places: list[Point]) -> list[Point]:
    """Move each point of a clear path to a place beside it. Where the way from one place to the
    next is not clear, it goes by the points that they came from."""
    result = places[:1]
    for (a, b), place in zip(pairwise(path), places[1:], strict=True):
        for between in [], [b], [a], [a, b]:
            if all(space.can_move(*step) for step in pairwise([result[-1], *between, place])):
                break
        result += [*between, place]
    return result
