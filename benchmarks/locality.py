"""Local work should take as long on a large map as on a small one."""

import itertools
import timeit
from collections.abc import Callable, Iterator

import numpy as np

import waygrid as wg

from .report import duration, row, table_head

SIZES = (64, 2048)

Job = Callable[[], object]


def short_route(grid: wg.Grid, middle: int) -> Job:
    return lambda: grid.route((middle, middle), (middle + 5, middle)).array


def short_route_round_a_wall(grid: wg.Grid, middle: int) -> Job:
    grid[middle + 2, middle] = wg.WALL
    return short_route(grid, middle)


def edit_then_route(grid: wg.Grid, middle: int) -> Job:
    # The edits change the cheapest cell, and whether the map is uniform.
    costs = itertools.cycle([wg.WALL, 1, 5, 0.5, 1])
    route = short_route(grid, middle)

    def job() -> object:
        grid[middle + 2, middle] = next(costs)
        return route()

    return job


def walled_in_goal(grid: wg.Grid, middle: int) -> Job:
    grid[middle - 1 : middle + 2, middle - 1 : middle + 2] = wg.WALL
    grid[middle, middle] = 1
    return lambda: grid.route((1, 1), (middle, middle)).array


def movement_range(grid: wg.Grid, middle: int) -> Job:
    return lambda: grid.field_from((middle, middle), max_cost=10).cells()


JOBS = {
    "A 5-step route": short_route,
    "The same, round a wall": short_route_round_a_wall,
    "A one-cell edit, then that route": edit_then_route,
    "A walled-in goal, asked again": walled_in_goal,
    "A range of 10, with its cells": movement_range,
}


def measure() -> Iterator[str]:
    yield table_head("Work", "Moves", *(f"{size} x {size}" for size in SIZES), "Ratio")
    for (name, prepare), moves in itertools.product(JOBS.items(), (4, 8)):
        jobs = [prepare(wg.Grid.from_costs(np.ones((n, n)), moves=moves), n // 2) for n in SIZES]
        laps = [[timeit.timeit(job, number=500) / 500 for job in jobs] for _ in range(15)]
        small, large = np.min(laps, axis=0)
        yield row(name, str(moves), duration(small), duration(large), f"{large / small:.2f}")
