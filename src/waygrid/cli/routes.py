"""`waygrid route`, `compare` and `trace`, and the `Question` about one route that they all ask."""

import sys
from functools import partial
from itertools import islice
from typing import Any

import click
from rich.table import Table
from rich.text import Text

from .._inputs.cells import AnyCell, as_cells, as_list
from .._inputs.options import ALGORITHMS, Algorithm
from .._map import archive
from ..errors import WaygridError
from ..grid import Grid
from ..grid3d import Grid3D
from ..render import terminal, words
from ..render.paths import smoothed, stops_of
from ..route import Route, stops_in_words
from ..step import Step
from ..writers.suffixes import PICTURES
from ..writers.tables import as_dict
from . import flags
from .job import Job, command, plain_console, written
from .maps import map_options, open_any_map, open_map

_GAP = 4  # columns between the maps of a comparison
_LISTED = 50  # cells of the frontier
_PROMISES = {"bfs": "fewest steps", "dfs": "any route", "greedy": "any route"}

question_options = flags.together(
    map_options,
    flags.place("--from", "start", "Or an object's name. Default: the map's S."),
    flags.places("--to", "goals", "Default: the map's G. Of several, the cheapest wins."),
    flags.flags_of("route"),
)


class Question:
    """The ends and the options that `question_options` give, on the map that they describe."""

    def __init__(self, job: Job, grid: Grid | Grid3D) -> None:
        self.grid = grid
        source, file = job.request.path, job.request.file
        is_recorded = not job.goals and file.suffix.lower() == archive.SUFFIX
        self.options = (archive.question_in(file) if is_recorded else {}) | job.options("route")
        self.has_goal = bool(job.goals) or "goal" in self.options or grid.goal is not None
        if not self.has_goal and not (job.order and job.via):
            raise WaygridError(f"{source} marks no goal: give one with --to {flags.axes_of(grid)}")
        goals = self.options.pop("goal", job.goals or [grid.goal])
        self.goals = as_list(as_cells(goals, grid, "goal")) if self.has_goal else []
        if (start := job.start or grid.start) is None:
            raise WaygridError(
                f"{source} marks no start: give one with --from {flags.axes_of(grid)}"
            )
        self.start: AnyCell = start

    def asking(self, algorithm: Algorithm) -> dict[str, Any]:
        """A recorded plan has its own algorithm, which stands unless another is named."""
        return self.options if algorithm == "auto" else self.options | {"algorithm": algorithm}

    def route(self, algorithm: Algorithm) -> Route[Any]:
        goal = self.goals if self.has_goal else None
        return self.grid.route(self.start, goal, **self.asking(algorithm))

    def marks(self, route: Route) -> terminal.Marks:
        goals = self.goals if self.has_goal else route.cells[-1:]
        return terminal.route_marks(self.grid, route) | {"G": goals, "S": [self.start]}

    def summary(self, route: Route[Any]) -> str:
        if route.unreachable and not len(route.array):
            stops = stops_in_words(route.unreachable)
            return f"No route from {self.start}: it cannot reach {stops} ({route.status.name})."
        goals: list[Any] = self.goals if self.has_goal else ["any stop"]
        return words.summary(route, self.start, route.unreachable or goals)


def rounds_in_words(route: Route[Any]) -> str:
    ends = ", ".join(map(str, route.rounds))
    return f"It takes {words.counted(len(route.rounds), 'round')}{ends and ', ending at '}{ends}."


@command(draws=True)
@question_options
@flags.walk_option
@flags.algorithm_option
@click.option("--smooth", is_flag=True, help="Straighten the route into lines at any angle.")
@flags.json_option("result")
@flags.out_option("route")
def route(job: Job) -> int:
    """Find a route and draw it.

    On a 3D map, each X,Y is X,Y,Z.
    Exits with 0 if there is a route, 1 if there is none and 2 on bad input.
    """
    question = Question(job, open_any_map(job))
    grid, found = question.grid, question.route(job.algorithm)
    result: Any = found
    members = as_dict(found) if job.as_json or job.suffix == ".json" else {}
    lines = [question.summary(found)]
    if "via" in question.options:
        members |= {"order": found.order, "unreachable": found.unreachable}
    if job.order and found.order:
        lines.append(f"Stops in order: {', '.join(map(str, as_list(stops_of(found))))}.")
    if job.points_per_round is not None:
        members["rounds"] = found.rounds
        lines += [rounds_in_words(found)] if len(found.array) else []
    if "snap" in question.options:
        members["snapped"] = list(found.snapped.items())
    if isinstance(grid, Grid) and job.size is not None and grid.placement is not None:
        members["centres"] = grid.to_world(found.array, size=job.size).round(9)
    if isinstance(grid, Grid) and job.smooth:
        members["smoothed"] = waypoints = grid.smooth(found)
        result = smoothed(found, waypoints)
        if job.world:
            members["smoothed"] = [(round(x, 9), round(y, 9)) for x, y in result.points]
            members["smoothed_cells"] = waypoints
        if waypoints:
            lines.append(f"Smoothed: {' '.join(map(str, members['smoothed']))}")
    if not len(found.array) and job.suffix in PICTURES:
        # With no route to draw, a picture can still show the ends.
        result, grid.start, grid.goal = grid, question.start, next(iter(question.goals), None)
    job.report(result, lines, question.marks(found), members)
    return 0 if found else 1


@command(draws=True)
@question_options
@click.option(
    "--algorithm",
    "algorithms",
    type=flags.choice(ALGORITHMS),
    multiple=True,
    default=("bfs", "auto"),
    help="Give it once for each. Default: bfs and auto.",
)
@flags.out_option("comparison")
def compare(job: Job) -> int:
    """Draw the routes of several algorithms side by side.

    Exits with 0 if all found a route, 1 if not and 2 on bad input.
    """
    question = Question(job, open_map(job))
    routes = [question.route(name) for name in job.algorithms]
    titles = [f"{name}: {_PROMISES.get(name, 'cheapest')}" for name in job.algorithms]
    if job.out is None:
        _print_side_by_side(question, titles, routes, job.crop)
    else:
        from ..render.picture import side_by_side

        image = side_by_side(question.grid, titles, routes, job.crop)
        lines = map("{}: {}".format, titles, map(words.figures, routes))
        job.report(partial(image.save, format="PNG"), lines)
    return 0 if all(routes) else 1


def _print_side_by_side(
    question: Question, titles: list[str], routes: list[Route], crop: bool
) -> None:
    console, grid = plain_console(), question.grid
    columns = (console.width + _GAP) // len(routes) - _GAP
    table = Table.grid(padding=(0, _GAP))
    table.add_row(*(Text(title, "bold") for title in titles))
    table.add_row(*(terminal.draw(console, grid, question.marks(r), crop, columns) for r in routes))
    table.add_row(*(words.figures(route).replace(", ", "\n") for route in routes))
    console.print(table, soft_wrap=False)
    console.print("S start, G goal, o route, # wall; . costs 1, ~ costs 5, * is free", style="dim")


@command()
@question_options
@flags.algorithm_option
@click.option(
    "--frontier",
    type=click.IntRange(min=0, max=sys.maxsize),
    help=f"List at most this many cells of the frontier. Default: {_LISTED}.",
)
@flags.out_option("search", "The trips are then not printed.")
def trace(job: Job) -> int:
    """Print each trip round the search loop.

    A trip expands a cell, adds some neighbours to the frontier and skips the others.
    Exits as route does.
    """
    question = Question(job, grid := open_map(job))
    search = grid.search(question.start, question.goals, **question.asking(job.algorithm))
    if job.out is None:
        for trip, step in enumerate(search, 1):
            click.echo(_describe(trip, step, _LISTED if job.frontier is None else job.frontier))
    elif job.frontier is None:
        job.write(search, job.out)
    else:
        raise WaygridError("--frontier is about the printed trips, and --out prints none")
    assert search.route is not None
    click.echo(words.summary(search.route, question.start, question.goals))
    if job.out is not None:
        click.echo(written(job.out))
    return 0 if search.route else 1


def _describe(trip: int, step: Step, most: int) -> str:
    frontier = step.frontier
    waiting = words.priced(dict(islice(frontier.items(), most)))
    if len(frontier) > most:
        waiting.append(f"{len(frontier) - most:,} more")
    parts = {
        "take": words.priced({step.cell: step.cost}),
        "add": words.priced(step.added),
        "skip": [f"{cell} {reason}" for cell, reason in step.skipped.items()],
        "frontier": waiting,
    }
    lines = (f"  {name:9}{'; '.join(items) or 'nothing'}" for name, items in parts.items())
    return "\n".join([f"Trip {trip}", *lines])
