"""The readers' options, listed once.

`load`'s keywords and help, and the command line's flags, are made from `ReaderOptions`. To add an
option, add it there and to `_TAKEN`, and read it in a reader as an attribute of the `Request`.
"""

import inspect
import os
import re
from collections.abc import Callable, Sequence
from typing import Annotated, Any, NamedTuple, TypedDict, get_type_hints


class Option(NamedTuple):
    """What an option means, and how it is typed on the command line."""

    meaning: str
    metavar: str | None = None
    parse: Callable[[str], Any] = str
    repeats: bool = False  # the flag may be given several times
    is_flag: bool = True  # false where the commands have their own way to say it


def _two_costs(text: str) -> list[str]:
    return re.split(";" if ";" in text else ",", text)


def grade(text: str) -> float:
    """Read a grade that is typed as a ratio or as a percentage."""
    number, is_percentage, rest = text.partition("%")
    return float(number) / 100 if is_percentage and not rest.strip() else float(text)


def spacing(text: str) -> float | list[float]:
    """Read a voxel's size, which is typed as one number or as three."""
    first, *rest = map(float, re.split(r"\s*[,;]\s*|\s+", text.strip("()[] ")))
    return [first, *rest] if rest else first


_PRICES = "costs walls walkable"
_RASTER = f"{_PRICES} nodata crs bounds barriers slope friction max_grade height_unit"
_TAKEN = {  # the options that each reader takes
    "text_map": "cell_size",
    "movingai": "cell_size",
    "movingai_voxels": "spacing",
    "native": "spacing",
    "tiled": f"{_PRICES} bridges project layer start goal",
    "ldtk": f"{_PRICES} layer level start goal",
    "ros": "unknown",
    "geotiff": f"{_RASTER} band threshold brightness spacing",
    "vrt": f"{_RASTER} band",
    "esri_ascii": _RASTER,
    "image": f"{_PRICES} threshold brightness cell_size",
    "table": f"{_PRICES} nodata cell_size header",
    "npy": f"{_PRICES} nodata cell_size spacing",
}

_Names = str | Sequence[str] | None
_End = str | Sequence[float] | None
_AN_END = "Tiled and LDtk: the {}, as an object's name or a point in pixels."


class ReaderOptions(TypedDict, total=False):
    """The keywords of `load` that say what a file does not. None is the same as leaving one out."""

    costs: Annotated[
        Any, Option("Prices, as in 1=wall,2=5, or a file of them.", "TABLE", repeats=True)
    ]
    walls: Annotated[
        Any, Option("The values, tile ids, layers or colours that are walls.", "LIST", repeats=True)
    ]
    walkable: Annotated[Any, Option("The only ones that are open.", "LIST", repeats=True)]
    bridges: Annotated[
        Any,
        Option(
            "Tiled: the layers, classes or tile ids that open what lies under them.",
            "LIST",
            repeats=True,
        ),
    ]
    project: Annotated[
        str | os.PathLike[str] | None,
        Option("Tiled: the project that defines the classes. Default: the nearest.", "FILE"),
    ]
    layer: Annotated[_Names, Option("Tiled and LDtk: read only this layer.", "NAME", repeats=True)]
    level: Annotated[str | int | None, Option("LDtk: the level to read.", "NAME")]
    start: Annotated[_End, Option(_AN_END.format("start"), is_flag=False)]
    goal: Annotated[_End, Option(_AN_END.format("goal"), is_flag=False)]
    unknown: Annotated[
        float | None, Option("ROS: the cost of unknown space. Default: wall.", "COST")
    ]
    nodata: Annotated[
        float | None, Option("Rasters and tables: a value that is a wall.", parse=float)
    ]
    band: Annotated[int | None, Option("Rasters: the band to read, from 1 up.", parse=int)]
    crs: Annotated[
        str | int | None, Option("Rasters: an EPSG code, or none for flat ground.", "CODE")
    ]
    bounds: Annotated[Any, Option("Rasters: read only this window.", "LEFT,BOTTOM,RIGHT,TOP")]
    barriers: Annotated[
        Any, Option("Rasters: lines and polygons that are walls.", "FILE", repeats=True)
    ]
    slope: Annotated[
        Any,
        Option(
            "Rasters: take the values as heights, and price slopes by tobler, langmuir or flat.",
            "RULE",
        ),
    ]
    friction: Annotated[
        Any, Option("Heights: a raster, or a number, that multiplies each cost.", "FILE")
    ]
    max_grade: Annotated[
        float | None,
        Option("Heights: bar any steeper step. 0.1 or 10% is 1 in 10.", "GRADE", grade),
    ]
    height_unit: Annotated[
        str | None, Option("Heights: metres or feet, if the file does not say.", "UNIT")
    ]
    threshold: Annotated[
        float | None, Option("Images: darker than this, from 0 to 1, is a wall.", parse=float)
    ]
    brightness: Annotated[
        tuple[float, float] | None,
        Option("Images: the costs of black and of white.", "COST,COST", _two_costs),
    ]
    cell_size: Annotated[
        float | tuple[float, float] | None,
        Option("Maps with no world coordinates: the size of a cell.", "SIZE", float),
    ]
    spacing: Annotated[
        float | Sequence[float] | None,
        Option("3D maps: the size of a voxel, as one number or three.", "DX,DY,DZ", spacing),
    ]
    header: Annotated[int | None, Option("Tables: how many lines are above the cells.", parse=int)]


OPTIONS: dict[str, Option] = {
    name: hint.__metadata__[0]
    for name, hint in get_type_hints(ReaderOptions, include_extras=True).items()
}


def options_of(reader: str) -> list[str]:
    """The names of the options that a reader takes."""
    return [name for name in OPTIONS if name in _TAKEN[reader].split()]


def spell_out_options(function: Any) -> None:
    """Make `help()` and notebooks show each option of a function that takes `**options`.

    Type checkers understand `Unpack[ReaderOptions]`, but `inspect` does not.
    """
    signature = inspect.signature(function)
    *fixed, _ = signature.parameters.values()
    keywords = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=hint)
        for name, hint in get_type_hints(ReaderOptions).items()
    ]
    function.__signature__ = signature.replace(parameters=[*fixed, *keywords])
    meanings = "".join(f"    {name}: {option.meaning}\n" for name, option in OPTIONS.items())
    function.__doc__ = f"{inspect.getdoc(function)}\n\nKeyword Args:\n{meanings}"
