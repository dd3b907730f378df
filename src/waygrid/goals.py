"""Reads a goal: a cell, several cells, a mask or a function."""

from collections.abc import Callable, Iterable, Sequence
from numbers import Number
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._core.cell_set import CellSet
from ._core.terrain import Terrain
from .cells import CellLike, as_cells, index_of
from .costs import numbers
from .errors import WaygridError, quote

Goal: TypeAlias = CellLike | Iterable[CellLike] | NDArray[np.bool_] | Callable[[int, int], object]


def as_goal(goal: Any, terrain: Terrain) -> CellSet:
    if _is_one_cell(goal):
        return CellSet(terrain, index_of(goal, terrain, "goal"))
    if callable(goal):
        return CellSet(terrain, goal)
    if isinstance(goal, (str, bytes)) or not isinstance(goal, Iterable):
        raise WaygridError(
            "the goal must be a cell (x, y), a list of cells, a boolean mask or a function "
            f"of x and y, not {quote(goal)}"
        )
    if _is_mask(goal):
        return CellSet(terrain, _marked(goal, terrain))
    if isinstance(goal, np.ndarray) and goal.size and goal.shape[1:] != (2,):
        raise WaygridError(
            "an array of goals must be a boolean mask or n x 2 cells, "
            f"not {goal.dtype} of shape {goal.shape}"
        )
    cells = as_cells(goal, terrain, "goal")
    return CellSet(terrain, np.sort(cells[:, 1] * terrain.width + cells[:, 0]).astype(np.uint32))


def _is_one_cell(goal: Any) -> bool:
    if isinstance(goal, (tuple, list)):
        return bool(goal) and isinstance(goal[0], (int, Number))
    if isinstance(goal, np.ndarray):
        return goal.ndim == 1 and goal.size > 0 and goal.dtype != object
    # Such as a game library's vector.
    return hasattr(goal, "x") and isinstance(goal, Iterable)


def _is_mask(goal: Any) -> bool:
    if isinstance(goal, np.ndarray):
        return bool(goal.dtype == np.bool_)
    row = goal[0] if isinstance(goal, Sequence) and goal else None
    if isinstance(row, np.ndarray):
        return bool(row.dtype == np.bool_)
    return isinstance(row, Sequence) and bool(row) and isinstance(row[0], (bool, np.bool_))


def _marked(mask: Any, terrain: Terrain) -> NDArray[np.uint32]:
    array, missing = numbers(mask, "goal mask's values")
    if array.shape != (terrain.height, terrain.width):
        raise WaygridError(
            f"the goal mask has shape {array.shape}, but the {terrain.width} x {terrain.height} "
            f"map needs {(terrain.height, terrain.width)}: arrays are [y, x]"
        )
    marked = array if missing is None else np.where(missing, False, array)
    return np.flatnonzero(marked).astype(np.uint32)
