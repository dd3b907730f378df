"""Declares the flags that several commands share. Each arrives as an attribute of the `Job`."""

import csv
import re
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

import click

from .._inputs.cells import Cell
from .._inputs.options import ALGORITHMS, CALLS
from ..errors import WaygridError, quote
from ..formats.cost_table import cost_of
from ..formats.options import OPTIONS
from ..grid3d import Grid3D
from ..moves import Walk
from ..writers.suffixes import SUFFIXES, check_suffix, in_words
from .places import Place

Flags = Callable[[Any], Any]  # a decorator


def together(*flags: Flags) -> Flags:
    return lambda command: reduce(lambda inner, add: add(inner), reversed(flags), command)


def choice(choices: Any) -> click.Choice[str]:
    return click.Choice(choices, case_sensitive=False)


def _read_by(read: Callable[[str], Any]) -> Callable[[str], Any]:
    """A flag's type. Click 8.3 would drop the reason that a plain ValueError gives."""

    def convert(text: str) -> Any:
        try:
            return read(text)
        except ValueError as error:
            raise click.BadParameter(str(error)) from None

    return convert


def cell(text: str) -> Cell:
    found = re.fullmatch(r"[(\[\s]*(-?\d{1,12})(?:\s*[,;]\s*|\s+)(-?\d{1,12})[)\]\s]*", text)
    if not found:
        raise ValueError(f"{quote(text)} is not a cell: give two whole numbers, as in 3,4")
    return int(found[1]), int(found[2])


def _reach(text: str) -> int | tuple[int, int]:
    """Read a range, as in 3, or a ring, as in 2,3."""
    found = re.fullmatch(r"[(\[\s]*(-?\d{1,18})(?:(?:\s*[-,;]\s*|\s+)(\d{1,18}))?[)\]\s]*", text)
    if not found:
        raise ValueError(f"{quote(text)} is not a range: give a number, or a ring as in 2,3")
    return int(found[1]) if found[2] is None else (int(found[1]), int(found[2]))


def _walk(text: str) -> Walk:
    found = re.fullmatch(r"\s*(\d{1,12})" + r"(?:\s*[,;]\s*|\s+)(\d{1,12})" * 2 + r"\s*", text)
    if not found:
        raise ValueError(f"{quote(text)} is not a height, a climb and a drop, as in 2,1,3")
    return Walk(4, *map(int, found.groups()))


def _burn(text: str) -> tuple[str, float]:
    file, _, cost = text.rpartition("=")
    if not file:
        raise WaygridError(f"give FILE=COST, as in lakes.gpkg=wall, not {quote(text)}")
    return file, cost_of(cost, file)


def _four_columns(_context: object, _parameter: object, text: str | None) -> list[str]:
    names = (
        [] if text is None else [name.strip() for name in next(csv.reader(text.splitlines()), [])]
    )
    if text is not None and not len(names) == len({*names} - {""}) == 4:
        raise click.BadParameter(
            "give four different names or numbers, as in x1,y1,x2,y2 or 2,3,4,5"
        )
    return names


_PLACE = click.types.convert_type(Place)
# How click reads the value of an option, by the option's metavar.
_VALUES: dict[str, dict[str, Any]] = {
    "": {"is_flag": True},
    "N": {"type": int},
    "COST": {"type": float},
    "POINTS": {"type": float},
    "N|LEAST,MOST": {"type": _read_by(_reach)},
    "DX,DY": {"type": _read_by(cell)},
    "X,Y": {"type": Place, "multiple": True},
    "X,Y EXTRA": {"type": (_PLACE, float), "multiple": True},
    "line|few_turns": {},
    "best": {},
}


def flags_of(call: str) -> Flags:
    """A flag for each option of one of `CALLS`. `Job.options` gathers them."""
    flags = []
    for name, (_, metavar, meaning) in CALLS[call].options.items():
        meaning += " It can be repeated." if "multiple" in _VALUES[metavar] else ""
        flags.append(_flag(name, meaning, metavar or None, **_VALUES[metavar]))
    return together(*flags)


def _flag(name: str, meaning: str, metavar: str | None, **value: Any) -> Flags:
    return click.option(f"--{name.replace('_', '-')}", help=meaning, metavar=metavar, **value)


def axes_of(grid: object) -> str:
    """How a cell of a map is typed."""
    return "X,Y,Z" if isinstance(grid, Grid3D) else "X,Y"


def place(flag: str, name: str, meaning: str) -> Flags:
    return click.option(flag, name, type=Place, metavar="X,Y", help=meaning)


def places(flag: str, name: str, meaning: str, metavar: str = "X,Y") -> Flags:
    return click.option(flag, name, type=Place, multiple=True, metavar=metavar, help=meaning)


def passage(name: str, meaning: str, *cost: type) -> Flags:
    metavar = "X,Y X,Y" + " COST" * len(cost)
    return _flag(name, meaning, metavar, type=(_PLACE, _PLACE, *cost), multiple=True)


def json_option(what: str) -> Flags:
    return click.option("--json", "as_json", is_flag=True, help=f"Print the {what} as JSON.")


def file_option(flag: str, kind: str, meaning: str) -> Flags:
    """A file to write a kind of result to. Its suffix is checked before any work is done."""

    def check(_context: object, _parameter: object, path: Path | None) -> Path | None:
        if path is not None:
            check_suffix(kind, path)
        return path

    return click.option(flag, type=click.Path(path_type=Path), callback=check, help=meaning)


def out_option(kind: str, remark: str = "") -> Flags:
    """--out and, unless this kind of result has no picture, --crop."""
    meaning = f"Write the {kind} to a {in_words(SUFFIXES[kind])} file. {remark}"
    out = file_option("--out", kind, meaning)
    crop = _flag(
        "crop", "Draw only the part of the map that is round the result.", None, is_flag=True
    )
    return out if kind == "layer" else together(out, crop)


reader_options = together(
    *(
        _flag(name, option.meaning, option.metavar, type=option.parse, multiple=option.repeats)
        for name, option in OPTIONS.items()
        if option.is_flag
    ),
    click.option(
        "--burn",
        type=_read_by(_burn),
        multiple=True,
        metavar="FILE=COST",
        help="Price the cells that a vector file's shapes touch. It can be repeated.",
    ),
)
map_argument = together(click.argument("source", metavar="MAP"), reader_options)
world_option = click.option(
    "--world", is_flag=True, help="Each X,Y is in the map's pixels, metres or CRS, not in cells."
)
walk_option = click.option(
    "--walk",
    type=_read_by(_walk),
    metavar="HEIGHT,CLIMB,DROP",
    help="3D maps: walk under gravity, as in 2,1,3. It goes 4 ways, or 8 with --moves 8.",
)
radius_option = click.option(
    "--radius",
    type=float,
    help="The radius of a round robot: in metres on a ROS map or raster, in the units of "
    "--spacing on a 3D map, otherwise in cells.",
)
edge_option = click.option(
    "--edge",
    type=choice(["wall", "open"]),
    help="Whether the map's edge is a wall to --radius and --margin. Default: wall.",
)
crs_options = together(
    world_option,
    click.option("--lonlat", is_flag=True, help="Each X,Y is a longitude and a latitude."),
    click.option("--points-crs", metavar="CODE", help="Each X,Y is in this EPSG code's CRS."),
)
block_options = together(
    passage("block", "A thin wall between two cells."),
    passage("one_way_block", "Bar the step from the first cell only."),
)
algorithm_option = click.option(
    "--algorithm",
    type=choice(ALGORITHMS),
    default="auto",
    help="The default, auto, is the fastest that finds the cheapest route.",
)
workers_option = click.option(
    "--workers", type=click.IntRange(1), help="Threads. Default: one for each core."
)
columns_option = click.option(
    "--columns",
    metavar="X,Y,X,Y",
    callback=_four_columns,
    help="The columns of the start and the goal, by name or by number from 1.",
)
