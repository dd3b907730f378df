"""What a map's tilesets and object templates say about its tiles."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ...errors import WaygridError
from ..files import expecting, naming
from ..request import Request
from . import document, shapes
from .document import Json
from .marks import Marks
from .shapes import Outline

ID_BITS = 0x0FFFFFFF  # the top four bits flip and turn the tile
_FLIP_X, _FLIP_Y, _FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29


class Tile(NamedTuple):
    marks: Marks
    names: tuple[str, ...]  # its class and terrains
    outlines: list[Outline]  # its collision shapes, in pixels from its top left
    size: tuple[float, float]
    offset: tuple[float, float]
    alignment: str

    def flipped(self, flags: int) -> tuple[list[Outline], tuple[float, float]]:
        """The outlines and size, as drawn under an id's flag bits."""
        order = slice(None, None, -1 if flags & _FLIP_DIAGONAL else 1)
        width, height = self.size[::-1] if flags & _FLIP_DIAGONAL else self.size
        mirror = -1 if flags & _FLIP_X else 1, -1 if flags & _FLIP_Y else 1
        shift = width * (mirror[0] < 0), height * (mirror[1] < 0)
        turned = (Outline(shape.points[:, order], shape.closed) for shape in self.outlines)
        return [shape.scaled(mirror).moved(shift) for shape in turned], (width, height)


class _Tileset(NamedTuple):
    plain: Tile  # any that it says nothing of
    tiles: dict[int, Tile]


class Tilesets:
    def __init__(self, request: Request, entries: list[Json]) -> None:
        self._request = request
        self._sets: dict[int, _Tileset] = {}
        self._first_ids: dict[Path, int] = {}
        self._templates: dict[str, Json] = {}
        for entry in entries:
            first = int(entry["firstgid"])
            if "source" not in entry:
                self._sets[first] = _tileset(entry)
                continue
            path = request.companion(entry["source"])
            with naming(path), expecting("Tiled tileset"):
                source = document.read(path)
                if source.get("type", "tileset") != "tileset":
                    raise WaygridError("not a Tiled tileset")
                self._sets[first] = _tileset(source)
            self._first_ids[path.resolve()] = first
        self._firsts = sorted(self._sets)

    def __getitem__(self, gid: int) -> Tile:
        index = bisect_right(self._firsts, gid & ID_BITS) - 1
        if index < 0:
            return _tileset({}).plain
        tileset = self._sets[self._firsts[index]]
        return tileset.tiles.get((gid & ID_BITS) - self._firsts[index], tileset.plain)

    def __iter__(self) -> Iterator[Tile]:
        """The tiles that have anything to say, used on the map or not."""
        for tileset in self._sets.values():
            yield tileset.plain
            yield from tileset.tiles.values()

    def with_template(self, source: Json) -> Json:
        """The object, with what it takes from its template."""
        if "template" not in source:
            return source
        name = source["template"]
        if name not in self._templates:
            self._templates[name] = self._template(self._request.companion(name))
        base = self._templates[name]
        merged = document.properties(base) | document.properties(source)
        return base | source | {"properties": merged}

    def _template(self, path: Path) -> Json:
        with naming(path), expecting("Tiled template"):
            template = document.read(path)
            source: Json = template["object"]
            if "gid" in source:  # it counts from the template's own first id
                own = template["tileset"]
                tileset = self._request.companion(own["source"], path).resolve()
                source["gid"] = int(source["gid"]) - int(own["firstgid"]) + self._first_ids[tileset]
            return source


def _tileset(source: Json) -> _Tileset:
    name = source.get("name", "")
    plain = Tile(
        Marks.of(source, name),
        (),
        [],
        shapes.pair(source, "tilewidth", "tileheight"),
        shapes.pair(offset, "x", "y")
        if isinstance(offset := source.get("tileoffset"), dict)
        else (0, 0),
        source.get("objectalignment", "unspecified"),
    )
    listed = source.get("tiles", [])
    if isinstance(listed, dict):  # before Tiled 1.2
        listed = [tile | {"id": key} for key, tile in listed.items()]
    entries = {int(tile["id"]): tile for tile in listed}
    for key, given in source.get("tileproperties", {}).items():
        entries.setdefault(int(key), {})["properties"] = given
    terrains = _terrains(source)

    tiles = {}
    for local in entries.keys() | terrains.keys():
        entry = entries.get(local, {})
        group = entry.get("objectgroup")
        objects = group.get("objects", []) if isinstance(group, dict) else []
        kind = entry.get("type") or entry.get("class")
        outlines = [shapes.outline(thing) for thing in objects]
        tiles[local] = plain._replace(
            marks=Marks.of(entry, f"tile {local} of {name}").over(plain.marks),
            names=(*([kind] if kind else []), *terrains.get(local, ())),
            outlines=[shape for shape in outlines if (shape.points != shape.points[0]).any()],
            size=shapes.pair(entry, "imagewidth", "imageheight")
            if "imagewidth" in entry
            else plain.size,
        )
    return _Tileset(plain, tiles)


def _terrains(source: Json) -> dict[int, list[str]]:
    """For each tile, the terrains that are painted on at least half of it."""
    terrains: dict[int, list[str]] = {}
    for wangset in source.get("wangsets", []):
        names = [colour.get("name", "") for colour in wangset.get("colors", [])]
        for tile in wangset.get("wangtiles", []) if names else []:
            given = tile["wangid"]
            parts = Counter(map(int, given.split(",") if isinstance(given, str) else given))
            del parts[0]
            most = (names[n - 1] for n, count in parts.items() if 2 * count >= parts.total())
            terrains.setdefault(int(tile["tileid"]), []).extend(filter(None, most))
    return terrains
