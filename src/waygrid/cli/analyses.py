"""The GIS analyses: `waygrid corridor`, `allocate`, `contours` and `network`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import numpy as np

from .._inputs.cells import Cell
from .._inputs.costs import WALL
from .._support.atomic import replacing
from ..errors import WaygridError, printable, quote
from ..formats.numerals import number
from ..grid import Grid
from ..render import words
from ..writers.suffixes import SUFFIXES
from .field import check_are_open, field_for
from .map_options import opens_a_map
from .options import flags_of, pop_options
from .out import cropping, out_option, write, written
from .places import sites_argument, sites_in
from .world import Place

if TYPE_CHECKING:
    from ..writers.export import Exportable

_PLACES: dict[str, Any] = {"type": Place, "multiple": True, "metavar": "X,Y|FILE"}


def _levels(_context: object, _parameter: object, text: str | None) -> list[float]:
    parts = [] if text is None else text.split(";" if ";" in text else ",")
    levels = [level for part in parts if (level := number(part)) is not None and 0 <= level < WALL]
    if len(levels) < len(parts):
        raise click.BadParameter(f"give costs from 0 up, as in 900,1800,3600, not {quote(text)}")
    return levels


@click.command()
@opens_a_map
@click.option("--from", "starts", help="One end. Default: the map's S.", **_PLACES)
@click.option("--to", "goals", help="The other end. Default: the map's G.", **_PLACES)
@click.option(
    "--levels",
    metavar="COST,...",
    callback=_levels,
    help="Outline the cells that add no more than each of these costs.",
)
@flags_of("corridor")
@out_option("corridor", "Polygons need --levels.")
def corridor(
    source: str,
    grid: Grid,
    starts: list[Cell],
    goals: list[Cell],
    levels: list[float],
    out: Path | None,
    **flags: Any,
) -> None:
    """Work out how much dearer than the best route the best through each cell is.

    --from and --to can be repeated, and can each be a FILE of points or patches, or FILE#NAME.
    Exits with 0 if there is a route, 1 if there is none and 2 on bad input.
    """
    from .. import gis
    from ..render import analyses

    as_polygons = out is not None and out.suffix.lower() in SUFFIXES["layer"]
    if as_polygons and not levels:
        raise WaygridError(f"{out} holds polygons: give the costs to outline, as in --levels 100")
    starts, goals = (
        _ends(starts, grid.start, "--from", source),
        _ends(goals, grid.goal, "--to", source),
    )
    check_are_open(grid, starts, "--from")
    check_are_open(grid, goals, "--to")
    extra = grid.corridor(starts, goals, **pop_options(flags, "corridor"))
    if not (on_best := int((extra == 0).sum())):
        click.echo("No route joins the two ends, so there is no corridor.")
        sys.exit(1)
    if out is not None and as_polygons:
        write(gis.contours(extra, levels, grid), out)
    elif out is not None and out.suffix.lower() == ".png":
        with replacing(out) as draft:
            analyses.corridor(grid, extra, max(levels, default=None), cropping()).save(draft, "PNG")
    elif out is not None:
        write(extra, out, grid)
    click.echo(f"On a cheapest route: {words.counted(on_best, 'cell')}.")
    for level in sorted(set(levels)):
        _say_within(level, int((extra <= level).sum()))
    if out is not None:
        click.echo(written(out))


@click.command()
@opens_a_map
@sites_argument
@click.option("--towards", is_flag=True, help="Go by the cost to a site, and not from it.")
@flags_of("allocate")
@out_option("allocation")
def allocate(
    source: str,
    grid: Grid,
    sites_file: str,
    label: str | None,
    towards: bool,
    out: Path | None,
    **flags: Any,
) -> None:
    """Give each cell to the cheapest of SITES.

    SITES is a vector file of points or patches, a table of points, or a raster of labels.
    """
    from .. import gis

    sites = sites_in(sites_file, grid, label)
    for name, cells in sites.items():
        if (grid.costs[cells[:, 1], cells[:, 0]] == WALL).all():
            raise WaygridError(f"{sites_file}: site {quote(name)} is blocked or has no data")
    allocation = gis.allocate(grid, sites, towards=towards, **pop_options(flags, "allocate"))
    lines = []
    for code, name, count, dearest in zip(*allocation.summary().values(), strict=True):
        site = f"Site {code}" if name == code else f"Site {code}, {name}"
        most = f", the dearest at {words.number(dearest)}" if count else ""
        lines.append(f"{site}: {words.counted(count, 'cell')}{most}.")
    _finish(allocation, grid, out, lines)


@click.command()
@opens_a_map
@click.option("--from", "starts", help="Default: the map's S.", **_PLACES)
@click.option("--to", "goals", help="Costs to here instead.", **_PLACES)
@click.option(
    "--levels", metavar="COST,...", required=True, callback=_levels, help="The costs to outline."
)
@flags_of("a field")
@out_option("layer")
def contours(
    source: str,
    grid: Grid,
    starts: list[Cell],
    goals: list[Cell],
    levels: list[float],
    out: Path | None,
    **flags: Any,
) -> None:
    """Outline what is within each of some costs, as polygons.

    --from and --to can be repeated, and can each be a FILE of points or patches, or FILE#NAME.
    """
    from .. import gis

    options = pop_options(flags, "a field")
    options["max_cost"] = min(options.get("max_cost", WALL), max(levels))
    field = field_for(source, grid, starts, goals, options)
    if out is not None:
        write(gis.contours(field, levels), out)
    for level in sorted(set(levels)):
        _say_within(level, int((field.costs <= level).sum()))
    if out is not None:
        click.echo(written(out))


@click.command()
@opens_a_map
@sites_argument
@click.option("--workers", type=click.IntRange(1), help="Threads. Default: one for each core.")
@flags_of("routes_between")
@out_option("network", "Default: print the costs.")
def network(
    source: str,
    grid: Grid,
    sites_file: str,
    label: str | None,
    workers: int | None,
    out: Path | None,
    **flags: Any,
) -> None:
    """Find the cheapest route from each of SITES to each other.

    SITES is a vector file of points or patches, a table of points, or a raster of labels.
    Exits with 0 if every pair has a route, 1 if some have none and 2 on bad input.
    """
    from .. import gis

    options = pop_options(flags, "routes_between")
    found = gis.routes_between(grid, sites_in(sites_file, grid, label), workers, **options)
    lines = [
        f"{a} to {b}: "
        + (f"cost {words.number(route.cost)}" if route else f"no route ({route.status.name})")
        for (a, b), route in (found.items() if out is None else ())
    ]
    missing = int(np.isinf(found.costs).sum())
    without = f", and {words.counted(missing, 'pair')} with none" if missing else ""
    routes = words.counted(len(found) - missing, "route")
    lines.append(f"{routes} between {len(found.sites):,} sites{without}.")
    _finish(found, grid, out, lines)
    sys.exit(1 if missing else 0)


def _ends(given: list[Cell], marked: Cell | None, option: str, source: str) -> list[Cell]:
    if given:
        return list(given)
    if marked is None:
        raise WaygridError(f"{source} does not mark that end: give {option} X,Y or {option} FILE")
    return [marked]


def _say_within(level: float, count: int) -> None:
    click.echo(f"Within {words.number(level)}: {words.counted(count, 'cell')}.")


def _finish(result: "Exportable", grid: Grid, out: Path | None, lines: Sequence[str]) -> None:
    """Save the result, and then print the lines, which may hold names from a user's file."""
    if out is not None:
        write(result, out, grid)
    for line in lines:
        click.echo(printable(line))
    if out is not None:
        click.echo(written(out))
