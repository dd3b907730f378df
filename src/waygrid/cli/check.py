"""`waygrid check`: checks routes against the published lengths in a Moving AI scenario."""

import math
import statistics
import time
from pathlib import Path
from typing import Any

import click
from rich.progress import track

from ..errors import WaygridError
from ..formats import scenario
from ..grid import Grid
from ..grid3d import Grid3D
from ..moves import Moves
from ..render.words import counted, number
from ..route import Route, Status
from . import flags
from .job import Job, command, plain_console
from .places import is_on_map


@command()
@click.argument("source", metavar="MAP")
@click.argument("scen", required=False)
@flags.algorithm_option
@flags.reader_options
def check(job: Job) -> int:
    """Check routes against a Moving AI scenario file.

    SCEN defaults to MAP.scen, or for a .3dmap to MAP.3dscen. Each route must be legal, and as long
    as the file says, with 8 moves, or 26 in 3D, and no corner cutting. Exits with 0 if all agree,
    1 if not and 2 on bad input.
    """
    request, source = job.request, job.request.path
    suffixes = {Path(name).suffix.lower() for name in (source, job.scen or "")}
    axes = 3 if suffixes & {".3dmap", ".3dscen"} else 2
    request.moves = Moves(26 if axes == 3 else 8)
    request.flat_for = None if axes == 3 else "without a .3dscen file, check"
    grid = job.read_any_map()
    path = Path(job.scen) if job.scen else _scenario_beside(Path(source), scenario.SUFFIXES[axes])
    questions = scenario.read(path, axes)
    for question in questions:
        if question.size not in (None, (grid.width, grid.height)):
            raise WaygridError(
                f"{path}: line {question.line} is for a map of width and height {question.size}, "
                f"but {source} is {grid.width} x {grid.height}"
            )

    faults, seconds = [], []
    progress = plain_console(stderr=True)
    for question in track(
        questions, "Checking", console=progress, transient=True, disable=not progress.is_terminal
    ):
        ends = question.start, question.goal
        fault: str | None = "an end is off the map"
        if all(is_on_map(end, grid) for end in ends):
            began = time.perf_counter()
            route = grid.route(*ends, algorithm=job.algorithm)
            seconds.append(time.perf_counter() - began)
            fault = _fault(grid, question, route)
        if fault:
            faults.append(
                f"line {question.line}: {ends[0]} to {ends[1]} "
                f"should be {number(question.length)}, but {fault}"
            )

    for fault in faults:
        click.echo(fault)
    click.echo(
        f"{click.format_filename(path.name)}: {len(questions) - len(faults)} of "
        f"{len(questions)} rows agree, {len(faults)} disagree."
    )
    if seconds:
        click.echo(
            f"{counted(len(seconds), 'route')} took {sum(seconds):.3f} s: median "
            f"{statistics.median(seconds) * 1e3:.3f} ms, slowest {max(seconds) * 1e3:.3f} ms."
        )
    return 1 if faults else 0


def _scenario_beside(map_file: Path, suffix: str) -> Path:
    wanted = map_file.name + suffix, map_file.stem + suffix
    for name in wanted:
        for path in map_file.parent.glob("*[sS][cC][eE][nN]"):
            if path.name.lower() == name.lower():
                return path
    raise WaygridError(f"there is no {wanted[0]} beside the map: name a scenario file after it")


def _fault(grid: Grid | Grid3D, question: scenario.Question, route: Route[Any]) -> str | None:
    if not route:
        if route.status is Status.UNREACHABLE and question.agrees_with(math.inf):
            return None
        return f"there is no route ({route.status.name})"
    if route.array[[0, -1]].tolist() != [list(question.start), list(question.goal)]:
        return "the route has other ends"
    walked = grid.cost_of(route.array)
    if walked == math.inf:
        return "the route has an illegal step"
    if not math.isclose(walked, route.cost, rel_tol=1e-9):
        return f"the route claims {number(route.cost)} and its steps cost {number(walked)}"
    return None if question.agrees_with(route.cost) else f"the route costs {number(route.cost)}"
