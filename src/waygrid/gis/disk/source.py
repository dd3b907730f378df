"""`Source`, a raster file of which any window can be read and priced as `wg.load` would the whole,
and `Question`, the field that is asked of it.

Some things cannot be decided from a window: where barriers fall, how a projection is measured, and
whether the edges join. They are settled here, once.
"""

from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ..._geodesy import geo
from ..._grid_access import move_tables_for
from ..._inputs.cell_sets import as_pairs, starting_costs
from ..._inputs.cells import any_geometry, is_dict
from ..._inputs.costs import WALL
from ..._inputs.scalars import any_number
from ..._world import coordinates, geometries
from ...errors import WaygridError
from ...formats import aligned, geotiff, raster, tiff_stack
from ...formats.band import Band, Window, window_asked_for
from ...formats.barriers import barrier_footprints, burn_layers
from ...formats.files import naming
from ...formats.options import options_of
from ...formats.request import Request
from ...placement import fitted_to
from .budget import Budget
from .ground import FlatGround, Reader, SlopedGround
from .tiles import Layers, Seeds, Tiling

READ_IN_TILES = options_of("vrt")  # those of any raster, and none that make a picture of a TIFF
_MEMORY_PER_TEXT_BYTE = 16
_SMALL_TEXT = 1 << 20  # bytes


class Source:
    """It holds no open file, so it can be kept and pickled. Its cell (0, 0) is that of `bounds`."""

    _volume = None  # a raster is flat
    _burns: tuple[tuple[geometries.Geometries, float], ...] = ()  # an old pickle has none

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
            size = self.width, self.height
            self._moves, links = raster.moves_and_links(request, self.placement, *size)
            request.moves = self._moves  # a function could not be pickled
            if callable(request.slope):
                self._budget = budget.with_slope_function(self._moves.count)
            self._linked_columns = tuple(sorted({(a[0], b[0]) for a, b in links}))
            move_tables_for(self._moves, self.placement, *size)  # which checks them
            extent = geometries.Extent(*size, self.placement)
            self._barriers = list(barrier_footprints(request, extent))
            self._burns = tuple((parts, cost) for _, parts, cost in burn_layers(request, extent))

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
            for strip in self._budget.strips(self.width, self.height):
                layers = read(strip)
                # A placement is fitted to the cells that have a cost or, on slopes, a height.
                has_data[strip.slices[0]] = np.isfinite(layers[-1]).any(axis=1)
                yield strip, self._with_barriers(strip, layers)
                del layers  # or they would be held while the next are read
            self.placement = self.placement and fitted_to(
                self.placement,
                self.height,
                lambda: has_data,
                lambda y: read(Window(0, y, self.width, 1))[-1][0],
            )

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
        options = [name for name in options_of(reader) if name in READ_IN_TILES]
        request.allow("raster, read in tiles", *options)
        if reader == "geotiff":
            with geotiff.opened(request, request.file) as dataset:
                if tiff_stack.is_stack(request, dataset):
                    raise WaygridError(
                        "its pages make a 3D map, and only flat ones are read in tiles"
                    )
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

    def _with_barriers(self, window: Window, layers: Layers) -> Layers:
        first, end = (window.x, window.y), (window.x + window.width, window.y + window.height)
        for parts in self._barriers:
            layers[0][geometries.touched_in(parts, first, end)] = WALL
        for parts, cost in self._burns:
            layers[0][geometries.touched_in(parts, first, end)] = cost
        return layers


class Question:
    """A raster, and the checked arguments of a field over it."""

    def __init__(
        self, source: Source, starts: Any, inward: bool, max_cost: float | None, avoid: Any
    ) -> None:
        self.source, self.inward = source, inward
        self.max_cost = None if max_cost is None else any_number(max_cost, "max_cost")
        role = "goal" if inward else "start"
        cells = _cells(source, list(starts) if is_dict(starts) else starts, role)
        costs = np.zeros(len(cells))
        if is_dict(starts):
            costs = starting_costs(starts)
            if any_geometry(starts):
                costs = costs.repeat([len(_cells(source, [place], role)) for place in starts])
        self.sources = Seeds(cells[:, 0], cells[:, 1], costs)
        avoided = _cells(source, [] if avoid is None else avoid, "cell to avoid")
        numbers = (each @ (1, source.width) for each in (avoided, cells))
        self._avoided = avoided[~np.isin(*numbers)]

    def avoiding(self, window: Window, layers: Layers) -> Layers:
        """Make walls of the cells to avoid, in the ground of one window."""
        x, y = (self._avoided - (window.x, window.y)).T
        is_inside = (x >= 0) & (x < window.width) & (y >= 0) & (y < window.height)
        layers[0][y[is_inside], x[is_inside]] = WALL
        return layers

    def read_ground(self, window: Window) -> Layers:
        return self.avoiding(window, self.source.read(window))


def _cells(source: Source, given: Any, role: str) -> Any:
    """Read one cell, several, a mask or geometries, as an n x 2 array."""
    if callable(given):
        raise WaygridError(f"a field needs each {role} as a cell, not a function")
    return as_pairs(given, source, role).astype(np.int64)
