"""Moves the chicks of Flow mode, as a real crowd or, for contrast, each going alone.

The page owns the chicks, and sends their cells with each request. So the `Crowd` here is only a
cache: it is made again whenever it does not agree with the page. Chicks take turns between the
goals, of which there is one for each flock.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from .. import WALL, Crowd, Grid, WaygridError
from .._grid_access import lattice
from . import wire
from .wire import Cell

MAX_CHICKS = 500
DEAREST_TERRAIN = 10  # where most ground costs more, the map has its own unit, such as seconds


def speed_on(grid: Grid) -> float:
    """The speed at which any step on the map's ordinary ground takes one tick, diagonals too."""
    longest = max(1, *(length for _, _, length in lattice.steps(grid.moves)))
    cells = np.flatnonzero(grid.costs < WALL)
    sample = [wire.read_cell(cell, grid) for cell in cells[:: len(cells) // 64 + 1].tolist()]
    costs = [grid.cost_of([cell, ahead]) for cell in sample for ahead in grid.neighbors(cell)]
    usual = float(np.median(costs)) if costs else 1
    # A step that needs the whole tick is begun in the tick before, and then holds two cells.
    return 1.001 * longest * (usual if usual > DEAREST_TERRAIN * longest else 1)


class Flocks:
    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._crowd = Crowd(grid)
        self._before: list[Cell] = []  # the crowd's cells before its last tick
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
        """One tick. The reply has the new cells, and counts of the arrived, cut off and stuck.

        Its `wading` has `[chick, end, share]` for each that is part of the way through a slow step.
        """
        cells, goals = self._read(fields)
        if fields.get("alone"):
            after, arrived, cut_off = self._step_alone(cells, goals)
            stuck, wading = len(cells) - arrived - cut_off if after == cells else 0, []
        else:
            crowd = self._step_together(cells, goals)
            after, wading = self._cells(), self._wading()
            masks = crowd.arrived, crowd.cut_off, crowd.stuck
            arrived, cut_off, stuck = (int(mask.sum()) for mask in masks)
        indices = [wire.index(cell, self._grid.width) for cell in after]
        return wire.pack(cells=indices, wading=wading, arrived=arrived, cutOff=cut_off, stuck=stuck)

    def _step_together(self, cells: list[Cell], goals: list[Cell]) -> Crowd:
        # At an edit or a new goal, the page drops any tick that it has yet to show. It gets that
        # tick again, since in a new crowd each chick in mud would be back at the start of its step.
        is_behind = self._cells() != cells
        if is_behind and not self._can_repeat_tick(cells):
            self._crowd, speed, is_behind = Crowd(self._grid), speed_on(self._grid), False
            for cell in cells:
                self._crowd.add(cell, speed=speed)
        crowd, self._before = self._crowd, cells
        for flock, goal in enumerate(goals):
            crowd.set_goal(crowd.units[flock :: len(goals)], goal)
        if not is_behind:
            crowd.step()
        return crowd

    def _can_repeat_tick(self, cells: list[Cell]) -> bool:
        """Whether the last tick began on these cells, and its steps are still legal."""
        return cells == self._before and all(
            end == cell or end in self._grid.neighbors(cell)
            for cell, end in zip(cells, self._cells(), strict=True)
        )

    def _cells(self) -> list[Cell]:
        return [(x, y) for x, y in self._crowd.positions.tolist()]

    def _wading(self) -> list[tuple[int, int, float]]:
        """The slow steps that the page can draw: not those through a portal or a wrapped edge."""
        crowd, reach = self._crowd, max(lattice.reach(self._grid.moves), 2)
        ends, shares = crowd._step_ends(), crowd._step_shares()
        is_drawn = (shares > 0) & (abs(ends - crowd.positions).max(axis=1, initial=0) <= reach)
        return [
            (chick, wire.index(ends[chick].tolist(), self._grid.width), float(shares[chick]))
            for chick in np.flatnonzero(is_drawn).tolist()
        ]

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
