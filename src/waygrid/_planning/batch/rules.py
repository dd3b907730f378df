"""The common options of a batch, read once for all its pairs."""

import math
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core.map.cell_set import CellSet
from ..._core.map.overlay import Overlay
from ..._core.map.terrain import Terrain
from ..._inputs.cell_sets import NO_CELLS, Indices, members
from ...route import Notes
from ..overlays import Marks, notes_for, read_marks
from ..query import pop_marks
from ..sources import marks_from_stored, stored_marks


class Rules:
    """The marks and the limit of many routes, which share one overlay.

    A route's own start is never avoided or stopped at. So one that begins on a marked cell cannot
    use that overlay, and takes the rules that `for_start` gives.
    """

    def __init__(self, terrain: Terrain, marks: Marks | None = None, max_cost: float = math.inf):
        self._terrain, self.marks, self.max_cost = terrain, marks, max_cost

    @classmethod
    def take_from(cls, terrain: Terrain, options: dict[str, Any]) -> "Rules":
        """Read the common options from a dict of checked ones, and remove the marks from it."""
        marks = read_marks(terrain, CellSet(terrain, NO_CELLS), *pop_marks(options))
        return cls(terrain, marks, options.get("max_cost", math.inf))

    def stored(self) -> tuple[Any, ...]:
        """Return them in plain types, for a cluster."""
        return stored_marks(self.marks), self.max_cost

    @classmethod
    def from_stored(cls, terrain: Terrain, stored: tuple[Any, ...]) -> "Rules":
        return cls(terrain, marks_from_stored(terrain, stored[0]), stored[1])

    @cached_property
    def overlay(self) -> Overlay | None:
        return None if self.marks is None else Overlay(self._terrain, *self.marks)

    @cached_property
    def notes(self) -> Notes:
        return notes_for(self.marks)

    def is_avoided(self, cells: Indices) -> NDArray[np.bool_]:
        return _are_in(cells, self.marks and self.marks.avoided)

    def is_marked(self, cells: Indices) -> NDArray[np.bool_]:
        """Return whether each cell is avoided or stopped at."""
        return self.is_avoided(cells) | _are_in(cells, self.marks and self.marks.dead_ends)

    def for_start(self, start: int) -> "Rules":
        """Return the rules of the routes from one cell: these very ones, unless it is marked."""
        terrain, marks = self._terrain, self.marks
        if marks is None or not any(cells and start in cells for cells in marks[:2]):
            return self
        avoided, dead_ends = (
            (cells and cells.without(terrain, CellSet(terrain, start))) or None
            for cells in marks[:2]
        )
        marks = marks._replace(avoided=avoided, dead_ends=dead_ends)
        return Rules(terrain, marks if any(it is not None for it in marks) else None, self.max_cost)


def _are_in(cells: Indices, others: CellSet | None) -> NDArray[np.bool_]:
    return np.zeros(cells.shape, np.bool_) if others is None else np.isin(cells, members(others))
