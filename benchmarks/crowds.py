"""Crowds: whole plans beside the Python peers and the research C++, and the cost of a live tick."""

import multiprocessing
import resource
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import waygrid as wg
from waygrid import generate
from waygrid.formats import scenario

from . import suite
from .contenders import Cell, pyastar
from .report import duration, row, table_head, times

# Each map and number of units, with the first quality and that after 10 s on two cores, as we
# measured them for lacam3 (commit 1a269b7). Quality is the sum of costs over its lower bound.
SCENARIOS = {
    ("random-32-32-10", 400): (2.29, 1.59),
    ("den312d", 200): (1.47, 1.05),
    ("den312d", 1000): (5.62, 4.89),
    ("warehouse-10-20-10-2-1", 200): (1.53, 1.03),
    ("warehouse-10-20-10-2-1", 1000): (3.06, 2.01),
    ("warehouse-20-40-10-2-2", 10_000): (2.38, None),
}
LIVE_MAPS = [("Aftershock", 512, [100, 1000, 10_000]), ("Boston_0_1024", 1024, [1000])]
IMPROVE = 10  # seconds
TICKS, MOST_TICKS = 300, 20_000
# A peer is stopped after this many seconds, or this many times waygrid's time if that is longer.
PEER_SECONDS, PEER_FACTOR = 10, 21


class Task(NamedTuple):
    name: str
    grid: wg.Grid
    starts: list[Cell]
    goals: list[Cell]
    reference: tuple[float | None, float | None] = (None, None)


def game_map(maps: Path | None, name: str, side: int, moves: int) -> tuple[str, wg.Grid]:
    """The map of this name, or a generated one in its place, with the name to show."""
    if maps is not None and (maps / f"{name}.map").exists():
        return name, wg.load(maps / f"{name}.map", moves=moves)
    return f"generated cave-{side}", generate.cave(side, side, moves=moves)


def _tasks(maps: Path | None) -> Iterator[Task]:
    folder = suite.folder_near(maps, "mapf")
    if folder is None:
        for side, units in ((32, 200), (64, 200), (64, 1000)):
            yield at_random(f"generated cave-{side}", generate.cave(side, side, moves=4), units)
        return
    for (name, units), reference in SCENARIOS.items():
        grid = wg.load(folder / f"{name}.map", moves=4)
        if reference[1] is None:
            yield at_random(name, grid, units)._replace(reference=reference)
        else:
            rows = scenario.read(folder / f"{name}-random-1.scen")[:units]
            yield Task(name, grid, [r.start for r in rows], [r.goal for r in rows], reference)


def largest_component(grid: wg.Grid) -> list[Cell]:
    labels = grid.regions()
    cells = np.argwhere(np.bincount(labels[labels > 0]).argmax() == labels.T)
    return list(zip(*cells.T.tolist(), strict=True))


def at_random(name: str, grid: wg.Grid, units: int) -> Task:
    room, chance = largest_component(grid), np.random.default_rng(0)
    starts, goals = ([room[i] for i in chance.choice(len(room), units, False)] for _ in range(2))
    return Task(name, grid, starts, goals)


def crowd_of(task: Task) -> wg.Crowd:
    crowd = wg.Crowd(task.grid)
    for start, goal in zip(task.starts, task.goals, strict=True):
        crowd.add(start, goal)
    return crowd


def _apart(job: Callable[[], Any], seconds: float | None = None) -> Any:
    """Run a job in a new process, which has its own peak of memory. None if it is stopped."""
    context = multiprocessing.get_context("forkserver")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_send_result, args=(job, sender))
    process.start()
    sender.close()
    try:
        receiver.recv()  # it has started up
        return receiver.recv() if receiver.poll(seconds) else None
    finally:
        process.kill()
        process.join()


def _send_result(job: Callable[[], Any], sender: Connection) -> None:
    sender.send(None)
    sender.send(job())


def _peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def first_plans(maps: Path | None) -> Iterator[str]:
    yield table_head(
        "Map", "Units", "First plan", "Peak memory", "Fastest peer", "Its time", "Lead"
    )
    for task in _tasks(maps):
        seconds, megabytes = _apart(partial(_first_plan, task))
        best, winner = max(PEER_SECONDS, PEER_FACTOR * seconds), None
        for name, peer in PEERS.items():
            taken = _apart(partial(peer, task), best + 1)  # a second more, to set up
            if taken is not None and taken < best:
                best, winner = taken, name
        peer_cells = (winner, duration(best), times(best / seconds)) if winner else None
        unsolved = "none", f"over {best:.0f} s", f"over {times(best / seconds)}"
        ours = f"{len(task.starts):,}", duration(seconds), f"{megabytes:,.0f} MB"
        yield row(task.name, *ours, *(peer_cells or unsolved))


def _first_plan(task: Task) -> tuple[float, float]:
    """The median time over five seeds, and the process's peak memory."""
    seconds = []
    for seed in range(5):
        began = time.perf_counter()
        if not wg.plan_crowd(task.grid, task.starts, task.goals, seed=seed):
            raise RuntimeError(f"no plan for {task.name}")
        seconds.append(time.perf_counter() - began)
    return float(np.median(seconds)), _peak_megabytes()


def _w9(solver: str, task: Task) -> float | None:
    from w9_pathfinding import envs, mapf

    grid = envs.Grid(np.where(task.grid.costs < wg.WALL, 1, -1).tolist(), edge_collision=True)
    began = time.perf_counter()
    paths = getattr(mapf, solver)(grid).mapf(task.starts, task.goals, max_length=1000)
    return time.perf_counter() - began if paths else None


def _pymapf(solver: str, task: Task) -> float | None:
    import pymapf

    ends = enumerate(zip(task.starts, task.goals, strict=True))
    agents = [pymapf.Agent(str(unit), start[::-1], goal[::-1]) for unit, (start, goal) in ends]
    problem = pymapf.MAPFProblem(pymapf.GridMap(task.grid.costs == wg.WALL), agents)
    began = time.perf_counter()
    solution = pymapf.solve(problem, solver, time_limit=None)
    return None if solution is None else time.perf_counter() - began


# Their optimal solvers are left out, as those do not reach a hundred units.
PEERS: dict[str, Callable[[Task], float | None]] = {
    "w9-pathfinding HCA*": partial(_w9, "HCAStar"),
    "w9-pathfinding WHCA*": partial(_w9, "WHCAStar"),
    "pymapf PIBT": partial(_pymapf, "pibt"),
    "pymapf LaCAM": partial(_pymapf, "lacam"),
}


def quality(maps: Path | None) -> Iterator[str]:
    yield table_head(
        "Map", "Units", "First plan", "lacam3's", f"`improve={IMPROVE}`", "lacam3's",
        "Ticks until a `Crowd` has all arrived",
    )  # fmt: skip
    for task in _tasks(maps):
        cells = []
        for improve, reference in zip((0, IMPROVE), task.reference, strict=True):
            plan = wg.plan_crowd(task.grid, task.starts, task.goals, improve=improve)
            cells += [f"{plan.sum_of_costs / plan.lower_bound:.2f}", f"{reference or ''}"]
        yield row(task.name, f"{len(task.starts):,}", *cells, _ticks_to_arrive(task))


def _ticks_to_arrive(task: Task) -> str:
    crowd = crowd_of(task)
    for tick in range(MOST_TICKS):
        if crowd.arrived.all():
            return f"{tick:,}"
        crowd.step()
    return f"only {crowd.arrived.sum():,} arrive"


def ticks(maps: Path | None) -> Iterator[str]:
    yield table_head(
        "Map", "Moves", "Edits", "Units", "First tick", "Mean tick", "In pyastar2d queries",
        "99th percentile", "Against a tenth of the units", "Memory",
    )  # fmt: skip
    for (name, side, sizes), moves in product(LIVE_MAPS, (8, 4)):
        label, grid = game_map(maps, name, side, moves)
        query = peer_query(at_random(label, grid, 200))
        for reopens in (True, False):
            last_mean = None
            for units in sizes:
                task = at_random(label, grid, units)
                seconds, megabytes = _apart(partial(_run_crowd, task, reopens))
                mean, slow = np.mean(seconds[1:]), np.percentile(seconds[1:], 99)
                yield row(
                    label, str(moves), "both" if reopens else "walls", f"{units:,}",
                    duration(seconds[0]), duration(mean), f"{mean / query:.2f}",
                    f"{slow / query:.1f}", times(mean / last_mean) if last_mean else "",
                    f"{megabytes:.0f} MB",
                )  # fmt: skip
                last_mean = mean


def peer_query(task: Task) -> float:
    peer, began = next(pyastar(task.grid.costs, task.grid.moves.count == 8)), time.perf_counter()
    for ends in zip(task.starts, task.goals, strict=True):
        peer.solve(*ends)
    return (time.perf_counter() - began) / len(task.starts)


def _run_crowd(task: Task, reopens: bool) -> tuple[list[float], float]:
    """The time of each tick with its one edit, and the process's peak memory. An edit walls off
    a random open cell. With `reopens`, every second edit opens the last one again instead."""
    grid, crowd, chance, seconds = task.grid, crowd_of(task), np.random.default_rng(1), []
    walls = chance.choice(np.argwhere(grid.costs.T < wg.WALL), TICKS).tolist()
    for tick in range(TICKS):
        began = time.perf_counter()
        opens = reopens and tick % 2 == 1
        grid[tuple(walls[tick - opens])] = 1 if opens else wg.WALL
        crowd.step()
        seconds.append(time.perf_counter() - began)
    return seconds, _peak_megabytes()
