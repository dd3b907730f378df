"""Reads the arguments that plans and live crowds have in common."""

import hashlib

import numpy as np
from numpy.typing import NDArray

from .._core.map.terrain import Terrain
from .._inputs.cells import indices_of
from .._inputs.scalars import count
from ..errors import WaygridError, quote
from ..grid import Grid
from ..route import Route

Cells = NDArray[np.int32]  # each is an index, y * width + x


def as_grid(grid: object) -> Grid:
    if not isinstance(grid, Grid):
        raise WaygridError(f"a crowd needs a Grid, not {quote(grid)}")
    return grid


def terrain_of(grid: Grid) -> Terrain:
    """The grid's map as it is now. While this is held, each edit of the grid copies the map."""
    return grid._editor.terrain


def as_seed(seed: object) -> int:
    """Any whole number from 0 up, as 63 well-mixed bits, to which a small number may be added."""
    digest = hashlib.sha256(hex(count(seed, "seed")).encode()).digest()
    return int.from_bytes(digest[:8]) >> 1


def cells_of(route: Route, width: int) -> Cells:
    return indices_of(route.array, width).view(np.int32)
