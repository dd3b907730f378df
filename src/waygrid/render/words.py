"""Results and trips in words."""

from collections.abc import Mapping

from ..cells import Cell
from ..route import Route, Status

_FAILURES = {
    Status.UNREACHABLE: "nothing connects them",
    Status.START_BLOCKED: "the start is a wall",
    Status.GOAL_BLOCKED: "the goal is a wall",
    Status.LIMIT: "the search hit its limit, so one may still exist",
}


def number(value: float) -> str:
    return f"{round(value, 4) if value >= 1 else float(f'{value:.4g}'):.15g}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def figures(route: Route) -> str:
    work = f"{counted(route.expanded, 'cell')} expanded"
    if len(route.array):
        return f"{counted(route.steps, 'step')}, cost {number(route.cost)}, {work}"
    return f"{_FAILURES[route.status]} ({route.status.name}), {work}"


def summary(route: Route, start: Cell, goals: list[Cell]) -> str:
    goal = goals[0] if len(goals) == 1 else counted(len(goals), "goal")
    heading = f"No route from {start} to {goal}"
    if cells := route.cells:
        heading = f"Route from {cells[0]} to {cells[-1]}"
    if route.status is Status.PARTIAL:
        heading += f", as near as one can get to {goal} (PARTIAL)"
    moved = "".join(f" Snapped {a} to {b}." for a, b in route.snapped.items())
    return f"{heading}: {figures(route)} by {route.algorithm}.{moved}"


def priced(cells: Mapping[Cell, float]) -> list[str]:
    return [f"{cell} at {number(cost)}" for cell, cost in cells.items()]


def figure(value: float) -> str:
    """A number to the few digits that a picture has room for."""
    return f"{value:,.0f}" if 1000 <= value < 1e9 else f"{value:.4g}"
