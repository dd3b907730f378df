"""Reads a second raster, such as one of friction or of labelled patches, at the cells of a map.

It may be larger than the map, as it is when the map is a window. It is never resampled: a raster
whose cells do not line up with the map's is refused, with the difference.
"""

from contextlib import AbstractContextManager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._inputs.packing import real_values
from .._world.coordinates import corner_on_raster
from ..errors import WaygridError
from ..placement import Placement
from . import esri_ascii, geotiff, vrt
from .band import Band, Window, columns_round_globe, crs_for
from .in_memory import open_in_memory as open_in_memory
from .request import Request
from .values import Mask

READERS = {".tif": "geotiff", ".tiff": "geotiff", ".vrt": "vrt", ".asc": "esri_ascii"}
_OPENERS = {"geotiff": geotiff.open_band, "vrt": vrt.open_band, "esri_ascii": esri_ascii.open_band}


def open_band(request: Request) -> AbstractContextManager[Band]:
    """Open the band of a raster file whose suffix is in `READERS`."""
    return _OPENERS[READERS[request.file.suffix.lower()]](request)


def read_values(
    request: Request, band: Band, placement: Placement | None, width: int, height: int
) -> tuple[NDArray[Any], Mask]:
    """Return the band's real values at the cells of a map, and which of them are nodata."""
    stored, missing = band.read(window_under(request, band, placement, width, height))
    if (band.scale, band.offset) != (1, 0):
        stored = real_values(stored, band.scale, band.offset)
    return stored, missing | np.isnan(stored)


def window_under(
    request: Request, band: Band, placement: Placement | None, width: int, height: int
) -> Window:
    """Return the window of the band that has the same cells as a map."""
    if placement is None or band.transform is None:
        if (band.width, band.height) != (width, height):
            raise WaygridError(
                f"it has {band.width} x {band.height} cells, and the map has {width} x {height}"
            )
        return Window(0, 0, width, height)
    crs = crs_for(request, band.crs)
    x, y = corner_on_raster(band.transform, crs, placement, (width, height), _misfit)
    fits = 0 <= x <= band.width - width
    if not fits and (period := columns_round_globe(band, crs)):
        x, fits = x % period, width <= band.width
    if not (fits and 0 <= y <= band.height - height):
        raise _misfit("it does not cover the whole map")
    return Window(x, y, width, height)


def _misfit(difference: str) -> WaygridError:
    return WaygridError(f"{difference}: line it up with the map first, with gdalwarp")
