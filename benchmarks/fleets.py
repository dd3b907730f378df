"""Fleets: whole plans that are carried out under delays, and plans in which any goal will do."""

import time
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

import waygrid as wg
from waygrid import generate
from waygrid.formats import scenario

from . import suite
from .crowds import Task, at_random
from .report import best_times, duration, row, table_head

RANDOM, WAREHOUSE = "random-32-32-10", "warehouse-10-20-10-2-1"
DELAYED = [(RANDOM, 100), (WAREHOUSE, 600)]
SHARES = (0.05, 0.3)  # of the moves that are delayed
ASSIGNED = [(WAREHOUSE, 200), (WAREHOUSE, 1000)]
MOST_TICKS = 100_000


def measure(maps: Path | None) -> Iterator[str]:
    yield table_head(
        "Map", "Units", "Delayed", "Planned ticks", "Ticks taken", "Arrived", "Collisions", "A step"
    )
    for (name, units), share in product(DELAYED, SHARES):
        yield _delayed(fleet(maps, name, units), share)
    yield ""
    yield table_head(
        "Map", "Units", "Best assignment's distances", "Sum of costs with `assign`", "Excess",
        "Its time", "Fields and SciPy, for the assignment alone",
    )  # fmt: skip
    for name, units in ASSIGNED:
        yield _assigned(fleet(maps, name, units))


def fleet(maps: Path | None, name: str, units: int) -> Task:
    if (folder := suite.folder_near(maps, "mapf")) is not None:
        rows = scenario.read(folder / f"{name}-random-1.scen")[:units]
        grid = wg.load(folder / f"{name}.map", moves=4)
        return Task(name, grid, [r.start for r in rows], [r.goal for r in rows])
    if name == RANDOM:
        return at_random("generated cave-32", generate.cave(32, 32), units)
    y, x = np.mgrid[:61, :160]
    aisles = (y % 3 == 0) | (x % 11 == 3) | (x < 25) | (x > 135)
    return at_random("generated warehouse", wg.Grid.from_walkable(aisles), units)


def _delayed(task: Task, share: float) -> str:
    plan, units = wg.plan_crowd(task.grid, task.starts, task.goals), len(task.starts)
    run, chance, collided = plan.execute(), np.random.default_rng(0), 0
    seconds: list[float] = []
    while not run.done and len(seconds) < MOST_TICKS:
        before, delayed, began = run.positions, chance.random(units) < share, time.perf_counter()
        after = run.step(delayed)
        seconds.append(time.perf_counter() - began)
        collided += collisions(before, after)
    arrived = (run.positions == task.goals).all(axis=1).sum()
    return row(
        task.name, f"{units:,}", f"{share:.0%}", f"{plan.makespan:,}", f"{len(seconds):,}",
        f"{arrived:,}", str(collided), duration(sum(seconds) / len(seconds)),
    )  # fmt: skip


def collisions(before: np.ndarray, after: np.ndarray) -> int:
    """Units that share a cell, and pairs that swap, whose steps have the same midpoint."""
    return sum(len(places) - len(np.unique(places, axis=0)) for places in (after, before + after))


def _assigned(task: Task) -> str:
    planning = partial(wg.plan_crowd, task.grid, task.starts, task.goals, assign=True)
    ours, theirs = best_times([planning, partial(_least_distance, task)], laps=3)
    total, least = planning().sum_of_costs, _least_distance(task)
    return row(
        task.name, f"{len(task.starts):,}", f"{least:,.0f}", f"{total:,}",
        f"{total / least - 1:.1%}", duration(ours), duration(theirs),
    )  # fmt: skip


def _least_distance(task: Task) -> float:
    x, y = np.transpose(task.starts)
    distances = np.array([task.grid.field_to(goal).costs[y, x] for goal in task.goals])
    return float(distances[linear_sum_assignment(distances)].sum())
