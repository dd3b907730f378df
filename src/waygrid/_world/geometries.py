"""Goes between cells and geometries: points, lines and polygons in world coordinates.

Every call that takes a geometry for cells comes here, by way of _inputs/cells.py. A point is its
cell, a line has the cells that it touches, and a polygon those whose centres it holds. An edit
takes each cell that a polygon touches.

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
from ..errors import WaygridError, quote
from ..placement import Placement
from .coordinates import Placed, cell_holding
from .layers import Shapes as Shapes
from .layers import as_shapes as as_shapes
from .other_crs import in_crs_of

CellArray = NDArray[np.int32]  # n x 2

CELL_CENTRES = Placement((1, 0, -0.5, 0, 1, -0.5))

# A line is widened by this many cells. One that passes exactly through a corner then touches all
# four cells there, and leaves no joint for a diagonal step to slip through.
_HAIR = 1e-3
_TILE = 512  # in cells: a large shape is drawn in those squares of this side that it meets
_LONGEST_MOVE = 2  # in columns: a longer step is a link, or goes round the map's edge
_LEAP_SHARE = 0.25  # no projection that a map may have stretches a whole link by more than this


class Extent(NamedTuple):
    """The cells of a map that is not yet a grid."""

    width: int
    height: int
    placement: Placement | None

    @property
    def _volume(self) -> None:
        return None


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
        is_line = shapely.get_dimensions(part) < 2
        found.append(_cells_drawn([part], *_box_round(area, part), all_touched=is_line))
    if len(cells := np.concatenate(found)):
        # Parts may share a cell, as the two halves of a line that was cut at a seam do.
        _, firsts = np.unique(cells @ np.array([1, area.width], np.int64), return_index=True)
        return cells[np.sort(firsts)]
    return cells_under(area, geometry.representative_point(), crs)


def cells_marked(area: Placed, layers: list[Shapes], *, whole_outline: bool = False) -> CellArray:
    """Return the cells of a piece of ground, in reading order, in time that follows their number.

    Unlike `cells_under`, this lets some of the geometries miss the map, and leaves no diagonal
    joint in a line. With `whole_outline`, a polygon has every cell that it touches.
    """
    shapely, found = geo.library("shapely"), [np.empty((0, 2), np.int32)]
    for geometries, crs in layers:
        parts = shapes.single_parts(geometries)
        is_point = shapely.get_dimensions(parts) == 0
        found.append(_cells_holding(area, shapely.get_coordinates(parts[is_point]), crs))
        if is_point.all():
            continue
        parts = _on_lattice(area, parts[~is_point], crs)
        by_centres = (shapely.get_dimensions(parts) == 2) & (not whole_outline)
        found.append(_draw_by_tiles(area, _widened(parts[~by_centres]), all_touched=True))
        for polygon in parts[by_centres, np.newaxis]:
            cells = _draw_by_tiles(area, polygon, all_touched=False)
            if not len(cells):
                cells = _draw_by_tiles(area, shapely.point_on_surface(polygon), all_touched=False)
            found.append(cells)
    indices = np.sort(np.concatenate(found) @ np.array([1, area.width], np.int64))
    for geometries, _ in () if len(indices) else layers:
        if len(points := shapely.get_coordinates(geometries)):
            first = tuple(points[0].tolist())
            raise WaygridError(
                f"no geometry is on the map (one is at {quote(first)}): without a CRS of its own, "
                "a geometry is in the map's world coordinates, if it has any"
            )
    rows, columns = np.divmod(indices[np.diff(indices, prepend=-1) > 0], area.width)
    return np.stack([columns, rows], axis=1, dtype=np.int32)


def footprints(area: Placed, geometries: Geometries, crs: Any = None) -> Geometries:
    """Return the parts that reach the map, in units of cells, ready for `touched_in`."""
    return _widened(_on_lattice(area, geometries, crs))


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
    """Return a path as a GeoJSON-like geometry, broken where it goes round the back of a globe.
    A voxel keeps its z."""
    placement = placement or CELL_CENTRES
    points = np.hstack([placement.to_world(cells[:, :2]), cells[:, 2:]])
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
        list(map(tuple, part.tolist())) * (2 if len(part) == 1 else 1)
        for part in np.split(points, np.flatnonzero(is_leap) + 1)
    ]
    if len(lines) == 1:
        return {"type": "LineString", "coordinates": lines[0]}
    return {"type": "MultiLineString", "coordinates": lines}


def _cells_holding(area: Placed, points: NDArray[np.float64], crs: Any) -> CellArray:
    """Return the cells of those points that are on the map."""
    _check_finite(points)
    placement = _placement(area)
    if crs is not None and len(points):
        points = reprojection.convert(points, crs, placement.crs)
    cells = placement.to_cells(points, area.width)
    return cells[((cells >= 0) & (cells < (area.width, area.height))).all(axis=1)].astype(np.int32)


def _check_finite(points: NDArray[np.float64]) -> None:
    if not np.isfinite(points).all():
        raise WaygridError("a geometry has a coordinate that is not a finite number")


def _widened(parts: Geometries) -> Geometries:
    shapely = geo.library("shapely")
    is_line = shapely.get_dimensions(parts) == 1
    parts[is_line] = shapely.buffer(parts[is_line], _HAIR, quad_segs=1)
    return parts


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
    _check_finite(shapely.get_coordinates(parts))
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


def _box_round(area: Placed, parts: Any) -> tuple[CellArray, CellArray]:
    """Return the first cell of the map that parts on the lattice may touch, and the end."""
    low, high = np.floor(geo.library("shapely").total_bounds(parts)).reshape(2, 2)
    first, end = np.clip([low, high + 1], 0, (area.width, area.height)).astype(np.int32)
    return first, end


def _draw_by_tiles(area: Placed, parts: Geometries, *, all_touched: bool) -> CellArray:
    """Return the cells of some parts. The box round a long line could be the whole map."""
    shapely, found = geo.library("shapely"), [np.empty((0, 2), np.int32)]
    if not len(parts):
        return found[0]
    first, end = _box_round(area, parts)
    if (end - first).max() <= _TILE:
        return _cells_drawn(parts, first, end, all_touched=all_touched)
    corners = np.mgrid[first[0] : end[0] : _TILE, first[1] : end[1] : _TILE].reshape(2, -1).T
    # A box reaches a cell past its tile, so that the edges where parts are cut are not drawn.
    boxes = np.hstack([corners - 1, corners + _TILE + 1])
    tiles, met = shapely.STRtree(parts).query(shapely.box(*boxes.T), "intersects")
    tiles, firsts = np.unique(tiles, return_index=True)
    for tile, those in zip(tiles, np.split(met, firsts[1:]), strict=False):
        pieces, corner = shapes.clipped(parts[those], tuple(boxes[tile])), corners[tile]
        found.append(
            _cells_drawn(pieces, corner, np.minimum(corner + _TILE, end), all_touched=all_touched)
        )
    return np.concatenate(found)


def _cells_drawn(parts: Any, first: Any, end: Any, *, all_touched: bool) -> CellArray:
    rows, columns = np.nonzero(_draw(parts, first, end, all_touched=all_touched))
    cells: CellArray = (np.column_stack([columns, rows]) + first).astype(np.int32)
    return cells


def _draw(parts: Any, first: Any, end: Any, *, all_touched: bool) -> NDArray[np.bool_]:
    """Rasterise parts on the lattice, for the cells from `first` up to `end`."""
    rasterio, shape = geo.rasterio(), (int(end[1] - first[1]), int(end[0] - first[0]))
    if not (len(parts) and all(shape)):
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
