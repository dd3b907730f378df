"""`waygrid route`"""

import json
import sys

import click

from ..algorithms import Algorithm
from ..render import terminal, words
from .options import Question, algorithm_option, asks_a_question, plain_console


@click.command()
@asks_a_question
@algorithm_option
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def route(question: Question, algorithm: Algorithm, as_json: bool) -> None:
    """Find a route and draw it.

    Exits with 0 if there is a route, 1 if there is none and 2 on bad input.
    """
    found = question.route(algorithm)
    if as_json:
        result = {
            "status": found.status.name,
            "cost": found.cost if found else None,  # JSON has no infinity
            "steps": found.steps,
            "cells": found.cells,
            "expanded": found.expanded,
            "algorithm": found.algorithm,
        }
        click.echo(json.dumps(result))
    else:
        console = plain_console()
        console.print(terminal.draw(console, question.grid, found, question.start, question.goal))
        console.print(words.summary(found, question.start, question.goal))
    sys.exit(0 if found else 1)
