"""Writes the results of the GIS analyses: arrays, allocations, networks and polygons."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._geodesy import geo
from ..errors import WaygridError
from ..gis import Allocation, Features, Network
from ..gis.allocation import NO_SITE
from ..gis.areas import as_surface
from ..grid import Grid
from ..render import analyses, words
from ..render.picture import check_fits, grid_of
from ..route import Route
from . import gis, tables, vectors


def write_array(array: NDArray[Any], grid: Grid | None, path: Path) -> None:
    """Write an array that has a value for each cell of a grid, such as a corridor."""
    if grid is None:
        raise WaygridError("give the grid that this array belongs to, as grid=")
    values = as_surface(array, grid)
    if path.suffix.lower() == ".png":
        analyses.surface(grid, values, "The value of each cell").save(path, "PNG")
    else:
        gis.write_values(values, grid.placement, path)


def write_allocation(allocation: Allocation, grid: Grid | None, path: Path) -> None:
    suffix, field = path.suffix.lower(), allocation.field
    if suffix == ".png":
        caption = f"The cheapest of {words.counted(len(allocation.names), 'site')} for each cell"
        sources = np.array(field.sources, np.int32)
        analyses.areas(grid_of(field, grid), allocation.labels, sources, caption).save(path, "PNG")
    elif suffix in (".geojson", ".gpkg"):
        vectors.write(allocation.features(), path)
    else:
        gis.write_values(allocation.labels, field.placement, path, NO_SITE)


def write_network(network: Network, grid: Grid | None, path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix == ".png":
        routes = list(network.values())
        grid = grid_of(routes[0], grid)
        check_fits(np.concatenate([route.array for route in routes]), grid)
        found = words.counted(sum(map(bool, routes)), "route")
        caption = f"{found} between {len(network.sites):,} sites"
        paths = (route.array for route in routes)
        analyses.network(grid, paths, network.sites, caption).save(path, "PNG")
    elif suffix == ".csv":
        tables.write_columns(network.summary(), path)
    else:
        vectors.write(network.features(), path)


def write_route(route: Route, path: Path) -> None:
    """Write a route as a GeoPackage, with the attributes that its GeoJSON has."""
    result = tables.as_dict(route)
    columns = {name: [result[name]] for name in ("status", "cost", "steps")}
    line = geo.library("shapely").geometry.shape(route)
    vectors.write(Features([line], columns, route.placement), path)
