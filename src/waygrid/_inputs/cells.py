"""Reads cells from callers, and checks that they are on the map."""

from collections.abc import Mapping, Sequence, Set
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..errors import WaygridError, quote
from .scalars import is_many, whole

Cell: TypeAlias = tuple[int, int]
CellLike: TypeAlias = Sequence[int | np.integer[Any]] | NDArray[np.integer[Any]]


class Sized(Protocol):
    """Anything with the size of a map, such as a grid, a terrain or a field."""

    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...


def as_pair(value: Any, role: str = "cell") -> Cell:
    """The value as a pair of plain ints, which may be off the map. `role` names it in an error."""
    try:
        if type(value) is not tuple and isinstance(value, (str, bytes, Set, Mapping)):
            raise TypeError
        x, y = value
    except (TypeError, ValueError):
        raise WaygridError(f"the {role} must be a pair (x, y), not {quote(value)}") from None
    if type(x) is not int or type(y) is not int:
        given, x, y = (x, y), whole(x), whole(y)
        if x is None or y is None:
            raise WaygridError(f"the {role} {quote(given)} must be two whole numbers, x and y")
    return x, y


def as_cell(value: Any, terrain: Sized, role: str = "cell") -> Cell:
    """Read a cell that has to be on the map, as a pair of plain ints."""
    x, y = as_pair(value, role)
    width, height = terrain.width, terrain.height
    if not (0 <= x < width and 0 <= y < height):
        raise WaygridError(
            f"the {role} {quote((x, y))} is off the {width} x {height} map: "
            f"x runs from 0 to {width - 1} and y from 0 to {height - 1}"
        )
    return x, y


def index_of(value: Any, terrain: Sized, role: str = "cell") -> int:
    """Read a cell that has to be on the map, and return its index, y * width + x."""
    x, y = as_cell(value, terrain, role)
    return y * terrain.width + x


def cell_at(index: int, width: int) -> Cell:
    """Return the cell (x, y) that has this index."""
    return index % width, index // width


def pairs_of(indices: NDArray[np.integer[Any]], width: int) -> NDArray[np.int32]:
    """Turn cell indices into an n x 2 array of x and y."""
    return np.stack(np.divmod(indices.astype(np.int32), width)[::-1], axis=1)


def indices_of(pairs: NDArray[np.int32], width: int) -> NDArray[np.uint32]:
    """Turn an n x 2 array of x and y into cell indices."""
    return (pairs[:, 1] * width + pairs[:, 0]).astype(np.uint32)


def as_list(pairs: NDArray[np.int32]) -> list[Cell]:
    """Turn an n x 2 array of x and y into a list of tuples of plain ints."""
    return list(zip(pairs[:, 0].tolist(), pairs[:, 1].tolist(), strict=True))


def refuse_dict(values: object, role: str) -> None:
    """Refuse a dict in place of a set of cells, as its values would be dropped in silence."""
    if type(values) not in (list, set) and isinstance(values, Mapping):  # the second test is slow
        raise WaygridError(
            f"a dict is not a set of cells, as its values would be ignored: give each {role} "
            f"in a list, not {quote(values)}"
        )


def as_cells(values: Any, terrain: Sized, role: str = "cell") -> NDArray[np.int32]:
    """Any number of cells, as a new n x 2 array."""
    if isinstance(values, np.ndarray):
        if values.dtype.kind in "iu" and values.shape[1:] == (2,):
            array = np.asarray(values)
            for off_map in array[((array < 0) | (array >= (terrain.width, terrain.height))).any(1)]:
                as_cell(off_map, terrain, role)
            return array.astype(np.int32, order="C")
        values = values.tolist()
    refuse_dict(values, role)
    if not is_many(values):
        raise WaygridError(f"expected a list of (x, y) cells, not {quote(values)}")
    return np.array([as_cell(value, terrain, role) for value in values], np.int32).reshape(-1, 2)
