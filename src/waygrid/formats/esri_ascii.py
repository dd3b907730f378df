"""Reads ESRI ASCII rasters, with the `.prj`, `.aux.xml` and `.msk` files that GIS programs add.

The cells are parsed here and not by GDAL, which reads a mistyped value as 0: a free cell.
"""

import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from defusedxml import ElementTree
from numpy.typing import NDArray

from .._geodesy import geo
from .._inputs.packing import is_nodata
from .._inputs.scalars import real
from ..errors import WaygridError, quote
from . import geotiff
from .band import Band, band_of_arrays
from .files import HEADER_BYTES, expecting, naming, read_lines, read_text
from .numerals import Numerals, number
from .request import Request
from .values import Mask
from .wording import unsettled

_FIELD = re.compile(
    r"\s*(ncols|nrows|[xy]ll(?:corner|center)|cellsize|dx|dy|nodata(?:_value)?)[\s=:;]+(\S+?)[\s;]*",
    re.IGNORECASE,
)
# ESRI's two ways to give the unit of heights in a `.prj` file.
_HEIGHT_UNIT = re.compile(r'(?is)Zunits\s+(?!NO\b)(\w+)|VERTCS\[.*UNIT\["([^"]+)"')

# How GRASS, R and old Windows programs write a cell that has no value.
_NULLS = {"null", "*", "na", "1.#qnan", "-1.#qnan", "-1.#ind"}
_INT32_LIMIT = 2**31
_FLOAT32_LIMIT = float(np.finfo(np.float32).max)


@contextmanager
def open_band(request: Request) -> Iterator[Band]:
    """Open the raster's one band. Text cannot be read in parts, so all of it is parsed now."""
    with expecting("ESRI ASCII raster"):
        fields, last_line = _header(read_lines(request.file, HEADER_BYTES))
        width, height = request.size(fields["ncols"], fields["nrows"])
        dx, dy = (fields[name] if name in fields else fields["cellsize"] for name in ("dx", "dy"))
        if not (dx > 0 and dy > 0):
            raise WaygridError(f"the cell size must be above 0, not {min(dx, dy):g}")
        left, bottom = (
            fields[f"{axis}llcenter"] - size / 2
            if f"{axis}llcenter" in fields
            else fields[f"{axis}llcorner"]
            for axis, size in (("x", dx), ("y", dy))
        )
    cells = _cells(request, last_line)
    if len(cells) != width * height:
        raise WaygridError(
            f"the header says {width} x {height} cells, but the file has {len(cells):,} values"
        )
    cells = cells.reshape(height, width)
    nodata, about = _metadata(request)
    missing = _missing(request, cells, fields.get("nodata_value", fields.get("nodata")), nodata)
    if request.legend:  # so that the key 0.1 matches 0.10000000149, a float32 written out in full
        cells = _as_gdal_reads(np.where(missing, 0, cells))

    about["transform"] = dx, 0, left, 0, -dy, bottom + dy * height
    if path := request.sidecar(f"{request.file.stem}.prj"):
        text = read_text(path, HEADER_BYTES).strip()
        if request.crs is None:
            with naming(path):
                about["transform"], about["crs"] = _with_crs(text, about["transform"])
        if request.asks_for_heights and (found := _HEIGHT_UNIT.search(text)):
            about["unit"] = about.get("unit") or found[1] or found[2]
    yield band_of_arrays(cells, missing, **about)


def _header(lines: list[tuple[int, str]]) -> tuple[dict[str, float], int]:
    """Return the header's fields, and the number of the last line that has one."""
    fields, last_line = {}, 0
    for line, text in lines:
        if found := _FIELD.fullmatch(text):
            if (value := np.nan if found[2].lower() in _NULLS else number(found[2])) is None:
                raise WaygridError(f"{found[1]} must be a number, not {quote(found[2])}")
            fields[found[1].lower()], last_line = value, line
        elif fields:
            break
    return fields, last_line


def _cells(request: Request, last_line: int) -> NDArray[np.float64]:
    """Return the values below the header in one flat array, as a row may span several lines."""
    numerals, rows = Numerals(comma_is_decimal=True), [np.empty(0)]
    for line, text in read_lines(request.file):
        if line > last_line and (fields := text.replace(";", " ").split()):
            numbers, words = numerals.row(line, fields)
            words = {x: word for x, word in words.items() if word.lower() not in _NULLS}
            if words:
                raise WaygridError(f"{quote(min(words.items())[1])} on line {line} is not a number")
            rows.append(numbers)
    return np.concatenate(rows)


def _as_gdal_reads(cells: NDArray[np.float64]) -> NDArray[Any]:
    """Return the cells as float32, unless they all fit an int32 or some do not fit a float32."""
    finite = cells[np.isfinite(cells)]
    largest = np.abs(finite).max(initial=0)
    are_integers = largest < _INT32_LIMIT and (finite == np.rint(finite)).all()
    return cells if are_integers or largest > _FLOAT32_LIMIT else cells.astype(np.float32)


def _missing(request: Request, cells: NDArray[np.float64], *marks: float | None) -> Mask:
    """Return the cells that hold one of the file's nodata values or the option's, or are masked.

    GDAL writes a float32 raster's nodata as a float64 in the header, -99.900000000000006, and as
    a float32 in the cells, -99.900001525878906. The two are equal only as float32.
    """
    stored, missing = _as_gdal_reads(cells), np.zeros(cells.shape, np.bool_)
    for nodata in (*marks, real(request.nodata)):
        if nodata is not None:
            missing |= is_nodata(stored, nodata)
    if path := request.sidecar(f"{request.file.name}.msk"):  # a TIFF, whatever the raster is
        with geotiff.opened(request, path, path.name) as mask:
            if mask.shape != cells.shape:
                raise WaygridError(f"{path.name} is not the same size as the raster")
            missing |= mask.read(1) == 0
    return missing


def _metadata(request: Request) -> tuple[float | None, dict[str, Any]]:
    """Return what GDAL keeps in an `.aux.xml` file: a nodata value, and fields for the `Band`."""
    path = request.sidecar(f"{request.file.name}.aux.xml")
    if path is None:
        return None, {}
    with naming(path), expecting("GDAL metadata file", ElementTree.ParseError):
        root = ElementTree.fromstring(read_text(path).strip() or "<PAMDataset/>")
        tags = "Scale", "Offset", "NoDataValue", "UnitType"
        scale, offset, nodata, unit = (root.findtext(f"PAMRasterBand/{tag}") for tag in tags)
        crs = root.findtext("SRS", "").strip()
        if crs.startswith("+"):  # a PROJ string, which can name files for PROJ to open
            raise WaygridError(f"its CRS must be in WKT, not {quote(crs)}")
        scaling = {"scale": float(scale or 1), "offset": float(offset or 0)}
        return float(nodata) if nodata else None, scaling | {"crs": crs or None, "unit": unit}


def _with_crs(prj: str, transform: tuple[float, ...]) -> tuple[tuple[float, ...], Any]:
    """Return the transform in the units of a `.prj` file's CRS, and that CRS."""
    rasterio = geo.rasterio()
    with rasterio.Env():
        if not prj.lower().startswith("projection"):
            try:
                return transform, rasterio.CRS.from_wkt(prj)
            except rasterio.errors.CRSError:
                raise unsettled("it does not hold a CRS in WKT", "crs EPSG:CODE") from None
        # GDAL parses Arc/Info's older format, whose unit may be arc seconds, only beside a
        # raster. So it is shown one that holds just our top left cell.
        dx, _, left, _, dy, top = transform
        corner = f"xllcorner {left!r}\nyllcorner {top + dy!r}\ndx {dx!r}\ndy {-dy!r}"
        stand_in = f"ncols 1\nnrows 1\n{corner}\n0\n"
        folder = uuid.uuid4().hex
        with (
            rasterio.MemoryFile(prj.encode(), dirname=folder, filename="map.prj"),
            rasterio.MemoryFile(stand_in.encode(), dirname=folder, filename="map.asc") as file,
            rasterio.open(file.name, driver="AAIGrid") as dataset,
        ):
            if not (dataset.crs and (dataset.crs.is_projected or dataset.crs.is_geographic)):
                raise unsettled("GDAL does not know its Arc/Info projection", "crs EPSG:CODE")
            return tuple(dataset.transform[:6]), dataset.crs
