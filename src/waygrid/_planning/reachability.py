"""Spares the searches that are bound to fail.

A failed search is the slowest kind, as it expands every cell that it can reach. So after a
failure we label the connected component on one side, which answers every query across the same
divide (see _core/map/components.pyx). Labels cannot help where one-way steps are to blame, and
jumps can fail much faster than cells are labelled. In those cases we remember just the one query,
until the next edit.
"""

from .._core.graph.flood import is_cut_off
from .._core.map.components import route_exists
from .._core.map.terrain import Terrain
from .._core.search.query import FAILURES, Query
from .._core.search.result import Ending, Result
from .overlays import freed_at

_SMALL_COMPONENT = 256  # cells
# The cells that may be labelled. Both sides are, by whole tiles, but each far faster than a search
# expands it.
_LEAST_BUDGET = 1 << 14
_BUDGET_PER_EXPANSION = 8
_MAX_FAILURES = 1024


def refusal_if_walled_in(terrain: Terrain, query: Query, expanded: int) -> Result | None:
    """Return "no route" if a short search back from the goals runs out of cells before it meets
    the start."""
    if not query.may_take_short_cuts or len(query.goals) > _SMALL_COMPONENT:
        return None
    overlay = query.overlay
    if query.rounds and overlay and overlay.dead_ends:  # they can be left in the next round
        overlay = freed_at(terrain, overlay, overlay.dead_ends)
    if not is_cut_off(terrain, overlay, query.start, query.goals, _SMALL_COMPONENT):
        return None
    route_exists(terrain, query.start, query.goals, _LEAST_BUDGET)  # for the labels it leaves
    return Result(Ending.UNREACHABLE, query.algorithm, expanded, terrain.version)


def remember_failure(terrain: Terrain, query: Query, expanded: int) -> None:
    if query.refusal(terrain) is not None:
        return
    budget = _LEAST_BUDGET + _BUDGET_PER_EXPANSION * expanded
    is_proved = route_exists(terrain, query.start, query.goals, budget) is False
    if not is_proved and len(query.goals) <= _SMALL_COMPONENT:
        failures = terrain.memo.setdefault(FAILURES, set())
        if len(failures) >= _MAX_FAILURES:
            failures.clear()
        failures.add((query.start, query.goals.tobytes()))
