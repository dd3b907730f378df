"""Writes the engine's routes and fields as replies, with what the page says about them."""

import numpy as np

from .. import WALL, Field, Grid, JourneyStatus, Route, Status, WaygridError
from .._grid_access import cost_as_line, elevation_of
from . import metadata, wire
from .wire import Cell


def status_name(grid: Grid, status: Status | JourneyStatus, start: Cell, goal: Cell) -> str:
    """The status by name, or "TOO_STEEP" if only the limit on the grade bars the way.

    To the engine, that is the same as being walled off.
    """
    level = _levelled(grid) if status.name == "UNREACHABLE" else None
    return "TOO_STEEP" if level is not None and level.reachable(start, goal) else status.name


def route_fields(grid: Grid, route: Route, start: Cell, goal: Cell) -> wire.Fields:
    return {
        "status": status_name(grid, route.status, start, goal),
        "cost": route.cost if route else None,
        "steps": route.steps,
        "expanded": route.expanded,
        "algorithm": route.algorithm,
        "cells": wire.indices(route.array, grid.width),
        "runningCosts": np.array(route.running_costs, np.float64),
    }


def pack_route(grid: Grid, route: Route, start: Cell, goal: Cell, *, with_line: bool) -> bytes:
    """The reply for a route on a grid, and if asked for, the line between the same ends."""
    fields = route_fields(grid, route, start, goal)
    if with_line and route:
        try:
            line = grid.route_any_angle(_centre(grid, start), _centre(grid, goal))
        except WaygridError as error:  # what follows the colon is advice for programs
            fields["lineRefusal"] = str(error).partition(": ")[0]
        else:
            if line:
                fields["lineCost"], fields["line"] = line.cost, line.array.ravel()
                fields["costAsLine"] = cost_as_line(grid, route)
    return wire.pack(**fields)


def pack_field(grid: Grid, field: Field, goal: Cell | None = None) -> bytes:
    """Only the cells in reach, each with its cost and the cell one step nearer the source.

    For a field to a goal, `tooSteep` has those that only the limit on the grade keeps out.
    """
    cells = np.flatnonzero(field.costs < WALL).astype(np.int32)
    ys, xs = np.divmod(cells, field.width)
    onward = wire.indices(field.next(np.column_stack([xs, ys])), field.width)
    too_steep = None
    if goal is not None and (level := _levelled(grid)) is not None:
        is_cut_off = (level.field_to(goal).costs < WALL) & (field.costs == WALL)
        too_steep = np.flatnonzero(is_cut_off).astype(np.int32)
    return wire.pack(cells=cells, costs=field.costs.ravel()[cells], next=onward, tooSteep=too_steep)


def _centre(grid: Grid, cell: Cell) -> tuple[float, float]:
    return cell if grid.placement is None else grid.to_world(cell)


def _levelled(grid: Grid) -> Grid | None:
    """The same map without its heights, or None if it has no limit on the grade."""
    if (elevation := elevation_of(grid)) is None or elevation.max_grade is None:
        return None
    return metadata.remade(grid, placement=None, slopes=None)
