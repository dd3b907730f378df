"""Reads the arguments that plans and live crowds have in common."""

import hashlib
from collections.abc import Collection, Iterable
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core.map.terrain import Terrain
from .._grid_access import AnyGrid, SomeGrid, for_square, unit_size
from .._inputs.cells import Sized, indices_in, is_dict
from .._inputs.costs import WALL
from .._inputs.scalars import count, is_many, whole
from ..base_grid import BaseGrid
from ..errors import WaygridError, quote
from ..moves import Walk, is_flat
from ..route import Route

Cells = NDArray[np.int32]  # each is an index, as from `index_of`
Delayed = int | Iterable[int] | NDArray[np.integer | np.bool_]


def as_grid(grid: SomeGrid) -> SomeGrid:
    if not isinstance(grid, BaseGrid):
        raise WaygridError(f"a crowd needs a Grid or a Grid3D, not {quote(grid)}")
    return grid


def terrain_of(grid: AnyGrid) -> Terrain:
    """The grid's map as it is now. While this is held, each edit of the grid copies the map."""
    return grid._editor.terrain


def grid_for(grid: SomeGrid, size: int, live: bool = False) -> SomeGrid:
    """The grid on which a body walks, given one that may be from `for_size` already."""
    growth = size - unit_size(grid)
    if growth <= 0:
        return grid
    if not is_flat(grid.moves):
        raise WaygridError(
            f"a unit of size {quote(size)} needs a flat map or floors: with {grid.moves!r}, "
            "each unit has a size of 1"
        )
    return for_square(grid, growth + 1, live)


def why_closed(terrain: Terrain, cell: int) -> str:
    """What a cell that is not open is, in words."""
    moves = terrain.moves
    if isinstance(moves, Walk) and terrain.cost_at(cell) < WALL:
        return f"no place to stand: a walker needs a wall below it, and {moves.height} of headroom"
    return "a wall"


def no_room(size: int) -> str:
    return (
        f"has no room for a unit of size {quote(size)}, which is placed by its top left cell and "
        "would overlap a wall or the map's edge"
    )


def as_seed(seed: object) -> int:
    """Any whole number from 0 up, as 63 well-mixed bits, to which a small number may be added."""
    digest = hashlib.sha256(hex(count(seed, "seed")).encode()).digest()
    return int.from_bytes(digest[:8]) >> 1


def as_unit(unit: object, units: Collection[int]) -> int:
    number = whole(unit)
    if number is None or number not in units:
        raise WaygridError(
            f"there is no unit {quote(unit)}: a unit is its number, counting from 0 in the order "
            "in which they were given"
        )
    return number


def as_list(units: object) -> list[object]:
    """One unit or several."""
    listed = units.tolist() if isinstance(units, np.ndarray) else units
    return list(listed) if is_many(listed) and not is_dict(listed) else [listed]


def as_delayed(delayed: object, units: Collection[int]) -> list[int]:
    """Some of the units' numbers, from those numbers or from a mask."""
    if type(delayed) is tuple and not delayed:
        return []
    values = as_list(delayed)
    if values and all(isinstance(value, (bool, np.bool_)) for value in values):
        if len(values) != len(units) or isinstance(delayed, (set, frozenset)):
            raise WaygridError(
                f"delayed as a mask must have True or False for each of the {len(units)} units, "
                f"not {quote(delayed)}"
            )
        return list(compress(units, values))
    numbers = [as_unit(value, units) for value in values]
    if len(numbers) == len(units) > len(set(numbers)) and set(numbers) <= {0, 1}:
        raise WaygridError(
            f"delayed looks like a mask of 0 and 1, {quote(delayed)}: give True and False, "
            "or each unit's number once"
        )
    return numbers


def cells_of(route: Route[Any], terrain: Sized) -> Cells:
    return indices_in(terrain, route.array).view(np.int32)
