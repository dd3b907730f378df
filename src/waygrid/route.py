"""The answer to a search."""

import math
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from .cells import Cell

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


class Route:
    """An immutable result that owns its memory. It is true only if its status is FOUND."""

    # Read-only properties over slots are several times quicker to make than a frozen class.
    __slots__ = ("_algorithm", "_cells", "_cost", "_expanded", "_running", "_status", "_walk")

    def __init__(
        self,
        status: Status,
        algorithm: str,
        expanded: int,
        walk: bytes = b"",
        running_costs: bytes = b"",
        cost: float = math.inf,
    ) -> None:
        self._status = status
        self._algorithm = algorithm
        self._expanded = expanded
        self._walk = walk
        self._running = running_costs
        self._cost = cost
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
            self._cells = _as_list(self.array)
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
        keep[1:-1] = np.diff(array, n=2, axis=0).any(axis=1)
        return _as_list(array[keep])

    def __bool__(self) -> bool:
        return self._status is _FOUND

    def __eq__(self, other: object) -> bool:
        """Routes are equal if they are the same answer, however much work each took."""
        return self._answer() == other._answer() if isinstance(other, Route) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._answer())

    def __reduce__(self) -> tuple[object, ...]:
        work = (self._algorithm, self._expanded)
        return Route, (self._status, *work, self._walk, self._running, self._cost)

    def __repr__(self) -> str:
        found = f", {self.steps} steps, cost {self._cost:g}" if self._walk else ""
        return f"<Route {self._status.name}{found}>"

    def _answer(self) -> tuple[Status, bytes, bytes]:
        return self._status, self._walk, self._running


def _as_list(array: NDArray[np.int32]) -> list[Cell]:
    return list(zip(array[:, 0].tolist(), array[:, 1].tolist(), strict=True))
