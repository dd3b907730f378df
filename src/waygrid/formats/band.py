"""`Band`, one layer of a raster that can be read a window at a time.

Each raster reader has `open_band(request)`, which gives a `Band` without reading its cells. What
comes after that, such as pricing them or lining up a second raster, is the same for every format.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._geodesy import geo
from .._world.axes import Axes
from ..errors import WaygridError, quote
from ..placement import Placement
from . import bounds
from .bounds import BoundsInCrs as BoundsInCrs
from .request import Request
from .values import Mask

Indices = NDArray[np.intp]

_LEAST_BYTES_PER_CELL = 24  # a float64 each for the costs as read, the grid's copy, and a search


class Window(NamedTuple):
    """A rectangle of a raster's cells: its top left cell, and its size.

    On a raster of the whole globe it may run past the east edge. `Band.read` joins the parts.
    """

    x: int
    y: int
    width: int
    height: int

    @property
    def ranges(self) -> tuple[tuple[int, int], tuple[int, int]]:
        """The rows and the columns, as rasterio takes them."""
        return (self.y, self.y + self.height), (self.x, self.x + self.width)

    @property
    def slices(self) -> tuple[slice, slice]:
        """The rows and the columns, as NumPy takes them."""
        return slice(self.y, self.y + self.height), slice(self.x, self.x + self.width)


class Band(NamedTuple):
    """A raster's band. A cell's real value is `stored * scale + offset`."""

    width: int
    height: int
    read_part: Callable[[Window], tuple[NDArray[Any], Mask]]  # `read`, within the edges
    transform: tuple[float, ...] | None = None
    crs: Any = None
    scale: float = 1.0
    offset: float = 0.0
    holds_classes: bool = False  # it has a colour table
    unit: str | None = None  # of the real values, if the file names one
    positive: str | None = None  # "down" if they are depths
    axes: Callable[[Indices, Indices], Axes] | None = None  # of some columns and rows of an array

    def read(self, window: Window) -> tuple[NDArray[Any], Mask]:
        """Return a window's stored values, and which of them are nodata."""
        first, *rest = map(self.read_part, self.parts_of(window))
        if not rest:
            return first
        return np.hstack([first[0], rest[0][0]]), np.hstack([first[1], rest[0][1]])

    def axes_of(self, window: Window) -> Axes | None:
        """Return a window's coordinates as xarray has them, unless the placement gives the same."""
        columns = np.concatenate([np.arange(*part.ranges[1]) for part in self.parts_of(window)])
        rows = np.arange(*window.ranges[0])
        if self.axes is not None:
            return self.axes(columns, rows)
        if self.transform is None or not (window.x or window.y):
            return None
        return Axes.of_window(self.transform, columns, rows)

    def parts_of(self, window: Window) -> list[Window]:
        """Split a window that runs past the east edge into the parts that the band stores."""
        if (beyond := window.x + window.width - self.width) <= 0:
            return [window]
        # The window fits only a raster that spans the globe. It may store some columns twice.
        period = round(360 / abs(self.transform[0])) if self.transform else self.width
        rest = window._replace(
            x=max(window.x, self.width) - period, width=min(beyond, window.width)
        )
        own = window._replace(width=window.width - rest.width)
        return [own, rest] if own.width else [rest]

    def transform_of(self, window: Window) -> tuple[float, ...] | None:
        """Return the affine transform of a window's own cells."""
        if self.transform is None:
            return None
        a, b, c, d, e, f = self.transform
        return a, b, c + a * window.x + b * window.y, d, e, f + d * window.x + e * window.y


def band_of_arrays(stored: NDArray[Any], missing: Mask, **about: Any) -> Band:
    """Return a band that is all in memory."""
    height, width = stored.shape
    return Band(width, height, lambda part: (stored[part.slices], missing[part.slices]), **about)


def columns_round_globe(band: Band, crs: Any) -> int | None:
    """Return the number of columns in 360 degrees, if the band is in degrees and spans them."""
    if not crs or band.transform is None or geo.read_crs(crs).units != "degrees":
        return None
    return Placement(band.transform, crs=crs).columns_round_globe(band.width, band.height)


def crs_for(request: Request, own: Any) -> Any:
    """Return the option crs, or else the file's own CRS."""
    given = request.crs
    if given is None:
        if own:
            geo.check_names_no_file(own if isinstance(own, str) else own.to_wkt())
        return own
    if str(given).strip().lower() == "none":
        return None
    # Text must be a code, as it may come from a form on a web page.
    if hasattr(given, "to_wkt") or geo.is_code(str(given)):
        return given
    raise WaygridError(f"crs must be an EPSG code, as in EPSG:4326, or none, not {quote(given)}")


def window_for(request: Request, band: Band) -> Window:
    """Return the cells that the option bounds overlaps, or all, checked against the size limits."""
    window = window_asked_for(request, band)
    try:
        request.size(window.width, window.height)
        request.check_fits_in_memory(window[2:], _LEAST_BYTES_PER_CELL)
    except WaygridError as error:
        raise WaygridError(
            f"{error}. Read a part of it with --bounds (bounds=), or work through it in tiles "
            "with waygrid field --memory (wg.field_on_disk), and on a cluster with --scheduler "
            "(client=)"
        ) from None
    return window


def window_asked_for(request: Request, band: Band) -> Window:
    """Return the cells that the option bounds overlaps, or all, however many they are."""
    if request.bounds is None:
        return Window(0, 0, band.width, band.height)
    crs, size = crs_for(request, band.crs), (band.width, band.height)
    period = columns_round_globe(band, crs)
    window = Window(*bounds.overlap(request.bounds, band.transform, crs, size, period))
    request.facts["Window"] = (
        f"from cell {window[:2]} of a raster of {band.width} x {band.height} cells"
    )
    request.whole = window.x, window.y, band.width, band.height
    return window
