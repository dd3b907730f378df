"""A seeded world with fog, doors and wandering obstacles, for tests and demonstrations."""

from __future__ import annotations

import random
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Generic

import numpy as np
from numpy.typing import NDArray

from .. import _grid_access
from .._grid_access import GridT, SomeGrid
from .._inputs.cells import AnyCell, Cell, CellLike, CellT, as_cell, as_cells, as_list
from .._inputs.costs import WALL
from .._inputs.scalars import count, finite_amount
from ..base_grid import BaseGrid
from ..errors import WaygridError, quote
from ..moves import Walk
from .snapshot import Snapshot, refuse_fog_in_3d

_DOOR_CHANCE = 1 / 8  # of opening or shutting, on each tick


def snapshot_within(grid: SomeGrid, cell: Cell, radius: float) -> Snapshot[SomeGrid]:
    """A snapshot of the cells within the radius that no wall hides, and those a step touches."""
    snapshot = Snapshot(grid, cell)
    snapshot._in_view = _grid_access.cells_in_view(grid, cell, radius)
    return snapshot


class SimulatedWorld(Generic[GridT]):
    """A `World` for `navigate` to walk in. The same seed gives the same events.

    Args:
        grid: The map. The world works on a copy.
        start: The walker's first cell. By default it is the map's own start.
        sight: How far the walker sees, in cells; None to see everything. It sees what
            `Grid.visible_from` gives, and always senses the cells that a step touches, as far as
            the first thing in its way. On a `Grid3D` it must be None.
        movers: How many obstacles wander about. A `Walk` takes none, as it could stand on them.
        doors: The cells that open and shut at random, or a number of doorways to pick.
        calm_after: After this many ticks, nothing changes any more.
        seed: The seed for all that is random.

    Attributes:
        grid: The map as it is now, with movers and shut doors as walls.
        position: The walker's cell.
        ticks: How many times `observe` has been called.

    Example:
        >>> import waygrid as wg
        >>> world = wg.SimulatedWorld(wg.Grid.from_text("S.#.."), sight=9)
        >>> world.step((1, 0))
        >>> world.observe().visible.tolist()
        [[True, True, True, False, False]]
    """

    if TYPE_CHECKING:  # it is a plain attribute, whose type goes by the grid's

        @property
        def position(self: SimulatedWorld[BaseGrid[CellT]]) -> CellT: ...
        @position.setter
        def position(self, cell: AnyCell) -> None: ...

    def __init__(
        self,
        grid: GridT,
        start: CellLike | None = None,
        *,
        sight: float | None = None,
        movers: int = 0,
        doors: int | Iterable[CellLike] = 0,
        calm_after: int | None = None,
        seed: int = 0,
    ) -> None:
        if not isinstance(grid, BaseGrid):
            raise WaygridError(f"a world needs a wg.Grid or a wg.Grid3D, not {quote(grid)}")
        if sight is not None:
            refuse_fog_in_3d(grid, "sight", sight)
        if start is None and grid.start is None:
            raise WaygridError("the map marks no start: give one")
        self.grid = grid.copy()
        self.position = as_cell(grid.start if start is None else start, grid, "start")
        self.ticks = 0
        self._sight = None if sight is None else finite_amount(sight, "sight")
        self._calm_after = None if calm_after is None else count(calm_after, "calm_after")
        self._chance = random.Random(count(seed, "seed"))

        if count(movers, "movers") and isinstance(grid.moves, Walk):
            raise WaygridError(
                f"under gravity movers must be 0, not {quote(movers)}: each is a wall, which would "
                "leave a walker that stood on it in mid-air"
            )
        if isinstance(doors, Iterable):
            cells = as_list(as_cells(doors, grid, "door"))
        else:
            cells = self._pick(self._doorways(), count(doors, "doors"), "doors")
        # What each of these cells costs when it is open.
        given: Any = grid  # a `Grid` and a `Grid3D` are both read by cell
        self._doors = {cell: 1.0 if given[cell] == WALL else given[cell] for cell in cells}
        is_open = grid.costs < WALL
        for cell in self._doors:
            is_open[cell[::-1]] = False
        self._movers = {
            cell: given[cell] for cell in self._pick(is_open, count(movers, "movers"), "movers")
        }
        for cell in self._movers:
            self.grid[cell] = WALL

    @property
    def movers(self: SimulatedWorld[BaseGrid[CellT]]) -> list[CellT]:
        """The cells that the wandering obstacles are on."""
        return list(self._movers)

    @property
    def doors(self: SimulatedWorld[BaseGrid[CellT]]) -> list[CellT]:
        """The cells of the doors, whether open or shut."""
        return list(self._doors)

    def observe(self) -> Snapshot[GridT]:
        """Begin a tick, and say what the walker sees. After the first, the doors and movers act."""
        if self.ticks and (self._calm_after is None or self.ticks <= self._calm_after):
            self._change()
        self.ticks += 1
        if self._sight is None:
            return Snapshot(self.grid, self.position)
        return snapshot_within(self.grid, self.position, self._sight)

    def step(self, cell: CellLike) -> None:
        """Move the walker.

        Args:
            cell: A cell that is one legal step away, or that leads out of a wall or a margin.

        Raises:
            WaygridError: If the step is illegal.
        """
        to = as_cell(cell, self.grid, "step")
        if to not in self.grid.neighbors(self.position) and not self._leads_out(to):
            raise WaygridError(f"the step from {self.position} to {to} is illegal")
        self.position = to

    def _leads_out(self, to: AnyCell) -> bool:
        """The movement rule has no steps out of a wall, but `snap` does.

        A walker in a margin may go to the floor beside it. One in a real wall may go anywhere.
        """
        grid, here = self.grid, self.position
        if not _grid_access.is_floor(grid, here):
            return True
        is_in_margin = not _grid_access.is_open(grid, here)
        return is_in_margin and len(_grid_access.way_over_floor(grid, here, to, 1)) == 2

    def _change(self) -> None:
        grid: Any = self.grid
        chance = self._chance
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
        """Open cells between two walls of their own floor."""
        is_wall = self.grid.costs == WALL
        wall = np.pad(is_wall, [(0, 0), (1, 1), (1, 1)][-is_wall.ndim :], constant_values=True)
        up, down = wall[..., :-2, 1:-1], wall[..., 2:, 1:-1]
        left, right = wall[..., 1:-1, :-2], wall[..., 1:-1, 2:]
        between = (up & down & ~left & ~right) | (left & right & ~up & ~down)
        return np.array(between & ~is_wall)

    def _pick(self, allowed: NDArray[np.bool_], number: int, what: str) -> list[AnyCell]:
        for cell in filter(None, (self.position, self.grid.goal)):
            allowed[cell[::-1]] = False
        cells = np.flatnonzero(allowed)
        if number > len(cells):
            raise WaygridError(f"this map has room for {len(cells):,} {what}, not {number:,}")
        picked = cells[self._chance.sample(range(len(cells)), number)]
        return as_list(np.transpose(np.unravel_index(picked, allowed.shape)[::-1]))
