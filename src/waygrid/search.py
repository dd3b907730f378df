"""A search that pauses."""

import sys
from typing import NoReturn, Self

from ._core.board import Board
from ._core.inspection import frontier, guess
from ._core.run import Run
from ._core.terrain import Terrain
from .cells import Cell, cell_at
from .errors import WaygridError
from .query import Query
from .route import Route
from .scalars import count
from .step import FrontierLog, Step

# By the `Outcome` of _core/tracer.pxd. The first means that the cell was added.
_REASONS = (
    "",
    "wall",
    "corner",
    "already cheaper",
    "already as cheap",
    "already reached",
    "over max_cost",
    "blocked",
)


class Search:
    """Made by `Grid.search`. Iterate it for one `Step` a cell taken, or call `advance`."""

    def __init__(self, board: Board, terrain: Terrain, query: Query) -> None:
        self._board = board
        self._query = query
        self._log: FrontierLog | None = None
        self._log_began = 0  # cells taken before the log's first trip
        self._state: Run | Route = query.begin(terrain)
        self._advance(self._state, terrain, 0)  # a blocked start ends it at once

    @property
    def done(self) -> bool:
        return isinstance(self._state, Route)

    @property
    def route(self) -> Route | None:
        """The answer, or None until the search is done."""
        return self._state if isinstance(self._state, Route) else None

    @property
    def expanded(self) -> int:
        """How many cells have been taken so far."""
        return self._state.expanded

    def advance(self, n: int = 1) -> bool:
        """Take up to `n` more cells, with no tracing. Returns `done`."""
        n = min(count(n, "the number of cells to take"), sys.maxsize)
        run = self._state
        if isinstance(run, Run):
            self._advance(run, self._terrain_for(run), n)
        return self.done

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Step:
        run = self._state
        if not isinstance(run, Run):
            raise StopIteration
        if self._query.terms.turn_cost:
            raise WaygridError(
                "a Step has one entry for each cell, and a search with turn_cost has one for "
                "each heading: use advance"
            )
        terrain = self._terrain_for(run)
        width = terrain.width
        log = self._current_log(run, width)
        try:
            trip = run.trace(terrain)
        except StopIteration as error:  # it would end the caller's loop in silence
            raise RuntimeError("the goal function raised StopIteration") from error
        self._advance(run, terrain, 0)
        if trip is None:
            raise StopIteration

        taken, cost, events = trip
        added: dict[Cell, float] = {}
        skipped: dict[Cell, str] = {}
        for index, outcome, offered in events:
            neighbor = cell_at(index, width)
            if not outcome:
                added[neighbor] = offered
                skipped.pop(neighbor, None)  # two jumps of one trip can end on one cell
            elif neighbor not in added:
                skipped[neighbor] = _REASONS[outcome]
        cell = cell_at(taken, width)
        log.record(cell, added)
        guesses = {(x, y): guess(run, terrain, y * width + x) for x, y in (cell, *added)}
        estimates = {place: left for place, left in guesses.items() if left is not None}
        return Step(cell, cost, added, skipped, estimates, log, len(log))

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Search cannot be pickled or copied; its route and its steps can")

    def _advance(self, run: Run, terrain: Terrain, n: int) -> None:
        if run.advance(terrain, n):
            self._state = self._query.answer(run)  # which frees the run's memory

    def _terrain_for(self, run: Run) -> Terrain:
        terrain = self._board.terrain
        if terrain.version != run.version:
            raise WaygridError(
                "the grid was edited after this search began: start a new search, "
                "or search a grid.copy()"
            )
        if run.busy:
            raise WaygridError("the search is already running: only one caller can advance it")
        return terrain

    def _current_log(self, run: Run, width: int) -> FrontierLog:
        log = self._log
        if log is None or log.is_full or self._log_began + len(log) != run.expanded:
            waiting = {cell_at(index, width): cost for index, cost in frontier(run).items()}
            log = self._log = FrontierLog(waiting)
            self._log_began = run.expanded
        return log
