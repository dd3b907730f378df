"""The server's copies of the maps that pages have open.

A page owns its map. If the copy here has been dropped, the page sends the map again.
"""

import secrets
import threading
from collections import OrderedDict

import numpy as np
from starlette.exceptions import HTTPException

from .._core import survey
from ..cells import Cell, cell_at
from ..grid import Grid
from ..moves import Moves
from ..passages import Pair
from . import traits, wire
from .walking import Walk

MAX_SIDE = wire.MAX_SIDE
MAX_MAPS = 64
MAX_TOTAL_CELLS = 2 * MAX_SIDE**2
MAX_TOTAL_PASSAGES = 4 * traits.MAX_PASSAGES


def forgotten() -> HTTPException:
    return HTTPException(404, "The server no longer has this map.")


class Copy:
    """A map, and the one walk on it. They are dropped together."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.walk: Walk | None = None
        self.lock = threading.Lock()  # for edits and for the walk
        self._link_count, self._block_count = len(grid.links), len(grid.blocks)

    @property
    def passages(self) -> int:
        return self._link_count + self._block_count

    @property
    def cells(self) -> int:
        """Under fog, a navigator keeps a map of its own."""
        fogged = self.walk is not None and self.walk.sight is not None
        return self.grid.width * self.grid.height * (1 + fogged)

    def edit(self, costs: dict[Cell, float], links: dict[Pair, float], moves: Moves) -> None:
        """`links` take the place of those that leave the edited cells. All or nothing."""
        width = self.grid.width
        edited = np.array([wire.index(cell, width) for cell in costs], np.uint32)
        before = {
            (cell_at(a, width), cell_at(b, width)): cost
            for (a, b), cost in survey.passages(self.grid._board.terrain, True, edited).items()
        }
        link_count = self._link_count - len(before) + len(links)
        traits.check_passages(link_count, "links")
        if moves != self.grid.moves:
            self.grid, self.walk = traits.changed(self.grid, moves=moves), None
        for cell, cost in costs.items():
            self.grid[cell] = cost
        for pair in before.keys() - links.keys():
            self.grid.unlink(*pair, both_ways=False)
        for pair, cost in links.items() - before.items():
            self.grid.link(*pair, cost, both_ways=False)
        self._link_count = link_count


class Store:
    """Drops the maps that were used longest ago."""

    def __init__(self) -> None:
        self._copies: OrderedDict[str, Copy] = OrderedDict()
        self._lock = threading.Lock()

    def add(self, grid: Grid) -> str:
        key, copy = secrets.token_urlsafe(12), Copy(grid)
        with self._lock:
            self._copies[key] = copy
        self.trim()
        return key

    def get(self, key: str) -> Copy:
        with self._lock:
            if key not in self._copies:
                raise forgotten()
            self._copies.move_to_end(key)
            return self._copies[key]

    def trim(self) -> None:
        with self._lock:
            while self._is_over():
                self._copies.popitem(last=False)

    def _is_over(self) -> bool:
        copies = self._copies.values()
        return (
            len(copies) > MAX_MAPS
            or sum(copy.cells for copy in copies) > MAX_TOTAL_CELLS
            or sum(copy.passages for copy in copies) > MAX_TOTAL_PASSAGES
        )
