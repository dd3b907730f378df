"""The GIS analyses: `waygrid corridor`, `allocate`, `contours` and `network`."""

from functools import partial
from typing import Any

import click
import numpy as np

from .._inputs.cells import Cell
from .._inputs.costs import WALL, Costs
from ..errors import WaygridError, quote
from ..formats.numerals import number
from ..render import words
from ..writers.suffixes import SUFFIXES
from . import flags
from .field import check_are_open, field_for
from .job import Job, command
from .maps import map_options, open_map
from .places import Places

_sites_argument = flags.together(
    click.argument("sites", metavar="SITES"),
    click.option(
        "--label", metavar="COLUMN", help="The column of names. Rows that share one are one site."
    ),
)


def _levels(_context: object, _parameter: object, text: str | None) -> list[float]:
    parts = [] if text is None else text.split(";" if ";" in text else ",")
    levels = [level for part in parts if (level := number(part)) is not None and 0 <= level < WALL]
    if len(levels) < len(parts):
        raise click.BadParameter(f"give costs from 0 up, as in 900,1800,3600, not {quote(text)}")
    return levels


@command()
@map_options
@flags.places("--from", "starts", "One end. Default: the map's S.", "X,Y|FILE")
@flags.places("--to", "goals", "The other end. Default: the map's G.", "X,Y|FILE")
@click.option(
    "--levels",
    metavar="COST,...",
    callback=_levels,
    help="Outline the cells that add no more than each of these costs.",
)
@flags.flags_of("corridor")
@flags.out_option("corridor", "Polygons need --levels.")
def corridor(job: Job) -> int:
    """Work out how much dearer than the best route the best through each cell is.

    --from and --to can be repeated, and can each be a FILE of points or patches, or FILE#NAME.
    Exits with 0 if there is a route, 1 if there is none and 2 on bad input.
    """
    from .. import gis
    from ..render import analyses

    grid, levels, as_polygons = open_map(job), job.levels, job.suffix in SUFFIXES["layer"]
    if as_polygons and not levels:
        raise WaygridError(
            f"{job.out} holds polygons: give the costs to outline, as in --levels 100"
        )
    starts = job.starts or _marked(job, grid.start, "--from")
    goals = job.goals or _marked(job, grid.goal, "--to")
    check_are_open(grid, starts, "--from")
    check_are_open(grid, goals, "--to")
    extra = grid.corridor(starts, goals, **job.options("corridor"))
    if not (on_best := int((extra == 0).sum())):
        click.echo("No route joins the two ends, so there is no corridor.")
        return 1
    result: Any = gis.contours(extra, levels, grid) if as_polygons else extra
    if job.suffix == ".png":
        image = analyses.corridor(grid, extra, max(levels, default=None), job.crop)
        result = partial(image.save, format="PNG")
    best = f"On a cheapest route: {words.counted(on_best, 'cell')}."
    job.report(result, [best, *_within(levels, extra)])
    return 0


@command()
@map_options
@_sites_argument
@click.option("--towards", is_flag=True, help="Go by the cost to a site, and not from it.")
@flags.flags_of("allocate")
@flags.out_option("allocation")
def allocate(job: Job) -> None:
    """Give each cell to the cheapest of SITES.

    SITES is a vector file of points or patches, a table of points, or a raster of labels.
    """
    from .. import gis

    grid = open_map(job)
    sites = Places(job, grid).sites_in(job.sites, job.label)
    for name, cells in sites.items():
        if (grid.costs[cells[:, 1], cells[:, 0]] == WALL).all():
            raise WaygridError(f"{job.sites}: site {quote(name)} is blocked or has no data")
    allocation = gis.allocate(grid, sites, towards=job.towards, **job.options("allocate"))
    lines = []
    for code, name, count, dearest in zip(*allocation.summary().values(), strict=True):
        site = f"Site {code}" if name == code else f"Site {code}, {name}"
        most = f", the dearest at {words.number(dearest)}" if count else ""
        lines.append(f"{site}: {words.counted(count, 'cell')}{most}.")
    job.report(allocation, lines)


@command()
@map_options
@flags.places("--from", "starts", "Default: the map's S.", "X,Y|FILE")
@flags.places("--to", "goals", "Costs to here instead.", "X,Y|FILE")
@click.option(
    "--levels", metavar="COST,...", required=True, callback=_levels, help="The costs to outline."
)
@flags.flags_of("a field")
@flags.out_option("layer")
def contours(job: Job) -> None:
    """Outline what is within each of some costs, as polygons.

    --from and --to can be repeated, and can each be a FILE of points or patches, or FILE#NAME.
    """
    from .. import gis

    grid, options = open_map(job), job.options("a field")
    options["max_cost"] = min(options.get("max_cost", WALL), max(job.levels))
    field = field_for(job, grid, options)
    job.report(job.out and gis.contours(field, job.levels), _within(job.levels, field.costs))


@command()
@map_options
@_sites_argument
@flags.workers_option
@flags.flags_of("routes_between")
@flags.out_option("network", "Default: print the costs.")
def network(job: Job) -> int:
    """Find the cheapest route from each of SITES to each other.

    SITES is a vector file of points or patches, a table of points, or a raster of labels.
    Exits with 0 if every pair has a route, 1 if some have none and 2 on bad input.
    """
    from .. import gis

    grid = open_map(job)
    sites = Places(job, grid).sites_in(job.sites, job.label)
    found = gis.routes_between(grid, sites, job.workers, **job.options("routes_between"))
    lines = [
        f"{a} to {b}: "
        + (f"cost {words.number(route.cost)}" if route else f"no route ({route.status.name})")
        for (a, b), route in (found.items() if job.out is None else ())
    ]
    missing = int(np.isinf(found.costs).sum())
    without = f", and {words.counted(missing, 'pair')} with none" if missing else ""
    routes = words.counted(len(found) - missing, "route")
    lines.append(f"{routes} between {len(found.sites):,} sites{without}.")
    job.report(found, lines)
    return 1 if missing else 0


def _marked(job: Job, cell: Cell | None, option: str) -> list[Cell]:
    if cell is None:
        raise WaygridError(
            f"{job.request.path} does not mark that end: give {option} X,Y or {option} FILE"
        )
    return [cell]


def _within(levels: list[float], costs: Costs) -> list[str]:
    return [
        f"Within {words.number(level)}: {words.counted(int((costs <= level).sum()), 'cell')}."
        for level in sorted(set(levels))
    ]
