"""`waygrid field`"""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click
import numpy as np

from .._inputs.cells import Cell, as_cells
from .._inputs.costs import WALL
from ..errors import WaygridError
from ..field import Field
from ..grid import Grid
from ..writers.suffixes import check_suffix
from ..writers.tables import write_rows
from .field_on_disk import field_written, report_route, run_if_on_disk
from .map_options import opens_a_map
from .options import flags_of, pop_options
from .out import out_option, write
from .world import Place


@click.command()
@partial(opens_a_map, before_reading=run_if_on_disk)
@click.option(
    "--from", "starts", type=Place, multiple=True, metavar="X,Y", help="Default: the map's S."
)
@click.option(
    "--to", "goals", type=Place, multiple=True, metavar="X,Y", help="Costs to here instead."
)
@flags_of("a field")
@out_option("field", "Default: print CSV.")
@click.option("--route", type=Place, metavar="X,Y", help="Trace the route of this cell too.")
@click.option(
    "--route-out",
    type=click.Path(path_type=Path),
    callback=lambda _context, _option, path: path and check_suffix("route", path) and path,
    help="Write that route to this file.",
)
@click.option(
    "--memory", metavar="SIZE", help="Work through a raster in tiles, within this much, as in 2GB."
)
@click.option("--scheduler", metavar="ADDRESS", help="Send the tiles to this dask cluster.")
def field(
    source: str,
    grid: Grid,
    starts: list[Cell],
    goals: list[Cell],
    out: Path | None,
    route: Cell | None,
    route_out: Path | None,
    **flags: Any,
) -> None:
    """Work out the cost from, or to, every cell.

    --from and --to can be repeated, and must be open cells, or files of points or patches.
    With --within or --snap they may be walls. A cell that is out of reach gets inf.
    Exits with 0 if the field reaches any cell, and that of --route; 1 if not, and 2 on bad input.
    """
    # With --memory or --scheduler, `run_if_on_disk` has done it all.
    found = field_for(source, grid, starts, goals, pop_options(flags, "a field"))
    traced = None if route is None else (found.route(route), route)
    reached = found.costs[np.isfinite(found.costs)]
    if out is None:
        write_rows(found.costs, sys.stdout)
    else:
        write(found, out, grid)
        click.echo(field_written(out, len(reached), reached.max(initial=0)))
    has_route = traced is None or report_route(*traced, route_out, err=out is None)
    sys.exit(0 if len(reached) and has_route else 1)


def field_for(
    source: str,
    grid: Grid,
    starts: Sequence[Cell],
    goals: Sequence[Cell],
    options: dict[str, Any],
) -> Field:
    """The field that a command's --from or --to asks for."""
    if starts and goals:
        raise WaygridError("a field runs either --from its cells or --to them, not both")
    sources = goals or starts or ([grid.start] if grid.start else [])
    if not sources:
        raise WaygridError(f"{source} marks no start: give --from X,Y or --to X,Y")
    flag, make = ("--to", grid.field_to) if goals else ("--from", grid.field_from)
    if not options.get("within") and not options.get("snap"):
        check_are_open(grid, sources, flag)
    found = make(sources, **options)
    if blocked := found.blocked:
        raise WaygridError(f"{flag} {blocked[0]} has no open cell in range: give a wider one")
    return found


def check_are_open(grid: Grid, cells: Sequence[Cell], option: str) -> None:
    role = "goal" if option == "--to" else "start"
    columns, rows = as_cells(cells, grid, role).T
    if len(blocked := np.flatnonzero(grid.costs[rows, columns] == WALL)):
        more = f" (and {len(blocked) - 1:,} more)" if len(blocked) > 1 else ""
        raise WaygridError(
            f"{option} {cells[blocked[0]]}{more} is blocked or has no data: give open cells"
        )
