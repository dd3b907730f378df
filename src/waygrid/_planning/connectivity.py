"""Answers `Grid.reachable` and `Grid.region_of`, from _core/map/components.pyx where it can."""

import sys
from collections.abc import Mapping
from typing import Any

from .._core.map.components import label_of, route_exists, usual_route_exists
from .._core.map.editor import Editor
from .._inputs.cells import index_of
from .query import read_query
from .solving import solve

# A search finds the nearest of several goals, where labels might be made for the way to any. So
# each such question labels only so many more cells.
_BUDGET_FOR_SEVERAL_GOALS = 1 << 14


def is_reachable(editor: Editor, start: object, goal: object, options: Mapping[str, Any]) -> bool:
    terrain = editor.terrain
    if not options and (found := usual_route_exists(terrain, start, goal)) is not None:
        return found
    query = read_query(terrain, start, goal, "auto", options, "reachable")
    if query.may_take_short_cuts and query.overlay is None:
        budget = sys.maxsize if len(query.goals) == 1 else _BUDGET_FOR_SEVERAL_GOALS
        if (found := route_exists(terrain, query.start, query.goals, budget)) is not None:
            return found
    return bool(solve(terrain, query).path)


def region_of(editor: Editor, cell: object) -> int:
    terrain = editor.terrain
    return label_of(terrain, index_of(cell, terrain, "cell"))
