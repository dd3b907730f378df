"""Gives a command the flags that say how to read a map's file, such as `--walls` and `--layer`."""

import functools
from collections.abc import Callable
from typing import Any

import click

from ..errors import WaygridError, quote
from ..formats.cost_table import cost_of
from ..formats.options import OPTIONS
from ..formats.request import Request

_FLAGS = {name: option for name, option in OPTIONS.items() if option.is_flag}


def _burn(text: str) -> tuple[str, float]:
    file, _, cost = text.rpartition("=")
    if not file:
        raise WaygridError(f"give FILE=COST, as in lakes.gpkg=wall, not {quote(text)}")
    return file, cost_of(cost, file)


def reads_a_file(command: Callable[..., None]) -> Callable[..., None]:
    """Turn a command's `source` argument and these flags into one `request`."""

    @click.option(
        "--burn",
        type=_burn,
        multiple=True,
        metavar="FILE=COST",
        help="Price the cells that a vector file's shapes touch. It can be repeated.",
    )
    @functools.wraps(command)
    def gather(source: str, burn: list[tuple[str, float]], **options: Any) -> None:
        flags = {name: options.pop(name) for name in _FLAGS}
        given = {name: value for name, value in flags.items() if value != ()}
        request = Request(source, **given)
        request.burns = burn
        command(request=request, **options)

    for name, option in reversed(_FLAGS.items()):
        click.option(
            f"--{name.replace('_', '-')}",
            help=option.meaning,
            metavar=option.metavar,
            type=option.parse,
            multiple=option.repeats,
        )(gather)
    return gather
