"""Cuts a volume into flat panels: its floors, or its views from three sides.

A view is like an X-ray picture. Each dot stands for a whole line of sight, and shows how much of
that is wall. So a cave in solid rock shows as well as a tower in open air.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._grid_access import too_tight
from .._inputs.costs import WALL, Costs
from ..grid3d import Grid3D
from ..moves import is_flat
from .viewport import SLICE, Box, Cells

X, Y, Z = range(3)

_MOST_FLOORS = 48
_VIEWS = {Z: "Top", Y: "Front", X: "Side"}  # by the axis along which each looks
_COST_BITS = 20  # that are kept of a mean, so that equal costs do not differ by their rounding


class Ground(NamedTuple):
    """What a panel shows of the map, for each dot."""

    costs: Costs  # the mean of its open voxels, or a wall if it has none
    walls: NDArray[np.float32] | None  # how thick, up to 1; 0 if it has none, or is solid
    is_tight: NDArray[np.bool_]  # it is not solid, but has no room for an inflated grid's walker


class Panel(NamedTuple):
    """A box of voxels, seen along one axis. Its dots are numbered as a flat map's cells are."""

    title: str
    box: Box
    along: int

    @property
    def axes(self) -> list[int]:
        """The axis that runs across the panel, and the one that runs down or, for z, up it."""
        return [axis for axis in (X, Y, Z) if axis != self.along]

    @property
    def size(self) -> tuple[int, int]:
        width, height = self.box.size[self.axes].tolist()
        return width, height

    @property
    def is_deep(self) -> bool:
        """Whether a dot stands for more than one voxel."""
        return bool(self.box.size[self.along] > 1)

    def dots(self, voxels: NDArray[Any]) -> NDArray[Any]:
        """Where some voxels are seen. They may have fractions."""
        dots: NDArray[Any] = voxels[:, self.axes] - self.box.first[self.axes]
        if self.along != Z:
            dots[:, 1] = self.box.size[Z] - 1 - dots[:, 1]
        return dots

    def lines_of_sight(self, array: NDArray[Any]) -> NDArray[Any]:
        """View a `[z, y, x]` array by the panel's rows, its columns, and the way into it."""
        lines = np.moveaxis(self.box.crop(array), Z - self.along, -1)
        return lines if self.along == Z else lines[::-1]

    def least_at(self, voxels: Cells, values: NDArray[Any], elsewhere: float) -> NDArray[Any]:
        """For each dot, the least value of those of the voxels that it stands for."""
        least = np.full(self.size[::-1], elsewhere, values.dtype)
        for first in range(0, len(voxels), SLICE):
            part = slice(first, first + SLICE)
            is_held = self.box.holds(voxels[part])
            x, y = self.dots(voxels[part][is_held]).T
            np.minimum.at(least, (y, x), values[part][is_held])
        return least

    def ground(self, grid: Grid3D) -> Ground:
        lines, mask = self.lines_of_sight(grid.costs), too_tight(grid)
        shape, length = lines.shape[:2], lines.shape[2]
        tight = None if mask is None else self.lines_of_sight(mask)
        if not self.is_deep:
            is_tight = np.zeros(shape, np.bool_) if tight is None else tight[..., 0]
            return Ground(lines[..., 0], None, is_tight & (lines[..., 0] == WALL))
        shares, opens, walls = np.empty(shape), *np.empty((2, *shape), np.int32)
        rows = max(SLICE // lines[0].size, 1)
        for part in (slice(first, first + rows) for first in range(0, len(lines), rows)):
            is_open = lines[part] < WALL
            opens[part] = is_open.sum(axis=-1, dtype=np.int32)
            others = opens[part] if tight is None else (is_open | tight[part]).sum(axis=-1)
            walls[part] = length - others
            # The costs are divided first, as their sum could overflow.
            shares[part] = (lines[part] / length).sum(axis=-1, where=is_open)
        means = np.divide(shares, opens / length, out=np.full(shape, WALL), where=opens > 0)
        digits, powers = np.frexp(means)
        means = np.ldexp(np.rint(np.ldexp(digits, _COST_BITS)), powers - _COST_BITS)
        return Ground(means, _ranks(walls % length), (opens == 0) & (walls < length))


def _ranks(counts: NDArray[np.int32]) -> NDArray[np.float32]:
    """Rank the counts that occur, on a scale up to 1, so that one voxel more or less shows,
    whether it is of a thin wall in open air or of a tunnel in rock. 0 stays 0."""
    occurs = np.bincount(counts.ravel()) > 0
    occurs[0] = False
    ranks = occurs.cumsum(dtype=np.float32)
    shares: NDArray[np.float32] = (ranks / max(ranks[-1], 1))[counts]
    return shares


def size_of(grid: Grid3D) -> NDArray[np.int64]:
    return np.array([grid.width, grid.height, grid.depth])


def panels_of(grid: Grid3D, box: Box, floors: Sequence[int]) -> list[Panel]:
    """The panels that show part of a grid: these floors, if it has floors, or else its views."""
    if is_flat(grid.moves):
        size = np.append(box.size[:Z], 1)
        return [Panel(f"Floor {z}", Box(np.append(box.first[:Z], z), size), Z) for z in floors]
    thin = [axis for axis in (Y, X, Z) if size_of(grid)[axis] == 1]
    return [Panel(_title(along, not thin), box, along) for along in thin[:1] or _VIEWS]


def _title(along: int, is_one_of_three: bool) -> str:
    name = _VIEWS[along] if is_one_of_three or along == Z else "Side"
    return f"{name}: {'y' if along == X else 'x'} right, {'y down' if along == Z else 'z up'}"


def floors_to_show(depth: int, shown: Sequence[NDArray[Any]], crop: bool) -> list[int]:
    """All the floors, unless they are cropped or too many. Then it is those that some groups of
    cells are on. If those are too many, it is those of the ends, and an even sample."""
    groups = [cells[:, Z] for cells in shown if len(cells)]
    used = np.unique(np.concatenate(groups)) if groups else np.empty(0, int)
    if depth <= _MOST_FLOORS and not (crop and groups):
        return list(range(depth))
    floors = list(dict.fromkeys(int(z) for group in groups for z in group[[0, -1]]))[:_MOST_FLOORS]
    for pool in [used] if crop and groups else [used, np.arange(depth)]:
        others = np.setdiff1d(pool, floors)
        count = min(_MOST_FLOORS - len(floors), len(others))
        floors += others[np.linspace(0, len(others) - 1, count).round().astype(int)].tolist()
    return sorted(floors)


def part_in_words(grid: Grid3D, panels: Sequence[Panel], scale: int = 1) -> str:
    """Say which part of the grid the panels show; "" if it is all of it, as it stands."""
    box, size = panels[0].box, size_of(grid)
    if not is_flat(grid.moves):
        return box.caption(size, scale)
    part = Box(box.first[:Z], box.size[:Z]).caption(size[:Z], scale)
    if len(panels) == grid.depth:
        return part
    floors = f"{len(panels)} of {grid.depth:,} floors."
    return f"{part[:-1]}, on {floors}" if part else f"Showing {floors}"
