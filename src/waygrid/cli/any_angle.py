"""`waygrid any-angle`: finds a route of straight lines for a point, a disc or a square.

It does not use `open_map`, which would turn each end into a cell and the body into walls.
"""

import math
from functools import partial
from typing import Any

import click
import numpy as np

from .._geodesy import reprojection
from .._inputs.cells import Cell
from .._inputs.scalars import finite_amount
from .._world.coordinates import cell_sides
from ..errors import WaygridError, quote
from ..grid import Grid
from ..placement import Point
from ..polyline import Polyline
from ..render import terminal, words
from ..route import Status
from ..writers import tables
from . import flags
from .job import Job, command
from .places import Place, Places, locate

_FAILURES = {
    Status.LIMIT: "the line would cost more than --max-cost",
    Status.UNREACHABLE: "no gap on the way is wide enough",
    Status.START_BLOCKED: "the start is in a wall, or too near one or the map's edge",
    Status.GOAL_BLOCKED: "the goal is in a wall, or too near one or the map's edge",
}


@command(draws=True)
@flags.map_argument
@flags.crs_options
@flags.place("--from", "start_point", "Default: the map's S.")
@flags.place("--to", "goal_point", "Default: the map's G.")
@flags.radius_option
@click.option("--size", type=float, help="The side of a square body, in cells.")
@click.option("--margin", type=float, help="Keep this much more room where there is room.")
@click.option("--snap", type=float, help="Move an end up to this far, to where the body fits.")
@flags.block_options
@flags.flags_of("route_any_angle")
@click.option("--poses", type=float, metavar="SPACING", help="Give x, y and yaw this far apart.")
@flags.json_option("result")
@flags.out_option("route")
def any_angle(job: Job) -> int:
    """Find a route of straight lines, for a point, a disc or a square.

    The ends may have fractions, and a cell's centre is its X,Y. Results are in the map's world
    coordinates, if it has any. --margin and --snap are in the units of --radius.
    Exits with 0 if there is a route, 1 if there is none and 2 on bad input.
    """
    if job.poses is not None and job.out is not None and job.suffix not in (".csv", ".json"):
        raise WaygridError(f"{job.out}: --poses go to a .csv or .json file")
    job.grid = grid = job.read_map()
    locate(job, grid)
    p = _point(job, grid, job.start_point, grid.start, "--from")
    q = _point(job, grid, job.goal_point, grid.goal, "--to")
    line = grid.route_any_angle(p, q, **_lengths(job, grid), **job.options("route_any_angle"))

    result: Any = line
    members, lines, listed = tables.as_dict(line), [_summary(line, p, q)], "points"
    if job.poses is not None:
        members["poses"], listed = line.poses(job.poses), "poses"
        x, y, yaw = members["poses"].T.tolist()
        result = partial(tables.write_columns, {"x": x, "y": y, "yaw": yaw})
    if job.snap is not None:
        members["snapped"] = list(line.snapped.items())
    if line and job.out is None:
        lines.append(f"{listed.title()}: {' '.join(map(_shown, members[listed]))}")
    job.report(result, lines, terminal.line_marks(grid, line) if line else None, members)
    return 0 if line else 1


def _point(job: Job, grid: Grid, place: Place | None, marked: Cell | None, option: str) -> Point:
    """An end in the grid's world coordinates. A name, or a mark, is the centre of its cell."""
    typed, crs = None if place is None else place.numbers, job.points_crs
    if place is not None and typed is not None and job.in_world:
        Places(job, grid).typed(place)  # this refuses a point that is off the map
        if crs is None or grid.placement is None:
            return typed
        x, y = reprojection.convert(np.array([typed]), crs, grid.placement.crs)[0].tolist()
        return x, y
    in_cells = typed or (marked if place is None else Places(job, grid).typed(place))
    if in_cells is None:
        raise WaygridError(f"{job.request.path} does not mark this end: give {option} X,Y")
    if grid.placement is None:
        return in_cells
    u, v = np.add(in_cells, 0.5)
    if not (0 <= u <= grid.width and 0 <= v <= grid.height):
        raise WaygridError(
            f"{option} {quote(in_cells)} is off the map of {grid.width} x {grid.height} cells: "
            f"add --world for {grid.placement.units}"
        )
    x, y = grid.placement.from_lattice(u, v).tolist()
    return x, y


def _lengths(job: Job, grid: Grid) -> dict[str, Any]:
    """The options that are lengths, in the world's units. --size is in cells, as for `route`."""
    names = ("radius", "size", "margin", "snap")
    lengths = {name: finite_amount(getattr(job, name) or 0, f"--{name}") for name in names}
    if (placement := grid.placement) is None:
        return lengths
    a, b, _, d, e, _ = placement.transform
    on_ground = cell_sides(placement, grid.height)
    cell = min(math.hypot(a, d), math.hypot(b, e)) if on_ground is None else float(on_ground.min())
    in_cells = names if placement.units == "pixels" else ("size",)
    return lengths | {name: lengths[name] * cell for name in in_cells}


def _summary(line: Polyline, p: Point, q: Point) -> str:
    ends = f"from {_shown(p)} to {_shown(q)}"
    moves = "".join(f" Moved {_shown(a)} to {_shown(b)}." for a, b in line.snapped.items())
    if not line:
        return f"No route {ends}: {_FAILURES[line.status]} ({line.status.name})."
    size = f"length {words.number(line.length)}, cost {words.number(line.cost)}"
    return f"Route {ends}: {words.counted(len(line.points), 'point')}, {size}.{moves}"


def _shown(numbers: Any) -> str:
    """To nine decimals, so that a line which touches a wall can be copied and is still clear."""
    return f"({', '.join(f'{round(number, 9) + 0:.15g}' for number in numbers)})"
