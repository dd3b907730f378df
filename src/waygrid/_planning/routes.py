"""Answers a query with a `Route`. Every call of `Grid.route` comes through here."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .._core.map.terrain import Terrain
from .._core.search.query import Query
from .._map.context import Context
from ..route import Notes, Route, route_from
from .overlays import notes_for
from .solving import solve

if TYPE_CHECKING:
    from .._map.real_walls import RealWalls


def find_route(
    terrain: Terrain,
    query: Query,
    context: Context,
    real_walls: RealWalls | None,
    notes: Notes | None = None,
) -> Route:
    """Solve the query. Only stops, an end that has to be snapped, and a goal that `closest`
    cannot reach take more than one search. Routes with one overlay can share its `notes`."""
    if query.is_plain:
        return route_from(solve(terrain, query), context)
    result = None
    if not (query.via or (query.snap and query.has_blocked_cell(terrain))):
        result = solve(terrain, query)
        if not query.closest or result.path:
            return route_from(result, context, notes or notes_for(query.overlay))
    from .legs import Legs  # most programs never need it

    result, snapped, stops = Legs(terrain, query, real_walls).solve(result)
    return route_from(result, context, Notes(snapped, stops, *notes_for(query.overlay)[2:]))
