"""Timing, and the cells and rows of Markdown tables."""

import timeit
from collections.abc import Callable, Iterable


def times(ratio: float) -> str:
    return f"{ratio:.{0 if ratio >= 100 else 1}f}x"


def row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def table_head(*names: str) -> str:
    return f"{row(*names)}\n{row('---', *['--:'] * (len(names) - 1))}"


def duration(seconds: float) -> str:
    value, unit = (seconds * 1e6, "µs") if seconds < 1e-3 else (seconds * 1e3, "ms")
    return f"{value:.{0 if value >= 100 else 1}f} {unit}"


def best_times(jobs: Iterable[Callable[[], object]], laps: int, calls: int = 1) -> list[float]:
    """Each job's seconds for a call, in its best lap. They take turns, so noise falls on all."""
    listed = list(jobs)
    seconds = [[timeit.timeit(job, number=calls) / calls for job in listed] for _ in range(laps)]
    return [min(of_one_job) for of_one_job in zip(*seconds, strict=True)]
