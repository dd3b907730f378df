"""Takes the georeferencing from an array that has some, and joins the edges of a whole globe.

An xarray `DataArray` carries coordinates, a CRS and a nodata value, by the CF conventions that
rioxarray follows too. NumPy would drop them all, and costs would be in cells without a word. So
they become a `Placement`, or the array is refused.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from numpy.typing import ArrayLike

from .._inputs.costs import Costs, check_size
from .._world.array_coordinates import HOW_TO_PLACE, other_dimensions, transform_and_crs
from .._world.array_values import decoded, layer_of
from ..errors import WaygridError, quote
from ..moves import Moves, as_moves
from ..placement import Placement, may_be_degrees
from .axes import Axes, lies_at
from .parts import GridParts
from .passages import Pair


def is_data_array(given: Any) -> bool:
    return hasattr(given, "coords") and hasattr(given, "dims") and hasattr(given, "dtype")


def one_layer(array: Any, choose: Callable[[Any, int], int] | None = None) -> Any:
    """Return a `DataArray` without the dimensions, such as that of bands, that are not the map's.

    Where one has several layers, `choose(dimension, count)` gives the index. Without it, the
    array comes back with that dimension.
    """
    for name in other_dimensions(array):
        if array.sizes[name] == 1:
            array = array.squeeze(name)
    others = other_dimensions(array)
    if choose is None or len(others) != 1:
        return array if others else layer_of(array)
    return layer_of(array, others[0], choose(others[0], array.sizes[others[0]]))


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


def round_globe(
    moves: Moves, placement: Placement | None, width: int, height: int
) -> tuple[Moves, dict[Pair, float]]:
    """Return the moves and the links that join a map's edges, if it goes all the way round.

    A map of exactly 360 degrees wraps. One whose cells are centred on whole degrees often has a
    column at both -180 and 180. Wrapping would charge for a step between them, so they are linked
    at no cost instead.
    """
    if not (period := placement and placement.columns_round_globe(width, height)):
        return moves, {}
    if period == width:
        return replace(moves, wrap="x"), {}
    pairs = [((x, y), (x + period, y)) for x in {0, width - period - 1} for y in range(height)]
    return moves, {link: 0.0 for a, b in pairs for link in ((a, b), (b, a))}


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
