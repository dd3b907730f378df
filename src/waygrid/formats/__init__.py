"""Opens map files: one module a format, and one table from suffix to reader."""

import os
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from .._core.terrain import MAX_CELLS
from ..errors import WaygridError, quote
from ..grid import Grid
from ..moves import Moves
from .files import naming
from .request import Request

_BUILT_IN = Path(__file__).parent.parent / "maps"


class Format(NamedTuple):
    name: str
    module: str  # has `read(request) -> Grid`, and is imported on first use with what it needs
    suffixes: str
    options: str = ""


_PRICES = "costs walls walkable"
FORMATS = (
    Format("text map", "text_map", ".txt"),
    Format("Moving AI map", "movingai", ".map"),
    Format("saved grid", "native", ".waygrid"),
    Format("Tiled map", "tiled", ".tmx .tmj .json", f"{_PRICES} layer start goal"),
    Format("LDtk project", "ldtk", ".ldtk .ldtkl", f"{_PRICES} layer level start goal"),
    Format("ROS map", "ros", ".yaml .yml", "unknown"),
    Format("GeoTIFF", "geotiff", ".tif .tiff", f"{_PRICES} nodata band crs threshold brightness"),
    Format("ESRI ASCII raster", "esri_ascii", ".asc", f"{_PRICES} nodata crs"),
    Format(
        "image",
        "image",
        ".png .pgm .pbm .ppm .pnm .jpg .jpeg .bmp .gif .webp .tga",
        f"{_PRICES} threshold brightness",
    ),
    Format("table", "table", ".csv .tsv", f"{_PRICES} nodata header"),
    Format("NumPy array", "npy", ".npy", f"{_PRICES} nodata"),
)
READERS = {suffix: kind for kind in FORMATS for suffix in kind.suffixes.split()} | {"": FORMATS[0]}


def built_in_maps() -> list[str]:
    return sorted(path.stem for path in _BUILT_IN.glob("*.txt"))


def load(
    path: str | os.PathLike[str],
    *,
    moves: int | Moves | None = None,
    max_side: int = MAX_CELLS,
    companions: str | os.PathLike[str] | None = None,
    costs: Any = None,
    walls: Any = None,
    walkable: Any = None,
    layer: str | Sequence[str] | None = None,
    level: str | int | None = None,
    start: str | None = None,
    goal: str | None = None,
    unknown: float | None = None,
    band: int | None = None,
    nodata: float | None = None,
    crs: str | int | None = None,
    threshold: float | None = None,
    brightness: tuple[float, float] | None = None,
    header: int | None = None,
) -> Grid:
    """Open a map file, or a built-in map by name, such as "meadow".

    `moves` defaults to the format's own. A map wider or taller than `max_side` is refused
    before it takes memory. With `companions`, the files that a map refers to are looked up
    by base name in that folder, and nowhere else.

    The rest say what the file does not, and are errors on formats that they do not fit:

    - `costs` prices values, tile ids, names or colours: a dict, "1=wall,2=5" or a file.
      `walls` lists those that are walls, and `walkable` the only ones that are open.
    - `layer` and `level` choose among a Tiled or LDtk file's. `start` and `goal` name objects.
    - `unknown` is the cost of a ROS map's unknown space.
    - `band` chooses among a raster's, `nodata` is a value that is a wall, and `crs` is an
      EPSG code or "none".
    - In an image, pixels darker than `threshold` (0 to 1) are walls, or `brightness` gives the
      costs of black and of white.
    - `header` is the number of rows above a table's cells.
    """
    return read(Request(**locals()))


def read(request: Request) -> Grid:
    """Open a map, leaving in the request what else was learnt of the file."""
    with naming(request.file):
        name = str(request.path).lower()
        if not request.file.is_file() and name in built_in_maps():
            request.file = _BUILT_IN / f"{name}.txt"
        kind = _format_of(request.file)
        request.facts["Format"] = kind.name
        request.allow(kind.name, *kind.options.split())
        grid: Grid = import_module(f"{__name__}.{kind.module}").read(request)
        request.mark_ends(grid)
        return grid


def _format_of(file: Path) -> Format:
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
    return READERS[suffix]
