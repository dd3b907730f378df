"""Drives the build of _core/hierarchy, and gives it up where it would not pay.

Work is counted and never timed, so whether a map gets a hierarchy depends on that map alone.
"""

import math

from .._core.hierarchy.contraction import Contraction
from .._core.hierarchy.hierarchy import Hierarchy
from .._core.hierarchy.subgoals import has_subgoal_graph
from .._core.map.terrain import Terrain
from .._support.progress import Report

_LARGEST_CORE = 1024
_ENTRIES_PER_CELL = 4  # in the core's table, at most

_WORK_PER_SLICE = 1 << 22  # about ten milliseconds between checks for Ctrl-C

# A graph that takes much work has filled up with shortcuts. That happens among scattered obstacles,
# where no node is much more important than another, and then a plain search is the quicker.
_WORK_PER_STEP = 150  # the limit, for each move from each cell
# A large map has a lower one, so that a build takes no longer than the landmarks do.
_WORK_PER_CELL = 300
_LARGE_MAP = 1 << 20

# With more edges for each node, to join a query's ends to the graph takes about as long as a whole
# search with landmarks does. Game maps with 8 moves and slanting walls are often so.
_EDGES_PER_SUBGOAL = 2.4


def make_hierarchy(terrain: Terrain, report: Report) -> Hierarchy | None:
    """Return None if the map has no subgoal graph, or one that is too dense."""
    if not has_subgoal_graph(terrain):
        return None
    build = Contraction(terrain, min(math.isqrt(_ENTRIES_PER_CELL * terrain.size), _LARGEST_CORE))
    limit = min(
        _WORK_PER_STEP * terrain.moves.count * terrain.size,
        _WORK_PER_CELL * max(terrain.size, _LARGE_MAP),
    )
    while build.done < build.total:
        build.advance(_WORK_PER_SLICE)
        is_dense = build.edge_count > _EDGES_PER_SUBGOAL * build.hierarchy.subgoals.count
        if is_dense or build.work > limit:
            return None
        report(build.done, build.total)
    return build.hierarchy
