"""Reads points, lines and polygons, with their attributes, from vector files.

OGR, which pyogrio wraps, picks a driver by a file's content, and some drivers follow references to
other files and to URLs. So a binary file must begin as its format does, and is opened in the
sandbox. GeoJSON goes to shapely instead, because OGR would fetch a CRS that it gives as a link.
"""

import json
import re
import sqlite3
import warnings
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .._geodesy import geo
from .._geodesy.reprojection import LONLAT
from .._world.geometries import Geometries
from ..errors import WaygridError, quote
from .files import expecting, naming, read_text
from .request import Request
from .sandbox import Sandbox
from .wording import listing

_SIGNATURES = {".gpkg": b"SQLite format 3\0", ".shp": b"\0\0\x27\x0a"}
SUFFIXES = (".geojson", ".json", *_SIGNATURES)

_SHAPEFILE_PARTS = ("shx", "dbf", "prj", "cpg")
_WITH_LAYER = re.compile(r"(.*\.gpkg):(.+)", re.IGNORECASE | re.DOTALL)
# The first code in a URN or an OGC address. In that of a compound CRS, it is the horizontal part.
_NAMED_CRS = re.compile(
    r"(?:urn:(?:x-)?ogc:def:crs(?:,crs)?:|https?://www\.opengis\.net/def/crs/)?"
    r"(EPSG|ESRI|OGC)[:/](?:[\d.]*[:/])?(\d+|CRS84h?)(?:\+\d+|,crs:.*)?",
    re.IGNORECASE,
)
_SPATIAL_INDEX = re.compile(
    r'CREATE VIRTUAL TABLE ("[^"]*"|\w+) USING rtree\s*\([\w\s,]*\)', re.IGNORECASE
)


class Layer(NamedTuple):
    """Some geometries, with a value for each in every column. A geometry may be None."""

    geometries: Geometries
    columns: dict[str, list[Any]]
    crs: Any  # None if it is not known


def split_layer(name: str) -> tuple[str, str | None]:
    """Split "roads.gpkg:fences" into the file and its layer, which may be None."""
    found = _WITH_LAYER.fullmatch(name)
    return (found[1], found[2]) if found else (name, None)


def read(request: Request, file: Path, layer: str | None = None) -> Layer:
    """Read a vector file. One with several layers needs the name of one."""
    with naming(file):
        suffix = file.suffix.lower()
        if suffix not in SUFFIXES:
            raise WaygridError(
                f"vectors are read from {', '.join(SUFFIXES)} files: convert it with ogr2ogr"
            )
        if suffix not in _SIGNATURES:
            return _read_geojson(file)
        with file.open("rb") as opened:
            if not opened.read(16).startswith(_SIGNATURES[suffix]):
                raise WaygridError(f"it is not a {suffix} file inside")
        with Sandbox(request) as sandbox:
            link = sandbox.link(file, f"layer{suffix}")
            if suffix == ".gpkg":
                _check_tables_are_its_own(file)
            else:
                for part in _SHAPEFILE_PARTS:
                    found = sandbox.link_sidecar(file, f"layer.{part}", f"{file.stem}.{part}")
                    if part == "shx" and not found:
                        raise WaygridError(f"it needs the file {file.stem}.shx, which is missing")
            return _read_with_ogr(link, layer)


def query_geopackage(file: Path, query: str) -> list[Any]:
    """Return the first column of a query's rows, without changing the file."""
    with (
        expecting("GeoPackage", sqlite3.Error),
        closing(sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True)) as database,
    ):
        return [row[0] for row in database.execute(query)]


def _check_tables_are_its_own(file: Path) -> None:
    """Refuse SQLite's virtual tables, which may stand for other files, but for spatial indexes."""
    query = "SELECT sql FROM sqlite_master WHERE sql LIKE 'create%virtual%table%using%'"
    if not all(map(_SPATIAL_INDEX.fullmatch, query_geopackage(file, query))):
        raise WaygridError("it has a virtual table, which may name another file and is never read")


def _read_with_ogr(link: Path, layer: str | None) -> Layer:
    pyogrio, shapely = geo.library("pyogrio"), geo.library("shapely")
    faults = pyogrio.errors.DataSourceError, pyogrio.errors.DataLayerError
    with expecting("vector file", *faults, shapely.errors.ShapelyError), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about measures and heights, which are not used
        names = [name for name, kind in pyogrio.list_layers(link) if kind is not None]
        if layer is None and len(names) == 1:
            layer = names[0]
        if layer not in names:
            raise WaygridError(f"its layers are {listing(names)}: name one, as in FILE.gpkg:LAYER")
        about, _, binary, values = pyogrio.raw.read(
            link, layer=layer, force_2d=True, datetime_as_string=True
        )
        geometries = shapely.from_wkb(binary)
    crs = about["crs"]
    geo.check_names_no_file(crs or "")
    columns = {name: column.tolist() for name, column in zip(about["fields"], values, strict=True)}
    # A GeoPackage that has no CRS says so with one that is called "Undefined".
    return Layer(geometries, columns, None if '["Undefined' in (crs or "")[:30] else crs)


def _read_geojson(file: Path) -> Layer:
    shapely = geo.library("shapely")
    with expecting("GeoJSON file", shapely.errors.ShapelyError):
        document = json.loads(read_text(file))
        features = document["features"] if document["type"] == "FeatureCollection" else [document]
        shapes = [f["geometry"] if f["type"] == "Feature" else f for f in features]
        geometries = np.array([_flat_shape(s) if s else None for s in shapes], object)
        rows = [feature.get("properties") or {} for feature in features]
        names = dict.fromkeys(name for row in rows for name in row)
        columns = {name: [row.get(name) for row in rows] for name in names}
        if document.get("crs"):
            return Layer(geometries, columns, _named_crs(document["crs"]))
    # The standard says degrees, but programs do write a projection's metres with no word of it.
    may_be_degrees = (np.abs(shapely.get_coordinates(geometries)) <= (360, 90)).all()
    return Layer(geometries, columns, LONLAT if may_be_degrees else None)


def _flat_shape(geometry: dict[str, Any]) -> Any:
    """Return a GeoJSON geometry as shapely's. Any position may go on with a height or a time."""
    shapely = geo.library("shapely")
    if geometry["type"] == "GeometryCollection":
        return shapely.GeometryCollection([_flat_shape(part) for part in geometry["geometries"]])

    def flat(nested: Any) -> Any:
        if not nested:
            return nested
        return [flat(part) for part in nested] if isinstance(nested[0], list) else nested[:2]

    if "coordinates" in geometry:
        geometry = geometry | {"coordinates": flat(geometry["coordinates"])}
    return shapely.geometry.shape(geometry)


def _named_crs(member: dict[str, Any]) -> str:
    """Read the `crs` member that GeoJSON had before RFC 7946, and that GDAL still writes."""
    name = str(member["properties"].get("name", ""))
    if name.upper().endswith("CRS84"):
        return LONLAT
    if found := _NAMED_CRS.fullmatch(name):
        return f"{found[1]}:{found[2]}" if found[2].isdigit() else LONLAT
    raise WaygridError(f"its CRS must be named by an EPSG code, not as {quote(member)}")
