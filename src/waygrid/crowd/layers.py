"""The maps on which a live crowd walks: one layer for each grid and size that its units have."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .._core.crowd.distances import typical_scale
from .._core.graph.flood import in_range
from .._core.map.cell_set import CellSet
from .._core.map.editor import Follower
from .._core.map.terrain import Terrain
from .._grid_access import AnyGrid, as_it_is_now, unit_size
from .._inputs.cell_sets import members
from ..moves import is_flat
from .footprints import Geometry
from .inputs import Cells, grid_for

Mask = NDArray[np.bool_]
Edits = dict[int, float] | None  # as `Follower.catch_up` gives them


class Layer:
    """Where the top left cell of a body can go. Cells are indices."""

    terrain: Terrain  # only during a tick, as each edit copies a terrain that is held

    def __init__(self, number: int, source: AnyGrid, size: int) -> None:
        self.number, self.source, self.size, self.width = number, source, size, source.width
        self.grid, self.geometry = grid_for(source, size, live=True), Geometry.of(source)
        self.scale = 0.0
        self.units = 0
        self._edit_reader = Follower()

    def take_map(self) -> Edits:
        self.terrain, edits = self._edit_reader.catch_up(self.grid._editor)
        if edits is None:
            self.scale = typical_scale(self.terrain)
        return edits

    @cached_property
    def snapshot(self) -> AnyGrid:
        """The grid with this tick's terrain, which another thread's edits do not reach."""
        return as_it_is_now(self.grid, self.terrain)

    def let_go(self) -> None:
        vars(self).pop("terrain", None)
        vars(self).pop("snapshot", None)

    def body(self, cell: int) -> list[int]:
        return [cell] if self.size == 1 else self.bodies(np.array([cell], np.int32))[0].tolist()

    def bodies(self, cells: Cells) -> Cells:
        """A row for each of some cells, with those of the body that is placed there."""
        return self.geometry.squares(cells, self.size)

    def covers(
        self, cells: Cells, table: Cells, test: Callable[[Cells], Mask] = lambda values: values > 0
    ) -> Mask:
        """Whether the body at each of some cells covers any whose value passes a test."""
        if self.size == 1 or not len(cells):
            return test(table[cells])
        size, (y, x) = self.size, np.divmod(cells, self.width)
        rows, columns = np.arange(y.min(), y.max() + size), np.arange(x.min(), x.max() + size)
        if self.geometry.volume or len(cells) * size**2 < 2 * len(rows) * len(columns):
            return np.asarray(test(table[self.bodies(cells)]).any(axis=1))
        # A summed-area table takes no longer for a large body than for a small one.
        box = table[(rows % self.grid.height * self.width)[:, None] + columns % self.width]
        sums = np.pad(test(box), (1, 0)).cumsum(axis=0).cumsum(axis=1)
        bands = sums[size:] - sums[:-size]
        within = bands[:, size:] - bands[:, :-size]
        return np.asarray(within[y - rows[0], x - columns[0]] > 0)

    def distances(self, cells: Cells, cell: int) -> NDArray[np.float64]:
        """The Euclidean distance from each of some cells to one, ignoring walls and wrapping.
        Under a flat rule, another floor is further than any cell of the same one."""
        rows, columns = np.divmod(cells, self.width)
        y, x = divmod(cell, self.width)
        volume = self.geometry.volume
        if volume is None:
            return np.asarray(np.hypot(columns - x, rows - y))
        (floors, rows), (z, y) = np.divmod(rows, volume.pitch), divmod(y, volume.pitch)
        rise = float(volume.width + volume.height) if is_flat(self.geometry.moves) else 1
        return np.asarray(np.hypot(np.hypot(columns - x, rows - y), rise * (floors - z)))

    def in_range(self, cells: Cells, reach: int) -> Cells:
        """Where a body has a cell within so many steps of any of these, walls or no."""
        near = in_range(self.terrain, CellSet(self.terrain, cells.view(np.uint32)), reach)
        return self.overlapping(members(near).view(np.int32))

    def overlapping(self, cells: Cells) -> Cells:
        """Where a body covers any of these cells."""
        return cells if self.size == 1 else np.unique(self.geometry.squares(cells, self.size, -1))


class Layers:
    """The first is that of the crowd's own grid. Any other lasts as long as it has units."""

    def __init__(self, grid: AnyGrid) -> None:
        self.first = Layer(0, grid, unit_size(grid))
        self._all = {(id(grid), self.first.size): self.first}
        self._numbers = 1  # the core has had so many

    @property
    def has_bodies(self) -> bool:
        return any(layer.size > 1 for layer in self._all.values())

    def get(self, grid: AnyGrid, size: int) -> Layer:
        if (id(grid), size) not in self._all:
            taken = {layer.number for layer in self._all.values()}
            number = min(set(range(self._numbers + 1)) - taken)
            self._all[id(grid), size] = Layer(number, grid, size)
            self._numbers = max(self._numbers, number + 1)
        return self._all[id(grid), size]

    def take_maps(self) -> list[tuple[Layer, Edits]]:
        """Begin a tick. Grids that follow one map are all taken between the same two edits."""
        if len(self._all) == 1:
            return [(self.first, self.first.take_map())]
        self._all = {key: it for key, it in self._all.items() if it.units or it is self.first}
        with ExitStack() as locked:
            for lock in sorted({layer.grid._state.lock for layer in self._all.values()}, key=id):
                locked.enter_context(lock)
            return [(layer, layer.take_map()) for layer in self._all.values()]

    def for_core(self) -> list[tuple[Terrain, int, float]]:
        listed = [(self.first.terrain, 1, self.first.scale)] * self._numbers
        for layer in self._all.values():
            listed[layer.number] = layer.terrain, layer.size, layer.scale
        return listed

    def let_go(self) -> None:
        for layer in self._all.values():
            layer.let_go()
