"""`CrowdPlan`, the answer of `plan_crowd`."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic

import numpy as np
from numpy.typing import NDArray

from .._grid_access import Context, GridT
from .._inputs.cells import indices_in
from ..errors import WaygridError
from ..placement import Placement
from ..route import Status
from .dependencies import Dependencies
from .execution import PlanExecution
from .footprints import Geometry
from .inputs import terrain_of


@dataclass(frozen=True, eq=False, repr=False)
class CrowdPlan(Generic[GridT]):
    """Where each unit is at each tick. It is true if a plan was found.

    Attributes:
        status: `FOUND`; `UNREACHABLE` if it is proved that there is no plan; or `LIMIT` if time
            or memory ran out first, so that there may still be one.
        positions: The `(x, y)` of each unit at each tick, with shape `(makespan + 1, n, 2)`. The
            first row is the starts and the last is the goals. With no plan there are no rows.
            On a `Grid3D` each is `(x, y, z)`.
        lower_bound: The sum of costs if each unit had the map to itself and took the fewest
            steps, with `assign` to the goals that make it least. No plan can beat it. It is 0 if
            there is no plan.
        assignment: For each unit, the index of its goal in `goals`. Without `assign` that is the
            unit's own number. With it, this is empty if there is no plan.
        sizes: The side of each unit's square body, in cells.
    """

    status: Status
    positions: NDArray[np.int32]
    lower_bound: int
    assignment: NDArray[np.int32] = field(kw_only=True)
    sizes: NDArray[np.int32] = field(kw_only=True)
    _following: bool = field(kw_only=True)
    _geometry: Geometry = field(kw_only=True)
    _context: Context = field(kw_only=True)
    _version: int = field(kw_only=True)  # of the map

    def __post_init__(self) -> None:
        for array in (self.positions, self.assignment, self.sizes):
            array.flags.writeable = False

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_geometry" not in state:  # it is from version 0.2.0
            state = _with_later_fields(state)
        self.__dict__.update(state)
        self.__post_init__()

    def execute(self) -> PlanExecution:
        """Begin to carry out the plan, with units that may be delayed.

        It needs only the plan, and takes no notice of later edits of the grid.

        Returns:
            A new execution, with every unit at its start.
        """
        if not self:
            raise WaygridError(f"there is no plan to execute: its status is {self.status.name}")
        ticks, units, axes = self.positions.shape
        indices = indices_in(self._geometry, self.positions.reshape(-1, axes))
        cells = indices.view(np.int32).reshape(ticks, units)
        graph = Dependencies(cells, self.sizes, self._geometry, self._following)
        return PlanExecution(graph, self._geometry)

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
    def grid(self) -> GridT | None:
        """The grid that it was planned on, or None if that has since been edited or dropped."""
        grid: GridT | None = self._context.grid()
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


def _with_later_fields(state: dict[str, Any]) -> dict[str, Any]:
    """Such a plan lacks its map's size. That matters only to steps over a wrapped edge, and a plan
    with those reaches the edge. A wrapped map of shoved rows has an even size."""
    positions, moves = state["positions"], state["_context"].moves
    sides = positions.max(axis=(0, 1), initial=0) + 1
    return state | {
        "assignment": np.arange(positions.shape[1], dtype=np.int32),
        "sizes": np.ones(positions.shape[1], np.int32),
        "_following": True,
        "_geometry": Geometry(moves, *(sides + sides % 2 * bool(moves.layout)).tolist()),
    }
