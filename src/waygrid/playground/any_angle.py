"""Adds the line at any angle to a route's reply, for Walk to draw beside the steps."""

import numpy as np

from .. import Grid, Route, WaygridError
from . import wire
from .steepness import status_name
from .wire import Cell


def pack_route(grid: Grid, route: Route, start: Cell, goal: Cell, *, with_line: bool) -> bytes:
    """The reply for a route on a grid, and if asked for, the line between the same ends."""
    fields, arrays = wire.route_parts(route, grid.width)
    fields["status"] = status_name(grid, route.status, start, goal)
    if with_line and route:
        try:
            line = grid.route_any_angle(_centre(grid, start), _centre(grid, goal))
        except WaygridError as error:  # what follows the colon is advice for programs
            fields["lineRefusal"] = str(error).partition(": ")[0]
        else:
            if line:
                fields["lineCost"], arrays["line"] = line.cost, line.array.ravel()
                fields["costAsLine"] = _cost_as_line(grid, route)
    return wire.pack(fields, arrays)


def _cost_as_line(grid: Grid, route: Route) -> float:
    """Price a route's steps as a line is priced: by their length in each cell that they cross."""
    starts, steps = route.array[:-1], np.diff(route.array, axis=0)
    lengths = np.hypot(*steps.T)
    if grid.placement is not None and len(steps):
        kinds, kind_of_step = np.unique(steps, axis=0, return_inverse=True)
        by_row = grid.placement.ground_lengths(kinds.tolist(), grid.height)
        if by_row is not None:
            lengths = by_row[starts[:, 1] % len(by_row), kind_of_step.ravel()]
    # Each quarter of a step lies within one cell, even of a knight's move.
    middles = (np.arange(4).reshape(4, 1, 1) + 0.5) / 4
    xs, ys = np.rint(starts + middles * steps).astype(np.intp).T
    return float(grid.costs[ys, xs].mean(axis=1) @ lengths)


def _centre(grid: Grid, cell: Cell) -> tuple[float, float]:
    return cell if grid.placement is None else grid.to_world(cell)
