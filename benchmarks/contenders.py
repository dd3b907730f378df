"""Each package, set up outside the timing and called in its fastest way.

Where a package offers several searches, each is entered, and its best one counts.
"""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import nano_astar
import numpy as np
import pyastar2d.astar
import tcod.path
from pathfinding.core.diagonal_movement import DiagonalMovement
from pathfinding.core.grid import Grid as PathfindingGrid
from pathfinding.finder.a_star import AStarFinder
from w9_pathfinding import envs, pf

import waygrid as wg

Cell = tuple[int, int]


class Contender(NamedTuple):
    package: str
    solve: Callable[[Cell, Cell], Any]  # the call that is timed
    cells: Callable[[Any], Any] = lambda path: path  # its result as (x, y) cells


def _swapped(path: Any) -> Any:
    return np.asarray(path)[:, ::-1]


def ours(grid: wg.Grid) -> Contender:
    return Contender("waygrid", lambda start, goal: grid.route(start, goal).array)


def peers(grid: wg.Grid) -> Iterator[Contender]:
    """For a map of ground and walls."""
    is_open = np.isfinite(grid.costs)
    for enter in (_pyastar2d, _w9, _nano_astar, _tcod, _python_pathfinding):
        yield from enter(is_open, grid.moves.count == 8)


def _pyastar2d(is_open: Any, diagonal: bool) -> Iterator[Contender]:
    # The public wrapper scans and copies the whole map on each call, so go beneath it.
    height, width = is_open.shape
    weights = np.where(is_open, 1, np.inf).astype(np.float32).ravel()
    astar = pyastar2d.astar.astar

    def solve(a: Cell, b: Cell) -> Any:
        return astar(weights, height, width, a[1] * width + a[0], b[1] * width + b[0], diagonal, 0)

    yield Contender("pyastar2d", solve, _swapped)


def _w9(is_open: Any, diagonal: bool) -> Iterator[Contender]:
    rules = envs.DiagonalMovement
    grid = envs.Grid(
        np.where(is_open, 1, -1).tolist(),
        diagonal_movement=rules.only_when_no_obstacle if diagonal else rules.never,
        diagonal_movement_cost_multiplier=math.sqrt(2),
    )
    # Breadth-first search is exact only if every step costs the same.
    for finder in (pf.AStar, pf.BiAStar, *([pf.BiDijkstra] if diagonal else [pf.BFS, pf.BiBFS])):
        yield Contender("w9-pathfinding", finder(grid).find_path)


def _nano_astar(is_open: Any, diagonal: bool) -> Iterator[Contender]:
    walls = (~is_open).astype(np.uint8)
    heuristic = "octile" if diagonal else "manhattan"
    yield Contender(
        "nano-astar",
        lambda a, b: nano_astar.astar(walls, a[::-1], b[::-1], heuristic, diagonal),
        lambda result: _swapped(result[0]),
    )


def _tcod(is_open: Any, diagonal: bool) -> Iterator[Contender]:
    cost = np.ascontiguousarray(is_open.T, np.int8)
    classic = tcod.path.AStar(cost, math.sqrt(2) if diagonal else 0)
    yield Contender("tcod", lambda a, b: [a, *classic.get_path(*a, *b)])

    graph = tcod.path.SimpleGraph(cost=cost, cardinal=70, diagonal=99 if diagonal else 0)
    finder = tcod.path.Pathfinder(graph)

    def solve(a: Cell, b: Cell) -> Any:
        finder.clear()
        finder.add_root(a)
        return finder.path_to(b)

    yield Contender("tcod", solve)


def _python_pathfinding(is_open: Any, diagonal: bool) -> Iterator[Contender]:
    grid = PathfindingGrid(matrix=is_open.astype(int).tolist())
    rule = DiagonalMovement.only_when_no_obstacle if diagonal else DiagonalMovement.never
    finder = AStarFinder(diagonal_movement=rule)
    yield Contender(
        "python-pathfinding",
        lambda a, b: finder.find_path(grid.node(*a), grid.node(*b), grid),
        lambda result: [(node.x, node.y) for node in result[0]],
    )
