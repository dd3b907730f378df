"""Answers pairs of places on several threads. Pairs with a common end may share one field."""

import math
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from operator import call
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._core.call.batch import Batch
from ..._core.call.engines import loop_budget
from ..._core.map import components
from ..._core.map.cell_set import CellSet
from ..._core.map.terrain import Terrain
from ..._core.search.query import Query
from ..._core.search.result import Ending, Result
from ..._inputs.cell_sets import members
from ..._map.editing import are_open
from ...route import too_dear
from ..algorithms import (
    both_ends_would_pay,
    choose_algorithm,
    choose_for_field,
    choose_wavefront,
    sweeps_would_pay,
)
from ..overlays import freed_at
from ..patches import costs_at
from ..solving import solve
from ..tree import field_query, grow_tree
from .rules import Rules

Pairs = NDArray[np.uint32]  # n x 2 places: a start and a goal
Rows = NDArray[np.intp]  # of the array of pairs
Mask = NDArray[np.bool_]
Detail = Literal["costs", "steps", "routes"]  # what is wanted for each pair, beside its cost
_Group = tuple[int, Rows]  # the end that some pairs share, and their rows

_START, _GOAL = 0, 1  # the columns of the array of pairs
_LARGEST_CHUNK = 1024
_SMALLEST_GROUP = 4
# Typical times in nanoseconds, to choose between searches and a field. Only their ratios matter.
_PER_SEARCH = 1000  # to set out
_PER_NODE = {"astar": 80, "jps": 200, "jpsw": 300, "hierarchy": 200, "wavefront": 12, "sweep": 20}
_PER_CELL_OF_FIELD = {"wavefront": 6, "sweep": 15, "field": 60, "tree": 60}
_PER_STEP_READ = 200  # off a field


class Answers(NamedTuple):
    costs: NDArray[np.float64]  # infinity where there is no route
    steps: NDArray[np.int64]  # meaningful only if they were asked for, and there is a route
    results: NDArray[np.object_]  # empty unless routes were asked for

    @classmethod
    def blank(cls, count: int, detail: Detail) -> "Answers":
        results = np.empty(count if detail == "routes" else 0, object)
        return cls(np.full(count, math.inf), np.zeros(count, np.int64), results)


@contextmanager
def thread_map(workers: int) -> Iterator[Callable[..., Iterator[Any]]]:
    """Give a `map` that runs on threads. An error cancels the calls that have not yet begun."""
    pool = ThreadPoolExecutor(workers) if workers > 1 else None
    try:
        yield map if pool is None else pool.map
    finally:
        if pool is not None:
            pool.shutdown(wait=False, cancel_futures=True)


class Job:
    """One batch on this machine. Its threads each write to their own rows of the answers."""

    def __init__(self, terrain: Terrain, pairs: Pairs, detail: Detail, rules: Rules) -> None:
        self._terrain, self._pairs, self._detail, self._rules = terrain, pairs, detail, rules
        self._is_marked = rules.is_marked(pairs[:, _START])
        self._shared = query = Query(0, CellSet(terrain, 0), "auto")
        query.overlay, query.max_cost = rules.marks.overlay(terrain), rules.max_cost
        query.algorithm = choose_algorithm(terrain, query)
        # A `Batch` leaves to `solve` the routes that another engine would take over.
        others = choose_wavefront, sweeps_would_pay, both_ends_would_pay
        hands_over = any(would_pay(terrain, query) for would_pay in others)
        self._budget = loop_budget(terrain, query) if hands_over else sys.maxsize
        self._stop = threading.Event()
        self._wasted = 0  # work that has found no route
        self._labelled = False
        self._times = np.zeros(len(pairs))  # of the searches, from the nodes that they expanded
        self._answers = Answers.blank(len(pairs), detail)

    def run(self, workers: int) -> Answers:
        """A pair with a patch is always read off a field. Of the others, two in each group are
        searched singly first, to see if a field would be cheaper."""
        rows = np.arange(len(self._pairs))
        groups: list[_Group] = []
        by_field: list[_Group] = []
        if self._rules.patches:
            is_patch = self._pairs >= self._terrain.size
            those, rows = rows[is_patch.any(axis=1)], rows[~is_patch.any(axis=1)]
            # A route is read off the field of its patch, so it does not depend on the other pairs.
            has_choice = self._detail == "costs"
            inward = self._has_commoner_goal(those) if has_choice else ~is_patch[those, _START]
            _, by_field = self._grouped(those, inward, 1)
        if len(singles := self._with_open_ends(rows)) >= _SMALLEST_GROUP:
            inward = self._has_commoner_goal(singles)
            singles, groups = self._grouped(singles, inward, _SMALLEST_GROUP)
        samples, rest = [group[[0, -1]] for _, group in groups], [singles[:0]]
        with thread_map(workers) as each:
            try:
                list(each(call, self._chunks([singles, *samples], workers)))
                for (end, group), sample in zip(groups, samples, strict=True):
                    if self._field_would_pay(sample, len(group) - 2):
                        by_field.append((end, group[1:-1]))
                    else:
                        rest.append(group[1:-1])
                fields = [partial(self._share_field, *group) for group in by_field]
                list(each(call, [*fields, *self._chunks(rest, workers)]))
            finally:
                self._stop.set()
        return self._answers

    def _field_would_pay(self, sample: Rows, count: int) -> bool:
        answers = self._answers
        # A search that fails says nothing of those that will not, and its work depends on which
        # components earlier ones have labelled. Where labels cannot rule a route out, more may fail
        # as slowly.
        has_route = answers.costs[sample] < math.inf
        labels_decide = self._terrain.two_way and self._shared.max_cost == math.inf
        if not (has_route.any() if labels_decide else has_route.all()):
            return True
        sample = sample[has_route]
        # A hierarchy finds a route sooner than it can be read off a field.
        results = answers.results[sample].tolist() if self._detail == "routes" else []
        if any(result.algorithm == "hierarchy" for result in results):
            return False
        saved = _PER_SEARCH + self._times[sample].mean()
        if self._detail != "costs":
            saved -= _PER_STEP_READ * answers.steps[sample].mean()
        engine = choose_for_field(self._terrain, self._shared)[0]
        return bool(saved * count > _PER_CELL_OF_FIELD[engine] * self._terrain.open_count)

    def _with_open_ends(self, rows: Rows) -> Rows:
        """Answer the pairs of cells that have an end on a wall, and return the others."""
        pairs = self._pairs[rows]
        is_wall = ~are_open(self._terrain, pairs)
        if avoided := self._rules.marks.avoided:
            starts, goals = pairs.T
            is_wall[:, _GOAL] |= np.isin(goals, members(avoided)) & (goals != starts)
        if self._detail == "routes":
            for end, ending in ((_GOAL, Ending.GOAL_BLOCKED), (_START, Ending.START_BLOCKED)):
                refusal = Result(ending, self._shared.algorithm, 0, self._terrain.version)
                self._answers.results[rows[is_wall[:, end]]] = refusal
        return rows.compress(~is_wall.any(axis=1))

    def _has_commoner_goal(self, rows: Rows) -> Mask:
        """Return whether each pair shares its goal with more of the others than its start."""
        counts = []
        for places in self._pairs[rows].T:
            _, which, times = np.unique(places, return_inverse=True, return_counts=True)
            counts.append(times[which])
        return counts[_GOAL] > counts[_START]

    def _grouped(self, rows: Rows, inward: Mask, least: int) -> tuple[Rows, list[_Group]]:
        """Group the pairs by their starts or, where `inward` and the start is not marked, by their
        goals. Returns those in no group of `least` pairs, and the groups."""
        ends = np.where(inward & ~self._is_marked[rows], _GOAL, _START)
        keys = 2 * self._pairs[rows, ends].astype(np.int64) + ends
        order = np.argsort(keys, kind="stable")
        keys, firsts, sizes = np.unique(keys[order], return_index=True, return_counts=True)
        large, rows = sizes >= least, rows[order]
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

    def _query_for(self, row: int) -> Query:
        """Return a query with the limits and the overlay that hold for a pair."""
        query = self._shared.leg(0, self._shared.goals)
        query.algorithm = self._shared.algorithm
        if self._is_marked[row]:
            marks = self._rules.marks_from(self._terrain, int(self._pairs[row, _START]))
            query.overlay = marks.overlay(self._terrain)
        return query

    def _search_singly(self, rows: Rows) -> None:
        """Each marked start has an overlay of its own, and so a batch of its own."""
        batches = [rows]
        if self._shared.overlay is not None:
            keys = np.where(self._is_marked[rows], self._pairs[rows, _START].astype(np.int64), -1)
            batches = [rows[keys == key] for key in np.unique(keys)]
        for those in batches:
            self._run_batch(those, self._query_for(those[0]))

    def _run_batch(self, rows: Rows, query: Query) -> None:
        terrain, answers = self._terrain, self._answers
        batch = Batch(terrain, query, self._pairs[rows], self._detail == "routes", self._budget)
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
        answers.costs[rows], answers.steps[rows], expanded, endings = batch.figures()
        self._times[rows] = np.multiply(expanded, _PER_NODE[query.algorithm])
        is_unfinished = np.equal(endings, Ending.RUNNING.value)
        if self._detail == "routes":
            answers.results[rows] = batch.results()
            # Whether a route says LIMIT must not depend on labels that earlier searches have left.
            if query.max_cost < math.inf:
                is_unfinished |= np.equal(expanded, 0) & (answers.costs[rows] == math.inf)
        if is_unfinished.any():
            self._solve(rows[is_unfinished], query)

    def _solve(self, rows: Rows, batched: Query) -> None:
        """Search for each pair as `route` does."""
        terrain, costs, times = self._terrain, [], []
        for row, (start, goal) in zip(rows.tolist(), self._pairs[rows].tolist(), strict=True):
            if self._stop.is_set():
                return
            query = batched.leg(start, CellSet(terrain, goal))
            query.algorithm = batched.algorithm
            result = solve(terrain, query)
            if (cost := result.cost) == math.inf and result.path:
                raise too_dear()
            costs.append(cost)
            times.append(result.expanded * _PER_NODE[result.algorithm])
            self._keep(row, result)
        self._answers.costs[rows], self._times[rows] = costs, times

    def _keep(self, row: int, result: Result) -> None:
        self._answers.steps[row] = result.steps
        if self._detail == "routes":
            self._answers.results[row] = result

    def _share_field(self, end: int, rows: Rows) -> None:
        terrain, rules, inward = self._terrain, self._rules, end == _GOAL
        query = field_query(terrain, rules.cells_of(int(self._pairs[rows[0], end])), inward)
        sources = CellSet(terrain, query.start)
        query.overlay, query.max_cost = self._query_for(rows[0]).overlay, rules.max_cost
        if inward:  # a goal may be a cell to stop at
            query.overlay = freed_at(terrain, query.overlay, sources)
        tree = grow_tree(terrain, query)

        others = self._pairs[rows, _START if inward else _GOAL].astype(np.int64)
        for at in np.flatnonzero(others >= terrain.size):
            cells = rules.patches[others[at]]
            others[at] = cells[costs_at(tree, cells).argmin()]
        slots = tree.slots(others)
        costs = self._answers.costs[rows[slots >= 0]] = tree.costs[slots[slots >= 0]]
        if math.inf in costs:
            raise too_dear()
        if self._detail == "costs":
            return
        ending = Ending[tree.ending.name]
        if not query.open_cells(terrain, sources):
            ending = Ending.GOAL_BLOCKED if inward else Ending.START_BLOCKED
        no_route = Result(ending, "dijkstra", tree.expanded, terrain.version)
        reading = terrain.move_tables, (terrain.width, terrain.height), inward, terrain.version
        for row, slot in zip(rows.tolist(), slots.tolist(), strict=True):
            self._keep(row, no_route if slot < 0 else tree.path(slot, *reading))
