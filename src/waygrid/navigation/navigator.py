"""Decides each step of a walker. It does no I/O, and never touches the world.

On each tick the navigator updates its `Memory` of the map, notes how the walker has moved, lets the
`ReplanningPolicy` decide whether the `Planner` should search, and offers the `Plan`'s next cell.
"""

from __future__ import annotations

from enum import Enum
from typing import Any, Generic, Unpack

import numpy as np
from numpy.typing import NDArray

from .. import _grid_access
from .._grid_access import NO_DIRECTION, AnyGrid, GridT, index_at, lattice
from .._inputs.cell_sets import Cells, Goal, frozen
from .._inputs.cells import AnyCell, CellT, cell_at
from .._inputs.costs import as_cost
from .._inputs.options import Algorithm, Penalty, RouteOptions, as_algorithm, kept_options
from .._inputs.scalars import switch
from ..base_grid import BaseGrid
from ..errors import WaygridError, quote
from ..route import Route
from .memory import Memory
from .plan import Plan, Question
from .planner import Planner
from .replanning import ReplanningPolicy
from .snapshot import Snapshot


class JourneyStatus(Enum):
    """How a walker is getting on, or how its journey ended.

    Attributes:
        IDLE: There has been no snapshot since the goal was set.
        MOVING: It is on its way to the goal.
        EXPLORING: It is on its way to unseen ground, to find a goal or a link.
        ARRIVED: It is at the goal.
        PARTIAL: With `closest`, it is as near as it can get.
        UNREACHABLE: It knows of no way to the goal.
        START_BLOCKED: Its own cell is a wall, and `snap` does not get it out.
        GOAL_BLOCKED: The goal is a wall.
        LIMIT: `max_cost`, `max_expanded` or `max_steps` stopped it.
        STUCK: Its steps have no effect.
    """

    IDLE = "IDLE"
    MOVING = "MOVING"
    EXPLORING = "EXPLORING"
    ARRIVED = "ARRIVED"
    PARTIAL = "PARTIAL"
    UNREACHABLE = "UNREACHABLE"
    START_BLOCKED = "START_BLOCKED"
    GOAL_BLOCKED = "GOAL_BLOCKED"
    LIMIT = "LIMIT"
    STUCK = "STUCK"


_MOVING, _EXPLORING = JourneyStatus.MOVING, JourneyStatus.EXPLORING  # enum lookups are slow
_ABOUT_CELLS = frozenset(("avoid", "stop_at", "penalty"))  # a step off the plan might not obey them


class Navigator(Generic[GridT]):
    """Steers one walker to a goal on a map that may change, or be partly hidden.

    Call `next_step` once a tick. A navigator can be pickled at any time, as for a saved game.
    On a `Grid3D`, cells are `(x, y, z)` and there is no fog.

    Args:
        goal: A cell, several cells, a boolean `[y, x]` mask or a function `(x, y) -> bool`.
        unknown_cost: What a cell that has not been seen is assumed to cost. `wg.WALL` keeps the
            walker out of such cells.
        recheck_walls: Whether to go back and look at remembered walls before giving up, in case
            they were doors. Turn it off on a map whose walls stay.
        algorithm: The algorithm for each plan, as for `Grid.route`.
        **options: The options of `Grid.route`. A limit such as `max_cost` holds for each plan.
            A walker that steps onto a cell of `stop_at` stays there until it is given another
            `goal`, `avoid`, `stop_at` or `penalty`.

    Example:
        >>> import waygrid as wg
        >>> grid = wg.Grid.from_text("...\\n...")
        >>> navigator = wg.Navigator((2, 0))
        >>> navigator.next_step(wg.Snapshot(grid, (0, 0)))
        (1, 0)
        >>> grid[1, 0] = wg.WALL
        >>> navigator.next_step(wg.Snapshot(grid, (0, 0)))
        (0, 1)
    """

    # With slots, setting an attribute that would have no effect is an error.
    __slots__ = (
        "__weakref__",
        "_cost",
        "_here",
        "_is_halted",
        "_memory",
        "_moves",
        "_offered",
        "_options",
        "_plan",
        "_planner",
        "_policy",
        "_question",
        "_rechecks_walls",
        "_replans",
        "_route",
        "_sidesteps",
        "_status",
        "_unknown_cost",
    )

    def __init__(
        self,
        goal: Goal,
        *,
        unknown_cost: float = 1,
        recheck_walls: bool = True,
        algorithm: Algorithm = "auto",
        **options: Unpack[RouteOptions],
    ) -> None:
        as_algorithm(algorithm)
        self._options = kept_options(options)
        if algorithm != "auto":
            self._options["algorithm"] = algorithm
        self._unknown_cost = as_cost(unknown_cost, "an unseen cell")
        self._rechecks_walls = switch(recheck_walls, "recheck_walls")
        self._start_afresh(frozen(goal))

    @property
    def goal(self) -> Goal:
        """Where the walker is going. It can be set at any time; the same goal changes nothing."""
        return self._planner.goal  # type: ignore[no-any-return]

    @goal.setter
    def goal(self, goal: Goal) -> None:
        goal = frozen(goal)
        if not np.array_equal(goal, self._planner.goal):
            self._planner.set_goal(goal)
            self._drop_plan()

    @property
    def avoid(self) -> Cells | None:
        """The cells that this walker treats as walls. Set others, and it plans again."""
        return self._options.get("avoid")

    @avoid.setter
    def avoid(self, cells: Cells | None) -> None:
        self._set_option("avoid", cells)

    @property
    def stop_at(self) -> Cells | None:
        """The cells that this walker cannot go on from. Set others, and it plans again."""
        return self._options.get("stop_at")

    @stop_at.setter
    def stop_at(self, cells: Cells | None) -> None:
        self._set_option("stop_at", cells)

    @property
    def penalty(self) -> Penalty | None:
        """The extra costs for this walker. Set others, and it plans again."""
        return self._options.get("penalty")

    @penalty.setter
    def penalty(self, extras: Penalty | None) -> None:
        self._set_option("penalty", extras)

    @property
    def status(self) -> JourneyStatus:
        """What the latest call of `next_step` found."""
        return self._status

    @property
    def route(self: Navigator[BaseGrid[CellT]]) -> Route[CellT] | None:
        """The latest plan, from where it was made; false if there was no way, and None at first."""
        return self._route

    @property
    def remaining(self: Navigator[BaseGrid[CellT]]) -> list[CellT]:
        """The cells of the plan, from the walker's own to the end. Empty if there is no plan."""
        return [] if self._plan is None else self._plan.remaining

    @property
    def replans(self) -> int:
        """How many plans have followed the first."""
        return self._replans

    @property
    def cost(self) -> float:
        """The total cost of the steps that the walker has been seen to make, with penalties."""
        return self._cost

    @property
    def known(self) -> GridT | None:
        """The map that it plans on: the snapshot's own if there is no fog, and None at first."""
        return None if self._memory is None else self._memory.grid

    @property
    def seen(self) -> NDArray[np.bool_] | None:
        """A new `[y, x]` mask of the cells that it remembers; None if there is no fog."""
        if self._memory is None or self._memory.seen_at is None:
            return None
        return (self._memory.seen_at > 0).reshape(self._memory.grid.height, -1)

    def look_again(self) -> None:
        """If there seems to be no way, go and check the walls that are only remembered.

        It does so once, even if `recheck_walls` is off.
        """
        self._policy.look_again()

    def next_step(
        self: Navigator[BaseGrid[CellT]], snapshot: Snapshot[BaseGrid[CellT]]
    ) -> CellT | None:
        """Decide where the walker should step now.

        Args:
            snapshot: The map, the walker's cell and what it can see. A map of another size or
                movement rule is a new level, on which the navigator starts afresh.

        Returns:
            The cell to step to. None on arrival and while there is no way; `status` says which.
        """
        if not isinstance(snapshot, Snapshot):
            raise WaygridError(f"next_step needs a wg.Snapshot, not {quote(snapshot)}")
        memory, here = self._memory, snapshot.position
        if memory is None or not memory.fits(snapshot.grid):
            memory = self._enter_level(snapshot)
        memory.update(snapshot)
        grid, planner, plan = memory.grid, self._planner, self._plan

        has_moved = self._note_move(grid, here)
        is_on_plan = plan is not None and plan.follow(here)
        if planner.options.get("via"):
            planner.drop_stops_made(grid, here, plan)
        if planner.scout.look(snapshot) or not is_on_plan:
            plan = None
        if has_moved and "stop_at" in planner.options:
            # A plan goes on from such a cell only if it set out from there.
            goes_on = is_on_plan and self._plan is not None and self._plan.next_cell is not None
            self._is_halted = False
            if not goes_on and planner.must_stop_at(grid, here):
                self._halt(memory, here)
        if self._is_halted:
            return None
        try:
            if answer := self._policy.review(planner, memory, plan, here, self._moves):
                self._adopt(grid, *answer)
        except BaseException:  # such as Ctrl-C; the edits that it has read will not be read again
            self._drop_plan()
            raise
        return self._offer_step(snapshot, memory)

    def __setstate__(self, state: Any) -> None:
        self._rechecks_walls, self._is_halted = True, False  # an early pickle does not say
        if isinstance(state, dict):
            self._upgrade(state)
            return
        own, slots = state  # the first holds what a subclass has added
        for name, value in ((own or {}) | slots).items():
            setattr(self, name, value)

    def _upgrade(self, old: dict[str, Any]) -> None:
        """Read a pickle of version 0.1.0, which could not hold a plan."""
        self._options, self._unknown_cost = old["_options"], old["_unknown_cost"]
        self._start_afresh(old["_goal"])
        self._planner.facing = old["_direction"]
        self._planner.scout = old["_scout"] or self._planner.scout
        for name in old.keys() & Navigator.__slots__:
            setattr(self, name, old[name])

    def _start_afresh(self, goal: Goal) -> None:
        self._planner = Planner(goal, self._options)
        self._memory: Memory | None = None
        self._route: Route[Any] | None = None
        self._question: Question | None = None  # the one that the route answers
        self._replans = self._moves = 0
        self._cost = 0.0
        self._here: AnyCell | None = None
        self._offered: tuple[int, int, float] | None = None  # as from Planner.step_between
        self._drop_plan()

    def _set_option(self, name: str, given: object) -> None:
        value = kept_options({name: given}).get(name)
        if not np.array_equal(value, self._options.get(name)):  # type: ignore[arg-type]
            self._options[name] = value
            self._options = {name: it for name, it in self._options.items() if it is not None}
            self._planner.set_option(name, value)
            self._drop_plan()

    def _halt(self, memory: Memory, here: AnyCell) -> None:
        """End the journey on a cell of `stop_at`, whether or not that is at the goal."""
        question, route = self._planner.search(memory, here)
        self._drop_plan()
        self._status, self._is_halted = JourneyStatus.UNREACHABLE, True
        if route and not route.steps and not question.exploring:
            self._status = JourneyStatus.ARRIVED
        elif self._options.get("closest"):
            self._status = JourneyStatus.PARTIAL

    def _drop_plan(self) -> None:
        self._status, self._is_halted = JourneyStatus.IDLE, False
        self._plan: Plan | None = None
        self._policy = ReplanningPolicy(self._rechecks_walls)
        self._sidesteps: set[tuple[int, int]] = set()

    def _enter_level(self, snapshot: Snapshot[Any]) -> Memory:
        if self._memory is not None:
            self._start_afresh(self.goal)
            options = self._planner.options
            steps = lattice.offsets_from(snapshot.grid.moves, *snapshot.position[:2])
            if "heading" in options and tuple(options["heading"]) not in steps:
                del options["heading"]  # it was a step of the last level's rule
        self._memory = Memory(snapshot, self._unknown_cost)
        return self._memory

    def _note_move(self, grid: AnyGrid, here: AnyCell) -> bool:
        """Add the cost of the step that the walker made, and note which way it now faces. Returns
        whether it has moved."""
        before, step, self._here = self._here, self._offered, here
        if before is None or here == before:
            return False
        self._offered, self._moves, planner = None, self._moves + 1, self._planner
        if step is None or step[0] != index_at(grid, here):
            step = planner.step_between(grid, before, here)  # it slipped, or stepped unseen
        planner.options.pop("heading", None)
        planner.facing = step[1] if step else NO_DIRECTION
        self._cost += step[2] if step else 0
        return True

    def _adopt(self, grid: AnyGrid, question: Question, route: Route[Any]) -> None:
        if route.steps or route != self._route:  # not just the same failure again
            self._replans += self._route is not None
            self._question = question
        self._route, self._plan = route, None
        if len(route.array):
            self._plan = Plan(grid, question, route, fixed_goal=not callable(self.goal))
        else:
            self._status = JourneyStatus[route.status.name]

    def _offer_step(self, snapshot: Snapshot[Any], memory: Memory) -> AnyCell | None:
        plan, here = self._plan, snapshot.position
        if plan is None:
            return None
        cell = plan.next_cell
        if cell is None:
            self._status = JourneyStatus.ARRIVED if plan.route else JourneyStatus.PARTIAL
            return None
        self._status = _EXPLORING if plan.question.exploring else _MOVING
        self._policy.note_step()
        if plan.way_out:
            self._offered = None
            return cell
        step = self._offered = self._planner.step_between(memory.grid, here, cell)
        if step is None:  # another thread has edited the grid since we looked
            self._plan = None
            return self.next_step(snapshot)
        return cell if memory.in_view(step[0]) else self._step_in_view(memory, here, step[0])

    def _step_in_view(self, memory: Memory, here: AnyCell, target: int) -> AnyCell:
        """For a planned step that is out of view: one in view that leads to it, if there is one."""
        grid, self._offered = memory.grid, None
        start, cell = index_at(grid, here), cell_at(target, grid.width)
        if (start, target) in self._sidesteps or not _ABOUT_CELLS.isdisjoint(self._options):
            return cell
        self._sidesteps.add((start, target))  # once, as it may not bring the cell into view
        for index, _, _ in _grid_access.steps_from(grid, start):
            side = cell_at(index, grid.width)
            is_between = all(
                min(a, c) <= b <= max(a, c) for a, b, c in zip(here, side, cell, strict=True)
            )
            if (
                is_between
                and memory.in_view(index)
                and self._planner.step_between(grid, side, cell)
            ):
                return side
        return cell
