"""`waygrid any-angle`: finds a route of straight lines for a point, a disc or a square.

It does not use `opens_a_map`, which would turn each end into a cell and the body into walls.
"""

import math
import sys
from pathlib import Path
from typing import Any

import click
import numpy as np

from .._geodesy import reprojection
from .._inputs.cells import Cell
from .._inputs.scalars import finite_amount
from .._map_data import cell_sides
from .._support.atomic import replacing
from ..errors import WaygridError, quote
from ..formats import read
from ..formats.band import BoundsInCrs
from ..formats.request import Request
from ..grid import Grid
from ..placement import Point
from ..polyline import Polyline
from ..render import terminal, words
from ..route import Status
from ..writers import tables
from .options import flags_of, plain_console, pop_options
from .out import check_is_no_input, cropping, out_option, write, written
from .places import crs_options, points_crs, with_files_read
from .reader_options import reads_a_file
from .world import Place, located, radius_option, world_option

_FAILURES = {
    Status.LIMIT: "the line would cost more than --max-cost",
    Status.UNREACHABLE: "no gap on the way is wide enough",
    Status.START_BLOCKED: "the start is in a wall, or too near one or the map's edge",
    Status.GOAL_BLOCKED: "the goal is in a wall, or too near one or the map's edge",
}
_TWO_CELLS: dict[str, Any] = {"type": Place, "nargs": 2, "multiple": True, "metavar": "X,Y X,Y"}


@click.command("any-angle")
@click.argument("source", metavar="MAP")
@reads_a_file
@world_option
@crs_options
@click.option("--from", "start", type=Place, metavar="X,Y", help="Default: the map's S.")
@click.option("--to", "goal", type=Place, metavar="X,Y", help="Default: the map's G.")
@radius_option
@click.option("--size", type=float, help="The side of a square body, in cells.")
@click.option("--margin", type=float, help="Keep this much more room where there is room.")
@click.option("--snap", type=float, help="Move an end up to this far, to where the body fits.")
@click.option("--block", help="A thin wall between two cells.", **_TWO_CELLS)
@click.option("--one-way-block", help="Bar the step from the first cell only.", **_TWO_CELLS)
@flags_of("route_any_angle")
@click.option("--poses", type=float, metavar="SPACING", help="Give x, y and yaw this far apart.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@out_option("route")
def any_angle(
    request: Request,
    start: Place | None,
    goal: Place | None,
    poses: float | None,
    as_json: bool,
    out: Path | None,
    **options: Any,
) -> None:
    """Find a route of straight lines, for a point, a disc or a square.

    The ends may have fractions, and a cell's centre is its X,Y. Results are in the map's world
    coordinates, if it has any. --margin and --snap are in the units of --radius.
    Exits with 0 if there is a route, 1 if there is none and 2 on bad input.
    """
    from ..writers.polylines import as_dict

    if poses is not None and out is not None and out.suffix.lower() not in (".csv", ".json"):
        raise WaygridError(f"{out}: --poses go to a .csv or .json file")
    crs = points_crs()
    if crs is not None and request.bounds is not None:
        request.options["bounds"] = BoundsInCrs(request.bounds, crs)
    grid, in_world = read(request), options["world"]
    check_is_no_input(out, request)
    options = located(with_files_read(options, grid), grid, request, crs)
    for name, both_ways in (("block", True), ("one_way_block", False)):
        for a, b in options[name]:
            grid.block(a, b, both_ways)
    p, q = (
        _point(place, marked, option, grid, request, in_world, crs)
        for place, marked, option in ((start, grid.start, "--from"), (goal, grid.goal, "--to"))
    )
    common = pop_options(options, "route_any_angle")
    line = grid.route_any_angle(p, q, **_lengths(grid, options), **common)

    result = as_dict(line) | ({} if poses is None else {"poses": line.poses(poses)})
    if options["snap"] is not None:
        result["snapped"] = list(line.snapped.items())
    if out is not None and (poses is not None or out.suffix.lower() == ".json"):
        with replacing(out) as draft:
            if out.suffix.lower() == ".json":
                draft.write_text("".join(tables.json_parts(result)), "utf-8")
            else:
                x, y, yaw = result["poses"].T.tolist()
                tables.write_columns({"x": x, "y": y, "yaw": yaw}, draft)
    elif out is not None:
        write(line, out, grid)
    if as_json:
        sys.stdout.writelines(tables.json_parts(result))
    else:
        console = plain_console()
        if out is None and line:
            console.print(terminal.draw_line(console, grid, line, cropping()))
        console.print(_summary(line, p, q))
        if out is not None:
            console.print(written(out))
        elif line:
            name = "points" if poses is None else "poses"
            console.print(f"{name.title()}:", *map(_shown, result[name]))
    sys.exit(0 if line else 1)


def _point(
    place: Place | None,
    marked: Cell | None,
    option: str,
    grid: Grid,
    request: Request,
    in_world: bool,
    crs: str | None,
) -> Point:
    """An end in the grid's world coordinates. A name, or a mark, is the centre of its cell."""
    typed = None if place is None else place.numbers
    if place is not None and typed is not None and (in_world or crs is not None):
        place.on(grid, request, True, crs)  # this refuses a point that is off the map
        if crs is None or grid.placement is None:
            return typed
        x, y = reprojection.convert(np.array([typed]), crs, grid.placement.crs)[0].tolist()
        return x, y
    in_cells = typed or (marked if place is None else place.on(grid, request, in_world, crs))
    if in_cells is None:
        raise WaygridError(f"{request.path} does not mark this end: give {option} X,Y")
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


def _lengths(grid: Grid, options: dict[str, Any]) -> dict[str, Any]:
    """The options that are lengths, in the world's units. --size is in cells, as for `route`."""
    names = ("radius", "size", "margin", "snap")
    lengths = {name: finite_amount(options[name] or 0, f"--{name}") for name in names}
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
