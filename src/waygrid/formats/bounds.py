"""The option bounds: reads a box or a geometry, and finds the cells of a raster under it."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from .._geodesy import geo, reprojection
from .._geodesy.reprojection import Box
from .._inputs.scalars import finite_numbers
from .._world.geometries import as_shapes
from ..errors import WaygridError, quote
from ..placement import Placement
from .numerals import number


class BoundsInCrs(NamedTuple):
    """Bounds in a CRS of their own. The names are those that a GeoDataFrame has for the same."""

    total_bounds: Any
    crs: Any


def overlap(
    bounds: Any,
    transform: Sequence[float] | None,
    crs: Any,
    size: tuple[int, int],
    period: int | None,
) -> tuple[int, ...]:
    """Return the x, y, width and height of the cells of a raster that the bounds overlap.

    `period` is the number of its columns in 360 degrees, if it spans them.
    """
    box, lattice = _box_in(crs, bounds), Placement(transform or (1, 0, 0, 0, 1, 0))

    def window(left: float, bottom: float, right: float, top: float) -> tuple[int, ...] | None:
        points = np.array([(left, bottom), (left, top), (right, bottom), (right, top)])
        corners = lattice.to_lattice(points)
        first = np.floor(corners.min(axis=0))
        end = np.maximum(np.ceil(corners.max(axis=0)), first + 1)
        first, end = np.maximum(first, 0), np.minimum(end, size)
        return tuple(map(int, (*first, *(end - first)))) if (first < end).all() else None

    outline = lattice.from_lattice(*np.array([(0, 0), (size[0], 0), (0, size[1]), size], float).T)
    left, bottom, right, top = box
    turns = [0]
    if crs and geo.read_crs(crs).units == "degrees":
        turns = _turns(left, right, outline[:, 0].min(), outline[:, 0].max())
    parts = [part for turn in turns if (part := window(left + turn, bottom, right + turn, top))]
    if len(parts) > 1:
        if not period:
            raise WaygridError(
                f"the bounds {quote(box)} take in both edges of the raster, which do not meet"
            )
        (west_x, _, west_width, _), (x, y, _, height) = min(parts), max(parts)
        return x, y, min(west_x + west_width + period - x, period), height
    if not parts:
        whole = ", ".join(f"{n:.10g}" for n in (*outline.min(axis=0), *outline.max(axis=0)))
        raise WaygridError(
            f"the bounds {quote(box)} miss the raster, whose own are ({whole}): "
            "give left, bottom, right, top in its CRS, or add --lonlat on the command line"
        )
    return parts[0]


def _turns(left: float, right: float, west: float, east: float) -> list[int]:
    """Return what to add to the longitudes of some bounds, to try them on a raster.

    One may count from -180 to 180 and the other from 0 to 360.
    """
    turns = [0, -360, 360]
    for turn in turns:
        is_inside = west <= left + turn and right + turn <= east
        if is_inside or (left + turn <= west and east <= right + turn):
            return [turn]
    return turns


def _box_in(crs: Any, bounds: Any) -> Box:
    """Return the option bounds in a CRS. Across the antimeridian, its right is over 180."""
    if not hasattr(bounds, "total_bounds") and (layers := as_shapes(bounds)) is not None:
        shapely = geo.library("shapely")
        given = [
            BoundsInCrs(shapely.total_bounds(shapes), own)
            for shapes, own in layers
            if not shapely.is_empty(shapes).all()
        ]
        if not given:
            raise WaygridError(f"the bounds are empty: {quote(bounds)}")
        boxes = np.array([_box_in(crs, each) for each in given])
        return (*boxes[:, :2].min(axis=0).tolist(), *boxes[:, 2:].max(axis=0).tolist())
    own = getattr(bounds, "crs", None)
    is_in_degrees = bool(own or crs) and geo.read_crs(own or crs).units == "degrees"
    box = _as_box(bounds, is_in_degrees=is_in_degrees)
    return reprojection.convert_box(box, own, crs) if own else box


def _as_box(bounds: Any, *, is_in_degrees: bool) -> Box:
    """Read four numbers, the same as text, or a geometry or GeoDataFrame that has bounds."""
    given = getattr(bounds, "total_bounds", getattr(bounds, "bounds", bounds))
    numbers = None
    if isinstance(given, str):
        text = given.strip("()[] ")
        separator = r"\s*;\s*" if ";" in text else r"\s*,\s*" if text.count(",") == 3 else r"\s+"
        numbers = finite_numbers(map(number, re.split(separator, text)))
    elif isinstance(given, (tuple, list, np.ndarray)):
        numbers = finite_numbers(given)
    if numbers and len(numbers) == 4:
        left, bottom, right, top = numbers
        # As in GeoJSON, a box across the antimeridian has its greater longitude first. One that
        # would take in half the globe is more likely to have its sides the wrong way round.
        if is_in_degrees and left - right > 180:
            right += 360
        if left <= right and bottom <= top:
            return left, bottom, right, top
    raise WaygridError(
        f"bounds must be left, bottom, right, top, with the lesser ones first, not {quote(given)}"
    )
