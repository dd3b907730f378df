"""What holds for all the pairs of a batch: its options, which are read once, and its patches."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..._core.map.cell_set import CellSet
from ..._core.map.terrain import Terrain
from ..._inputs.cell_sets import NO_CELLS, Indices, members
from ..overlays import Marks, pop_marks, read_marks


class Rules(NamedTuple):
    """Each end of a pair is a place: a cell, by its index, or a patch, by a number past the last
    index. A route begins or ends at whichever of a patch's cells is cheapest.

    The pairs share one overlay. But a route's own start is never avoided or stopped at, so one
    that begins at a marked place needs the marks that `marks_from` gives.
    """

    marks: Marks
    keywords: dict[str, Any]  # the options that mark no cells
    patches: dict[int, Indices]

    @classmethod
    def read(cls, terrain: Terrain, checked: Mapping[str, Any]) -> Self:
        keywords = dict(checked)
        marks = read_marks(terrain, CellSet(terrain, NO_CELLS), *pop_marks(keywords))
        return cls(marks or Marks(), keywords, {})

    @property
    def max_cost(self) -> float:
        return float(self.keywords.get("max_cost", math.inf))

    def add_place(self, terrain: Terrain, cells: Indices) -> int:
        """Return the number that stands for these cells in a pair."""
        if len(cells) == 1:
            return int(cells[0])
        self.patches[place := terrain.size + len(self.patches)] = cells
        return place

    def cells_of(self, place: int) -> int | Indices:
        return self.patches.get(place, place)

    def is_marked(self, places: Indices) -> NDArray[np.bool_]:
        """Return whether each place has a cell that is avoided or stopped at."""
        if not (self.marks.avoided or self.marks.dead_ends):
            return np.zeros(len(places), np.bool_)
        marked = np.append(members(self.marks.avoided), members(self.marks.dead_ends))
        patches = [place for place, cells in self.patches.items() if np.isin(cells, marked).any()]
        return np.isin(places, np.append(marked, np.array(patches, np.uint32)))

    def marks_from(self, terrain: Terrain, start: int) -> Marks:
        return self.marks.without(terrain, CellSet(terrain, self.cells_of(start)))
