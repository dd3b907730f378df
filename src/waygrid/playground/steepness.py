"""Tells a way that is too steep from one that is walled off. To the engine, both are no route."""

import numpy as np
from numpy.typing import NDArray

from .. import WALL, Field, Grid, JourneyStatus, Status
from .._grid_access import elevation_of
from . import metadata
from .wire import Cell


def status_name(grid: Grid, status: Status | JourneyStatus, start: Cell, goal: Cell) -> str:
    """The status by name, or "TOO_STEEP" if only the limit on the grade bars the way."""
    level = _levelled(grid) if status.name == "UNREACHABLE" else None
    return "TOO_STEEP" if level is not None and level.reachable(start, goal) else status.name


def cut_off_by_slopes(grid: Grid, field: Field, goal: Cell) -> NDArray[np.int32]:
    """The cells that the field to this goal would reach, but for the limit on the grade."""
    if (level := _levelled(grid)) is None:
        return np.empty(0, np.int32)
    is_cut_off = (level.field_to(goal).costs < WALL) & (field.costs == WALL)
    return np.flatnonzero(is_cut_off).astype(np.int32)


def _levelled(grid: Grid) -> Grid | None:
    """The same map without its heights, or None if it has no limit on the grade."""
    if (elevation := elevation_of(grid)) is None or elevation.max_grade is None:
        return None
    return metadata.assemble(grid.costs, grid.moves, None, grid.links, grid.blocks)
