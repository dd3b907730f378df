"""Works out each cell's cost from the layers above it.

A wall on any layer makes a wall. Otherwise the topmost cost counts, as a road does over mud.
For one tile or object, the caller's legend goes first, then its properties, then its shapes.
"""

import math
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...costs import WALL, Costs
from ...placement import Placement
from ..legend import Legend
from ..request import Request
from ..values import distinct
from ..wording import listing, unsettled
from . import layers, shapes
from .doubts import check_layers
from .frame import Frame, Window
from .layers import Layer
from .marks import Marks
from .tilesets import ID_BITS, Tile, Tilesets

_WIDEST_TILE = 64  # cells that a tile's shapes may reach from its own


class _Cells(NamedTuple):
    costs: Costs
    is_priced: NDArray[np.bool_]
    is_open: NDArray[np.bool_]  # marked walkable, with no cost of its own
    top_ids: NDArray[np.uint32]


class Painter:
    def __init__(
        self, request: Request, frame: Frame, tilesets: Tilesets, every: list[Layer]
    ) -> None:
        self._request, self._frame, self._tilesets = request, frame, tilesets
        self._every, self._layers = every, layers.choose(every, request.layers)
        self._legend = request.legend or Legend(None, None, None)
        things = [thing for layer in every for thing in layer.objects]
        self._terrains = [name for tile in tilesets for name in tile.names]
        self._legend.check_names(
            filter(
                None,
                [
                    *(name for layer in every for name in layer.names),
                    *(name for thing in things for name in (thing.name, thing.kind)),
                    *self._terrains,
                    "empty",
                ],
            )
        )
        marks = {item.marks for item in (*tilesets, *self._layers)}
        marks |= {thing.marks for layer in self._layers for thing in layer.objects}
        self._is_marked = marks - {Marks()} != set()
        # If the file marks only what is walkable, the rest is not.
        self._open_is_marked = any(mark.walkable for mark in marks) and not any(
            mark.price == WALL for mark in marks
        )

    @cached_property
    def _cells(self) -> _Cells:
        """Made on first use, so that a layer too short for its size is refused before."""
        shape = self._frame.size[::-1]
        return _Cells(*(np.zeros(shape, kind) for kind in (np.float64, bool, bool, np.uint32)))

    def paint(self) -> Costs:
        for layer in self._layers:
            for window, ids in self._frame.tiles(layer):
                self._paint_tiles(layer, window, ids)
            self._paint_objects(layer)
        if self._request.legend is None:
            self._check_is_marked()
        if not self._request.layers:
            check_layers(self._request, self._frame, self._tilesets, self._layers)
        self._price_the_rest()
        return self._legend.complete(
            self._cells.costs, lambda cells: f"the tile ids {distinct(self._cells.top_ids[cells])}"
        )

    def _price_the_rest(self) -> None:
        """Leave NaN only where a table of ids, which has to be complete, lacks one."""
        legend, costs, unpriced = self._legend, self._cells.costs, ~self._cells.is_priced
        is_id_table = not self._is_marked and bool(legend.numbers or legend.ranges)
        rest = legend.rest
        if self._open_is_marked and (rest is None or self._request.walls is not None):
            rest = WALL
        costs[unpriced] = rest if rest is not None else math.nan if is_id_table else 1.0
        if self._request.walkable is None:
            costs[unpriced & self._cells.is_open] = 1.0

        empty = unpriced & (self._cells.top_ids == 0)
        price = np.fmax(legend.named("empty"), legend.listed(np.zeros(1))[0])
        if not math.isnan(price):
            costs[empty] = price
            return
        if rest is None:
            costs[empty] = 1.0
        if self._frame.is_infinite:
            costs[empty & self._padding()] = WALL
        if count := int((empty & (costs < WALL)).sum()):
            self._request.facts["No tile"] = (
                f"{count:,} open cells, which --walls empty would close"
            )

    def _padding(self) -> NDArray[np.bool_]:
        """The rows and columns that only fill out the chunks, round a map that has a floor."""
        painted = np.zeros(self._cells.costs.shape, np.bool_)
        for layer in self._every:
            for window, ids in self._frame.tiles(layer):
                painted[window] |= ids != 0
        padding = np.zeros_like(painted)
        if (painted & (self._cells.costs < WALL)).any():
            rows, columns = np.flatnonzero(painted.any(axis=1)), np.flatnonzero(painted.any(axis=0))
            padding[:] = True
            padding[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1] = False
        return padding

    def _paint_tiles(self, layer: Layer, window: Window, flagged: NDArray[np.uint32]) -> None:
        used, which = _distinct(flagged & ID_BITS)
        prices, opens = self._legend.listed(used), np.zeros(len(used), np.bool_)
        oversized = []
        for index, gid in enumerate(used.tolist()):
            if gid == 0:
                prices[index] = math.nan
                continue
            tile = self._tilesets[gid]
            marks = tile.marks.over(layer.marks)
            opens[index] = marks.walkable is True
            if math.isnan(prices[index]):
                prices[index] = self._price(marks, tile.names, layer)
                if self._is_solid(tile, marks, layer):
                    if self._fits_its_cell(tile):
                        prices[index] = WALL
                    else:
                        oversized.append(gid)
        self._lay(window, prices[which])
        self._cells.is_open[window] |= opens[which]
        np.copyto(self._cells.top_ids[window], flagged & ID_BITS, where=flagged & ID_BITS != 0)
        if oversized:
            for gid in np.unique(flagged[np.isin(flagged & ID_BITS, oversized)]).tolist():
                homes = np.argwhere(flagged == gid)[:, ::-1] + (window[1].start, window[0].start)
                for step in self._footprint(gid):
                    self._lay_cells(homes + step, WALL)

    def _paint_objects(self, layer: Layer) -> None:
        for thing in layer.objects:
            if "text" in thing.source:
                continue
            marks, names = thing.marks.over(layer.marks), (thing.name, thing.kind)
            price = math.nan
            if thing.tile is not None:
                price = self._legend.listed(np.array([int(thing.source["gid"]) & ID_BITS]))[0]
            if math.isnan(price):
                price = self._price(marks, names, layer)
                if thing.tile is not None and self._is_solid(thing.tile, marks, layer, *names):
                    price = WALL
            if math.isnan(price) and not marks.walkable:
                continue
            for shape in self._frame.outlines(layer, thing):
                cells = shapes.cover(shape, self._frame.placement, self._frame.size)
                if math.isnan(price):
                    self._cells.is_open[cells[:, 1], cells[:, 0]] = True
                else:
                    self._lay_cells(cells, price)

    def _price(self, marks: Marks, names: tuple[str, ...], layer: Layer) -> float:
        """NaN if nothing gives one. Pricing a whole layer leaves its tiles' own walls."""
        own, of_layer = self._legend.named(*names), self._legend.named(*layer.names)
        if not math.isnan(own):
            return own
        if math.isnan(of_layer) or marks.price == WALL:
            return marks.price
        # To call a layer walkable is not to reprice its mud.
        return marks.price if of_layer == 1 and marks.cost is not None else of_layer

    def _is_solid(self, tile: Tile, marks: Marks, layer: Layer, *names: str) -> bool:
        """Whether the tile's collision shapes count."""
        if not tile.outlines or marks.is_open or marks.cost is not None:
            return False
        self._is_marked = True
        return math.isnan(self._legend.named(*names, *tile.names, *layer.names))

    def _fits_its_cell(self, tile: Tile) -> bool:
        if self._frame.orientation != "orthogonal":  # there, shapes are drawn on a picture
            return True
        return tile.offset == (0, 0) and all(np.less_equal(tile.size, self._frame.tile_size))

    def _footprint(self, gid: int) -> NDArray[np.int64]:
        """The steps from a large tile's cell, its bottom left, to those under its shapes."""
        tile, (width, height) = self._tilesets[gid], self._frame.tile_size
        outlines, size = tile.flipped(gid)
        corner = tile.offset[0], tile.offset[1] + height - size[1]
        around = Placement((width, 0, -_WIDEST_TILE * width, 0, height, -_WIDEST_TILE * height))
        extent = (2 * _WIDEST_TILE,) * 2
        cells = np.vstack([shapes.cover(shape.moved(corner), around, extent) for shape in outlines])
        return np.unique(cells, axis=0) - _WIDEST_TILE

    def _lay(self, where: Any, prices: Costs) -> None:
        below = self._cells.costs[where]
        self._cells.costs[where] = np.where(np.isnan(prices) | (below == WALL), below, prices)
        self._cells.is_priced[where] |= ~np.isnan(prices)

    def _lay_cells(self, cells: NDArray[np.int64], price: float) -> None:
        cells = cells[((cells >= 0) & (cells < self._frame.size)).all(axis=1)]
        self._lay((cells[:, 1], cells[:, 0]), np.full(len(cells), price))

    def _check_is_marked(self) -> None:
        if not self._is_marked:
            holds = f"its layers are: {listing(layer.path for layer in self._layers)}"
            has_tiles = any(layer.chunks for layer in self._layers)
            if has_tiles and (ids := self._cells.top_ids[self._cells.top_ids != 0]).size:
                holds += f"; its tile ids are: {distinct(ids)}"
            if self._terrains:
                holds += f"; its terrains and classes are: {listing(dict.fromkeys(self._terrains))}"
            raise unsettled(
                f"it has no collision data to say what is a wall ({holds})",
                "walls with the names or ids of the walls",
                "costs",
            )


def _distinct(ids: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The different ids, and each cell's index among them, without a sort where they are dense."""
    if ids.max() > ids.size:
        used, which = np.unique(ids, return_inverse=True)
        return used, which.reshape(ids.shape)
    is_used = np.bincount(ids.ravel()) > 0
    return np.flatnonzero(is_used), (np.cumsum(is_used) - 1)[ids]
