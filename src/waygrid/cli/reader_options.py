"""The options that say what a map's file does not."""

import functools
import re
from collections.abc import Callable
from typing import Any

import click

from ..formats.request import Request

_SEVERAL: dict[str, Any] = {"multiple": True, "metavar": "LIST"}
_OPTIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "walls": ("The values, tile ids, layers or colours that are walls.", _SEVERAL),
    "walkable": ("The only ones that are open.", _SEVERAL),
    "costs": ("Prices, as in 1=wall,2=5, or a file of them.", _SEVERAL | {"metavar": "TABLE"}),
    "layer": ("Tiled and LDtk: read only this layer.", _SEVERAL | {"metavar": "NAME"}),
    "level": ("LDtk: the level to read.", {"metavar": "NAME"}),
    "unknown": ("ROS: the cost of unknown space. Default: wall.", {"metavar": "COST"}),
    "band": ("GeoTIFF: the band to read, from 1 up.", {"type": int}),
    "nodata": ("Rasters and tables: a value that is a wall.", {"type": float}),
    "crs": ("Rasters: an EPSG code, or none for flat ground.", {"metavar": "CODE"}),
    "threshold": ("Images: darker than this, from 0 to 1, is a wall.", {"type": float}),
    "brightness": (
        "Images: the costs of black and of white.",
        {"type": lambda text: re.split(";" if ";" in text else ",", text), "metavar": "COST,COST"},
    ),
    "header": ("Tables: how many lines are above the cells.", {"type": int}),
}


def reads_a_file(command: Callable[..., None]) -> Callable[..., None]:
    """Turn a command's `source` argument and these options into one `request`."""

    @functools.wraps(command)
    def gather(source: str, **options: Any) -> None:
        given = {name: options.pop(name) for name in _OPTIONS}
        command(request=Request(source, **{n: v for n, v in given.items() if v != ()}), **options)

    for name, (meaning, kind) in reversed(_OPTIONS.items()):
        click.option(f"--{name}", help=meaning, **kind)(gather)
    return gather
