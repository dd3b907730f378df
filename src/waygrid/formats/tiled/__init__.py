"""Reads Tiled maps, in XML or JSON (https://doc.mapeditor.org/en/stable/reference/).

The work has three parts:

1. What the files say: `document`, `encodings`, `project`, `marks`, `tilesets` and `layers`.
2. Where Tiled draws each thing: `projection`, `frame`, `footprints` and `shapes`.
3. What each cell costs: `pricing` for one tile or object, `painter` for the stack of layers, and
   `ambiguity` for the maps that cannot be read without a guess.

A tile map needs only the first two, and `level` puts it together.
"""

from ...errors import WaygridError
from ...grid import Grid
from .. import ldtk
from ..files import expecting
from ..levels import Level
from ..options import options_of
from ..request import Request
from ..wording import listing
from . import document, footprints, layers
from .frame import Frame
from .level import level_of
from .marks import MarkReader
from .painter import Painter
from .pricing import Pricing
from .project import Project
from .tilesets import Tilesets


def read(request: Request) -> Grid:
    with expecting("Tiled map"):
        source = document.read(request.file)
        if _is_ldtk(source):
            return ldtk.read(request, source)
        tilesets, every_layer, pricing, frame = _laid_out(request, source)
        for layer in every_layer:
            for item in layer.objects:
                for name in filter(None, dict.fromkeys((item.name, item.kind))):
                    position = footprints.position(frame.projection, layer, item)
                    request.places.setdefault(name, []).append(position)
        costs = Painter(request, frame, tilesets, pricing, every_layer).paint()
        return request.grid(costs, frame.moves, frame.placement)


def read_level(request: Request) -> Level:
    with expecting("Tiled map"):
        source = document.read(request.file)
        if _is_ldtk(source):
            return ldtk.read_level(request, source)
        tilesets, every_layer, _, frame = _laid_out(request, source)
        return level_of(frame, tilesets, layers.choose(every_layer, request.layers), every_layer)


def _is_ldtk(source: document.Json) -> bool:
    """LDtk can save as .json too."""
    return "jsonVersion" in source and "defs" in source


def _laid_out(
    request: Request, source: document.Json
) -> tuple[Tilesets, list[layers.Layer], Pricing, Frame]:
    request.allow("Tiled map", *options_of("tiled"))
    if source.get("type", "map") != "map" or "layers" not in source:
        is_tileset = source.get("type") == "tileset" or "tilecount" in source
        raise WaygridError(
            "this is a Tiled tileset: open a map that uses it"
            if is_tileset
            else "not a Tiled map, as it has no layers"
        )
    tilesets = Tilesets(request, source, MarkReader(Project(request)))
    every_layer = list(layers.flatten(source["layers"], tilesets))
    request.facts["Layers"] = listing((layer.path for layer in every_layer), 100)
    pricing = Pricing(request, tilesets, every_layer)
    return tilesets, every_layer, pricing, Frame(request, source, every_layer, pricing.has_effect)
