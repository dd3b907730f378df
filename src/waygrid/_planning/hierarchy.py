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
_WORK_PER_CELL = 300  # the limit: about half of the time that the landmarks take
_LEAST_CELLS = 1 << 20  # a smaller map has the limit of one of this size

# Among scattered obstacles, corners are everywhere and routes are nearly straight. So a plain
# search is quick, and no node is much more important than another.
_CELLS_PER_SUBGOAL = 10  # open ones; with fewer, corners are everywhere
_EDGES_PER_SUBGOAL = {4: 1.85, 8: 2.5}  # by moves; with more, they are scattered


def make_hierarchy(terrain: Terrain, report: Report) -> Hierarchy | None:
    """Return None if the map has no subgoal graph, or one that is too dense."""
    if not has_subgoal_graph(terrain):
        return None
    build = Contraction(terrain, min(math.isqrt(_ENTRIES_PER_CELL * terrain.size), _LARGEST_CORE))
    limit = _WORK_PER_CELL * max(terrain.size, _LEAST_CELLS)
    while build.done < build.total:
        build.advance(_WORK_PER_SLICE)
        if build.work > limit or _is_scattered(terrain, build):
            return None
        report(build.done, build.total)
    return build.hierarchy


def _is_scattered(terrain: Terrain, build: Contraction) -> bool:
    subgoals = build.hierarchy.subgoals.count
    is_dense = build.edge_count > _EDGES_PER_SUBGOAL[terrain.moves.count] * subgoals
    return is_dense and subgoals * _CELLS_PER_SUBGOAL > terrain.open_count
