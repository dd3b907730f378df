"""The packages that search volumes, each set up outside the timing and called in its fastest way.

They take costs as `[z, y, x]`, with 1 for open and infinity for a wall. Only pathfinding3D keeps
off corners; the others are timed as they are.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import dijkstra3d
import numpy as np
import tcod.path
from pathfinding3d.core.diagonal_movement import DiagonalMovement
from pathfinding3d.core.grid import Grid as NodeGrid
from pathfinding3d.finder.a_star import AStarFinder
from scipy.sparse import csr_array
from skimage.graph import MCP_Geometric
from w9_pathfinding import envs, pf

import waygrid as wg
from waygrid._inputs.costs import Costs
from waygrid._inputs.volume import Voxel

_MOST_NODES = 2_000_000  # pathfinding3D makes a Python object for each voxel


class Peer(NamedTuple):
    package: str
    solve: Callable[[Voxel, Voxel], object]
    dig: Callable[[Voxel], object]  # opens a voxel
    has_stairs: bool = False


def peers(costs: Costs, moves: int) -> Iterator[Peer]:
    """One at a time, since on a large map they would not all fit in memory."""
    yield from _dijkstra3d(costs, moves)
    yield _tcod(costs, moves)
    yield _scikit_image(costs, moves)
    if moves == 6:  # it has no diagonals in three dimensions
        yield from _w9(costs)
    if costs.size <= _MOST_NODES:
        yield _pathfinding3d(costs, moves)


def _steps(moves: int) -> list[tuple[int, ...]]:
    return sorted(product((-1, 0, 1), repeat=3), key=np.count_nonzero)[1 : moves + 1]


def _opener(array: Any) -> Callable[[Voxel], object]:
    return lambda voxel: array.__setitem__(voxel, 1)


def _dijkstra3d(costs: Costs, moves: int) -> Iterator[Peer]:
    data, is_open = np.asfortranarray(costs.T, np.float32), np.asfortranarray(costs.T < wg.WALL)
    for way in ({"compass": True, "compass_norm": 1.0}, {"bidirectional": True}):
        solve = partial(dijkstra3d.dijkstra, data, connectivity=moves, **way)
        yield Peer("dijkstra3d", solve, _opener(data))
    solve = partial(dijkstra3d.binary_dijkstra, is_open, connectivity=moves)
    yield Peer("dijkstra3d", solve, _opener(is_open))


def _tcod(costs: Costs, moves: int) -> Peer:
    # It adds its price for z to the octile distance, so that has to be the least that z can add.
    return _on_tcod(costs, dict.fromkeys(_steps(moves)), {6: 70, 18: 29, 26: 22}[moves])


def tcod_on_floors(grid: wg.Grid3D) -> Peer:
    """It alone can say from which voxels a step may be taken, and so has stairs of its own."""
    steps: dict[tuple[int, ...], Any] = {step: None for step in _steps(18) if not step[0]}
    steps = dict(list(steps.items())[: grid.moves.count])
    for (x, y, z), (_, _, other) in grid.links:
        steps.setdefault((other - z, 0, 0), np.zeros(grid.costs.shape, np.int8))[z, y, x] = 1
    return _on_tcod(grid.costs, steps, 140)._replace(has_stairs=True)


def _on_tcod(costs: Costs, steps: dict[tuple[int, ...], Any], price_of_z: int) -> Peer:
    """Each step has None or, if it is a stair, a mask of the voxels that it leaves."""
    cost = (costs < wg.WALL).astype(np.int8)
    graph = tcod.path.CustomGraph(cost.shape)
    for step, stairs in steps.items():
        length = round(70 * math.hypot(*step)) if stairs is None else price_of_z
        graph.add_edge(step, length, cost=cost, condition=stairs)
    graph.set_heuristic(cardinal=70, diagonal=99 if (0, 1, 1) in steps else 0, z=price_of_z)
    finder = tcod.path.Pathfinder(graph)

    def solve(a: Voxel, b: Voxel) -> object:
        finder.clear()
        finder.add_root(a[::-1])
        return finder.path_to(b[::-1])

    return Peer("tcod", solve, _opener(cost.T))


def _scikit_image(costs: Costs, moves: int) -> Peer:
    own = costs.copy()
    finder: Any = MCP_Geometric(own, offsets=_steps(moves))

    def solve(a: Voxel, b: Voxel) -> object:
        nonlocal finder
        finder = finder or MCP_Geometric(own, offsets=_steps(moves))
        finder.find_costs([a[::-1]], [b[::-1]])
        return finder.traceback(b[::-1])

    def dig(voxel: Voxel) -> None:
        nonlocal finder
        own[voxel[::-1]], finder = 1, None  # it keeps a copy of the costs

    return Peer("scikit-image", solve, dig)


def _w9(costs: Costs) -> Iterator[Peer]:
    grid = envs.Grid3D(np.where(costs < wg.WALL, costs, -1).tolist())
    for finder in (pf.AStar, pf.BiAStar, pf.BFS, pf.BiBFS):
        yield Peer("w9-pathfinding", finder(grid).find_path, grid.remove_obstacle)


def _pathfinding3d(costs: Costs, moves: int) -> Peer:
    grid = NodeGrid(matrix=(costs.T < wg.WALL).astype(int).tolist())
    rule = DiagonalMovement.never if moves == 6 else DiagonalMovement.only_when_no_obstacle
    finder = AStarFinder(diagonal_movement=rule)

    def solve(a: Voxel, b: Voxel) -> object:
        grid.cleanup()
        return finder.find_path(grid.node(*a), grid.node(*b), grid)

    def dig(voxel: Voxel) -> None:
        grid.node(*voxel).walkable, grid.node(*voxel).weight = True, 1

    return Peer("pathfinding3D", solve, dig)


def walking_graph(grid: wg.Grid3D) -> tuple[dict[Voxel, int], csr_array]:
    """Return a number for each voxel in which a walker can stand, and the steps between them."""
    voxels = [(x, y, z) for z, y, x in np.argwhere(grid.regions()).tolist()]
    numbers = {voxel: number for number, voxel in enumerate(voxels)}
    steps = [(a, b) for a in voxels for b in grid.neighbors(a)]
    lengths = [math.dist(a[:2], b[:2]) for a, b in steps]
    ends = np.array([(numbers[a], numbers[b]) for a, b in steps], np.int32)
    return numbers, csr_array((lengths, tuple(ends.T)), shape=(len(voxels), len(voxels)))
