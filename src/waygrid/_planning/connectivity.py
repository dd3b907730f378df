"""Answers `Grid.reachable` and `Grid.region_of`."""

from collections.abc import Mapping
from typing import Any

from .._core.map.editor import Editor
from .._inputs.cells import index_of
from .query import read_query
from .solving import solve


def is_reachable(editor: Editor, start: object, goal: object, options: Mapping[str, Any]) -> bool:
    terrain = editor.terrain
    return bool(solve(terrain, read_query(terrain, start, goal, "auto", options, "reachable")).path)


def region_of(editor: Editor, cell: object) -> int:
    from .regions import find_regions

    terrain = editor.terrain
    return int(find_regions(terrain, {}).flat[index_of(cell, terrain, "cell")])
