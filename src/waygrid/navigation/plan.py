"""A route that is being walked: how far along the walker is, and what edits have done to it."""

import math
from bisect import bisect_right
from typing import Any, NamedTuple

from .. import _grid_access
from .._grid_access import AnyGrid, PathMonitor, editor_of, monitor_for
from .._inputs.cells import AnyCell
from ..route import Route, Status

# Costs that differ by less than this share of a route's cost differ only by rounding.
ROUNDING = 1e-9


class Question(NamedTuple):
    """The arguments of the `Grid.route` call behind a plan."""

    start: AnyCell
    goal: Any
    options: dict[str, Any]
    exploring: bool  # the goal is a cell to look at, not the walker's own goal


class Plan:
    """A route, and the walker's progress along it.

    Attributes:
        done: How many of the route's steps have been made.
        way_out: If `snap` moved the start, the cells still to cross before the route begins, from
            the walker's own. Otherwise it is empty.
        ends_short: The route ends near the goal and not at it, so a dearer one may be better.
    """

    _ground_cost: float | None = None  # that of the whole route less its penalties, if it has any
    _missed_an_edit = False  # another thread's, between the search and the start of the monitor

    def __init__(
        self, grid: AnyGrid, question: Question, route: Route[Any], fixed_goal: bool
    ) -> None:
        """`fixed_goal` is false for a goal function, which any cell may come to satisfy."""
        self.question, self.route = question, route
        self.cells, self._running = route.cells, route.running_costs
        self.done = 0
        self.way_out: list[AnyCell] = []
        if question.start != self.cells[0]:
            ends, snap = (question.start, self.cells[0]), question.options["snap"]
            # There is no floor to cross out of a real wall, so that is a single step.
            self.way_out = _grid_access.way_over_floor(grid, *ends, snap)[:-1] or [question.start]
        self.ends_short = route.status is Status.PARTIAL or self.cells[-1] in route.snapped.values()
        self._may_end_elsewhere = (
            self.ends_short or question.exploring or not fixed_goal or "within" in question.options
        )
        self.monitor: PathMonitor | None = monitor_for(grid, route, question.goal)
        if "penalty" in question.options:
            self._ground_cost = grid.cost_of(self.cells)
        self._missed_an_edit = _grid_access.source_grid(route) is None

    @property
    def remaining(self) -> list[AnyCell]:
        """The cells from the walker's own to the end."""
        return self.way_out + self.cells[self.done :]

    @property
    def next_cell(self) -> AnyCell | None:
        """Where to step now; None at the end."""
        if self.way_out:
            return self.way_out[1] if len(self.way_out) > 1 else self.cells[0]
        return self.cells[self.done + 1] if self.done + 1 < len(self.cells) else None

    @property
    def stops_made(self) -> int:
        """How many of the question's stops the walker has made."""
        return 0 if self.way_out else bisect_right(_grid_access.stop_places(self.route), self.done)

    def follow(self, position: AnyCell) -> bool:
        """Note where the walker is. Returns whether that is one step on, or where it was."""
        if position != self.next_cell:
            return bool(position == (self.way_out[0] if self.way_out else self.cells[self.done]))
        if self.way_out:
            del self.way_out[0]
        else:
            self.done += 1
        return True

    def read_edits(self, grid: AnyGrid, least_share: float) -> tuple[bool, bool, bool]:
        """Take in the latest edits, looking for ways that save `least_share` of what is left.

        Returns whether a remaining step is now dearer or illegal, whether one edit alone might
        save that much, and whether the edits since the last search might do so together.
        """
        if self._missed_an_edit or (self.way_out and not self._can_get_out(grid)):
            return True, False, False
        left = self._running[-1] - self._running[self.done]
        if self.monitor is None:  # it was pickled, so anything may have changed since
            self.monitor = monitor_for(grid, self.route, self.question.goal)
            if self._ground_cost is not None:
                return grid.cost_of(self.cells) != self._ground_cost, True, True
            return grid.cost_of(self.cells[self.done :]) > left + self._rounding, True, True
        to_beat = math.inf if self._may_end_elsewhere else left * (1 - least_share)
        dearer, one_saves, all_save = self.monitor.read_edits(editor_of(grid), self.done, to_beat)
        least_saving = 0 if self.ends_short else left * least_share
        return dearer, one_saves > least_saving, all_save > least_saving

    def is_beaten_by(self, question: Question, route: Route[Any], least_share: float) -> bool:
        """Whether a new route has a better end, or saves `least_share` of what is left."""
        assert self.monitor is not None
        if not len(route.array):
            return False
        if self.question.exploring and not question.exploring:
            return True
        if route.cells == self.cells[self.done :] and route.status is self.route.status:
            return False
        if self.ends_short and tuple(route.array[-1]) != self.cells[-1]:
            return True
        left = self._running[-1] - self._running[self.done] + self.monitor.cost_change(self.done)
        return route.cost < left * (1 - least_share) - self._rounding

    def __getstate__(self) -> dict[str, Any]:
        """A monitor follows one live grid, so it cannot be saved."""
        return vars(self) | {"monitor": None}

    @property
    def _rounding(self) -> float:
        return ROUNDING * self._running[-1]

    def _can_get_out(self, grid: AnyGrid) -> bool:
        is_clear = all(_grid_access.is_floor(grid, cell) for cell in self.way_out[1:])
        return is_clear and _grid_access.is_open(grid, self.cells[0])
