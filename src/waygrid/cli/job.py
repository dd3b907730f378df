"""`Job`, one run of a command: the flags that it was given, and where its result goes."""

import functools
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import click
from rich.console import Console

from .._geodesy import geo
from .._geodesy.reprojection import LONLAT
from .._inputs.options import CALLS
from .._support.atomic import replacing
from ..errors import WaygridError, printable, quote
from ..formats import read
from ..formats.bounds import BoundsInCrs
from ..formats.options import OPTIONS
from ..formats.request import Request
from ..grid import Grid
from ..grid3d import Grid3D
from ..moves import Walk
from ..render import terminal
from ..writers.suffixes import PICTURES
from ..writers.tables import json_parts, write_json


class Job(SimpleNamespace):
    """Each flag is an attribute, but those that say how to read the map are in `request`."""

    # These stand for the flags that a command does not have.
    out: Path | None = None
    route_out: Path | None = None
    points_crs: str | None = None  # --lonlat sets it too
    walk: Walk | None = None
    step = ()
    crop = as_json = world = lonlat = False

    grid: Grid | Grid3D | None = None  # the map that results are drawn on, once it is open
    hint = ""  # a likely cause, which is given if the command fails

    def __init__(self, source: str, **flags: Any) -> None:
        reading = {name: flags.pop(name) for name, option in OPTIONS.items() if option.is_flag}
        super().__init__(**flags)
        self.request = Request(source, **{n: v for n, v in reading.items() if v != ()})
        self.request.burns = self.burn
        self.given = [n for n, v in flags.items() if v is not None and v is not False and v != ()]
        self.outputs = [path for path in (self.out, self.route_out) if path is not None]
        self.suffix = self.out.suffix.lower() if self.out else ""

        code = self.points_crs
        if self.lonlat + (code is not None) + self.world > 1:
            raise WaygridError("--world, --lonlat and --points-crs each say what X,Y is: give one")
        if code is not None and not geo.is_code(code):
            raise WaygridError(f"--points-crs must be a code, as in EPSG:32633, not {quote(code)}")
        self.points_crs = LONLAT if self.lonlat else code
        self.in_world = self.world or self.points_crs is not None
        if self.points_crs is not None and self.request.bounds is not None:
            self.request.options["bounds"] = BoundsInCrs(self.request.bounds, self.points_crs)

    def pick(self, *names: str) -> dict[str, Any]:
        """Those of these flags that were given, as keywords."""
        return {name: getattr(self, name) for name in names if name in self.given}

    def options(self, call: str) -> dict[str, Any]:
        """The keywords for one of `CALLS`, whose flags came from `flags_of`."""
        return self.pick(*CALLS[call].options)

    def read_map(self) -> Grid:
        """Read the map of a command that takes only flat ones."""
        self.request.flat_for = f"waygrid {click.get_current_context().command.name}"
        grid = self.read_any_map()
        assert isinstance(grid, Grid)
        return grid

    def read_any_map(self) -> Grid | Grid3D:
        grid = read(self.request)
        self.protect(self.request.files, "the map is")
        return grid

    def protect(self, inputs: list[Path], what_is: str) -> None:
        """Refuse to write over any of these files."""
        for out in self.outputs:
            with suppress(OSError):  # there is no such file yet, or writing it will say why not
                if any(map(out.samefile, inputs)):
                    raise WaygridError(
                        f"{out}: {what_is} read from this file, so --out cannot replace it"
                    )

    def write(self, result: Any, out: Path) -> None:
        """`result` is what `export` takes, or a `partial` that writes to a path."""
        from ..writers.export import export  # it imports Pillow, which is slow to load

        if isinstance(result, functools.partial):
            with replacing(out) as draft:
                result(draft)
        else:
            grid = None if result is self.grid else self.grid
            export(result, out, grid, crop=self.crop and out.suffix.lower() in PICTURES)

    def report(
        self,
        result: Any,
        lines: Iterable[str] = (),
        marks: terminal.Marks | None = None,
        members: Mapping[str, Any] | None = None,
    ) -> None:
        """Write the result to --out, or else draw the map with its `marks`, and print the lines.

        `members` are the result's JSON: for a .json file, and for --json to print instead.
        """
        if members is not None and self.suffix == ".json":
            result = functools.partial(write_json, members)
        if self.out is not None:
            self.write(result, self.out)
        if members is not None and self.as_json:
            sys.stdout.writelines(json_parts(members))
            return
        if self.out is None and self.grid is not None and marks:
            console = plain_console()
            console.print(terminal.draw(console, self.grid, marks, self.crop))
        for line in lines:
            click.echo(printable(line))  # it may hold a name from a user's file
        if self.out is not None:
            click.echo(written(self.out))


def command(*, draws: bool = False) -> Callable[[Callable[[Job], int | None]], click.Command]:
    """Make a command of a function that does a job and returns the exit code. `draws` is whether
    it has a picture for the terminal."""

    def make(function: Callable[[Job], int | None]) -> click.Command:
        @click.command()
        @functools.wraps(function)
        def run(**flags: Any) -> None:
            job = Job(**flags)
            is_printed = draws and not (job.outputs or job.as_json)
            is_saved = any(out.suffix.lower() in PICTURES for out in job.outputs)
            if job.crop and not (is_printed or is_saved):
                raise WaygridError("--crop is for pictures, and none is drawn: give --out with one")
            try:
                code = function(job)
            except WaygridError as error:
                if job.hint:
                    raise WaygridError(f"{error}. {job.hint}") from error
                raise
            if code and job.hint and not job.as_json:
                click.echo(job.hint, err=True)
            sys.exit(code or 0)

        return run

    return make


def plain_console(*, stderr: bool = False) -> Console:
    """A console on which file names and map text are never taken for markup."""
    return Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=stderr)


def written(out: Path) -> str:
    return f"Wrote {click.format_filename(out)}."
