"""`waygrid any-angle`: finds a route of straight lines for a point, a disc or a square.

It does not use `open_map`, which would turn each end into a cell and the body into walls.
"""

from functools import partial
from typing import Any

import click

from .._inputs.scalars import finite_amount
from ..grid import Grid
from ..placement import Point
from ..polyline import Polyline
from ..render import terminal, words
from ..route import Status
from ..writers import tables
from . import flags
from .job import Job, command
from .places import locate
from .points import cell_side, check_poses_have_a_file, end_point, shown, typed_unit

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
    check_poses_have_a_file(job)
    job.grid = grid = job.read_map()
    locate(job, grid)
    p = end_point(job, grid, job.start_point, grid.start, "--from")
    q = end_point(job, grid, job.goal_point, grid.goal, "--to")
    line = grid.route_any_angle(p, q, **_lengths(job, grid), **job.options("route_any_angle"))

    result: Any = line
    members, lines, listed = tables.as_dict(line), [_summary(line, p, q)], "points"
    if job.poses is not None:
        members["poses"], listed = line.poses(job.poses), "poses"
        result = partial(tables.write_poses, members["poses"])
    if job.snap is not None:
        members["snapped"] = list(line.snapped.items())
    if line and job.out is None:
        lines.append(f"{listed.title()}: {' '.join(map(shown, members[listed]))}")
    job.report(result, lines, terminal.line_marks(grid, line) if line else None, members)
    return 0 if line else 1


def _lengths(job: Job, grid: Grid) -> dict[str, Any]:
    """The options that are lengths, in the world's units. --size is in cells, as for `route`."""
    unit = typed_unit(grid)
    units = {"radius": unit, "size": cell_side(grid), "margin": unit, "snap": unit}
    return {
        name: finite_amount(getattr(job, name) or 0, f"--{name}") * units[name] for name in units
    }


def _summary(line: Polyline, p: Point, q: Point) -> str:
    ends = f"from {shown(p)} to {shown(q)}"
    moves = "".join(f" Moved {shown(a)} to {shown(b)}." for a, b in line.snapped.items())
    if not line:
        return f"No route {ends}: {_FAILURES[line.status]} ({line.status.name})."
    size = f"length {words.number(line.length)}, cost {words.number(line.cost)}"
    return f"Route {ends}: {words.counted(len(line.points), 'point')}, {size}.{moves}"
