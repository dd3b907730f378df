"""`waygrid field`: the cost of every cell, on a grid or on a raster that is larger than memory."""

import sys
from collections.abc import Sequence
from typing import Any

import click
import numpy as np

from .._inputs.cells import AnyCell, as_cell, as_cells, as_list
from .._inputs.costs import WALL
from .._support.dask_client import connect
from ..errors import WaygridError
from ..field import Field
from ..grid import Grid
from ..grid3d import Grid3D
from ..moves import Walk
from ..render import words
from ..route import Route
from ..writers.suffixes import PICTURES
from ..writers.tables import write_rows
from . import flags
from .job import Job, command, written
from .maps import RULE_FLAGS, map_options, movement_rule, open_any_map
from .places import Places
from .routes import rounds_in_words

# With --memory any other flag is refused, so that a new one is never ignored in silence.
_ON_DISK = {"starts", "goals", "max_cost", "avoid", "out", "route", "route_out", "memory"}
_ON_DISK |= {"scheduler", "burn", "world", "lonlat", "points_crs", "moves", "step", *RULE_FLAGS}


@command()
@map_options
@flags.walk_option
@flags.places("--from", "starts", "Default: the map's S.")
@flags.places("--to", "goals", "Costs to here instead.")
@flags.flags_of("a field")
@flags.out_option("field", "Default: print CSV.")
@flags.place("--route", "route", "Trace the route of this cell too.")
@flags.file_option("--route-out", "route", "Write that route to this file.")
@click.option(
    "--memory", metavar="SIZE", help="Work through a raster in tiles, within this much, as in 2GB."
)
@click.option("--scheduler", metavar="ADDRESS", help="Send the tiles to this dask cluster.")
def field(job: Job) -> int:
    """Work out the cost from, or to, every cell.

    --from and --to can be repeated, and must be open cells, or files of points or patches.
    With --points-per-round, each cost is a number of rounds.
    With --within or --snap they may be walls. A cell that is out of reach gets inf.
    On a 3D map, each X,Y is X,Y,Z, and the CSV has a row for each voxel that is in reach.
    Exits with 0 if the field reaches any cell, and that of --route; 1 if not, and 2 on bad input.
    """
    if job.route_out is not None and job.route is None:
        raise WaygridError("--route-out needs a route: give --route X,Y")
    if len({path.resolve() for path in job.outputs}) < len(job.outputs):
        raise WaygridError("--out and --route-out name the same file")
    reached, dearest, route = (_on_disk if job.pick("memory", "scheduler") else _in_memory)(job)
    in_rounds = job.points_per_round is not None
    if job.out is not None:
        last = f"the dearest at {words.number(dearest)}"
        if in_rounds:
            last = f"the farthest in {words.counted(int(dearest), 'round')}"
        click.echo(
            f"Wrote {click.format_filename(job.out)}: {words.counted(reached, 'cell')} reached, "
            f"{last}."
        )
    is_aside = job.out is None  # standard output then holds the costs
    if route:
        click.echo(words.summary(route, job.route, [job.route]), err=is_aside)
        if in_rounds:
            click.echo(rounds_in_words(route), err=is_aside)
        if job.route_out is not None:
            job.write(route, job.route_out)
            click.echo(written(job.route_out), err=is_aside)
    elif route is not None:
        click.echo(f"No route: the field does not reach {job.route}.", err=is_aside)
    return 0 if reached and (route or route is None) else 1


def _in_memory(job: Job) -> tuple[int, float, Route | None]:
    """Write the costs. Returns how many cells have one, the dearest, and the route of --route."""
    found = field_for(job, open_any_map(job), job.options("a field"))
    route = None if job.route is None else found.route(job.route)
    if job.out is None:
        write_rows(found.costs, sys.stdout)
    else:
        job.write(found, job.out)
    reached = found.costs[np.isfinite(found.costs)]
    return len(reached), reached.max(initial=0), route


def _on_disk(job: Job) -> tuple[int, float, Route | None]:
    """As `_in_memory`, but it never makes a grid of the whole map."""
    from ..gis.disk.budget import Budget
    from ..gis.disk.field import Question, answer
    from ..gis.disk.source import Source

    job.request.moves = movement_rule(job)
    if others := [name for name in job.given if name not in _ON_DISK]:
        flag = f"--{others[0].replace('_', '-')}"
        raise WaygridError(f"{flag} needs the whole map in memory: leave it or --memory out")
    if job.out is None:
        raise WaygridError("a field on disk needs a file: give --out with a .tif or .npy")
    if job.route_out is not None and job.route_out.suffix.lower() in PICTURES:
        raise WaygridError("a picture needs the whole map in memory: write the route as .geojson")
    flag, ends = _sources(job, None, "a raster")
    budget = Budget.of("1GB" if job.memory is None else job.memory)
    places = Places(job, source := Source(job.request, budget))
    job.protect(job.request.files, "the map is")
    sites = [as_list(site) for site in places.sites(ends)]
    points = [as_cell(site[0], source) for site in sites if len(site) == 1]
    for cell, is_open in zip(points, source.are_open(points), strict=True):
        if not is_open:
            raise WaygridError(f"{flag} {cell} is blocked or has no data: give open cells")
    job.route = job.route and as_cell(places.cell(job.route), source)

    cells = [cell for site in sites for cell in site]
    question = Question(source, cells, bool(job.goals), job.max_cost, places.ground(job.avoid))
    with connect(job.scheduler) as client:
        found = answer(question, job.out, budget, client, progress=sys.stderr.isatty())
    return found.reached, max(found.dearest, 0), job.route and found.route(job.route)


def _sources(job: Job, start: AnyCell | None, map_name: object) -> tuple[str, Any]:
    """Which of --from and --to the field spreads from, and its places."""
    if job.starts and job.goals:
        raise WaygridError("a field runs either --from its cells or --to them, not both")
    if not (job.starts or job.goals or start):
        cell = flags.axes_of(job.grid)
        raise WaygridError(f"{map_name} marks no start: give --from {cell} or --to {cell}")
    return ("--to", job.goals) if job.goals else ("--from", job.starts or [start])


def field_for(job: Job, grid: Grid | Grid3D, options: dict[str, Any]) -> Field[Any]:
    """The field that a command's --from or --to asks for."""
    flag, sources = _sources(job, grid.start, job.request.path)
    if not job.within and not job.snap:
        check_are_open(grid, sources, flag)
    found = (grid.field_to if job.goals else grid.field_from)(sources, **options)
    if blocked := found.blocked:
        if isinstance(grid.moves, Walk) and not job.within and not job.snap:
            raise WaygridError(
                f"the walker cannot stand at {flag} {blocked[0]}: it needs a wall below, and room"
            )
        raise WaygridError(f"{flag} {blocked[0]} has no open cell in range: give a wider one")
    return found


def check_are_open(grid: Grid | Grid3D, cells: Sequence[AnyCell], option: str) -> None:
    role = "goal" if option == "--to" else "start"
    indices = tuple(as_cells(cells, grid, role).T[::-1])
    if len(blocked := np.flatnonzero(grid.costs[indices] == WALL)):
        more = f" (and {len(blocked) - 1:,} more)" if len(blocked) > 1 else ""
        raise WaygridError(
            f"{option} {cells[blocked[0]]}{more} is blocked or has no data: give open cells"
        )
