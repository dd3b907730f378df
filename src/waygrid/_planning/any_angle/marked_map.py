"""Gives a line the options `avoid`, `stop_at` and `penalty`, as edits to a copy of the map.

A search on cells reads such marks through an overlay. But a body keeps its distance from an avoided
cell, so the mark changes where it fits, and which gaps it can pass. Roadmaps already follow edits.
So one copy is kept, and each query rewrites only the cells at which it differs from the last.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..._core.map.cell_set import CellSet
from ..._core.map.editor import Editor, Follower
from ..._core.map.terrain import Terrain
from ..._inputs.cell_sets import NO_CELLS, Indices, members
from ..._inputs.costs import WALL, Costs
from ...placement import Point
from ...route import too_dear
from ..overlays import Marks, read_marks

# With more than one cell in this many to write, it is quicker to write the whole map at once.
_CELLS_PER_WRITE = 64


def marks_for(
    terrain: Terrain, start: Point, goal: Point, options: Mapping[str, Any]
) -> Marks | None:
    """Read the cells to mark, for ends on the lattice. The start's cell is never closed, nor is the
    goal's by `stop_at`."""
    width, height = terrain.width, terrain.height
    first, last = (
        CellSet(terrain, min(int(y), height - 1) * width + min(int(x), width - 1))
        for x, y in (start, goal)
    )
    marks = read_marks(terrain, first, *map(options.get, ("avoid", "stop_at", "penalty")))
    if marks is None or marks.dead_ends is None:
        return marks
    return marks._replace(dead_ends=marks.dead_ends.without(terrain, last))


class MarkedMap:
    """A copy of one grid's map, with the marks of the last query that had any."""

    def __init__(self) -> None:
        self._follower = Follower()
        self._copy: Editor | None = None
        self._marked: Indices | None = NO_CELLS  # None if any cell may be

    def with_marks(self, editor: Editor, marks: Marks) -> tuple[Editor, int]:
        """Return the copy with these marks alone, and the version of the map that it shows."""
        copy, self._copy = self._copy, None  # if this is interrupted, the next query starts afresh
        terrain, edited = self._follower.catch_up(editor)
        if copy is None or edited is None:
            copy, edited, self._marked = Editor(terrain.copy()), {}, NO_CELLS
        closed = np.union1d(members(marks.avoided), members(marks.dead_ends))
        penalizes_all = marks.penalties is not None and marks.penalized is None
        marked = None if penalizes_all else np.concatenate([closed, members(marks.penalized)])
        if marked is None or self._marked is None:
            cells = np.arange(terrain.size, dtype=np.uint32)
        else:
            cells = np.union1d(np.append(marked, self._marked), np.fromiter(edited, np.uint32))

        costs = np.asarray(terrain).ravel()[cells]
        if marks.penalties is not None:
            places = np.s_[:] if penalizes_all else cells.searchsorted(members(marks.penalized))
            with np.errstate(over="call", call=_refuse_overflow):
                costs[places] += marks.penalties
        costs[cells.searchsorted(closed)] = WALL
        _write(copy, cells, costs)
        self._marked, self._copy = marked, copy
        return copy, terrain.version


def _refuse_overflow(*_: object) -> None:
    raise too_dear()


def _write(copy: Editor, cells: Indices, costs: Costs) -> None:
    """This holds no array of the terrain while it writes, which would make an edit copy it."""
    differs = np.asarray(copy.terrain).ravel()[cells] != costs
    cells, costs, width = cells[differs], costs[differs], copy.terrain.width
    if len(cells) * _CELLS_PER_WRITE > copy.terrain.size:
        whole = np.array(copy.terrain)
        whole.put(cells, costs)
        copy.set_area(0, 0, 1, 1, whole)
        return
    for cell, cost in zip(cells.tolist(), costs.tolist(), strict=True):
        copy.set_cell(cell % width, cell // width, cost)
