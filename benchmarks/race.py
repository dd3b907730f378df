"""Races waygrid against the other packages, in one process and on the same questions."""

import gc
import math
import statistics
import time
from collections.abc import Iterable
from typing import Any

from .contenders import Contender, ours, peers
from .report import duration, row, table_head
from .suite import Course

ROUNDS = 5
PACKAGES = ("waygrid", "pyastar2d", "w9-pathfinding", "nano-astar", "tcod", "python-pathfinding")


def race(courses: Iterable[Course]) -> None:
    print("Mean time for a route. A * marks a package with routes that were illegal or too long.\n")
    print(table_head("Map", *PACKAGES, "Lead"))
    leads = []
    for course in courses:
        results = _race_on(course)
        lead = min(results[package][0] for package in PACKAGES[1:]) / results["waygrid"][0]
        leads.append(lead)
        times = (
            duration(t) + ("" if exact else " *") for t, exact in map(results.__getitem__, PACKAGES)
        )
        print(row(course.name, *times, f"{lead:.1f}x"), flush=True)
    print(
        f"\nLead over the fastest peer on each map: geometric mean "
        f"{statistics.geometric_mean(leads):.1f}x, least {min(leads):.1f}x."
    )


def _race_on(course: Course) -> dict[str, tuple[float, bool]]:
    """Each package's best time for a route, and whether those routes were all exact."""
    optimal = [course.grid.route(*pair, algorithm="dijkstra").cost for pair in course.pairs]
    contenders = [ours(course.grid), *peers(course.grid)]
    times, exact = [], []
    for contender in contenders:
        seconds, paths = _lap(contender, course)
        costs = (course.grid.cost_of(contender.cells(path)) for path in paths)
        times.append(seconds)
        exact.append(all(map(math.isclose, costs, optimal)))
    if not exact[0]:
        raise SystemExit(f"waygrid gave a wrong route on {course.name}")

    # Take turns, so that noise falls on all alike. One that is far behind need not run again.
    for _ in range(ROUNDS - 1):
        for i, contender in enumerate(contenders):
            if i == 0 or times[i] < 2 * min(times[1:]):
                times[i] = min(times[i], _lap(contender, course)[0])

    slowest_first = sorted(range(len(contenders)), key=times.__getitem__, reverse=True)
    return {contenders[i].package: (times[i], exact[i]) for i in slowest_first}


def _lap(contender: Contender, course: Course) -> tuple[float, list[Any]]:
    gc.disable()  # or one package's objects would slow the others down
    began = time.perf_counter()
    paths = [contender.solve(start, goal) for start, goal in course.pairs]
    seconds = time.perf_counter() - began
    gc.enable()
    return seconds / len(paths), paths
