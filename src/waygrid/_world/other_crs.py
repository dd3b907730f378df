"""Brings geometries from another CRS into a map's, as far as they are near the map.

What is far away is cut off first, as a projection that was made for one area gives nonsense in
another. Nothing here is rasterised: `geometries` does that.
"""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from .._geodesy import geo, reprojection, shapes
from .._geodesy.reprojection import Box
from .._geodesy.shapes import Geometries, Points
from ..placement import Placement

_TOLERANCE = 1e-3  # in cells: how far an edge may stray from its true course
_MARGIN = 0.1  # the share of the map's size by which the box for clipping exceeds it
_SAMPLES = 33  # along each side of the map
_LOCAL = 2e6  # in metres: a map of this size has a true box in any projection that covers it
_SHORT_OF_POLE = 0.999  # of the way there: Mercator, for one, puts the pole itself at infinity


def tolerance_in_metres(placement: Placement) -> float:
    """Return how far on the ground a converted edge may stray, for it to pass the same cells."""
    return _TOLERANCE * _cell_side(placement) * _metres_in_unit(placement)


def in_crs_of(placement: Placement, size: tuple[int, int], parts: Geometries, crs: Any) -> Any:
    """Convert valid single parts, which are in `crs`, for a map of this width and height."""
    if near := _box_in_projection(placement, size, geo.read_crs(crs).wkt):
        parts = shapes.clipped(parts, near)
    degrees, (west, box) = reprojection.geographic(placement.crs), _in_degrees(placement, size)
    parts, _ = shapes.in_degrees(parts, crs, degrees, west, tolerance_in_metres(placement))
    if box is None:
        return _past_poles(parts, shapes.full_turn(degrees) / 4)
    tolerance = _TOLERANCE * _cell_side(placement)
    return shapes.projected(shapes.clipped(parts, box), degrees, placement.crs, tolerance)


def _samples(placement: Placement, size: tuple[int, int]) -> Points:
    lattice = np.meshgrid(*(np.linspace(0, side, _SAMPLES) for side in size))
    return placement.from_lattice(*lattice).reshape(-1, 2)


@lru_cache(16)  # sites are converted one at a time
def _box_in_projection(placement: Placement, size: tuple[int, int], crs: str) -> Box | None:
    """Return a box round the map in another CRS, if that is projected and the map has one there."""
    samples = _samples(placement, size)
    is_local = np.ptp(samples, axis=0).max() * _metres_in_unit(placement) < _LOCAL
    if not is_local or geo.read_crs(crs).surface == "ellipsoid":
        return None
    there = reprojection.convert(samples, placement.crs, crs)
    return _box_round(there) if np.isfinite(there).all() else None


@lru_cache(16)
def _in_degrees(placement: Placement, size: tuple[int, int]) -> tuple[float, Box | None]:
    """Return the longitude at which to cut geometries and, if the map is projected, its box."""
    samples = _samples(placement, size)
    if geo.read_crs(placement.crs).surface == "ellipsoid":
        middle = float(samples[:, 0].min() + samples[:, 0].max()) / 2
        return middle - shapes.full_turn(placement.crs) / 2, None
    west, east = shapes.between_seams(placement.crs)
    return west, _box_in_degrees(samples, placement.crs, west, east)


def _past_poles(parts: Geometries, pole: float) -> Any:
    """Stretch what reaches a pole a little past it, to hold cells that are centred there."""
    shapely, parts = geo.library("shapely"), parts.copy()
    is_area = shapely.get_dimensions(parts) == 2
    parts[is_area] = shapely.transform(
        parts[is_area], lambda xy: np.where(np.abs(xy[:, 1:]) == pole, xy * (1, 1 + 1e-7), xy)
    )
    return parts


def _box_in_degrees(samples: Points, crs: Any, west: float, east: float) -> Box:
    """Return the longitudes and latitudes round a projected map, within the projection's seams."""
    degrees, turn = reprojection.geographic(crs), round(east - west)
    points = reprojection.convert(samples, crs, degrees)
    points = points[np.isfinite(points).all(axis=1)]
    if not len(points):
        return west, 0, west, 0
    points[:, 0] = (points[:, 0] - west) % turn + west
    left, bottom, right, top = _box_round(points)
    pole, own = shapes.full_turn(degrees) / 4, _box_round(samples)
    poles = reprojection.convert(np.array([(0, -pole), (0, pole)]), degrees, crs)
    has_south, has_north = map(all, (poles >= own[:2]) & (poles <= own[2:]))
    if has_south or has_north:
        left, right = west, east
    return (
        max(left, west),
        -pole if has_south else max(bottom, min(-pole * _SHORT_OF_POLE, points[:, 1].min())),
        min(right, east),
        pole if has_north else min(top, max(pole * _SHORT_OF_POLE, points[:, 1].max())),
    )


def _box_round(points: Points) -> Box:
    low, high = points.min(axis=0), points.max(axis=0)
    margin = _MARGIN * (high - low).max()
    return (*(low - margin).tolist(), *(high + margin).tolist())


def _cell_side(placement: Placement) -> float:
    a, b, _, d, e, _ = placement.transform
    return min(math.hypot(a, d), math.hypot(b, e))


def _metres_in_unit(placement: Placement) -> float:
    crs = geo.read_crs(placement.crs)
    return crs.unit_size * (math.radians(crs.ellipsoid[0]) if crs.surface == "ellipsoid" else 1)
