"""Loads a map's tilesets and object templates, and looks tiles up by their global id."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ...errors import WaygridError
from ..files import expecting, naming
from ..request import Request
from . import document, shapes
from .document import Json
from .marks import MarkReader, Marks, implied_by
from .project import Project
from .projection import isometric_view
from .shapes import Outline

Size = tuple[float, float]

ID_BITS = 0x0FFFFFFF  # the top four bits of a global id flip and turn the tile

_BUILT_INTO_TILED = (":/", "qrc:/")  # such as the automapping tiles, which have no file or marks


class Tile(NamedTuple):
    """What a tileset says of one tile."""

    size: Size  # of its picture
    marks: Marks = Marks()  # with all that it inherits
    own_marks: Marks = Marks()
    tileset_marks: Marks = Marks()
    names: tuple[str, ...] = ()  # its class and terrains
    outlines: tuple[Outline, ...] = ()  # its collision shapes, from its picture's top left
    offset: tuple[float, float] = (0, 0)
    alignment: str = "unspecified"
    fills_cell: bool = False  # on a tile layer, it is scaled to the size of a cell
    keeps_aspect: bool = False  # when scaled, it is fitted and centred, not stretched
    isometric_grid: Size | None = None  # the cell of the ground plane that its shapes were drawn on


class _Tileset(NamedTuple):
    name: str
    plain: Tile  # any tile that it says nothing of
    tiles: dict[int, Tile]

    def tile(self, local_id: int) -> Tile:
        return self.tiles.get(local_id, self.plain)


class Tilesets:
    """All the tilesets that a map or its templates use."""

    def __init__(self, request: Request, source: Json) -> None:
        self.mark_reader, self._request = MarkReader(Project(request)), request
        self._cell_size = shapes.pair(source, "tilewidth", "tileheight")
        self._blank = _Tileset("", Tile(self._cell_size), {})
        self._by_file: dict[Path, _Tileset] = {}
        self.template = cache(self._template)
        self._by_first_id = {
            int(entry["firstgid"]): self._load(entry) for entry in source.get("tilesets", [])
        }
        self._first_ids = sorted(self._by_first_id)

    def __getitem__(self, gid: int) -> Tile:
        index = bisect_right(self._first_ids, gid & ID_BITS) - 1
        if index < 0:
            return self._blank.plain
        first = self._first_ids[index]
        return self._by_first_id[first].tile((gid & ID_BITS) - first)

    def __iter__(self) -> Iterator[Tile]:
        """The tiles that have anything to say, used on the map or not."""
        for tileset in self._by_first_id.values():
            yield tileset.plain
            yield from tileset.tiles.values()

    def _template(self, name: str) -> tuple[Json, Tile | None]:
        """The object in a template file, and its tile.

        Its `gid` is the map's, or has only flags if the map has no such tile.
        """
        path = self._request.companion(name)
        with naming(path), expecting("Tiled template"):
            content = document.read(path)
            source: Json = content["object"]
            if not source.get("gid"):
                return source, None
            tileset, gid = self._load(content["tileset"], path), int(source["gid"])
            local_id = (gid & ID_BITS) - int(content["tileset"]["firstgid"])
        # A template numbers its tile by its own tileset. The map may have the same file, an
        # embedded copy under the same name, or nothing.
        in_map = self._by_first_id.items()
        firsts = [first for first, other in in_map if other is tileset] or [
            first for first, other in in_map if other.name and other.name == tileset.name
        ]
        flags = gid & ~ID_BITS
        gid = flags | firsts[0] + local_id if firsts else flags
        return source | {"gid": gid}, tileset.tile(local_id)

    def _load(self, entry: Json, beside: Path | None = None) -> _Tileset:
        if "source" not in entry:
            return self._tileset(entry)
        if entry["source"].startswith(_BUILT_INTO_TILED):
            return self._blank
        path = self._request.companion(entry["source"], beside)
        if path.resolve() not in self._by_file:
            with naming(path), expecting("Tiled tileset"):
                source = document.read(path)
                if source.get("type", "tileset") != "tileset":
                    raise WaygridError("not a Tiled tileset")
                self._by_file[path.resolve()] = self._tileset(source)
        return self._by_file[path.resolve()]

    def _tileset(self, source: Json) -> _Tileset:
        name = str(source.get("name", ""))
        marks = self.mark_reader.read(source, name, source.get("class", ""), "tileset")
        grid, size = _part(source, "grid"), _size(source, "tile", self._cell_size)
        is_isometric = grid.get("orientation") == "isometric"
        plain = Tile(
            size,
            marks,
            tileset_marks=marks,
            offset=shapes.pair(_part(source, "tileoffset"), "x", "y"),
            alignment=source.get("objectalignment", "unspecified"),
            fills_cell=source.get("tilerendersize") == "grid",
            keeps_aspect=source.get("fillmode") == "preserve-aspect-fit",
            isometric_grid=_size(grid, "", size) if is_isometric else None,
        )
        entries, terrains, tiles = _tile_entries(source), _terrains(source), {}
        for n in entries.keys() | terrains.keys():
            entry, label = entries.get(n, {}), f"tile {n} of {name}"
            tiles[n] = self._tile(plain, entry, terrains.get(n, []), label)
        return _Tileset(name, plain, tiles)

    def _tile(self, plain: Tile, entry: Json, terrains: list[Json], label: str) -> Tile:
        reader, kind = self.mark_reader, document.class_of(entry)
        own_marks = reader.read(entry, label)
        marks = own_marks.over(reader.of_class(kind, "tile"))
        names = [kind]
        for terrain in terrains:
            names.append(name := terrain.get("name", ""))
            painted = reader.read(terrain, name, terrain.get("class", ""), "wangcolor")
            marks = marks.over(painted).over(implied_by(name))
        # A tile with a picture of its own may show only a rectangle of it.
        size = _size(entry, "", _size(entry, "image", plain.size))
        outlines = (
            _collision_shape(item, size, plain.isometric_grid)
            for item in _part(entry, "objectgroup").get("objects", [])
            # A shape that says it does not collide is a sensor.
            if reader.read(item, label, document.class_of(item), "object").blocks is not False
        )
        return plain._replace(
            size=size,
            marks=marks.over(plain.marks),
            own_marks=own_marks,
            names=tuple(filter(None, names)),
            outlines=tuple(shape for shape in outlines if (shape.points != shape.points[0]).any()),
        )


def _part(source: Json, name: str) -> Json:
    """A child element. An empty one, from XML, is `True`."""
    part = source.get(name)
    return part if isinstance(part, dict) else {}


def _size(source: Json, prefix: str, default: Size) -> Size:
    width, height = shapes.pair(source, f"{prefix}width", f"{prefix}height")
    return width or default[0], height or default[1]


def _tile_entries(source: Json) -> dict[int, Json]:
    listed = source.get("tiles", [])
    if isinstance(listed, dict):  # before Tiled 1.2
        listed = [tile | {"id": key} for key, tile in listed.items()]
    entries = {int(tile["id"]): tile for tile in listed}
    for key, given in source.get("tileproperties", {}).items():
        entries.setdefault(int(key), {})["properties"] = given
    return entries


def _collision_shape(source: Json, picture: Size, isometric_grid: Size | None) -> Outline:
    """The shape on the tile's picture. An isometric grid is one cell at its bottom left."""
    shape, turn = shapes.outline(source), shapes.rotation(shapes.finite(source, "rotation"))
    position = shapes.pair(source, "x", "y")
    if isometric_grid is None:
        return shape.transformed(turn).moved(position)
    view = isometric_view(*isometric_grid)
    top_of_cell = isometric_grid[0] / 2, picture[1] - isometric_grid[1]
    return shape.transformed(view @ turn).moved(position @ view + top_of_cell)


def _terrains(source: Json) -> dict[int, list[Json]]:
    """For each tile, the terrains (Wang colours) that are painted on at least half of it."""
    terrains: dict[int, list[Json]] = {}
    for wangset in source.get("wangsets", []):
        colours = wangset.get("colors", [])
        for tile in wangset.get("wangtiles", []) if colours else []:
            given = tile["wangid"]  # the colour of each corner and edge, from 1; 0 is none
            parts = Counter(map(int, given.split(",") if isinstance(given, str) else given))
            del parts[0]
            most = (colours[n - 1] for n, count in parts.items() if 2 * count >= parts.total())
            terrains.setdefault(int(tile["tileid"]), []).extend(most)
    return terrains
