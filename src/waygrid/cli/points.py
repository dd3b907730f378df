"""What the commands for lines share. Their ends are points, not cells, and they give poses."""

import math
from typing import Any

import numpy as np

from .._geodesy import reprojection
from .._inputs.cells import Cell
from .._world.coordinates import cell_sides
from ..errors import WaygridError, quote
from ..grid import Grid
from ..placement import Point
from .job import Job
from .places import Place, Places


def end_point(job: Job, grid: Grid, place: Place | None, marked: Cell | None, option: str) -> Point:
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


def cell_side(grid: Grid) -> float:
    """The shorter side of a cell, in the units of a line's length."""
    if grid.placement is None:
        return 1
    a, b, _, d, e, _ = grid.placement.transform
    on_ground = cell_sides(grid.placement, grid.height)
    return min(math.hypot(a, d), math.hypot(b, e)) if on_ground is None else float(on_ground.min())


def typed_unit(grid: Grid) -> float:
    """The world's length for a typed length of 1: a cell on a map in pixels, and otherwise 1."""
    is_in_pixels = grid.placement is not None and grid.placement.units == "pixels"
    return cell_side(grid) if is_in_pixels else 1


def check_poses_have_a_file(job: Job) -> None:
    if job.poses is not None and job.out is not None and job.suffix not in (".csv", ".json"):
        raise WaygridError(f"{job.out}: --poses go to a .csv or .json file")


def shown(numbers: Any) -> str:
    """To nine decimals, so that a line which touches a wall can be copied and is still clear."""
    return f"({', '.join(f'{round(number, 9) + 0:.15g}' for number in numbers)})"
