"""Spares the searches that are bound to fail.

A failed search is the slowest kind, as it expands every cell that it can reach. So after a
failure we flood-fill the connected component on one side and label it, which answers every query
across the same divide (see _core/map/components.pyx). Jumps can fail much faster than a flood
fill spreads. Where the fill would cost far more than the search did, we remember just the one
query, until the next edit.
"""

from .._core.graph.flood import is_cut_off, label_component
from .._core.map.cell_set import CellSet
from .._core.map.terrain import Terrain
from .._core.search.query import FAILURES, Query
from .._core.search.result import Ending, Result

_SMALL_COMPONENT = 256  # cells
_LEAST_BUDGET = 4096  # cells that a flood fill may expand, beyond as many as the search did
_MAX_FAILURES = 1024


def refusal_if_walled_in(terrain: Terrain, query: Query, expanded: int) -> Result | None:
    """Return "no route" if a short search back from the goals runs out of cells before it meets
    the start."""
    if not query.may_take_short_cuts or len(query.goals) > _SMALL_COMPONENT:
        return None
    if not is_cut_off(terrain, query.overlay, query.start, query.goals, _SMALL_COMPONENT):
        return None
    label_component(terrain, query.goals, _SMALL_COMPONENT)
    return Result(Ending.UNREACHABLE, query.algorithm, expanded, terrain.version)


def remember_failure(terrain: Terrain, query: Query, expanded: int) -> None:
    if query.refusal(terrain) is not None:
        return
    budget = _LEAST_BUDGET + expanded
    if not label_component(terrain, query.goals, budget):
        label_component(terrain, CellSet(terrain, query.start), budget)
    if query.refusal(terrain) is None and len(query.goals) <= _SMALL_COMPONENT:
        failures = terrain.memo.setdefault(FAILURES, set())
        if len(failures) >= _MAX_FAILURES:
            failures.clear()
        failures.add((query.start, query.goals.tobytes()))
