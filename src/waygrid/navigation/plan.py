"""A route that is being walked, and what the world has done to it since it was found."""

import math
from typing import Any, NamedTuple

from .._core.watch import Watch
from ..cells import Cell
from ..goals import as_goal
from ..grid import Grid
from ..route import Route, Status

CLEARLY = 0.05  # the share of what is left that another way has to save


class Question(NamedTuple):
    start: Cell
    goal: Any
    options: dict[str, Any]
    exploring: bool


class Plan:
    def __init__(self, grid: Grid, question: Question, route: Route, exact_goal: bool) -> None:
        """`exact_goal` says that no route could end anywhere but at the question's goal."""
        self.question, self.route = question, route
        self.cells, self._running = route.cells, route.running_costs
        self.done = 0  # steps
        # It ends short of the goal, so a way that costs more may still be better.
        self.makeshift = route.status is Status.PARTIAL or self.cells[-1] in route.snapped.values()
        self._unbounded = self.makeshift or not exact_goal or "within" in question.options
        self.watch = Watch(grid._board, route.array, as_goal(question.goal, grid._board.terrain))

    @property
    def at_end(self) -> bool:
        return self.done == len(self.cells) - 1

    def follow(self, position: Cell) -> bool:
        """Whether the walker is where it should be: one step on, or where it was."""
        if not self.at_end and position == self.cells[self.done + 1]:
            self.done += 1
        return position == self.cells[self.done]

    def look(self, grid: Grid) -> float:
        """Take in the latest edits. Returns the least saving that is worth a change of plan."""
        left = self._running[-1] - self._running[self.done]
        self.watch.look(
            grid._board, self.done, math.inf if self._unbounded else left * (1 - CLEARLY)
        )
        return 0 if self.makeshift else left * CLEARLY

    def is_beaten_by(self, route: Route) -> bool:
        if not len(route.array):
            return False
        if self.makeshift and tuple(route.array[-1]) != self.cells[-1]:
            return True
        left = self._running[-1] - self._running[self.done] + self.watch.drift(self.done)
        return route.cost < left * (1 - CLEARLY) - 1e-9 * self._running[-1]
