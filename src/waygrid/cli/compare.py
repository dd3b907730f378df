"""`waygrid compare`: shows the routes that several algorithms find, side by side."""

import sys
from pathlib import Path

import click
from rich.table import Table
from rich.text import Text

from .._inputs.options import Algorithm
from .._support.atomic import replacing
from ..render import terminal, words
from ..route import Route
from .options import ALGORITHM, Question, asks_a_question, plain_console
from .out import cropping, out_option, written

_GAP = 4


@click.command()
@asks_a_question
@click.option(
    "--algorithm",
    "algorithms",
    type=ALGORITHM,
    multiple=True,
    default=("bfs", "auto"),
    help="Give it once for each. Default: bfs and auto.",
)
@out_option("comparison")
def compare(question: Question, algorithms: tuple[Algorithm, ...], out: Path | None) -> None:
    """Draw the routes of several algorithms side by side.

    Exits with 0 if all found a route, 1 if not and 2 on bad input.
    """
    routes = [question.route(algorithm) for algorithm in algorithms]
    titles = [_title(algorithm) for algorithm in algorithms]
    if out is None:
        _print(question, titles, routes)
    else:
        from ..render.picture import side_by_side

        with replacing(out) as draft:
            side_by_side(question.grid, titles, routes, cropping()).save(draft, "PNG")
        for title, route in zip(titles, routes, strict=True):
            click.echo(f"{title}: {words.figures(route)}")
        click.echo(written(out))
    sys.exit(0 if all(routes) else 1)


def _print(question: Question, titles: list[str], routes: list[Route]) -> None:
    console = plain_console()
    columns = (console.width + _GAP) // len(routes) - _GAP
    ends = question.start, question.goals
    table = Table.grid(padding=(0, _GAP))
    table.add_row(*(Text(title, "bold") for title in titles))
    table.add_row(
        *(terminal.draw(console, question.grid, r, *ends, columns, cropping()) for r in routes)
    )
    table.add_row(*(words.figures(route).replace(", ", "\n") for route in routes))
    console.print(table, soft_wrap=False)
    console.print("S start, G goal, o route, # wall; . costs 1, ~ costs 5, * is free", style="dim")


def _title(algorithm: Algorithm) -> str:
    promises = {"bfs": "fewest steps", "dfs": "any route", "greedy": "any route"}
    return f"{algorithm}: {promises.get(algorithm, 'cheapest')}"
