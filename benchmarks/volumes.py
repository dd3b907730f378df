"""Three dimensions: flyers, walkers and a colony, against the packages that can do each job."""

import itertools
import math
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import dijkstra3d
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.sparse.csgraph import dijkstra

import waygrid as wg
from waygrid import generate
from waygrid._inputs.volume import Voxel
from waygrid.formats import scenario

from .report import best_times, duration, row, table_head, times
from .volume_peers import Peer, peers, tcod_on_floors, walking_graph

Pair = tuple[Voxel, Voxel]

_SIDE = 128  # of a field
_LAPS = 3

_MEMORY_PROGRAM = """
import re, sys
import numpy as np, waygrid as wg
def held():  # as Linux counts it
    return int(re.search(r"VmRSS:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024
walls = np.random.default_rng(0).random((256, 256, 256), np.float32) < 0.1
walls[:3, :3, :3] = False
wg.Grid3D.from_walls(walls[:20, :20, :20], moves=26).field_from((0, 0, 0))
before = held()
grid = wg.Grid3D.from_walls(walls, moves=26)
print((held() - before) / walls.size)
field = grid.field_from((0, 0, 0)).costs
print((held() - before) / walls.size)
"""


def races(maps: Path | None, rows: int) -> Iterator[str]:
    """`maps` is a folder of Moving AI voxel maps, each with its .3dmap.3dscen."""
    yield table_head("Work", "Moves", "Fastest peer", "Its time", "waygrid", "Lead")
    leads = []
    for name, grid, pairs in _flights(maps, rows):
        results = _race(partial(_fly, pairs), grid, peers(grid.costs, 26), len(pairs))
        leads.append(results[1] / results[2])
        yield _row(f"A flyer's route on {name}", "26", *results)
    yield row("Their geometric mean", "26", "", "", "", times(statistics.geometric_mean(leads)))
    yield _row("A flyer's route over smooth costs", "26", "dijkstra3d", *_weighted_flights(rows))
    for name, costs in field_maps().items():
        yield _row(f"A field of {_SIDE} cubed: {name}", "26", "dijkstra3d", *_fields(costs))
    for moves in (4, 8):
        yield _row("A walker's route", f"`Walk({moves})`", "SciPy", *_walks(moves, rows))
    for moves in (4, 8):
        yield _row("A colony: a dig and a route", str(moves), *_digs(moves, rows))


def sizes() -> Iterator[str]:
    yield table_head("Work", "Moves", "64 cubed", "512 cubed", "Ratio")
    for moves in (8, 26, wg.Walk(8)):
        jobs = [_local_jobs(side, moves) for side in (64, 512)]
        for name in jobs[0]:
            small, large = best_times([each[name] for each in jobs], 15, 500)
            rule = "`Walk(8)`" if isinstance(moves, wg.Walk) else str(moves)
            yield row(name, rule, duration(small), duration(large), f"{large / small:.2f}")
    printed = subprocess.check_output([sys.executable, "-c", _MEMORY_PROGRAM])
    grid, field = map(float, printed.split())
    yield f"\nA grid of 256 cubed holds {grid:.1f} bytes a voxel, and with a field {field:.1f}."


def _row(work: str, moves: str, peer: str, theirs: float, ours: float) -> str:
    return row(work, moves, peer, duration(theirs), duration(ours), times(theirs / ours))


def _race(
    course: Callable[[Peer], Iterator[object]], grid: wg.Grid3D, rivals: Iterator[Peer], count: int
) -> tuple[str, float, float]:
    """Return the fastest peer, its time for each of a course's `count` jobs, and ours."""

    def lap(peer: Peer, hopeless: float) -> float:
        began = time.perf_counter()
        is_late = any(time.perf_counter() - began > hopeless for _ in course(peer))
        return math.inf if is_late else time.perf_counter() - began

    best, package = math.inf, ""
    for rival in rivals:
        if (seconds := lap(rival, 2 * best)) < math.inf:
            seconds = min(seconds, *(lap(rival, seconds) for _ in range(_LAPS - 1)))
            best, package = min((best, package), (seconds, rival.package))
    ours = Peer(
        "waygrid", lambda a, b: grid.route(a, b).array, lambda at: grid.__setitem__(at, 1), True
    )
    return package, best / count, min(lap(ours, math.inf) for _ in range(_LAPS)) / count


def _bumps(shape: tuple[int, ...], width: float, seed: int) -> NDArray[np.float64]:
    """Smooth noise, from 0 to 1."""
    bumps = ndimage.gaussian_filter(np.random.default_rng(seed).random(shape), width, mode="wrap")
    return np.array((bumps - bumps.min()) / np.ptp(bumps))


def random_pairs(grid: wg.Grid3D, rows: int) -> list[Pair]:
    """Pairs of voxels with a route between them."""
    voxels, chance = np.argwhere(grid.copy().regions().T), np.random.default_rng(0)
    pairs = (tuple(map(tuple, chance.choice(voxels, 2).tolist())) for _ in itertools.count())
    return list(itertools.islice(((a, b) for a, b in pairs if grid.reachable(a, b)), rows))


# Flyers.


def _flights(maps: Path | None, rows: int) -> Iterator[tuple[str, wg.Grid3D, list[Pair]]]:
    """Rows evenly spread from each scenario's shortest route to its longest."""
    if maps is None:
        grid = wg.Grid3D.from_costs(field_maps()["caves"], moves=26)
        yield "caves", grid, random_pairs(grid, rows)
    for path in sorted(maps.glob("*.3dmap")) if maps else ():
        grid = wg.load(path, moves=26)
        questions: list[Any] = scenario.read(Path(f"{path}.3dscen"), axes=3)
        questions.sort(key=lambda question: question.length)
        if not all(it.agrees_with(grid.route(it.start, it.goal).cost) for it in questions):
            raise RuntimeError(f"waygrid gave a wrong route on {path.stem}")
        picks = np.linspace(0, len(questions) - 1, rows).round().astype(int)
        yield path.stem, grid, [(questions[i].start, questions[i].goal) for i in picks]


def _fly(pairs: list[Pair], peer: Peer) -> Iterator[object]:
    return (peer.solve(start, goal) for start, goal in pairs)


def field_maps() -> dict[str, NDArray[np.float64]]:
    shape = (_SIDE,) * 3
    rock = _bumps(shape, 3, seed=1)
    return {
        "smooth costs": 1 + 8 * _bumps(shape, 8, seed=0),
        "caves": np.where(rock > np.quantile(rock, 0.6), wg.WALL, 1),
        "noise": np.random.default_rng(2).uniform(1, 9, shape),
    }


def _weighted_flights(rows: int) -> tuple[float, float]:
    grid = wg.Grid3D.from_costs(field_maps()["smooth costs"], moves=26)
    pairs, data = random_pairs(grid, rows), np.asfortranarray(grid.costs.T, np.float32)
    ways: list[Callable[[Voxel, Voxel], object]] = [
        lambda a, b: grid.route(a, b).array,
        partial(dijkstra3d.dijkstra, data, bidirectional=True),
        partial(dijkstra3d.dijkstra, data, compass=True, compass_norm=1.0),
    ]
    ours, *theirs = best_times([partial(_each, way, pairs) for way in ways], _LAPS)
    return min(theirs) / rows, ours / rows


def _each(find: Callable[[Voxel, Voxel], object], pairs: list[Pair]) -> object:
    return list(itertools.starmap(find, pairs))


def field_source(grid: wg.Grid3D) -> Voxel:
    """The voxel of the largest connected component that is nearest to the centre."""
    labels = grid.copy().regions().T
    voxels = np.argwhere(labels == np.bincount(labels[labels > 0]).argmax())
    x, y, z = voxels[np.abs(voxels - _SIDE // 2).sum(axis=1).argmin()].tolist()
    return x, y, z


def _fields(costs: NDArray[np.float64]) -> tuple[float, float]:
    grid = wg.Grid3D.from_costs(costs, moves=wg.Moves(26, corners="always"))
    source, data = field_source(grid), np.asfortranarray(costs.T, np.float32)
    jobs: list[Callable[[], object]] = [
        lambda: grid.field_from(source, workers=1).costs,
        lambda: dijkstra3d.distance_field(data, source),  # every step has a length of 1
    ]
    if np.ptp(costs[costs < wg.WALL]) == 0:
        jobs.append(partial(dijkstra3d.euclidean_distance_field, data < wg.WALL, source))
    ours, *theirs = best_times(jobs, 5)
    return min(theirs), ours


# Walkers.


def block_world(moves: int) -> wg.Grid3D:
    """256 x 256 x 64 of hills, with caves in them."""
    heights = 16 + 36 * _bumps((256, 256), 12, seed=0)
    hollow = _bumps((64, 256, 256), 4, seed=1)
    walls = (np.arange(64)[:, None, None] < heights) & (hollow < np.quantile(hollow, 0.8))
    walls[0] = True
    return wg.Grid3D.from_walls(walls, moves=wg.Walk(moves))


def _walks(moves: int, rows: int) -> tuple[float, float]:
    grid = block_world(moves)
    pairs, (numbers, graph) = random_pairs(grid, rows), walking_graph(grid)

    def by_scipy() -> list[Any]:  # it cannot stop at a goal. The route is not even read
        return [
            dijkstra(graph, indices=numbers[a], return_predecessors=True)[0][numbers[b]]
            for a, b in pairs
        ]

    if not np.allclose(by_scipy(), [grid.route(*pair).cost for pair in pairs]):
        raise RuntimeError("waygrid and SciPy differ")
    jobs = [by_scipy, lambda: [grid.route(*pair).array for pair in pairs]]
    theirs, ours = best_times(jobs, _LAPS)
    return theirs / rows, ours / rows


# Floors.


def colony(moves: int) -> wg.Grid3D:
    """20 floors of 200 x 200, of rooms and caves in turn, with 100 stairs."""
    makers = itertools.cycle([generate.rooms, generate.cave])
    grid = wg.Grid3D.from_floors(next(makers)(200, 200, seed=z, moves=moves) for z in range(20))
    chance, is_open = np.random.default_rng(0), grid.costs < wg.WALL
    for z in (stair % 19 for stair in range(100)):
        y, x = chance.choice(np.argwhere(is_open[z] & is_open[z + 1])).tolist()
        grid.link((x, y, z), (x, y, z + 1), 2)
    return grid


def _digs(moves: int, rows: int) -> tuple[str, float, float]:
    """A peer with no stairs gets a slab between each two floors, with a hole at each stair."""
    grid = colony(moves)
    slabbed = np.full((2 * grid.depth - 1, grid.height, grid.width), wg.WALL)
    slabbed[::2] = grid.costs
    for (x, y, z), (_, _, other) in grid.links:
        slabbed[z + other, y, x] = 1
    pairs = [(a, b) for a, b in random_pairs(grid, 2 * rows) if a[2] != b[2]][:rows]
    rock = np.random.default_rng(1).permutation(np.argwhere(grid.costs.T == wg.WALL))
    undug: dict[Peer, Iterator[list[int]]] = {}  # each lap digs on from where the last one stopped

    def course(peer: Peer) -> Iterator[object]:
        k = 1 if peer.has_stairs else 2
        walls = undug.setdefault(peer, iter(rock[: _LAPS * rows].tolist()))
        for (a, b), (x, y, z) in zip(pairs, walls, strict=False):
            peer.dig((x, y, k * z))
            yield peer.solve((a[0], a[1], k * a[2]), (b[0], b[1], k * b[2]))

    rivals = itertools.chain([tcod_on_floors(grid)], peers(slabbed, 6 if moves == 4 else 18))
    return _race(course, grid, rivals, len(pairs))


# Local work.


def _local_jobs(side: int, moves: int | wg.Moves) -> dict[str, Callable[[], object]]:
    """On level ground half way up, with a pillar to go round."""
    walls, at = np.zeros((side,) * 3, np.bool_), side // 2
    walls[:at] = walls[at : at + 3, at, at + 2] = True
    grid = wg.Grid3D.from_walls(walls, moves=moves)
    costs = itertools.cycle([wg.WALL, 1, 5, 0.5, 1])

    def route() -> object:
        return grid.route((at, at, at), (at + 5, at, at)).array

    def edit() -> None:
        grid[at + 3, at, at] = next(costs)

    def edit_and_route() -> object:
        edit()
        return route()

    return {
        "A 5-step route": route,
        "A one-voxel edit": edit,
        "That edit, then that route": edit_and_route,
    }
