"""Drives the block sweeps of _core/sweep, for fields and for long routes over weighted ground."""

import math
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from .._core.map.terrain import Terrain
from .._core.search.query import Query
from .._core.sweep.cubes import CubeSweep
from .._core.sweep.sweep import Progress, Sweep

VISITS_PER_SLICE = 2048  # of 8 moves: some milliseconds between checks for Ctrl-C
_CELLS_FOR_THREADS = 1 << 21  # a field on a smaller map is over too soon to gain from them
_WORK_ON_SLOPES = 4  # a cell with a height takes about as long as this many without
_MOST_THREADS = 8  # more would wait for the queue's lock, and for memory
_IDLE_SECONDS = 5e-5
_UNFINISHED, _FINISHED = Progress.UNFINISHED.value, Progress.FINISHED.value


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def begin(terrain: Terrain, query: Query) -> Sweep | CubeSweep:
    return CubeSweep(terrain, query) if terrain.move_tables.has_z else Sweep(terrain, query)


def finish(sweep: Sweep | CubeSweep, terrain: Terrain, workers: int | None = 1) -> bool:
    """Sweep to the end. Returns False if a winding map calls for another engine."""
    weight = math.ceil(terrain.moves.count / 8) ** 2  # more steps are also longer ones
    per_slice = math.ceil(VISITS_PER_SLICE / weight)
    while (progress := sweep.work(per_slice)) == _UNFINISHED:
        if workers is None:
            work = terrain.size * weight * (1 if terrain.elevation is None else _WORK_ON_SLOPES)
            is_large = work >= _CELLS_FOR_THREADS
            workers = min(available_cores(), _MOST_THREADS) if is_large else 1
        if workers > 1 and isinstance(sweep, Sweep):
            return _finish_on_threads(sweep, workers, per_slice)
    return progress == _FINISHED


def _finish_on_threads(sweep: Sweep, workers: int, per_slice: int) -> bool:
    """The calling thread is one of the workers, so that Ctrl-C reaches it."""
    stop = threading.Event()

    def work() -> int:
        try:
            while not stop.is_set():
                visits = sweep.visits
                if (progress := sweep.work_with_others(per_slice)) != _UNFINISHED:
                    return progress
                if sweep.visits - visits < per_slice:  # the others have all the blocks
                    time.sleep(_IDLE_SECONDS)
            return _UNFINISHED
        finally:
            stop.set()

    sweep.share()
    with ThreadPoolExecutor(workers - 1) as pool:
        try:
            others = [pool.submit(work) for _ in range(workers - 1)]
            endings = [work(), *(other.result() for other in others)]
        finally:
            stop.set()
    return _FINISHED in endings
