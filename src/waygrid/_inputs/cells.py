"""Reads cells from callers, and checks that they are on the map.

A geometry may stand for any of them. _world/geometries.py works out its cells, and is imported only
when one is given. A map is flat unless it has a `Volume`, and then each cell has three numbers.
"""

import typing
from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import chain, groupby, islice
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..errors import WaygridError, quote
from .scalars import is_many, is_ordered, whole
from .volume import Volume, Voxel

if TYPE_CHECKING:
    from typing_extensions import TypeVar


class Geometry(Protocol):
    """A point, a line or a polygon in world coordinates, or a layer of them."""

    @property
    def __geo_interface__(self) -> Any: ...


Cell: TypeAlias = tuple[int, int]
CellLike: TypeAlias = Sequence[int | np.integer[Any]] | NDArray[np.integer[Any]] | Geometry
AnyCell: TypeAlias = Any  # a `Cell` or a `Voxel`, as the map goes
# The same, for a class. Type checkers take a bare `Route` or `Field` to be a flat map's.
if TYPE_CHECKING:
    CellT = TypeVar("CellT", bound=tuple[int, ...], default=Cell)
else:
    CellT = typing.TypeVar("CellT")

_NEVER_GEOMETRIES = frozenset((tuple, list, set, np.ndarray))
_ENDS = ("start", "goal")  # the roles of the cells at which routes begin and end


class Sized(Protocol):
    """A map, or anything else with a map's size and place, such as a terrain or a field."""

    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...
    @property
    def placement(self) -> Any: ...
    @property
    def _volume(self) -> Volume | None: ...


def shape_of(terrain: Sized) -> tuple[int, ...]:
    """The shape of an array that has a value for each cell."""
    volume = terrain._volume
    return (terrain.height, terrain.width) if volume is None else volume.shape


def size_in_words(terrain: Sized) -> str:
    return " x ".join(map(str, shape_of(terrain)[::-1]))


def axes_in_words(terrain: Sized) -> str:
    return "[y, x]" if terrain._volume is None else "[z, y, x]"


def shaped(terrain: Sized, by_index: NDArray[Any]) -> NDArray[Any]:
    """View an array whose first axis is the cells' indices as `[y, x]`, or as `[z, y, x]`."""
    if terrain._volume is not None:
        return terrain._volume.stacked(by_index)
    return by_index.reshape(terrain.height, terrain.width, *by_index.shape[1:])


def by_index(terrain: Sized, array: NDArray[Any], between: float = 0) -> NDArray[Any]:
    """The opposite of `shaped`. The indices between a volume's floors get the value `between`."""
    return array.ravel() if terrain._volume is None else terrain._volume.by_index(array, between)


def has_geo_interface(value: object) -> bool:
    """Whether the value is a `Geometry`. The class is asked first, as the answer may be large."""
    if type(value) in _NEVER_GEOMETRIES:
        return False
    return hasattr(type(value), "__geo_interface__") or hasattr(value, "__geo_interface__")


def any_geometry(values: Iterable[object]) -> bool:
    """Whether any of a collection is a `Geometry`. It takes little time over plain cells."""
    is_plain = _NEVER_GEOMETRIES.issuperset(map(type, values))
    return not is_plain and any(map(has_geo_interface, values))


def is_numbers(values: object) -> bool:
    """Whether it is an array that cannot hold geometries."""
    return isinstance(values, np.ndarray) and values.dtype != object


def one_by_one(values: Any, role: str = "cell") -> list[Any]:
    """List some cells or geometries, with each feature of a layer by itself."""
    if not any_geometry(items := _listed(values, role)):
        return items
    from .._world.layers import features_in

    groups = (features_in(each) if has_geo_interface(each) else [each] for each in items)
    return list(chain.from_iterable(groups))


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


def as_voxel(value: Any, role: str = "cell") -> Voxel:
    """The same as `as_pair`, for a map in three dimensions."""
    given = tuple(islice(value, 4)) if is_ordered(value) else ()
    if len(given) != 3:
        raise WaygridError(
            f"on a 3D map the {role} must be three numbers (x, y, z), not {quote(value)}"
        )
    x, y, z = map(whole, given)
    if x is None or y is None or z is None:
        raise WaygridError(f"the {role} {quote(given)} must be three whole numbers, x, y and z")
    return x, y, z


def as_cell(value: Any, terrain: Sized, role: str = "cell") -> AnyCell:
    """Read a cell that has to be on the map, as a tuple of plain ints."""
    if (volume := terrain._volume) is not None:
        x, y, z = voxel = as_voxel(value, role)
        if 0 <= x < volume.width and 0 <= y < volume.height and 0 <= z < volume.depth:
            return voxel
        raise _off_the_map(voxel, terrain, role)
    try:
        x, y = as_pair(value, role)
    except WaygridError:  # a geometry is looked for only now, so that cells lose no time
        if not has_geo_interface(value):
            raise
        x, y = _only_cell_under(value, terrain, role)
    if 0 <= x < terrain.width and 0 <= y < terrain.height:
        return x, y
    raise _off_the_map((x, y), terrain, role)


def _off_the_map(cell: AnyCell, terrain: Sized, role: str) -> WaygridError:
    x, y, *z = (size - 1 for size in shape_of(terrain)[::-1])
    others = f", y from 0 to {y} and z from 0 to {z[0]}" if z else f" and y from 0 to {y}"
    return WaygridError(
        f"the {role} {quote(cell)} is off the {size_in_words(terrain)} map: "
        f"x runs from 0 to {x}{others}"
    )


def index_of(value: Any, terrain: Sized, role: str = "cell") -> int:
    """Read a cell that has to be on the map, and return its index, row * width + x."""
    cell, volume = as_cell(value, terrain, role), terrain._volume
    index: int = cell[1] * terrain.width + cell[0]
    return index if volume is None else index + cell[2] * volume.per_floor


def cell_in(terrain: Sized, index: int) -> AnyCell:
    """The opposite of `index_of`."""
    row, x = divmod(index, terrain.width)
    volume = terrain._volume
    return (x, row) if volume is None else (x, row % volume.pitch, row // volume.pitch)


def cells_in(terrain: Sized, indices: NDArray[np.integer[Any]]) -> NDArray[np.int32]:
    """Turn indices into a new array of cells, n x 2 or n x 3."""
    pairs, volume = pairs_of(indices, terrain.width), terrain._volume
    return pairs if volume is None else volume.voxels_at(pairs).copy()


def indices_in(terrain: Sized, cells: NDArray[np.int32]) -> NDArray[np.uint32]:
    """The opposite of `cells_in`."""
    return indices_of(pairs_in(terrain, cells), terrain.width)


def pairs_in(terrain: Sized, cells: NDArray[np.int32]) -> NDArray[np.int32]:
    """Turn an array of cells into the core's form of a path: n x 2, of x and row."""
    return cells if terrain._volume is None else terrain._volume.pairs_at(cells)


def cell_at(index: int, width: int) -> Cell:
    """Return the cell (x, y) that has this index on a flat map."""
    return index % width, index // width


def pairs_of(indices: NDArray[np.integer[Any]], width: int) -> NDArray[np.int32]:
    """Turn cell indices into an n x 2 array of x and y."""
    pairs = np.empty((len(indices), 2), np.int32)
    np.divmod(indices.astype(np.int32, copy=False), width, out=(pairs[:, 1], pairs[:, 0]))
    return pairs


def indices_of(pairs: NDArray[np.int32], width: int) -> NDArray[np.uint32]:
    """Turn an n x 2 array of x and y into cell indices."""
    return (pairs[:, 1] * width + pairs[:, 0]).astype(np.uint32)


def as_list(cells: NDArray[np.int32]) -> list[AnyCell]:
    """Turn an array of cells into a list of tuples of plain ints."""
    return list(zip(*cells.T.tolist(), strict=True))


def is_dict(value: object) -> bool:
    """Whether it is a mapping, and not one of the geometries that the geojson package makes so."""
    return isinstance(value, Mapping) and not has_geo_interface(value)


def refuse_dict(values: object, role: str) -> None:
    """Refuse a dict in place of a set of cells, as its values would be dropped in silence."""
    if type(values) not in (list, set) and is_dict(values):  # the second test is slow
        raise WaygridError(
            f"a dict is not a set of cells, as its values would be ignored: give each {role} "
            f"in a list, not {quote(values)}"
        )


def as_cells(values: Any, terrain: Sized, role: str = "cell") -> NDArray[np.int32]:
    """Any number of cells, as a new array with a row for each. A geometry has to be one cell."""
    size = shape_of(terrain)[::-1]
    if isinstance(values, np.ndarray):
        if values.dtype.kind in "iu" and values.shape[1:] == (len(size),):
            array = np.asarray(values)
            for off_map in array[((array < 0) | (array >= size)).any(1)]:
                as_cell(off_map, terrain, role)
            return array.astype(np.int32, order="C")
        values = values.tolist()
    cells = [as_cell(value, terrain, role) for value in one_by_one(values, role)]
    numbers = np.fromiter(chain.from_iterable(cells), np.int32, len(size) * len(cells))
    return numbers.reshape(-1, len(size))


def refuse_geometry(terrain: Sized, given: object) -> None:
    """Raise an error if the map is one on which a shape has no place."""
    if terrain._volume is not None:
        raise WaygridError(f"a 3D map takes cells (x, y, z), not a geometry: {quote(given)}")


def all_cells(values: Any, terrain: Sized, role: str) -> NDArray[np.int32]:
    """The same as `as_cells`, but each geometry stands for all its cells."""
    if is_numbers(values) or not any_geometry(values := _listed(values, role)):
        return as_cells(values, terrain, role)
    runs = [
        (_cells_under if are_geometries else as_cells)(list(run), terrain, role)
        for are_geometries, run in groupby(values, has_geo_interface)
    ]
    return np.concatenate(runs)


def _listed(values: Any, role: str) -> list[Any]:
    """Return any collection of cells or geometries, or one geometry, as a list."""
    if type(values) is list:
        return values
    if has_geo_interface(values):
        return [values]
    refuse_dict(values, role)
    if not is_many(values):
        raise WaygridError(f"expected a list of cells, not {quote(values)}")
    return list(values)


def _cells_under(given: list[Any], terrain: Sized, role: str) -> NDArray[np.int32]:
    from .._world import geometries, layers

    refuse_geometry(terrain, given[0])
    read = geometries.all_cells_under if role in _ENDS else geometries.cells_marked
    return read(terrain, layers.layers_in(given))


def _only_cell_under(geometry: Any, terrain: Sized, role: str) -> Cell:
    cells = _cells_under([geometry], terrain, "goal")
    if len(cells) > 1:
        raise WaygridError(
            f"the {role} must be one cell, and {quote(geometry)} covers {len(cells):,}: "
            "give a point"
        ) from None
    x, y = cells[0].tolist()
    return x, y
