"""Prices a window of a raster's band, and finds its place on the ground and its moves.

A band stores numbers that become real values through a scale and an offset. Nodata is compared
with the stored numbers, as in GDAL, and the keys of a cost table with the real values.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._inputs.cells import Cell
from .._inputs.costs import Costs
from .._inputs.packing import real_values
from .._inputs.scalars import real
from .._world.coordinates import round_globe
from ..errors import WaygridError
from ..moves import Moves
from ..placement import Placement, may_be_degrees
from . import values
from .band import Band, Window, crs_for
from .legend import Legend
from .request import Request
from .wording import unsettled

_MOVES = Moves(8, charge="mean")  # the usual rule in GIS

# A scale or an offset may have been a float32, so a real value is known only to this share.
_SCALING_TOLERANCE = 2 * float(np.finfo(np.float32).eps)


def read_costs(request: Request, band: Band, window: Window) -> Costs:
    """Read a window of a band, and price it. Cells that have no data are walls."""
    return price(request, band, *band.read(window))


def price(request: Request, band: Band, stored: NDArray[Any], missing: values.Mask) -> Costs:
    """Price values that are stored as the band's are."""
    if band.holds_classes and request.legend is None:
        classes = values.distinct(stored[~missing])
        raise unsettled(f"it holds the classes {classes}, not costs", "costs", "walls")
    scale, offset = band.scale, band.offset
    asked_for = values.holding_nodata(request, stored)
    missing = missing | asked_for
    if (scale, offset) == (1, 0):
        return values.price(request, stored, missing)

    scaling = f"a scale of {scale:g} and an offset of {offset:g}"
    keys = [end for span in _spans(request.legend) for end in span] if request.legend else []
    scaled = _scaled(stored, scale, offset, [0.0, *keys])
    if (nodata := real(request.nodata)) is not None and not asked_for.any():
        near = _scaled(stored, scale, offset, [nodata]) == nodata
        if near.any():
            raise WaygridError(
                f"nodata is a stored value, before the band's {scaling[2:]}: "
                f"the value {nodata:g} is stored as {stored[near][0]:.10g}"
            )
    if request.legend:
        _check_keys_are_real_values(request.legend, stored[~missing], scaled[~missing], scaling)
    elif (negative := (scaled < 0) & ~missing).any():
        first = f"{stored[negative][0]:.10g}"
        raise unsettled(
            f"the stored value {first} is negative after {scaling}, and a cost cannot be",
            f"nodata {first} to make it a wall",
            "costs to price each value",
        )
    return values.price(request, scaled, missing)


def moves_and_links(
    request: Request, placement: Placement | None, width: int, height: int
) -> tuple[Moves, dict[tuple[Cell, Cell], float]]:
    """Return a raster's movement rule, and the links between the columns that a globe has twice."""
    own, links = round_globe(_MOVES, placement, width, height)
    moves = request.rule(own)
    if request.asks_for_heights:
        if callable(request.moves) and moves.charge != "mean":
            raise WaygridError(
                "on a slope a step pays the mean friction of its cells: drop --charge"
            )
        moves = replace(moves, charge="mean")
    # A caller's own rule decides whether edges join.
    return moves, {} if isinstance(request.moves, Moves) else links


def placement_for(request: Request, band: Band, window: Window) -> Placement | None:
    """Return where a window of a band lies, not yet fitted to its open cells."""
    transform, crs = band.transform_of(window), crs_for(request, band.crs)
    if transform is None:
        if request.crs is not None and crs:
            raise WaygridError("it has no coordinates for a CRS to apply to")
        return None
    if request.crs is None and not crs and may_be_degrees(transform, window.width, window.height):
        raise unsettled(
            "it has no CRS, and its coordinates may be degrees",
            "crs EPSG:4326 if they are",
            "crs none if the ground is flat",
        )
    return Placement(transform, crs=crs, surface="plane")


def _spans(legend: Legend) -> list[tuple[float, float]]:
    return [(key, key) for key in legend.numbers] + list(legend.ranges)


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
    stored, scaled, spans = np.unique(stored), np.unique(scaled), _spans(legend)

    def matches(ordered: NDArray[Any], least: float, most: float) -> bool:
        return bool(np.searchsorted(ordered, least) < np.searchsorted(ordered, most, "right"))

    unmatched = [span for span in spans if not matches(scaled, *span)]
    for least, most in unmatched:
        if matches(stored, least, most) or (least == most and len(unmatched) == len(spans)):
            key = f"{least:g}" if least == most else f"{least:g}..{most:g}"
            raise WaygridError(
                f"no cell has the value {key}: after {scaling}, they have {values.distinct(scaled)}"
            )
