"""Adds the line at any angle to a route's reply, for Walk to draw beside the steps."""

from .. import Grid, Route, WaygridError
from .._grid_access import cost_as_line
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
                fields["costAsLine"] = cost_as_line(grid, route)
    return wire.pack(fields, arrays)


def _centre(grid: Grid, cell: Cell) -> tuple[float, float]:
    return cell if grid.placement is None else grid.to_world(cell)
