"""Paints a map's layers, from the bottom up, into one array of costs.

A wall on any layer makes a wall, unless a bridge lies over it. Otherwise the topmost cost counts,
as a road does over mud.
"""

import math
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._inputs.costs import WALL, Costs
from ...errors import WaygridError, quote
from ..request import Request
from ..values import distinct
from . import ambiguity, footprints, layers, shapes
from .chunks import Ids
from .frame import Frame, Window
from .layers import Layer
from .pricing import Effect, Pricing
from .tilesets import ID_BITS

# Large tiles that overlap paint the same cells again and again. This bounds the time that takes.
_MOST_COATS = 4096  # for each cell of the map, on average


class _Cells(NamedTuple):
    costs: Costs
    is_priced: NDArray[np.bool_]
    is_floor: NDArray[np.bool_]  # marked walkable, with no cost of its own
    top_ids: Ids


class Painter:
    """The costs of one map, as they build up layer by layer."""

    def __init__(self, request: Request, frame: Frame, pricing: Pricing) -> None:
        self._request, self._frame, self._pricing = request, frame, pricing
        self._tilesets, self._legend = pricing.tilesets, pricing.legend
        self._layers = layers.choose(frame.layers, request.layers)
        marks = {tile.marks for tile in self._tilesets} | {layer.marks for layer in self._layers}
        marks |= {item.marks for layer in self._layers for item in layer.objects}
        self._has_collision_data = any(mark.is_collision_data for mark in marks)
        # If the file marks only what is walkable, the rest is not.
        self._marks_only_floor = any(mark.is_floor for mark in marks) and not any(
            mark.price == WALL for mark in marks
        )
        self._unclear: list[Effect] = []
        self._footprint = cache(  # an infinite map asks again for each chunk
            lambda gid, *how: footprints.of_tile(frame, pricing.tilesets[gid], gid, *how)
        )
        self._coats = 0.0

    @cached_property
    def _cells(self) -> _Cells:
        """Made on first use, so that a layer too short for its size is refused before that."""
        shape = self._frame.size[::-1]
        return _Cells(*(np.zeros(shape, kind) for kind in (np.float64, bool, bool, np.uint32)))

    def paint(self) -> Costs:
        """The cost of each cell. Raises an error if finding it would take a guess."""
        request = self._request
        for layer in self._layers:
            for window, ids in self._frame.tiles(layer):
                self._paint_tiles(layer, window, ids)
            self._paint_objects(layer)
        ambiguity.check_values(request, self._unclear)
        if request.legend is None and not self._has_collision_data:
            has_tiles = any(layer.chunks for layer in self._layers)
            top_ids = self._cells.top_ids if has_tiles else np.zeros(0, np.uint32)
            raise ambiguity.no_collision_data(self._tilesets, self._layers, top_ids)
        if not request.layers:
            ambiguity.check_layers(request, self._frame, self._tilesets, self._layers)
        self._price_the_rest()
        return self._legend.complete(
            self._cells.costs, lambda cells: f"the tile ids {distinct(self._cells.top_ids[cells])}"
        )

    def _paint_tiles(self, layer: Layer, window: Window, flagged: Ids) -> None:
        ids = flagged & ID_BITS
        used, which = _distinct(ids)
        effects = [self._noted(self._pricing.of_tile(layer, gid)) for gid in used.tolist()]
        # A bridge goes down first, so that the walls on its own layer stand on it.
        is_bridge = np.array([effect.is_bridge for effect in effects])
        if is_bridge.any():
            self._paint_footprints(layer, window, flagged, is_bridge[which])
        self._lay(window, np.array([effect.price for effect in effects])[which])
        self._cells.is_floor[window] |= np.array([effect.is_floor for effect in effects])[which]
        np.copyto(self._cells.top_ids[window], ids, where=ids != 0)
        is_solid = np.array([effect.is_solid for effect in effects])
        if is_solid.any():
            self._paint_footprints(layer, window, flagged, is_solid[which])

    def _paint_footprints(
        self, layer: Layer, window: Window, flagged: Ids, chosen: NDArray[np.bool_]
    ) -> None:
        """Paint the cells under the chosen tiles: all of a bridge, and the shapes of the others."""
        projection = self._frame.projection
        homes = np.argwhere(chosen)[:, ::-1] + (window[1].start, window[0].start)
        parities = homes[:, projection.stagger_axis] % 2 * projection.is_staggered
        # Tiles with the same id, flags and parity have the same footprint.
        kinds = 2 * flagged[chosen].astype(np.int64) + parities
        order = kinds.argsort()
        distinct_kinds, starts = np.unique(kinds[order], return_index=True)
        groups = np.split(homes[order], starts[1:])
        in_own_cell = []  # most solid tiles, which are faster to paint all at once
        for kind, group in zip(distinct_kinds.tolist(), groups, strict=True):
            gid, parity = divmod(kind, 2)
            effect = self._pricing.of_tile(layer, gid & ID_BITS)
            steps = self._footprint(gid, parity, effect.is_bridge)
            if effect.is_solid and len(steps) == 1 and not steps.any():
                in_own_cell.append(group)
                continue
            self._coats += len(group) * len(steps) / math.prod(self._frame.size)
            if self._coats > _MOST_COATS:
                raise WaygridError(
                    f"the large tiles up to the layer {quote(layer.path)} cover the map more than "
                    f"{_MOST_COATS:,} times over, which is the limit"
                )
            few, many = sorted((steps, group), key=len)
            for one in few:
                self._lay_cells(many + one, effect)
        if in_own_cell:
            self._lay_cells(np.vstack(in_own_cell), Effect(is_solid=True))

    def _paint_objects(self, layer: Layer) -> None:
        for item in layer.objects:
            effect = self._noted(self._pricing.of_object(layer, item))
            if effect.is_priced or effect.is_floor:
                for cells in footprints.under_object(self._frame, item, whole=effect.is_bridge):
                    if effect.is_priced:
                        self._lay_cells(cells, effect)
                    else:
                        self._cells.is_floor[cells[:, 1], cells[:, 0]] = True

    def _noted(self, effect: Effect) -> Effect:
        """Remember what the checks at the end need to know of an effect that is on the map."""
        self._has_collision_data |= effect.is_solid
        if effect.unclear:
            self._unclear.append(effect)
        return effect

    def _lay(self, where: Any, prices: Costs) -> None:
        """Put prices on cells. NaN changes nothing, and a wall stays."""
        below = self._cells.costs[where]
        self._cells.costs[where] = np.where(np.isnan(prices) | (below == WALL), below, prices)
        self._cells.is_priced[where] |= ~np.isnan(prices)

    def _lay_cells(self, cells: NDArray[np.int64], effect: Effect) -> None:
        columns, rows = shapes.on_map(cells, self._frame.size).T
        if effect.is_bridge:
            self._cells.costs[rows, columns] = effect.price
        self._lay((rows, columns), np.full(len(rows), WALL if effect.is_solid else effect.price))

    def _price_the_rest(self) -> None:
        """Price the cells that nothing has. NaN is left only where a table of ids lacks one."""
        legend, costs, unpriced = self._legend, self._cells.costs, ~self._cells.is_priced
        is_id_table = not self._has_collision_data and bool(legend.numbers or legend.ranges)
        rest = legend.rest
        if self._marks_only_floor and (rest is None or self._request.walls is not None):
            rest = WALL
        costs[unpriced] = rest if rest is not None else math.nan if is_id_table else 1.0
        if self._request.walkable is None:
            costs[unpriced & self._cells.is_floor] = 1.0

        empty = unpriced & (self._cells.top_ids == 0)
        price = np.fmax(legend.named("empty"), legend.listed(np.zeros(1))[0])
        if not math.isnan(price):
            costs[empty] = price
            return
        if rest is None:
            costs[empty] = 1.0
        if self._frame.is_infinite or costs[self._frame.own_window].size < costs.size:
            costs[empty & self._padding()] = WALL
        if count := int((empty & (costs < WALL)).sum()):
            self._request.facts["No tile"] = (
                f"{count:,} open cells, which --walls empty would close"
            )

    def _padding(self) -> NDArray[np.bool_]:
        """The cells that only fill the grid out to a rectangle, round a map that has a floor.

        If they were open, a route could leave the map to get round a wall.
        """
        has_tile = np.zeros(self._cells.costs.shape, np.bool_)
        for layer in self._frame.layers:
            for window, ids in self._frame.tiles(layer):
                has_tile[window] |= ids != 0
        if not (has_tile & (self._cells.costs < WALL)).any():
            return np.zeros_like(has_tile)
        inside = self._frame.own_window
        if self._frame.is_infinite:
            rows = np.flatnonzero(has_tile.any(axis=1))
            columns = np.flatnonzero(has_tile.any(axis=0))
            inside = slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)
        padding = ~has_tile
        padding[inside] = False
        return padding


def _distinct(ids: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The different ids, and each cell's index among them, without a sort where they are dense."""
    if ids.max() > ids.size:
        used, which = np.unique(ids, return_inverse=True)
        return used, which.reshape(ids.shape)
    is_used = np.bincount(ids.ravel()) > 0
    return np.flatnonzero(is_used), (np.cumsum(is_used) - 1)[ids]
