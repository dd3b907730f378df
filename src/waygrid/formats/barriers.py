"""Prices the cells that a vector file's shapes touch: the option barriers, and the flag --burn."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from .._geodesy import geo
from .._geodesy.reprojection import LONLAT
from .._inputs.costs import WALL, Costs
from .._world import geometries
from .._world.coordinates import crs_on
from .._world.geometries import Extent, Geometries, Shapes
from ..errors import WaygridError, quote
from ..grid import Grid
from ..placement import Placement
from . import vectors
from .files import naming
from .request import Request

_INSIDE = 1e-9  # in cells: the map's right and bottom edges belong to no cell of it


def add_barriers(request: Request, costs: Costs, placement: Placement | None) -> None:
    """Write the barriers into the costs, as walls."""
    if request.barriers is None:
        return
    area = Extent(costs.shape[1], costs.shape[0], placement)
    for parts in barrier_footprints(request, area):
        costs[geometries.touched_in(parts, (0, 0), (area.width, area.height))] = WALL


def burn(request: Request, grid: Grid) -> None:
    """Give each of the request's `burns` its cost, in order."""
    for layer, _, cost in burn_layers(request, Extent(grid.width, grid.height, grid.placement)):
        grid[layer.as_one()] = cost


def burn_layers(request: Request, area: Extent) -> Iterator[tuple[Shapes, Geometries, float]]:
    """Yield each layer to burn that reaches the map, with its footprints and its cost."""
    for file, cost in request.burns:
        for name, layer in _layers(request, file, area):
            with naming(Path(file)):
                parts = geometries.footprints(area, *layer)
            if _reach(parts, area):
                yield layer, parts, cost
            else:
                _check_was_cut_away("shape", name, layer, _whole_raster(request, area))


def barrier_footprints(request: Request, area: Extent) -> Iterator[Geometries]:
    """Yield each layer of barriers in units of cells, so that any window of it can be drawn."""
    for name, layer in () if request.barriers is None else _layers(request, request.barriers, area):
        parts = geometries.footprints(area, *layer)
        if not _reach(parts, area):
            _check_was_cut_away("barrier", name, layer, _whole_raster(request, area))
        yield parts


def _reach(parts: Geometries, area: Extent) -> bool:
    shapely = geo.library("shapely")
    cells = shapely.box(0, 0, area.width - _INSIDE, area.height - _INSIDE)
    return bool(shapely.intersects(cells, parts).any())


def _layers(request: Request, given: Any, area: Extent) -> Iterator[tuple[str | None, Shapes]]:
    """Yield each layer, with the name of its file if it has one."""
    if isinstance(given, (str, os.PathLike)):
        name, layer_name = vectors.split_layer(os.fspath(given))
        layer = vectors.read(request, request.named_file(name), layer_name)
        yield os.fspath(given), Shapes(layer.geometries, crs_on(area, layer.crs))
    elif (layers := geometries.as_shapes(given)) is not None:
        yield from ((None, Shapes(shapes, crs_on(area, crs))) for shapes, crs in layers)
    elif isinstance(given, (list, tuple)):
        for each in given:
            yield from _layers(request, each, area)
    else:
        raise WaygridError(
            f"barriers must be a vector file, shapely geometries or a list, not {quote(given)}"
        )


def _whole_raster(request: Request, window: Extent) -> Extent:
    """Return the raster that the option bounds took a window from."""
    if request.whole is None:
        return window
    (x, y, width, height), placement = request.whole, window.placement or geometries.CELL_CENTRES
    a, b, _, d, e, _ = placement.transform
    c, f = placement.from_lattice(np.array(-x, float), np.array(-y, float)).tolist()
    return Extent(width, height, replace(placement, transform=(a, b, c, d, e, f)))


def _check_was_cut_away(noun: str, file: str | None, layer: Shapes, raster: Extent) -> None:
    """Refuse shapes that miss the whole raster, as they are likely in other coordinates."""
    shapely = geo.library("shapely")
    points, where = shapely.get_coordinates(layer.geometries), f" in {file}" if file else ""
    if not len(points):
        if file:
            raise WaygridError(f"there is no {noun}{where}: it has no geometries")
        return

    def fits(crs: Any, axes: slice = slice(None)) -> bool:
        given = shapely.transform(layer.geometries, lambda xy: xy[:, axes])
        return _reach(geometries.footprints(raster, given, crs), raster)

    if fits(layer.crs):
        return
    has_crs = raster.placement is not None and raster.placement.crs is not None
    may_be_degrees = has_crs and layer.crs is None and (abs(points) <= 360).all()
    if may_be_degrees and fits(LONLAT):
        advice = (
            "they would fit as longitude and latitude: "
            "give them in a file or a GeoDataFrame that has that CRS"
        )
    elif fits(LONLAT if may_be_degrees else layer.crs, slice(None, None, -1)):
        advice = "they would fit with x and y swapped: give the longitude or the easting first"
    elif layer.crs is None:
        advice = f"{'they have' if has_crs else 'the map has'} no CRS to convert by"
    else:
        advice = "so none changes it: check their CRS, or leave them out"
    first = quote(tuple(points[0].tolist()))
    raise WaygridError(f"no {noun}{where} is on the map (one is at {first}), and {advice}")
