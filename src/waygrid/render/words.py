"""Puts routes and numbers into words, for the command line and for the captions of pictures."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .._grid_access import elevation_of, moves_of, source_grid, too_tight
from .._inputs.cells import AnyCell, Cell
from ..moves import Walk
from ..route import Route, Status

_FAILURES = {
    Status.UNREACHABLE: "nothing connects them",
    Status.START_BLOCKED: "the start is a wall",
    Status.GOAL_BLOCKED: "the goal is a wall",
    Status.LIMIT: "the search hit its limit, so one may still exist",
}


def number(value: float) -> str:
    """Return a cost to four decimals or, below 1, to four significant digits."""
    return f"{round(value, 4) if value >= 1 else float(f'{value:.4g}'):.15g}"


def counted(count: int, noun: str) -> str:
    """Return a count with its noun, as in "1 step" or "1,200 cells"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def figures(route: Route[Any]) -> str:
    """Return a route's size and cost, or why there is no route, and the work that it took."""
    work = f"{counted(route.expanded, 'cell')} expanded"
    if len(route.array):
        size = f"{counted(route.steps, 'step')}, cost {number(route.cost)}"
        return f"{size}{_metres(route)}{on_slopes(route)}, {work}"
    reason = _FAILURES[route.status]
    if (grid := source_grid(route)) is not None and too_tight(grid) is not None:
        # The cell may be open floor on which a large walker does not fit.
        reason = reason.replace("is a wall", "is in a wall, or too near one")
    if isinstance(moves_of(route), Walk):  # the cell may be in the air, or under a low roof
        reason = reason.replace("is a wall", "is no place where the walker can stand")
    return f"{reason} ({route.status.name}), {work}"


def _metres(route: Route) -> str:
    """Return the length on a map, such as a robot's, that is in metres but has costs in cells."""
    placement = route.placement
    if placement is None or (placement.units, placement.surface) != ("metres", "cells"):
        return ""
    length = np.hypot(*np.diff(placement.to_world(route.array), axis=0).T).sum()
    return f", {length:.{1 if length >= 10 else 2}f} metres"


def on_slopes(route: Route) -> str:
    """Return what to say after the cost of a route on a map with heights: its time and climb."""
    grid = source_grid(route)
    elevation = None if grid is None else elevation_of(grid)
    if elevation is None:
        return ""
    rises = np.diff(elevation.heights[route.array[:, 1], route.array[:, 0]])
    up, down = (f"{each.clip(0).sum():,.0f} m" for each in (rises, -rises))
    time = f" ({in_unit(route.cost, elevation.unit)})" if elevation.unit == "seconds" else ""
    return f"{time}, {up} up and {down} down"


def in_unit(value: float, unit: str | None) -> str:
    """Return an amount of "seconds" or "metres" as people say it, as in "1 h 20 min"."""
    if unit is None or not value:
        return figure(value)
    if value < 0:
        return f"-{in_unit(-value, unit)}"
    if unit == "metres":
        return f"{value / 1000:.3g} km" if 1000 <= value < 1e6 else f"{figure(value)} m"
    if value < 60:
        return f"{value:.3g} s"
    hours, minutes = divmod(round(value / 60), 60)
    if hours >= 100:
        return f"{figure(round(value / 3600))} h"
    return " ".join(f"{count} {name}" for count, name in ((hours, "h"), (minutes, "min")) if count)


def summary(route: Route[Any], start: AnyCell, goals: list[AnyCell]) -> str:
    """Return the sentence that reports a route on the command line."""
    goal = goals[0] if len(goals) == 1 else counted(len(goals), "goal")
    heading = f"No route from {start} to {goal}"
    if len(route.array):
        first, last = map(tuple, route.array[[0, -1]].tolist())
        heading = f"Route from {first} to {last}"
    if route.status is Status.PARTIAL:
        heading += f", as near as one can get to {goal} (PARTIAL)"
    moved = "".join(f" Snapped {a} to {b}." for a, b in route.snapped.items())
    return f"{heading}: {figures(route)} by {route.algorithm}.{moved}"


def priced(cells: Mapping[Cell, float]) -> list[str]:
    """Return each cell with its cost, as in "(3, 4) at 7"."""
    return [f"{cell} at {number(cost)}" for cell, cost in cells.items()]


def figure(value: float) -> str:
    """Return a number to the few digits that a picture has room for."""
    return f"{value:,.0f}" if 1000 <= value < 1e9 else f"{value:.4g}"
