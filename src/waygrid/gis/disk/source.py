"""`Source`, a raster file of which any window can be read and priced as `wg.load` would the whole.

Some things cannot be decided from a window: where barriers fall, how a projection is measured, and
whether the edges join. They are settled here, once.
"""

from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from ..._geodesy import geo
from ..._inputs.costs import WALL
from ..._map import coordinates, geometries, georeferenced
from ..._map.move_tables import move_tables_for
from ...errors import WaygridError
from ...formats import aligned, elevation, raster, values
from ...formats.band import Band, Window, window_asked_for
from ...formats.barriers import barrier_footprints
from ...formats.files import naming
from ...formats.options import options_of
from ...formats.request import Request
from ...moves import Moves
from ...placement import fitted_to
from .budget import Budget
from .ground import FlatGround, Reader, SlopedGround
from .output import strips
from .tiles import Layers, Tiling

_PICTURE_OPTIONS = ("threshold", "brightness")
_MEMORY_PER_TEXT_BYTE = 16
_SMALL_TEXT = 1 << 20  # bytes


class Source:
    """It holds no open file, so it can be kept and pickled. Its cell (0, 0) is that of `bounds`."""

    def __init__(self, request: Request, budget: Budget) -> None:
        self.request, self._budget = request, budget
        with naming(request.file):
            self._check_format()
        with self._opened() as band:
            area = window_asked_for(request, band)
            self.width, self.height = area.width, area.height
            transform, size = band.transform_of(area), (area.width, area.height)
            self.placement = raster.placement_for(request, transform, band.crs, *size)
            self._ground = (
                SlopedGround(request, band, area, self.placement, budget)
                if request.asks_for_heights
                else FlatGround(request, area, budget)
            )
            self._settle_moves()
            extent = geometries.Extent(self.width, self.height, self.placement)
            self._barriers = list(barrier_footprints(request, extent))

    @property
    def budget(self) -> Budget:
        return self._budget  # the name that stored pickles have

    def to_cell(self, point: Any, *, crs: Any = None) -> Any:
        """As `Grid.to_cell`."""
        if self.placement is None:
            raise WaygridError(f"{self.request.path} has no world coordinates: give cells")
        return coordinates.to_cell(self.placement, self, point, 1, crs)

    def read(self, window: Window) -> Layers:
        """Return the ground in one window."""
        with self._reading() as read:
            return self._with_barriers(window, read(window))

    def read_all(self) -> Generator[tuple[Window, Layers], None, None]:
        """Yield all the ground, in strips, and then settle how the placement measures it."""
        has_data = np.zeros(self.height, np.bool_)
        with self._reading() as read:
            for strip in strips(self.width, self.height, self._budget):
                layers = read(strip)
                has_data[strip.slices[0]] = _has_data(layers).any(axis=1)
                yield strip, self._with_barriers(strip, layers)
                del layers  # or they would be held while the next are read
            if self.placement is not None:
                rows = _OpenCells(read, self.width, has_data)
                self.placement = fitted_to(self.placement, self.height, lambda: rows)

    def are_open(self, cells: Iterable[tuple[int, int]]) -> list[bool]:
        """Say whether each of a few cells can be entered."""
        windows = [Window(x, y, 1, 1) for x, y in cells]
        with self._reading() as read:
            ground = (self._with_barriers(window, read(window)) for window in windows)
            return [bool(np.isfinite(layers).all()) for layers in ground]

    def tiling(self) -> Tiling:
        """Cut the map into tiles. `read_all` must have finished."""
        rule = self._moves, self.placement, self._ground.build, self._linked_columns
        return Tiling(self.width, self.height, *rule, self._budget.tile_side)

    def _check_format(self) -> None:
        request = self.request
        reader = aligned.READERS.get(request.file.suffix.lower())
        if reader is None:
            raise WaygridError(f"only rasters are read in tiles: {' '.join(aligned.READERS)}")
        options = [name for name in options_of(reader) if name not in _PICTURE_OPTIONS]
        request.allow("raster, read in tiles", *options)
        size = request.file.stat().st_size
        if reader == "esri_ascii" and size > max(
            self._budget.spare // _MEMORY_PER_TEXT_BYTE, _SMALL_TEXT
        ):
            raise WaygridError(
                "text is read whole, and this is too long for that memory: "
                "make a GeoTIFF of it with gdal_translate"
            )

    @contextmanager
    def _opened(self) -> Iterator[Band]:
        with (
            naming(self.request.file),
            geo.rasterio().Env(GDAL_CACHEMAX=self._budget.gdal_cache),
            aligned.open_band(self.request) as band,
        ):
            yield band

    @contextmanager
    def _reading(self) -> Iterator[Reader]:
        with self._opened() as band, self._ground.reading(band) as read:
            yield read

    def _settle_moves(self) -> None:
        request, own, links = self.request, raster.MOVES, {}
        if self.placement is not None:
            like_the_map = np.broadcast_to(1.0, (self.height, self.width))  # takes no memory
            own = georeferenced.wrapped(own, self.placement, like_the_map)
            if not isinstance(request.moves, Moves):
                links = georeferenced.links_round_globe(self.placement, like_the_map)
        self._moves = request.rule(own)
        if request.asks_for_heights:
            elevation.check_moves(request, self._moves)
            self._moves = replace(self._moves, charge="mean")
        request.moves = self._moves  # a function could not be pickled
        self._linked_columns = tuple(sorted({(a[0], b[0]) for a, b in links}))
        move_tables_for(self._moves, self.placement, self.width, self.height)  # which checks them

    def _with_barriers(self, window: Window, layers: Layers) -> Layers:
        first, end = (window.x, window.y), (window.x + window.width, window.y + window.height)
        for parts in self._barriers:
            layers[0][geometries.touched_in(parts, first, end)] = WALL
        return layers


class _OpenCells:
    """Stands in for the mask of a source's open cells, of which `fitted_to` reads a few rows."""

    def __init__(self, read: Reader, width: int, rows_with_data: values.Mask) -> None:
        self._read, self._width, self._rows_with_data = read, width, rows_with_data

    def any(self, *, axis: int) -> values.Mask:
        return self._rows_with_data

    def __getitem__(self, row: int) -> values.Mask:
        return _has_data(self._read(Window(0, int(row), self._width, 1))).ravel()


def _has_data(layers: Layers) -> values.Mask:
    """A placement is fitted to the cells that have a cost or, on slopes, a height."""
    return np.isfinite(layers[-1])
