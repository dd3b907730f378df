"""Reads a raster as a digital elevation model (DEM): the options slope, friction and max_grade.

The band's values are heights. The options that price values, such as costs and walls, then apply
to the friction raster, which is often one of land cover.
"""

import copy
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from .._grid_access import as_max_grade, as_slope
from .._inputs.costs import Costs, as_cost
from .._inputs.packing import real_values
from .._world.height_units import Numbers, likely_nodata, metres_upwards
from ..errors import WaygridError, quote
from ..placement import Placement
from . import aligned, raster, values
from .band import Band, Window, band_of_arrays, crs_for
from .files import naming
from .numerals import lone_number, number
from .request import Request
from .wording import unsettled


def slope_rule(request: Request, band: Band) -> dict[str, Any]:
    """Return the checked `slope` and `max_grade`, as keywords for `Grid.from_elevation`."""
    slope = as_slope("tobler" if request.slope is None else request.slope)
    max_grade = as_max_grade(request.max_grade)
    if band.transform is None and request.crs is None:
        raise unsettled(
            "it has no coordinates, so its cells have no size for a grade to be measured by",
            "crs none if they are 1 metre wide",
        )
    return {"slope": slope, "max_grade": max_grade}


def read_heights(request: Request, band: Band, window: Window) -> Numbers:
    """Return the heights in metres, with NaN where there is no data."""

    def refusal(reason: str) -> WaygridError:
        return unsettled(reason, "height-unit metres", "height-unit feet")

    crss = crs_for(request, band.crs), band.crs
    unit = metres_upwards(request.height_unit or band.unit, band.positive, crss, refusal)
    stored, missing = band.read(window)
    if stored.dtype.kind not in "iuf":
        raise WaygridError(f"heights must be real numbers, not {quote(stored.dtype)}")
    missing = missing | ~np.isfinite(stored) | values.holding_nodata(request, stored)
    heights = real_values(stored, band.scale, band.offset) * unit
    heights[missing] = np.nan

    if value := likely_nodata(stored, heights, is_marked=request.nodata is not None):
        raise unsettled(
            f"it has the height {value}, which looks like a mark for no data",
            f"nodata {value} to make it a wall",
        )
    return heights


def read_friction(request: Request, placement: Placement | None, window: Window) -> Costs:
    """Return a new array of the friction, which may be a number, a file or an array."""
    if (friction := uniform_friction(request)) is not None:
        return np.full((window.height, window.width), friction)
    with open_friction(request, window) as (second, band):
        under = aligned.window_under(second, band, placement, window.width, window.height)
        return raster.read_costs(second, band, under)


def uniform_friction(request: Request) -> float | None:
    """Return the friction if it is one number for every cell, and otherwise None."""
    given = 1.0 if request.friction is None else request.friction
    if isinstance(given, str) and number(given) is not None:
        given = lone_number(given)
    if not np.isscalar(given) or isinstance(given, str):
        return None
    if request.legend is not None:
        raise unsettled(
            "costs, walls and walkable price a friction raster, not heights", "friction FILE"
        )
    return as_cost(given, "friction")


@contextmanager
def open_friction(request: Request, window: Window) -> Iterator[tuple[Request, Band]]:
    """Open the friction for a window of heights. Gives the request that prices it, and its band."""
    # The DEM's band and nodata value say nothing of another raster.
    given, second = request.friction, copy.copy(request)
    second.options = {**request.options, "band": None, "nodata": None}
    second.facts = {}
    if isinstance(given, (str, os.PathLike)):
        second.file = request.named_file(given)
        with naming(second.file):
            if not second.file.is_file():
                raise WaygridError("no such file, for the friction")
            if second.file.suffix.lower() not in aligned.READERS:
                raise WaygridError(f"friction must be a raster: {' '.join(aligned.READERS)}")
            with aligned.open_band(second) as band:
                yield second, band
    elif hasattr(given, "dims") or hasattr(given, "read_masks"):
        with aligned.open_in_memory(given, second) as band:
            yield second, band
    else:
        array: Any = np.ma.asarray(given)
        if array.shape != (window.height, window.width):
            raise WaygridError(
                f"the friction has the shape {array.shape}, and the heights have "
                f"{(window.height, window.width)}"
            )
        yield second, band_of_arrays(array.data, np.ma.getmaskarray(array))
