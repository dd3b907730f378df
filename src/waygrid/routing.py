"""Answers a query at once, and spares searches that are bound to fail.

A failed search is the slowest kind, as it takes every cell that it can reach. So we flood
the smaller side of the divide and remember it: see _core/regions.pyx.
"""

import numpy as np

from ._core import pockets
from ._core.cell_set import CellSet
from ._core.run import Run
from ._core.terrain import Terrain
from .query import Query
from .route import Route, Status

# After this many cells, a search checks whether its goal is in a pocket this small.
PATIENCE = 4096
SMALL_POCKET = 256

_FLOOD_TURN = 4096
_NO_CELLS = np.empty(0, np.uint32)


def find_route(terrain: Terrain, query: Query) -> Route:
    if query.blocked:
        return Route(query.blocked, query.algorithm, 0)
    if not query.may_take_short_cuts:
        run = query.begin(terrain)
        run.advance(terrain)
        return query.answer(run)

    if not len(query.goal) or pockets.known_apart(terrain, query.start, query.goal):
        return Route(Status.UNREACHABLE, query.algorithm, 0)
    run = query.begin(terrain)
    if not run.advance(terrain, PATIENCE):
        if _goal_is_in_small_pocket(terrain, query):
            return Route(Status.UNREACHABLE, query.algorithm, run.expanded)
        run.advance(terrain)
    route = query.answer(run)
    if not route:
        del run  # so that a flood can use its memory
        _label_smaller_side(terrain, query)
    return route


def _flood(terrain: Terrain, cells: CellSet) -> Run:
    return Run(terrain, cells, CellSet(terrain, _NO_CELLS), "bfs")


def _goal_is_in_small_pocket(terrain: Terrain, query: Query) -> bool:
    if len(query.goal) > SMALL_POCKET:
        return False
    flood = _flood(terrain, query.goal)
    if not flood.advance(terrain, SMALL_POCKET):
        return False
    pockets.label(terrain, flood)
    return pockets.known_apart(terrain, query.start, query.goal)


def _label_smaller_side(terrain: Terrain, query: Query) -> None:
    floods = [_flood(terrain, query.goal), _flood(terrain, CellSet(terrain, query.start))]
    while not floods[0].advance(terrain, _FLOOD_TURN):
        floods.reverse()
    pockets.label(terrain, floods[0])
