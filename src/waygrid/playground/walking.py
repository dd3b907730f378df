"""Runs the navigator behind a page's walker.

The page plays the world and takes the steps. It asks for a batch of ticks at a time, so that a
fast walk does not wait for a request at each step.
"""

import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import WALL, Grid, Navigator, Route, Snapshot, WaygridError
from ..navigation.simulated import snapshot_within
from . import metadata, wire
from .answers import status_name
from .wire import Cell

MAX_SIGHT = 20
MAX_TICKS = 128
_BATCH_SECONDS = 0.03  # a batch with many replans is cut short, so that the walker keeps moving
_BYTES_PER_MEMORY = 12  # a float64 cost and an int32 cell


class Walk:
    """One walker's navigator. `sight` is a radius, or None for no fog."""

    def __init__(self, grid: Grid, algorithm: Any, sight: object) -> None:
        self.sight = None if sight is None else wire.read_whole(sight, "sight", 1, MAX_SIGHT)
        self._grid, self._algorithm = grid, algorithm
        self._navigator = Navigator([], algorithm=algorithm)
        self._sent: Route | None = None
        self._walls: set[int] = set()  # those that the page shows as remembered

    @property
    def known(self) -> Grid:
        """The map as the walker believes it to be, once it has looked round."""
        assert self._navigator.known is not None
        return self._navigator.known

    def recall(self, here: Cell, fields: wire.Fields, memory: bytes) -> None:
        """Show the navigator what the page's walker has seen: float64 costs, then int32 cells."""
        grid, count = self._grid, len(memory) // _BYTES_PER_MEMORY
        if not memory:
            return
        cells = np.frombuffer(memory, "<u4", count, 8 * count)
        if len(memory) % _BYTES_PER_MEMORY or cells.max() >= grid.width * grid.height:
            raise WaygridError("a memory must be float64 costs, then as many cells of the map")
        costs, seen = np.ones((grid.height, grid.width)), np.zeros(grid.costs.shape, np.bool_)
        costs.flat[cells], seen.flat[cells] = np.frombuffer(memory, "<f8", count), True
        remembered = metadata.remade(grid, costs=costs, links=metadata.read_links(fields, grid))
        self._stand(Snapshot(remembered, here, seen))
        self._walls = set(cells[costs.flat[cells] == WALL].tolist())

    def preview(self, here: Cell, goal: Cell) -> Route:
        """The route that the walker would set out on, from what it knows."""
        return self._stand(self._observe(here)).route(here, goal, algorithm=self._algorithm)

    def decline(self, here: Cell, goal: Cell) -> bytes | None:
        """Under fog, a single tick that says why not, if the walker knows of no route.

        The navigator would go and look for a gap in the walls that it remembers. The preview
        has said that there is no route, and a pick has to agree with its preview.
        """
        if self.sight is None or (route := self.preview(here, goal)):
            return None
        status = status_name(self.known, route.status, here, goal)
        return wire.pack(ticks=[{"status": status, "next": None}])

    def advance(self, here: Cell, goal: Cell, most: int, new_plan: bool) -> bytes:
        """Up to `most` ticks. In each, the walker looks round and is given one confirmed step."""
        if new_plan:
            self._navigator.goal = []  # so that even the same goal gets a new plan
        self._navigator.goal = goal
        ticks: list[wire.Fields] = []
        arrays: wire.Fields = {}
        deadline = time.monotonic() + _BATCH_SECONDS
        for number in range(most):
            step, fields, columns = self._tick(here, goal)
            ticks.append(fields)
            arrays |= {f"{name} {number}": column for name, column in columns.items()}
            if step is None or time.monotonic() > deadline:
                break
            here = step
        return wire.pack(ticks=ticks, **arrays)

    def _tick(self, here: Cell, goal: Cell) -> tuple[Cell | None, wire.Fields, wire.Fields]:
        grid, navigator, snapshot = self._grid, self._navigator, self._observe(here)
        view = None if snapshot.visible is None else np.flatnonzero(snapshot.visible)
        arrays: wire.Fields = {}
        if view is not None:
            arrays = {"view": view.astype(np.int32), "costs": grid.costs.ravel()[view]}
        try:
            step = navigator.next_step(snapshot)
        except WaygridError as error:  # the steps before this one still stand
            return None, {"status": "REFUSED", "refusal": str(error), "next": None}, arrays
        status = status_name(self.known, navigator.status, here, goal)
        fields: wire.Fields = {"status": status, "next": None}
        if step is not None:
            fields |= {"next": wire.index(step, grid.width), "price": grid.cost_of([here, step])}
        route = navigator.route
        if route is not self._sent and route:
            fields |= {"planCost": route.cost, "algorithm": route.algorithm}
            arrays["plan"] = wire.indices(route.array, grid.width)
        if view is not None:
            self._walls.difference_update(view.tolist())
            if route is not self._sent:
                arrays["doubted"] = self._doubted().astype(np.int32)
            self._walls.update(view[arrays["costs"] == WALL].tolist())
        self._sent = route
        return step, fields, arrays

    def _doubted(self) -> NDArray[np.uint32]:
        """With no way left, a navigator stops believing in the walls that it only remembers."""
        known, walls = self.known, np.fromiter(self._walls, np.uint32)
        doubted: NDArray[np.uint32] = walls[known.costs.ravel()[walls] != WALL]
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
        return self.known
