"""Saves the grid and the question behind each plan, so that `waygrid route` can ask it again."""

import math
import os
from collections.abc import Mapping
from itertools import count, zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from .. import _grid_access
from .._grid_access import AnyGrid
from .._inputs.cell_sets import as_pairs
from .._inputs.cells import AnyCell, as_list, cells_in
from ..errors import WaygridError, quote
from ..route import Route
from .navigator import Navigator
from .plan import Question


class Recorder:
    """Writes one file for each plan. It skips the numbers in use, so nothing is overwritten."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        if not isinstance(folder, (str, os.PathLike)):
            raise WaygridError(f"record must be a folder's path, not {quote(folder)}")
        try:
            Path(folder).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise WaygridError(f"{folder}: cannot record there: {error.strerror}") from error
        paths = (Path(folder, f"plan-{number:05}.waygrid") for number in count())
        self._paths = (path for path in paths if not path.exists())
        self._saved: Question | None = None

    def note(self, navigator: Navigator[Any]) -> None:
        """Save the navigator's latest plan, unless that has been done."""
        question, grid, route = navigator._question, navigator.known, navigator.route
        if question is self._saved or question is None or grid is None or route is None:
            return
        self._saved = question
        goals, options = _listed(question.goal, grid), dict(question.options)
        for name in options.keys() & {"avoid", "stop_at"}:
            options[name] = _listed(options[name], grid)
        if "penalty" in options:
            options["penalty"] = _stored_penalty(options["penalty"], grid)
        if "via" in options:
            options["via"] = _stored_stops(options["via"], grid, route)
        if "heading" in options:
            options["heading"] = list(map(int, options["heading"]))
        options = {name: value for name, value in options.items() if value != math.inf}
        goal = goals[0] if len(goals) == 1 else None
        asked = {"goal": goals, **options}
        _grid_access.save_with_question(grid, next(self._paths), question.start, goal, asked)


def _stored_stops(stops: Any, grid: AnyGrid, route: Route[Any]) -> list[AnyCell]:
    """A line or a polygon is stored as the cell at which the route touches it, if it does."""
    touched = [route.cells[steps] for steps in _grid_access.stop_places(route)]
    listed = [_listed(stop, grid) for stop in stops]
    return [cell if cell in cells else cells[0] for cells, cell in zip_longest(listed, touched)]


def _stored_penalty(penalty: Any, grid: AnyGrid) -> dict[str, Any]:
    """JSON has neither infinity nor cells as keys. `archive.question_in` reads this back."""
    cells, extras, barred = _grid_access.read_penalties(grid, penalty)
    return {
        "cells": cells_in(grid, np.concatenate([cells, barred])).tolist(),
        "extras": extras.tolist() + [None] * len(barred),
        "is_array": not isinstance(penalty, Mapping),
    }


def _listed(cells: Any, grid: AnyGrid) -> list[AnyCell]:
    return as_list(as_pairs(cells, grid, "cell"))
