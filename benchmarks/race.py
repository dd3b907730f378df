"""Races waygrid against the other packages, in one process and on the same questions."""

import gc
import math
import statistics
import time
from collections.abc import Iterator
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

from . import suite
from .contenders import Contender, ours, peers
from .report import duration, row, table_head, times
from .suite import Course

ROUNDS = 5


class Result(NamedTuple):
    kind: str
    moves: int
    name: str
    peer: str
    peer_is_exact: bool
    peer_time: float  # for a route, like the next three
    exact_peer_time: float  # of the fastest whose routes were all legal and cheapest
    plain_time: float
    prepared_time: float
    preparing: float

    @property
    def lead(self) -> float:
        return self.peer_time / self.plain_time

    @property
    def exact_lead(self) -> float:
        return self.exact_peer_time / self.plain_time

    @property
    def prepared_lead(self) -> float:
        return self.peer_time / self.prepared_time


def race(maps: Path | None, rows: int) -> Iterator[Result]:
    for moves in (8, 4):
        kinds = {
            "Uniform": suite.uniform(maps, moves, rows),
            "Weighted": suite.weighted(moves, rows),
            "A few odd cells": suite.blemished(moves, rows),
        }
        for kind, courses in kinds.items():
            for course in courses:
                yield _race_on(kind, course)


def by_group(results: list[Result]) -> Iterator[str]:
    yield table_head(
        "Maps", "Moves", "Lead", "Least", "Over exact peers", "Least", "After `prepare()`", "Least"
    )
    for kind in dict.fromkeys(result.kind for result in results):
        for moves in (8, 4):
            chosen = [r for r in results if (r.kind, r.moves) == (kind, moves)]
            figures = []
            for leads in zip(
                *((r.lead, r.exact_lead, r.prepared_lead) for r in chosen), strict=True
            ):
                figures += [f"**{times(statistics.geometric_mean(leads))}**", times(min(leads))]
            yield row(kind, str(moves), *figures)

    behind = [f"{r.peer} on {r.name} with {r.moves} moves" for r in results if r.lead < 1]
    where = f"these maps: {'; '.join(behind)}" if behind else "none of the maps"
    yield f"\nA peer is ahead on {where}."


def by_map(results: list[Result]) -> Iterator[str]:
    yield table_head(
        "Map", "Moves", "Fastest peer", "Its time", "waygrid", "Lead", "Over exact peers",
        "Prepared", "Lead", "`prepare()`", "Pays after",
    )  # fmt: skip
    for r in results:
        saved = r.plain_time - r.prepared_time
        yield row(
            r.name,
            str(r.moves),
            r.peer + ("" if r.peer_is_exact else " *"),
            *(duration(r.peer_time), duration(r.plain_time), times(r.lead)),
            times(r.exact_lead),
            *(duration(r.prepared_time), times(r.prepared_lead), f"{r.preparing:.1f} s"),
            f"{float(f'{r.preparing / saved:.2g}'):,.0f}" if saved > 0 else "never",
        )


def _race_on(kind: str, course: Course) -> Result:
    grid, prepared = course.grid, course.grid.copy()
    began = time.perf_counter()
    prepared.prepare()
    preparing = time.perf_counter() - began

    optimal = [grid.route(*pair, algorithm="dijkstra").cost for pair in course.pairs]
    contenders = [ours(grid), ours(prepared), *peers(grid)]
    best: list[float] = []
    exact: list[bool] = []

    def exact_peer_time() -> float:
        return min(compress(best[2:], exact[2:]), default=math.inf)

    for contender in contenders:
        seconds, paths = _lap(contender, course, 2 * exact_peer_time())
        costs = (grid.cost_of(contender.cells(path)) for path in paths)
        best.append(seconds)
        exact.append(all(map(math.isclose, costs, optimal)))
    if not all(exact[:2]):
        raise RuntimeError(f"waygrid gave a wrong route on {course.name}")

    # Take turns, so that noise falls on all alike. One that is far behind need not run again.
    for _ in range(ROUNDS - 1):
        for i, contender in enumerate(contenders):
            if i < 2 or best[i] < 2 * min(best[2:]) or best[i] == exact_peer_time():
                best[i] = min(best[i], _lap(contender, course, math.inf)[0])
    rival = min(range(2, len(contenders)), key=best.__getitem__)
    peer = contenders[rival].package, exact[rival], best[rival], exact_peer_time()
    return Result(kind, grid.moves.count, course.name, *peer, best[0], best[1], preparing)


def _lap(contender: Contender, course: Course, hopeless: float) -> tuple[float, list[Any]]:
    """The mean time for a route; infinity once it is sure to be over `hopeless`."""
    gc.disable()  # or one package's objects would slow the others down
    paths, began = [], time.perf_counter()
    try:
        for start, goal in course.pairs:
            paths.append(contender.solve(start, goal))
            if hopeless < math.inf and time.perf_counter() - began > hopeless * len(course.pairs):
                break
        seconds = time.perf_counter() - began
    finally:
        gc.enable()  # the other parts still run if this one fails
    return (seconds / len(paths), paths) if len(paths) == len(course.pairs) else (math.inf, [])
