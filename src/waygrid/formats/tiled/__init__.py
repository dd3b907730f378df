"""Tiled maps, in XML or JSON (https://doc.mapeditor.org/en/stable/reference/)."""

from ...errors import WaygridError
from ...grid import Grid
from .. import ldtk
from ..files import expecting
from ..request import Request
from ..wording import listing
from . import document, layers
from .frame import Frame
from .painter import Painter
from .tilesets import Tilesets


def read(request: Request) -> Grid:
    with expecting("Tiled map"):
        source = document.read(request.file)
        if "jsonVersion" in source and "defs" in source:  # LDtk can save as .json too
            return ldtk.from_project(request, source)
        if source.get("type", "map") != "map" or "layers" not in source:
            is_tileset = source.get("type") == "tileset" or "tilecount" in source
            raise WaygridError(
                "this is a Tiled tileset: open a map that uses it"
                if is_tileset
                else "not a Tiled map, as it has no layers"
            )
        tilesets = Tilesets(request, source.get("tilesets", []))
        every = list(layers.flatten(source["layers"], tilesets))
        request.facts["Layers"] = listing((layer.path for layer in every), 100)
        frame = Frame(request, source, every)
        for layer in every:
            for thing in layer.objects:
                for name in filter(None, dict.fromkeys((thing.name, thing.kind))):
                    request.places.setdefault(name, []).append(frame.middle(layer, thing))
        costs = Painter(request, frame, tilesets, every).paint()
        return request.grid(costs, frame.moves, frame.placement)
