"""`waygrid batch`: finds a route for each row of a table, a block of rows at a time."""

from __future__ import annotations

import csv
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import click
from rich.progress import Progress

from .._grid_access import batch_options, batch_solver
from .._inputs.cells import Cell
from .._inputs.costs import WALL
from .._support.atomic import growing
from .._support.dask_client import connect
from ..errors import WaygridError
from ..formats import pairs
from ..grid import Grid
from ..render.words import counted
from ..route import Route, Status
from ..writers.tables import json_parts
from . import flags
from .job import Job, command, plain_console
from .maps import map_options, open_map
from .places import Places

if TYPE_CHECKING:
    from .._grid_access import Options, Solver

_COLUMNS = ("line", "start_x", "start_y", "goal_x", "goal_y", "status", "cost", "steps", "error")
# The rows of a block are answered together, then written. Large blocks share more work, but an
# interruption loses the block in hand, and its routes are all in memory. So growth has limits.
_FIRST_BLOCK, _LARGEST_BLOCK = 64, 4096
_SECONDS_PER_BLOCK = 1
_CELLS_PER_BLOCK = 1 << 22

Record = dict[str, Any]


@command()
@map_options
@click.argument("table", metavar="PAIRS", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    required=True,
    help="A .csv file, or .jsonl with each route's cells.",
)
@flags.columns_option
@flags.workers_option
@click.option("--scheduler", metavar="ADDRESS", help="Run on this dask.distributed cluster.")
@click.option("--prepare", is_flag=True, help="Prepare the map first, which pays on long batches.")
@flags.algorithm_option
@flags.flags_of("route_many")
def batch(job: Job) -> int:
    """Find a route for each row of PAIRS: start x, start y, goal x, goal y.

    Exits with 0 if all have a route, 1 if some have none, and 2 if any row is bad.
    """
    grid, table, out = open_map(job), job.table, job.out
    assert out is not None
    if job.suffix not in (".csv", ".jsonl"):
        raise WaygridError(f"{out}: the results go to a .csv or .jsonl file")
    options = batch_options(job.algorithm, job.options("route_many"))
    console, with_cells = plain_console(stderr=True), job.suffix == ".jsonl"
    tally: Counter[str] = Counter()
    with ExitStack() as stack:
        bar = Progress(console=console, transient=True, disable=not console.is_terminal)
        reader = stack.enter_context(closing(pairs.read(table, job.columns, console.print)))
        rows = chain([next(reader)], reader)  # a file that cannot be read fails here
        job.protect([table], "the pairs are")
        if job.prepare:
            grid.prepare(progress=console.is_terminal)
        solver = batch_solver(grid, job.workers, stack.enter_context(connect(job.scheduler)))
        solve = partial(_results, grid, solver, options, with_cells)
        draft = stack.enter_context(growing(out))
        results = stack.enter_context(draft.open("w", encoding="utf-8", newline=""))
        write = _writer(results, with_cells)
        task = stack.enter_context(bar).add_task("Routing", total=_count_lines(table))
        size = _FIRST_BLOCK
        try:
            while block := list(islice(rows, size)):
                began, cells = time.monotonic(), 1
                for record in _answered(block, Places(job, grid), solve):
                    if "error" in record:
                        console.print(f"{table}: line {record['line']}: {record['error']}")
                    write(record)
                    tally[record["status"]] += 1
                    cells += len(record.get("cells", ()))
                results.flush()
                bar.update(task, completed=block[-1][0])
                growth = 2 if time.monotonic() - began < _SECONDS_PER_BLOCK else 1
                size = min(growth * size, _LARGEST_BLOCK, size * _CELLS_PER_BLOCK // cells + 1)
        except BaseException:
            if tally:
                console.print(f"Stopped early. The rows that were done are in {draft}.")
            raise

    found, bad = tally["FOUND"], tally["BAD_ROW"]
    click.echo(
        f"Wrote {click.format_filename(out)}: {counted(found, 'route')}, "
        f"{tally.total() - found - bad:,} with no route, {counted(bad, 'bad row')}."
    )
    return 2 if bad else 0 if found == tally.total() else 1


def _answered(
    block: list[pairs.Row], places: Places, solve: Callable[[list[list[Cell]]], Iterator[Record]]
) -> Iterator[Record]:
    """A record for each row, in order."""
    ends: dict[int, list[Cell]] = {}
    faults: dict[int, str] = {}
    for line, numbers in block:
        try:
            ends[line] = places.pair(numbers)
        except WaygridError as error:
            faults[line] = str(error)
    results = solve(list(ends.values()))
    for line, numbers in block:
        if line in faults:
            yield {"line": line, "status": "BAD_ROW", "error": faults[line]}
        else:
            values = line, *(numbers if places.job.in_world else chain(*ends[line]))
            yield dict(zip(_COLUMNS, values, strict=False)) | next(results)


def _results(
    grid: Grid, solver: Solver, options: Options | None, with_cells: bool, ends: list[list[Cell]]
) -> Iterator[Record]:
    """The answer for each pair. Paths are kept only if their cells will be written."""

    def record(status: str, cost: float, steps: int, route: Route | None) -> Record:
        figures = {"cost": cost, "steps": steps} if cost < WALL else {"cost": None, "steps": None}
        cells = {"cells": route.array} if with_cells and route is not None else {}
        return {"status": status, **figures, **cells}

    if options is not None:
        for route in solver.routes(solver.read_pairs(ends), options):
            yield record(route.status.name, route.cost, route.steps, route)
        return
    answers = solver.answers(solver.read_pairs(ends), "routes" if with_cells else "steps")
    for row, pair in enumerate(ends):
        cost, steps = float(answers.costs[row]), int(answers.steps[row])
        status = "FOUND" if cost < WALL else _failure(grid, *pair)
        yield record(status, cost, steps, solver.route_of(answers, row) if with_cells else None)


def _failure(grid: Grid, start: Cell, goal: Cell) -> str:
    if grid[start] == WALL:
        return Status.START_BLOCKED.name
    return (Status.GOAL_BLOCKED if grid[goal] == WALL else Status.UNREACHABLE).name


def _writer(file: TextIO, as_json: bool) -> Callable[[Record], object]:
    """Each record is one call of `write`, so an interruption never leaves half a row."""
    if as_json:
        return lambda record: file.write(
            "".join(json_parts(record | {"cells": record.get("cells", [])}))
        )
    # An error begins with our own words, so a spreadsheet never takes it for a formula.
    table = csv.DictWriter(file, _COLUMNS)
    heading = [dict(zip(_COLUMNS, _COLUMNS, strict=True))]  # it waits for the first row
    return lambda record: table.writerows([heading.pop(), record] if heading else [record])


def _count_lines(path: Path) -> int | None:
    """Roughly, for the progress bar. A pipe can be read only once."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return sum(part.count(b"\n") for part in iter(lambda: file.read(1 << 20), b"")) or None
