"""A `penalty` option that has been read once, to price a walker's steps and to be recorded."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .._core.map.cell_set import CellSet
from .._core.map.overlay import Overlay
from .._core.map.queries import steps_from
from .._core.map.terrain import Terrain
from .._inputs.cell_sets import Indices, members
from .._map import lattice
from .._map.distances import in_range
from .overlays import read_penalty


class Penalties(NamedTuple):
    cells: Indices  # in rising order
    extras: NDArray[np.float64]  # of those cells; each is finite and above 0
    barred: Indices  # the cells whose penalty is infinite

    @classmethod
    def read(cls, terrain: Terrain, penalty: Any) -> Self:
        cells, extras, barred = read_penalty(terrain, penalty)
        if cells is not None and extras is not None:
            return cls(members(cells), extras, barred)
        everywhere = np.zeros(0) if extras is None else extras
        listed = np.flatnonzero(everywhere).astype(np.uint32)
        return cls(listed, everywhere[listed], barred)

    def step_costs(self, terrain: Terrain, cell: int) -> dict[tuple[int, int], float]:
        """Return the cost of each step from a cell, by its end and its direction. Only the
        penalties within a step or a link of the cell are laid over the map, so their number
        matters little.
        """
        reach = max(abs(u) + abs(v) for u, v, _ in lattice.steps(terrain.moves))
        near = in_range(terrain, np.array([cell], np.uint32), reach)
        ends = np.array([end for end, _, _ in steps_from(terrain, cell)], np.uint32)
        at = self.cells.searchsorted(np.concatenate([near, ends]))
        at = np.unique(at[at < len(self.cells)])
        overlay = Overlay(terrain, None, None, CellSet(terrain, self.cells[at]), self.extras[at])
        steps = steps_from(terrain, cell, False, overlay)
        return {(end, direction): cost for end, direction, cost in steps}
