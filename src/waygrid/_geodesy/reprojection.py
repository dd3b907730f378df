"""Converts points from one coordinate reference system (CRS) to another, with pyproj.

x always comes first, so a point in degrees is longitude and then latitude. PROJ can fetch datum
grids from the network if the environment tells it to. Here it never does.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, wraps
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from .._inputs.scalars import refuse_arrays
from ..errors import WaygridError
from . import geo

LONLAT = "EPSG:4326"

Result = TypeVar("Result")
Box = tuple[float, float, float, float]  # the least x and y, then the greatest


def _by_text(function: Callable[..., Result]) -> Callable[..., Result]:
    """Make a function of the texts of CRSs take them in any form, and remember its results."""
    cached = lru_cache(16)(function)
    return wraps(function)(lambda *crss: cached(*map(_text, crss)))


def convert(points: NDArray[np.float64], source: Any, target: Any) -> NDArray[np.float64]:
    """Convert an n x 2 array. A point that the target does not cover becomes infinite."""
    with _offline():
        x, y = _transformer(source, target).transform(*points.T.tolist())
    return np.column_stack([x, y])


def convert_box(box: Box, source: Any, target: Any) -> Box:
    """Return the box in the target CRS that holds a box in the source's."""
    with _offline():
        left, bottom, right, top = _transformer(source, target).transform_bounds(*box)
    if not all(map(math.isfinite, (left, bottom, right, top))):
        raise WaygridError(f"the bounds {box} are outside the part of the Earth that a CRS covers")
    # A box across the antimeridian comes back with its sides the wrong way round.
    return left, bottom, right + 360 if right < left else right, top


@_by_text
def are_same(a: str, b: str) -> bool:
    """Return whether two CRSs give each point the same coordinates, however they are written."""
    first, second = _parsed(a), _parsed(b)
    if first.equals(second, ignore_axis_order=True):
        return True
    code = first.to_authority()
    return code is not None and code == second.to_authority()


def name_of(crs: Any) -> str:
    return str(_parsed(crs).name)


@_by_text
def geographic(text: str) -> str:
    """Return the geographic CRS that a projection is made from, or the CRS itself."""
    if (parsed := _parsed(text)).is_geographic:
        return text
    if (base := parsed.geodetic_crs) is None:
        raise WaygridError(f"the map's CRS cannot be used: {parsed.name} is not tied to the Earth")
    if parsed.is_bound:  # it says how to get to WGS 84, and so must its base
        bound = geo.library("pyproj").crs.BoundCRS
        base = bound(base, parsed.target_crs, parsed.coordinate_operation)
    return str(base.to_wkt())


def central_meridian(crs: Any) -> float:
    """Return the longitude at the middle of a projection, in the units of its `geographic` CRS."""
    parsed = _parsed(crs)
    parsed = parsed.source_crs if parsed.is_bound else parsed
    radians = parsed.geodetic_crs.axis_info[0].unit_conversion_factor
    for parameter in getattr(parsed.coordinate_operation, "params", ()):
        if parameter.name.lower().startswith(("longitude of", "lon_0")):
            return float(parameter.value * (parameter.unit_conversion_factor / radians))
    return 0.0


def vertical_axis(crs: Any) -> Any:
    """Return pyproj's description of a CRS's axis of height or depth, or None if it has none."""
    axes = _parsed_with_height(crs).axis_info
    return next((axis for axis in axes if axis.direction in ("up", "down")), None)


@contextmanager
def _offline() -> Iterator[None]:
    pyproj = geo.library("pyproj")
    was_enabled = pyproj.network.is_network_enabled()
    pyproj.network.set_network_enabled(False)
    try:
        yield
    except pyproj.exceptions.ProjError as error:
        raise WaygridError(f"the map's CRS cannot be used: {error}") from error
    finally:
        pyproj.network.set_network_enabled(was_enabled)


def _text(crs: Any) -> str:
    refuse_arrays(crs=crs)
    if not crs:
        raise WaygridError(
            "the map has no CRS to convert the points to: give a raster its CRS with --crs "
            "(crs= in Python), or give the points in the map's own coordinates"
        )
    return str(crs.to_wkt() if hasattr(crs, "to_wkt") else crs)


@_by_text
def _parsed_with_height(text: str) -> Any:
    return geo.library("pyproj").CRS.from_wkt(geo.read_crs(text).wkt)


@_by_text
def _parsed(text: str) -> Any:
    """Return the horizontal part of a CRS, which is all that places a cell."""
    crs = _parsed_with_height(text)
    return crs.to_2d() if len(crs.axis_info) > 2 else crs


@_by_text
def _transformer(source: str, target: str) -> Any:
    transformer = geo.library("pyproj").Transformer
    return transformer.from_crs(_parsed(source), _parsed(target), always_xy=True)
