"""A map's layers, taken out of their groups."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ...errors import WaygridError, quote
from ...scalars import count
from ..wording import listing
from . import shapes
from .document import Json
from .marks import Marks
from .tilesets import Tile, Tilesets


class Chunk(NamedTuple):
    x: int
    y: int
    width: int
    height: int
    data: Any  # still encoded


class Thing(NamedTuple):
    """An object."""

    name: str
    kind: str
    marks: Marks
    source: Json
    tile: Tile | None


class Layer(NamedTuple):
    path: str  # with its groups, as in Level/Walls
    names: tuple[str, ...]  # all that it answers to, those of its groups included
    marks: Marks
    offset: tuple[float, float]
    source: Json
    chunks: list[Chunk]
    objects: list[Thing]


_ROOT = Layer("", (), Marks(), (0, 0), {}, [], [])


def flatten(sources: list[Json], tilesets: Tilesets, group: Layer = _ROOT) -> Iterator[Layer]:
    """The tile and object layers, hidden or not, from the bottom up."""
    for source in sources:
        name = str(source.get("name", ""))
        path = f"{group.path}/{name}" if group is not _ROOT else name
        dx, dy = shapes.pair(source, "offsetx", "offsety")
        layer = Layer(
            path,
            (*group.names, name, path),
            Marks.of(source, path).over(group.marks),
            (group.offset[0] + dx, group.offset[1] + dy),
            source,
            [],
            [],
        )
        if source["type"] == "group":
            yield from flatten(source.get("layers", []), tilesets, layer)
        elif source["type"] == "tilelayer":
            yield layer._replace(chunks=_chunks(source))
        elif source["type"] == "objectgroup":
            things = [_thing(thing, tilesets) for thing in source.get("objects", [])]
            yield layer._replace(objects=things)


def choose(layers: list[Layer], wanted: list[str]) -> list[Layer]:
    """The layers with these names or in these groups; all of them if none is named."""
    folded = [{name.casefold() for name in layer.names} for layer in layers]
    for name in wanted:
        if not any(name.casefold() in names for names in folded):
            paths = listing(layer.path for layer in layers)
            raise WaygridError(f"it has no layer called {quote(name)}; its layers are: {paths}")
    keys = {name.casefold() for name in wanted}
    return [layer for layer, names in zip(layers, folded, strict=True) if not keys or keys & names]


def _chunks(source: Json) -> list[Chunk]:
    """A finite map's layer is one chunk."""
    return [
        Chunk(
            int(chunk.get("x", 0)),
            int(chunk.get("y", 0)),
            count(int(chunk["width"]), "a layer's width"),
            count(int(chunk["height"]), "a layer's height"),
            chunk["data"],
        )
        for chunk in source.get("chunks", [source])
    ]


def _thing(source: Json, tilesets: Tilesets) -> Thing:
    source = tilesets.with_template(source)
    name, kind = str(source.get("name", "")), str(source.get("type") or source.get("class") or "")
    marks = Marks.of(source, name or f"object {source.get('id', '')}")
    tile = tilesets[int(source["gid"])] if source.get("gid") else None
    if tile is not None:
        marks, kind = marks.over(tile.marks), kind or next(iter(tile.names), "")
    return Thing(name, kind, marks, source, tile)
