"""Goes between cells and geometries: points, lines and polygons in world coordinates.

shapely holds the geometries, and rasterio's `features` module draws and traces them. On a map with
no placement, the centre of a cell is at its own (x, y).
"""

from __future__ import annotations

import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._geodesy import distortion, geo, reprojection, shapes
from .._geodesy.shapes import Geometries as Geometries
from ..errors import WaygridError
from ..placement import Placement
from .coordinates import Placed, cell_holding
from .other_crs import in_crs_of

CellArray = NDArray[np.int32]  # n x 2

CELL_CENTRES = Placement((1, 0, -0.5, 0, 1, -0.5))

# A line is widened by this many cells. One that passes exactly through a corner then touches all
# four cells there, and leaves no joint for a diagonal step to slip through.
_HAIR = 1e-3
_LONGEST_MOVE = 2  # in columns: a longer step is a link, or goes round the map's edge
_LEAP_SHARE = 0.25  # no projection that a map may have stretches a whole link by more than this


class Extent(NamedTuple):
    """The cells of a map that is not yet a grid."""

    width: int
    height: int
    placement: Placement | None


class Shapes(NamedTuple):
    """Some shapely geometries that share a CRS. It is None if they do not say."""

    geometries: Geometries
    crs: Any


def as_shapes(given: Any) -> list[Shapes] | None:
    """Read a geometry, a GeoDataFrame, `Features` or a list of them. None for other things."""
    if hasattr(given, "total_bounds"):
        return [Shapes(_array_of(given.geometry), getattr(given, "crs", None))]
    if hasattr(given, "__geo_interface__"):
        crs = getattr(given, "crs", None) or getattr(getattr(given, "placement", None), "crs", None)
        return [Shapes(_array_of(_geometries_in(given)), crs)]
    is_list = isinstance(given, (list, tuple)) or getattr(given, "dtype", None) == np.object_
    if not (is_list and len(given)):
        return None
    found: list[Shapes] = []
    for each in given:
        if (layers := as_shapes(each)) is None:
            return None
        found += layers
    # Geometries with no CRS stay together, as any of them may be off the map.
    if loose := [geometries for geometries, crs in found if crs is None]:
        return [Shapes(np.concatenate(loose), None), *(s for s in found if s.crs is not None)]
    return found


def as_cells_of(area: Placed, given: Any) -> Any:
    """Return the cells under geometries, or one cell for a point. Other things pass through."""
    if (layers := as_shapes(given)) is None:
        return given
    cells = all_cells_under(area, layers)
    return tuple(cells[0].tolist()) if len(cells) == 1 else cells


def all_cells_under(area: Placed, layers: list[Shapes], default_crs: Any = None) -> CellArray:
    """Return the `cells_under` each geometry that is not empty. There has to be one."""
    found = [
        cells_under(area, geometry, crs or default_crs)
        for geometries, crs in layers
        for geometry in geometries
        if not geometry.is_empty
    ]
    if not found:
        raise WaygridError("the geometry is empty")
    return np.concatenate(found)


def cells_under(area: Placed, geometry: Any, crs: Any = None) -> CellArray:
    """Return the cell of a point, those that a line touches, or those centred in a polygon.

    A polygon that is too small to hold a centre gets the cell that it is in.
    """
    shapely = geo.library("shapely")
    if shapely.get_dimensions(geometry) == 0:
        points = map(tuple, shapely.get_coordinates(geometry).tolist())
        return np.array(
            [cell_holding(_placement(area), area, point, crs) for point in points], np.int32
        )
    found = [np.empty((0, 2), np.int32)]
    for part in _on_lattice(area, np.array([geometry], object), crs):
        if geometry.geom_type.endswith("Polygon") and shapely.get_dimensions(part) < 2:
            continue  # a spike, which has no area
        # Only the part's own box is drawn, so that many small patches cost no more than one map.
        first = np.maximum(np.floor(part.bounds[:2]), 0).astype(np.int32)
        end = np.minimum(np.floor(part.bounds[2:]) + 1, (area.width, area.height)).astype(np.int32)
        is_line = shapely.get_dimensions(part) < 2
        rows, columns = np.nonzero(_draw([part], first, end, all_touched=is_line))
        found.append(np.column_stack([columns, rows]).astype(np.int32) + first)
    if len(cells := np.concatenate(found)):
        # Parts may share a cell, as the two halves of a line that was cut at a seam do.
        _, firsts = np.unique(cells @ np.array([1, area.width], np.int64), return_index=True)
        return cells[np.sort(firsts)]
    return cells_under(area, geometry.representative_point(), crs)


def footprints(area: Placed, geometries: Geometries, crs: Any = None) -> Geometries:
    """Return the parts that reach the map, in units of cells, ready for `touched_in`."""
    shapely = geo.library("shapely")
    parts = _on_lattice(area, geometries, crs)
    is_line = shapely.get_dimensions(parts) == 1
    parts[is_line] = shapely.buffer(parts[is_line], _HAIR, quad_segs=1)
    return parts


def touched_in(
    parts: Geometries, first: tuple[int, int], end: tuple[int, int]
) -> NDArray[np.bool_]:
    """Return a mask of the cells, from `first` up to `end`, that some `footprints` touch.

    A line has no diagonal joints.
    """
    low, high = np.hsplit(geo.library("shapely").bounds(parts), 2)
    return _draw(parts[((high >= first) & (low <= end)).all(axis=1)], first, end, all_touched=True)


def outlines(labels: NDArray[np.int32], placement: Placement | None) -> dict[int, Any]:
    """Return a MultiPolygon, along the cells' edges, for each label from 0 up in an array."""
    shapely, features = geo.library("shapely"), geo.library("rasterio.features")
    placement = _square(placement or CELL_CENTRES)
    polygons: dict[int, list[Any]] = {}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", geo.rasterio().errors.NotGeoreferencedWarning)
        for outline, label in features.shapes(labels, labels >= 0):
            polygons.setdefault(int(label), []).append(shapely.geometry.shape(outline))
    return {
        label: shapely.transform(
            shapely.MultiPolygon(parts), lambda lattice: placement.from_lattice(*lattice.T)
        )
        for label, parts in polygons.items()
    }


def line_through(cells: CellArray, placement: Placement | None) -> dict[str, Any]:
    """Return a path as a GeoJSON-like geometry, broken where it goes round the back of a globe."""
    placement = placement or CELL_CENTRES
    points = placement.to_world(cells)
    is_leap = np.abs(np.diff(points[:, 0])) > (placement.full_turn or np.inf) / 2
    if placement.crs and placement.surface in ("plane", "projection"):
        # Other projections show a seam only in that a long step on the map is short on the ground.
        steps = np.flatnonzero(np.abs(np.diff(cells[:, 0])) > _LONGEST_MOVE)
        if len(steps):
            a, b = (
                distortion.positions(placement, *(cells[i].T + 0.5)) for i in (steps, steps + 1)
            )
            on_map = np.linalg.norm(points[steps + 1] - points[steps], axis=1) * placement.unit_size
            is_leap[steps] = np.linalg.norm(b - a, axis=1) < on_map * _LEAP_SHARE
    # A line has at least two points, so a path of one cell has its point twice.
    lines = [
        [(x, y) for x, y in part.tolist()] * (2 if len(part) == 1 else 1)
        for part in np.split(points, np.flatnonzero(is_leap) + 1)
    ]
    if len(lines) == 1:
        return {"type": "LineString", "coordinates": lines[0]}
    return {"type": "MultiLineString", "coordinates": lines}


def _array_of(geometries: Any) -> Geometries:
    return np.array([each for each in geometries if each is not None], object)


def _geometries_in(given: Any) -> list[Any]:
    """Return the shapely geometries of anything that has a `__geo_interface__`."""
    shapely = geo.library("shapely")
    if isinstance(given, shapely.Geometry):
        return [given]
    described = given.__geo_interface__
    features = described["features"] if described["type"] == "FeatureCollection" else [described]
    found = (each["geometry"] if each["type"] == "Feature" else each for each in features)
    return [shapely.geometry.shape(each) for each in found if each]


def _placement(area: Placed) -> Placement:
    return area.placement or CELL_CENTRES


def _square(placement: Placement) -> Placement:
    if placement.stagger:
        raise WaygridError("lines and polygons need square cells, and this map's are staggered")
    return placement


def _on_lattice(area: Placed, geometries: Geometries, crs: Any) -> Geometries:
    """Return the single parts that reach the map, in units of cells from its top left corner."""
    shapely, placement = geo.library("shapely"), _square(_placement(area))
    parts = shapes.single_parts(geometries)
    if not np.isfinite(shapely.get_coordinates(parts)).all():
        raise WaygridError("a geometry has a coordinate that is not a finite number")
    parts = shapes.repaired(parts)
    if crs is not None and not reprojection.are_same(crs, placement.crs):
        parts = in_crs_of(placement, (area.width, area.height), parts, crs)
    if turn := placement.full_turn:
        parts = shapes.with_copies(parts, turn)
    parts = shapely.transform(parts, placement.to_lattice)
    left, top, right, bottom = shapely.bounds(parts).T
    on_map: Geometries = parts[
        (right >= 0) & (bottom >= 0) & (left < area.width) & (top < area.height)
    ]
    return on_map


def _draw(parts: Any, first: Any, end: Any, *, all_touched: bool) -> NDArray[np.bool_]:
    """Rasterise parts on the lattice, for the cells from `first` up to `end`."""
    rasterio, shape = geo.rasterio(), (int(end[1] - first[1]), int(end[0] - first[0]))
    if not len(parts):
        return np.zeros(shape, np.bool_)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
        drawn: NDArray[np.uint8] = geo.library("rasterio.features").rasterize(
            parts,
            shape,
            transform=rasterio.Affine.translation(*map(float, first)),
            all_touched=all_touched,
            dtype="uint8",
        )
    return drawn.view(np.bool_)
