"""What to search for: turns a walker's goal, options and progress into calls of `Grid.route`.

`replanning` decides when to search.
"""

from functools import partial
from typing import Any

import numpy as np

from .. import _grid_access
from .._grid_access import NO_DIRECTION, AnyGrid, index_at, lattice
from .._inputs.cell_sets import as_indices
from .._inputs.cells import AnyCell, index_of, pairs_of
from ..errors import WaygridError
from ..route import Route, Status
from .memory import Memory
from .plan import Plan, Question
from .scouting import Scout

# These say where a route ends, so they do not apply to a trip to look at something.
_ABOUT_THE_GOAL = ("within", "closest", "via")


class Planner:
    """The question that a navigator keeps asking, as it stands now.

    Attributes:
        goal: The goal as it was given.
        options: The options of a route, less the stops that have been made. `heading` is dropped
            once the walker has moved.
        facing: The direction of the walker's last step.
    """

    _penalties: _grid_access.Penalties | None = None  # the option, once a step has needed it

    def __init__(self, goal: Any, options: dict[str, Any]) -> None:
        self.options = dict(options)
        self.facing = NO_DIRECTION
        self.set_goal(goal)

    def set_goal(self, goal: Any) -> None:
        """Head for another goal. The stops that have been made stay made."""
        self.goal, self.scout = goal, Scout(goal if callable(goal) else None)

    def set_option(self, name: str, value: Any) -> None:
        """Replace an option or, if the value is None, drop it."""
        self.options.pop(name, None)
        if value is not None:
            self.options[name] = value
        if name == "penalty":
            self._penalties = None

    def must_stop_at(self, grid: AnyGrid, cell: AnyCell) -> bool:
        """Whether the cell is one of `stop_at`."""
        return index_of(cell, grid) in as_indices(self.options.get("stop_at", ()), grid, "cell")

    def drop_stops_made(self, grid: AnyGrid, here: AnyCell, plan: Plan | None) -> None:
        """Take off `via` the stops that the plan has passed, and any that the walker is on."""
        stops = self.options["via"]
        if plan is not None and not plan.question.exploring:
            stops_left = len(plan.question.options["via"]) - plan.stops_made
            stops = stops[max(len(stops) - stops_left, 0) :]
        while stops and index_of(here, grid) in as_indices(stops[0], grid, "stop"):
            stops = stops[1:]
        self.options["via"] = stops

    def still_wants(self, memory: Memory, plan: Plan) -> bool:
        """Whether the end of a plan is still a goal, or still worth a look."""
        if plan.question.exploring:
            return self.scout.is_frontier(memory, *plan.cells[-1])
        if self.scout.is_goal is None:
            return True
        if memory.seen_at is None:
            return bool(self.scout.is_goal(*plan.cells[-1]))
        return plan.cells[-1] in self.scout.sighted

    def search(self, memory: Memory, here: AnyCell) -> tuple[Question, Route[Any]]:
        """The route to the goal or, if exploring may help, to the nearest frontier cell."""
        grid = memory.grid
        if memory.seen_at is None:
            return self._ask(grid, here, self.goal, self.options)
        name = self.options.get("algorithm")
        if name == "hierarchy":
            raise WaygridError("under fog a navigator's own map has no hierarchy: use auto")
        if name in ("jps", "wavefront") and not _grid_access.is_uniform(grid):
            raise WaygridError(
                f"{name} needs a uniform map, and under fog the cells that have been seen and the "
                f"unknown_cost of {memory.unknown_cost:g} differ in cost: use jpsw or auto"
            )
        if self.scout.is_goal is not None:
            question, route = self._ask(grid, here, sorted(self.scout.sighted), self.options)
            if route or route.steps:
                return question, route
            return self._explore(memory, here, _ABOUT_THE_GOAL)

        question, route = self._ask(grid, here, self.goal, self.options)
        if not route and memory.may_hide_links() and self._is_cut_off(grid, question, route):
            # The walker's own algorithm may need a goal with a place, and a frontier has none.
            look, way_there = self._explore(memory, here, (*_ABOUT_THE_GOAL, "algorithm"))
            if way_there:
                return look, way_there
        return question, route

    def step_between(self, grid: AnyGrid, a: AnyCell, b: AnyCell) -> tuple[int, int, float] | None:
        """The end's index, the direction and the cost, with any turn and penalty, of the cheapest
        legal step between two cells. None if there is no such step."""
        best = None
        turn_cost, facing = self.options.get("turn_cost", 0), self.facing
        if "heading" in self.options:
            facing = lattice.offsets_from(grid.moves, *a).index(tuple(self.options["heading"]))
        start, end = index_at(grid, a), index_at(grid, b)
        if self._penalties is None and "penalty" in self.options:
            self._penalties = _grid_access.read_penalties(grid, self.options["penalty"])
        for cell, direction, cost in _grid_access.steps_from(grid, start, True, self._penalties):
            if cell == end:
                if direction != facing and NO_DIRECTION not in (direction, facing):
                    cost += turn_cost
                if best is None or cost < best[2]:
                    best = cell, direction, cost
        return best

    def _is_cut_off(self, grid: AnyGrid, question: Question, route: Route[Any]) -> bool:
        """Whether the goal is open but nothing known leads there, so that a link could help."""
        if route.status is Status.PARTIAL:
            options: dict[str, Any] = question.options | {"closest": False}
            route = grid.route(question.start, question.goal, **options)
        return route.status is Status.UNREACHABLE

    def _explore(
        self, memory: Memory, here: AnyCell, without: tuple[str, ...]
    ) -> tuple[Question, Route[Any]]:
        options = {name: value for name, value in self.options.items() if name not in without}
        if "stop_at" in options:  # the walker could not go on from its look
            sets = options.pop("stop_at"), options.get("avoid", ())
            cells = np.concatenate([as_indices(cells, memory.grid, "cell") for cells in sets])
            options["avoid"] = pairs_of(cells, memory.grid.width)
        frontier = partial(self.scout.is_frontier, memory)
        question, route = self._ask(memory.grid, here, frontier, options)
        return question._replace(exploring=True), route

    def _ask(
        self, grid: AnyGrid, here: AnyCell, goal: Any, options: dict[str, Any]
    ) -> tuple[Question, Route[Any]]:
        options = dict(options)
        if options.get("turn_cost") and self.facing != NO_DIRECTION:
            options["heading"] = lattice.offsets_from(grid.moves, *here)[self.facing]
        route = grid.route(here, goal, **options)
        if callable(goal):  # ask again for the cell that it led to, so that a recording can too
            goal = route.cells[-1:]
            route = grid.route(here, goal, **options) if route else route
        return Question(here, goal, options, exploring=False), route
