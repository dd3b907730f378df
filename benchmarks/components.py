"""`reachable` and `region_of` on a map that is edited at each tick, beside a 5-step route."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import waygrid as wg
from waygrid import generate

from . import suite
from .contenders import Cell
from .report import duration, row, table_head, times

TICKS = 2000
LAPS = 3

Edits = list[tuple[Cell, float]]


def measure(maps: Path | None, rows: int) -> Iterator[str]:
    yield table_head("Map", "Each tick", "`reachable`", "Over a 5-step route", "`region_of`")
    game = suite.game_map(maps, 8, rows)
    grids = {
        game.name: game.grid,
        "noise": generate.noise(512, 512),
        "a maze": generate.maze(512, 512),
    }
    for name, grid in grids.items():
        yield _compare(name, "a cell is dug", grid, _dug(grid))
        yield _compare(name, "a wall is built, or taken away", grid, _built(grid))
    halves = wg.Grid.from_costs(np.ones((512, 512)), moves=8)
    halves[256, :] = wg.WALL
    door = [((256, 100), 1.0), ((256, 100), wg.WALL)] * (TICKS // 2)
    yield _compare("two open halves", "the one door opens, or shuts", halves, door)


def _some_of(mask: NDArray[np.bool_], count: int) -> list[Cell]:
    cells = np.random.default_rng(0).choice(np.argwhere(mask.T), count, replace=False)
    return [(x, y) for x, y in cells.tolist()]


def _dug(grid: wg.Grid) -> Edits:
    return [(cell, 1) for cell in _some_of(grid.costs == wg.WALL, TICKS)]


def _built(grid: wg.Grid) -> Edits:
    cells = _some_of(grid.costs < wg.WALL, TICKS // 2)
    return [(cell, cost) for cell in cells for cost in (wg.WALL, 1)]


def _compare(name: str, work: str, grid: wg.Grid, edits: Edits) -> str:
    """The ends are the first and the last cell of the largest component, once the first edit is
    made. Each lap begins with no labels, so the time to make them is counted."""
    edited = grid.copy()
    edited[edits[0][0]] = edits[0][1]
    labels = edited.regions()
    largest = np.bincount(labels.ravel())[1:].argmax() + 1
    cells = np.argwhere(largest == labels.T).tolist()
    start, goal = tuple(cells[0]), tuple(cells[-1])
    plain = wg.Grid.from_costs(np.ones((512, 512)), moves=grid.moves)
    questions: list[Callable[[wg.Grid], object]] = [
        lambda _: plain.route((250, 250), (255, 250)).array,
        lambda it: it.reachable(start, goal),
        lambda it: it.region_of(goal),
    ]
    laps = [[_mean_time(grid.copy(), edits, ask) for ask in questions] for _ in range(LAPS)]
    route, reachable, region_of = np.min(laps, axis=0)
    return row(name, work, duration(reachable), times(reachable / route), duration(region_of))


def _mean_time(grid: wg.Grid, edits: Edits, ask: Callable[[wg.Grid], object]) -> float:
    """Of the question alone, when it follows each edit."""
    total = 0.0
    for cell, cost in edits:
        grid[cell] = cost
        began = time.perf_counter()
        ask(grid)
        total += time.perf_counter() - began
    return total / len(edits)
