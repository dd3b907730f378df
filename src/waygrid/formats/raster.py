"""What the readers of GIS rasters share: from a band's stored values to a grid on the ground.

A band stores numbers that become real values through a scale and an offset. Nodata is compared
with the stored numbers, as in GDAL, and the keys of a cost table with the real values.
"""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._inputs.costs import Costs
from .._inputs.packing import is_nodata, real_values
from .._inputs.scalars import real
from .._map import georeferenced
from ..errors import WaygridError
from ..grid import Grid
from ..moves import Moves
from ..placement import Placement, may_be_degrees
from . import values
from .band import Band, Window, crs_for
from .barriers import add_barriers
from .legend import Legend
from .request import Request
from .values import Mask
from .wording import unsettled

MOVES = Moves(8, charge="mean")  # the usual rule in GIS

# A scale or an offset may have been a float32, so a real value is known only to this share.
_SCALING_TOLERANCE = 2 * float(np.finfo(np.float32).eps)


def read_grid(request: Request, band: Band, window: Window) -> Grid:
    """Read a window of a band, price it, and place it."""
    return grid(request, read_costs(request, band, window), band.transform_of(window), band.crs)


def read_costs(request: Request, band: Band, window: Window) -> Costs:
    """Read a window of a band, and price it."""
    stored, missing = band.read(window)
    if band.holds_classes and request.legend is None:
        classes = values.distinct(stored[~missing])
        raise unsettled(f"it holds the classes {classes}, not costs", "costs", "walls")
    return price(request, stored, missing, band.scale, band.offset)


def price(
    request: Request, stored: NDArray[Any], missing: Mask, scale: float, offset: float
) -> Costs:
    """Return a band's costs. Cells that are `missing`, or hold the option nodata, are walls."""
    nodata = real(request.nodata)
    if stored.dtype.kind not in "iuf" or (nodata is None and request.nodata is not None):
        return values.price_numbers(request, stored, missing)  # which says what is wrong
    asked_for = np.zeros_like(missing) if nodata is None else is_nodata(stored, nodata)
    if (scale, offset) == (1, 0):
        return values.price_numbers(request, stored, missing | asked_for)

    scaling = f"a scale of {scale:g} and an offset of {offset:g}"
    keys = _keys(request.legend) if request.legend else []
    scaled = _scaled(stored, scale, offset, [0.0, *keys])
    if nodata is not None and not asked_for.any():
        near = _scaled(stored, scale, offset, [nodata]) == nodata
        if near.any():
            raise WaygridError(
                f"nodata is a stored value, before the band's {scaling[2:]}: "
                f"the value {nodata:g} is stored as {stored[near][0]:.10g}"
            )
    missing = missing | asked_for
    if request.legend:
        _check_keys_are_real_values(request.legend, stored[~missing], scaled[~missing], scaling)
    elif (negative := (scaled < 0) & ~missing).any():
        first = f"{stored[negative][0]:.10g}"
        raise unsettled(
            f"the stored value {first} is negative after {scaling}, and a cost cannot be",
            f"nodata {first} to make it a wall",
            "costs to price each value",
        )
    without_nodata = copy.copy(request)  # or it would be compared with the real values too
    without_nodata.options = {**request.options, "nodata": None}
    return values.price_numbers(without_nodata, scaled, missing)


def grid(request: Request, costs: Costs, transform: Sequence[float] | None, crs: Any) -> Grid:
    """Place the costs on the ground. `crs` is the file's own, which the option crs overrides."""
    placement = placement_for(request, transform, crs, *costs.shape[::-1])
    if placement is None:
        add_barriers(request, costs, None)
        return request.grid(costs, MOVES)
    placement = placement.fitted(costs)
    add_barriers(request, costs, placement)
    placed = request.grid(costs, georeferenced.wrapped(MOVES, placement, costs), placement)
    link_round_globe(request, placed)
    return placed


def link_round_globe(request: Request, placed: Grid) -> None:
    """Join the columns that a global raster has twice."""
    if not isinstance(request.moves, Moves):  # a caller's own rule decides whether edges join
        for (a, b), cost in georeferenced.links_round_globe(placed.placement, placed.costs).items():
            placed.link(a, b, cost, both_ways=False)


def placement_for(
    request: Request, transform: Sequence[float] | None, crs: Any, width: int, height: int
) -> Placement | None:
    """Return where a raster lies, not yet fitted to its open cells. `crs` is the file's own."""
    crs = crs_for(request, crs)
    if transform is None:
        if request.crs is not None and crs:
            raise WaygridError("it has no coordinates for a CRS to apply to")
        return None
    if request.crs is None and not crs and may_be_degrees(transform, width, height):
        raise unsettled(
            "it has no CRS, and its coordinates may be degrees",
            "crs EPSG:4326 if they are",
            "crs none if the ground is flat",
        )
    return Placement(transform, crs=crs, surface="plane")


def _keys(legend: Legend) -> list[float]:
    return [*legend.numbers, *(end for span in legend.ranges for end in span)]


def _scaled(stored: NDArray[Any], scale: float, offset: float, exact: list[float]) -> Costs:
    """Return the real values. One that misses an `exact` value only by rounding is made equal.

    Otherwise 3 * 0.1 would not match the key 0.3, and 3 * -0.1 + 0.3 would be a negative cost.
    """
    scaled = real_values(stored, scale, offset)
    keys = np.unique(exact)
    nearest = keys[np.searchsorted((keys[:-1] + keys[1:]) / 2, scaled)]
    tolerance = _SCALING_TOLERANCE * (np.abs(nearest - offset) + abs(offset))
    if stored.dtype.kind != "f":  # two whole numbers must never be taken for the same key
        tolerance = np.minimum(tolerance, abs(scale) / 4)
    np.copyto(scaled, nearest, where=np.abs(scaled - nearest) <= tolerance)
    return scaled


def _check_keys_are_real_values(
    legend: Legend, stored: NDArray[Any], scaled: Costs, scaling: str
) -> None:
    """Refuse a key that matches nothing because it was meant for the stored values."""
    if legend.rest is None:  # any value that the table lacks is reported anyway
        return
    stored, scaled = np.unique(stored), np.unique(scaled)
    spans = [(key, key) for key in legend.numbers] + list(legend.ranges)

    def matches(ordered: NDArray[Any], least: float, most: float) -> bool:
        return bool(np.searchsorted(ordered, least) < np.searchsorted(ordered, most, "right"))

    unmatched = [span for span in spans if not matches(scaled, *span)]
    for least, most in unmatched:
        if matches(stored, least, most) or (least == most and len(unmatched) == len(spans)):
            key = f"{least:g}" if least == most else f"{least:g}..{most:g}"
            raise WaygridError(
                f"no cell has the value {key}: after {scaling}, they have {values.distinct(scaled)}"
            )
