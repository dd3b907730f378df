"""One trip round the search loop, for those who want to watch."""

from dataclasses import dataclass, field

from .cells import Cell


class FrontierLog:
    """The frontier at one moment, and how each later trip changed it."""

    def __init__(self, frontier: dict[Cell, float]) -> None:
        self._first = frontier
        self._trips: list[tuple[Cell, dict[Cell, float]]] = []
        self._last_read = (0, frontier)

    def __len__(self) -> int:
        return len(self._trips)

    @property
    def is_full(self) -> bool:
        """Whether a fresh log would now pay for itself, in memory and in time to replay."""
        return len(self._trips) > len(self._first) + 64

    def record(self, taken: Cell, added: dict[Cell, float]) -> None:
        self._trips.append((taken, added.copy()))

    def after(self, trips: int) -> dict[Cell, float]:
        done, known = self._last_read
        if done > trips:
            done, known = 0, self._first
        frontier = known.copy()
        for taken, added in self._trips[done:trips]:
            del frontier[taken]
            frontier.update(added)  # a cell whose cost changes keeps its place
        self._last_read = (trips, frontier)
        return frontier.copy()


@dataclass(frozen=True, slots=True)
class Step:
    """A search took `cell`, at `cost` so far, and looked at its neighbours.

    `added` gives the cost of each that joined the frontier, or got a better way there.
    `skipped` gives the reason for each of the others. `estimates` gives what is guessed to
    be left from the cell and from each that was added, in a search that guesses.
    """

    cell: Cell
    cost: float
    added: dict[Cell, float]
    skipped: dict[Cell, str]
    estimates: dict[Cell, float]
    _log: FrontierLog = field(repr=False, compare=False)
    _trips: int = field(repr=False, compare=False)

    @property
    def frontier(self) -> dict[Cell, float]:
        """The cost of each cell that waited after this trip, in order of arrival."""
        return self._log.after(self._trips)
