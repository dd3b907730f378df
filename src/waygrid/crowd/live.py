"""`Crowd`: units that move tick by tick, for games."""

from collections.abc import Iterable
from typing import Any, Never

import numpy as np
from numpy.typing import NDArray

from .._core.crowd.distances import typical_scale
from .._core.crowd.guides import Guides
from .._core.crowd.live import LiveCrowd
from .._core.map.editor import Follower
from .._inputs.cells import CellLike, cell_at, index_of, pairs_of
from .._inputs.costs import WALL
from .._inputs.options import checked_options
from .._inputs.scalars import whole
from ..errors import WaygridError, quote
from ..grid import Grid
from .deadlocks import DeadlockBreaker
from .inputs import Cells, as_grid, as_seed, terrain_of
from .routing import Router


class Crowd:
    """Units that never collide, on a map that may be edited between ticks.

    In a tick each unit takes one legal step or waits. No two share a cell, swap cells or cross
    diagonally. Costs steer the units, but a step takes one tick whatever it costs. A unit at rest
    steps aside for others and comes back. Units that are sent to one cell gather round it.

    Args:
        grid: The map, with any movement rule. The crowd follows its edits, and never edits it.
        seed: The same seed and the same calls give the same moves.
        **options: Those of `Grid.route` are refused: all the units go by the grid itself.

    Example:
        >>> import waygrid as wg
        >>> crowd = wg.Crowd(wg.Grid.from_text(".....\\n##.##"))
        >>> east, west = crowd.add((0, 0), (4, 0)), crowd.add((4, 0), (0, 0))
        >>> while not crowd.arrived.all():
        ...     positions = crowd.step()
        >>> positions.tolist()
        [[4, 0], [0, 0]]
    """

    def __init__(self, grid: Grid, seed: int = 0, **options: Never) -> None:
        checked_options(options, "a Crowd")
        self._follower = Follower()
        terrain, _ = self._follower.catch_up(as_grid(grid)._editor)
        guides = Guides(terrain, np.empty(0, np.int32), typical_scale(terrain))
        self._grid, self._seed = grid, seed
        self._core = LiveCrowd(guides, as_seed(seed))
        self._router = Router(grid, self._core)
        self._deadlocks = DeadlockBreaker(self._core, as_seed(seed))
        # The core uses an index again once it is free. A unit's number is never used again.
        self._indices: dict[int, int] = {}
        self._added = 0
        # These two are worked out when they are needed.
        self._rows: NDArray[np.intp] | None = None
        self._occupied: set[int] | None = None

    def add(self, cell: CellLike, goal: CellLike | None = None) -> int:
        """Add a unit.

        Args:
            cell: Where it stands: an open cell that no other unit has.
            goal: Where it goes. By default it stays where it is.

        Returns:
            The unit's number, which is never given to another. They count from 0.
        """
        terrain = terrain_of(self._grid)
        start = index_of(cell, terrain, "unit's cell")
        end = start if goal is None else index_of(goal, terrain, "goal")
        if terrain.cost_at(start) == WALL:
            raise WaygridError(f"a unit cannot be added at {cell_at(start, terrain.width)}, a wall")
        if self._occupied is None:
            self._occupied = set(self._cells().tolist())
        if start in self._occupied:
            other = self.units[self._cells().tolist().index(start)]
            raise WaygridError(f"unit {other} is already at {cell_at(start, terrain.width)}")
        self._added += 1
        self._insert(self._added - 1, start, end)
        self._occupied.add(start)
        return self._added - 1

    def set_goal(self, units: int | Iterable[int], goal: CellLike) -> None:
        """Send units to a cell. Sending a unit where it is already going costs nothing.

        Args:
            units: One unit's number, or several.
            goal: The cell. If it is a wall, or has no way to it, the units wait for one.
        """
        end = index_of(goal, self._grid, "goal")
        listed: Any = units.tolist() if isinstance(units, np.ndarray) else units
        for index in [*map(self._index_of, listed if isinstance(listed, Iterable) else [listed])]:
            self._router.send(index, end)

    def remove(self, unit: int) -> None:
        """Take a unit out of the crowd. The others keep their numbers and their order.

        Args:
            unit: Its number.
        """
        index = self._index_of(unit)
        if self._occupied is not None:
            self._occupied.remove(self._core.cell_of(index))
        self._deadlocks.drop_scripts({index})
        self._router.forget(index)
        self._core.remove(index)
        del self._indices[int(unit)]
        self._rows = None

    def step(self) -> NDArray[np.int32]:
        """Move the crowd by one tick, on the grid as it is now.

        Returns:
            The new `positions`.
        """
        follower, self._occupied = self._follower.copy(), None
        terrain, before = follower.catch_up(self._grid._editor)
        self._core.attach(terrain)
        try:
            if before != {}:
                self._router.follow_edits(terrain, before)
            self._follower = follower  # only now, so that Ctrl-C cannot lose an edit
            self._deadlocks.drop_scripts(self._router.update())
            shared = self._router.goals_are_shared
            if not self._core.step(self._deadlocks.next_moves(terrain), shared):
                self._deadlocks.drop_scripts()
                self._core.step([], shared)
        finally:
            self._core.detach()
        return self.positions

    @property
    def grid(self) -> Grid:
        """The map."""
        return self._grid

    @property
    def units(self) -> list[int]:
        """The units' numbers in order of adding, which is the order of all the arrays."""
        return list(self._indices)

    @property
    def positions(self) -> NDArray[np.int32]:
        """Each unit's `(x, y)`, as a new n x 2 array."""
        return pairs_of(self._cells(), self._grid.width)

    @property
    def goals(self) -> NDArray[np.int32]:
        """The `(x, y)` to which each unit was sent, as a new n x 2 array."""
        return pairs_of(self._in_order(self._core.all_goals()), self._grid.width)

    @property
    def arrived(self) -> NDArray[np.bool_]:
        """A mask of the units that are at their goals, or have settled round a goal they share."""
        cells, places = self._cells(), self._in_order(self._core.all_places())
        ends = np.where(places < 0, self._in_order(self._core.all_goals()), places)
        arrived: NDArray[np.bool_] = cells == ends
        return arrived & ~self.cut_off if self._router.cut_off else arrived

    @property
    def cut_off(self) -> NDArray[np.bool_]:
        """A mask of the units that had no way to their goals at the last tick, so that they wait.

        A unit is cut off by walls or one-way steps, never by other units. One that has had a wall
        built on its own cell is cut off too, and stays there.
        """
        return np.isin(self._row_indices(), list(self._router.cut_off))

    def __len__(self) -> int:
        return len(self._indices)

    def __repr__(self) -> str:
        return f"<Crowd of {len(self)}, {self.arrived.sum()} arrived, {self.cut_off.sum()} cut off>"

    def __getstate__(self) -> dict[str, Any]:
        """A copy or a pickle has the units and their goals, and finds its routes again."""
        units = [
            (unit, self._core.cell_of(index), self._router.goals[index])
            for unit, index in self._indices.items()
        ]
        return {"grid": self._grid, "seed": self._seed, "added": self._added, "units": units}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Crowd.__init__(self, state["grid"], state["seed"])
        self._added = state["added"]
        for unit in state["units"]:
            self._insert(*unit)

    def _insert(self, unit: int, cell: int, goal: int) -> None:
        self._indices[unit], self._rows = self._core.add(cell), None
        self._router.send(self._indices[unit], goal)

    def _index_of(self, unit: object) -> int:
        number = whole(unit)
        if number not in self._indices:
            raise WaygridError(
                f"the crowd has no unit {quote(unit)}: a unit is the number that add gave for it"
            )
        return self._indices[number]

    def _row_indices(self) -> NDArray[np.intp]:
        if self._rows is None:
            self._rows = np.array(list(self._indices.values()), np.intp)
        return self._rows

    def _in_order(self, by_index: bytes) -> Cells:
        return np.frombuffer(by_index, np.int32)[self._row_indices()]

    def _cells(self) -> Cells:
        return self._in_order(self._core.all_cells())
