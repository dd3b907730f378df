"""ESRI ASCII rasters. They are parsed here because GDAL reads a slip of the keys as 0."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import geo
from ..errors import WaygridError, quote
from ..grid import Grid
from . import raster, values
from .files import expecting, naming, read_lines, read_text
from .numerals import Numerals, number
from .request import Request
from .wording import unsettled

_HEADER_BYTES = 1 << 16
_FIELD = re.compile(
    r"\s*(ncols|nrows|[xy]ll(?:corner|center)|cellsize|dx|dy|nodata(?:_value)?)[\s=:;]+(\S+?)[\s;]*",
    re.IGNORECASE,
)


def read(request: Request) -> Grid:
    with expecting("ESRI ASCII raster"):
        fields, last_line = _header(read_lines(request.file, _HEADER_BYTES))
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
    missing = None
    if (nodata := fields.get("nodata_value", fields.get("nodata"))) is not None:
        # The extreme of a float32 is printed to fewer digits in some places than in others.
        missing = np.isclose(cells, nodata, rtol=1e-5 if abs(nodata) > 1e30 else 0, atol=0)
    costs = values.price_numbers(request, cells, missing)
    return raster.grid(request, costs, (dx, 0, left, 0, -dy, bottom + dy * height), _crs(request))


def _header(lines: list[tuple[int, str]]) -> tuple[dict[str, float], int]:
    """The fields, and the number of the last line that has one."""
    fields, last_line = {}, 0
    for line, text in lines:
        if found := _FIELD.fullmatch(text):
            if (value := number(found[2])) is None:
                raise WaygridError(f"{found[1]} must be a number, not {quote(found[2])}")
            fields[found[1].lower()], last_line = value, line
        elif fields:
            break
    return fields, last_line


def _cells(request: Request, last_line: int) -> NDArray[np.float64]:
    """A row may be wrapped over several lines, so only the count of values matters."""
    numerals, rows = Numerals(comma_is_decimal=True), [np.empty(0)]
    for line, text in read_lines(request.file):
        if line > last_line and (fields := text.replace(";", " ").split()):
            numbers, words = numerals.row(line, fields)
            if words:
                raise WaygridError(f"{quote(min(words.items())[1])} on line {line} is not a number")
            rows.append(numbers)
    return np.concatenate(rows)


def _crs(request: Request) -> Any:
    path = request.sidecar(f"{request.file.stem}.prj")
    if path is None or request.crs is not None:
        return None
    rasterio = geo.rasterio()
    with naming(path), rasterio.Env():
        try:
            return rasterio.CRS.from_wkt(read_text(path, _HEADER_BYTES).strip())
        except rasterio.errors.CRSError:
            raise unsettled("it does not hold a CRS in WKT", "crs EPSG:CODE") from None
