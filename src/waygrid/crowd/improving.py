"""Spends time on a better plan, in two stages.

In a dense crowd most delay comes from jams, which no change to a few paths can clear. So first the
whole plan is made again a few times, with tolls learnt from the traffic of the plans before. Then
large neighbourhood search polishes the best of them.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from .._core.crowd.distances import TYPICAL_STEP, typical_scale
from .._core.crowd.lns import Lns
from .._core.crowd.tables import Tables, bytes_per_table, count_traffic
from .._core.map.terrain import Terrain
from . import first_plan
from .inputs import Cells
from .problem import Problem
from .steering import MAX_TABLE_BYTES, OutOfTimeError, Steering, empty_tables, filled_tables

_SHARE_FOR_TOLLS = 0.5  # of the time, at most
_PATIENCE = 4  # plans in a row that are no better
_LEARNING_RATE = 0.3
_TOLL_FOR_WAITING = 0.5  # beside a toll of 1 for going against the flow
_BYTES_PER_TOLL = 32  # while they are worked out, for each cell and direction
_CACHE_BYTES = 256 * 2**20  # of tables, where there is no room for all
_NODES_PER_SLICE = 20_000


def improved(
    problem: Problem, steering: Steering, plan: Cells, seconds: float, watch: Callable[[], object]
) -> Cells:
    """Return a plan that is no worse, after so many seconds or as soon as no unit is delayed."""
    began, tables = time.monotonic(), steering.distances
    if not isinstance(tables, Tables):
        slots = _CACHE_BYTES // bytes_per_table(problem.terrain, steering.scale)
        tables = empty_tables(problem, steering.scale, slots, None)
    best = Lns(tables, plan, steering.weights, problem.seed, problem.following)

    if best.delay > 0 and tables is steering.distances and _has_room_for_tolls(problem, steering):
        failures, deadline = 0, began + _SHARE_FOR_TOLLS * seconds
        with suppress(OutOfTimeError):
            for other_plan in _plans_with_tolls(problem, steering, plan, deadline):
                other = Lns(tables, other_plan, steering.weights, problem.seed, problem.following)
                is_better = other.delay < best.delay and other.ticks <= best.ticks
                best, failures = (other, 0) if is_better else (best, failures + 1)
                watch()
                if failures == _PATIENCE:
                    break

    while best.delay > 0 and time.monotonic() < began + seconds:
        best.advance(_NODES_PER_SLICE)
        watch()
    plan = np.empty((best.makespan + 1, len(problem.starts)), np.int32)
    best.write_plan(plan)
    return plan


def _has_room_for_tolls(problem: Problem, steering: Steering) -> bool:
    both = bytes_per_table(problem.terrain, steering.scale) + bytes_per_table(problem.terrain, 1)
    tolls = _BYTES_PER_TOLL * problem.terrain.size * problem.terrain.moves.count
    return max(len(problem.starts) * both, tolls) <= MAX_TABLE_BYTES


def _plans_with_tolls(
    problem: Problem, steering: Steering, plan: Cells, deadline: float
) -> Iterator[Cells]:
    scale, most_nodes = steering.scale or typical_scale(problem.terrain), 4 * len(plan) + 1000
    tolls = _LEARNING_RATE * _tolls_for(problem.terrain, plan)
    while True:
        problem = problem._replace(seed=problem.seed + 1)
        rounded = tolls.clip(0, np.iinfo(np.uint16).max).astype(np.uint16)
        tables = filled_tables(problem, scale, rounded, deadline)
        _, plan = first_plan.search(
            problem, tables, steering.weights, deadline, lambda _: None, most_nodes
        )
        del tables  # before the next are made
        if not len(plan):
            return
        yield plan
        tolls += _LEARNING_RATE * (_tolls_for(problem.terrain, plan) - tolls)


def _tolls_for(terrain: Terrain, plan: Cells) -> NDArray[np.float32]:
    """The tolls that one plan's traffic calls for, for each cell and direction."""
    along, against, waits = np.zeros((3, terrain.size * terrain.moves.count), np.float32)
    count_traffic(terrain, plan, along, against, waits)
    traffic = along + against + 1
    usual_traffic = np.average(traffic, weights=traffic)  # as a unit meets it
    tolls: NDArray[np.float32] = against / usual_traffic + _TOLL_FOR_WAITING * waits / traffic
    return tolls * np.float32(TYPICAL_STEP)
