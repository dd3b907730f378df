"""Makes flags from the options of the library's calls, and gathers a route's in a `Question`."""

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
from rich.console import Console

from .._inputs.cells import Cell, as_cells, as_list
from .._inputs.costs import as_cost
from .._inputs.options import ALGORITHMS, CALLS, Algorithm
from .._map_data import archive
from ..errors import WaygridError, quote
from ..grid import Grid
from ..route import Route
from ..search import Search
from .map_options import cell, opens_a_map
from .world import Place

_Command = Callable[..., None]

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
    goals: list[Cell]
    options: dict[str, Any]

    def asking(self, algorithm: Algorithm) -> dict[str, Any]:
        """A recorded plan has its own algorithm, which stands unless another is named."""
        return self.options if algorithm == "auto" else self.options | {"algorithm": algorithm}

    def route(self, algorithm: Algorithm) -> Route:
        return self.grid.route(self.start, self.goals, **self.asking(algorithm))

    def search(self, algorithm: Algorithm) -> Search:
        return self.grid.search(self.start, self.goals, **self.asking(algorithm))


def reach(text: str) -> int | tuple[int, int]:
    """Read a range, as in 3, or a ring, as in 2,3."""
    found = re.fullmatch(r"[(\[\s]*(-?\d{1,18})(?:(?:\s*[-,;]\s*|\s+)(\d{1,18}))?[)\]\s]*", text)
    if not found:
        raise ValueError(f"{quote(text)} is not a range: give a number, or a ring as in 2,3")
    return int(found[1]) if found[2] is None else (int(found[1]), int(found[2]))


_CELLS: dict[str, Any] = {"type": Place, "multiple": True}
# How click reads the value of an option, by the option's metavar.
_VALUES: dict[str, dict[str, Any]] = {
    "": {"is_flag": True},
    "N": {"type": int},
    "COST": {"type": float},
    "N|LEAST,MOST": {"type": reach},
    "DX,DY": {"type": cell},
    "X,Y": _CELLS,
    "X,Y EXTRA": {"type": (click.types.convert_type(Place), float), "multiple": True},
    "line|few_turns": {},
}


def flags_of(call: str) -> Callable[[_Command], _Command]:
    """Give a command a flag for each option of one of `CALLS`. `pop_options` gathers them."""

    def add_flags(command: _Command) -> _Command:
        for name, (_, metavar, meaning) in reversed(CALLS[call].options.items()):
            flag, value = f"--{name.replace('_', '-')}", _VALUES[metavar]
            meaning += " It can be repeated." if "multiple" in value else ""
            click.option(flag, metavar=metavar or None, help=meaning, **value)(command)
        return command

    return add_flags


def pop_options(arguments: dict[str, Any], call: str) -> dict[str, Any]:
    """Take a call's flags out of a command's arguments, and return those given as keywords.
    Penalties at the same cell add up."""
    flags = {name: arguments.pop(name) for name in CALLS[call].options}
    given = {n: v for n, v in flags.items() if v is not None and v is not False and v != ()}
    if "penalty" in given:
        extras: dict[Cell, float] = {}
        for place, extra in given["penalty"]:
            extras[place] = extras.get(place, 0) + as_cost(extra, f"the penalty at {place}")
        given["penalty"] = extras
    return given


def asks_a_question(command: _Command) -> _Command:
    """Give a command the map, the ends and the options of a route, as one `Question`."""

    @functools.wraps(command)
    def ask(source: str, grid: Grid, start: Cell | None, goals: list[Cell], **others: Any) -> None:
        options = {} if goals else _recorded_question(source)
        options |= pop_options(others, "route")
        if not goals and "goal" not in options and grid.goal is None:
            raise WaygridError(f"{source} marks no goal: give one with --to X,Y")
        asked: object = goals or [grid.goal]
        goals = as_list(as_cells(options.pop("goal", asked), grid, "goal"))
        if (start := start or grid.start) is None:
            raise WaygridError(f"{source} marks no start: give one with --from X,Y")
        command(Question(grid, start, goals, options), **others)

    flags_of("route")(ask)
    click.option(
        "--to",
        "goals",
        metavar="X,Y",
        help="Default: the map's G. Of several, the cheapest wins.",
        **_CELLS,
    )(ask)
    click.option(
        "--from",
        "start",
        type=Place,
        metavar="X,Y",
        help="Or an object's name. Default: the map's S.",
    )(ask)
    return opens_a_map(ask)


def _recorded_question(source: str) -> dict[str, Any]:
    if Path(source).suffix.lower() != archive.SUFFIX:
        return {}
    return archive.question_in(Path(source))
