"""Converts lines and polygons from one CRS to another. pyproj converts only their vertices.

An edge that is straight in one CRS bends in another, so it gets more vertices. A CRS may also have
a *seam*, the meridian along which it cuts the Earth open, and there a shape has to be cut too. So
every shape passes through longitude and latitude, where a seam is the side of a box.
"""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import WaygridError
from . import geo, reprojection
from .reprojection import Box

Geometries = NDArray[np.object_]  # of shapely geometries
Points = NDArray[np.float64]
Indices = NDArray[np.intp]

_MAX_SPLITS = 16  # of an edge into three. One that passes through a pole would never be done.
_INSIDE_SEAM = 1e-9  # in degrees: enough to tell PROJ which side of the seam a vertex is on
_AT_POLE = 1e-6  # in degrees: a vertex this near to a pole is on it, as GDAL would write it


def single_parts(geometries: Geometries) -> Geometries:
    """Take apart collections and multi-part geometries, and leave out those that are empty."""
    return _exploded(geometries, np.arange(len(geometries)))[0]


def repaired(parts: Geometries) -> Geometries:
    """Return single parts with each polygon that crosses itself made into some that do not."""
    return single_parts(_made_valid(parts))


def clipped(parts: Geometries, box: Box) -> Geometries:
    """Return what is inside a box of some valid single parts. None drops to a lower dimension."""
    shapely = geo.library("shapely")
    low, high = np.hsplit(shapely.bounds(parts).reshape(-1, 4), 2)
    is_inside = ((low >= box[:2]) & (high <= box[2:])).all(axis=1)
    crossing = parts[~is_inside & ((high >= box[:2]) & (low <= box[2:])).all(axis=1)]
    kept, dimensions = [parts[is_inside]], shapely.get_dimensions(crossing)
    for dimension in np.unique(dimensions):
        cut = shapely.intersection(crossing[dimensions == dimension], shapely.box(*box))
        pieces = single_parts(cut)
        kept.append(pieces[shapely.get_dimensions(pieces) == dimension])
    return np.concatenate(kept)


def with_copies(parts: Geometries, turn: float) -> Geometries:
    """Add a copy to the east and one to the west, as longitudes may start at -180 or at 0."""
    return np.concatenate([parts, _shifted(parts, turn), _shifted(parts, -turn)])


def cut_line(points: Points, west: float = -180, turn: float = 360) -> list[list[list[float]]]:
    """Split a line, whose longitudes run one turn from `west`, where it crosses the seam."""
    walk = points.tolist()
    lines = [walk[:1]] if walk else []
    for (x0, y0), (x1, y1) in pairwise(walk):
        if abs(x1 - x0) > turn / 2:
            leaves, returns = (west + turn, west) if x0 > x1 else (west, west + turn)
            y = y0 + (y1 - y0) * (leaves - x0) / (x1 + leaves - returns - x0 or 1)
            lines[-1].append([float(leaves), y])
            lines.append([[float(returns), y]])
        lines[-1].append([x1, y1])
    return lines


def in_degrees(
    geometries: Geometries, source: Any, target: Any, west: float, tolerance: float
) -> tuple[Geometries, Indices]:
    """Convert valid geometries to a CRS of longitude and latitude, and cut them at its seam.

    Args:
        geometries: Points, lines and polygons.
        source: Their CRS.
        target: A geographic CRS.
        west: The longitude of the seam. All the results are within one turn to the east of it.
        tolerance: How far, in metres, an edge may stray from where it lies in the source's CRS.

    Returns:
        The single parts that they become, in order, and the index of each one's geometry.
    """
    shapely, turn = geo.library("shapely"), full_turn(target)
    parts, rows = _exploded(geometries, np.arange(len(geometries)))
    if geo.read_crs(source).surface == "ellipsoid":
        pole = full_turn(source) / 4
        earth = shapely.box(-8 * pole, -pole, 8 * pole, pole)
        is_over = ~shapely.covers(earth, parts)  # as a row of cells that is centred on a pole is
        parts[is_over] = shapely.intersection(parts[is_over], earth)
        parts, rows = _exploded(parts, rows)
        is_long = shapely.length(parts) > pole  # on the ground, an edge along a pole is not
        parts[is_long] = shapely.segmentize(parts[is_long], pole)

    def convert(points: Points) -> Points:
        converted = reprojection.convert(points, source, target)
        is_outside = (converted[:, 0] < west) | (converted[:, 0] > west + turn)
        converted[is_outside, 0] = (converted[is_outside, 0] - west) % turn + west
        is_pole = np.abs(np.abs(converted[:, 1]) - turn / 4) < _AT_POLE
        converted[is_pole, 1] = np.copysign(turn / 4, converted[is_pole, 1])
        return converted

    def deviation(a: Points, b: Points, between: Points, share: float) -> Points:
        width = _wrapped_angles(b[:, 0] - a[:, 0], turn)
        east = _wrapped_angles(between[:, 0] - a[:, 0] - share * width, turn)
        north = between[:, 1] - a[:, 1] - share * (b - a)[:, 1]
        parallel = np.cos(between[:, 1] / turn * math.tau)
        metres: Points = np.hypot(east * parallel, north) * math.tau * geo.WGS84[0] / turn
        return metres

    converted = _converted(parts, convert, deviation, tolerance)
    paths, owners = _paths(converted)
    points, path_of = shapely.get_coordinates(paths, return_index=True)
    leaps = (np.abs(np.diff(points[:, 0])) > turn / 2) & (np.diff(path_of) == 0)
    for part in np.unique(owners[path_of[1:][leaps]]):
        if shapely.get_dimensions(parts[part]) == 1:
            lines = cut_line(shapely.get_coordinates(converted[part]), west, turn)
            converted[part] = shapely.MultiLineString([a for a in lines if a.count(a[0]) < len(a)])
        else:
            rings = map(shapely.get_rings, (parts[part], converted[part]))
            shell, *holes = (
                _enclosed(ring, _nearest_pole(own, source, target), west, turn)
                for own, ring in zip(*rings, strict=True)
            )
            converted[part] = shell.difference(shapely.union_all(holes)) if holes else shell
    converted, rows = _exploded(converted, rows)
    return _exploded(_made_valid(converted), rows)


def projected(parts: Geometries, source: Any, target: Any, tolerance: float) -> Geometries:
    """Convert single parts in longitude and latitude, which keep off the seam, to a projection.

    The tolerance is in the projection's units.
    """

    def deviation(a: Points, b: Points, between: Points, share: float) -> Points:
        distances: Points = np.linalg.norm(between - a - share * (b - a), axis=1)
        return distances

    def convert(points: Points) -> Points:
        return reprojection.convert(points, source, target)

    return single_parts(_converted(parts, convert, deviation, tolerance))


def between_seams(crs: Any) -> tuple[float, float]:
    """Return the least and the greatest longitude that a projection puts on its own side."""
    degrees, middle = reprojection.geographic(crs), reprojection.central_meridian(crs)
    half = full_turn(degrees) / 2
    west, east = middle - half + _INSIDE_SEAM, middle + half - _INSIDE_SEAM
    a, b = reprojection.convert(np.array([(west, half / 4), (east, half / 4)]), degrees, crs)
    # In a polar projection the two sides meet, and a gap would lose the cells centred on it.
    return (middle - half, middle + half) if np.allclose(a, b, rtol=0, atol=1) else (west, east)


def full_turn(crs: Any) -> float:
    """Return 360 degrees in the units of a geographic CRS."""
    return round(360 / geo.read_crs(crs).unit_size, 6)


def _exploded(geometries: Geometries, rows: Indices) -> tuple[Geometries, Indices]:
    """Return the `single_parts`, each with the row of the geometry that it came from."""
    shapely = geo.library("shapely")
    while (shapely.get_type_id(geometries) >= shapely.GeometryType.MULTIPOINT).any():
        geometries, owners = shapely.get_parts(geometries, return_index=True)
        rows = rows[owners]
    kept = np.flatnonzero(shapely.get_num_coordinates(geometries))
    return geometries[kept], rows[kept]


def _made_valid(parts: Geometries) -> Geometries:
    shapely, parts = geo.library("shapely"), parts.copy()
    is_broken = (shapely.get_dimensions(parts) == 2) & ~shapely.is_valid(parts)
    parts[is_broken] = shapely.make_valid(parts[is_broken])
    return parts


def _shifted(geometries: Any, east: float) -> Any:
    return geo.library("shapely").transform(geometries, lambda xy: xy + np.array([east, 0]))


def _wrapped_angles(angles: Points, turn: float) -> Points:
    """Return the same angles, within half a turn of 0."""
    return (angles + turn / 2) % turn - turn / 2


def _paths(parts: Geometries) -> tuple[Geometries, Indices]:
    """Return the points, the lines and the polygons' rings, with the part that each belongs to."""
    shapely = geo.library("shapely")
    rings, owners = shapely.get_rings(parts, return_index=True)
    others = np.flatnonzero(shapely.get_dimensions(parts) < 2)
    return np.concatenate([rings, parts[others]]), np.concatenate([owners, others])


@np.errstate(invalid="ignore")  # a point that a CRS does not cover is infinite
def _converted(
    parts: Geometries,
    convert: Callable[[Points], Points],
    deviation: Callable[[Points, Points, Points, float], Points],
    tolerance: float,
) -> Geometries:
    """Convert each vertex, and split each edge in three until it follows its true course.

    `deviation(a, b, between, share)` is how far a point is from that share of the way from a to
    b. A part that the new CRS does not cover at all becomes None.
    """
    shapely = geo.library("shapely")
    paths, owners = _paths(parts)
    given, path_of = shapely.get_coordinates(paths, return_index=True)
    points, edges = convert(given), np.flatnonzero(np.diff(path_of) == 0)
    for _ in range(_MAX_SPLITS):
        shares = np.tile([1 / 3, 2 / 3], len(edges))
        starts = np.repeat(edges, 2)
        thirds = given[starts] + shares[:, np.newaxis] * (given[starts + 1] - given[starts])
        new, a, b = convert(thirds), points[edges], points[edges + 1]
        errors = deviation(a, b, new[::2], 1 / 3), deviation(a, b, new[1::2], 2 / 3)
        is_bent = np.maximum(*errors) > tolerance
        is_bent &= np.isfinite(np.hstack([a, b, new[::2], new[1::2]])).all(axis=1)
        if not is_bent.any():
            break
        kept = np.repeat(is_bent, 2)
        at = starts[kept] + 1
        given, points = np.insert(given, at, thirds[kept], 0), np.insert(points, at, new[kept], 0)
        path_of = np.insert(path_of, at, path_of[at])
        firsts = edges[is_bent] + 2 * np.arange(is_bent.sum())
        edges = (firsts[:, np.newaxis] + np.arange(3)).ravel()

    part_of, is_finite = owners[path_of], np.isfinite(points).all(axis=1)
    if np.isin(part_of[~is_finite], part_of[is_finite]).any():
        raise WaygridError("a geometry leaves the part of the Earth that a CRS covers")
    points[~is_finite] = 0
    kinds, converted = shapely.get_dimensions(parts)[part_of], np.empty(len(parts), object)
    converted[part_of[kinds == 0]] = shapely.points(points[kinds == 0])
    if (is_line := kinds == 1).any():
        shapely.linestrings(points[is_line], indices=part_of[is_line], out=converted)
    if (is_ring := kinds == 2).any():
        rings = shapely.linearrings(points[is_ring], indices=path_of[is_ring])
        shapely.polygons(rings, indices=owners[: len(rings)], out=converted)
    converted[part_of[~is_finite]] = None
    return converted


def _nearest_pole(ring: Any, source: Any, target: Any) -> float:
    """Return the latitude of the pole that a ring in the source's CRS holds, or is nearer to."""
    shapely, pole = geo.library("shapely"), full_turn(target) / 4
    poles = reprojection.convert(np.array([(0, pole), (0, -pole)]), target, source)
    north, south = (
        shapely.Polygon(ring).distance(shapely.Point(at)) if np.isfinite(at).all() else math.inf
        for at in poles
    )
    return pole if north <= south else -pole


def _enclosed(ring: Any, pole: float, west: float, turn: float) -> Any:
    """Return the area inside a ring of longitudes and latitudes, as pieces between the seams."""
    shapely = geo.library("shapely")
    points = shapely.get_coordinates(ring)
    points[1:, 0] -= turn * np.cumsum(np.round(np.diff(points[:, 0]) / turn))
    reach = math.ceil(np.ptp(points[:, 0]) / turn) + 1
    if winding := round((points[-1, 0] - points[0, 0]) / turn) * turn:
        # A ring round a pole is an endless wave here, and the area is between that and the pole.
        wave = np.vstack(
            [points[:-1] + np.array([n * winding, 0]) for n in range(-reach, reach + 1)]
        )
        areas = [shapely.Polygon([*wave, (wave[-1, 0], pole), (wave[0, 0], pole)])]
    else:
        areas = [_shifted(shapely.Polygon(points), n * turn) for n in range(-reach, reach + 1)]
    pieces = clipped(repaired(np.array(areas, object)), (west, -turn / 4, west + turn, turn / 4))
    area = shapely.union_all(pieces[shapely.get_dimensions(pieces) == 2])
    # No edge may be so long that a reader takes it to go the other way round.
    return shapely.segmentize(area, turn / 4)
