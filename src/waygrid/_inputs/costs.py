"""Turns the arrays that callers pass into arrays of costs, in which infinity or NaN is a wall.

Every kind of input (costs, masks and raw bytes) is checked here, so that the rest of the
package sees only a 2D array of float64 with no negative value.
"""

import math
import operator
import sys
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .._core.map.terrain import MAX_CELLS as MAX_CELLS
from ..errors import WaygridError, quote
from .cells import Cell
from .scalars import count, real

WALL = math.inf

Costs: TypeAlias = NDArray[np.float64]


def check_size(width: int, height: int, max_side: int = MAX_CELLS) -> None:
    """Refuse a map that is too large, before any memory is taken for it."""
    if width * height > MAX_CELLS:
        raise WaygridError(
            f"a map of {quote(width)} x {quote(height)} cells is too large: "
            f"the limit is 2^30 ({MAX_CELLS:,}) cells"
        )
    if max(width, height) > max_side:
        raise WaygridError(
            f"a map of {width} x {height} cells is too large: the limit is {max_side} x {max_side}"
        )


def as_size(width: object, height: object, max_side: int = MAX_CELLS) -> tuple[int, int]:
    """Return a caller's width and height as whole numbers, within the limits."""
    size = count(width, "width", least=1), count(height, "height", least=1)
    check_size(*size, max_side)
    return size


def as_cost(value: object, owner: str) -> float:
    """Return one cost as a float. `owner` names what has the cost, for an error message."""
    cost = real(value)
    if cost is None:
        raise WaygridError(
            f"the cost of {owner} must be a number from 0 up or wg.WALL, not {quote(value)}"
        )
    if cost < 0:
        raise WaygridError(
            f"{owner} has the negative cost {value}: a cost is 0 or more, and wg.WALL is a wall"
        )
    return WALL if math.isnan(cost) else cost


def from_costs(data: ArrayLike) -> Costs:
    """Return an array of costs as float64, with its masked cells as walls."""
    array, missing = as_table(data, "costs")
    if array.dtype == np.bool_:
        raise WaygridError(
            "a boolean array does not say which value is a wall: "
            "use Grid.from_walkable or Grid.from_walls"
        )
    return checked(array, missing, lambda row, column: (column, row))


def from_floats(data: ArrayLike) -> Costs:
    """The same as `from_costs`, but an ordinary array of floats comes back as it is, unchecked.

    The core reads float32 too, and finds the cheapest cell as it copies them. So `GridParts.build`
    checks for a negative cost, which spares two passes over the map and an array as large.
    """
    if type(data) is np.ndarray and data.dtype in (np.float32, np.float64) and data.flags.aligned:
        return as_table(data, "costs")[0]
    return from_costs(data)


def checked(
    array: NDArray[Any], missing: NDArray[np.bool_] | None, cell_for: Callable[[int, int], Cell]
) -> Costs:
    """Return a 2D array as costs, with walls where `missing` is true. Refuse a negative cost.

    The array may be a part of a map, so `cell_for(row, column)` gives the cell to name in an error.
    """
    costs = np.require(array, np.float64, "A")
    if missing is not None:
        costs = np.where(missing, WALL, costs)
    negative = costs < 0
    if negative.any():
        row, column = divmod(int(negative.argmax()), costs.shape[1])
        as_cost(array[row, column], f"cell {cell_for(row, column)}")
    return costs


def from_walkable(mask: ArrayLike) -> Costs:
    """Return a cost of 1 where the mask is non-zero, and walls elsewhere."""
    return _from_mask(mask, nonzero_is_open=True)


def from_walls(mask: ArrayLike) -> Costs:
    """Return a cost of 1 where the mask is zero, and walls elsewhere."""
    return _from_mask(mask, nonzero_is_open=False)


def _from_mask(data: ArrayLike, *, nonzero_is_open: bool) -> Costs:
    array, missing = as_table(data, "mask's values")
    is_open = ((array != 0) == nonzero_is_open) & ~np.isnan(array)
    return np.where(is_open if missing is None else is_open & ~missing, 1.0, WALL)


def from_buffer(data: Any, width: int, height: int, dtype: DTypeLike) -> NDArray[Any]:
    """Return row-major bytes as a 2D array, whose values may be costs or tile ids."""
    width, height = as_size(width, height)
    try:
        item = np.dtype(dtype)
    except (TypeError, ValueError, SyntaxError):
        item = np.dtype(object)
    if item.kind not in "biuf":
        raise WaygridError(f"dtype must be a type of number, such as 'u1', not {quote(dtype)}")
    try:
        view = memoryview(data)
    except (TypeError, ValueError):
        raise WaygridError(f"the buffer must be bytes or the like, not {quote(data)}") from None
    needed = width * height * item.itemsize
    if view.nbytes != needed:
        raise WaygridError(
            f"the buffer has {view.nbytes} bytes, "
            f"but {width} x {height} cells of {item.name} need {needed}"
        )
    array = np.frombuffer(view if view.c_contiguous else view.tobytes(), item)
    return array.reshape(height, width)


def numbers(data: Any, what: str) -> tuple[NDArray[Any], NDArray[np.bool_] | None]:
    """Return the data as an array of numbers, and its mask if it is a masked array."""
    rows = data if isinstance(data, (list, tuple)) else ()
    if rows:
        check_size(operator.length_hint(rows[0]), len(rows))  # a list can repeat one long row
    try:
        array = np.asarray(data)
    except (TypeError, ValueError):
        raise WaygridError(
            f"the {what} are ragged: give rows of numbers, all of one length, not {quote(data)}"
        ) from None
    if array.dtype.kind not in "biuf":
        raise WaygridError(f"the {what} must be numbers, not {array.dtype}: {quote(data)}")
    if array.ndim == 2:
        check_size(array.shape[1], array.shape[0])
    # numpy.ma is slow to import, and no masked array can exist until someone has.
    if "numpy.ma" in sys.modules and any(map(np.ma.isMaskedArray, (data, *rows))):
        return array, np.ma.getmaskarray(np.ma.array(data))
    return array, None


def as_table(data: ArrayLike, what: str) -> tuple[NDArray[Any], NDArray[np.bool_] | None]:
    array, missing = numbers(data, what)
    if array.size == 0:
        raise WaygridError(f"the {what} are empty (shape {array.shape}): a map needs a cell")
    if array.ndim != 2:
        raise WaygridError(f"the {what} must be a 2D array, [y, x], not of shape {array.shape}")
    return array, missing
