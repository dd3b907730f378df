"""Straight-line distances and ranges between cells, in which walls and costs play no part."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core.geometry.distance_transform import lower_envelope
from .._core.graph import flood
from .._core.map.cell_set import CellSet
from .._core.map.terrain import Terrain
from .._inputs.cell_sets import Indices, members
from .._inputs.cells import by_index, cells_in, shape_of, shaped
from .._inputs.volume import Spacing
from ..moves import Moves, is_flat
from . import lattice

Squares = NDArray[np.float64]  # squared distances; those between centres are exact

_FEW = 16  # with more targets than this, a distance transform of the whole map may be quicker


def in_range(terrain: Terrain, cells: Indices, reach: int) -> Indices:
    """The cells at most `reach` steps from any of these, sorted."""
    return members(flood.in_range(terrain, CellSet(terrain, cells), reach))


def squares_between(terrain: Terrain, cells: Indices, targets: Indices) -> Squares:
    """The squared distance from each cell to the nearest target. Under a flat rule, another floor
    is further than any cell of the same one."""
    moves, size = terrain.moves, shape_of(terrain)[::-1]
    rise = 2.0 * (size[0] + size[1]) if is_flat(moves) else 1
    if len(targets) > _FEW and len(targets) * len(cells) > 4 * terrain.size:
        marked = np.zeros(terrain.size, np.bool_)
        marked[targets] = True
        squares = squares_to(shaped(terrain, marked), moves, sides=(1, 1, rise))
        return by_index(terrain, squares)[cells]

    def points_of(indices: Indices) -> list[lattice.Numbers]:
        x, y, *z = cells_in(terrain, indices).astype(np.int64).T
        return [*lattice.points(moves, x, y), *z]

    sizes = np.left_shift(size[:2], lattice.doubled(moves))
    own, theirs, least = points_of(cells), points_of(targets), np.full(len(cells), np.inf)
    portion = max(2**20 // max(len(cells), 1), 1)
    for first in range(0, len(targets), portion):
        squares = np.zeros(1)
        for i, weight in enumerate((*lattice.squared_sides(moves), rise**2)[: len(size)]):
            gaps = np.abs(own[i][:, None] - theirs[i][first : first + portion])
            if "xyz"[i] in moves.wrap:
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
    sides: Spacing = (1, 1, 1),
) -> Squares:
    """The distance transform: the squared distance from each cell's centre to the nearest marked
    cell's centre or, on square cells, its edge. The mask is `[y, x]` or `[z, y, x]`.

    `aspect` is a flat map's cell's width over its height, for each row or for all. `sides` are the
    lengths of a voxel.
    """
    squares = np.where(marked, 0.0, np.inf)
    place: tuple[Any, ...] = (...,)
    if moves.layout:
        *depth, height, width = marked.shape
        place += lattice.points(moves, *np.indices((height, width))[::-1])[::-1]
        doubled = np.left_shift((height, width), lattice.doubled(moves)[::-1])
        on_lattice = np.full((*depth, *doubled), np.inf)
        on_lattice[place] = squares
        squares = on_lattice
    weights = np.multiply((*lattice.squared_sides(moves), 1), np.square(sides))
    for axis, weight in zip("xyz"[: marked.ndim], weights.tolist(), strict=False):
        rows = squares.reshape(-1, squares.shape[-1])
        rows = _along_rows(rows, weight, axis in moves.wrap, to_edge)
        squares = np.moveaxis(rows.reshape(squares.shape), -1, 0)
        if axis == "x" and aspect is not None:
            squares = squares * aspect.T**2
    at_cells: Squares = squares[place]
    return at_cells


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
