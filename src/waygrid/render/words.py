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
    if route:
        return f"{counted(route.steps, 'step')}, cost {number(route.cost)}, {work}"
    return f"{_FAILURES[route.status]} ({route.status.name}), {work}"


def summary(route: Route, start: Cell, goal: Cell) -> str:
    outcome = "Route" if route else "No route"
    return f"{outcome} from {start} to {goal}: {figures(route)} by {route.algorithm}."


def priced(cells: Mapping[Cell, float]) -> list[str]:
    return [f"{cell} at {number(cost)}" for cell, cost in cells.items()]
