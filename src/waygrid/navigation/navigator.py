"""Decides each step of a walker. It does no I/O, and never touches the world."""

from enum import Enum
from functools import partial
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from .. import lattice
from .._core import survey
from ..algorithms import Algorithm, check_algorithm
from ..cells import Cell, as_cell, cell_at
from ..costs import WALL, as_cost
from ..errors import WaygridError, quote
from ..goals import Goal, frozen
from ..grid import Grid
from ..options import RouteOptions, as_options
from ..route import Route
from .memory import Memory
from .plan import Plan, Question
from .scouting import Scout
from .snapshot import Snapshot

# Small savings are looked into at this many searched cells a tick, at most.
_ALLOWANCE = 16
# With no way left, it waits this many ticks before it checks what it remembers; then longer.
_FIRST_PAUSE = 8


class JourneyStatus(Enum):
    IDLE = "IDLE"  # there has been no snapshot since the goal was set
    MOVING = "MOVING"
    EXPLORING = "EXPLORING"
    ARRIVED = "ARRIVED"
    PARTIAL = "PARTIAL"  # as near as it can get
    UNREACHABLE = "UNREACHABLE"
    START_BLOCKED = "START_BLOCKED"
    GOAL_BLOCKED = "GOAL_BLOCKED"
    LIMIT = "LIMIT"
    STUCK = "STUCK"  # steps have no effect


_MOVING, _EXPLORING = JourneyStatus.MOVING, JourneyStatus.EXPLORING


class Navigator:
    """Call `next_step` once a tick. It takes the options of `Grid.route`, and prices cells
    that it has not seen at `unknown_cost`."""

    def __init__(
        self,
        goal: Goal,
        *,
        unknown_cost: float = 1,
        algorithm: Algorithm = "auto",
        **options: Unpack[RouteOptions],
    ) -> None:
        check_algorithm(algorithm)
        checked = as_options(options)
        self._options = {n: getattr(checked, n) for n, v in options.items() if v is not None}
        self._options |= {"algorithm": algorithm} if algorithm != "auto" else {}
        self._unknown_cost = as_cost(unknown_cost, "an unseen cell")
        self._memory: Memory | None = None
        self._route: Route | None = None
        self._question: Question | None = None  # the one that the route answers
        self._replans = self._moves = self._debt = 0
        self._cost = 0.0
        self._here: Cell | None = None
        self._offered: tuple[int, int, float] | None = None  # a cell, direction and price
        self._direction = -1
        self._goal: Any = None
        self.goal = goal

    @property
    def goal(self) -> Goal:
        """It can be set at any time. Setting the same goal again changes nothing."""
        return self._goal  # type: ignore[no-any-return]

    @goal.setter
    def goal(self, goal: Goal) -> None:
        goal = frozen(goal)
        if self._goal is not None and np.array_equal(goal, self._goal):
            return
        self._goal, self._scout = goal, Scout(goal) if callable(goal) else None
        self._status = JourneyStatus.IDLE
        self._plan: Plan | None = None
        self._failed_on: object = None
        # Where it changed plan by choice: for what cost, and after how many moves.
        self._switches: dict[Cell, tuple[float, int]] = {}
        self._sidesteps: set[tuple[int, int]] = set()
        self._doubted_at, self._idle, self._pause = -1, 0, _FIRST_PAUSE

    @property
    def status(self) -> JourneyStatus:
        return self._status

    @property
    def route(self) -> Route | None:
        """The latest plan, from where it was made. It is false if there was no way."""
        return self._route

    @property
    def remaining(self) -> list[Cell]:
        """The cells of the plan from the walker's own."""
        return [] if self._plan is None else self._plan.cells[self._plan.done :]

    @property
    def replans(self) -> int:
        """How many plans have followed the first."""
        return self._replans

    @property
    def cost(self) -> float:
        """The price of the steps that the walker has been seen to make."""
        return self._cost

    @property
    def known(self) -> Grid | None:
        """The map that it plans on. With all in view, that is the snapshot's own."""
        return None if self._memory is None else self._memory.grid

    @property
    def seen(self) -> NDArray[np.bool_] | None:
        """A new `[y, x]` mask of the cells that it remembers; None if there is no fog."""
        if self._memory is None or self._memory.seen_at is None:
            return None
        return (self._memory.seen_at > 0).reshape(self._memory.grid.height, -1)

    def look_again(self) -> None:
        """If there seems to be no way, go and check the walls that are only remembered."""
        self._doubted_at, self._failed_on = -1, None

    def next_step(self, snapshot: Snapshot) -> Cell | None:
        """The next cell to step to; None on arrival, or while there is no way."""
        if not isinstance(snapshot, Snapshot):
            raise WaygridError(f"next_step needs a wg.Snapshot, not {quote(snapshot)}")
        memory, here = self._memory, snapshot.position
        if memory is None or not memory.fits(snapshot.grid):  # a new level
            memory = self._memory = Memory(snapshot, self._unknown_cost)
            self._plan = self._here = self._offered = None
            self._scout = self._scout and Scout(self._scout.is_goal)
        memory.absorb(snapshot)
        self._note_move(memory.grid, here)

        plan, sighting = self._plan, self._scout is not None and self._scout.look(snapshot)
        if plan is None or sighting or not plan.follow(here) or not self._holds(memory, plan):
            self._replan(memory, here)
        plan = self._plan
        if plan is None or plan.at_end:
            if plan is not None:
                self._status = JourneyStatus.ARRIVED if plan.route else JourneyStatus.PARTIAL
            return None
        self._status, self._idle = _EXPLORING if plan.question.exploring else _MOVING, 0
        step = self._offered = self._step(memory.grid, here, plan.cells[plan.done + 1])
        if step is None:  # another thread has edited the grid since we looked
            self._plan = None
            return self.next_step(snapshot)
        return (
            plan.cells[plan.done + 1]
            if memory.in_view(step[0])
            else self._unseen(memory, here, step[0])
        )

    def _note_move(self, grid: Grid, here: Cell) -> None:
        before, offered, self._here = self._here, self._offered, here
        if before is not None and here != before:
            self._offered, self._moves = None, self._moves + 1
            if offered is None or offered[0] != here[1] * grid.width + here[0]:
                offered = self._step(grid, before, here)  # it slipped, or stepped unseen
            self._options.pop("heading", None)
            self._cost += offered[2] if offered else 0
            self._direction = offered[1] if offered else -1
        snapped = self._route.snapped if self._route and "snap" in self._options else {}
        while stops := self._options.get("via"):
            stop = as_cell(stops[0], grid, "stop")
            if here != snapped.get(stop, stop):
                break
            self._options["via"] = stops[1:]

    def _holds(self, memory: Memory, plan: Plan) -> bool:
        """Whether the plan is still good, once any clearly better one has taken its place."""
        if self._scout is not None and not self._is_target(memory, self._scout, plan):
            return False
        worthwhile, watch = plan.look(memory.grid), plan.watch
        if watch.dearer or (plan.at_end and plan.makeshift):
            return False
        self._debt = max(self._debt - _ALLOWANCE, 0)
        if watch.best_saving <= worthwhile and (self._debt or watch.total_saving <= worthwhile):
            return True

        here = plan.cells[plan.done]
        question, route = self._search(memory, here)
        if not plan.is_beaten_by(route):
            self._debt = route.expanded + route.steps // 8
            watch.searched()
            return True
        # A door that opens and shuts must not pull the walker to and fro for ever.
        cost, moves = self._switches.get(here, (WALL, 0))
        if route.cost < cost or moves == self._moves:
            self._switches[here] = route.cost, self._moves
            self._adopt(memory.grid, question, route)
        return True

    def _is_target(self, memory: Memory, scout: Scout, plan: Plan) -> bool:
        cell = plan.cells[-1]
        if memory.seen_at is None:
            return bool(scout.is_goal(*cell))
        return (
            scout.is_worth_a_look(memory, *cell)
            if plan.question.exploring
            else cell in scout.sighted
        )

    def _replan(self, memory: Memory, here: Cell) -> None:
        self._idle += 1
        if self._idle > self._pause:
            self._idle, self._pause = 0, 2 * self._pause
            self.look_again()
        board = memory.grid._board
        if self._failed_on == (board, board.edit_count, here) and self._scout is None:
            return
        question, route = self._search(memory, here)
        stumped = not route.steps and not route and memory.seen_at is not None
        if stumped and self._doubted_at != memory.discoveries:
            self._doubted_at = memory.discoveries
            memory.doubt(helps=lambda: self._search(memory, here)[1].steps > 0)
            question, route = self._search(memory, here)
        self._failed_on = None if route or route.steps else (board, board.edit_count, here)
        self._adopt(memory.grid, question, route)

    def _search(self, memory: Memory, here: Cell) -> tuple[Question, Route]:
        grid, scout = memory.grid, self._scout
        if scout is None or memory.seen_at is None:
            return self._ask(grid, here, self._goal)
        question, route = self._ask(grid, here, sorted(scout.sighted))
        if not route and not route.steps:
            unseen = partial(scout.is_worth_a_look, memory)
            question, route = self._ask(grid, here, unseen, exploring=True)
        return question, route

    def _ask(
        self, grid: Grid, here: Cell, goal: Any, exploring: bool = False
    ) -> tuple[Question, Route]:
        without = ("within", "closest", "via") if exploring else ()
        options = {name: value for name, value in self._options.items() if name not in without}
        if options.get("turn_cost") and self._direction >= 0:
            options["heading"] = lattice.offsets_from(grid.moves, *here)[self._direction]
        if grid[here] == WALL:  # a walker cannot be snapped out of a wall
            options.pop("snap", None)
        route = grid.route(here, goal, **options)
        if callable(goal):  # ask again for the cell that it led to, so that a record can too
            goal = route.cells[-1:]
            route = grid.route(here, goal, **options) if route else route
        return Question(here, goal, options, exploring), route

    def _adopt(self, grid: Grid, question: Question, route: Route) -> None:
        if route.steps or route != self._route:  # not just the same failure again
            self._replans += self._route is not None
            self._question = question
        self._route, self._plan = route, None
        if len(route.array):
            self._plan = Plan(grid, question, route, exact_goal=self._scout is None)
        else:
            self._status = JourneyStatus[route.status.name]

    def _step(self, grid: Grid, a: Cell, b: Cell) -> tuple[int, int, float] | None:
        """The cheapest legal step between two cells, with any turn in its price."""
        width, best = grid.width, None
        turn_cost, facing = self._options.get("turn_cost", 0), self._direction
        if "heading" in self._options:
            offsets = lattice.offsets_from(grid.moves, *a)
            facing = offsets.index(tuple(self._options["heading"]))
        for cell, direction, price in survey.steps_from(grid._board.terrain, a[1] * width + a[0]):
            if cell == b[1] * width + b[0]:
                price += turn_cost if -1 != facing != direction != -1 else 0
                best = (cell, direction, price) if best is None or price < best[2] else best
        return best

    def _unseen(self, memory: Memory, here: Cell, target: int) -> Cell:
        """For a planned step that is out of view: one in view that leads to it, if there is one."""
        grid, self._offered = memory.grid, None
        start, cell = here[1] * grid.width + here[0], cell_at(target, grid.width)
        if (start, target) in self._sidesteps or "avoid" in self._options:
            return cell
        self._sidesteps.add((start, target))  # once, as it may not bring the cell into view
        for index, _, _ in survey.steps_from(grid._board.terrain, start):
            side = cell_at(index, grid.width)
            on_the_way = all(
                min(a, c) <= b <= max(a, c) for a, b, c in zip(here, side, cell, strict=True)
            )
            if on_the_way and memory.in_view(index) and self._step(grid, side, cell):
                return side
        return cell
