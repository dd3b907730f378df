"""`waygrid route`"""

import json
import sys
from typing import Any

import click

from ..algorithms import Algorithm
from ..render import terminal, words
from .options import Question, algorithm_option, asks_a_question, plain_console


@click.command()
@asks_a_question
@algorithm_option
@click.option("--smooth", is_flag=True, help="Also give waypoints at any angle.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def route(question: Question, algorithm: Algorithm, smooth: bool, as_json: bool) -> None:
    """Find a route and draw it.

    Exits with 0 if there is a route, 1 if there is none and 2 on bad input.
    """
    found = question.route(algorithm)
    extras: dict[str, Any] = {}
    if "snap" in question.options:
        extras["snapped"] = list(found.snapped.items())
    if smooth:
        extras["smoothed"] = question.grid.smooth(found, avoid=question.options.get("avoid"))
    if as_json:
        result = {
            "status": found.status.name,
            "cost": found.cost if found.cells else None,  # JSON has no infinity
            "steps": found.steps,
            "cells": found.cells,
            "expanded": found.expanded,
            "algorithm": found.algorithm,
        }
        click.echo(json.dumps(result | extras))
    else:
        console = plain_console()
        console.print(terminal.draw(console, question.grid, found, question.start, question.goals))
        console.print(words.summary(found, question.start, question.goals))
        if extras.get("smoothed"):
            console.print("Smoothed:", *extras["smoothed"])
    sys.exit(0 if found else 1)
