"""Moves the chicks of Flow mode, as a real crowd or, for contrast, each going alone.

The page owns the chicks, and sends their cells with each request. So the `Crowd` here is only a
cache: it is made again whenever it does not agree with the page. Chicks take turns between the
goals, of which there is one for each flock.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from .. import WALL, Crowd, Grid, WaygridError
from . import wire
from .wire import Cell

MAX_CHICKS = 500


class Flocks:
    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._crowd = Crowd(grid)
        self.field_to = lru_cache(2)(grid.field_to)  # one for each flock, until an edit

    def hatch(self, fields: wire.Fields) -> bytes:
        """Keep the chicks, and add others, up to `size` if there is room.

        A chick under a rock steps aside. One flock hatches anywhere that has a way to its goal. Of
        two, each hatches at the other's.
        """
        cells, goals = self._read(fields)
        size, grid = wire.read_whole(fields.get("size"), "size", 0, MAX_CHICKS), self._grid
        taken = {wire.index(cell, grid.width) for cell in cells[:size]}
        chicks: list[int] = []
        for cell in cells[:size]:
            is_buried = grid[cell] == WALL
            chick = self._vacant_near(cell, taken) if is_buried else wire.index(cell, grid.width)
            if chick is not None:
                chicks.append(chick)
                taken.add(chick)
        nests = [iter(self._nests(goals, flock).tolist()) for flock in range(len(goals))]
        for number in range(len(chicks), size):
            chick = next((c for c in nests[number % len(goals)] if c not in taken), None)
            if chick is None:
                break
            chicks.append(chick)
            taken.add(chick)
        return wire.pack(cells=chicks)

    def step(self, fields: wire.Fields) -> bytes:
        """One tick. The reply has the new cells, and how many have arrived or are cut off."""
        cells, ends = self._read(fields)
        goals = [ends[number % len(ends)] for number in range(len(cells))]
        if fields.get("alone"):
            after, arrived, cut_off = self._step_alone(cells, ends)
        else:
            after, arrived, cut_off = self._step_together(cells, goals)
        indices = [wire.index(cell, self._grid.width) for cell in after]
        return wire.pack(cells=indices, arrived=arrived, cutOff=cut_off)

    def _step_together(self, cells: list[Cell], goals: list[Cell]) -> tuple[list[Cell], int, int]:
        if self._crowd.positions.tolist() != list(map(list, cells)):
            self._crowd = Crowd(self._grid)
            for cell in cells:
                self._crowd.add(cell)
        crowd = self._crowd
        for unit, goal in zip(crowd.units, goals, strict=True):
            crowd.set_goal(unit, goal)
        after = [(x, y) for x, y in crowd.step().tolist()]
        return after, int(crowd.arrived.sum()), int(crowd.cut_off.sum())

    def _step_alone(self, cells: list[Cell], goals: list[Cell]) -> tuple[list[Cell], int, int]:
        """Each follows its own arrow, and waits if another is in the way."""
        fields = [self.field_to(goal) for goal in goals]
        after, taken, arrived, cut_off = [], set(cells), 0, 0
        for number, cell in enumerate(cells):
            flock = number % len(goals)
            ahead = fields[flock].next(cell)
            cut_off += ahead is None and cell != goals[flock]
            if ahead is not None and ahead not in taken:
                taken.remove(cell)
                taken.add(cell := ahead)
            arrived += cell == goals[flock]
            after.append(cell)
        return after, arrived, cut_off

    def _vacant_near(self, cell: Cell, taken: set[int]) -> int | None:
        """An open cell close to this one that has no chick, or None if the map has none."""
        (x, y), costs = cell, self._grid.costs
        for doublings in range(max(costs.shape).bit_length() + 1):
            reach = 1 << doublings
            left, top = max(x - reach, 0), max(y - reach, 0)
            ys, xs = np.nonzero(costs[top : y + reach + 1, left : x + reach + 1] < WALL)
            cells = (ys + top) * self._grid.width + xs + left
            distances = np.hypot(xs + left - x, ys + top - y)
            is_vacant = ~np.isin(cells, list(taken))
            if is_vacant.any():
                return int(cells[is_vacant][distances[is_vacant].argmin()])
        return None

    def _nests(self, goals: list[Cell], flock: int) -> NDArray[np.intp]:
        """The cells in which a flock may hatch, the first choice first. It leaves room to move."""
        costs = self.field_to(goals[-1 - flock]).costs.ravel()
        cells = np.flatnonzero(costs < WALL)
        count = min(len(cells) // 2, 2 * MAX_CHICKS)
        if len(goals) == 1:
            return np.random.default_rng().choice(cells, count, replace=False)
        nearest = cells[np.argpartition(costs[cells], count)[:count]] if count else cells[:0]
        return nearest[np.lexsort((nearest, costs[nearest]))][: count // 2 + 1]

    def _read(self, fields: wire.Fields) -> tuple[list[Cell], list[Cell]]:
        cells, goals = fields.get("cells"), fields.get("goals")
        if not isinstance(cells, list) or len(cells) > MAX_CHICKS:
            raise WaygridError(f"cells must be a list of at most {MAX_CHICKS} cells")
        if not isinstance(goals, list) or len(goals) not in (1, 2):
            raise WaygridError("goals must be a list of one or two cells")
        chicks = [wire.read_cell(cell, self._grid) for cell in cells]
        if len(set(chicks)) < len(chicks):
            raise WaygridError("no two chicks may share a cell")
        return chicks, [wire.read_cell(goal, self._grid) for goal in goals]
