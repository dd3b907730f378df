"""Reads the arguments of `route` or `search` into a `Query`, and checks them against the map."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .._core.call.usual import read_usual_options, usual_query
from .._core.geometry.straighten import Preference
from .._core.graph.flood import in_range
from .._core.map.cell_set import CellSet, read_cells
from .._core.map.overlay import Overlay
from .._core.map.terrain import MAX_CELLS, Terrain
from .._core.rounds.rounds import RoundRule
from .._core.search.query import Query
from .._inputs.cell_sets import as_goals
from .._inputs.cells import any_geometry, cell_at, index_of
from .._inputs.options import CALLS, as_algorithm, checked_options
from .._inputs.scalars import whole
from .._map import lattice
from ..errors import WaygridError, quote
from .algorithms import choose_algorithm
from .overlays import pop_marks, read_marks


def read_query(
    terrain: Terrain,
    start: object,
    goal: object,
    algorithm: object,
    options: Mapping[str, Any],
    call: str = "route",
    overlay: Overlay | None = None,
) -> Query:
    """Return the query, with its algorithm chosen. `call` says which options are taken. A batch
    reads its marks only once, and gives their `overlay` in place of those options.

    On a small map this could take as long as the search. So the core reads what is written in the
    usual way.
    """
    query = usual_query(terrain, start, goal)
    if query is None:
        first = index_of(start, terrain, "start")
        if goal is None and ("via" in options or "order" in options):
            query = _query_with_no_goal(terrain, first, options)
        else:
            query = Query(first, read_cells(terrain, goal) or as_goals(goal, terrain), _AUTO)
    if algorithm is not _AUTO:
        query.requested = as_algorithm(algorithm)

    query.overlay = overlay
    if options and not read_usual_options(terrain, query, options, CALLS[call].options):
        _read_options(query, terrain, checked_options(options, call))
    query.algorithm = choose_algorithm(terrain, query)
    return query


def _query_with_no_goal(terrain: Terrain, start: int, options: Mapping[str, Any]) -> Query:
    """Until the stops are in order, the start stands in for the last of them."""
    if options.get("order") is None:
        raise WaygridError(
            'the goal must be a cell, not None, unless order="best" is to end at any stop of via'
        )
    query = Query(start, CellSet(terrain, start), _AUTO)
    query.ends_at_stop = True
    return query


def _read_options(query: Query, terrain: Terrain, given: dict[str, Any]) -> None:
    """The stops come last, as the rest decide where a line or a polygon is best touched."""
    if not _OVERLAY_OPTIONS.isdisjoint(given):
        marks = read_marks(terrain, CellSet(terrain, query.start), *pop_marks(given))
        query.overlay = None if marks is None else Overlay(terrain, *marks)
    stops, query.best_order = given.pop("via", ()), given.pop("order", None) is not None
    query.rounds = read_rounds(given)
    for name, value in given.items():
        if name in _NEED_THE_MAP:
            _NEED_THE_MAP[name](query, terrain, value)
        else:
            setattr(query, name, value)
    if query.goals.function is not None and (query.within or query.closest or query.best_order):
        name = "within" if query.within else "closest" if query.closest else "order"
        raise WaygridError(f"{name} needs the goal's place: give cells, not a function")
    if query.within and query.ends_at_stop:
        raise WaygridError("within is a range round the goal: give a goal, not None")
    if query.best_order and len(stops) > MAX_STOPS_TO_ORDER:
        raise WaygridError(
            f'order="best" takes up to {MAX_STOPS_TO_ORDER:,} stops, not {len(stops):,}: '
            "split them among several tours"
        )
    if query.within:
        query.goals = ring_round(terrain, query.targets, query.at_least, query.within)
    if stops and any_geometry(stops):
        from .patches import cheapest_stops

        query.via = cheapest_stops(terrain, query, stops)
    elif stops:
        query.via = tuple([index_of(stop, terrain, "stop") for stop in stops])


def read_rounds(given: dict[str, Any]) -> RoundRule | None:
    """Take the options about rounds out of the others."""
    overdraw = given.pop("overdraw", False)
    if (points := given.pop("points_per_round", None)) is None:
        return None
    return RoundRule(points, given.pop("points_left", points), overdraw)


def read_within(query: Query, terrain: Terrain, within: int | tuple[int, int]) -> None:
    query.at_least, query.within = (0, within) if isinstance(within, int) else within


def ring_round(terrain: Terrain, targets: CellSet, least: int, most: int) -> CellSet:
    """Return the cells that are from `least` to `most` steps away from some target."""
    if not least:
        return in_range(terrain, targets, most)
    rings = []
    for cell in targets.tolist():
        target = CellSet(terrain, cell)
        too_near = in_range(terrain, target, least - 1)
        rings.append(in_range(terrain, target, most).without(terrain, too_near).tobytes())
    return CellSet(terrain, np.frombuffer(b"".join(rings), np.uint32))


def _read_turn_cost(query: Query, terrain: Terrain, cost: float) -> None:
    _refuse_turns_in_volume(terrain, "turn_cost")
    query.turn_cost = cost
    nodes_per_cell = query.nodes_per_cell(terrain)
    if terrain.size * nodes_per_cell > MAX_CELLS:
        raise WaygridError(
            f"with turn_cost and {terrain.moves.count} moves, the limit is "
            f"{MAX_CELLS // nodes_per_cell:,} cells, and this map has {terrain.size:,}"
        )


def _read_heading(query: Query, terrain: Terrain, heading: Any) -> None:
    """A heading is what a step from the start adds to x and y."""
    _refuse_turns_in_volume(terrain, "heading")
    steps = lattice.offsets_from(terrain.moves, *cell_at(query.start, terrain.width))
    try:
        query.heading = steps.index(tuple(map(whole, heading)))  # type: ignore[arg-type]
    except (TypeError, ValueError):
        raise WaygridError(
            f"the heading must be one of the steps {steps}, not {quote(heading)}"
        ) from None


def _refuse_turns_in_volume(terrain: Terrain, name: str) -> None:
    if terrain._volume is not None:
        raise WaygridError(
            f"a Grid3D cannot take {name}, as its turns have no price: "
            'prefer="few_turns" gives long straight runs'
        )


def _read_prefer(query: Query, terrain: Terrain, prefer: str) -> None:
    if query.requested != "auto":
        raise WaygridError(
            f"{query.requested} gives the route that its own order finds, so it cannot obey "
            "prefer: use auto"
        )
    query.prefer = Preference[prefer.upper()]


MAX_STOPS_TO_ORDER = 1000  # their costs are a million pairs
_AUTO = "auto"  # Python interns this string, so a caller's "auto" is nearly always this object
_OVERLAY_OPTIONS = frozenset(("avoid", "stop_at", "penalty"))
_NEED_THE_MAP: dict[str, Any] = {
    "within": read_within,
    "turn_cost": _read_turn_cost,
    "heading": _read_heading,
    "prefer": _read_prefer,
}
