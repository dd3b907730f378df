"""Runs LaCAM in slices, between which Python can see the clock and Ctrl-C."""

import math
from collections.abc import Callable

import numpy as np

from .._core.crowd.distances import Distances
from .._core.crowd.lacam import Lacam
from .._core.search.result import Ending
from ..route import STATUSES, Status
from .dependencies import Dependencies
from .inputs import Cells
from .problem import Problem
from .steering import check_time

MAX_SEARCH_BYTES = 512 * 2**20
_MOVES_PER_SLICE = 20_000  # of one unit by one tick


def search(
    problem: Problem,
    distances: Distances,
    weights: list[int],
    deadline: float,
    watch: Callable[[int], object],
    most_nodes: float = math.inf,
) -> tuple[Status, Cells]:
    """Return how the search ended, and the plan as `[tick, unit]` cells. `watch` is given the
    most units that have been at their goals at once."""
    units = len(problem.starts)
    farthest_first = np.argsort(-np.array(weights), kind="stable").astype(np.int32)
    lacam = Lacam(
        distances, problem.starts, farthest_first, problem.seed, MAX_SEARCH_BYTES, problem.following
    )
    while (ending := lacam.advance(max(_MOVES_PER_SLICE // units, 1))) == Ending.RUNNING:
        check_time(deadline)
        watch(lacam.most_arrived)
        if lacam.node_count > most_nodes:
            return Status.LIMIT, problem.no_plan
    plan = np.frombuffer(lacam.configurations(), np.int32).reshape(-1, units)
    return STATUSES[ending], retimed(problem, plan, deadline)


def retimed(problem: Problem, plan: Cells, deadline: float) -> Cells:
    """Where units may not follow, put off each step until the cells that it enters are empty.
    The plan must have no rotations, whose units would wait for each other for ever."""
    if problem.following or not len(plan):
        return plan
    graph = Dependencies(plan, problem.sizes, problem.geometry, following=False)
    visits, nobody, rows = graph.first, np.zeros(len(graph.first), np.bool_), [plan[0]]
    while not np.array_equal(visits, graph.last):
        check_time(deadline)
        visits = graph.advanced(visits, nobody)
        rows.append(graph.cells[visits])
    return np.array(rows)
