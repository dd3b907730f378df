"""Decides what one tile or object does to the cells under it.

The first of these that says anything counts: the caller's options for the tile or object, its
marks if they make it a wall, the caller's options for its layer, its other marks, and last its
collision shapes.
"""

import math
from typing import NamedTuple

import numpy as np

from ..._inputs.costs import WALL
from ..legend import Legend
from ..request import Request
from .layers import Layer, MapObject
from .marks import Marks, Unclear
from .tilesets import ID_BITS, Tile, Tilesets


class Effect(NamedTuple):
    """What a tile or object does to the cells under it. By default, nothing."""

    price: float = math.nan
    is_floor: bool = False  # it is marked walkable
    is_bridge: bool = False  # its price replaces all that is under it, even a wall
    is_solid: bool = False  # its collision shapes are walls
    is_named: bool = False  # the caller's options speak of it or of its layer
    unclear: tuple[Unclear, ...] = ()

    @property
    def is_priced(self) -> bool:
        return self.is_solid or not math.isnan(self.price)


class Pricing:
    """The caller's options, applied to one map's tiles and objects."""

    def __init__(self, request: Request, tilesets: Tilesets, layers: list[Layer]) -> None:
        self.tilesets = tilesets
        self.legend = request.legend or Legend(None, None, None)
        self._bridges = Legend(None, None, walkable=request.bridges)  # used only as a set of keys
        objects = [item for layer in layers for item in layer.objects]
        tiles = [*tilesets, *(item.tile for item in objects if item.tile)]
        names = [
            *(name for layer in layers for name in (*layer.names, *_keys(layer.marks))),
            *(name for item in objects for name in (item.name, item.kind, *_keys(item.marks))),
            *(name for tile in tiles for name in (*tile.names, *_keys(tile.marks))),
        ]
        self.legend.check_names(filter(None, [*names, "empty"]))
        self._bridges.check_names(filter(None, names))
        self._of_tiles: dict[tuple[tuple[str, ...], Marks, int], Effect] = {}

    def of_tile(self, layer: Layer, gid: int) -> Effect:
        """The effect of a tile on a tile layer. The id 0 is no tile."""
        key = layer.names, layer.marks, gid  # an infinite map asks again for each chunk
        if gid and key not in self._of_tiles:
            tile = self.tilesets[gid]
            marks = tile.marks.on_layer(layer.marks)
            self._of_tiles[key] = self._effect(layer, marks, tile.names, tile, gid)
        return self._of_tiles[key] if gid else Effect()

    def of_object(self, layer: Layer, item: MapObject) -> Effect:
        """The effect of an object. Text is a label, and has none."""
        if "text" in item.source:
            return Effect()
        gid = int(item.source.get("gid", 0)) & ID_BITS
        return self._effect(layer, item.marks, (item.name, item.kind), item.tile, gid)

    def _effect(
        self, layer: Layer, marks: Marks, names: tuple[str, ...], tile: Tile | None, gid: int
    ) -> Effect:
        names = (*names, *_keys(marks))
        own_price, layer_price = _price(self.legend, gid, names), self.legend.named(*layer.names)
        is_called_a_bridge = not math.isnan(_price(self._bridges, gid, names))
        on_bridge_layer = layer.marks.bridge or not math.isnan(self._bridges.named(*layer.names))
        is_bridge = is_called_a_bridge or bool(
            on_bridge_layer if marks.bridge is None else marks.bridge
        )
        if is_called_a_bridge:
            marks = Marks(blocks=False, cost=None if marks.cost == WALL else marks.cost)
        if is_bridge and not on_bridge_layer and layer_price == WALL:
            layer_price = math.nan  # a bridge that is painted into the river's own layer

        if not math.isnan(own_price):
            price = own_price
        elif math.isnan(layer_price) or marks.price == WALL:
            price = marks.price
        elif layer_price == 1 and marks.cost is not None:
            price = marks.cost  # calling a layer walkable does not reprice its mud
        else:
            price = layer_price

        is_named = is_called_a_bridge or not (math.isnan(own_price) and math.isnan(layer_price))
        is_solid = tile is not None and not is_named and _is_solid(tile, marks, layer, is_bridge)
        is_bridge = is_bridge and not is_solid and price != WALL
        if is_bridge and math.isnan(price):
            rest = self.legend.rest
            price = 1.0 if rest is None or rest == WALL else rest
        unclear = () if marks.blocks else marks.unclear  # a wall is a wall, whatever else it says
        return Effect(price, marks.is_floor, is_bridge, is_solid, is_named, unclear)


def _keys(marks: Marks) -> list[str]:
    return [item.key for item in marks.unclear]


def _price(legend: Legend, gid: int, names: tuple[str, ...]) -> float:
    """The legend's price for a tile id or else for one of these names, or NaN."""
    has_ids = gid and (legend.numbers or legend.ranges)
    by_id = float(legend.listed(np.array([gid]))[0]) if has_ids else math.nan
    return legend.named(*names) if math.isnan(by_id) else by_id


def _is_solid(tile: Tile, marks: Marks, layer: Layer, is_bridge: bool) -> bool:
    """Whether the tile has collision shapes, and no marks that say it can be walked on."""
    has_own_cost = tile.marks.cost is not None or marks.cost != layer.marks.cost
    if marks.blocks is False or has_own_cost:
        return False
    if not is_bridge:
        return bool(tile.outlines)
    # On a bridge, shapes along the sides are railings. One over the middle is in the way.
    middle = np.divide(tile.size, 2)
    return any(
        (np.abs(shape.middle - middle) <= np.ptp(shape.points, axis=0) / 2).all()
        for shape in tile.outlines
    )
