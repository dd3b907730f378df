"""Takes the georeferencing from an array that has some, and joins the edges of a whole globe.

An xarray `DataArray` carries coordinates, a CRS and a nodata value, by the CF conventions that
rioxarray follows too. NumPy would drop them all, and costs would be in cells without a word. So
they become a `Placement`, or the array is refused.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from numpy.typing import ArrayLike

from .._inputs.costs import Costs, check_size
from .._world.array_coordinates import HOW_TO_PLACE, transform_and_crs
from .._world.array_values import decoded, is_data_array, one_layer
from .._world.axes import Axes, lies_at
from .._world.coordinates import round_globe
from ..errors import WaygridError, quote
from ..moves import Moves, as_moves
from ..placement import Placement, may_be_degrees
from .parts import GridParts


def parts_of(
    array: Any,
    to_costs: Callable[[ArrayLike], Costs],
    moves: int | Moves,
    placement: Placement | None,
) -> GridParts:
    """Return the grid for an array. A plain number of moves goes all the way round a globe."""
    if placement is not None and not isinstance(placement, Placement):
        raise WaygridError(f"placement must be a wg.Placement, not {quote(placement)}")
    axes = None
    if is_data_array(array):
        array = one_layer(array)
        if array.ndim == 2:
            check_size(array.shape[1], array.shape[0])  # a lazy array has taken no memory yet
        costs = to_costs(decoded(array))
        axes = Axes.of(array) if _has_own_place(array, placement) else Axes(array.dims)
        placement = placement or _placement_of(array)
    else:
        costs = to_costs(array)
        if placement is None and getattr(array, "crs", None):
            if not hasattr(array, "transform"):
                raise WaygridError(f"the array has a CRS but no transform: {HOW_TO_PLACE}")
            placement = Placement(array.transform, crs=array.crs)
    placement = placement and placement.fitted(costs)
    parts = GridParts(costs, as_moves(moves), placement=placement, axes=axes)
    if isinstance(moves, Moves):
        return parts
    rule, links = round_globe(parts.moves, placement, *costs.shape[::-1])
    return parts._replace(moves=rule, links=links)


def _has_own_place(array: Any, given: Placement | None) -> bool:
    """Return whether results keep the array's coordinates, and not those of a given placement."""
    if given is None:
        return True
    if given.crs:  # other coordinates must not be labelled with that CRS
        return lies_at(array, given)
    return any(name in array.coords for name in array.dims)


def _placement_of(array: Any) -> Placement | None:
    transform, crs = transform_and_crs(array)
    if transform is None:
        return None
    if crs:
        return Placement(transform, crs=crs)
    if may_be_degrees(transform, array.shape[1], array.shape[0]):
        raise WaygridError(
            "the array has no CRS, and its coordinates may be degrees: "
            f"use array.rio.write_crs, or {HOW_TO_PLACE}"
        )
    return Placement(transform, surface="plane")
