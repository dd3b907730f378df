"""Answers a batch whose routes have options, with the very search of `route` for each pair.

The marks are read once, as they may be as large as the map. Nothing here knows what any other
option does, so each one that `route` takes works in a batch, and gives the same answer.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple, Self

from ..._core.map.overlay import Overlay
from ..._core.map.terrain import Terrain
from ..._inputs.cells import cell_in
from ..._inputs.options import as_algorithm, checked_options
from ..._map.context import Context
from ..._map.real_walls import RealWalls
from ...route import Notes, Route
from ..overlays import notes_for
from ..pairs.rules import Rules
from ..pairs.threads import Pairs, thread_map
from ..query import read_query
from ..routes import find_route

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
        return cls(name, checked) if checked or name != "auto" else None


def route_each(
    terrain: Terrain,
    context: Context,
    real_walls: RealWalls | None,
    pairs: Pairs,
    algorithm: str,
    rules: Rules,
    workers: int,
) -> list[Route]:
    marked, keywords = set(pairs[rules.is_marked(pairs[:, 0]), 0].tolist()), rules.keywords
    overlay = rules.marks.overlay(terrain)
    shared = overlay, notes_for(overlay)

    @lru_cache(workers)  # pairs from one start often come together
    def own(start: int) -> tuple[Overlay | None, Notes]:
        overlay = rules.marks_from(terrain, start).overlay(terrain)
        return overlay, notes_for(overlay)

    def route(start: int, goal: int) -> Route:
        overlay, notes = own(start) if start in marked else shared
        ends = cell_in(terrain, start), cell_in(terrain, goal)
        query = read_query(terrain, *ends, algorithm, keywords, "route_many", overlay)
        return find_route(terrain, query, context, real_walls, notes, is_in_batch=True)

    def routes(first: int) -> list[Route]:
        return [route(start, goal) for start, goal in pairs[first : first + size].tolist()]

    size = min(len(pairs) // (4 * workers) + 1, _LARGEST_CHUNK)
    with thread_map(workers) as each:
        return [found for part in each(routes, range(0, len(pairs), size)) for found in part]
