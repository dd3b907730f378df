"""The options that several commands share, and the question that they add up to."""

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import click
from rich.console import Console

from ..algorithms import ALGORITHMS, Algorithm
from ..cells import Cell
from ..errors import WaygridError, quote
from ..formats import load
from ..grid import Grid
from ..moves import CORNERS, Moves
from ..route import Route
from ..search import Search

ALGORITHM = click.Choice(ALGORITHMS, case_sensitive=False)

algorithm_option = click.option(
    "--algorithm",
    type=ALGORITHM,
    default="auto",
    help="The default, auto, is the fastest that finds the cheapest route.",
)


def plain_console(*, stderr: bool = False) -> Console:
    """A console on which file names and map text are never taken for markup."""
    return Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=stderr)


@dataclass(frozen=True)
class Question:
    grid: Grid
    start: Cell
    goal: Cell
    limits: dict[str, Any]

    def route(self, algorithm: Algorithm) -> Route:
        return self.grid.route(self.start, self.goal, algorithm=algorithm, **self.limits)

    def search(self, algorithm: Algorithm) -> Search:
        return self.grid.search(self.start, self.goal, algorithm=algorithm, **self.limits)


def _cell(text: str) -> Cell:
    found = re.fullmatch(r"[(\[\s]*(-?\d{1,12})(?:\s*[,;]\s*|\s+)(-?\d{1,12})[)\]\s]*", text)
    if not found:
        raise ValueError(f"{quote(text)} is not a cell: give two whole numbers, as in 3,4")
    return int(found[1]), int(found[2])


def asks_a_question(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the map, ends, moves and limits, as one `Question`."""

    @click.argument("source", metavar="MAP")
    @click.option("--from", "start", type=_cell, metavar="X,Y", help="Default: the map's S.")
    @click.option("--to", "goal", type=_cell, metavar="X,Y", help="Default: the map's G.")
    @click.option("--moves", type=click.Choice([4, 8]), help="Default: 4, or 8 on a Moving AI map.")
    @click.option(
        "--corners",
        type=click.Choice(CORNERS, case_sensitive=False),
        help="When a diagonal step may pass a wall. Default: never.",
    )
    @click.option("--diagonal", type=float, help="A diagonal step's length. Default: root 2.")
    @click.option("--max-cost", type=float, help="Give up on routes that cost more.")
    @click.option("--max-expanded", type=int, help="Give up after taking this many cells.")
    @functools.wraps(command)
    def ask(
        source: str, start: Cell | None, goal: Cell | None, moves: int | None, **options: Any
    ) -> None:
        rule = {name: options.pop(name) for name in ("corners", "diagonal")}
        limits = {name: options.pop(name) for name in ("max_cost", "max_expanded")}
        grid = load(source, moves=_moves(moves, rule))
        start, goal = start or grid.start, goal or grid.goal
        if start is None:
            raise WaygridError(f"{source} marks no start: give one with --from X,Y")
        if goal is None:
            raise WaygridError(f"{source} marks no goal: give one with --to X,Y")
        command(Question(grid, start, goal, limits), **options)

    return ask


def _moves(count: int | None, rule: dict[str, Any]) -> Moves | int | None:
    given = {name: value for name, value in rule.items() if value is not None}
    if given and count == 4:
        raise WaygridError(f"--{next(iter(given))} is about diagonal steps: it needs --moves 8")
    return Moves(8, **given) if given else count
