"""Finds the costs from many marked starts to a few goals, as when every unit avoids the others.

Each such start has an overlay of its own, so it cannot be read off a field to a goal. But the
cells to which it can step can be, and its cost is the least of a first step and the way on.
"""

from collections.abc import Callable

import numpy as np

from ..._core.map.queries import steps_from
from ..._core.map.terrain import Terrain
from ..._inputs.cell_sets import Indices, members
from ..._inputs.costs import WALL, Costs
from ..pairs.rules import Rules

_ROUNDING_ALLOWANCE = 1 + 2e-12  # what a search allows over `max_cost`


def first_steps_suffice(terrain: Terrain, rules: Rules, starts: Indices) -> bool:
    """Return whether the rest of a route may take its start for a marked cell, at no loss.

    No cheapest route comes back to its start, but it might pass beside it, which a wall forbids.
    """
    moves, (avoided, _, _, penalties) = terrain.moves, rules.marks
    if terrain.most_for_a_path(0 if penalties is None else penalties.max()) == WALL:
        return False  # a sum that overflows has to be reported, as a search does
    if moves.jump or moves.kind == "hex" or not np.isin(starts, members(avoided)).any():
        return True
    if moves.kind != "square":
        return False
    # A diagonal step past the start ends next to it, where one straight step leads for no more.
    is_level = terrain.elevation is None and terrain.move_tables.in_cells
    is_direct = is_level and moves.diagonal >= 1 and not terrain.has_passages
    return bool(moves.count == 4 or moves.corners == "always" or is_direct)


def costs_by_first_steps(
    terrain: Terrain,
    rules: Rules,
    costs_between: Callable[[Indices, Indices], Costs],
    starts: Indices,
    goals: Indices,
) -> Costs:
    """Return the cost from each start to each goal. `costs_between` gives it for unmarked ones."""

    def without_a_step(cells: Indices) -> Costs:
        is_there = [np.isin(cells, rules.cells_of(goal)) for goal in goals.tolist()]
        return np.where(np.transpose(is_there), 0, WALL)

    matrix, overlay, steps = without_a_step(starts), rules.marks.overlay(terrain), []
    for row, start in enumerate(starts.tolist()):
        if not terrain.is_open(start):
            matrix[row] = WALL
        else:
            steps += [
                (row, end, cost) for end, _, cost in steps_from(terrain, start, True, overlay)
            ]
    table = np.array(steps, [("row", np.intp), ("end", np.uint32), ("cost", np.float64)])

    ends, which = np.unique(table["end"], return_inverse=True)
    onward, goes_on = without_a_step(ends), ~rules.is_marked(ends)
    onward[goes_on] = costs_between(ends[goes_on], goals)
    np.minimum.at(matrix, table["row"], table["cost"][:, None] + onward[which])
    matrix[matrix > rules.max_cost * _ROUNDING_ALLOWANCE] = WALL
    return matrix
