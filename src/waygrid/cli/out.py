"""Defines the options --out and --crop, and writes a command's result.

The writers import Pillow, which is slow to load, so they are imported only when they are used.
"""

import functools
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import WaygridError
from ..formats.request import Request
from ..grid import Grid
from ..writers.suffixes import PICTURES, SUFFIXES, check_suffix, in_words

if TYPE_CHECKING:
    from ..writers.export import Exportable

_Command = Callable[..., None]

_DRAWN_ON_TERMINAL = ("route", "comparison", "array", "journey")


def out_option(kind: str, remark: str = "") -> Callable[[_Command], _Command]:
    """Give a command --out, whose suffix is checked before any work is done, and --crop."""

    def check(_context: object, _parameter: object, path: Path | None) -> Path | None:
        if path is not None:
            check_suffix(kind, path)
        return path

    meaning = f"Write the {kind} to a {in_words(SUFFIXES[kind])} file. {remark}"
    out = click.option("--out", type=click.Path(path_type=Path), callback=check, help=meaning)
    return out if kind == "layer" else lambda command: out(_with_crop(kind, command))


def cropping() -> bool:
    """Whether the running command was given --crop."""
    return bool(click.get_current_context().params.get("crop"))


def _with_crop(kind: str, command: _Command) -> _Command:
    meaning = "Draw only the part of the map that is round the result."

    @click.option("--crop", is_flag=True, default=None, help=meaning)
    @functools.wraps(command)
    def check(*arguments: Any, crop: bool | None, **options: Any) -> None:
        files = [path for name in ("out", "route_out") if (path := options.get(name))]
        is_printed = kind in _DRAWN_ON_TERMINAL and not (files or options.get("as_json"))
        if crop and not (is_printed or any(map(_is_picture, files))):
            raise WaygridError("--crop is for pictures, and none is drawn: give --out with one")
        command(*arguments, **options)

    return check


def _is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURES


def check_is_no_input(out: str | Path | None, request: Request) -> None:
    check_is_not(out, request.files, "the map is")


def check_is_not(out: str | Path | None, inputs: list[Path], what_is: str) -> None:
    with suppress(OSError):  # there is no such file yet, or writing it will say what is wrong
        if out is not None and any(map(Path(out).samefile, inputs)):
            raise WaygridError(f"{out}: {what_is} read from this file, so --out cannot replace it")


def write(thing: "Exportable", out: Path, grid: Grid | None = None) -> None:
    from ..writers.export import export

    export(thing, out, grid, crop=cropping() and _is_picture(out))


def written(out: Path) -> str:
    return f"Wrote {click.format_filename(out)}."
