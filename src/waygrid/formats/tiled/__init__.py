"""Reads Tiled maps, in XML or JSON (https://doc.mapeditor.org/en/stable/reference/).

The work has three parts:

1. What the files say: `document`, `chunks`, `project`, `marks`, `tilesets` and `layers`.
2. Where Tiled draws each thing: `projection`, `frame`, `footprints` and `shapes`.
3. What each cell costs: `pricing` for one tile or object, `painter` for the stack of layers, and
   `ambiguity` for the maps that cannot be read without a guess.

A tile map needs only the first two.
"""

from collections.abc import Iterator

import numpy as np

from ...errors import WaygridError
from ...grid import Grid
from ..files import expecting
from ..levels import FoundObject, Level
from ..request import Request
from ..wording import listing
from . import document, footprints, layers
from .frame import Frame
from .painter import Painter
from .pricing import Pricing
from .tilesets import ID_BITS, Tilesets


@expecting("Tiled map")
def read(request: Request) -> Grid:
    frame, pricing = _laid_out(request)
    for layer in frame.layers:
        for item in layer.objects:
            for name in filter(None, dict.fromkeys((item.name, item.kind))):
                position = footprints.position(frame.projection, item)
                request.places.setdefault(name, []).append(position)
    return request.grid(Painter(request, frame, pricing).paint(), frame.moves, frame.placement)


def read_level(request: Request) -> Level:
    """Each cell has the topmost tile of the chosen layers. The objects are those of every layer."""
    frame, pricing = _laid_out(request)
    chosen = layers.choose(frame.layers, request.layers)
    ids = np.zeros(frame.size[::-1], np.uint32)
    for layer in chosen:
        for window, flagged in frame.tiles(layer):
            np.copyto(ids[window], flagged & ID_BITS, where=flagged & ID_BITS != 0)
    names = {gid: next(iter(pricing.tilesets[gid].names), "") for gid in np.unique(ids).tolist()}
    return Level(ids, names | {0: "empty"}, frame.moves, frame.placement, _objects(frame))


def _objects(frame: Frame) -> Iterator[FoundObject]:
    for layer in frame.layers:
        for item in layer.objects:
            point = footprints.position(frame.projection, item)
            (cells,) = footprints.under_object(frame, item, whole=True)
            given = document.values_of(item.template) | document.values_of(item.source)
            yield FoundObject(item.name, item.kind, layer.path, point, cells, given)


def _laid_out(request: Request) -> tuple[Frame, Pricing]:
    source = document.read(request.file)
    if source.get("type") == "tileset" or ("tilecount" in source and "layers" not in source):
        raise WaygridError("this is a Tiled tileset: open a map that uses it")
    if source.get("type", "map") != "map" or "layers" not in source:
        raise WaygridError("not a Tiled map, as it has no layers")
    tilesets = Tilesets(request, source)
    every_layer = list(layers.flatten(source["layers"], tilesets))
    request.facts["Layers"] = listing((layer.path for layer in every_layer), 100)
    pricing = Pricing(request, tilesets, every_layer)
    return Frame(request, source, every_layer, pricing), pricing
