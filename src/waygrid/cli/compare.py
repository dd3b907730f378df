"""`waygrid compare`"""

import sys

import click
from rich.table import Table
from rich.text import Text

from ..algorithms import Algorithm
from ..render import terminal, words
from .options import ALGORITHM, Question, asks_a_question, plain_console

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
def compare(question: Question, algorithms: tuple[Algorithm, ...]) -> None:
    """Draw the routes of several algorithms side by side.

    Exits with 0 if all found a route, 1 if not and 2 on bad input.
    """
    console = plain_console()
    routes = [question.route(algorithm) for algorithm in algorithms]
    columns = (console.width + _GAP) // len(routes) - _GAP
    ends = question.start, question.goals
    table = Table.grid(padding=(0, _GAP))
    table.add_row(*(Text(_title(algorithm), "bold") for algorithm in algorithms))
    table.add_row(*(terminal.draw(console, question.grid, r, *ends, columns) for r in routes))
    table.add_row(*(words.figures(route).replace(", ", "\n") for route in routes))
    console.print(table, soft_wrap=False)
    console.print("S start, G goal, o route, # wall; . costs 1, ~ costs 5, * is free", style="dim")
    sys.exit(0 if all(routes) else 1)


def _title(algorithm: Algorithm) -> str:
    promises = {"bfs": "fewest steps", "dfs": "any route", "greedy": "any route"}
    return f"{algorithm}: {promises.get(algorithm, 'cheapest')}"
