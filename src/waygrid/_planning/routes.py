"""Answers a query with a `Route`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .._core.call.front import RouteFinder
from .._core.map.terrain import Terrain
from .._core.search.query import Query
from .._core.search.result import Result
from .._core.search.run import Run
from .._inputs.options import CALLS
from .._map.context import Context
from ..route import NO_NOTES, Notes, Route, route_from
from .algorithms import choose_algorithm
from .overlays import notes_for
from .query import read_query
from .solving import solve

if TYPE_CHECKING:
    from .._map.real_walls import RealWalls


def find_route(
    terrain: Terrain,
    query: Query,
    context: Context,
    real_walls: RealWalls | None,
    notes: Notes | None = None,
    begun: Result | Run | None = None,
    is_in_batch: bool = False,
) -> Route:
    """Solve the query. Only stops, an end that has to be snapped, and a goal that `closest`
    cannot reach take more than one search. Routes with one overlay can share its `notes`. A
    batch has threads of its own, so its tours start no more."""
    result = None
    if not (query.via or (query.snap and query.has_blocked_cell(terrain))):
        result = solve(terrain, query, begun)
        if not query.closest or result.path:
            notes = notes or notes_for(query.overlay)
            if query.rounds is not None:
                ends, _ = query.rounds.count_along(terrain, query, result)
                notes = notes.with_rounds(ends, result.steps)
            return route_from(result, context, notes)
    from .legs import Legs  # most programs never need these

    if query.best_order and query.via:
        from .tours import find_tour

        result, notes = find_tour(terrain, query, real_walls, not is_in_batch)
    else:
        result, notes = Legs(terrain, query, real_walls).solve(result)
    return route_from(result, context, notes)


# Every call of `Grid.route` comes through here.
route_between = RouteFinder(
    read_query, choose_algorithm, find_route, Route, NO_NOTES, CALLS["route"].options
).find
