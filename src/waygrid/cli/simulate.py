"""`waygrid simulate`"""

import json
import sys
import time
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click
from rich.console import Group
from rich.live import Live

from .._inputs.cells import Cell
from .._inputs.options import Algorithm
from ..navigation import Navigator, SimulatedWorld, Snapshot, navigate
from ..render import terminal, words
from .options import Question, algorithm_option, asks_a_question, plain_console
from .out import cropping, out_option, write, written

_WHOLE = click.IntRange(0)


@click.command()
@asks_a_question
@algorithm_option
@click.option("--sight", type=float, help="How far the walker sees. Default: everything.")
@click.option(
    "--recheck-walls/--no-recheck-walls",
    default=True,
    help="Whether it looks at remembered walls again before it gives up. By default it does.",
)
@click.option("--movers", type=_WHOLE, default=0, help="How many obstacles wander about.")
@click.option("--doors", type=_WHOLE, default=0, help="How many doorways open and shut.")
@click.option("--seed", type=_WHOLE, default=0, help="The same seed gives the same journey.")
@click.option("--wait", type=_WHOLE, default=50, show_default=True, help="Ticks to wait for a way.")
@click.option("--max-steps", type=_WHOLE, help="Default: 20 for each cell.")
@click.option("--record", type=click.Path(), metavar="FOLDER", help="Save the grid of each plan.")
@click.option("--fps", type=click.FloatRange(0.1, 1000), default=12, show_default=True)
@click.option("--json", "as_json", is_flag=True, help="Print the journey as JSON.")
@out_option("journey")
def simulate(
    question: Question,
    algorithm: Algorithm,
    sight: float | None,
    recheck_walls: bool,
    movers: int,
    doors: int,
    seed: int,
    wait: int,
    max_steps: int | None,
    record: str | None,
    fps: float,
    as_json: bool,
    out: Path | None,
) -> None:
    """Walk to the goal through fog, doors and moving obstacles.

    It is animated on a terminal. Exits with 0 if the walker arrives, 1 if not and 2 on bad input.
    """
    console, goals = plain_console(), question.goals
    question.grid.goal = next(iter(goals), None)  # so that no obstacle starts on it
    world = SimulatedWorld(
        question.grid, question.start, sight=sight, movers=movers, doors=doors, seed=seed
    )
    film = None
    if out is not None:
        from ..render.animation import Film

        film = Film(fps, crop=cropping())
    trail: list[Cell] = []
    last: list[tuple[Snapshot, Navigator]] = []

    def picture() -> Group:
        snapshot, navigator = last[0]
        visible = snapshot.visible
        shown = [(x, y) for x, y in world.movers if visible is None or visible[y, x]]
        return Group(
            terminal.draw_journey(console, navigator, trail, goals, shown, cropping()),
            f"{navigator.status.name} at {snapshot.position} on tick {world.ticks:,}.",
        )

    screen = Live(console=console, auto_refresh=False, transient=True)
    with screen if console.is_terminal and not (as_json or out) else nullcontext() as live:

        def show(snapshot: Snapshot, navigator: Navigator) -> None:
            trail.append(snapshot.position)
            last[:] = [(snapshot, navigator)]
            if film is not None:
                film(snapshot, navigator)
            if live:
                live.update(picture(), refresh=True)
                time.sleep(1 / fps)

        limits: dict[str, Any] = {"wait": wait, "max_steps": max_steps, "record": record}
        limits["recheck_walls"] = recheck_walls
        journey = navigate(world, goals, on_tick=show, **limits | question.asking(algorithm))

    if film is not None and out is not None:
        write(film, out)
    if as_json:
        names = ("cost", "steps", "replans", "ticks", "cells")
        result = {"status": journey.status.name} | {n: getattr(journey, n) for n in names}
        click.echo(json.dumps(result))
    else:
        console.print(picture().renderables[0] if out is None else written(out))
        console.print(
            f"{journey.status.name} at {trail[-1]}: {words.counted(journey.steps, 'step')}, "
            f"cost {words.number(journey.cost)}, {words.counted(journey.replans, 'replan')}."
        )
    sys.exit(0 if journey else 1)
