"""The options that open a map and say how to move on it."""

import functools
import re
from collections.abc import Callable
from dataclasses import replace
from itertools import product
from typing import Any

import click

from .._inputs.cells import Cell
from .._inputs.costs import WALL
from ..errors import WaygridError, quote
from ..formats import read
from ..formats.band import BoundsInCrs
from ..formats.request import Request, with_count
from ..grid import Grid
from ..moves import CHARGES, CORNERS, LAYOUTS, WRAPS, Moves
from .out import check_is_no_input
from .places import crs_options, points_crs, with_files_read
from .reader_options import reads_a_file
from .world import Place, edge_option, inflated, located, radius_option, world_option

_Command = Callable[..., None]

_KNIGHT = [(dx, dy) for dx, dy in product((-2, -1, 1, 2), repeat=2) if abs(dx) != abs(dy)]
_NAMED = {
    "16": Moves(16),
    "knight": Moves.custom(dict.fromkeys(_KNIGHT, 1), jump=True),
} | {f"hex-{layout}": Moves.hex(layout) for layout in LAYOUTS}


def cell(text: str) -> Cell:
    found = re.fullmatch(r"[(\[\s]*(-?\d{1,12})(?:\s*[,;]\s*|\s+)(-?\d{1,12})[)\]\s]*", text)
    if not found:
        raise ValueError(f"{quote(text)} is not a cell: give two whole numbers, as in 3,4")
    return int(found[1]), int(found[2])


def _choice(choices: Any) -> click.Choice[str]:
    return click.Choice(choices, case_sensitive=False)


def _passage(name: str, meaning: str, *more: type) -> Callable[[_Command], _Command]:
    metavar = "X,Y X,Y" + " COST" * len(more)
    kinds = tuple(map(click.types.convert_type, (Place, Place, *more)))
    return click.option(name, type=click.Tuple(kinds), multiple=True, metavar=metavar, help=meaning)


def opens_a_map(
    command: _Command, before_reading: Callable[[Request, dict[str, Any]], None] | None = None
) -> _Command:
    """Give a command the MAP argument as `source`, and the map itself as `grid`.

    Each of its options that is a `Place` arrives as a cell. `before_reading` is given the request
    and the options as they were typed, and may exit so that the map is never read whole.
    """

    @click.argument("source", metavar="MAP")
    @reads_a_file
    @world_option
    @crs_options
    @click.option("--moves", type=_choice(["4", "8", *_NAMED]), help="Default: the map's own.")
    @click.option("--step", type=cell, multiple=True, metavar="DX,DY", help="A custom move.")
    @click.option("--jump", is_flag=True, default=None, help="Let long steps leap over walls.")
    @click.option("--corners", type=_choice(CORNERS), help="When a diagonal step may pass a wall.")
    @click.option("--diagonal", type=float, help="A diagonal step's length. Default: root 2.")
    @click.option("--charge", type=_choice(CHARGES), help="Pay for the cell entered, or the mean.")
    @click.option("--wrap", type=_choice(WRAPS[1:]), help="Join the edges along these axes.")
    @_passage("--link", "A portal, both ways.", float)
    @_passage("--one-way-link", "A portal from the first cell only.", float)
    @_passage("--block", "A thin wall between two cells.")
    @_passage("--one-way-block", "Bar the step from the first cell only.")
    @click.option("--size", type=int, help="The side of a square unit, in cells.")
    @radius_option
    @edge_option
    @click.option("--margin", type=float, help="Beyond the radius, prefer this much more room.")
    @click.option("--decay", type=float, help="Fade the margin exponentially, at nav2's rate.")
    @functools.wraps(command)
    def open_it(request: Request, moves: str | None, step: list[Cell], **options: Any) -> None:
        rule = {n: options.pop(n) for n in ("jump", "corners", "diagonal", "charge", "wrap")}
        del options["lonlat"], options["points_crs"]
        crs = points_crs()
        if crs is not None and request.bounds is not None:
            request.options["bounds"] = BoundsInCrs(request.bounds, crs)
        request.moves = _moves(moves, step, {n: v for n, v in rule.items() if v is not None})
        if before_reading is not None:
            before_reading(request, options | {"burn": request.burns})
        grid = read(request)
        for name in ("out", "route_out"):
            check_is_no_input(options.get(name), request)
        options = located(with_files_read(options, grid), grid, request, crs)
        for prefix, both_ways in (("", True), ("one_way_", False)):
            for a, b, cost in options.pop(f"{prefix}link"):
                grid.link(a, b, cost, both_ways)
            for a, b in options.pop(f"{prefix}block"):
                grid.block(a, b, both_ways)
        size, radius, margin = (options.pop(name) for name in ("size", "radius", "margin"))
        edge, decay = options.pop("edge"), options.pop("decay")
        fitted = inflated(
            grid if size is None else grid.for_size(size), radius, edge, margin, decay
        )
        tight = _no_room(grid, fitted, options, {"--size": size, "--radius": radius})
        del grid  # a large map need not be held twice
        try:
            command(source=str(request.path), grid=fitted, **options)
        except SystemExit as ending:
            if ending.code and tight and not options.get("as_json"):
                click.echo(tight, err=True)
            raise
        except WaygridError as error:
            if tight:
                raise WaygridError(f"{error}. {tight}") from error
            raise

    return open_it


def _no_room(real: Grid, fitted: Grid, options: dict[str, Any], sizes: dict[str, Any]) -> str:
    """Why a start, stop or goal on open floor counts as a wall; "" if none does."""
    size = " and ".join(f"{name} {value:g}" for name, value in sizes.items() if value)
    starts, goals = options.get("starts") or [options.get("start")], options.get("goals")
    ends = [("start", cell or real.start) for cell in starts]
    ends += [("stop", cell) for cell in options.get("via", ()) if isinstance(cell, tuple)]
    ends += [("goal", cell) for cell in goals or [real.goal]]
    for role, end in ends if size and "goals" in options else ():
        if end is None or not (0 <= end[0] < real.width and 0 <= end[1] < real.height):
            continue
        snap = options.get("snap") or 0
        if real[end] < WALL and not fitted.route(end, end, snap=max(snap, 0)):
            is_edge = not sizes["--size"] and inflated(real, sizes["--radius"], "open")[end] < WALL
            obstacle = "the map's edge (see --edge)" if is_edge else "a wall"
            problem = f"The {role} {end} is open floor, but too near {obstacle} for {size}"
            if snap:
                return f"{problem}, as is all on its side of the walls within --snap {snap}."
            way_out = ": --snap N moves it up to N cells, to where there is room"
            return f"{problem}{way_out if 'snap' in options else ''}."
    return ""


def _moves(name: str | None, steps: list[Cell], rule: dict[str, Any]) -> Callable[[Moves], Moves]:
    """Return the function that applies the flags to the movement rule of a map's format."""
    if steps and name:
        raise WaygridError("--step and --moves each give all the moves: use one of them")
    about_diagonals = next((f"--{n}" for n in rule if n in ("corners", "diagonal")), None)
    if about_diagonals and name == "4":
        raise WaygridError(f"{about_diagonals} is about diagonal steps: it needs --moves 8")
    named = Moves.custom(steps) if steps else _NAMED.get(name or "")

    def moves_for(own: Moves) -> Moves:
        if named is not None:
            moves = replace(named, charge=own.charge, wrap=own.wrap)
        else:
            moves = own if name is None else with_count(own, int(name))
        if about_diagonals and moves.kind == "hex":
            raise WaygridError(f"{about_diagonals} is about diagonal steps, and hexagons have none")
        if about_diagonals and moves.count == 4 and moves.kind != "custom":
            moves = replace(moves, count=8)
        return replace(moves, **rule)

    return moves_for
