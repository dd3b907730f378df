"""`waygrid crowd`: plans for many units at once."""

import re
import sys
import time
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import click

from .._inputs.cells import Cell
from ..crowd import CrowdPlan, plan_crowd
from ..crowd.problem import EndError
from ..errors import WaygridError, quote
from ..formats import pairs, scenario
from ..grid import Grid
from ..render.words import counted
from ..route import Status
from . import flags
from .job import Job, command, plain_console
from .maps import map_options, open_map
from .places import Places
from .random_units import DEFAULT_AGENTS, placed_at_random

_FAILURES = {
    Status.UNREACHABLE: "No plan exists (UNREACHABLE).",
    Status.LIMIT: "Time or memory ran out (LIMIT). There may still be a plan.",
}

_Unit = tuple[int, Cell, Cell]  # its line in a file, its start and its goal


def _sizes(text: str) -> list[int]:
    if not re.fullmatch(r"\s*[1-9]\d{0,8}(\s*,\s*[1-9]\d{0,8})*\s*", text):
        raise click.BadParameter(f"give whole numbers from 1 up, as in 1,1,2, not {quote(text)}")
    return [int(size) for size in text.split(",")]


@command()
@map_options
@click.argument(
    "table", metavar="[SCEN]", required=False, type=click.Path(dir_okay=False, path_type=Path)
)
@click.option(
    "--agents",
    type=click.IntRange(1),
    help=f"How many units. Default: all of SCEN, or else up to {DEFAULT_AGENTS}.",
)
@click.option("--sizes", type=_sizes, metavar="N,N,...", help="Given to the units in turn.")
@click.option("--assign", is_flag=True, help="Let any unit take any goal.")
@click.option("--no-following", is_flag=True, help="Let no unit enter a cell as another leaves.")
@click.option("--improve", type=float, default=0, metavar="SECONDS", help="For a better plan.")
@click.option("--time-limit", type=float, default=60, metavar="SECONDS", help="For the first plan.")
@click.option("--seed", type=click.IntRange(0), default=0, help="Places units, and breaks ties.")
@flags.columns_option
@flags.out_option("plan")
def crowd(job: Job) -> int:
    """Plan how many units can all reach their goals without a collision.

    SCEN is a Moving AI .scen file, or a table of start x, start y, goal x, goal y. Without it the
    units are placed at random. Exits with 0 if there is a plan, 1 if not and 2 on bad input.
    """
    if job.size is not None and job.sizes:
        raise WaygridError("--size and --sizes each give all the units' sizes: use one of them")
    grid, pattern = open_map(job), job.sizes or [job.size or 1]
    if job.table:
        units = _read(job, grid)
        starts, goals = [start for _, start, _ in units], [goal for _, _, goal in units]
    else:
        starts, goals = placed_at_random(grid, job.agents, pattern, job.seed)
    if job.sizes and len(pattern) > len(starts):
        raise WaygridError(f"--sizes has {len(pattern)} sizes, for {counted(len(starts), 'unit')}")
    began, show_bar = time.monotonic(), plain_console(stderr=True).is_terminal
    options: dict[str, Any] = job.pick("improve", "time_limit", "seed") | {
        "sizes": list(islice(cycle(pattern), len(starts))),
        "assign": job.assign,
        "following": not job.no_following,
    }
    try:
        plan = plan_crowd(grid, starts, goals, progress=show_bar, **options)
    except EndError as error:  # which units that are placed at random never cause
        lines = " and ".join(f"line {units[row][0]}" for row in error.rows)
        raise WaygridError(f"{job.table}: {lines}: {error}") from None
    if not plan:
        click.echo(_FAILURES[plan.status])
        return 1
    click.echo(_summary(plan))
    click.echo(f"Planned in {time.monotonic() - began:.2f} s, with {grid.moves.count} moves.")
    job.report(plan)
    return 0


def _summary(plan: CrowdPlan) -> str:
    ratio = plan.sum_of_costs / plan.lower_bound if plan.lower_bound else 1
    return (
        f"{counted(plan.positions.shape[1], 'unit')} in {counted(plan.makespan, 'tick')}. "
        f"Sum of costs {plan.sum_of_costs:,}, {ratio:.2f} times its lower bound."
    )


def _read(job: Job, grid: Grid) -> list[_Unit]:
    """The first `agents` rows. One bad row is an error, since each unit's plan depends on all."""
    path, agents = job.table, job.agents
    job.protect([path], "the units are")
    is_scenario = path.suffix.lower() in scenario.SUFFIXES.values()
    units = _scenario(path, grid, agents) if is_scenario else _table(job, grid)
    if agents is not None and len(units) < agents:
        raise WaygridError(f"{path} has {counted(len(units), 'unit')}, not {agents:,}")
    return units


def _scenario(path: Path, grid: Grid, agents: int | None) -> list[_Unit]:
    rows = scenario.read(path)[:agents]
    for row in rows:
        if row.size not in (None, (grid.width, grid.height)):
            raise WaygridError(
                f"{path}: line {row.line} is for a map of {' x '.join(map(str, row.size or ()))}, "
                f"but this one is {grid.width} x {grid.height}"
            )
    return [(row.line, row.start, row.goal) for row in rows]


def _table(job: Job, grid: Grid) -> list[_Unit]:
    places, units = Places(job, grid), []
    with closing(pairs.read(job.table, job.columns, plain_console(stderr=True).print)) as rows:
        for line, numbers in islice(rows, min(job.agents or sys.maxsize, sys.maxsize)):
            try:
                start, goal = places.pair(numbers)
            except WaygridError as error:
                raise WaygridError(f"{job.table}: line {line}: {error}") from None
            units.append((line, start, goal))
    return units
