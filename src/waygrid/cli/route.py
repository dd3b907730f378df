"""`waygrid route`: finds one route, and draws it or writes it to a file."""

import sys
from pathlib import Path
from typing import Any

import click

from .._inputs.options import Algorithm
from .._support.atomic import replacing
from ..render import terminal, words
from ..render.smoothed import smoothed
from ..writers.suffixes import SUFFIXES
from ..writers.tables import as_dict, json_parts, write_json
from .options import Question, algorithm_option, asks_a_question, plain_console
from .out import cropping, out_option, write, written


@click.command()
@asks_a_question
@algorithm_option
@click.option("--smooth", is_flag=True, help="Straighten the route into lines at any angle.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@out_option("route")
def route(
    question: Question, algorithm: Algorithm, smooth: bool, as_json: bool, out: Path | None
) -> None:
    """Find a route and draw it.

    Exits with 0 if there is a route, 1 if there is none and 2 on bad input.
    """
    grid, found = question.grid, question.route(algorithm)
    extras: dict[str, Any] = {}
    if "snap" in question.options:
        extras["snapped"] = list(found.snapped.items())
    size = click.get_current_context().params["size"]
    if size is not None and grid.placement is not None:
        extras["centres"] = grid.to_world(found.array, size=size).round(9).tolist()
    line = found
    if smooth:
        extras["smoothed"] = waypoints = grid.smooth(found)
        line = smoothed(found, waypoints)
        if click.get_current_context().params["world"]:
            extras["smoothed"] = [(round(x, 9), round(y, 9)) for x, y in line.points]
            extras["smoothed_cells"] = waypoints
    if out is not None and out.suffix.lower() == ".json":
        with replacing(out) as draft:
            write_json(found, draft, extras)
    elif out is not None and not len(found.array) and out.suffix.lower() in SUFFIXES["grid"]:
        # With no route to draw, a picture can still show the ends.
        grid.start, grid.goal = question.start, next(iter(question.goals), None)
        write(grid, out)
    elif out is not None:
        write(line, out, grid)
    if as_json:
        sys.stdout.writelines(json_parts(as_dict(found) | extras))
    else:
        console = plain_console()
        if out is None:
            ends = question.start, question.goals
            console.print(terminal.draw(console, grid, found, *ends, crop=cropping()))
        console.print(words.summary(found, question.start, question.goals))
        if extras.get("smoothed"):
            console.print("Smoothed:", " ".join(map(str, extras["smoothed"])))
        if out is not None:
            console.print(written(out))
    sys.exit(0 if found else 1)
