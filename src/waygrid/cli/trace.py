"""`waygrid trace`: prints or animates a search, one expanded cell at a time."""

import sys
from itertools import islice
from pathlib import Path

import click

from .._inputs.options import Algorithm
from ..errors import WaygridError
from ..render import words
from ..step import Step
from .options import Question, algorithm_option, asks_a_question
from .out import out_option, write, written

_LISTED = 50


@click.command()
@asks_a_question
@algorithm_option
@click.option(
    "--frontier",
    "most",
    type=click.IntRange(min=0, max=sys.maxsize),
    help=f"List at most this many cells of the frontier. Default: {_LISTED}.",
)
@out_option("search", "The trips are then not printed.")
def trace(question: Question, algorithm: Algorithm, most: int | None, out: Path | None) -> None:
    """Print each trip round the search loop.

    A trip expands a cell, adds some neighbours to the frontier and skips the others.
    Exits as route does.
    """
    search = question.search(algorithm)
    if out is None:
        for trip, step in enumerate(search, 1):
            click.echo(_describe(trip, step, _LISTED if most is None else most))
    elif most is None:
        write(search, out, question.grid)
    else:
        raise WaygridError("--frontier is about the printed trips, and --out prints none")
    route = search.route
    assert route is not None
    click.echo(words.summary(route, question.start, question.goals))
    if out is not None:
        click.echo(written(out))
    sys.exit(0 if route else 1)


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
