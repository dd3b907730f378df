"""Records a search as columns of numbers, which the page replays."""

import math
import sys
from array import array
from itertools import islice
from typing import Any

import numpy as np

from .. import Grid, Route
from . import wire
from .answers import route_fields
from .wire import Cell

MAX_TRIPS = 200_000


def record(grid: Grid, start: Cell, goal: Cell, algorithm: Any) -> bytes:
    """The first MAX_TRIPS trips of a search, and the route that the whole search ends with.

    Trip t has the events from `firstEvent[t]` up to `firstEvent[t + 1]`. An event's reason
    is a place in `reasons`, where 0 means that the cell was added. A heuristic is NaN in a
    search that has none.
    """
    search, width = grid.search(start, goal, algorithm=algorithm), grid.width
    taken, first_event, cells = array("i"), array("i", [0]), array("i")
    why, costs, heuristics = array("B"), array("d"), array("d")
    reasons = {"": 0}
    start_heuristic = np.full(1, math.nan)
    for step in islice(search, MAX_TRIPS):
        if not taken:
            start_heuristic[0] = step.estimates.get(step.cell, math.nan)
        taken.append(step.cell[1] * width + step.cell[0])
        cells.extend([y * width + x for x, y in (*step.added, *step.skipped)])
        first_event.append(len(cells))
        why.extend([0] * len(step.added))
        why.extend([reasons.setdefault(reason, len(reasons)) for reason in step.skipped.values()])
        unknown = [math.nan] * len(step.skipped)
        costs.extend([*step.added.values(), *unknown])
        heuristics.extend([step.estimates.get(cell, math.nan) for cell in step.added] + unknown)
    search.advance(sys.maxsize)
    assert isinstance(search.route, Route)

    columns = {"taken": taken, "firstEvent": first_event, "eventCell": cells, "eventReason": why}
    numbers = {"eventCost": costs, "eventHeuristic": heuristics}
    fields = route_fields(grid, search.route, start, goal)
    fields |= {name: np.asarray(column) for name, column in (*columns.items(), *numbers.items())}
    return wire.pack(**fields, reasons=list(reasons), startHeuristic=start_heuristic)
