"""Writes lines and polygons, with their attributes, as GeoJSON or a GeoPackage, with pyogrio."""

import io
import warnings
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._geodesy import geo, reprojection, shapes
from .._world.other_crs import tolerance_in_metres
from ..errors import WaygridError
from ..formats.files import naming
from ..formats.vectors import query_geopackage
from ..formats.wording import listing
from ..gis import Features
from ..render.several import AnyRoute, Routes, named
from .gis import DEGREE_DECIMALS, NO_CRS
from .tables import figures


def write(features: Features, path: Path) -> None:
    """Write one layer, which is named after the file."""
    pyogrio, shapely = geo.library("pyogrio"), geo.library("shapely")
    geometries, crs = np.array(features.geometries, object), features.crs
    options: dict[str, Any] = {"driver": "GPKG"}
    if path.suffix.lower() == ".geojson":
        geometries, crs = _in_degrees(geometries, features), reprojection.LONLAT
        # With this, GDAL turns each ring the standard's way.
        standard = {"RFC7946": "YES", "COORDINATE_PRECISION": DEGREE_DECIMALS}
        options = {"driver": "GeoJSON", "layer_options": standard}
    kind = max((shape.geom_type for shape in geometries), key=len, default="Unknown")
    geometries[shapely.is_empty(geometries)] = None
    columns = [_column(values) for values in features.columns.values()]
    # It is built in memory, because GDAL would log a full disk and not raise an error.
    with io.BytesIO() as memory, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "'crs' was not provided")
        pyogrio.raw.write(
            memory,
            shapely.to_wkb(geometries),
            [values for values, _ in columns],
            list(features.columns),
            field_mask=[is_null for _, is_null in columns],
            layer=path.stem,
            geometry_type=kind,
            promote_to_multi=kind.startswith("Multi"),
            crs=crs,
            **options,
        )
        path.write_bytes(memory.getvalue())


def features_of(thing: AnyRoute | Routes) -> Features:
    """A feature for each route. One that was not found has its status, and no geometry."""
    rows = [(thing, {})] if isinstance(thing, AnyRoute) else _with_keys(named(thing))
    routes = [route for route, _ in rows]
    if len({route.placement and route.placement.crs for route in routes}) > 1:
        raise WaygridError("a layer has one CRS, and these routes are from maps that differ in it")
    values = [keys | figures(route) for route, keys in rows]
    names = dict.fromkeys(name for row in values for name in row)
    columns = {name: [row.get(name) for row in values] for name in names}
    lines = list(map(geo.library("shapely").geometry.shape, routes))
    return Features(lines, columns, routes[0].placement)


def _with_keys(items: list[tuple[Any, AnyRoute]]) -> list[tuple[AnyRoute, dict[str, Any]]]:
    """Keys that are all pairs, as a network's are, also fill the columns that a network has."""
    if all(isinstance(key, tuple) and len(key) == 2 for key, _ in items):
        return [(route, {"name": key, "from": key[0], "to": key[1]}) for key, route in items]
    return [(route, {"name": key}) for key, route in items]


def check_loses_no_layer(path: Path) -> None:
    """Refuse to replace a GeoPackage that holds more than the one layer that we would write."""
    if path.suffix.lower() == ".gpkg" and path.is_file() and path.stat().st_size:
        with naming(path):
            layers = query_geopackage(path, "SELECT table_name FROM gpkg_contents")
            if others := [layer for layer in layers if layer != path.stem]:
                raise WaygridError(
                    f"replacing it would lose its layers {listing(others)}: write another file"
                )


def _in_degrees(geometries: NDArray[np.object_], features: Features) -> NDArray[np.object_]:
    if features.placement is None or features.crs is None:
        raise WaygridError(NO_CRS)
    shapely, tolerance = geo.library("shapely"), tolerance_in_metres(features.placement)
    parts, rows = shapes.in_degrees(geometries, features.crs, reprojection.LONLAT, -180, tolerance)
    converted, ends = geometries.copy(), np.searchsorted(rows, np.arange(len(geometries) + 1))
    for row in np.flatnonzero(~shapely.is_empty(geometries)):
        geometry, own = geometries[row], parts[ends[row] : ends[row + 1]]
        if not len(own):
            raise WaygridError("the result leaves the part of the Earth that the map's CRS covers")
        is_single = len(own) == 1 and not geometry.geom_type.startswith("Multi")
        converted[row] = own[0] if is_single else _joined(own, shapely.get_dimensions(geometry))
    return converted


def _joined(parts: NDArray[np.object_], dimension: int) -> Any:
    """Make one multi-part geometry, which is still valid at the precision of the file."""
    shapely = geo.library("shapely")
    parts = parts[shapely.get_dimensions(parts) == dimension]
    if dimension < 2:
        return (shapely.multilinestrings if dimension else shapely.multipoints)(parts)

    def rounded(polygons: NDArray[np.object_]) -> Any:
        return shapely.transform(
            shapely.multipolygons(polygons), lambda points: points.round(DEGREE_DECIMALS)
        )

    if (area := rounded(parts)).is_valid:
        return area
    # Parts from the two edges of a global map now meet, or a ring that was cut touches itself.
    parts = shapes.repaired(shapely.get_parts(area))
    area = shapely.union_all(
        parts[shapely.get_dimensions(parts) == 2], grid_size=10.0**-DEGREE_DECIMALS
    )
    parts = shapes.single_parts(np.array([area], object))
    return rounded(parts[shapely.get_dimensions(parts) == 2])


def _column(values: list[Any]) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """Return an array of numbers, or else of text, and which of its entries are null."""
    is_null = np.array([value is None for value in values], np.bool_)
    column = np.array([0 if v is None else v if isinstance(v, Real) else "" for v in values])
    if column.dtype.kind not in "if":
        column = np.array([str(value) for value in values], object)
    return column, is_null
