"""`waygrid drive`: finds a route of arcs and straight lines, for a vehicle."""

import math
import re
from functools import partial
from typing import Any

import click
import numpy as np

from .._inputs.scalars import above_zero, finite_amount
from ..errors import WaygridError, quote
from ..grid import Grid
from ..render import terminal, words
from ..route import Status
from ..trajectory import Trajectory, cell_length, reversed_parts
from ..writers import tables
from . import flags
from .job import Job, command
from .places import Place, locate
from .points import check_poses_have_a_file, end_point, shown, typed_unit

_NUMBER = r"[-+]?(?:\d{1,15}(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,2})?"
_POSE = re.compile(rf"(.+?)[,;\s]+({_NUMBER})\s*(deg|°)?[)\]\s]*", re.IGNORECASE)
_FAILURES = {
    Status.LIMIT: "the search gave up, or its route costs more than --max-cost",
    Status.UNREACHABLE: "no gap on the way is wide enough",
    Status.START_BLOCKED: "the body does not fit at the start",
    Status.GOAL_BLOCKED: "the body does not fit at the goal",
}


@command(draws=True)
@flags.map_argument
@flags.crs_options
@click.option("--from", "start_pose", metavar="X,Y,YAW", required=True, help="The start.")
@click.option("--to", "goal_pose", metavar="X,Y[,YAW]", help="Default: the map's G, at any yaw.")
@click.option("--turning-radius", type=float, required=True, help="That of the tightest arc.")
@click.option(
    "--footprint",
    metavar="LENGTH,WIDTH",
    help='The body, about the pose. Or its corners, with x forwards, as in "3,1 -1,1 -1,-1 3,-1".',
)
@click.option("--radius", type=float, help="A round body, or a margin round the footprint.")
@click.option("--reverse/--no-reverse", default=True, help="Whether it may reverse. Default: yes.")
@click.option("--reverse-cost", type=float, help="Multiplies the cost of that. Default: 2.")
@click.option("--time-limit", type=float, metavar="SECONDS", help="Default: 10.")
@flags.passage("block", "A thin wall between two cells.")
@flags.flags_of("route_vehicle")
@click.option("--poses", type=float, metavar="SPACING", help="Give poses this far apart.")
@flags.json_option("result")
@flags.out_option("route", "A .csv or .json file has poses, by default a cell apart.")
def drive(job: Job) -> int:
    """Find a route of arcs and straight lines, for a vehicle with a turning radius.

    YAW is in radians, or in degrees as in 90deg, from the world's x axis towards its y axis.
    Lengths are in metres on a ROS map or a raster, and otherwise in cells. Results are in the map's
    world coordinates, if it has any.
    Exits with 0 if there is a route, 1 if there is none and 2 on bad input.
    """
    check_poses_have_a_file(job)
    job.grid = grid = job.read_map()
    locate(job, grid)
    start = _pose(job, grid, job.start_pose, "--from")
    goal = _pose(job, grid, job.goal_pose, "--to")
    if len(start) == 2:
        raise WaygridError(f"--from {quote(job.start_pose)} needs a yaw too, as in 3,4,90deg")
    settings = job.pick("reverse_cost", "time_limit") | job.options("route_vehicle")
    found = grid.route_vehicle(start, goal, reverse=job.reverse, **_lengths(job, grid), **settings)

    poses = found.poses(cell_length(found) if job.poses is None else job.poses)
    members, lines = tables.figures(found) | {"poses": poses}, [_summary(found, start, goal)]
    if found and job.poses is not None and job.out is None:
        lines.append(f"Poses: {' '.join(map(shown, poses))}")
    result = partial(tables.write_poses, poses) if job.suffix == ".csv" else found
    job.report(result, lines, terminal.line_marks(grid, found) if found else None, members)
    return 0 if found else 1


def _pose(job: Job, grid: Grid, text: str | None, option: str) -> tuple[float, ...]:
    """A place in the grid's world coordinates, and the yaw if one follows it."""
    place = None if text is None else Place(text)
    parts = None if text is None or text in job.request.places else _POSE.fullmatch(text)
    if parts and place and place.numbers:
        if Place(parts[1]).numbers:
            raise WaygridError(
                f"{option} {quote(text)} could be a pose, or a point with decimal commas: "
                "write X,Y,YAW or X,Y, with decimal points"
            )
        parts = None
    if parts is None:
        return end_point(job, grid, place, grid.goal, option)
    yaw = math.radians(float(parts[2])) if parts[3] else float(parts[2])
    if not parts[3] and abs(yaw) > math.tau + 0.01:
        raise WaygridError(
            f"{option}: a yaw is in radians, and {parts[2]} is more than a full turn: "
            f"for degrees, write {parts[2]}deg"
        )
    return *end_point(job, grid, Place(parts[1]), None, option), yaw


def _lengths(job: Job, grid: Grid) -> dict[str, Any]:
    """The options that are lengths, in the world's units."""
    unit = typed_unit(grid)
    lengths = {
        "turning_radius": above_zero(job.turning_radius, "--turning-radius") * unit,
        "radius": finite_amount(job.radius or 0, "--radius") * unit,
    }
    if job.footprint is not None:
        lengths["footprint"] = (_footprint(job.footprint) * unit).tolist()
    return lengths


def _footprint(text: str) -> Any:
    parts = re.sub(r"[(\[\]),;x]", " ", text).split()
    are_pairs = len(parts) % 2 == 0 and all(re.fullmatch(_NUMBER, part) for part in parts)
    if not are_pairs or (len(parts) == 2 and min(map(float, parts)) <= 0):
        raise WaygridError(
            f"--footprint {quote(text)} is not a length and a width, as in 2,1, nor some corners"
        )
    return np.array(parts, float).reshape(-1, 2).squeeze()


def _summary(found: Trajectory, start: tuple[float, ...], goal: tuple[float, ...]) -> str:
    ends = f"from {shown(np.round(start, 6))} to {shown(np.round(goal, 6))}"
    if not found:
        return f"No route {ends}: {_FAILURES[found.status]} ({found.status.name})."
    size = f"length {words.number(found.length)}, cost {words.number(found.cost)}"
    count = len(reversed_parts(found))
    gears = f"{words.counted(count, 'part')} in reverse" if count else "all forwards"
    return f"Route {ends}: {gears}, {size}."
