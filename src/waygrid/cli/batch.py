"""`waygrid batch`"""

import csv
import json
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

import click
from rich.progress import Progress

from ..atomic import replacing
from ..bulk import Solver, as_pairs
from ..cells import Cell, as_cell
from ..errors import WaygridError
from ..formats import pairs
from ..formats.files import naming
from ..grid import Grid
from ..render.words import counted
from ..route import Route
from .map_options import opens_a_map
from .options import plain_console

_COLUMNS = ("line", "start_x", "start_y", "goal_x", "goal_y", "status", "cost", "steps", "error")
_FIRST_BLOCK, _LARGEST_BLOCK = 64, 4096  # rows that are answered, then written, together

Record = dict[str, Any]


@click.command()
@opens_a_map
@click.argument("table", metavar="PAIRS", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    required=True,
    help="A .csv file, or .jsonl with each route's cells.",
)
@click.option("--workers", type=click.IntRange(1), help="Threads. Default: one for each core.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this dask.distributed cluster.")
@click.option("--prepare", is_flag=True, help="Prepare the map first, which pays on long batches.")
def batch(
    source: str,
    grid: Grid,
    table: Path,
    out: Path,
    workers: int | None,
    scheduler: str | None,
    prepare: bool,
) -> None:
    """Find a route for each row of PAIRS: start x, start y, goal x, goal y.

    Exits with 0 if all have a route, 1 if some have none, and 2 if any row is bad.
    """
    if out.suffix.lower() not in (".csv", ".jsonl"):
        raise WaygridError(f"{out}: the results go to a .csv or .jsonl file")
    console, world = plain_console(stderr=True), click.get_current_context().params["world"]
    tally: Counter[str] = Counter()
    with ExitStack() as stack:
        bar = Progress(console=console, transient=True, disable=not console.is_terminal)
        reader = stack.enter_context(closing(pairs.read(table)))
        rows = chain([next(reader)], reader)  # a file that cannot be read fails here
        if out.exists() and out.samefile(table):
            raise WaygridError(
                f"{out}: the pairs are read from this file, so --out cannot replace it"
            )
        if prepare:
            grid.prepare(progress=console.is_terminal)
        client = None if scheduler is None else stack.enter_context(_connect(scheduler))
        solver = Solver(grid, workers, client)
        # A new file fills as the work goes on. An old one stays whole until the work is done.
        target = stack.enter_context(replacing(out)) if out.exists() else out
        if target is out:
            stack.enter_context(naming(out))
        results = stack.enter_context(target.open("w", encoding="utf-8", newline=""))
        write = _writer(results, out.suffix.lower())
        task = stack.enter_context(bar).add_task("Routing", total=_count_lines(table))
        size = _FIRST_BLOCK
        while block := list(islice(rows, size)):
            for record, route in _answered(block, grid, solver, world):
                if route is None:
                    console.print(f"{table}: line {record['line']}: {record['error']}")
                tally[record["status"]] += 1
                write(record, route)
            results.flush()
            bar.update(task, completed=block[-1].line)
            size = min(2 * size, _LARGEST_BLOCK)

    found, bad = tally["FOUND"], tally["BAD_ROW"]
    click.echo(
        f"Wrote {click.format_filename(out)}: {counted(found, 'route')}, "
        f"{tally.total() - found - bad:,} with no route, {counted(bad, 'bad row')}."
    )
    sys.exit(2 if bad else 0 if found == tally.total() else 1)


def _answered(
    block: list[pairs.Row], grid: Grid, solver: Solver, world: bool
) -> Iterator[tuple[Record, Route | None]]:
    ends: dict[int, list[Cell]] = {}
    faults = {row.line: row.fault for row in block}
    for line, numbers, _ in block:
        try:
            if numbers is not None:
                points = {"start": numbers[:2], "goal": numbers[2:]}
                ends[line] = [
                    grid.to_cell(p) if world else as_cell(p, grid, role)
                    for role, p in points.items()
                ]
        except WaygridError as error:
            faults[line] = str(error)
    routes = dict(zip(ends, solver.routes(as_pairs(ends.values(), grid)), strict=True))
    for line, numbers, _ in block:
        route = routes.get(line)
        if route is None:
            yield {"line": line, "status": "BAD_ROW", "error": faults[line]}, None
        else:
            place = numbers if world and numbers else chain(*ends[line])
            answer = (route.cost, route.steps) if route else (None, None)
            yield (
                dict(zip(_COLUMNS, (line, *place, route.status.name, *answer), strict=False)),
                route,
            )


def _writer(file: TextIO, suffix: str) -> Callable[[Record, Route | None], object]:
    if suffix == ".jsonl":
        return lambda record, route: print(
            json.dumps(record | {"cells": [] if route is None else route.array.tolist()}), file=file
        )
    # An error begins with our own words, so a spreadsheet never takes it for a formula.
    table = csv.DictWriter(file, _COLUMNS)
    table.writeheader()
    return lambda record, _: table.writerow(record)


def _count_lines(path: Path) -> int | None:
    """Roughly, for the progress bar. A pipe can be read only once."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return sum(part.count(b"\n") for part in iter(lambda: file.read(1 << 20), b"")) or None


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise WaygridError("--scheduler needs dask: pip install 'waygrid[dask]'") from None
    try:
        return Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WaygridError(f"cannot reach a dask scheduler at {address}: {error}") from None
