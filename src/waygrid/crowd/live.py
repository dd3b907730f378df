"""`Crowd`: units that move tick by tick, for games."""

import math
from collections.abc import Iterable
from typing import Any, Generic, Never

import numpy as np
from numpy.typing import NDArray

from .._grid_access import AnyGrid, GridT, unit_size
from .._inputs.cell_sets import Cells as CellsLike
from .._inputs.cell_sets import as_indices, is_one_cell
from .._inputs.cells import CellLike, cell_in, cells_in, index_of, shape_of, size_in_words
from .._inputs.options import checked_options
from .._inputs.scalars import count, is_many, real, switch
from ..base_grid import BaseGrid
from ..errors import WaygridError, quote
from ..moves import is_flat
from .engine import Engine, Unit
from .inputs import (
    Cells,
    Delayed,
    as_delayed,
    as_grid,
    as_list,
    as_unit,
    no_room,
    terrain_of,
    why_closed,
)
from .layers import Layer
from .orders import Order

Units = int | Iterable[int]


class Crowd(Generic[GridT]):
    """Units that never collide, on a map that may be edited between ticks.

    In a tick each unit takes at most one legal step. No two overlap, swap cells or cross
    diagonally. A unit at rest steps aside for others and comes back. Units that are sent to one
    cell spread over the width that they have, and gather round it.

    Args:
        grid: The map, with any movement rule. The crowd follows its edits, and never edits it.
            On a `Grid3D`, each cell is `(x, y, z)` and each array of cells is n x 3.
        seed: The same seed and the same calls give the same moves.
        **options: Those of `Grid.route` are refused: the units go by their grids themselves.

    Example:
        >>> import waygrid as wg
        >>> crowd = wg.Crowd(wg.Grid.from_text(".....\\n##.##"))
        >>> east, west = crowd.add((0, 0), (4, 0)), crowd.add((4, 0), (0, 0))
        >>> while not crowd.arrived.all():
        ...     positions = crowd.step()
        >>> positions.tolist()
        [[4, 0], [0, 0]]
    """

    def __init__(self, grid: GridT, seed: int = 0, **options: Never) -> None:
        checked_options(options, "a Crowd")
        self._grid, self._seed = as_grid(grid), seed
        self._engine = Engine(grid, seed)
        self._added = 0
        self._is_changing = False  # this stays true if Ctrl-C cuts a change short
        # These two are worked out when they are needed.
        self._rows: NDArray[np.intp] | None = None
        self._occupants: dict[int, int] | None = None

    def add(
        self,
        cell: CellLike,
        goal: CellsLike | None = None,
        *,
        size: int = 1,
        speed: float | None = None,
        grid: AnyGrid | None = None,
    ) -> int:
        """Add a unit.

        Args:
            cell: Where it stands: an open cell that no other unit has. A larger unit is placed by
                its top left cell.
            goal: Where it goes, as for `set_goal`. By default it stays where it is.
            size: The side of its square body. On a grid from `for_size`, it is at least that size.
                A flyer's or a walker's is 1.
            speed: The cost that it covers in a tick, so that mud and diagonals take longer. What is
                left over is carried to the next step. By default a step takes one tick.
            grid: Its own map, of the same shape as the crowd's, such as a live grid of a `TileMap`.

        Returns:
            The unit's number, which is never given to another. They count from 0.
        """
        start = index_of(cell, terrain_of(self._grid), "unit's cell")
        order = Order(start) if goal is None else self._order_for(goal)
        pace = math.inf if speed is None else real(speed)
        if pace is None or not pace > 0:
            raise WaygridError(f"speed must be a number above 0, or None, not {quote(speed)}")
        own = self._grid if grid is None else self._as_own_grid(grid)
        size = max(count(size, "size", least=1), unit_size(own))
        self._recover()
        layer = self._engine.layers.get(own, size)
        self._check_room(layer, start)

        self._is_changing, self._rows, number = True, None, self._added
        self._added += 1
        self._engine.give_order(self._engine.add(number, start, layer, pace, (start, 0, 0)), order)
        self._all_occupants().update(dict.fromkeys(layer.body(start), number))
        self._is_changing = False
        return number

    def set_goal(
        self, units: Units, goal: CellsLike, *, within: int = 0, queue: bool = False
    ) -> None:
        """Send units somewhere. Sending a unit where it is already going costs nothing.

        Args:
            units: One unit's number, or several.
            goal: A cell, several or a mask. Each unit takes the nearest that is left, and any more
                gather round. Units that have no way there wait for one.
            within: Any cell within this range of the goal will do, as in `Grid.route`, so the goal
                may be a wall. It is measured from the nearest cell of a unit's body.
            queue: The units take the goal one after another, and only the one on it has `arrived`.
                It keeps the goal until its next order.
        """
        order = self._order_for(goal, count(within, "within"), switch(queue, "queue"))
        self._give(self._units_of(units), order)

    def follow(self, units: Units, target: int, *, within: int = 1) -> None:
        """Have units keep up with another, which they never push. If it is removed, they stop.

        Args:
            units: One unit's number, or several.
            target: The number of the unit to follow.
            within: How near to come, in steps from body to body. Followers that find no room
                in that range gather outside it.
        """
        followers, number = self._units_of(units), as_unit(target, self._engine.units)
        if self._engine.units[number] in followers:
            raise WaygridError(f"unit {number} cannot follow itself")
        self._give(followers, Order(within=self._as_range(within, least=1), target=number))

    def hold(self, units: Units) -> None:
        """Have units stand, and give way to nobody, until their next order. Others go round them.

        Args:
            units: One unit's number, or several. One that is in a slow step finishes it.
        """
        for unit in self._units_of(units):
            self._give([unit], Order(self._engine.core.end_of(unit.index), hold=True))

    def remove(self, unit: int) -> None:
        """Take a unit out of the crowd. The others keep their numbers and their order.

        Args:
            unit: Its number.
        """
        self._recover()
        number = as_unit(unit, self._engine.units)
        self._is_changing, self._rows = True, None
        for cell in () if self._occupants is None else self._held_by(self._engine.units[number]):
            self._all_occupants().pop(cell, None)
        self._engine.remove(number)
        self._is_changing = False

    def step(self, delayed: Delayed = ()) -> NDArray[np.int32]:
        """Move the crowd by one tick, on the grid as it is now. After Ctrl-C, the tick has happened
        whole or not at all.

        Args:
            delayed: The units that fail to move in this tick: their numbers, or a mask.

        Returns:
            The new `positions`.
        """
        self._recover()
        units = self._engine.units
        indices = [units[number].index for number in as_delayed(delayed, units)]
        self._is_changing, self._occupants = True, None
        self._engine.step(indices)
        self._is_changing = False
        return self.positions

    @property
    def grid(self) -> GridT:
        """The map."""
        return self._grid

    @property
    def units(self) -> list[int]:
        """The units' numbers in order of adding, which is the order of all the arrays."""
        return list(self._engine.units)

    @property
    def positions(self) -> NDArray[np.int32]:
        """Each unit's `(x, y)`, as a new n x 2 array. It changes when a step ends."""
        return cells_in(self._grid, self._in_order(self._engine.core.all_cells()))

    @property
    def points(self) -> NDArray[np.float64]:
        """The same as floats, for drawing: a unit in a slow step is part of the way through it."""
        grid, starts = self._grid, self.positions
        steps, sides = self._step_ends() - starts, np.array(shape_of(grid)[::-1])
        wraps = np.array([axis in grid.moves.wrap for axis in "xyz"[: len(sides)]])
        steps = np.where(wraps, (steps + sides // 2) % sides - sides // 2, steps)
        points = starts + steps * self._step_shares()[:, None]
        return np.where(wraps, points % sides, points)

    @property
    def goals(self) -> NDArray[np.int32]:
        """The `(x, y)` to which each unit was sent, as a new n x 2 array. Of several, it is the one
        nearest to where the unit is heading. A follower's is the position of its target."""
        return cells_in(self._grid, self._engine.goals()[self._row_indices()])

    @property
    def arrived(self) -> NDArray[np.bool_]:
        """A mask of the units that are at their goals, or have settled round a goal they share."""
        arrived = np.frombuffer(self._engine.core.all_arrived(), np.bool_)[self._row_indices()]
        return arrived & ~self.cut_off if self._engine.router.cut_off else arrived

    @property
    def cut_off(self) -> NDArray[np.bool_]:
        """A mask of the units that had no way to their goals at the last tick, so that they wait.

        A unit is cut off by walls or one-way steps, never by other units. One that has had a wall
        built on its own cell, or the ground dug from under it, is cut off too, and stays there.
        """
        return np.isin(self._row_indices(), list(self._engine.router.cut_off))

    @property
    def stuck(self) -> NDArray[np.bool_]:
        """A mask of the units that have a way to their goals, but have long been kept from it by
        other units. They go on trying. A unit that waits in a queue is not stuck."""
        engine, rows = self._engine, self._row_indices()
        exempt = [*engine.router.cut_off, *engine.deadlocks.units_with_plans]
        stuck = np.frombuffer(engine.core.all_stuck(), np.bool_)[rows]
        return stuck & ~np.isin(rows, exempt) if exempt else stuck

    def __len__(self) -> int:
        return len(self._engine.units)

    def __repr__(self) -> str:
        return f"<Crowd of {len(self)}, {self.arrived.sum()} arrived, {self.cut_off.sum()} cut off>"

    def __getstate__(self) -> dict[str, Any]:
        """A copy or a pickle has the units and their orders, and finds its routes again."""
        core = self._engine.core
        units = [
            {
                "number": number,
                "cell": core.cell_of(unit.index),
                "step": core.step_of(unit.index),
                "grid": unit.layer.source,
                "size": unit.layer.size,
                "speed": unit.speed,
                "order": tuple(unit.order),
                "is_settled": core.place_of(unit.index) == core.end_of(unit.index),
            }
            for number, unit in self._engine.units.items()
        ]
        return {"grid": self._grid, "seed": self._seed, "added": self._added, "members": units}

    def __setstate__(self, state: dict[str, Any]) -> None:
        grid, engine = state["grid"], Engine(state["grid"], state["seed"])
        plain = {"grid": grid, "size": 1, "speed": math.inf, "is_settled": False}
        members = state.get("members") or [  # version 0.2.0 had only cells and goals
            plain | {"number": number, "cell": cell, "step": (cell, 0, 0), "order": (goal,)}
            for number, cell, goal in state.get("units", ())
        ]
        for it in members:
            layer = engine.layers.get(it["grid"], it["size"])
            engine.add(it["number"], it["cell"], layer, it["speed"], it["step"])
        for it in members:
            engine.give_order(engine.units[it["number"]], Order(*it["order"]))
            if it["is_settled"]:
                engine.restore_place(engine.units[it["number"]])
        self._grid, self._seed, self._added = grid, state["seed"], state["added"]
        self._rows = self._occupants = None
        self._engine, self._is_changing = engine, False

    def _recover(self) -> None:
        """After Ctrl-C, keep only the units and their orders, which are never half changed."""
        if self._is_changing:
            self.__setstate__(self.__getstate__())

    def _give(self, units: list[Unit], order: Order) -> None:
        self._is_changing = True
        for unit in units:
            self._engine.give_order(unit, order)
        self._is_changing = False

    # Reading arguments.

    def _units_of(self, units: Any) -> list[Unit]:
        self._recover()
        known = self._engine.units
        return [known[as_unit(unit, known)] for unit in as_list(units)]

    def _order_for(self, goal: Any, within: int = 0, queue: bool = False) -> Order:
        terrain, within = terrain_of(self._grid), within and self._as_range(within)
        if is_one_cell(goal) or not (is_many(goal) or hasattr(goal, "__geo_interface__")):
            return Order(index_of(goal, terrain, "goal"), b"", within, queue)
        cells = np.unique(as_indices(goal, terrain, "goal"))
        if not len(cells):
            raise WaygridError("the goal is empty: it has no cells")
        return Order(int(cells[0]), cells[1:].tobytes(), within, queue)

    def _as_range(self, within: object, least: int = 0) -> int:
        return min(count(within, "within", least), terrain_of(self._grid).size)

    def _as_own_grid(self, grid: object) -> AnyGrid:
        if not isinstance(grid, BaseGrid):
            raise WaygridError(f"a unit's grid must be a Grid or a Grid3D, not {quote(grid)}")
        theirs, ours = _cells_in_words(grid), _cells_in_words(self._grid)
        if theirs != ours:
            raise WaygridError(f"a unit's grid must have the crowd's {ours}, not {theirs}")
        if terrain_of(grid).size != terrain_of(self._grid).size:  # so their indices differ
            raise WaygridError(
                f"on floors a unit's grid must leap as far in y as the crowd's {self._grid.moves!r}"
                f", unlike {grid.moves!r}"
            )
        return grid

    def _check_room(self, layer: Layer, cell: int) -> None:
        if not terrain_of(layer.grid).is_open(cell):
            where = cell_in(self._grid, cell)
            if layer.size == 1:
                fault = why_closed(terrain_of(layer.grid), cell)
                raise WaygridError(f"a unit cannot be added at {where}, {fault}")
            raise WaygridError(f"the cell {where} {no_room(layer.size)}")
        for part in layer.body(cell):
            if (other := self._all_occupants().get(part)) is not None:
                raise WaygridError(f"unit {other} is already at {cell_in(self._grid, part)}")

    # The units' cells.

    def _all_occupants(self) -> dict[int, int]:
        if self._occupants is None:
            core, units = self._engine.core, self._engine.units
            self._occupants = dict(
                zip(self._in_order(core.all_cells()).tolist(), units, strict=True)
            )
            for number, unit in units.items() if self._engine.is_mixed else ():
                self._occupants.update(dict.fromkeys(self._held_by(unit), number))
        return self._occupants

    def _held_by(self, unit: Unit) -> list[int]:
        core = self._engine.core
        cell, end = core.cell_of(unit.index), core.end_of(unit.index)
        return unit.layer.body(cell) + (unit.layer.body(end) if end != cell else [])

    def _step_ends(self) -> NDArray[np.int32]:
        return cells_in(self._grid, self._in_order(self._engine.core.all_ends()))

    def _step_shares(self) -> NDArray[np.float64]:
        return np.frombuffer(self._engine.core.all_shares())[self._row_indices()]

    def _row_indices(self) -> NDArray[np.intp]:
        if self._rows is None:
            self._rows = np.array([unit.index for unit in self._engine.units.values()], np.intp)
        return self._rows

    def _in_order(self, by_index: bytes) -> Cells:
        return np.frombuffer(by_index, np.int32)[self._row_indices()]


def _cells_in_words(grid: AnyGrid) -> str:
    """What the grids of one crowd have in common, so that one rule of collisions holds on all."""
    moves = grid.moves
    words = f"{size_in_words(grid)} {moves.layout or 'square'} cells"
    words += " of hexagons" if moves.kind == "hex" else ""
    words += f" that wrap in {moves.wrap}" if moves.wrap else ""
    return words if is_flat(moves) else f"{words} for {moves.kind}"
