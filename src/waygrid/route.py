"""The answer to a search."""

from __future__ import annotations

import math
from enum import Enum
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import lattice
from .cells import Cell, as_list
from .origin import NOWHERE, Origin

if TYPE_CHECKING:
    from .placement import Placement

_COORDINATE = np.dtype(np.int32)


class Status(Enum):
    """How a search ended."""

    FOUND = "FOUND"
    PARTIAL = "PARTIAL"  # the route stops short of the goal
    UNREACHABLE = "UNREACHABLE"
    START_BLOCKED = "START_BLOCKED"
    GOAL_BLOCKED = "GOAL_BLOCKED"
    LIMIT = "LIMIT"  # max_cost or max_expanded stopped it, so a route may still exist


_FOUND = Status.FOUND  # looking up an enum's member is slow


class Notes(NamedTuple):
    """What the options of its question leave on a route."""

    snapped: tuple[tuple[Cell, Cell], ...] = ()
    stops: tuple[int, ...] = ()  # places in the walk
    avoided: bytes = b""  # uint32 indices


NO_NOTES = Notes()


class Route:
    """An immutable result that owns its memory. It is true only if its status is FOUND."""

    # Read-only properties over slots are several times quicker to make than a frozen class.
    __slots__ = (
        "_algorithm",
        "_cells",
        "_cost",
        "_expanded",
        "_notes",
        "_origin",
        "_running",
        "_status",
        "_version",
        "_walk",
    )

    def __init__(
        self,
        status: Status,
        algorithm: str,
        expanded: int,
        walk: bytes = b"",
        running_costs: bytes = b"",
        cost: float = math.inf,
        origin: Origin = NOWHERE,
        version: int = 0,
        notes: Notes = NO_NOTES,
    ) -> None:
        self._status = status
        self._algorithm = algorithm
        self._expanded = expanded
        self._walk = walk
        self._running = running_costs
        self._cost = cost
        self._origin = origin
        self._version = version
        self._notes = notes
        self._cells: list[Cell] | None = None

    @property
    def status(self) -> Status:
        return self._status

    @property
    def algorithm(self) -> str:
        """The algorithm that ran; for "auto", the one that it picked."""
        return self._algorithm

    @property
    def expanded(self) -> int:
        """How many cells were taken from the frontier, the goal included."""
        return self._expanded

    @property
    def cost(self) -> float:
        """The price of all the steps; infinity if there is no route."""
        return self._cost

    @property
    def steps(self) -> int:
        return max(len(self._walk) // 8 - 1, 0)

    @property
    def array(self) -> NDArray[np.int32]:
        """The cells as a read-only n x 2 array of x and y."""
        return np.ndarray((len(self._walk) // 8, 2), _COORDINATE, self._walk)

    @property
    def cells(self) -> list[Cell]:
        """A new list of the cells, both ends included; empty if there is no route."""
        if self._cells is None:
            self._cells = as_list(self.array)
        return self._cells.copy()

    @property
    def running_costs(self) -> list[float]:
        """The cost so far at each cell, from 0 at the start."""
        costs: list[float] = np.frombuffer(self._running).tolist()
        return costs

    @property
    def waypoints(self) -> list[Cell]:
        """The ends, and the cells at which the route turns."""
        array = self.array
        keep = np.ones(len(array), np.bool_)
        keep[1:-1] = np.diff(lattice.spots(self._origin.moves, *array.T), n=2).any(axis=0)
        return as_list(array[keep])

    @property
    def snapped(self) -> dict[Cell, Cell]:
        """For each start, stop or goal that `snap` moved, the cell that took its place."""
        return dict(self._notes.snapped)

    @property
    def placement(self) -> Placement | None:
        return self._origin.placement

    @property
    def points(self) -> list[tuple[float, float]]:
        """The centres of the cells, in the map's world coordinates."""
        return self._origin.to_world(self.array)

    def __bool__(self) -> bool:
        return self._status is _FOUND

    def __eq__(self, other: object) -> bool:
        """Routes are equal if they are the same answer, however much work each took."""
        return self._answer() == other._answer() if isinstance(other, Route) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._answer())

    def __reduce__(self) -> tuple[object, ...]:
        work = (self._algorithm, self._expanded)
        steps = (self._walk, self._running, self._cost)
        return Route, (self._status, *work, *steps, self._origin, 0, self._notes)

    def _repr_png_(self) -> bytes:
        from .render.picture import png_for_notebook

        return png_for_notebook(self)

    def __repr__(self) -> str:
        found = f", {self.steps} steps, cost {self._cost:g}" if self._walk else ""
        return f"<Route {self._status.name}{found}>"

    def _answer(self) -> tuple[Status, bytes, bytes]:
        return self._status, self._walk, self._running

    def _grid(self) -> Any:
        return self._origin.grid_at(self._version)
