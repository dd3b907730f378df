"""Answers pairs of cells on several threads. Pairs with a common end may share one field."""

import math
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..._core.map import components
from ..._core.map.cell_set import CellSet
from ..._core.map.terrain import Terrain
from ..._core.search.batch import Batch
from ..._core.search.query import Query
from ..._core.search.result import Ending, Result
from ..._core.search.run import EXPANSIONS_BEFORE_SWEEPS
from ..._map.editing import costs_of
from ...route import too_dear
from ..algorithms import choose_algorithm, sweeps_would_pay
from ..overlays import freed_at
from ..solving import solve
from ..tree import field_query, grow_tree
from .rules import Rules

Pairs = NDArray[np.uint32]  # n x 2 indices: a start and a goal
Rows = NDArray[np.intp]  # of the array of pairs
Detail = Literal["costs", "steps", "routes"]  # what is wanted for each pair, beside its cost
_Outcome = TypeVar("_Outcome")

_START, _GOAL = 0, 1  # the columns of the array of pairs
_LARGEST_CHUNK = 1024
_SMALLEST_GROUP = 4
# What a search costs for each node that it expands, and for setting out, in cells of a field.
_PER_JUMP, _PER_STEP, _PER_SWEPT_CELL, _PER_SEARCH = 10.0, 4.0, 1.2, 30


class Answers(NamedTuple):
    costs: NDArray[np.float64]  # infinity where there is no route
    steps: NDArray[np.int64]  # meaningful only if they were asked for, and there is a route
    results: NDArray[np.object_]  # empty unless routes were asked for

    @classmethod
    def blank(cls, count: int, detail: Detail) -> "Answers":
        results = np.empty(count if detail == "routes" else 0, object)
        return cls(np.full(count, math.inf), np.zeros(count, np.int64), results)

    def fill(self, rows: Rows, part: "Answers") -> None:
        """Take in the answers to some of the pairs."""
        self.costs[rows], self.steps[rows] = part.costs, part.steps
        if len(part.results):
            self.results[rows] = part.results


def answer_pairs(
    terrain: Terrain, pairs: Pairs, detail: Detail, rules: Rules, workers: int
) -> Answers:
    """Answer the pairs in one job, and one more for each start that has rules of its own."""
    if rules.marks is None or not (is_marked := rules.is_marked(pairs[:, _START])).any():
        return Job(terrain, pairs, detail, rules).run(workers)
    answers, others = Answers.blank(len(pairs), detail), np.flatnonzero(~is_marked)
    answers.fill(others, Job(terrain, pairs[others], detail, rules).run(workers))

    marked = np.flatnonzero(is_marked)
    marked = marked[np.argsort(pairs[marked, _START], kind="stable")]
    groups = np.split(marked, np.flatnonzero(np.diff(pairs[marked, _START])) + 1)

    def answer(rows: Rows) -> None:
        job = Job(terrain, pairs[rows], detail, rules.for_start(int(pairs[rows[0], _START])))
        answers.fill(rows, job.run(max(workers // len(groups), 1)))

    on_threads([partial(answer, rows) for rows in groups], min(workers, len(groups)))
    return answers


def on_threads(tasks: Iterable[Callable[[], _Outcome]], workers: int) -> list[_Outcome]:
    """Run the tasks, and return their results in order. An error cancels those not yet begun."""
    pool = ThreadPoolExecutor(workers) if workers > 1 else None
    try:
        return _run_all(pool, tasks)
    finally:
        if pool is not None:
            pool.shutdown(wait=False, cancel_futures=True)


class Job:
    """Some pairs that can share one overlay, as none of them starts on a cell that it marks."""

    def __init__(self, terrain: Terrain, pairs: Pairs, detail: Detail, rules: Rules) -> None:
        self._terrain, self._pairs, self._detail = terrain, pairs, detail
        self._is_avoided = rules.is_avoided(pairs)
        self._rules = Query(0, CellSet(terrain, 0), "auto")
        self._rules.overlay, self._rules.max_cost = rules.overlay, rules.max_cost
        self._rules.algorithm = choose_algorithm(terrain, self._rules)
        self._by_sweeps = sweeps_would_pay(terrain, self._rules)
        if self._by_sweeps:  # the batch takes the short routes, and `_sweep` the rest
            self._rules.max_expanded = EXPANSIONS_BEFORE_SWEEPS[self._rules.algorithm]
        self._stop = threading.Event()
        self._wasted = 0  # work that has found no route
        self._labelled = False
        self._expanded = np.zeros(len(pairs), np.int64)
        self._answers = Answers.blank(len(pairs), detail)

    def run(self, workers: int) -> Answers:
        """Two pairs of each group are searched singly first, to see if a field would be cheaper."""
        singles, groups = self._grouped(self._with_open_ends())
        samples = [group[[0, -1]] for _, group in groups]
        pool = ThreadPoolExecutor(workers) if workers > 1 else None
        try:
            _run_all(pool, self._chunks([singles, *samples], workers))
            fields: list[Callable[[], None]] = []
            rest = [singles[:0]]
            weight = _PER_JUMP if self._rules.algorithm.startswith("jps") else _PER_STEP
            weight = _PER_SWEPT_CELL if self._by_sweeps else weight
            is_limited = self._rules.max_cost < math.inf
            for (end, group), sample in zip(groups, samples, strict=True):
                each = _PER_SEARCH + weight * self._expanded[sample].mean()
                # A sample that the limit has cut off says nothing of the pairs that are in range.
                is_cut = is_limited and math.inf in self._answers.costs[sample]
                if is_cut or each * (len(group) - 2) > self._terrain.open_count:
                    fields.append(partial(self._share_field, end, group[1:-1]))
                else:
                    rest.append(group[1:-1])
            _run_all(pool, [*fields, *self._chunks(rest, workers)])
        finally:
            self._stop.set()
            if pool is not None:
                pool.shutdown(wait=False, cancel_futures=True)
        return self._answers

    def _with_open_ends(self) -> Rows:
        """Answer the pairs that have an end on a wall, and return the others."""
        is_wall = (costs_of(self._terrain).ravel()[self._pairs] == math.inf) | self._is_avoided
        if self._detail == "routes":
            for end, ending in ((_GOAL, Ending.GOAL_BLOCKED), (_START, Ending.START_BLOCKED)):
                refusal = Result(ending, self._rules.algorithm, 0, self._terrain.version)
                self._answers.results[is_wall[:, end]] = refusal
        return np.flatnonzero(~is_wall.any(axis=1))

    def _grouped(self, rows: Rows) -> tuple[Rows, list[tuple[int, Rows]]]:
        """Put each pair with those that share the commoner of its ends. Returns the pairs that
        are in no group, and each group with the end that it shares."""
        counts = []
        for cells in self._pairs[rows].T:
            _, which, times = np.unique(cells, return_inverse=True, return_counts=True)
            counts.append(times[which])
        ends = np.where(counts[_GOAL] > counts[_START], _GOAL, _START)
        keys = 2 * self._pairs[rows, ends].astype(np.int64) + ends
        order = np.argsort(keys, kind="stable")
        keys, firsts, sizes = np.unique(keys[order], return_index=True, return_counts=True)
        large, rows = sizes >= _SMALLEST_GROUP, rows[order]
        spans = zip(keys[large].tolist(), firsts[large], sizes[large], strict=True)
        groups = [(key % 2, rows[first : first + size]) for key, first, size in spans]
        return rows[~np.repeat(large, sizes)], groups

    def _chunks(self, parts: list[Rows], workers: int) -> Iterable[Callable[[], None]]:
        """The chunks get smaller towards the end, so that the workers finish together."""
        rows = np.concatenate(parts)
        while len(rows):
            size = min(len(rows) // (3 * workers) + 1, _LARGEST_CHUNK)
            yield partial(self._search_singly, rows[:size])
            rows = rows[size:]

    def _search_singly(self, rows: Rows) -> None:
        terrain, answers = self._terrain, self._answers
        batch = Batch(terrain, self._rules, self._pairs[rows], self._detail == "routes")
        done, wasted = False, 0
        while not done:
            if self._stop.is_set():
                return
            if self._wasted > terrain.size and not self._labelled:  # so that no more fail slowly
                self._labelled = True
                components.label_all(terrain, np.empty(terrain.size, np.int32))
            done = batch.advance()
            self._wasted, wasted = self._wasted + batch.wasted - wasted, batch.wasted
        if batch.overflowed:
            raise too_dear()
        answers.costs[rows], answers.steps[rows], self._expanded[rows] = batch.figures()
        if self._detail == "routes":
            answers.results[rows] = batch.results()
        for row in rows[batch.cut_short()].tolist():
            is_unfinished = self._expanded[row] >= self._rules.max_expanded  # not over `max_cost`
            if is_unfinished and not self._stop.is_set():
                self._sweep(row)

    def _sweep(self, row: int) -> None:
        start, goal = self._pairs[row].tolist()
        query = Query(start, CellSet(self._terrain, goal), "auto")
        query.algorithm = self._rules.algorithm
        query.overlay, query.max_cost = self._rules.overlay, self._rules.max_cost
        result = solve(self._terrain, query)
        if result.path and result.cost == math.inf:
            raise too_dear()
        self._answers.costs[row], self._expanded[row] = result.cost, result.expanded
        self._keep(row, result)

    def _keep(self, row: int, result: Result) -> None:
        self._answers.steps[row] = result.steps
        if self._detail == "routes":
            self._answers.results[row] = result

    def _share_field(self, end: int, rows: Rows) -> None:
        terrain, answers, pairs = self._terrain, self._answers, self._pairs[rows]
        inward, source = end == _GOAL, int(pairs[0, end])
        query = field_query(terrain, source, inward)
        query.overlay, query.max_cost = self._rules.overlay, self._rules.max_cost
        if inward:  # a goal may be a cell to stop at
            query.overlay = freed_at(terrain, query.overlay, CellSet(terrain, source))
        tree = grow_tree(terrain, query)
        slots = tree.slots(pairs[:, _START if inward else _GOAL].astype(np.int64))
        if (tree.costs[slots[slots >= 0]] == math.inf).any():
            raise too_dear()
        answers.costs[rows] = np.where(slots >= 0, tree.costs[slots], math.inf)
        if self._detail == "costs":
            return
        size = terrain.width, terrain.height
        no_route = Result(Ending[tree.ending.name], "dijkstra", tree.expanded, terrain.version)
        for row, slot in zip(rows.tolist(), slots.tolist(), strict=True):
            result = (
                no_route
                if slot < 0
                else tree.path(slot, terrain.move_tables, size, inward, terrain.version)
            )
            self._keep(row, result)


def _run_all(
    pool: ThreadPoolExecutor | None, tasks: Iterable[Callable[[], _Outcome]]
) -> list[_Outcome]:
    finishers = tasks if pool is None else [pool.submit(task).result for task in tasks]
    return [finish() for finish in finishers]
