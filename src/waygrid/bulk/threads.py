"""Answers pairs of cells on several threads, sharing one field among those with a common end."""

import math
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._core import pockets
from .._core.errands import Errands
from .._core.terrain import Terrain
from ..algorithms import choose
from ..editing import costs_of
from ..origin import Origin
from ..query import too_dear
from ..tree import grow

Pairs = NDArray[np.uint32]  # n x 2 indices: a start and a goal
Places = NDArray[np.intp]  # in the list of pairs

_LARGEST_CHUNK = 128
_SMALLEST_GROUP = 4
# What a search costs for each cell that it takes, and for setting out, in cells of a field.
_PER_JUMP, _PER_STEP, _PER_SEARCH = 3, 1.3, 10


class Answers(NamedTuple):
    costs: NDArray[np.float64]  # infinity where there is no route
    expanded: NDArray[np.int64]
    shared: NDArray[np.bool_]  # whether it came from a field
    walks: dict[int, tuple[bytes, bytes]]  # with running costs, by place; if they were asked for

    @classmethod
    def blank(cls, count: int) -> "Answers":
        return cls(
            np.full(count, math.inf), np.zeros(count, np.int64), np.zeros(count, np.bool_), {}
        )


class Job:
    def __init__(self, terrain: Terrain, origin: Origin, pairs: Pairs, keep_walks: bool) -> None:
        self._terrain, self._pairs, self._keep_walks = terrain, pairs, keep_walks
        self._algorithm = choose("auto", terrain, origin, aimed=True)
        self._stop = threading.Event()
        self._wasted = 0
        self._labelled = False
        self.answers = Answers.blank(len(pairs))

    def run(self, workers: int) -> Answers:
        """Two pairs of each group are searched singly, to see if a field would be cheaper."""
        places = np.flatnonzero((costs_of(self._terrain).ravel()[self._pairs] < math.inf).all(1))
        singles, groups = self._grouped(places)
        samples = [group[[0, -1]] for _, group in groups]
        pool = ThreadPoolExecutor(workers) if workers > 1 else None
        try:
            _wait(pool, self._chunks([singles, *samples], workers))
            fields: list[Callable[[], None]] = []
            rest = [singles[:0]]
            for (end, group), sample in zip(groups, samples, strict=True):
                weight = _PER_JUMP if self._algorithm.startswith("jps") else _PER_STEP
                each = _PER_SEARCH + weight * self.answers.expanded[sample].mean()
                if each * (len(group) - 2) > self._terrain.open_count:
                    fields.append(partial(self._share, end, group[1:-1]))
                else:
                    rest.append(group[1:-1])
            _wait(pool, [*fields, *self._chunks(rest, workers)])
        finally:
            self._stop.set()
            if pool is not None:
                pool.shutdown(wait=False, cancel_futures=True)
        return self.answers

    def _grouped(self, places: Places) -> tuple[Places, list[tuple[int, Places]]]:
        """Each pair joins those with the commoner of its ends: 0 for the start, 1 for the goal."""
        counts = []
        for cells in self._pairs[places].T:
            _, which, times = np.unique(cells, return_inverse=True, return_counts=True)
            counts.append(times[which])
        ends = (counts[1] > counts[0]).astype(np.int64)
        keys = 2 * self._pairs[places, ends].astype(np.int64) + ends
        order = np.argsort(keys, kind="stable")
        keys, firsts, sizes = np.unique(keys[order], return_index=True, return_counts=True)
        large, places = sizes >= _SMALLEST_GROUP, places[order]
        spans = zip(keys[large].tolist(), firsts[large], sizes[large], strict=True)
        groups = [(key % 2, places[first : first + size]) for key, first, size in spans]
        return places[~np.repeat(large, sizes)], groups

    def _chunks(self, parts: list[Places], workers: int) -> Iterable[Callable[[], None]]:
        places = np.concatenate(parts)
        size = min(
            len(places) // (8 * workers) + 1, _LARGEST_CHUNK * (1 if self._keep_walks else 8)
        )
        return [partial(self._search, places[i : i + size]) for i in range(0, len(places), size)]

    def _search(self, places: Places) -> None:
        terrain, answers = self._terrain, self.answers
        errands = Errands(terrain, self._algorithm, self._pairs[places], self._keep_walks)
        done, wasted = False, 0
        while not done:
            if self._stop.is_set():
                return
            if self._wasted > terrain.size and not self._labelled:  # so that none fails slowly
                self._labelled = True
                pockets.label_all(terrain, np.empty(terrain.size, np.int32))
            done = errands.advance()
            self._wasted, wasted = self._wasted + errands.wasted - wasted, errands.wasted
        if errands.overflowed:
            raise too_dear()
        answers.costs[places], answers.expanded[places], walks = errands.results()
        answers.walks.update(zip(places.tolist(), walks, strict=False))

    def _share(self, end: int, places: Places) -> None:
        answers, pairs = self.answers, self._pairs[places]
        tree, _ = grow(self._terrain, int(pairs[0, end]), ways="backward" if end else "forward")
        at = tree.places(pairs[:, 1 - end].astype(np.int64))
        answers.expanded[places], answers.shared[places] = tree.expanded, True
        places, at = places[at >= 0], at[at >= 0]
        answers.costs[places] = tree.costs[at]
        if (tree.costs[at] == math.inf).any():
            raise too_dear()
        for place, first in zip(places.tolist(), at.tolist(), strict=True):
            if self._stop.is_set() or not self._keep_walks:
                return
            answers.walks[place] = tree.walk(first, self._terrain.width, to_root=bool(end))


def _wait(pool: ThreadPoolExecutor | None, tasks: Iterable[Callable[[], None]]) -> None:
    for finish in tasks if pool is None else [pool.submit(task).result for task in tasks]:
        finish()
