"""Reads a second raster, such as one of friction or of labelled patches, at the cells of a map.

It may be larger than the map, as it is when the map is a window. It is never resampled: a raster
whose cells do not line up with the map's is refused, with the difference.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._geodesy import reprojection
from .._inputs.packing import real_values
from ..errors import WaygridError
from ..placement import Placement
from .band import Band, Window, columns_round_globe, crs_for, round_the_globe
from .request import Request
from .values import Mask

READERS = {".tif": "geotiff", ".tiff": "geotiff", ".vrt": "vrt", ".asc": "esri_ascii"}

_MAX_MISALIGNMENT = 0.01  # in cells, anywhere on the map


@contextmanager
def open_band(request: Request) -> Iterator[Band]:
    """Open the band of a raster file whose suffix is in `READERS`."""
    reader = import_module(f"{__package__}.{READERS[request.file.suffix.lower()]}")
    with reader.open_band(request) as band:
        yield round_the_globe(band)


@contextmanager
def open_in_memory(source: Any, request: Request) -> Iterator[Band]:
    """Open the band of an xarray `DataArray` or of a rasterio dataset."""
    with import_module(f"{__package__}.in_memory").open_band(source, request) as band:
        yield round_the_globe(band)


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
    if crs and placement.crs and not reprojection.are_same(crs, placement.crs):
        names = reprojection.name_of(crs), reprojection.name_of(placement.crs)
        raise _misfit("its CRS is {}, and the map's is {}".format(*names))
    corners = np.array([(0, 0), (width, 0), (0, height)], np.float64)
    found = Placement(band.transform).to_lattice(placement.from_lattice(*corners.T))
    if np.abs(found - found[0] - corners).max() > _MAX_MISALIGNMENT:
        theirs, ours = (f"{t[0]:.10g} x {t[4]:.10g}" for t in (band.transform, placement.transform))
        if theirs == ours:
            raise _misfit("it is rotated against the map")
        raise _misfit(f"its cells are {theirs}, and the map's are {ours}")
    x, y = map(int, found[0].round())
    if np.abs(shift := found[0] - (x, y)).max() > _MAX_MISALIGNMENT:
        raise _misfit("its cells are shifted from the map's by {:.2g}, {:.2g} cells".format(*shift))
    fits = 0 <= x <= band.width - width
    if not fits and (period := columns_round_globe(band, crs)):
        x, fits = x % period, width <= band.width
    if not (fits and 0 <= y <= band.height - height):
        raise _misfit("it does not cover the whole map")
    return Window(x, y, width, height)


def _misfit(difference: str) -> WaygridError:
    return WaygridError(f"{difference}: line it up with the map first, with gdalwarp")
