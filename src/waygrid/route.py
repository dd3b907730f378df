"""`Route`, the answer to a search, and `Status`, which says how the search ended."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable
from enum import Enum
from typing import TYPE_CHECKING, Any, Generic, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._core.call.front import RouteBase
from ._core.search.result import Ending, Result
from ._inputs.cells import AnyCell, CellT, as_list
from ._inputs.scalars import amount
from ._map import lattice
from ._map.context import Context
from ._support.notebook import Pictured
from .errors import WaygridError
from .moves import Moves

if TYPE_CHECKING:
    from .placement import Placement

# A budget of 0.3 pays for steps of 0.1 and 0.2, though their sum rounds to a little more.
ROUNDING_ALLOWANCE = 1 + 1e-12


class Status(Enum):
    """How a search ended."""

    FOUND = "FOUND"
    """The route reaches a goal."""
    PARTIAL = "PARTIAL"
    """From `closest` or `up_to`, the route stops short. It has cells and a cost, but is false."""
    UNREACHABLE = "UNREACHABLE"
    """Nothing connects the start to a goal, or the set of goals is empty."""
    START_BLOCKED = "START_BLOCKED"
    """The start is a wall."""
    GOAL_BLOCKED = "GOAL_BLOCKED"
    """Every goal is a wall, or is avoided."""
    LIMIT = "LIMIT"
    """`max_cost` or `max_expanded` stopped the search, so a route may still exist."""


STATUSES = {Ending[status.name].value: status for status in Status}  # by the core's `Ending`
_FOUND = Ending.FOUND.value  # looking up an enum's member is slow


class Notes(NamedTuple):
    """What a query's options leave on its route, for its properties and for smoothing.

    Pickles hold these, so a new one goes last, and has a default.
    """

    snapped: tuple[tuple[AnyCell, AnyCell], ...] = ()
    stops: tuple[int, ...] = ()  # how many steps come before each
    avoided: bytes = b""  # uint32 indices of the cells that it avoids, penalizes or stops at
    is_penalized: bool = False  # whether it has penalties all over the map, which are not kept
    rounds: tuple[int, ...] = ()  # how many steps come before the end of each
    order: tuple[int, ...] = ()  # of the stops, if it is not the one given
    unreachable: tuple[AnyCell, ...] = ()

    def with_rounds(self, ends: Iterable[int], steps: int) -> Notes:
        """Add the ends of all rounds but the last, which ends with the route."""
        return self._replace(rounds=(*ends, steps) if steps else ())


NO_NOTES = Notes()
_NAMED_STOPS = 5
_NO_CONTEXT = Context(Moves(), None)


class Route(RouteBase, Pictured, Generic[CellT]):
    """The answer of `Grid.route`. It is true only if its status is `FOUND`. From a `Grid3D`, each
    of its cells is `(x, y, z)`.

    A route never changes, owns its memory, and can be pickled. Two routes are equal if their
    status, cells and costs are, however much work each took to find.

    Example:
        >>> import waygrid as wg
        >>> route = wg.Grid.from_text(".#.\\n.~.").route((0, 0), (2, 0))
        >>> route.cells
        [(0, 0), (0, 1), (1, 1), (2, 1), (2, 0)]
        >>> bool(route), route.steps, route.cost
        (True, 4, 8.0)
    """

    __slots__ = ()

    array: NDArray[np.int32]
    """The cells as a read-only n x 2 array of x and y, or n x 3 with z."""

    _cells: list[CellT] | None
    _context: Context
    _notes: Notes

    def __init__(
        self,
        status: Status,
        algorithm: str,
        expanded: int,
        path: bytes,
        running_costs: bytes,
        cost: float,
        context: Context = _NO_CONTEXT,
        version: int = 0,
        notes: Notes = NO_NOTES,
    ) -> None:
        # This is how a pickle makes a route, so its arguments are a stored format.
        self._result = Result(
            Ending[status.name], algorithm, expanded, version, path, running_costs
        )
        self._context, self._notes = context, notes

    @property
    def status(self) -> Status:
        """How the search ended."""
        return STATUSES[self._result.ending]

    @property
    def algorithm(self) -> str:
        """The algorithm that ran; for "auto", the one that it picked."""
        return self._result.algorithm

    @property
    def expanded(self) -> int:
        """How many cells the search took from its frontier, the goal included."""
        return self._result.expanded

    @property
    def cost(self) -> float:
        """The cost of all the steps; infinity if there is no route."""
        return self._result.cost

    @property
    def steps(self) -> int:
        """The number of steps, which is one less than the number of cells; 0 with no route."""
        return self._result.steps

    @property
    def cells(self) -> list[CellT]:
        """A new list of the cells `(x, y)`, both ends included; empty if there is no route."""
        if self._cells is None:
            self._cells = as_list(self.array)
        return self._cells.copy()

    @property
    def running_costs(self) -> list[float]:
        """The cost so far at each cell, from 0 at the start."""
        costs: list[float] = np.frombuffer(self._result.running_costs).tolist()
        return costs

    @property
    def waypoints(self) -> list[CellT]:
        """The two ends, and the cells between them at which the route turns."""
        array = self.array
        keep = np.ones(len(array), np.bool_)
        axes: list[Any] = [*lattice.points(self._context.moves, *array.T[:2]), *array.T[2:]]
        keep[1:-1] = np.diff(axes, n=2).any(axis=0)
        return as_list(array[keep])

    @property
    def snapped(self) -> dict[CellT, CellT]:
        """For each start, stop or goal that `snap` moved, the cell that took its place."""
        return dict(self._notes.snapped)

    @property
    def order(self) -> list[int]:
        """The stops that the route makes, in that order, each as its index in `via`."""
        made = len(self._notes.stops)
        return list(self._notes.order[:made] or range(made))

    @property
    def unreachable(self) -> list[CellT]:
        """The stops of `via` that are the reason why there is no route. In the order given, that is
        the first one that cannot be reached. With `order="best"`, it is all that have to be left
        out for the rest to be visited."""
        return list(self._notes.unreachable)

    @property
    def rounds(self) -> list[CellT]:
        """With `points_per_round`, the cell at which each round ends; otherwise empty.

        The first is the start if the points left do not pay for a step. A route with no steps
        takes no rounds.
        """
        return as_list(self.array[list(self._notes.rounds)])

    @property
    def placement(self) -> Placement | None:
        """Where the route's map lies in the world, if that is known."""
        return self._context.placement

    @property
    def points(self) -> list[tuple[float, float]]:
        """The centres of the cells in world coordinates. The map must have a placement."""
        return self._context.to_world(self.array)

    def up_to(self, cost: float) -> Route[CellT]:
        """Cut the route to the part that a budget pays for. To move in rounds, see `rounds`.

        Args:
            cost: The budget, from 0 up.

        Returns:
            The route itself if the budget covers it, or if it has no cells. Otherwise its longest
            beginning that costs no more, with the status `PARTIAL`. That has at least the start.

        Example:
            >>> import waygrid as wg
            >>> route = wg.Grid.from_text("..~.").route((0, 0), (3, 0))
            >>> route.up_to(4).cells, route.up_to(6).cells
            ([(0, 0), (1, 0)], [(0, 0), (1, 0), (2, 0)])
        """
        whole, notes = self._result, self._notes
        costs = np.frombuffer(whole.running_costs)
        kept = max(int(costs.searchsorted(amount(cost, "cost") * ROUNDING_ALLOWANCE, "right")), 1)
        if kept >= len(costs):
            return self
        cells = self.array[:kept]
        steps = whole.path[: kept * len(whole.path) // len(costs)], costs[:kept].tobytes()
        part = Result(Ending.PARTIAL, whole.algorithm, whole.expanded, whole.version, *steps)
        stops = tuple(stop for stop in notes.stops if stop < kept)
        reached = as_list(cells[[0, *stops]])
        snapped = tuple(pair for pair in notes.snapped if pair[1] in reached)
        if notes.rounds:
            notes = notes.with_rounds((end for end in notes.rounds if end < kept - 1), kept - 1)
        return route_from(part, self._context, notes._replace(snapped=snapped, stops=stops))

    @property
    def __geo_interface__(self) -> dict[str, object]:
        """The route as a line in world coordinates, or in cells, for shapely and GeoPandas."""
        from ._world.geometries import line_through

        return line_through(self.array, self.placement)

    def __bool__(self) -> bool:
        return self._result.ending == _FOUND

    def __eq__(self, other: object) -> bool:
        return self._answer() == other._answer() if isinstance(other, Route) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._answer())

    def __reduce__(self) -> tuple[object, ...]:
        work = self.status, self.algorithm, self.expanded
        steps = self._result.path, self._result.running_costs, self.cost
        return Route, (*work, *steps, self._context, 0, self._notes)

    def __repr__(self) -> str:
        found = f", {self.steps} steps, cost {self.cost:g}" if self._result.path else ""
        if rounds := len(self._notes.rounds):
            found += f", {rounds} round{'s' * (rounds > 1)}"
        if self._notes.unreachable:
            found += f", cannot reach {stops_in_words(self.unreachable)}"
        return f"<Route {self.status.name}{found}>"

    def _answer(self) -> tuple[int, bytes, bytes]:
        return self._result.ending, self.array.tobytes(), self._result.running_costs


def stops_in_words(stops: list[Any]) -> str:
    """Name some stops, as in "the stop (3, 4)"."""
    more = f" and {len(stops) - _NAMED_STOPS:,} more" if len(stops) > _NAMED_STOPS else ""
    return f"the stop{'s' * (len(stops) > 1)} {', '.join(map(str, stops[:_NAMED_STOPS]))}{more}"


def route_from(result: Result, context: Context, notes: Notes = NO_NOTES) -> Route[Any]:
    """Make the route for a result of the core. Searches, fields and batches all end here."""
    if result.cost == math.inf and result.path:
        raise too_dear()
    route: Route[Any] = RouteBase.__new__(Route)
    route._result, route._context, route._notes = result, context, notes
    return route


class CostOverflowError(WaygridError):
    """There is a route, but its cost is too large for a float."""


def too_dear() -> CostOverflowError:
    return CostOverflowError(
        f"the route costs more than a float can hold ({sys.float_info.max:g}): "
        "scale the costs down, and use wg.WALL for walls"
    )
