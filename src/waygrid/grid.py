"""The grid: a thin front on the modules that do each job."""

from collections.abc import Iterable, Mapping
from typing import Any, Self, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import costs as _costs
from . import editing
from . import text as _text
from ._core import tables, walk
from ._core.board import Board
from ._core.terrain import Terrain
from .algorithms import Algorithm
from .cells import Cell, CellLike, as_cell, as_cells, cell_at, index_of
from .costs import Costs
from .goals import Goal
from .moves import Moves, as_moves
from .query import Query
from .route import Route
from .routing import find_route
from .search import Search

Index = int | np.integer[Any]
Slices = tuple[slice, slice | Index] | tuple[Index, slice]


class Grid:
    """A map of cells `(x, y)`, each with the cost of entering it.

    Make one with a `from_...` method, which says what its input means, or with `wg.load`.
    A grid copies its input, and any number of threads may search and edit it.
    """

    __slots__ = ("__weakref__", "_board", "_goal", "_moves", "_start")

    _board: Board
    _moves: Moves
    _start: Cell | None
    _goal: Cell | None

    def __init__(self, *args: object, **kwargs: object) -> None:
        raise TypeError(
            "say what the input means: use Grid.from_costs, from_walkable, from_walls, "
            "from_tiles, from_text or from_buffer"
        )

    @classmethod
    def from_costs(cls, array: ArrayLike, *, moves: int | Moves = 4) -> Self:
        """From a 2D array of costs, `[y, x]`. 0 is free; infinity, NaN and masked are walls."""
        return cls._of(_costs.from_costs(array), moves)

    @classmethod
    def from_walkable(cls, mask: ArrayLike, *, moves: int | Moves = 4) -> Self:
        """From a 2D array in which non-zero is ground and zero is a wall."""
        return cls._of(_costs.from_mask(mask, nonzero_is_open=True), moves)

    @classmethod
    def from_walls(cls, mask: ArrayLike, *, moves: int | Moves = 4) -> Self:
        """From a 2D array in which non-zero is a wall and zero is ground."""
        return cls._of(_costs.from_mask(mask, nonzero_is_open=False), moves)

    @classmethod
    def from_tiles(
        cls, ids: ArrayLike, costs: Mapping[Any, float], *, moves: int | Moves = 4
    ) -> Self:
        """From a 2D array of tile ids, and a table that gives the cost of each."""
        return cls._of(_costs.from_tiles(ids, costs), moves)

    @classmethod
    def from_text(
        cls, text: str, legend: Mapping[str, float] | None = None, *, moves: int | Moves = 4
    ) -> Self:
        """From a drawing: `.` is 1, `#` a wall, `~` 5, `*` 0, and a digit its own cost.

        `S` and `G` are ground that sets `start` and `goal`. `legend` adds to these
        characters, or reprices them.
        """
        drawn = _text.parse(text, legend)
        return cls._of(drawn.costs, moves, drawn.start, drawn.goal)

    @classmethod
    def from_buffer(
        cls,
        data: Any,
        width: int,
        height: int,
        costs: Mapping[Any, float] | None = None,
        dtype: DTypeLike = "u1",
        *,
        moves: int | Moves = 4,
    ) -> Self:
        """From row-major bytes: tile ids priced by `costs`, or without it the costs themselves."""
        return cls._of(_costs.from_buffer(data, width, height, costs, dtype), moves)

    @property
    def width(self) -> int:
        return self._board.terrain.width

    @property
    def height(self) -> int:
        return self._board.terrain.height

    @property
    def moves(self) -> Moves:
        return self._moves

    @property
    def costs(self) -> Costs:
        """The costs as they are now, in a read-only `[y, x]` array that never changes."""
        return editing.costs_of(self._board.terrain)

    @property
    def start(self) -> Cell | None:
        """The start that the map suggests, if any."""
        return self._start

    @start.setter
    def start(self, cell: CellLike | None) -> None:
        self._start = None if cell is None else as_cell(cell, self._board.terrain, "start")

    @property
    def goal(self) -> Cell | None:
        """The goal that the map suggests, if any."""
        return self._goal

    @goal.setter
    def goal(self, cell: CellLike | None) -> None:
        self._goal = None if cell is None else as_cell(cell, self._board.terrain, "goal")

    @overload
    def __getitem__(self, key: tuple[Index, Index]) -> float: ...
    @overload
    def __getitem__(self, key: Slices) -> Costs: ...
    def __getitem__(self, key: CellLike | Slices) -> float | Costs:
        """`grid[x, y]` is a cell's cost. With slices it is a new `[y, x]` array."""
        return editing.read(self._board.terrain, key)

    def __setitem__(self, key: CellLike | Slices, cost: ArrayLike) -> None:
        """`grid[x, y] = cost`. Slices take one cost or a `[y, x]` array. All or nothing."""
        editing.write(self._board, key, cost)

    __iter__ = None  # or Python would iterate through __getitem__

    def neighbors(self, cell: CellLike) -> list[Cell]:
        """The cells one legal step away: up, down, left, right, then the diagonals."""
        terrain = self._board.terrain
        return [cell_at(i, terrain.width) for i in terrain.neighbors(index_of(cell, terrain))]

    def cost_of(self, cells: Iterable[CellLike]) -> float:
        """What it costs to walk these cells in order; infinity if the walk is illegal."""
        terrain = self._board.terrain
        return walk.cost_of(terrain, as_cells(cells, terrain))

    def route(
        self,
        start: CellLike,
        goal: Goal,
        *,
        algorithm: Algorithm = "auto",
        max_cost: float | None = None,
        max_expanded: int | None = None,
    ) -> Route:
        """Find a route: by default the cheapest. "No route" is a result, not an error.

        `goal` is a cell, several cells, a boolean `[y, x]` mask or a function
        `(x, y) -> bool`; of several, the cheapest to reach wins. A search that would go
        past `max_cost`, or take more than `max_expanded` cells, ends with `Status.LIMIT`.
        """
        terrain = self._board.terrain
        query = Query(terrain, self._moves, start, goal, algorithm, max_cost, max_expanded)
        return find_route(terrain, query)

    def search(
        self,
        start: CellLike,
        goal: Goal,
        *,
        algorithm: Algorithm = "auto",
        max_cost: float | None = None,
        max_expanded: int | None = None,
    ) -> Search:
        """The search behind `route`, paused before its first cell. It takes no short cuts."""
        terrain = self._board.terrain
        query = Query(terrain, self._moves, start, goal, algorithm, max_cost, max_expanded)
        return Search(self._board, terrain, query)

    def copy(self) -> Self:
        """A grid with the same cells, moves, start and goal, that is edited separately."""
        twin = object.__new__(type(self))
        twin._board = Board(self._board.terrain.copy())
        twin._moves, twin._start, twin._goal = self._moves, self._start, self._goal
        return twin

    __copy__ = copy

    def __getstate__(self) -> dict[str, Any]:
        return {"costs": self.costs, "moves": self._moves, "start": self._start, "goal": self._goal}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._fill(_costs.from_costs(state["costs"]), state["moves"], state["start"], state["goal"])

    def __str__(self) -> str:
        return _text.draw(self.costs, self._start, self._goal)

    def __repr__(self) -> str:
        return f"<Grid {self.width} x {self.height}, {self._moves.count} moves>"

    @classmethod
    def _of(
        cls, costs: Costs, moves: int | Moves, start: Cell | None = None, goal: Cell | None = None
    ) -> Self:
        grid = object.__new__(cls)
        grid._fill(costs, as_moves(moves), start, goal)
        return grid

    def _fill(self, costs: Costs, moves: Moves, start: Cell | None, goal: Cell | None) -> None:
        self._board = Board(
            Terrain(costs, tables.rules(moves.count, moves.corners, moves.diagonal))
        )
        self._moves = moves
        self.start, self.goal = start, goal
