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
# A search runs for a slice of at least so many expansions, and then the priorities are compared.
_LEAST_SLICE = 48
_SLICE_DIVISOR = 8  # each slice adds an eighth to the search's work, so a long one has few slices


def search_from_both_ends(terrain: Terrain, query: Query, forward: Run) -> Result:
    """Go on with an A* that has not ended."""
    back = query.leg(members(query.goals), CellSet(terrain, query.start))
    back.algorithm, back.backward = query.algorithm, True
    backward = run = Run(terrain, back)
    while True:
        found = run.advance(terrain, _LEAST_SLICE + run.expanded // _SLICE_DIVISOR)
        if found is not None:
            work = forward.expanded + backward.expanded
            return Result(
                found.ending, found.algorithm, work, found.version, found.path, found.running_costs
            )
        is_ahead = forward.priority > backward.priority
        leader, other = (forward, backward) if is_ahead else (backward, forward)
        run = leader if leader.expanded < _LEAD * other.expanded else other
