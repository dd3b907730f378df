"""What a unit takes up on the map: the cells under its body, and the corners that it passes."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .._grid_access import AnyGrid, lattice
from .._inputs.cells import cells_in
from .._inputs.volume import Volume
from ..moves import Moves, is_flat
from .inputs import Cells

Numbers = NDArray[np.signedinteger[Any]]


class Geometry(NamedTuple):
    """A map without its costs and walls. Cells are indices."""

    moves: Moves
    width: int
    height: int
    volume: Volume | None = None

    @classmethod
    def of(cls, grid: AnyGrid) -> Self:
        return cls(grid.moves, grid.width, grid.height, grid._volume)

    @property
    def _volume(self) -> Volume | None:
        """With this and `placement` it is `Sized`. A field's name cannot begin with `_`."""
        return self.volume

    @property
    def placement(self) -> None:
        return None

    def under(self, cells: Numbers, sizes: Numbers) -> tuple[Numbers, Numbers]:
        """List the cells under some bodies, which are placed by their top left cells.

        Returns:
            For each cell under a body, that body's index, in rising order; and the cell.
        """
        bodies, parts = ranges(np.zeros(len(cells), np.int64), sizes.astype(np.int64) ** 2)
        return bodies, self._shifted(cells[bodies], *np.divmod(parts, sizes[bodies]))

    def squares(self, cells: Numbers, size: int, sign: int = 1) -> Cells:
        """A row for each cell, with the square that has it at the top left or, if `sign` is -1, at
        the bottom right."""
        if size == 1:
            return cells[:, None].astype(np.int32, copy=False)
        down, across = np.divmod(np.arange(size**2), size)
        return self._shifted(cells[:, None], sign * down, sign * across)

    def _shifted(self, cells: Numbers, down: Numbers, across: Numbers) -> Cells:
        """One that would be off the map, or off its floor, stays where it is."""
        rows, columns = np.divmod(cells, self.width)
        top = 0 if self.volume is None else rows - rows % self.volume.pitch  # the floor's first row
        y, x = rows - top + down, columns + across
        y = y % self.height if "y" in self.moves.wrap else y
        x = x % self.width if "x" in self.moves.wrap else x
        on_map = (x >= 0) & (x < self.width) & (y >= 0) & (y < self.height)
        return np.where(on_map, (top + y) * self.width + x, cells).astype(np.int32)

    def overlap(self, cells: Numbers, sizes: Numbers) -> tuple[int, int] | None:
        """The first body that shares a cell with an earlier one, after that earlier one."""
        bodies, covered = self.under(cells, sizes)
        _, firsts, places = np.unique(covered, return_index=True, return_inverse=True)
        owners = bodies[firsts[places]]
        shared = np.flatnonzero(owners != bodies)
        return (int(owners[shared[0]]), int(bodies[shared[0]])) if len(shared) else None

    def corners(self, starts: Numbers, ends: Numbers) -> Iterator[tuple[Numbers, Numbers]]:
        """For each diagonal direction, the indices of the steps that go that way, and a number for
        the corner that each passes through. Two steps cross if they pass through one corner."""
        if self.moves.kind == "hex":
            return
        first, last = (cells_in(self, cells).T.astype(np.int64) for cells in (starts, ends))
        if not is_flat(self.moves):
            yield self._corners_in_volume(first, last)
            return
        (x, y), (u, v) = (lattice.points(self.moves, *cells[:2]) for cells in (first, last))
        z, to_z = (np.zeros_like(x),) * 2 if self.volume is None else (first[2], last[2])
        width, height = np.left_shift((self.width, self.height), lattice.doubled(self.moves))
        for dx, dy in np.matmul([(1, 1), (1, -1), (-1, 1), (-1, -1)], lattice.axes(self.moves)):
            to_x = (x + dx) % width if "x" in self.moves.wrap else x + dx
            to_y = (y + dy) % height if "y" in self.moves.wrap else y + dy
            steps = np.flatnonzero((to_x == u) & (to_y == v) & (z == to_z))
            middle = (2 * x[steps] + dx) % (2 * width), (2 * y[steps] + dy) % (2 * height)
            yield steps, (z[steps] * 2 * height + middle[1]) * 2 * width + middle[0]

    def _corners_in_volume(self, first: Numbers, last: Numbers) -> tuple[Numbers, Numbers]:
        """By the rule of _core/map/crossings.pxd. Each end is three rows: x, y and z."""
        spans, (x, y, z) = np.abs(last - first), first + last
        if self.moves.kind == "walking":
            spans, z = spans[:2], np.maximum(first[2], last[2])
        steps = np.flatnonzero((spans.max(axis=0) == 1) & (spans.sum(axis=0) > 1))
        return steps, ((z * 2 * self.height + y) * 2 * self.width + x)[steps]


def ranges(firsts: Numbers, lengths: Numbers) -> tuple[Numbers, Numbers]:
    """Join many ranges. For each number in them, give the index of its range, and the number."""
    owners = np.repeat(np.arange(len(lengths)), lengths)
    return owners, np.arange(len(owners)) + (firsts - np.cumsum(lengths) + lengths)[owners]
