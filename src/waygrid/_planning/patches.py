"""Answers the questions in which a line or a polygon, a patch, stands for whichever of its cells is
cheapest: a stop of `via`, and a row or a column of `cost_matrix`.

One field from all of a patch's cells does the work of a search from each.
"""

import sys
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from .._core.map.cell_set import CellSet
from .._core.map.overlay import Overlay
from .._core.map.terrain import Terrain
from .._core.search.query import Query
from .._inputs.cell_sets import NO_CELLS, Indices, as_indices, members
from .._inputs.costs import WALL, Costs
from ..errors import WaygridError
from .overlays import Marks
from .tree import AnyTree, field_query, grow_tree

Places = tuple[Indices, NDArray[np.intp]]  # as `as_places` gives them


def cheapest_stops(terrain: Terrain, query: Query, stops: Sequence[object]) -> tuple[int, ...]:
    """Return the cell at which the cheapest route makes each stop.

    The costs at one stop's cells are the starting costs of the field to the next. The cells are
    then read off backwards from the goal.
    """
    patches = [as_indices(stop, terrain, "stop") for stop in stops]
    if not all(map(len, patches)):
        raise WaygridError("the geometry of a stop is empty")
    if all(len(cells) == 1 for cells in patches):
        return tuple(cells.item() for cells in patches)
    _check_suits_patches(query)
    sources, costs, trees = np.array([query.start], np.uint32), np.zeros(1), []
    dead_ends = _listed(query.overlay and query.overlay.dead_ends)
    for cells in (*(np.setdiff1d(patch, dead_ends) for patch in patches), members(query.goals)):
        field = field_query(terrain, sources)
        field.start_costs, field.overlay, field.max_cost = costs, query.overlay, query.max_cost
        trees.append(grow_tree(terrain, field))
        costs = _costs_at(trees[-1], cells)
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


def costs_between_places(
    terrain: Terrain,
    starts: Places,
    goals: Places,
    given: Marks | None,
    max_cost: float,
    between_cells: Callable[[Indices, Indices], Costs],
) -> Costs:
    """Return the cost matrix of places of which some are patches. `between_cells` gives that of
    the others, under the same marks and limit."""
    marks = given or Marks(*[None] * 4)

    def field(sources: Indices, *, inward: bool) -> AnyTree:
        query, own = field_query(terrain, sources, inward), CellSet(terrain, sources)
        freed = [cells and cells.without(terrain, own) for cells in marks[:2]]
        if any(each is not None for each in marks):
            query.overlay = Overlay(terrain, freed[0], freed[1], marks.penalized, marks.penalties)
        query.max_cost = max_cost
        return grow_tree(terrain, query)

    rows, columns = (np.split(cells, sizes.cumsum())[:-1] for cells, sizes in (starts, goals))
    first_starts, first_goals = (sizes.cumsum() - sizes for _, sizes in (starts, goals))
    matrix, avoided = np.empty((len(rows), len(columns))), _listed(marks.avoided)
    # A start is exempt from the marks, so one that is marked cannot share a field to the goal.
    is_marked = np.isin(starts[0][first_starts], np.append(avoided, _listed(marks.dead_ends)))
    is_shared, is_point = (starts[1] == 1) & ~is_marked, goals[1] == 1
    if is_shared.sum() <= (~is_point).sum():
        is_shared[:] = False
    for row in np.flatnonzero(~is_shared) if columns else ():
        costs = _costs_at(field(rows[row], inward=False), goals[0])
        matrix[row] = np.minimum.reduceat(costs, first_goals)
    if len(points := starts[0][first_starts[is_shared]]):
        ends = points, goals[0][first_goals[is_point]]
        matrix[np.ix_(is_shared, is_point)] = between_cells(*ends)
        for column in np.flatnonzero(~is_point):
            tree = field(np.setdiff1d(columns[column], avoided), inward=True)
            matrix[is_shared, column] = _costs_at(tree, points)
    return matrix


def _check_suits_patches(query: Query) -> None:
    """A field knows nothing of these, so it could not be sure to choose the right cell."""
    given = {"turn_cost": query.turn_cost, "snap": query.snap, "closest": query.closest}
    given["max_expanded"] = query.max_expanded < sys.maxsize
    given["a goal that is a function"] = query.goals.function is not None
    for name in filter(given.get, given):
        raise WaygridError(f"with {name}, each stop must be one cell: give points as stops")


def _costs_at(tree: AnyTree, cells: Indices) -> Costs:
    slots, costs = tree.slots(cells.astype(np.int64)), np.full(len(cells), WALL)
    costs[slots >= 0] = tree.costs[slots[slots >= 0]]
    return costs


def _listed(cells: CellSet | None) -> Indices:
    return NO_CELLS if cells is None else members(cells)
