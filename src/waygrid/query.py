"""A checked question, from which both `route` and `search` start."""

import math
import sys

from ._core.cell_set import CellSet
from ._core.run import Run
from ._core.terrain import Terrain
from .algorithms import choose
from .cells import CellLike, index_of
from .errors import WaygridError, quote
from .goals import Goal, as_goal
from .moves import Moves
from .route import Route, Status
from .scalars import count, real

# By the `Result` of _core/loop.pxd.
_STATUSES = {1: Status.FOUND, 2: Status.UNREACHABLE, 3: Status.LIMIT}


class Query:
    """It is valid for one version of a terrain, but does not hold the terrain."""

    __slots__ = (
        "algorithm",
        "blocked",
        "goal",
        "max_cost",
        "max_expanded",
        "may_take_short_cuts",
        "start",
    )

    def __init__(
        self,
        terrain: Terrain,
        moves: Moves,
        start: CellLike,
        goal: Goal,
        algorithm: str,
        max_cost: float | None,
        max_expanded: int | None,
    ) -> None:
        self.start = index_of(start, terrain, "start")
        self.goal = as_goal(goal, terrain)
        self.algorithm = choose(algorithm, terrain, moves, self.goal)
        self.max_cost = math.inf if max_cost is None else _cost_limit(max_cost)
        self.max_expanded = sys.maxsize
        if max_expanded is not None:
            self.max_expanded = min(count(max_expanded, "max_expanded"), sys.maxsize)

        self.blocked = Status.GOAL_BLOCKED if self.goal.blocked else None
        if terrain.cost_at(self.start) == math.inf:
            self.blocked = Status.START_BLOCKED

        # A named algorithm should show its own work, and whether a limit is hit should
        # not depend on what earlier searches happened to learn.
        unlimited = self.max_cost == math.inf and max_expanded is None
        self.may_take_short_cuts = algorithm == "auto" and unlimited and not callable(goal)

    def begin(self, terrain: Terrain) -> Run:
        starts = CellSet(terrain, self.start)
        return Run(terrain, starts, self.goal, self.algorithm, self.max_cost, self.max_expanded)

    def answer(self, run: Run) -> Route:
        """The route of a run that has ended."""
        walk = run.walk
        if walk is None:
            return Route(self.blocked or _STATUSES[run.result], self.algorithm, run.expanded)
        if walk[2] == math.inf:
            raise WaygridError(
                f"the route costs more than a float can hold ({sys.float_info.max:g}): "
                "scale the costs down, and use wg.WALL for walls"
            )
        return Route(_STATUSES[run.result], self.algorithm, run.expanded, *walk)


def _cost_limit(value: object) -> float:
    limit = real(value)
    if limit is None or not limit >= 0:
        raise WaygridError(f"max_cost must be a number from 0 up, not {quote(value)}")
    return limit
