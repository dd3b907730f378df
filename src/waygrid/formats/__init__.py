"""Opens map files: each format has a reader module, and `FORMATS` says which reads what."""

import os
import re
from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, Literal, NamedTuple, Unpack, overload

from .._inputs.costs import MAX_CELLS
from .._inputs.scalars import switch
from ..errors import WaygridError, quote
from ..grid import Grid
from ..grid3d import Grid3D
from ..moves import Moves, Walk
from ..tile_map import TileMap
from .files import HEADER_BYTES, expecting, naming, read_text
from .options import ReaderOptions, options_of, spell_out_options
from .request import Request

_BUILT_IN = Path(__file__).parent.parent / "maps"
# Both LDtk and Tiled can save as .json. One of these keys is near the top of an LDtk project.
_LDTK_KEY = re.compile(r'"(jsonVersion|defaultGridSize)"\s*:')


class Format(NamedTuple):
    """A kind of map file, and the module that reads it."""

    name: str
    module: str  # has `read(request)`, and is imported on first use with what it needs
    suffixes: str
    is_raster: bool = False  # its module has `open_band` instead, and `raster_map` reads that

    @property
    def options(self) -> str:
        """The options that its reader takes, with spaces between."""
        return " ".join(options_of(self.module))


FORMATS = (
    Format("text map", "text_map", ".txt"),
    Format("Moving AI map", "movingai", ".map"),
    Format("Moving AI voxel map", "movingai_voxels", ".3dmap"),
    Format("saved grid", "native", ".waygrid"),
    Format("Tiled map", "tiled", ".tmx .tmj .json"),
    Format("LDtk project", "ldtk", ".ldtk .ldtkl"),
    Format("ROS map", "ros", ".yaml .yml"),
    Format("GeoTIFF", "geotiff", ".tif .tiff", is_raster=True),
    Format("virtual raster", "vrt", ".vrt", is_raster=True),
    Format("ESRI ASCII raster", "esri_ascii", ".asc", is_raster=True),
    Format("image", "image", ".png .pgm .pbm .ppm .pnm .jpg .jpeg .bmp .gif .webp .tga"),
    Format("table", "table", ".csv .tsv"),
    Format("NumPy array", "npy", ".npy"),
)
READERS = {suffix: kind for kind in FORMATS for suffix in kind.suffixes.split()} | {"": FORMATS[0]}


def built_in_maps() -> list[str]:
    """The names that `load` takes in place of a path."""
    return sorted(path.stem for path in _BUILT_IN.glob("*.txt"))


@overload
def load(  # type: ignore[overload-overlap]
    path: str | os.PathLike[str],
    *,
    moves: Literal[6, 18, 26] | Walk,
    max_side: int = ...,
    companions: str | os.PathLike[str] | None = ...,
    **options: Unpack[ReaderOptions],
) -> Grid3D: ...
@overload
def load(
    path: str | os.PathLike[str] | Any,
    *,
    moves: int | Moves | None = ...,
    max_side: int = ...,
    companions: str | os.PathLike[str] | None = ...,
    **options: Unpack[ReaderOptions],
) -> Grid: ...
def load(
    path: str | os.PathLike[str] | Any,
    *,
    moves: int | Moves | None = None,
    max_side: int = MAX_CELLS,
    companions: str | os.PathLike[str] | None = None,
    **options: Unpack[ReaderOptions],
) -> Grid | Grid3D:
    """Open a map file, or a built-in map.

    The file's suffix chooses the reader. An option that does not fit that format is an error.

    Args:
        path: The file, or the name of a built-in map, such as "meadow". It may also be a raster
            in memory: an xarray `DataArray`, or an open rasterio dataset.
        moves: The movement rule. The default is the format's own.
        max_side: A map with a longer side than this is refused before it takes memory.
        companions: The only folder in which to look, by base name, for the files that the map
            refers to. Give it for maps from strangers.
        **options: What the file does not say, such as which of its values are walls.

    Returns:
        The grid, with the start, goal and place in the world that the file gives. It is a
        `Grid3D` if the file holds a volume. A type checker cannot see the file, so it takes the
        result for a `Grid` unless `moves` is 6, 18, 26 or a `Walk`.

    Example:
        >>> import waygrid as wg
        >>> wg.load("yard", moves=8).moves.count
        8
    """
    is_in_memory = hasattr(path, "dims") or hasattr(path, "read_masks")
    name = "" if is_in_memory else path
    request = Request(name, moves=moves, max_side=max_side, companions=companions, **options)
    if is_in_memory:
        from .raster_map import read_in_memory

        return read_in_memory(path, request)
    return read(request)


spell_out_options(load)


def read(request: Request) -> Grid | Grid3D:
    """Open a map, leaving in the request what else was learnt of the file."""
    with naming(request.file):
        name = str(request.path).lower()
        if not request.file.is_file() and name in built_in_maps():
            request.file = _BUILT_IN / f"{name}.txt"
        kind = _format_of(request)
        request.allow(kind.name, *options_of(kind.module))
        reader = "raster_map" if kind.is_raster else kind.module
        grid: Grid | Grid3D = import_module(f"{__name__}.{reader}").read(request)
        if isinstance(grid, Grid3D):
            return grid
        if request.spacing is not None:
            raise WaygridError("the option spacing is for 3D maps, and this one is flat")
        request.mark_ends(grid)
    if request.burns:
        from .barriers import burn

        burn(request, grid)
    return grid


def load_tiles(
    path: str | os.PathLike[str],
    *,
    names: bool = False,
    layer: str | Sequence[str] | None = None,
    level: str | int | None = None,
    project: str | os.PathLike[str] | None = None,
    moves: int | Moves | None = None,
    max_side: int = MAX_CELLS,
    companions: str | os.PathLike[str] | None = None,
) -> TileMap:
    """Open a Tiled map or an LDtk level as a tile map, so that each walker can price it.

    A cell's id is that of Tiled's topmost tile there, or its LDtk IntGrid value, and 0 is empty.
    Properties, collision shapes and objects make no walls here: `load` is what reads those.

    Args:
        path: The file.
        names: Whether to use an id's name where it has one: a tile's class or terrain, or an
            IntGrid value's identifier. 0 is then "empty".
        layer: The layer, or in Tiled the layers, to take the ids from.
        level: The LDtk level, if there are several.
        project: The Tiled project, as for `load`.
        moves: The movement rule of the grids that name none. The default is the format's own.
        max_side: A map wider or taller than this is refused before it takes memory.
        companions: The only folder in which to look for the files that the map refers to.

    Returns:
        The tile map, placed in the editor's pixels. Its `objects` are those of every layer.
    """
    by_name = switch(names, "names")
    choices = ReaderOptions(layer=layer, level=level, project=project)
    request = Request(path, moves=moves, max_side=max_side, companions=companions, **choices)
    return read_tiles(request, by_name=by_name)[0]


def read_tiles(request: Request, *, by_name: bool) -> tuple[TileMap, Mapping[int, str]]:
    """Open a level as a tile map. Returns the names of its ids too."""
    from .levels import tile_map_of

    with naming(request.file):
        kind = _format_of(request)
        if kind.module not in ("tiled", "ldtk"):
            raise WaygridError(f"only Tiled and LDtk levels have tiles, and this is a {kind.name}")
        request.allow(kind.name, *options_of(kind.module))
        with expecting(kind.name):
            level = import_module(f"{__name__}.{kind.module}").read_level(request)
            return tile_map_of(level, request, by_name=by_name), level.names


def _format_of(request: Request) -> Format:
    file = request.file
    if not file.exists():
        raise WaygridError(f"no such file; the built-in maps are {', '.join(built_in_maps())}")
    suffix = file.suffix.lower()
    if suffix in (".tsx", ".tsj"):
        raise WaygridError("this is a Tiled tileset: open a map that uses it")
    if suffix not in READERS:
        known = " ".join(filter(None, READERS))
        raise WaygridError(f"cannot read {quote(suffix)[1:-1]} files, only {known}")
    if file.is_file() and not file.stat().st_size:
        raise WaygridError("the file is empty")
    is_ldtk = suffix == ".json" and _LDTK_KEY.search(read_text(file, HEADER_BYTES))
    kind = READERS[".ldtk" if is_ldtk else suffix]
    request.facts["Format"] = kind.name
    return kind
