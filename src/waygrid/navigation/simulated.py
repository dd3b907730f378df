"""A seeded world, for tests and demonstrations."""

import random
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from .. import lattice
from .._core import sight, survey
from ..cells import Cell, CellLike, as_cell, as_cells, as_list, pairs_of
from ..costs import WALL
from ..errors import WaygridError, quote
from ..grid import Grid
from ..nearness import in_range, squares_between
from ..scalars import count, finite_amount
from .snapshot import Snapshot

_DOOR_CHANCE = 1 / 8  # of opening or shutting, on each tick


def snapshot_within(grid: Grid, cell: Cell, radius: float) -> Snapshot:
    """It shows the cells within the radius that no wall hides, and those that a step touches."""
    terrain, moves = grid._board.terrain, grid.moves
    eye = np.array([cell[1] * grid.width + cell[0]], np.uint32)
    near = in_range(terrain, moves, eye, int(min(1.5 * radius, 2**31)))
    near = near[squares_between(terrain, moves, near, eye) <= radius * radius]
    seen = near[np.frombuffer(sight.in_sight(terrain, eye[0], near), np.bool_)]
    ends = [step[0] for step in survey.steps_from(terrain, eye[0], legal=False)]
    span = max(max(abs(u), abs(v)) for u, v, _ in lattice.steps(moves))
    passed = in_range(terrain, moves, eye, 0 if moves.jump else span)
    snapshot = Snapshot(grid, cell)
    snapshot._in_view = np.unique(np.concatenate([seen, passed, np.array(ends, np.uint32)]))
    return snapshot


class SimulatedWorld:
    """It works on a copy of the grid. Each `observe` after the first is a new tick.

    `sight` is a radius that walls block, or None to see everything. `movers` is a number of
    obstacles that wander. `doors` are cells that open and shut, or a number of doorways to
    pick. After `calm_after` ticks, nothing changes any more.
    """

    def __init__(
        self,
        grid: Grid,
        start: CellLike | None = None,
        *,
        sight: float | None = None,
        movers: int = 0,
        doors: int | Iterable[CellLike] = 0,
        calm_after: int | None = None,
        seed: int = 0,
    ) -> None:
        if not isinstance(grid, Grid):
            raise WaygridError(f"a world needs a wg.Grid, not {quote(grid)}")
        if start is None and grid.start is None:
            raise WaygridError("the map marks no start: give one")
        self.grid = grid.copy()
        self.position = as_cell(grid.start if start is None else start, grid, "start")
        self.ticks = 0
        self._sight = None if sight is None else finite_amount(sight, "sight")
        self._calm_after = None if calm_after is None else count(calm_after, "calm_after")
        self._chance = random.Random(count(seed, "seed"))

        if isinstance(doors, Iterable):
            cells = as_list(as_cells(doors, grid, "door"))
        else:
            cells = self._pick(self._doorways(), count(doors, "doors"), "doors")
        # What each of these cells costs when it is open.
        self._doors = {cell: 1.0 if grid[cell] == WALL else grid[cell] for cell in cells}
        is_open = grid.costs < WALL
        for x, y in self._doors:
            is_open[y, x] = False
        self._movers = {
            cell: grid[cell] for cell in self._pick(is_open, count(movers, "movers"), "movers")
        }
        for cell in self._movers:
            self.grid[cell] = WALL

    @property
    def movers(self) -> list[Cell]:
        return list(self._movers)

    @property
    def doors(self) -> list[Cell]:
        return list(self._doors)

    def observe(self) -> Snapshot:
        if self.ticks and (self._calm_after is None or self.ticks <= self._calm_after):
            self._change()
        self.ticks += 1
        if self._sight is None:
            return Snapshot(self.grid, self.position)
        return snapshot_within(self.grid, self.position, self._sight)

    def step(self, cell: CellLike) -> None:
        to = as_cell(cell, self.grid, "step")
        if to not in self.grid.neighbors(self.position):
            raise WaygridError(f"the step from {self.position} to {to} is illegal")
        self.position = to

    def _change(self) -> None:
        grid, chance = self.grid, self._chance
        for cell, cost in self._doors.items():
            if chance.random() < _DOOR_CHANCE and cell != self.position:
                grid[cell] = cost if grid[cell] == WALL else WALL
        for cell in self.movers:
            grid[cell] = self._movers.pop(cell)
            ways = [
                to for to in grid.neighbors(cell) if to != self.position and to not in self._doors
            ]
            to = chance.choice(ways or [cell])
            self._movers[to], grid[to] = grid[to], WALL

    def _doorways(self) -> NDArray[np.bool_]:
        """Open cells between two walls."""
        wall = np.pad(self.grid.costs == WALL, 1, constant_values=True)
        up, down, left, right = wall[:-2, 1:-1], wall[2:, 1:-1], wall[1:-1, :-2], wall[1:-1, 2:]
        between = (up & down & ~left & ~right) | (left & right & ~up & ~down)
        return np.array(between & ~wall[1:-1, 1:-1])

    def _pick(self, allowed: NDArray[np.bool_], number: int, what: str) -> list[Cell]:
        for x, y in filter(None, (self.position, self.grid.goal)):
            allowed[y, x] = False
        cells = np.flatnonzero(allowed)
        if number > len(cells):
            raise WaygridError(f"this map has room for {len(cells):,} {what}, not {number:,}")
        return as_list(
            pairs_of(cells[self._chance.sample(range(len(cells)), number)], self.grid.width)
        )
