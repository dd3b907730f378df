"""`CrowdPlan`, the answer of `plan_crowd`."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .._grid_access import Context
from ..grid import Grid
from ..placement import Placement
from ..route import Status
from .inputs import terrain_of


@dataclass(frozen=True, eq=False, repr=False)
class CrowdPlan:
    """Where each unit is at each tick. It is true if a plan was found.

    Attributes:
        status: `FOUND`; `UNREACHABLE` if it is proved that there is no plan; or `LIMIT` if time
            or memory ran out first, so that there may still be one.
        positions: The `(x, y)` of each unit at each tick, with shape `(makespan + 1, n, 2)`. The
            first row is the starts and the last is the goals. With no plan there are no rows.
        lower_bound: The sum of costs if each unit had the map to itself and took the fewest
            steps. No plan can beat it. It is 0 if there is no plan.
    """

    status: Status
    positions: NDArray[np.int32]
    lower_bound: int
    _context: Context = field(kw_only=True)
    _version: int = field(kw_only=True)  # of the map

    def __post_init__(self) -> None:
        self.positions.flags.writeable = False

    @property
    def makespan(self) -> int:
        """The number of ticks until the last unit has arrived; 0 if there is no plan."""
        return max(len(self.positions) - 1, 0)

    @cached_property
    def arrivals(self) -> NDArray[np.int64]:
        """For each unit, the tick from which it stays at its goal."""
        arrivals = np.zeros(self.positions.shape[1], np.int64)
        if self.makespan:
            away = (self.positions != self.positions[-1]).any(axis=2)
            arrivals = (len(away) - away[::-1].argmax(axis=0)) * away.any(axis=0)
        arrivals.flags.writeable = False
        return arrivals

    @property
    def sum_of_costs(self) -> int:
        """The `arrivals` added up, which is the usual measure of a plan. It counts ticks."""
        return int(self.arrivals.sum())

    @property
    def grid(self) -> Grid | None:
        """The grid that it was planned on, or None if that has since been edited or dropped."""
        grid: Grid | None = self._context.grid()
        return grid if grid is not None and terrain_of(grid).version == self._version else None

    @property
    def placement(self) -> Placement | None:
        """Where the map's cells lie in the world, if that is known."""
        return self._context.placement

    def __bool__(self) -> bool:
        return self.status is Status.FOUND

    def __repr__(self) -> str:
        summary = f"{self.status.name}, {self.positions.shape[1]} units"
        if self:
            summary += f", {self.makespan} ticks, sum of costs {self.sum_of_costs}"
        return f"<CrowdPlan {summary}>"
