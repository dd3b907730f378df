"""Answers a batch whose routes have options, with the very search of `route` for each pair.

The marks are read once, as they may be as large as the map. Nothing here knows what any other
option does, so each one that `route` takes works in a batch, and gives the same answer.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from typing import Any, NamedTuple, Self

from ..._core.map.terrain import Terrain
from ..._inputs.cells import cell_at
from ..._inputs.options import as_algorithm, checked_options
from ..._map.context import Context
from ..._map.real_walls import RealWalls
from ...route import Route, route_from
from ..query import read_query
from ..routes import find_route
from ..solving import solve
from .rules import Rules
from .threads import Pairs, on_threads

# Small enough that the threads finish together, and that an interruption is soon obeyed.
_LARGEST_CHUNK = 32


class Options(NamedTuple):
    """The algorithm and the checked keywords of `route`."""

    algorithm: str
    keywords: dict[str, Any]

    @classmethod
    def read(cls, algorithm: object, given: Mapping[str, Any]) -> Self | None:
        """Check the keywords. Returns None if they leave the routes plain."""
        name, checked = as_algorithm(algorithm), checked_options(given, "route_many")
        if isinstance(checked.get("heading"), Iterator):  # it is read for each pair
            checked["heading"] = tuple(checked["heading"])
        return cls(name, checked) if checked or name != "auto" else None


def route_each(
    terrain: Terrain,
    context: Context,
    real_walls: RealWalls | None,
    pairs: Pairs,
    rules: Rules,
    others: Options,
    workers: int,
) -> list[Route]:
    """`others` are the options that mark no cells."""

    algorithm, keywords = others
    rules_for = lru_cache(workers)(rules.for_start)  # pairs from one start often come together

    def route(start: int, goal: int) -> Route:
        own = rules if rules.marks is None else rules_for(start)
        ends = cell_at(start, terrain.width), cell_at(goal, terrain.width)
        query = read_query(terrain, *ends, algorithm, keywords, "route_many", own.overlay)
        if query.via or query.snap or query.closest:
            return find_route(terrain, query, context, real_walls)
        # These routes can share their notes, which list all the marked cells.
        return route_from(solve(terrain, query), context, own.notes)

    def routes(chunk: Pairs) -> list[Route]:
        return [route(start, goal) for start, goal in chunk.tolist()]

    if workers == 1:
        return routes(pairs)
    size = min(len(pairs) // (4 * workers) + 1, _LARGEST_CHUNK)
    tasks = (partial(routes, pairs[first : first + size]) for first in range(0, len(pairs), size))
    return [found for part in on_threads(tasks, workers) for found in part]
