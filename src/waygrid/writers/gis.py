"""Writes results for GIS programs: a route as GeoJSON (RFC 7946), and an array as a GeoTIFF."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._geodesy import geo, reprojection, shapes
from .._geodesy.geo import NODATA
from ..errors import WaygridError
from ..placement import Placement, Points
from ..route import Route
from . import tables

DEGREE_DECIMALS = 9  # about 0.1 mm on the ground
NO_CRS = (
    "GeoJSON is in longitude and latitude, and this map has no CRS: write another kind of file, "
    "such as .gpkg, or give a raster its CRS with --crs (crs= in Python)"
)


def write_geojson(route: Route, path: Path) -> None:
    """Write a route as one feature, in longitude and latitude, with its status and cost."""
    points = _longitudes_and_latitudes(route)
    # A GeoJSON line has at least two points, so a route of one cell has its point twice.
    lines = shapes.cut_line(points.repeat(2 if len(points) == 1 else 1, axis=0))
    geometry: dict[str, Any] | None = None
    if len(lines) == 1:
        geometry = {"type": "LineString", "coordinates": lines[0]}
    elif lines:
        geometry = {"type": "MultiLineString", "coordinates": lines}
    properties = tables.figures(route) | {"steps": route.steps}
    feature = {"type": "Feature", "geometry": geometry, "properties": properties}
    path.write_text(
        json.dumps({"type": "FeatureCollection", "features": [feature]}) + "\n", "utf-8"
    )


def write_values(
    values: NDArray[Any], placement: Placement | None, path: Path, nodata: float = NODATA
) -> None:
    """Write a value for each cell as CSV, a NumPy file or a GeoTIFF, as the suffix says."""
    if path.suffix.lower() == ".csv":
        tables.write_rows(values, path)
    elif path.suffix.lower() == ".npy":
        with path.open("wb") as file:  # given a name, NumPy would add .npy to .NPY
            np.save(file, values)
    else:
        _write_geotiff(values, placement, path, nodata)


def _write_geotiff(
    values: NDArray[Any], placement: Placement | None, path: Path, nodata: float
) -> None:
    """Write an array with the map's own transform and CRS, and nodata where it is not finite."""
    if nodata == NODATA and (values == NODATA).any():  # a real value must not read as missing
        nodata = np.nan
    if placement and placement.stagger:
        raise WaygridError("a GeoTIFF has square cells, and this map's are staggered: use .png")
    # It is built in memory, because GDAL would log a full disk and not raise an error.
    with geo.gdal_session() as rasterio, rasterio.MemoryFile() as memory:
        try:
            profile = geo.geotiff_profile(values.shape, values.dtype, nodata, placement)
            with memory.open("GTiff", **profile) as raster:
                raster.write(np.where(np.isfinite(values), values, nodata), 1)
        except (rasterio.errors.CRSError, rasterio._err.CPLE_BaseError) as error:
            reason = " ".join(str(error).split())[:200]
            raise WaygridError(f"the map's CRS cannot be used: {reason}") from error
        path.write_bytes(memory.getbuffer())


def _longitudes_and_latitudes(route: Route) -> Points:
    if route.placement is None or route.placement.crs is None:
        raise WaygridError(NO_CRS)
    world = route.placement.to_world(route.array)
    points = reprojection.convert(world, route.placement.crs, reprojection.LONLAT)
    if not np.isfinite(points).all():
        raise WaygridError("the route leaves the part of the Earth that the map's CRS covers")
    points[:, 0] = np.where(abs(points[:, 0]) > 180, (points[:, 0] + 180) % 360 - 180, points[:, 0])
    return points.round(DEGREE_DECIMALS)
