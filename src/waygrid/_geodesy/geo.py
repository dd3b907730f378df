"""Reads coordinate reference systems (CRSs) and converts points between them, with rasterio.

The libraries of the geo extra are optional and slow to import, so every use of one starts here.
"""

import math
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import WaygridError, quote

WGS84 = (6378137.0, 1 / 298.257223563)  # the equator's radius in metres, and the flattening
NODATA = -9999.0  # in the GeoTIFFs that are written

_ELLIPSOID = re.compile(r'(?:SPHEROID|ELLIPSOID)\["[^"]*",([\d.]+),([\d.]+)')
_WEB_MERCATOR = re.compile("Pseudo.Mercator|Mercator_Auxiliary_Sphere")
_CODE = re.compile(r"(?:(epsg|esri):)?(\d{1,9})(\+\d{1,9})?", re.IGNORECASE)
# A datum shift's grid is a bare name in a sound CRS. With a slash after it, it may be a path.
_NAMES_A_FILE = re.compile(
    r'(?:(?:grids|init|file|model)\s*=\s*"*|(?:PARAMETERFILE|EXTENSION)\s*[\[(]\s*'
    r'"(?!PROJ4")[^"]{0,200}"\s*,\s*")[^"]{0,4096}[/\\]',
    re.IGNORECASE,
)
_PLURALS = {"metre": "metres", "meter": "metres", "degree": "degrees"}


class Crs(NamedTuple):
    """What a CRS says about measuring. The fields mean what those of `Placement` do."""

    wkt: str
    units: str
    surface: str
    unit_size: float
    ellipsoid: tuple[float, float]
    is_projected: bool


def library(name: str) -> Any:
    """Import a module of the geo extra, or say how to install it."""
    package = name.partition(".")[0]
    try:
        import_module(package)
        return import_module(name)
    except ImportError as error:
        raise WaygridError(
            f"this needs {package}, which is in the geo extra: pip install 'waygrid[geo]' "
            "(in a clone, pip install '.[geo]')"
        ) from error


def rasterio() -> Any:
    """Import rasterio with its `warp` module."""
    library("rasterio.warp")
    return library("rasterio")


@contextmanager
def gdal_session(**settings: Any) -> Iterator[Any]:
    """Give rasterio, with these of GDAL's settings, and no warning that a raster is not placed."""
    gdal = rasterio()
    unplaced = gdal.errors.NotGeoreferencedWarning
    with gdal.Env(**settings), warnings.catch_warnings(action="ignore", category=unplaced):
        yield gdal


def geotiff_profile(
    shape: tuple[int, ...], dtype: Any, nodata: float, placement: Any
) -> dict[str, Any]:
    """Return rasterio's keywords for writing a `[y, x]` array, placed if there is a `Placement`."""
    gdal, (height, width) = rasterio(), shape
    profile = {"width": width, "height": height, "count": 1, "dtype": dtype, "nodata": nodata}
    if placement:
        profile["transform"] = gdal.Affine(*placement.transform)
        profile["crs"] = placement.crs and gdal.CRS.from_wkt(placement.crs)
    return profile | {"compress": "deflate", "bigtiff": "if_safer"}


def check_names_no_file(crs: str) -> None:
    """Refuse a CRS, from a file, that would have PROJ open a path or a URL."""
    if _NAMES_A_FILE.search(crs):
        raise WaygridError("its CRS names another file, which is never followed")


def is_code(text: str) -> bool:
    """Return whether the text is a CRS's code, such as 4326, ESRI:54009 or EPSG:26910+6360."""
    return _CODE.fullmatch(text.strip()) is not None


def read_crs(given: Any) -> Crs:
    """Describe a CRS given as a rasterio or pyproj object, WKT, a PROJ string or a code."""
    return _described(str(given.to_wkt() if hasattr(given, "to_wkt") else given).strip())


@lru_cache(16)
def _described(text: str) -> Crs:
    gdal = rasterio()
    # Each form has its own parser, because the one that takes any form would also fetch a URL.
    try:
        with gdal.Env():
            if code := _CODE.fullmatch(text):
                crs = gdal.CRS.from_string(
                    f"{(code[1] or 'EPSG').upper()}:{code[2]}{code[3] or ''}"
                )
            elif text.startswith("+"):
                crs = gdal.CRS.from_proj4(text)
            else:
                crs = gdal.CRS.from_wkt(text)
            wkt, (unit, size) = crs.to_wkt(), crs.units_factor
    except ValueError:  # which rasterio's CRSError is
        raise WaygridError(
            f"crs must be an EPSG code, as in EPSG:4326, WKT or a rasterio CRS, not {quote(text)}"
        ) from None

    ellipsoid = WGS84
    if found := _ELLIPSOID.search(wkt):  # a sphere's inverse flattening is written as 0
        ellipsoid = float(found[1]), 1 / (float(found[2]) or math.inf)
    units = _PLURALS.get(unit.lower(), unit)
    if crs.is_geographic:  # rasterio gives the size of an angular unit in radians
        return Crs(wkt, units, "ellipsoid", round(math.degrees(size), 12), ellipsoid, False)
    surface = "mercator" if _WEB_MERCATOR.search(wkt) else "plane"
    return Crs(wkt, units, surface, size, ellipsoid, crs.is_projected)


def geocentric(
    wkt: str, ellipsoid: tuple[float, ...], points: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Convert points (x, y) in a CRS to (x, y, z) in metres from the centre of the Earth.

    The straight line between two near points is then their distance on the ground, even at a
    pole or across the antimeridian. A point that the projection does not cover becomes NaN.
    """
    gdal = rasterio()
    with gdal.Env():
        try:
            source, target = _crs_pair(wkt, *ellipsoid)
        except ValueError:
            raise WaygridError(f"the map's CRS is not valid WKT: {quote(wkt)}") from None

        def convert(part: NDArray[np.float64]) -> NDArray[np.float64]:
            try:
                xyz = gdal.warp.transform(source, target, *part.T, np.zeros(len(part)))
            except gdal._err.CPLE_NotSupportedError:  # PROJ cannot invert this projection
                return np.full((len(part), 3), np.nan)
            except (gdal._err.CPLE_BaseError, SystemError):
                # One point outside the projection fails the whole call, so halve to find it.
                if len(part) == 1:
                    return np.full((1, 3), np.nan)
                return np.vstack([convert(half) for half in np.array_split(part, 2)])
            return np.array(xyz).T

        positions = convert(points.reshape(-1, 2)).reshape(*points.shape[:-1], 3)
    return np.where(np.isfinite(positions), positions, np.nan)


@lru_cache(16)
def _crs_pair(wkt: str, radius: float, flattening: float) -> tuple[Any, Any]:
    """Return the CRS, and a geocentric one on the same ellipsoid."""
    crs = rasterio().CRS
    return crs.from_wkt(wkt), crs.from_dict(proj="geocent", a=radius, b=radius * (1 - flattening))
