"""`Step`, the record of one trip round the search loop, for those who watch a search."""

from dataclasses import dataclass, field
from typing import Generic

from ._inputs.cells import AnyCell, CellT


class FrontierLog:
    """The frontier at one moment, and how each later trip changed it."""

    def __init__(self, frontier: dict[AnyCell, float]) -> None:
        self._first = frontier
        self._trips: list[tuple[AnyCell, dict[AnyCell, float]]] = []
        self._last_read = (0, frontier)

    def __len__(self) -> int:
        return len(self._trips)

    @property
    def is_full(self) -> bool:
        """Whether a fresh log would now pay for itself, in memory and in time to replay."""
        return len(self._trips) > len(self._first) + 64

    def record(self, expanded: AnyCell, added: dict[AnyCell, float]) -> None:
        self._trips.append((expanded, added.copy()))

    def after(self, trips: int) -> dict[AnyCell, float]:
        done, known = self._last_read
        if done > trips:
            done, known = 0, self._first
        frontier = known.copy()
        for expanded, added in self._trips[done:trips]:
            del frontier[expanded]
            frontier.update(added)  # a cell whose cost changes keeps its place
        self._last_read = (trips, frontier)
        return frontier.copy()


@dataclass(frozen=True, slots=True)
class Step(Generic[CellT]):
    """One trip round the search loop: a cell was expanded, and its successors were looked at.

    Attributes:
        cell: The cell that was taken from the frontier and expanded.
        cost: Its cost from the start.
        added: The new cost of each successor that joined the frontier, or got a better way
            there. Under jump point search, the successors are the ends of jumps.
        skipped: The reason for each of the others: "wall", "corner", "blocked", "already
            cheaper", "already as cheap", "over max_cost" or, in a search that does not compare
            costs, "already reached".
        estimates: The heuristic at the cell, and at each cell that was added. It is a cost under
            "astar", "jps" and "jpsw" and a distance under "greedy". Otherwise there is none.
    """

    cell: CellT
    cost: float
    added: dict[CellT, float]
    skipped: dict[CellT, str]
    estimates: dict[CellT, float]
    _log: FrontierLog = field(repr=False, compare=False)
    _trips: int = field(repr=False, compare=False)

    @property
    def frontier(self) -> dict[CellT, float]:
        """The cost of each cell that was on the frontier after this trip, in the order in which
        they joined it. It is worked out when it is read, at any later time."""
        return self._log.after(self._trips)
