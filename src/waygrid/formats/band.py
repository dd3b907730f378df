"""`Band`, one layer of a raster that can be read a window at a time, and the option bounds.

Each raster reader has `open_band(request)`, which gives a `Band`. What comes after that, such as
pricing the cells or lining up a second raster, is the same for every format.
"""

import math
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._geodesy import geo, reprojection
from .._geodesy.reprojection import Box
from .._inputs.scalars import real
from .._map.axes import Axes
from .._map.geometries import as_shapes
from .._support.memory import memory_limit
from ..errors import WaygridError, quote
from ..placement import Placement
from .numerals import number
from .request import Request
from .values import Mask

Indices = NDArray[np.intp]

_LEAST_BYTES_PER_CELL = 24  # a float64 each for the costs as read, the grid's copy, and a search
_ALWAYS_FITS = 1 << 27  # bytes; a small map is not worth asking the system about


class Window(NamedTuple):
    """A rectangle of a raster's cells: its top left cell, and its size.

    On a raster of the whole globe it may run past the east edge. `round_the_globe` reads that.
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
    read: Callable[[Window], tuple[NDArray[Any], Mask]]  # the stored values, and which are nodata
    transform: tuple[float, ...] | None = None
    crs: Any = None
    scale: float = 1.0
    offset: float = 0.0
    holds_classes: bool = False  # it has a colour table
    unit: str | None = None  # of the real values, if the file names one
    positive: str | None = None  # "down" if they are depths
    axes: Callable[[Indices, Indices], Axes] | None = None  # of some columns and rows of an array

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


class BoundsInCrs(NamedTuple):
    """Bounds in a CRS of their own. The names are those that a GeoDataFrame has for the same."""

    total_bounds: Any
    crs: Any


def round_the_globe(band: Band) -> Band:
    """Return a band that can also read a window which runs past its east edge."""

    def read(window: Window) -> tuple[NDArray[Any], Mask]:
        first, *rest = map(band.read, band.parts_of(window))
        if not rest:
            return first
        return np.hstack([first[0], rest[0][0]]), np.hstack([first[1], rest[0][1]])

    return band._replace(read=read)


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
        _check_fits_in_memory(window)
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
    window = _overlap(band, request.bounds, crs_for(request, band.crs))
    request.facts["Window"] = (
        f"from cell {window[:2]} of a raster of {band.width} x {band.height} cells"
    )
    request.whole = window.x, window.y, band.width, band.height
    return window


def _check_fits_in_memory(window: Window) -> None:
    needed = window.width * window.height * _LEAST_BYTES_PER_CELL
    if needed > _ALWAYS_FITS and needed > (limit := memory_limit()):
        raise WaygridError(
            f"a map of {window.width} x {window.height} cells is too large for memory: it needs "
            f"at least {needed / 1e9:.1f} GB, and this process can have {limit / 1e9:.1f} GB"
        )


def _overlap(band: Band, bounds: Any, crs: Any) -> Window:
    box = _box_in(crs, bounds)
    lattice = Placement(band.transform or (1, 0, 0, 0, 1, 0))

    def window(left: float, bottom: float, right: float, top: float) -> Window | None:
        points = np.array([(left, bottom), (left, top), (right, bottom), (right, top)])
        corners = lattice.to_lattice(points)
        first = np.floor(corners.min(axis=0))
        end = np.maximum(np.ceil(corners.max(axis=0)), first + 1)
        first, end = np.maximum(first, 0), np.minimum(end, (band.width, band.height))
        return Window(*map(int, (*first, *(end - first)))) if (first < end).all() else None

    u, v = np.array([(0, 0, band.width, band.width), (0, band.height, 0, band.height)], float)
    outline = lattice.from_lattice(u, v)
    left, bottom, right, top = box
    turns = [0]
    if crs and geo.read_crs(crs).units == "degrees":
        turns = _turns(left, right, outline[:, 0].min(), outline[:, 0].max())
    parts = [part for turn in turns if (part := window(left + turn, bottom, right + turn, top))]
    if len(parts) > 1:
        west, east = min(parts), max(parts)
        if not (period := columns_round_globe(band, crs)):
            raise WaygridError(
                f"the bounds {quote(box)} take in both edges of the raster, which do not meet"
            )
        return east._replace(width=min(west.x + west.width + period - east.x, period))
    if not parts:
        whole = ", ".join(f"{n:.10g}" for n in (*outline.min(axis=0), *outline.max(axis=0)))
        raise WaygridError(
            f"the bounds {quote(box)} miss the raster, whose own are ({whole}): "
            "give left, bottom, right, top in its CRS, or add --lonlat on the command line"
        )
    return parts[0]


def _turns(left: float, right: float, west: float, east: float) -> list[int]:
    """Return what to add to the longitudes of some bounds, to try them on a raster.

    One may count from -180 to 180 and the other from 0 to 360.
    """
    turns = [0, -360, 360]
    for turn in turns:
        is_inside = west <= left + turn and right + turn <= east
        if is_inside or (left + turn <= west and east <= right + turn):
            return [turn]
    return turns


def _box_in(crs: Any, bounds: Any) -> Box:
    """Return the option bounds in a CRS. Across the antimeridian, its right is over 180."""
    if not hasattr(bounds, "total_bounds") and (layers := as_shapes(bounds)) is not None:
        shapely = geo.library("shapely")
        given = [
            BoundsInCrs(shapely.total_bounds(shapes), own)
            for shapes, own in layers
            if not shapely.is_empty(shapes).all()
        ]
        if not given:
            raise WaygridError(f"the bounds are empty: {quote(bounds)}")
        boxes = np.array([_box_in(crs, each) for each in given])
        return (*boxes[:, :2].min(axis=0).tolist(), *boxes[:, 2:].max(axis=0).tolist())
    own = getattr(bounds, "crs", None)
    is_in_degrees = bool(own or crs) and geo.read_crs(own or crs).units == "degrees"
    box = _as_box(bounds, is_in_degrees=is_in_degrees)
    return reprojection.convert_box(box, own, crs) if own else box


def _as_box(bounds: Any, *, is_in_degrees: bool) -> Box:
    """Read four numbers, the same as text, or a geometry or GeoDataFrame that has bounds."""
    given = getattr(bounds, "total_bounds", getattr(bounds, "bounds", bounds))
    numbers: list[float | None] = []
    if isinstance(given, str):
        text = given.strip("()[] ")
        separator = r"\s*;\s*" if ";" in text else r"\s*,\s*" if text.count(",") == 3 else r"\s+"
        numbers = [number(part) for part in re.split(separator, text)]
    elif isinstance(given, (tuple, list, np.ndarray)):
        numbers = [real(part) for part in given]
    finite = [n for n in numbers if n is not None and math.isfinite(n)]
    if len(finite) == len(numbers) == 4:
        left, bottom, right, top = finite
        # As in GeoJSON, a box across the antimeridian has its greater longitude first. One that
        # would take in half the globe is more likely to have its sides the wrong way round.
        if is_in_degrees and left - right > 180:
            right += 360
        if left <= right and bottom <= top:
            return left, bottom, right, top
    raise WaygridError(
        f"bounds must be left, bottom, right, top, with the lesser ones first, not {quote(given)}"
    )
