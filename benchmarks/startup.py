"""What importing waygrid adds to NumPy, and whether the first route has a warm-up."""

import subprocess
import sys
from collections.abc import Iterator

import numpy as np

from .report import duration, row, table_head

_PROGRAM = """
from time import perf_counter
marks = [perf_counter()]
import numpy
marks.append(perf_counter())
import waygrid as wg
marks.append(perf_counter())
for _ in range(2):
    grid = wg.Grid.from_costs(numpy.ones((64, 64)), moves=8)
    marks.append(perf_counter())
    grid.route((0, 0), (63, 40)).array
    marks.append(perf_counter())
print(*numpy.diff(marks))
"""
_STAGES = ("import numpy", "import waygrid", "First grid", "Its route", "Second grid", "Its route")


def measure() -> Iterator[str]:
    command = [sys.executable, "-c", _PROGRAM]
    runs = [list(map(float, subprocess.check_output(command).split())) for _ in range(15)]
    yield table_head(*_STAGES)
    yield row(*map(duration, np.median(runs, axis=0)))
