"""`waygrid crowd`: plans for many units at once."""

import sys
import time
from contextlib import closing
from itertools import islice
from pathlib import Path

import click
import numpy as np

from .._inputs.cells import Cell, as_cell, as_list, pairs_of
from .._inputs.costs import WALL
from ..crowd import CrowdPlan, plan_crowd
from ..errors import WaygridError
from ..formats import pairs, scenario
from ..grid import Grid
from ..render.words import counted
from ..route import Status
from . import flags
from .job import Job, command, plain_console
from .maps import map_options, open_map
from .places import Places

_DEFAULT_AGENTS = 100  # that are placed from a seed
_FAILURES = {
    Status.UNREACHABLE: "No plan exists (UNREACHABLE).",
    Status.LIMIT: "Time or memory ran out (LIMIT). There may still be a plan.",
}

_Unit = tuple[int, Cell, Cell]  # its line in a file, its start and its goal


@command()
@map_options
@click.argument(
    "table", metavar="[SCEN]", required=False, type=click.Path(dir_okay=False, path_type=Path)
)
@click.option(
    "--agents",
    type=click.IntRange(1),
    help=f"How many units. Default: all of SCEN, or else up to {_DEFAULT_AGENTS}.",
)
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
    grid = open_map(job)
    starts, goals = _read(job, grid) if job.table else _placed_at_random(grid, job.agents, job.seed)
    began, show_bar = time.monotonic(), plain_console(stderr=True).is_terminal
    options = job.pick("improve", "time_limit", "seed")
    plan = plan_crowd(grid, starts, goals, progress=show_bar, **options)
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


def _placed_at_random(grid: Grid, agents: int | None, seed: int) -> tuple[list[Cell], list[Cell]]:
    """All are in the largest connected component."""
    labels = grid.regions()
    if not labels.any():
        raise WaygridError("the map has no open cell on which to place a unit")
    room = np.flatnonzero(labels == np.bincount(labels[labels > 0]).argmax())
    agents = agents or min(_DEFAULT_AGENTS, max(len(room) // 4, 1))
    if agents > len(room):
        raise WaygridError(
            f"{agents:,} units do not fit: the largest region has {counted(len(room), 'cell')}"
        )
    chance = np.random.default_rng(seed)
    starts, goals = (chance.choice(room, agents, replace=False) for _ in range(2))
    return as_list(pairs_of(starts, grid.width)), as_list(pairs_of(goals, grid.width))


def _read(job: Job, grid: Grid) -> tuple[list[Cell], list[Cell]]:
    """The first `agents` rows. One bad row is an error, since each unit's plan depends on all."""
    path, agents = job.table, job.agents
    job.protect([path], "the units are")
    is_scenario = path.suffix.lower() == ".scen"
    units = _scenario(path, grid, agents) if is_scenario else _table(job, grid)
    if agents is not None and len(units) < agents:
        raise WaygridError(f"{path} has {counted(len(units), 'unit')}, not {agents:,}")
    lines: dict[tuple[str, Cell], int] = {}
    for unit, (line, *ends) in enumerate(units):
        for role, cell in zip(("start", "goal"), ends, strict=True):
            end = f"{role} of unit {unit}"
            try:
                if grid[as_cell(cell, grid, end)] == WALL:
                    raise WaygridError(f"the {end}, {cell}, is a wall")
                if (first := lines.setdefault((role, cell), line)) != line:
                    raise WaygridError(f"the {end}, {cell}, is the {role} on line {first} too")
            except WaygridError as error:
                raise WaygridError(f"{path}: line {line}: {error}") from None
    return [start for _, start, _ in units], [goal for _, _, goal in units]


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
