"""The navigator behind a page's walker. The page plays the world, and takes the steps."""

import time

import numpy as np

from ..algorithms import Algorithm
from ..cells import Cell
from ..costs import WALL
from ..errors import WaygridError, quote
from ..goals import Indices
from ..grid import Grid
from ..navigation import Navigator, Snapshot
from ..navigation.simulated import snapshot_within
from ..route import Route
from ..scalars import finite_amount
from . import traits, wire

MAX_SIGHT = 20
MAX_TICKS = 128
_BATCH_SECONDS = 0.03  # a batch with many replans is cut short, so that the walker keeps moving

Tick = tuple[wire.Fields, wire.Arrays]


class Walk:
    """`sight` is a radius, or None for no fog."""

    def __init__(self, grid: Grid, algorithm: Algorithm, sight: object) -> None:
        self.sight = None if sight is None else finite_amount(sight, "sight")
        if self.sight is not None and self.sight > MAX_SIGHT:
            raise WaygridError(f"sight must be at most {MAX_SIGHT}, not {quote(sight)}")
        self._grid, self._algorithm = grid, algorithm
        self._navigator = Navigator([], algorithm=algorithm)
        self._sent: Route | None = None
        self._walls: set[int] = set()  # those that the page shows as remembered

    def recall(self, here: Cell, fields: wire.Fields, memory: bytes) -> None:
        """Show the navigator what the page's walker has seen: float64 costs, then int32 cells."""
        grid, count = self._grid, len(memory) // 12
        if not memory:
            return
        cells = np.frombuffer(memory, "<u4", count, 8 * count)
        if len(memory) % 12 or cells.max() >= grid.width * grid.height:
            raise WaygridError("a memory must be float64 costs, then as many cells of the map")
        costs, seen = np.ones((grid.height, grid.width)), np.zeros(grid.costs.shape, np.bool_)
        costs.flat[cells], seen.flat[cells] = np.frombuffer(memory, "<f8", count), True
        remembered = traits.changed(grid, costs=costs, links=traits.read_links(fields, grid))
        self._stand(Snapshot(remembered, here, seen))
        self._walls = set(cells[costs.flat[cells] == WALL].tolist())

    def guess(self, here: Cell, goal: Cell) -> Route:
        """The route that the walker would set out on, from what it knows."""
        return self._stand(self._observe(here)).route(here, goal, algorithm=self._algorithm)

    def advance(self, here: Cell, goal: Cell, most: int, setting_out: bool) -> bytes:
        """Up to `most` ticks. In each, the walker looks round and is given one confirmed step."""
        if setting_out:
            self._navigator.goal = []  # so that even the same goal gets a new plan
        self._navigator.goal = goal
        ticks: list[wire.Fields] = []
        arrays: wire.Arrays = {}
        deadline = time.monotonic() + _BATCH_SECONDS
        for number in range(min(most, MAX_TICKS)):
            step, (fields, columns) = self._tick(here)
            ticks.append(fields)
            arrays |= {f"{name} {number}": column for name, column in columns.items()}
            if step is None or time.monotonic() > deadline:
                break
            here = step
        return wire.pack({"ticks": ticks}, arrays)

    def _tick(self, here: Cell) -> tuple[Cell | None, Tick]:
        grid, navigator, snapshot = self._grid, self._navigator, self._observe(here)
        view = snapshot._in_view
        arrays: wire.Arrays = {}
        if view is not None:
            arrays = {"view": view.astype(np.int32), "costs": grid.costs.ravel()[view]}
        try:
            step = navigator.next_step(snapshot)
        except WaygridError as error:  # the steps before this one still stand
            return None, ({"status": "REFUSED", "refusal": str(error), "next": None}, arrays)
        fields: wire.Fields = {"status": navigator.status.name, "next": None}
        if step is not None:
            fields |= {"next": wire.index(step, grid.width), "price": grid.cost_of([here, step])}
        route = navigator.route
        if route is not self._sent and route:
            fields["planCost"], arrays["plan"] = route.cost, wire.indices(route.array, grid.width)
        if view is not None:
            self._walls.difference_update(view.tolist())
            if route is not self._sent:
                arrays["doubted"] = self._doubted().astype(np.int32)
            self._walls.update(view[arrays["costs"] == WALL].tolist())
        self._sent = route
        return step, (fields, arrays)

    def _doubted(self) -> Indices:
        """With no way left, a navigator stops believing in the walls that it only remembers."""
        known, walls = self._navigator.known, np.fromiter(self._walls, np.uint32)
        assert known is not None
        doubted: Indices = walls[known.costs.ravel()[walls] != WALL]
        self._walls.difference_update(doubted.tolist())
        return doubted

    def _observe(self, here: Cell) -> Snapshot:
        if self.sight is None:
            return Snapshot(self._grid, here)
        return snapshot_within(self._grid, here, self.sight)

    def _stand(self, snapshot: Snapshot) -> Grid:
        """Take in a view and go nowhere. Returns all that is then known."""
        self._navigator.goal = snapshot.position
        self._navigator.next_step(snapshot)
        assert self._navigator.known is not None
        return self._navigator.known
