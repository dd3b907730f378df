"""Turns the arrays that callers pass into arrays of costs, in which infinity or NaN is a wall.

Every kind of input (costs, masks and raw bytes) is checked here, so that the rest of the
package sees only an array of float64 with no negative value.
"""

import math
import operator
import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .._core.map.terrain import MAX_CELLS as MAX_CELLS
from ..errors import WaygridError, quote
from .cells import AnyCell
from .scalars import count, real

WALL = math.inf

Costs: TypeAlias = NDArray[np.float64]

_NESTS = (list, tuple, np.ndarray)


def check_size(
    width: int, height: int, max_side: int = MAX_CELLS, depth: int | None = None
) -> None:
    """Refuse a map that is too large, before any memory is taken for it."""
    sides = [width, height] if depth is None else [width, height, depth]
    if math.prod(sides) > MAX_CELLS:
        limit = f"2^30 ({MAX_CELLS:,}) cells"
    elif max(sides) > max_side:
        limit = " x ".join([str(max_side)] * len(sides))
    else:
        return
    size = " x ".join(map(quote, sides))
    raise WaygridError(f"a map of {size} cells is too large: the limit is {limit}")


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


def from_costs(data: ArrayLike, axes: int = 2) -> Costs:
    """Return an array of costs as float64, with its masked cells as walls."""
    array, missing = as_table(data, "costs", axes)
    if array.dtype == np.bool_:
        kind = "Grid" if axes == 2 else "Grid3D"
        raise WaygridError(
            "a boolean array does not say which value is a wall: "
            f"use {kind}.from_walkable or {kind}.from_walls"
        )
    return checked(array, missing)


def from_floats(data: ArrayLike, axes: int = 2) -> Costs:
    """The same as `from_costs`, but an ordinary array of floats comes back as it is, unchecked.

    The core reads float32 too, and finds the cheapest cell as it copies them. So `GridParts.build`
    checks for a negative cost, which spares two passes over the map and an array as large.
    """
    if type(data) is np.ndarray and data.dtype in (np.float32, np.float64) and data.flags.aligned:
        return as_table(data, "costs", axes)[0]
    return from_costs(data, axes)


def checked(
    array: NDArray[Any],
    missing: NDArray[np.bool_] | None,
    cell_for: Callable[..., AnyCell] = lambda *place: place[::-1],
) -> Costs:
    """Return an array as costs, with walls where `missing` is true. Refuse a negative cost.

    The array may be a part of a map, so `cell_for(row, column)` gives the cell to name in an error.
    """
    costs = np.require(array, np.float64, "A")
    if missing is not None:
        costs = np.where(missing, WALL, costs)
    negative = costs < 0
    if negative.any():
        place = tuple(map(int, np.unravel_index(negative.argmax(), costs.shape)))
        as_cost(array[place], f"cell {cell_for(*place)}")
    return costs


def from_walkable(mask: ArrayLike) -> Costs:
    """Return a cost of 1 where the mask is non-zero, and walls elsewhere."""
    return np.where(walls_in(mask, nonzero_is_open=True), WALL, 1.0)


def from_walls(mask: ArrayLike) -> Costs:
    """Return a cost of 1 where the mask is zero, and walls elsewhere."""
    return np.where(walls_in(mask, nonzero_is_open=False), WALL, 1.0)


def walls_in(mask: ArrayLike, *, nonzero_is_open: bool, axes: int = 2) -> NDArray[np.bool_]:
    """Return where a mask has walls. NaN and masked cells are walls either way."""
    array, missing = as_table(mask, "mask's values", axes)
    is_wall: NDArray[np.bool_] = (array == 0) if nonzero_is_open else array.astype(bool, copy=False)
    if array.dtype.kind == "f":
        is_wall |= np.isnan(array)
    return is_wall if missing is None else is_wall | missing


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
    if isinstance(data, (list, tuple)) and data:
        _check_nested_size(data)
    try:
        array = np.asarray(data)
    except (TypeError, ValueError):
        raise WaygridError(
            f"the {what} are ragged: give rows of numbers, all of one length, not {quote(data)}"
        ) from None
    if array.dtype.kind not in "biuf":
        raise WaygridError(f"the {what} must be numbers, not {array.dtype}: {quote(data)}")
    if array.ndim in (2, 3):
        depth = len(array) if array.ndim == 3 else None
        check_size(array.shape[-1], array.shape[-2], depth=depth)
    # numpy.ma is slow to import, and no masked array can exist until someone has.
    if "numpy.ma" in sys.modules and _has_mask(data, array.ndim):
        return array, _mask_of(data)
    return array, None


def _has_mask(data: Any, axes: int) -> bool:
    """A list may hold masked floors, or masked rows."""
    if not isinstance(data, (list, tuple)):
        return bool(np.ma.isMaskedArray(data))
    if axes > 2:
        return any(_has_mask(floor, axes - 1) for floor in data)
    return any(map(np.ma.isMaskedArray, data))


def _mask_of(data: Any) -> NDArray[np.bool_]:
    if isinstance(data, (list, tuple)) and np.ndim(data[0]) > 1:  # np.ma looks only one list deep
        return np.array([_mask_of(floor) for floor in data])
    return np.ma.getmaskarray(np.ma.array(data))


def _check_nested_size(rows: Sequence[Any]) -> None:
    """A list can repeat one long row, or one large floor."""
    first = rows[0]
    length = operator.length_hint(first)
    width = operator.length_hint(first[0]) if length and isinstance(first, _NESTS) else 0
    if width:
        check_size(width, length, depth=len(rows))
    else:
        check_size(length, len(rows))


def as_table(
    data: ArrayLike, what: str, axes: int = 2
) -> tuple[NDArray[Any], NDArray[np.bool_] | None]:
    array, missing = numbers(data, what)
    if array.size == 0:
        raise WaygridError(f"the {what} are empty (shape {array.shape}): a map needs a cell")
    if array.ndim != axes:
        form = "a 2D array, [y, x]" if axes == 2 else "a 3D array, [z, y, x]"
        hint = {2: ": a flat map is a Grid", 3: ": a volume is a Grid3D"}.get(array.ndim, "")
        raise WaygridError(f"the {what} must be {form}, not of shape {array.shape}{hint}")
    return array, missing
