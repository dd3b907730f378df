"""`waygrid route`"""

import json
import sys
from pathlib import Path
from typing import Any

import click

from ..algorithms import Algorithm
from ..atomic import replacing
from ..render import terminal, words
from ..writers.suffixes import SUFFIXES
from ..writers.tables import as_dict
from .options import Question, algorithm_option, asks_a_question, plain_console
from .out import out_option, write, written


@click.command()
@asks_a_question
@algorithm_option
@click.option("--smooth", is_flag=True, help="Also give waypoints at any angle.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@out_option("route")
def route(
    question: Question, algorithm: Algorithm, smooth: bool, as_json: bool, out: Path | None
) -> None:
    """Find a route and draw it.

    Exits with 0 if there is a route, 1 if there is none and 2 on bad input.
    """
    found = question.route(algorithm)
    extras: dict[str, Any] = {}
    if "snap" in question.options:
        extras["snapped"] = list(found.snapped.items())
    if smooth:
        extras["smoothed"] = question.grid.smooth(found)
    if out is not None and out.suffix.lower() == ".json":
        with replacing(out) as draft:
            draft.write_text(json.dumps(as_dict(found) | extras) + "\n", "utf-8")
    elif out is not None and not found.cells and out.suffix.lower() in SUFFIXES["grid"]:
        # With no route to draw, a picture can still show the ends.
        question.grid.start, question.grid.goal = question.start, next(iter(question.goals), None)
        write(question.grid, out)
    elif out is not None:
        write(found, out, question.grid)
    if as_json:
        click.echo(json.dumps(as_dict(found) | extras))
    else:
        console = plain_console()
        if out is None:
            ends = question.start, question.goals
            console.print(terminal.draw(console, question.grid, found, *ends))
        console.print(words.summary(found, question.start, question.goals))
        if extras.get("smoothed"):
            console.print("Smoothed:", *extras["smoothed"])
        if out is not None:
            console.print(written(out))
    sys.exit(0 if found else 1)
