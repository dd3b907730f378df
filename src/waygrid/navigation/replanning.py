"""The replanning policy: when a walker searches again, and when it changes its plan.

A search on every tick would be slow, and would make a walker dither between routes of about equal
cost. So a plan is kept until it breaks or another is clearly better. A walker with no route does
not repeat a search that must fail again, and rechecks remembered walls ever less often.
"""

import math
from typing import Any

from .._grid_access import Follower, editor_of
from .._inputs.cells import AnyCell
from ..route import Route
from .memory import Memory
from .plan import Plan, Question
from .planner import Planner

# Another route has to save this share of the remaining cost to replace a plan that still works.
_LEAST_SAVING = 0.05
# Searches for savings that only add up over many edits may expand this many cells a tick, on
# average. Reading out a route counts as one expansion for every few steps.
_CELLS_PER_TICK = 16
_STEPS_PER_CELL = 8
# With no route, remembered walls are checked again after this many ticks. The wait then doubles.
_FIRST_WAIT = 8

Answer = tuple[Question, Route[Any]]


class ReplanningPolicy:
    """The state for one goal. Without `rechecks_walls`, only `look_again` doubts walls."""

    # For a pickle that was made before these existed.
    _rechecks_walls, _is_asked_to_look = True, False

    def __init__(self, rechecks_walls: bool) -> None:
        self._rechecks_walls, self._is_asked_to_look = rechecks_walls, False
        self._search_debt = 0  # cells expanded in vain, which later ticks have yet to pay for
        # Where it changed plan by choice: the new plan's cost, and the moves made by then.
        self._switches: dict[AnyCell, tuple[float, int]] = {}
        self._failed_on: tuple[AnyCell, Follower] | None = None  # a failed search's start and map
        self._rechecked_at: int | None = None  # `Memory.discoveries` when walls were last forgotten
        self._ticks_waited, self._wait = 0, _FIRST_WAIT

    def review(
        self, planner: Planner, memory: Memory, plan: Plan | None, here: AnyCell, moves: int
    ) -> Answer | None:
        """Return a question and its route, which may be a failure, to replace the plan; or None.

        `plan` is None if the walker has none or has left it, and `moves` is how many it has made.
        """
        if plan is None or not planner.still_wants(memory, plan):
            return self._replan(planner, memory, here)
        dearer, one_edit_saves, all_edits_save = plan.read_edits(memory.grid, _LEAST_SAVING)
        if dearer or (plan.ends_short and plan.next_cell is None):
            return self._replan(planner, memory, here)
        if self._search_debt:
            self._search_debt = max(self._search_debt - _CELLS_PER_TICK, 0)
        if one_edit_saves or (all_edits_save and not self._search_debt):
            return self._improve(planner, memory, plan, here, moves)
        return None

    def note_step(self) -> None:
        """The walker has a step to make, so it is not waiting."""
        self._ticks_waited = 0

    def look_again(self) -> None:
        """Let the next failed search forget the remembered walls."""
        self._rechecked_at = self._failed_on = None
        self._is_asked_to_look = True

    def __getstate__(self) -> dict[str, Any]:
        """A follower cannot be saved, so a failed search will be made once more."""
        return vars(self) | {"_failed_on": None}

    def _replan(self, planner: Planner, memory: Memory, here: AnyCell) -> Answer | None:
        """Search because there is no plan that works."""
        self._ticks_waited += 1
        if self._ticks_waited > self._wait and self._rechecks_walls:
            self._ticks_waited, self._wait = 0, 2 * self._wait
            self.look_again()
        # A goal function may change its answers even though the map stays the same.
        editor, failed = editor_of(memory.grid), None if callable(planner.goal) else self._failed_on
        if failed and failed[0] == here and failed[1].is_current(editor):
            return None
        follower = Follower(editor)  # first, so that no other thread's edit is missed
        question, route = planner.search(memory, here)
        may_forget = memory.seen_at is not None and (self._rechecks_walls or self._is_asked_to_look)
        if _leads_nowhere(route) and may_forget and self._rechecked_at != memory.discoveries:
            self._rechecked_at, self._is_asked_to_look = memory.discoveries, False
            memory.forget_walls(helps=lambda: planner.search(memory, here)[1].steps > 0)
            follower = Follower(editor)
            question, route = planner.search(memory, here)
        is_final = _leads_nowhere(route) and route.cells in ([], [here])
        self._failed_on = (here, follower) if is_final else None
        return question, route

    def _improve(
        self, planner: Planner, memory: Memory, plan: Plan, here: AnyCell, moves: int
    ) -> Answer | None:
        """Search because edits may have opened a better way than a plan that still works."""
        question, route = planner.search(memory, here)
        if not plan.is_beaten_by(question, route, _LEAST_SAVING):
            self._search_debt = route.expanded + route.steps // _STEPS_PER_CELL
            assert plan.monitor is not None
            plan.monitor.clear_savings()
            return None
        # A door that opens and shuts must not pull the walker to and fro for ever. So once it has
        # left a cell at which it switched, it switches there again only for a cheaper route still.
        cost, moves_then = self._switches.get(here, (math.inf, 0))
        if route.cost >= cost and moves_then != moves:
            return None
        self._switches[here] = route.cost, moves
        return question, route


def _leads_nowhere(route: Route[Any]) -> bool:
    return not route and not route.steps
