"""`waygrid visible` and `waygrid chokepoints`, the commands whose answer is a set of cells."""

import sys
from pathlib import Path
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

from .._inputs.cells import Cell
from .._inputs.scalars import amount
from .._support.atomic import replacing
from ..errors import WaygridError
from ..grid import Grid
from ..render import terminal, words
from ..writers.tables import json_parts
from .map_options import opens_a_map
from .options import flags_of, plain_console, pop_options
from .out import cropping, out_option, write, written
from .world import Place

_from_option = click.option(
    "--from", "start", type=Place, metavar="X,Y", help="Default: the map's S."
)
_json_option = click.option("--json", "as_json", is_flag=True, help="Print the cells as JSON.")


@click.command()
@opens_a_map
@_from_option
@click.option("--sight", type=float, help="How far it sees, in cells. Default: no limit.")
@_json_option
@out_option("array", "It has 1 for each cell in view.")
def visible(
    source: str,
    grid: Grid,
    start: Cell | None,
    sight: float | None,
    as_json: bool,
    out: Path | None,
) -> None:
    """Show the field of view from a cell."""
    eye = _end(start or grid.start, source, "--from")
    mask = grid.visible_from(eye, None if sight is None else amount(sight, "--sight"))
    summary = f"{words.counted(int(mask.sum()), 'cell')} in view from {eye}"
    _report(grid, mask, {" ": ~mask}, {"@": eye}, summary, as_json, out)


@click.command()
@opens_a_map
@_from_option
@click.option("--to", "goal", type=Place, metavar="X,Y", help="Default: the map's G.")
@flags_of("chokepoints")
@_json_option
@out_option("array", "It has 1 for each chokepoint.")
def chokepoints(
    source: str,
    grid: Grid,
    start: Cell | None,
    goal: Cell | None,
    as_json: bool,
    out: Path | None,
    **flags: Any,
) -> None:
    """Show the cells that would each cut the way if walled.

    Exits with 0 if there is a way, 1 if there is none to cut and 2 on bad input.
    """
    start, goal = (
        _end(start or grid.start, source, "--from"),
        _end(goal or grid.goal, source, "--to"),
    )
    options = pop_options(flags, "chokepoints")
    mask, has_way = grid.chokepoints(start, goal, **options), grid.reachable(start, goal, **options)
    found = words.counted(int(mask.sum()), "chokepoint") if has_way else "No route"
    summary = f"{found} from {start} to {goal}"
    _report(grid, mask, {"o": mask}, {"G": goal, "S": start}, summary, as_json, out)
    sys.exit(0 if has_way else 1)


def _end(cell: Cell | None, source: str, option: str) -> Cell:
    if cell is None:
        raise WaygridError(f"{source} does not mark this cell: give {option} X,Y")
    return cell


def _report(
    grid: Grid,
    mask: NDArray[np.bool_],
    areas: dict[str, NDArray[np.bool_]],
    ends: dict[str, Cell],
    summary: str,
    as_json: bool,
    out: Path | None,
) -> None:
    """`areas` and `ends` are what to draw, by their characters."""
    console = plain_console()
    if out is not None and out.suffix.lower() == ".png":
        from ..render import analyses

        with replacing(out) as draft:
            start, goal = ends.get("S") or ends["@"], ends.get("G")
            analyses.marked(grid, mask, start, goal, summary, cropping()).save(draft, "PNG")
    elif out is not None:
        write(mask.astype(np.float64), out, grid)
    if as_json:
        sys.stdout.writelines(json_parts({"cells": np.argwhere(mask)[:, ::-1]}))
        return
    if out is None:
        console.print(terminal.draw_areas(console, grid, areas, ends, mask, cropping()))
    console.print(f"{summary}.")
    if out is not None:
        console.print(written(out))
