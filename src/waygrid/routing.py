"""Answers a query at once, and spares searches that are bound to fail.

A failed search is the slowest kind, as it takes every cell that it can reach. So we flood
one side of the divide and label it (see _core/regions.pyx), which answers every question
across it. Jumps can fail much faster than a flood spreads. Where the flood would cost far
more than the search did, we remember just the one question, until the next edit.
"""

import numpy as np

from ._core import pockets
from ._core.cell_set import CellSet
from ._core.run import Run
from ._core.terrain import Terrain
from .query import Query
from .route import Route, Status

# After this many cells, a search checks whether its goal is in a pocket this small.
_PATIENCE = 4096
_SMALL_POCKET = 256

_MAX_FAILURES = 1024
_NO_CELLS = np.empty(0, np.uint32)


def find_route(terrain: Terrain, query: Query) -> Route:
    if query.blocked:
        return Route(query.blocked, query.algorithm, 0)
    if not query.may_take_short_cuts:
        run = query.begin(terrain)
        run.advance(terrain)
        return query.answer(run)

    if _bound_to_fail(terrain, query):
        return Route(Status.UNREACHABLE, query.algorithm, 0)
    run = query.begin(terrain)
    if not run.advance(terrain, _PATIENCE):
        if _label(terrain, query.goal, _SMALL_POCKET) and _bound_to_fail(terrain, query):
            return Route(Status.UNREACHABLE, query.algorithm, run.expanded)
        run.advance(terrain)
    route = query.answer(run)
    if not route:
        del run  # so that a flood can use its memory
        _remember_failure(terrain, query, route.expanded)
    return route


def _bound_to_fail(terrain: Terrain, query: Query) -> bool:
    if not query.goal or pockets.known_apart(terrain, query.start, query.goal):
        return True
    return bool(terrain.failures) and (query.start, query.goal.tobytes()) in terrain.failures


def _remember_failure(terrain: Terrain, query: Query, expanded: int) -> None:
    budget = _PATIENCE + expanded
    start = CellSet(terrain, query.start)
    labelled = _label(terrain, query.goal, budget) or _label(terrain, start, budget)
    if not labelled and len(query.goal) <= _SMALL_POCKET:
        if len(terrain.failures) >= _MAX_FAILURES:
            terrain.failures.clear()
        terrain.failures.add((query.start, query.goal.tobytes()))


def _label(terrain: Terrain, cells: CellSet, budget: int) -> bool:
    """Label all that is connected to these cells, unless that is more cells than `budget`."""
    if len(cells) > budget:
        return False
    flood = Run(terrain, cells, CellSet(terrain, _NO_CELLS), "bfs")
    finished = flood.advance(terrain, budget)
    if finished:
        pockets.label(terrain, flood)
    return finished
