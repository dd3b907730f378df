"""Answers a query at once, and spares searches that are bound to fail.

A failed search is the slowest kind, as it takes every cell that it can reach. So we flood
one side of the divide and label it (see _core/regions.pyx), which answers every question
across it. Jumps can fail much faster than a flood spreads. Where the flood would cost far
more than the search did, we remember just the one question, until the next edit.
"""

import math
from typing import Any

from ._core import errands, pockets
from ._core.cell_set import CellSet
from ._core.run import Run
from ._core.terrain import Terrain
from .algorithms import choose
from .cells import index_of
from .goals import NO_CELLS, as_goal, members
from .origin import Origin
from .query import Query
from .route import Route, Status

# After this many cells, a search checks whether its goal is in a pocket this small.
_PATIENCE = 4096
_SMALL_POCKET = 256

_MAX_FAILURES = 1024
_FOUND = Status.FOUND  # looking up an enum's member is slow


def find_route(terrain: Terrain, query: Query) -> Route:
    if query.blocked:
        return query.refusal(query.blocked)
    if not query.may_take_short_cuts:
        run = query.begin(terrain)
        run.advance(terrain)
        return query.answer(run)

    if _bound_to_fail(terrain, query):
        return query.refusal(Status.UNREACHABLE)
    run = query.begin(terrain)
    run.advance(terrain, _PATIENCE)
    return _finish(terrain, query, run)


def find_plain_route(terrain: Terrain, origin: Origin, start: Any, goal: Any) -> Route:
    """The same as find_route, for "auto" with no options. On a small map the Python round a
    search would take as long as the search."""
    algorithm = terrain.auto_pick
    if algorithm is None:
        algorithm = terrain.auto_pick = choose("auto", terrain, origin, aimed=True)
    run = errands.dash(terrain, algorithm, start, goal, _PATIENCE)
    if run is not None and run.walk is not None and run.walk[2] < math.inf:
        walk, running, cost = run.walk
        return Route(_FOUND, algorithm, run.expanded, walk, running, cost, origin, run.version)
    first = index_of(start, terrain, "start")
    query = Query(terrain, origin, first, as_goal(goal, terrain), "auto")
    return find_route(terrain, query) if run is None else _finish(terrain, query, run)


def _finish(terrain: Terrain, query: Query, run: Run) -> Route:
    if not run.advance(terrain, 0):
        if _walled_in(terrain, query):
            return query.refusal(Status.UNREACHABLE, run.expanded)
        run.advance(terrain)
    route = query.answer(run)
    if not route and not query.terms.avoided:
        run.close()  # so that a flood can use its memory
        _remember_failure(terrain, query, route.expanded)
    return route


def _bound_to_fail(terrain: Terrain, query: Query) -> bool:
    if not query.goal or pockets.known_apart(terrain, query.start, query.goal):
        return True
    return bool(terrain.failures) and (query.start, query.goal.tobytes()) in terrain.failures


def _walled_in(terrain: Terrain, query: Query) -> bool:
    if len(query.goal) > _SMALL_POCKET:
        return False
    start, avoided = CellSet(terrain, query.start), query.terms.avoided
    back = Run(terrain, start, "bfs", avoided=avoided, ways="backward")
    back.begin(terrain, members(query.goal))
    if not back.advance(terrain, _SMALL_POCKET) or back.walk is not None:
        return False
    del back
    _label(terrain, query.goal, _SMALL_POCKET)
    return True


def _remember_failure(terrain: Terrain, query: Query, expanded: int) -> None:
    budget = _PATIENCE + expanded
    if not _label(terrain, query.goal, budget):
        _label(terrain, CellSet(terrain, query.start), budget)
    if not _bound_to_fail(terrain, query) and len(query.goal) <= _SMALL_POCKET:
        if len(terrain.failures) >= _MAX_FAILURES:
            terrain.failures.clear()
        terrain.failures.add((query.start, query.goal.tobytes()))


def _label(terrain: Terrain, cells: CellSet, budget: int) -> bool:
    """Label all that is connected to these cells, unless that is more cells than `budget`."""
    if len(cells) > budget:
        return False
    ways = "forward" if terrain.two_way else "both"
    flood = Run(terrain, CellSet(terrain, NO_CELLS), "bfs", ways=ways)
    flood.begin(terrain, members(cells))
    finished = flood.advance(terrain, budget)
    if finished:
        pockets.label(terrain, flood)
    return finished
