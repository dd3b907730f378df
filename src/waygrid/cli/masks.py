"""`waygrid visible` and `waygrid chokepoints`, the commands whose answer is a set of cells."""

from functools import partial
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

from .._inputs.cells import Cell
from .._inputs.scalars import amount
from ..errors import WaygridError
from ..grid import Grid
from ..render import words
from ..render.terminal import IN_VIEW
from ..render.viewport import corners_of_mask
from . import flags
from .job import Job, command
from .maps import map_options, open_map


@command(draws=True)
@map_options
@flags.place("--from", "start", "Default: the map's S.")
@click.option("--sight", type=float, help="How far it sees, in cells. Default: no limit.")
@flags.json_option("cells")
@flags.out_option("array", "It has 1 for each cell in view.")
def visible(job: Job) -> None:
    """Show the field of view from a cell."""
    grid = open_map(job)
    eye = _end(job, job.start or grid.start, "--from")
    mask = grid.visible_from(eye, None if job.sight is None else amount(job.sight, "--sight"))
    summary = f"{words.counted(int(mask.sum()), 'cell')} in view from {eye}"
    marks = {" ": ~mask, IN_VIEW: corners_of_mask(mask), "@": [eye]}
    _report(job, grid, mask, (eye, None), summary, marks)


@command(draws=True)
@map_options
@flags.place("--from", "start", "Default: the map's S.")
@flags.place("--to", "goal", "Default: the map's G.")
@flags.flags_of("chokepoints")
@flags.json_option("cells")
@flags.out_option("array", "It has 1 for each chokepoint.")
def chokepoints(job: Job) -> int:
    """Show the cells that would each cut the way if walled.

    Exits with 0 if there is a way, 1 if there is none to cut and 2 on bad input.
    """
    grid, options = open_map(job), job.options("chokepoints")
    start = _end(job, job.start or grid.start, "--from")
    goal = _end(job, job.goal or grid.goal, "--to")
    mask, has_way = grid.chokepoints(start, goal, **options), grid.reachable(start, goal, **options)
    found = words.counted(int(mask.sum()), "chokepoint") if has_way else "No route"
    marks = {"o": mask, "G": [goal], "S": [start]}
    _report(job, grid, mask, (start, goal), f"{found} from {start} to {goal}", marks)
    return 0 if has_way else 1


def _end(job: Job, cell: Cell | None, option: str) -> Cell:
    if cell is None:
        raise WaygridError(f"{job.request.path} does not mark this cell: give {option} X,Y")
    return cell


def _report(
    job: Job,
    grid: Grid,
    mask: NDArray[np.bool_],
    ends: tuple[Cell, Cell | None],
    summary: str,
    marks: dict[str, Any],
) -> None:
    result: Any = None
    if job.suffix == ".png":
        from ..render.analyses import marked

        result = partial(marked(grid, mask, *ends, summary, job.crop).save, format="PNG")
    elif job.out is not None:
        result = mask.astype(np.float64)
    members = {"cells": np.argwhere(mask)[:, ::-1]} if job.as_json else None
    job.report(result, [f"{summary}."], marks, members)
