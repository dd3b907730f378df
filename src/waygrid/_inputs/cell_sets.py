"""Reads sets of cells: a cell, several cells, a mask, geometries or, for a goal, a function."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from numbers import Number
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._core.map.cell_set import CellSet, read_cells
from .._core.map.terrain import Terrain
from ..errors import WaygridError, quote
from .cells import (
    CellLike,
    Sized,
    all_cells,
    any_geometry,
    as_cells,
    axes_in_words,
    by_index,
    has_geo_interface,
    index_of,
    indices_in,
    is_numbers,
    one_by_one,
    shape_of,
    size_in_words,
)
from .costs import numbers
from .scalars import is_many, real
from .volume import Volume

Cells: TypeAlias = CellLike | Iterable[CellLike] | NDArray[np.bool_]
Goal: TypeAlias = Cells | Callable[[int, int], object] | Callable[[int, int, int], object]
Indices: TypeAlias = NDArray[np.uint32]

NO_CELLS = np.empty(0, np.uint32)


def as_goals(goal: Any, terrain: Terrain) -> CellSet:
    """Read a goal: one cell, several, a mask or a function."""
    if callable(goal) and not is_one_cell(goal):
        volume = terrain._volume
        return CellSet(terrain, goal if volume is None else partial(_ask_of_voxel, goal, volume))
    if not (is_many(goal) or has_geo_interface(goal)):
        forms = "(x, y), a list of cells, a boolean mask, a geometry or a function of x and y"
        if terrain._volume is not None:
            forms = "(x, y, z), a list of cells, a boolean mask or a function of x, y and z"
        raise WaygridError(f"the goal must be a cell {forms}, not {quote(goal)}")
    return as_cell_set(goal, terrain, "goal")


def _ask_of_voxel(goal: Callable[..., object], volume: Volume, x: int, row: int) -> object:
    return goal(x, row % volume.pitch, row // volume.pitch)


def as_cell_set(cells: Any, terrain: Terrain, role: str) -> CellSet:
    """Read one cell, several, a mask or geometries. `role` names such a cell in an error."""
    usual = read_cells(terrain, cells)
    if usual is not None:
        return usual
    if is_one_cell(cells):
        return CellSet(terrain, index_of(cells, terrain, role))
    return CellSet(terrain, np.sort(as_indices(cells, terrain, role)))


def as_indices(cells: Any, terrain: Sized, role: str) -> Indices:
    """Read one cell, several, a mask or geometries, as indices in the order given."""
    if is_one_cell(cells):
        return np.array([index_of(cells, terrain, role)], np.uint32)
    if _is_mask(cells):
        return np.flatnonzero(by_index(terrain, _as_mask(cells, terrain, role))).astype(np.uint32)
    return indices_in(terrain, _several(cells, terrain, role))


def as_pairs(cells: Any, terrain: Sized, role: str) -> NDArray[np.int32]:
    """The same as an n x 2 array, as a raster on disk may have too many cells for indices."""
    if is_one_cell(cells):
        return as_cells([cells], terrain, role)
    if _is_mask(cells):
        return np.argwhere(_as_mask(cells, terrain, role))[:, ::-1].astype(np.int32)
    return _several(cells, terrain, role)


def _several(cells: Any, terrain: Sized, role: str) -> NDArray[np.int32]:
    axes = len(shape_of(terrain))
    if is_numbers(cells) and cells.size and cells.shape[1:] != (axes,):
        raise WaygridError(
            f"an array that gives each {role} must be a boolean mask or n x {axes} cells, "
            f"not {cells.dtype} of shape {cells.shape}"
        )
    return all_cells(cells, terrain, role)


def as_index_pairs(pairs: Any, terrain: Sized, roles: tuple[str, str]) -> Indices:
    """Read pairs of cells, from a list or an array, as n x 2 indices. `roles` name the two."""
    axes, form = len(shape_of(terrain)), f"({', '.join(roles)})"
    if isinstance(pairs, np.ndarray) and pairs.shape[1:] in ((2, axes), (2 * axes,)):
        return indices_in(terrain, as_cells(pairs.reshape(-1, axes), terrain)).reshape(-1, 2)
    if not is_many(pairs):
        raise WaygridError(f"expected a list of {form} pairs, not {quote(pairs)}")
    indices: list[int] = []
    for n, pair in enumerate(pairs):
        try:
            a, b = pair
            indices += index_of(a, terrain, roles[0]), index_of(b, terrain, roles[1])
        except WaygridError as error:
            raise WaygridError(f"pair {n}: {error}") from None
        except (TypeError, ValueError):
            raise WaygridError(f"pair {n} must be {form}, not {quote(pair)}") from None
    return np.array(indices, np.uint32).reshape(-1, 2)


def as_places(places: Sequence[Any], terrain: Sized, role: str) -> list[Indices]:
    """Read the cells of each of some places: cells and geometries, none of which may be empty."""
    found = [as_indices(place, terrain, role) for place in places]
    if not all(map(len, found)):
        raise WaygridError(f"a {role} is empty: it has no cells")
    return found


def by_cell(
    places: list[Any], values: NDArray[np.float64], terrain: Sized, role: str
) -> tuple[Indices, NDArray[np.float64]]:
    """Read a dict's keys, and return the cells of one after another, each with its key's value."""
    if not any_geometry(places):
        return np.array([index_of(place, terrain, role) for place in places], np.uint32), values
    groups = [as_indices(place, terrain, role) for place in places]
    return np.concatenate(groups), values.repeat([len(group) for group in groups])


def starting_costs(sources: Mapping[Any, object]) -> NDArray[np.float64]:
    """Read the values of `{cell: starting cost}`."""
    costs = []
    for cell, value in sources.items():
        if (cost := real(value)) is None or not math.isfinite(cost):
            raise WaygridError(f"the cost at {cell} must be a finite number, not {quote(value)}")
        costs.append(cost)
    return np.array(costs, np.float64)


def frozen(cells: Any) -> Any:
    """Return the cells in a form that can be read many times, and the caller cannot change."""
    if isinstance(cells, np.ndarray):
        return cells.copy()
    if type(cells) is tuple and len(cells) == 2 and type(cells[0]) is type(cells[1]) is int:
        return cells
    if has_geo_interface(cells):
        features = one_by_one(cells)
        return features[0] if len(features) == 1 else tuple(features)
    if isinstance(cells, Mapping):
        return dict(cells)
    if callable(cells) or not is_many(cells):
        return cells
    return tuple(map(frozen, one_by_one(cells)))


def members(cells: CellSet | None) -> Indices:
    """Return the cells of a set, if there is one, in rising order."""
    return NO_CELLS if cells is None else np.frombuffer(cells.tobytes(), np.uint32)


def is_one_cell(goal: Any) -> bool:
    """Return whether a value is written as a single cell, and not as a collection of cells."""
    if isinstance(goal, (tuple, list)):
        return bool(goal) and isinstance(goal[0], (int, Number))
    if isinstance(goal, np.ndarray):
        return goal.ndim == 1 and goal.size > 0 and goal.dtype != object
    if has_geo_interface(goal):
        return type(goal).__name__ == "Point"
    # Such as a game library's vector.
    return hasattr(goal, "x") and isinstance(goal, Iterable)


def is_geometry(given: Any) -> bool:
    """Return whether it is a geometry, such as shapely's, or a sequence that begins with one."""
    is_array = isinstance(given, np.ndarray) and given.dtype == object and given.ndim == 1
    if (is_array or isinstance(given, (tuple, list))) and len(given):
        given = given[0]
    return has_geo_interface(given)


def _is_mask(goal: Any) -> bool:
    if isinstance(goal, np.ndarray):
        return bool(goal.dtype == np.bool_)
    row = goal[0] if isinstance(goal, Sequence) and goal else None
    if isinstance(row, Sequence) and row and isinstance(row[0], (list, np.ndarray)):
        row = row[0]  # it was a floor
    if isinstance(row, np.ndarray):
        return bool(row.dtype == np.bool_)
    return isinstance(row, Sequence) and bool(row) and isinstance(row[0], (bool, np.bool_))


def _as_mask(mask: Any, terrain: Sized, role: str) -> NDArray[Any]:
    array, missing = numbers(mask, f"{role} mask's values")
    if array.shape != shape_of(terrain):
        raise WaygridError(
            f"the {role} mask has shape {array.shape}, but the {size_in_words(terrain)} map "
            f"needs {shape_of(terrain)}: arrays are {axes_in_words(terrain)}"
        )
    return array if missing is None else np.where(missing, False, array)
