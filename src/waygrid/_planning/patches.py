"""Chooses the cell at which a route touches a line or a polygon, a patch, that is a stop of `via`.

One field from all of a patch's cells does the work of a search from each.
"""

import sys
from collections.abc import Sequence

import numpy as np

from .._core.map.cell_set import CellSet
from .._core.map.terrain import Terrain
from .._core.search.query import Query
from .._inputs.cell_sets import Indices, as_places, members
from .._inputs.costs import WALL, Costs
from ..errors import WaygridError
from .tree import AnyTree, field_query, grow_tree


def cheapest_stops(terrain: Terrain, query: Query, stops: Sequence[object]) -> tuple[int, ...]:
    """Return the cell at which the cheapest route makes each stop.

    The costs at one stop's cells are the starting costs of the field to the next. The cells are
    then read off backwards from the goal.
    """
    patches = as_places(stops, terrain, "stop")
    if all(len(cells) == 1 for cells in patches):
        return tuple(cells.item() for cells in patches)
    _check_suits_patches(query)
    sources, costs, trees = np.array([query.start], np.uint32), np.zeros(1), []
    for cells in (*patches, members(query.goals)):
        field = field_query(terrain, sources)
        field.start_costs, field.overlay, field.max_cost = costs, query.overlay, query.max_cost
        trees.append(grow_tree(terrain, field))
        costs = costs_at(trees[-1], cells)
        sources, costs = cells[costs < WALL], costs[costs < WALL]
        if not len(sources):  # then no cells would do, and the search through these will say why
            opened = (members(query.open_cells(terrain, CellSet(terrain, p))) for p in patches)
            return tuple(int(np.append(a, b)[0]) for a, b in zip(opened, patches, strict=True))
    chosen, size = [int(sources[costs.argmin()])], (terrain.width, terrain.height)
    for tree in trees[:0:-1]:
        leg = tree.path(tree.slot(chosen[-1]), terrain.move_tables, size, False, terrain.version)
        x, y = memoryview(leg.path).cast("i")[:2]
        chosen.append(y * terrain.width + x)
    return tuple(chosen[:0:-1])


def _check_suits_patches(query: Query) -> None:
    """A field knows nothing of these, so it could not be sure to choose the right cell."""
    given = {"turn_cost": query.turn_cost, "snap": query.snap, "closest": query.closest}
    given["max_expanded"] = query.max_expanded < sys.maxsize
    given |= {"order": query.best_order, "points_per_round": query.rounds is not None}
    given["a goal that is a function"] = query.goals.function is not None
    for name in filter(given.get, given):
        raise WaygridError(f"with {name}, each stop must be one cell: give points as stops")


def costs_at(tree: AnyTree, cells: Indices) -> Costs:
    """Return the cost of each cell in a field, or infinity."""
    slots, costs = tree.slots(cells.astype(np.int64)), np.full(len(cells), WALL)
    costs[slots >= 0] = tree.costs[slots[slots >= 0]]
    return costs
