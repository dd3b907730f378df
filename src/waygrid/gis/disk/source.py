"""`Source`, a raster file of which any window can be read and priced as `wg.load` would the whole.

Some things cannot be decided from a window: where barriers fall, how a projection is measured, and
whether the edges join. They are settled here, once.
"""

from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ..._geodesy import distortion, geo
from ..._inputs.costs import WALL
from ..._map_data import move_tables_for
from ..._world import coordinates, geometries
from ...errors import WaygridError
from ...formats import aligned, raster, values
from ...formats.band import Band, Window, window_asked_for
from ...formats.barriers import barrier_footprints
from ...formats.files import naming
from ...formats.options import options_of
from ...formats.request import Request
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
            self.placement = raster.placement_for(request, band, area)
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

            def sample() -> list[tuple[int, int]]:
                return distortion.sample(
                    has_data, lambda y: _has_data(read(Window(0, y, self.width, 1)))[0]
                )

            self.placement = self.placement and fitted_to(self.placement, self.height, sample)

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
        size = self.width, self.height
        self._moves, links = raster.moves_and_links(self.request, self.placement, *size)
        self.request.moves = self._moves  # a function could not be pickled
        self._linked_columns = tuple(sorted({(a[0], b[0]) for a, b in links}))
        move_tables_for(self._moves, self.placement, *size)  # which checks them

    def _with_barriers(self, window: Window, layers: Layers) -> Layers:
        first, end = (window.x, window.y), (window.x + window.width, window.y + window.height)
        for parts in self._barriers:
            layers[0][geometries.touched_in(parts, first, end)] = WALL
        return layers


def _has_data(layers: Layers) -> values.Mask:
    """A placement is fitted to the cells that have a cost or, on slopes, a height."""
    return np.isfinite(layers[-1])
