"""Runs A* from both ends of a long route in a volume, and takes the search that ends first.

If the goal lies behind a wall, A* floods the open space round the start, and that grows with the
cube of the detour. From the goal, the same wall keeps the search small. Which end is the better is
not known beforehand, but it soon shows: its least priority rises faster towards the route's cost.

Searches that meet in the middle, with averaged heuristics, expand about twice as many voxels.
"""

from .._core.map.cell_set import CellSet
from .._core.map.terrain import Terrain
from .._core.search.query import Query
from .._core.search.result import Result
from .._core.search.run import Run
from .._inputs.cell_sets import members

_LEAD = 6  # the search with the higher priority may expand this many times as much as the other
_LEAST_TURN = 48  # in expansions
_TURNS_TO_DOUBLE = 8


def search_from_both_ends(terrain: Terrain, query: Query, forward: Run) -> Result:
    """Go on with an A* that has not ended."""
    back = query.leg(members(query.goals), CellSet(terrain, query.start))
    back.algorithm, back.backward = query.algorithm, True
    backward = run = Run(terrain, back)
    while True:
        found = run.advance(terrain, _LEAST_TURN + run.expanded // _TURNS_TO_DOUBLE)
        if found is not None:
            work = forward.expanded + backward.expanded
            return Result(
                found.ending, found.algorithm, work, found.version, found.path, found.running_costs
            )
        is_ahead = forward.priority > backward.priority
        leader, other = (forward, backward) if is_ahead else (backward, forward)
        run = leader if leader.expanded < _LEAD * other.expanded else other
