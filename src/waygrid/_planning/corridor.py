"""A least-cost corridor: how much more than the best route the best through each cell costs."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .._core.map.cell_set import CellSet
from .._core.map.terrain import Terrain
from .._inputs.cell_sets import members
from .._inputs.costs import WALL, Costs
from .._inputs.options import checked_options
from .._support.corridor_ends import with_ends
from .overlays import freed_at
from .sources import query_for, read_request, read_sources
from .tree import grow_tree, laid_out

# The two fields add up a route's steps in different orders, so cells on a cheapest route differ
# from the best by rounding. Up to this share of the best cost, a cell counts as on one.
_ROUNDING = 1e-11


def find_corridor(terrain: Terrain, starts: Any, goals: Any, options: Mapping[str, Any]) -> Costs:
    """Add a field from the starts to a field to the goals.

    A second field *from* the goals, as GIS programs use, would be right only where each step costs
    the same both ways.
    """
    request = read_request(terrain, starts, False, checked_options(options, "corridor"))
    ends = read_sources(terrain, goals, "goal")
    # Both fields have the marks of a route, which spare the starts and not the goals.
    there, _ = query_for(terrain, request, None)
    back, _ = query_for(terrain, request._replace(sources=ends, inward=True, marks=None), None)
    back.overlay = freed_at(terrain, there.overlay, CellSet(terrain, ends.cells))
    trees = [grow_tree(terrain, query, workers=None) for query in (there, back)]
    so_far, to_come = (laid_out(tree, tree.costs, terrain.size, WALL) for tree in trees)

    through = so_far + to_come
    if back.overlay is not None and back.overlay.dead_ends is not None:
        through[members(back.overlay.dead_ends)] = WALL  # a route could not go on from these
    if there.max_cost < WALL:
        through[through > there.max_cost * (1 + _ROUNDING)] = WALL
    if (best := through.min()) < WALL:
        through -= best
        np.copyto(through, 0, where=through <= best * _ROUNDING)
    extra = through.reshape(terrain.height, terrain.width)
    return with_ends(extra, (request.sources.cells, ends.cells))
