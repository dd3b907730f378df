"""`Search`, a search that can be paused, spread over frames, or watched a cell at a time."""

import sys
from typing import Generic, NoReturn, Self

from ._core.map.editor import Editor
from ._core.map.terrain import Terrain
from ._core.search.inspection import frontier, heuristic_at
from ._core.search.query import Query
from ._core.search.result import Ending, Result
from ._core.search.run import Run
from ._inputs.cells import CellT, cell_in, index_of
from ._inputs.scalars import count
from ._map.context import Context
from ._planning.overlays import notes_for
from .errors import WaygridError
from .route import Route, route_from
from .step import FrontierLog, Step


class Search(Generic[CellT]):
    """A paused search, made by `Grid.search`.

    Iterate it to get a `Step` for each cell that it expands, or call `advance` to let it run
    without tracing. The two can be mixed. A search with `turn_cost` can only advance.

    It takes no short cuts. It expands cells in the exact order of its algorithm, each at most once,
    and given a goal that is a wall, it expands every cell that it can reach.
    Resuming it after its grid has been edited raises `WaygridError`.

    Example:
        >>> import waygrid as wg
        >>> search = wg.Grid.from_text("...").search((0, 0), (2, 0), algorithm="bfs")
        >>> next(search).added
        {(1, 0): 1.0}
        >>> search.advance(10), search.route.cost
        (True, 2.0)
    """

    def __init__(self, editor: Editor, terrain: Terrain, query: Query, context: Context) -> None:
        if query.requested in ("sweep", "wavefront", "hierarchy"):
            raise WaygridError(
                f"{query.requested} does not expand the map's cells one at a time, as a search "
                "shows them: use astar"
            )
        query.is_watched = True
        self._editor, self._query, self._context = editor, query, context
        self._log: FrontierLog | None = None
        self._log_began = 0  # cells expanded before the log's first trip
        self._state: Run | Route[CellT] = Run(terrain, query)
        self._advance(self._state, terrain, 0)  # a blocked start ends it at once

    @property
    def done(self) -> bool:
        """Whether the search has ended."""
        return isinstance(self._state, Route)

    @property
    def route(self) -> Route[CellT] | None:
        """The answer, or None until the search is done."""
        return self._state if isinstance(self._state, Route) else None

    @property
    def expanded(self) -> int:
        """How many cells have been expanded so far."""
        return self._state.expanded

    def advance(self, n: int = 1) -> bool:
        """Let the search run for a while, with no tracing.

        Args:
            n: The most cells to expand.

        Returns:
            Whether the search is done.
        """
        n = min(count(n, "the number of cells to expand"), sys.maxsize)
        run = self._state
        if isinstance(run, Run):
            self._advance(run, self._terrain_for(run), n)
        return self.done

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Step[CellT]:
        run = self._state
        if not isinstance(run, Run):
            raise StopIteration
        if self._query.turn_cost:
            raise WaygridError(
                "a Step has one entry for each cell, and a search with turn_cost has one for "
                "each heading: use advance"
            )
        terrain = self._terrain_for(run)
        log = self._current_log(run, terrain)
        try:
            trip = run.trace(terrain)
        except StopIteration as error:  # it would end the caller's loop in silence
            raise RuntimeError("the goal function raised StopIteration") from error
        self._advance(run, terrain, 0)
        if trip is None:
            raise StopIteration

        expanded, cost, events = trip
        added: dict[CellT, float] = {}
        skipped: dict[CellT, str] = {}
        for index, verdict, new_cost in events:
            neighbor = cell_in(terrain, index)
            if verdict == "added":
                added[neighbor] = new_cost
                skipped.pop(neighbor, None)  # two jumps of one trip can end on one cell
            elif neighbor not in added:
                skipped[neighbor] = verdict
        cell = cell_in(terrain, expanded)
        log.record(cell, added)
        heuristics = {
            at: heuristic_at(run, terrain, index_of(at, terrain)) for at in (cell, *added)
        }
        estimates = {at: left for at, left in heuristics.items() if left is not None}
        return Step(cell, cost, added, skipped, estimates, log, len(log))

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Search cannot be pickled or copied; its route and its steps can")

    def _advance(self, run: Run, terrain: Terrain, n: int) -> None:
        result = run.advance(terrain, n)
        if result is None:
            return
        if result.ending != Ending.FOUND and (blocked := self._query.blocked_end(terrain)):
            result = Result(blocked, result.algorithm, result.expanded, result.version)
        self._state = route_from(result, self._context, notes_for(self._query.overlay))

    def _terrain_for(self, run: Run) -> Terrain:
        terrain = self._editor.terrain
        if terrain.version != run.version:
            raise WaygridError(
                "the grid was edited after this search began: start a new search, "
                "or search a grid.copy()"
            )
        if run.busy:
            raise WaygridError("the search is already running: only one caller can advance it")
        return terrain

    def _current_log(self, run: Run, terrain: Terrain) -> FrontierLog:
        log = self._log
        if log is None or log.is_full or self._log_began + len(log) != run.expanded:
            waiting = {cell_in(terrain, index): cost for index, cost in frontier(run).items()}
            log = self._log = FrontierLog(waiting)
            self._log_began = run.expanded
        return log
