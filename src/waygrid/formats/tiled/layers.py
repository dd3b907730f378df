"""Flattens a map's tree of groups into a list of layers, each with what its groups give it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...errors import WaygridError, quote
from ..wording import listing
from . import shapes
from .chunks import Chunk, chunks_of
from .document import Json, class_of
from .marks import Marks, implied_by
from .tilesets import Tile, Tilesets

_SHAPES = ("ellipse", "capsule", "point", "polygon", "polyline", "text")
_INHERITED_IF_EMPTY = ("name", "width", "height", "gid")  # from an object's template


class MapObject(NamedTuple):
    """A shape, point or tile on an object layer."""

    name: str
    kind: str  # its class
    marks: Marks  # with all that it inherits
    source: Json  # with what it leaves to its template
    template: Json
    tile: Tile | None
    offset: tuple[float, float]  # of its layer


class Layer(NamedTuple):
    """A tile layer, which has chunks, or an object layer."""

    path: str  # with its groups, as in Level/Walls
    names: tuple[str, ...]  # its name, path and class, and those of its groups
    marks: Marks
    offset: tuple[float, float]
    chunks: Sequence[Chunk] = ()
    objects: Sequence[MapObject] = ()


_ROOT = Layer("", (), Marks(), (0, 0))


def flatten(sources: list[Json], tilesets: Tilesets, group: Layer = _ROOT) -> Iterator[Layer]:
    """The tile and object layers, hidden or not, from the bottom up."""
    for source in sources:
        name = str(source.get("name", ""))
        path = f"{group.path}/{name}" if group is not _ROOT else name
        dx, dy = shapes.pair(source, "offsetx", "offsety")
        kind = str(source.get("class", ""))
        marks = tilesets.mark_reader.read(source, path, kind, "layer").over(implied_by(name))
        names = *group.names, name, path, *filter(None, [kind])
        offset = group.offset[0] + dx, group.offset[1] + dy
        layer = Layer(path, names, marks.over(group.marks), offset)
        if source["type"] == "group":
            yield from flatten(source.get("layers", []), tilesets, layer)
        elif source["type"] == "tilelayer":
            yield layer._replace(chunks=list(chunks_of(source)))
        elif source["type"] == "objectgroup":
            objects = [_object(item, layer, tilesets) for item in source.get("objects", [])]
            yield layer._replace(objects=objects)


def choose(layers: list[Layer], wanted: list[str]) -> list[Layer]:
    """The layers with these names or in these groups; all of them if none is named."""
    folded = [{name.casefold() for name in layer.names} for layer in layers]
    for name in wanted:
        if not any(name.casefold() in names for names in folded):
            paths = listing(layer.path for layer in layers)
            raise WaygridError(f"it has no layer called {quote(name)}; its layers are: {paths}")
    keys = {name.casefold() for name in wanted}
    return [layer for layer, names in zip(layers, folded, strict=True) if not keys or keys & names]


def _object(source: Json, layer: Layer, tilesets: Tilesets) -> MapObject:
    """As in Tiled, a property comes from the object, or else its template, tile or class."""
    template, tile = tilesets.template(source["template"]) if source.get("template") else ({}, None)
    if source.get("gid"):
        tile = tilesets[int(source["gid"])]
    own = {key: value for key, value in source.items() if value or key not in _INHERITED_IF_EMPTY}
    replaced = _SHAPES if any(own.get(shape) for shape in _SHAPES) else ()
    merged = {key: value for key, value in template.items() if key not in replaced} | own
    name, kind = str(merged.get("name", "")), class_of(source) or class_of(template)
    label, reader = name or f"object {source.get('id', '')}", tilesets.mark_reader

    inherited = reader.of_class(kind, "object")
    if tile is not None:
        inherited = tile.own_marks.over(inherited).over(tile.tileset_marks) if kind else tile.marks
        kind = kind or next(iter(tile.names), "")
    inherited = reader.read(template, label).over(inherited)
    marks = reader.read(source, label).over(inherited.on_layer(layer.marks))
    return MapObject(name, kind, marks, merged, template, tile, layer.offset)
