"""Opens a command's map, with the flags that say how to move on it and how large the walker is."""

from collections.abc import Callable
from dataclasses import replace
from itertools import product
from typing import Any, TypeVar

import click
import numpy as np

from .._inputs.costs import WALL
from .._world.coordinates import is_too_small
from ..errors import WaygridError
from ..formats.request import with_count
from ..grid import Grid
from ..grid3d import Grid3D
from ..moves import CHARGES, CORNERS, LAYOUTS, WRAPS, Moves, Walk
from . import flags
from .flags import cell, choice
from .job import Job
from .places import is_on_map, locate

_KNIGHT = [(dx, dy) for dx, dy in product((-2, -1, 1, 2), repeat=2) if abs(dx) != abs(dy)]
_NAMED = {
    "16": Moves(16),
    "32": Moves(32),
    "knight": Moves.custom(dict.fromkeys(_KNIGHT, 1), jump=True),
} | {f"hex-{layout}": Moves.hex(layout) for layout in LAYOUTS}
COUNTS = ("4", "8", "6", "18", "26")
_WITH_DIAGONALS = {"4": 8, "6": 26}
RULE_FLAGS = ("jump", "corners", "diagonal", "charge", "wrap")

SomeGrid = TypeVar("SomeGrid", Grid, Grid3D, Grid | Grid3D)

map_options = flags.together(
    flags.map_argument,
    flags.crs_options,
    click.option(
        "--moves",
        type=choice([*COUNTS, *_NAMED]),
        help="Default: the map's own. 6, 18 and 26 fly through a 3D map.",
    ),
    click.option("--step", type=cell, multiple=True, metavar="DX,DY", help="A custom move."),
    click.option("--jump", is_flag=True, help="Let long steps leap over walls."),
    click.option("--corners", type=choice(CORNERS), help="When a diagonal step may pass a wall."),
    click.option("--diagonal", type=float, help="A diagonal step's length. Default: root 2."),
    click.option("--charge", type=choice(CHARGES), help="Pay for the cell entered, or the mean."),
    click.option("--wrap", type=choice(WRAPS[1:]), help="Join the edges along these axes."),
    flags.passage("link", "A portal, both ways.", float),
    flags.passage("one_way_link", "A portal from the first cell only.", float),
    flags.block_options,
    click.option("--size", type=int, help="The side of a square unit, in cells."),
    flags.radius_option,
    flags.edge_option,
    click.option("--margin", type=float, help="Beyond the radius, prefer this much more room."),
    click.option("--decay", type=float, help="Fade the margin exponentially, at nav2's rate."),
)


def open_map(job: Job) -> Grid:
    """The flat grid that `map_options` describe. From here on, the job's places are cells."""
    return _opened(job, job.read_map)


def open_any_map(job: Job) -> Grid | Grid3D:
    """The same as `open_map`, for a command that takes a 3D map too."""
    return _opened(job, job.read_any_map)


def _opened(job: Job, read: Callable[[], SomeGrid]) -> SomeGrid:
    job.request.moves = movement_rule(job)
    locate(job, real := read())
    sized = real
    if isinstance(real, Grid3D):
        for name in job.pick("size", "smooth", "turn_cost", "heading"):
            flag = f"--{name.replace('_', '-')}"
            raise WaygridError(f"{flag} is for flat maps, and {job.request.path} is a 3D map")
    elif job.size is not None:
        sized = real.for_size(job.size)
    job.grid = grid = inflated(sized, job.radius, job.edge, job.margin, job.decay)
    if (job.size or job.radius) and hasattr(job, "goals"):
        job.hint = _no_room(job, real, grid)
    return grid


def _no_room(job: Job, real: Grid | Grid3D, fitted: Grid | Grid3D) -> str:
    """Why a start, stop or goal on open floor counts as a wall; "" if none does."""
    size = " and ".join(
        f"--{n} {value:g}" for n, value in job.pick("size", "radius").items() if value
    )
    starts = getattr(job, "starts", None) or [getattr(job, "start", None) or real.start]
    ends = [("start", end) for end in starts]
    ends += [("stop", end) for end in getattr(job, "via", ()) if isinstance(end, tuple)]
    ends += [("goal", end) for end in job.goals or [real.goal]]
    snap = getattr(job, "snap", None) or 0
    for role, end in ends:
        if end is None or not is_on_map(end, real):
            continue
        if real[end] < WALL and not fitted.route(end, end, snap=max(snap, 0)):
            is_edge = not job.size and inflated(real, job.radius, "open")[end] < WALL
            obstacle = "the map's edge (see --edge)" if is_edge else "a wall"
            problem = f"The {role} {end} is open floor, but too near {obstacle} for {size}"
            if snap:
                return f"{problem}, as is all on its side of the walls within --snap {snap}."
            way_out = ": --snap N moves it up to N cells, to where there is room"
            return f"{problem}{way_out if hasattr(job, 'snap') else ''}."
    return ""


def movement_rule(job: Job) -> Callable[[Moves], Moves]:
    """Return the function that applies the flags to the movement rule of a map's format."""
    name, steps, rule = job.moves, job.step, job.pick(*RULE_FLAGS)
    if steps and name:
        raise WaygridError("--step and --moves each give all the moves: use one of them")
    about_diagonals = next((f"--{n}" for n in rule if n in ("corners", "diagonal")), None)
    if about_diagonals and name in _WITH_DIAGONALS:
        wanted = _WITH_DIAGONALS[name]
        raise WaygridError(f"{about_diagonals} is about diagonal steps: it needs --moves {wanted}")
    if job.walk and (steps or name not in (None, "4", "8")):
        raise WaygridError("--walk goes 4 or 8 ways: give no --step, and no --moves but 4 or 8")
    named = Moves.custom(steps) if steps else _NAMED.get(name or "")

    def moves_for(own: Moves) -> Moves:
        own_walk = own if isinstance(own, Walk) and not (name or steps) else None
        if walk := job.walk or own_walk:
            if rule:
                raise WaygridError(f"--{next(iter(rule))} does not apply to a walker under gravity")
            count = int(name or (own_walk or walk).count)
            return Walk(count, walk.height, walk.climb, walk.drop)
        if named is not None:
            moves = replace(named, charge=own.charge, wrap=own.wrap)
        else:
            moves = own if name is None else with_count(own, int(name))
        for flag in ("jump", "diagonal", "wrap"):
            if flag in rule and moves.kind == "flying":
                raise WaygridError(f"--{flag} does not apply to a flyer, with {moves.count} moves")
        if about_diagonals and moves.kind == "hex":
            raise WaygridError(f"{about_diagonals} is about diagonal steps, and hexagons have none")
        if about_diagonals and moves.kind != "custom":
            moves = replace(moves, count=_WITH_DIAGONALS.get(str(moves.count), moves.count))
        return replace(moves, **rule)

    return moves_for


def inflated(
    grid: SomeGrid,
    radius: float | None,
    edge: str | None,
    margin: float | None = None,
    decay: float | None = None,
) -> SomeGrid:
    if decay is not None and not margin:
        raise WaygridError("--decay is how fast the margin's cost fades: give --margin too")
    options: Any = {} if decay is None else {"falloff": "exponential", "decay": decay}
    options["edge"] = edge or "wall"
    if radius is None and margin is None:
        if edge is not None:
            raise WaygridError("--edge is about a round robot: give --radius or --margin too")
        return grid
    for name, length in (("--radius", radius), ("--margin", margin)):
        if length is not None and not 0 <= length < np.inf:
            raise WaygridError(f"{name} must be a length from 0 up, not {length:g}")
        if length is not None and isinstance(grid.moves, Walk):
            raise WaygridError(f"{name} does not apply to a walker under gravity: give its height")
    radius, margin, placement = radius or 0, margin or 0, grid.placement
    if isinstance(grid, Grid3D) or (placement is not None and placement.units != "pixels"):
        return grid.inflated(radius, margin=margin, units="world", **options)
    if placement is not None and is_too_small(radius, margin):
        name, length = ("--radius", radius) if radius else ("--margin", margin)
        raise WaygridError(
            f"{name} is in cells on this map, and {length:g} reaches no wall: give more than 0.5"
        )
    return grid.inflated(radius, margin=margin, units="cells", **options)
