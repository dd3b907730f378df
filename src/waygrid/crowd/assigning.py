"""Plans for units of which any may take any goal.

A minimum-cost flow gives the best assignment, and for units of one cell a plan too. Large bodies
need LaCAM, which takes an assignment as given. So for them one assignment is tried after another.
"""

import math
from collections.abc import Callable, Iterator
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from .._core.crowd.anonymous import AnonymousUnits
from .._core.crowd.distances import TYPICAL_STEP
from .._core.crowd.min_cost_flow import MinCostFlow
from .._core.search.result import Ending
from .._inputs.cells import by_index, cell_in
from ..route import Status
from . import first_plan
from .inputs import Cells, terrain_of
from .problem import Problem
from .steering import check_time, scale_for, steering_for

Fits = NDArray[np.bool_]  # `[layer, goal]`: whether the units of a layer may take a goal
Watch = Callable[[int], object]  # is given how many units have been dealt with

_NODES_PER_SLICE = 200_000
_FLOW_NODES = 2**24  # about how many a flow may expand for the sake of fine weights
_COARSEST_STEP = 2  # beside which a diagonal weighs 3


def search(problem: Problem, deadline: float, watch: Watch) -> tuple[Status, Cells, int]:
    """Return how the search ended, the plan as `[tick, unit]` cells, and the lower bound."""
    fits = _fits(problem)
    plan, bound = _along_flow(problem, fits, 0, deadline, watch)
    if not len(plan):
        return Status.UNREACHABLE, plan, 0
    if scale := _scale(problem):
        plan, _ = _along_flow(problem, fits, scale, deadline, watch)
    if not problem.has_bodies:
        return Status.FOUND, first_plan.retimed(problem, plan, deadline), bound

    apart = _without_overlaps(problem, plan[-1], fits, deadline)
    for goals, most_nodes in _attempts(problem, apart, 10 * len(plan) + 1000, deadline):
        fixed = problem._replace(goals=goals)
        if steering := steering_for(fixed, deadline):
            status, plan = first_plan.search(
                fixed, steering.distances, steering.weights, deadline, watch, most_nodes
            )
            if status is Status.FOUND or (status is Status.LIMIT and most_nodes == math.inf):
                return status, plan, bound
        del steering  # before the next tables are made
    return Status.UNREACHABLE, problem.no_plan, 0


def _scale(problem: Problem) -> float:
    """Where the goals lie together, a phase of the flow fills only those that tie for the nearest.
    Coarser weights make more ties: the phases are then about a step's weight times root n."""
    nodes = math.sqrt(len(problem.starts)) * problem.terrain.open_count * len(problem.grids)
    step = min(max(_FLOW_NODES // nodes, _COARSEST_STEP), TYPICAL_STEP)
    return scale_for(problem.terrain) * step / TYPICAL_STEP


def _along_flow(
    problem: Problem, fits: Fits, scale: float, deadline: float, watch: Watch
) -> tuple[Cells, int]:
    """The plan that the cheapest flow gives, which ignores bodies, and its number of steps. It has
    no rows if there is no assignment in which each unit could reach its goal, even alone."""
    terrains = [terrain_of(grid) for grid in problem.grids]
    starts = problem.layers.astype(np.int64) * problem.terrain.size + problem.starts
    flow = MinCostFlow(terrains, starts, problem.goals, fits.view(np.uint8), scale, problem.seed)
    while (ending := flow.advance(_NODES_PER_SLICE)) == Ending.RUNNING:
        check_time(deadline)
        watch(len(starts) - flow.unassigned)
    if ending != Ending.FOUND:
        return problem.no_plan, 0
    units, cells, rows = AnonymousUnits(flow), problem.starts.copy(), [problem.starts]
    while units.step(cells):
        check_time(deadline)
        rows.append(cells.copy())
    return np.array(rows), flow.steps


def _fits(problem: Problem) -> Fits:
    """If every goal must be taken, a body may not cover a second one. The flow sees to walls."""
    fits = np.ones((len(problem.grids), len(problem.goals)), np.bool_)
    if len(problem.grids) > 1 and len(problem.goals) == len(problem.starts):
        for layer, size in enumerate(np.unique(problem.sizes)):
            fits[layer] = _covered(problem, size, problem.goals) == 1
    return fits


def _covered(problem: Problem, size: int, cells: Cells | list[int]) -> NDArray[np.intp]:
    """For each goal, how many of these cells a body would cover there. One that sticks out of the
    map counts as wrapping round, which does not matter, as it does not fit."""
    goals, under = problem.geometry.under(problem.goals, np.full(len(problem.goals), size))
    return np.bincount(goals[np.isin(under, cells)], minlength=len(problem.goals))


def _without_overlaps(problem: Problem, goals: Cells, fits: Fits, deadline: float) -> Cells | None:
    """While bodies overlap at their goals, let the largest keep theirs, bar the goals that would
    overlap those, and assign again. None if that leaves too few, though there may be a way."""
    fits, sides = fits.copy(), np.unique(problem.sizes)
    index_of = {cell: index for index, cell in enumerate(problem.goals.tolist())}
    while problem.geometry.overlap(goals, problem.sizes):
        taken: set[int] = set()
        kept = np.zeros_like(fits)
        bodies = np.split(
            problem.geometry.under(goals, problem.sizes)[1], (problem.sizes**2).cumsum()
        )
        for unit in np.argsort(-problem.sizes, kind="stable"):
            if taken.isdisjoint(body := bodies[unit].tolist()):
                taken.update(body)
                kept[problem.layers[unit], index_of[goals[unit]]] = True
        fits &= kept | [_covered(problem, size, list(taken)) == 0 for size in sides]
        plan, _ = _along_flow(problem, fits, _scale(problem), deadline, lambda _: None)
        if not len(plan):
            return None
        goals = plan[-1]
    return goals


def _attempts(
    problem: Problem, best: Cells | None, brief: int, deadline: float
) -> Iterator[tuple[Cells, float]]:
    """The goals to try for the units, each with the most nodes that the search may take."""
    likely = []
    if best is not None:
        yield best, brief
        likely = [_in_order(problem, best, deadline), best]
    for goals in chain(likely, _every_assignment(problem, deadline)):
        yield goals, math.inf


def _in_order(problem: Problem, goals: Cells, deadline: float) -> Cells:
    """Swap goals while that lowers the sum of squared distances. Then a unit need not overtake
    another, which bodies cannot do in a corridor."""
    units = np.arange(len(goals))
    squares = np.empty((len(units), len(units)))  # `[unit, goal]`
    for layer, grid in enumerate(problem.grids):
        own = problem.layers == layer
        for index, goal in enumerate(goals.tolist()):
            check_time(deadline)
            distances = by_index(grid, grid.field_to(cell_in(grid, goal)).costs)
            squares[own, index] = distances[problem.starts[own]] ** 2
    taken, has_changed = units, True
    while has_changed:
        has_changed = False
        for unit in units:
            check_time(deadline)
            now = squares[units, taken]
            gains = now + now[unit] - (squares[unit, taken] + squares[:, taken[unit]])
            for other in np.argsort(-gains)[: (gains > 0).sum()]:
                swapped = taken.copy()
                swapped[[unit, other]] = taken[[other, unit]]
                if not problem.geometry.overlap(goals[swapped], problem.sizes):
                    taken, has_changed = swapped, True
                    break
    return goals[taken]


def _every_assignment(problem: Problem, deadline: float) -> Iterator[Cells]:
    """All in which each unit can reach its goal and no bodies overlap, by backtracking."""
    chosen: list[int] = []
    untried = [iter(problem.goals.tolist())]
    while untried:
        check_time(deadline)
        unit = len(untried) - 1
        if (goal := next(untried[-1], None)) is None:
            untried.pop()
            continue
        chosen[unit:] = [goal]
        grid, goals = problem.grids[problem.layers[unit]], np.array(chosen, np.int32)
        if not grid.reachable(cell_in(grid, problem.starts[unit]), cell_in(grid, goal)):
            continue
        if problem.geometry.overlap(goals, problem.sizes[: unit + 1]):
            continue
        if len(goals) == len(problem.starts):
            yield goals
        else:
            untried.append(iter(problem.goals.tolist()))
