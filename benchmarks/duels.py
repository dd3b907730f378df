"""A whole field, and a very short route, each against the packages that are best at it."""

import timeit
from collections.abc import Callable, Iterator

import dijkstra3d
import numpy as np
import tcod.path
from skimage.graph import MCP_Geometric
from w9_pathfinding import pf

import waygrid as wg

from . import suite
from .contenders import w9_grid, whole_costs
from .report import duration, row, table_head, times

Jobs = dict[str, Callable[[], object]]


def measure() -> Iterator[str]:
    yield table_head("Work", "Moves", "Fastest peer", "Its time", "waygrid", "Lead")
    for moves in (8, 4):
        for whole in (True, False):
            name = f"A field on hills, {'whole' if whole else 'any'} costs"
            yield _duel(name, moves, _fields(suite.hills(moves, whole=whole)), calls=1)
    for moves in (8, 4):
        yield _duel("A 5-step route", moves, _short_routes(moves), calls=5000)


def _duel(name: str, moves: int, jobs: Jobs, calls: int) -> str:
    laps = [[timeit.timeit(job, number=calls) / calls for job in jobs.values()] for _ in range(7)]
    best = dict(zip(jobs, np.min(laps, axis=0).tolist(), strict=True))
    own = best.pop("waygrid")
    peer = min(best, key=best.__getitem__)
    return row(name, str(moves), peer, duration(best[peer]), duration(own), times(best[peer] / own))


def _fields(grid: wg.Grid) -> Jobs:
    costs, source, count = grid.costs, (400, 400), grid.moves.count
    floats, integers = np.asfortranarray(costs.T, np.float32), whole_costs(costs)
    mcp = MCP_Geometric(costs.copy(), fully_connected=count == 8)

    def by_tcod() -> object:
        field = tcod.path.maxarray(costs.shape, np.int32)
        field[source] = 0
        return tcod.path.dijkstra2d(field, integers, 70, 99 if count == 8 else None, out=field)

    return {
        "waygrid": lambda: grid.field_from(source).costs,
        "tcod": by_tcod,
        "dijkstra3d": lambda: dijkstra3d.distance_field(floats, source, connectivity=count),
        "scikit-image": lambda: mcp.find_costs([source]),
    }


def _short_routes(moves: int) -> Jobs:
    grid = wg.Grid.from_costs(np.ones((512, 512)), moves=moves)
    find_path = pf.AStar(w9_grid(grid.costs, moves == 8)).find_path
    return {
        "waygrid": lambda: grid.route((250, 250), (255, 250)).array,
        "w9-pathfinding": lambda: find_path((250, 250), (255, 250)),
    }
