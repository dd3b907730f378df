"""`waygrid simulate`: walks a navigator through a simulated world, and animates it."""

import time
from contextlib import nullcontext

import click
from rich.console import Group
from rich.live import Live
from rich.text import Text

from .._inputs.cells import Cell
from ..navigation import Navigator, SimulatedWorld, Snapshot, navigate
from ..render import terminal, words
from . import flags
from .job import Job, command, plain_console
from .maps import open_map
from .routes import Question, question_options

_WHOLE = click.IntRange(0)


@command(draws=True)
@question_options
@flags.algorithm_option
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
@flags.json_option("journey")
@flags.out_option("journey")
def simulate(job: Job) -> int:
    """Walk to the goal through fog, doors and moving obstacles.

    It is animated on a terminal. Exits with 0 if the walker arrives, 1 if not and 2 on bad input.
    """
    question = Question(job, grid := open_map(job))
    goals, console = question.goals, plain_console()
    grid.goal = next(iter(goals), None)  # so that no obstacle starts on it
    world = SimulatedWorld(grid, question.start, **job.pick("sight", "movers", "doors", "seed"))
    film = None
    if job.out is not None:
        from ..render.animation import Film

        film = Film(job.fps, crop=job.crop)
    trail: list[Cell] = []
    last: list[tuple[Snapshot, Navigator]] = []

    def picture() -> Text:
        """What the walker knows: `@` is itself, `+` its trail, `o` its plan and `M` a mover."""
        snapshot, navigator = last[0]
        seen, visible = navigator.seen, snapshot.visible
        movers = [(x, y) for x, y in world.movers if visible is None or visible[y, x]]
        marks: terminal.Marks = {" ": [] if seen is None else ~seen}
        marks |= {"+": trail, "o": navigator.remaining, "M": movers}
        marks |= {"G": goals, "S": trail[:1], "@": trail[-1:]}
        assert navigator.known is not None
        return terminal.draw(console, navigator.known, marks, job.crop)

    screen = Live(console=console, auto_refresh=False, transient=True)
    with screen if console.is_terminal and not (job.as_json or job.out) else nullcontext() as live:

        def show(snapshot: Snapshot, navigator: Navigator) -> None:
            trail.append(snapshot.position)
            last[:] = [(snapshot, navigator)]
            if film is not None:
                film(snapshot, navigator)
            if live:
                status = f"{navigator.status.name} at {snapshot.position} on tick {world.ticks:,}."
                live.update(Group(picture(), status), refresh=True)
                time.sleep(1 / job.fps)

        limits = job.pick("wait", "max_steps", "record") | {"recheck_walls": job.recheck_walls}
        journey = navigate(world, goals, on_tick=show, **limits | question.asking(job.algorithm))

    if job.as_json:
        figures = {n: getattr(journey, n) for n in ("cost", "steps", "replans", "ticks", "cells")}
        job.report(film, members={"status": journey.status.name} | figures)
    else:
        job.report(film)
        if job.out is None:
            console.print(picture())
        console.print(
            f"{journey.status.name} at {trail[-1]}: {words.counted(journey.steps, 'step')}, "
            f"cost {words.number(journey.cost)}, {words.counted(journey.replans, 'replan')}."
        )
    return 0 if journey else 1
