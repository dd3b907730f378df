"""Straight-line distances and ranges between cells, in which walls and costs play no part."""

import numpy as np
from numpy.typing import NDArray

from .._core.geometry.distance_transform import lower_envelope
from .._core.graph import flood
from .._core.map.cell_set import CellSet
from .._core.map.terrain import Terrain
from .._inputs.cell_sets import Indices, members
from ..moves import Moves
from . import lattice

Squares = NDArray[np.float64]  # squared distances; those between centres are exact

_FEW = 16  # with more targets than this, a distance transform of the whole map may be quicker


def in_range(terrain: Terrain, cells: Indices, reach: int) -> Indices:
    """The cells at most `reach` steps from any of these, sorted."""
    return members(flood.in_range(terrain, CellSet(terrain, cells), reach))


def squares_between(terrain: Terrain, cells: Indices, targets: Indices) -> Squares:
    """The squared distance from each cell to the nearest target."""
    moves = terrain.moves
    if len(targets) > _FEW and len(targets) * len(cells) > 4 * terrain.size:
        marked = np.zeros(terrain.size, np.bool_)
        marked[targets] = True
        return squares_to(marked.reshape(terrain.height, -1), moves).ravel()[cells]

    def points_of(indices: Indices) -> tuple[lattice.Numbers, lattice.Numbers]:
        y, x = np.divmod(indices.astype(np.int64), terrain.width)
        return lattice.points(moves, x, y)

    sizes = np.left_shift((terrain.width, terrain.height), lattice.doubled(moves))
    own, theirs, least = points_of(cells), points_of(targets), np.full(len(cells), np.inf)
    portion = max(2**20 // max(len(cells), 1), 1)
    for first in range(0, len(targets), portion):
        squares = np.zeros(1)
        for i, weight in enumerate(lattice.squared_sides(moves)):
            gaps = np.abs(own[i][:, None] - theirs[i][first : first + portion])
            if "xy"[i] in moves.wrap:
                gaps = np.minimum(gaps, sizes[i] - gaps)
            squares = squares + weight * gaps.astype(float) ** 2
        least = np.minimum(least, squares.min(axis=1))
    return least


def squares_to(
    marked: NDArray[np.bool_],
    moves: Moves,
    *,
    to_edge: bool = False,
    aspect: NDArray[np.float64] | None = None,
) -> Squares:
    """The distance transform: the squared distance from each cell's centre to the nearest marked
    cell's centre or, on square cells, its edge.

    `aspect` is a cell's width over its height, for each row or for all.
    """
    squares = np.where(marked, 0.0, np.inf)
    place: tuple[lattice.Numbers, ...] | tuple[()] = ()
    if moves.layout:
        place = lattice.points(moves, *np.indices(marked.shape)[::-1])[::-1]
        on_lattice = np.full(np.left_shift(marked.shape, lattice.doubled(moves)[::-1]), np.inf)
        on_lattice[place] = squares
        squares = on_lattice
    for axis, weight in zip("xy", lattice.squared_sides(moves), strict=True):
        squares = _along_rows(squares, weight, axis in moves.wrap, to_edge).T
        if axis == "x" and aspect is not None:
            squares = squares * aspect.T**2
    return squares[place]


def _along_rows(squares: Squares, weight: float, wraps: bool, to_edge: bool) -> Squares:
    size = squares.shape[1]
    margin = size // 2 + 1 if wraps else 0
    rows = np.pad(squares, ((0, 0), (margin, margin)), mode="wrap") if wraps else squares
    rows = np.array(rows, order="C")  # a copy, to work in
    if to_edge:  # the border between two cells is as near a mark as the nearer of them
        np.minimum(rows[:, :-1], rows[:, 1:], out=rows[:, :-1])
    lower_envelope(rows, weight, 0.5 if to_edge else 0)
    least: Squares = np.minimum(rows[:, margin : margin + size], squares)
    return least
