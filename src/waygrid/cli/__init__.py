"""The `waygrid` command. This module lists the subcommands, and turns errors into exit codes."""

import io
import sys
from typing import Any

import click

from .. import __version__
from .._support.signals import unwinding_on_signals
from ..errors import WaygridError
from .analyses import allocate, contours, corridor, network
from .any_angle import any_angle
from .batch import batch
from .check import check
from .crowd import crowd
from .drive import drive
from .field import field
from .info import info
from .masks import chokepoints, visible
from .play import play
from .routes import compare, route, trace
from .simulate import simulate


class _BadInput(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        # A name from a user's file may have letters that the output's encoding lacks.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        return super().main(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with unwinding_on_signals():
                return super().invoke(ctx)
        except WaygridError as error:
            raise _BadInput(str(error)) from error
        except MemoryError as error:
            raise _BadInput("there is not enough memory for this map") from error
        except KeyboardInterrupt:
            ctx.exit(130)  # not click's 1, which here means "no route"


@click.group(
    cls=_Commands,
    commands=[
        route,
        any_angle,
        drive,
        compare,
        trace,
        field,
        visible,
        chokepoints,
        simulate,
        batch,
        crowd,
        corridor,
        allocate,
        contours,
        network,
        info,
        check,
        play,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="waygrid")
def main() -> None:
    """Find the cheapest route on a 2D or 3D grid.

    MAP is a file from Tiled, LDtk, ROS or a GIS, an image, a table, a text map or a Moving AI
    map, or a built-in map's name. Try: waygrid route yard

    route, field, info and check also take 3D maps, whose cells are X,Y,Z.
    """
