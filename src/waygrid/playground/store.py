"""A cache of the maps that pages have open, so that a question need not carry its map.

Nothing is kept safe here. A page owns its map, and sends it again if the copy has been dropped.
"""

import secrets
import threading
from collections import OrderedDict

import numpy as np
from starlette.exceptions import HTTPException

from .. import Grid, Moves
from .._grid_access import Passages, passages, replace_passages
from . import metadata, wire
from .flocks import Flocks
from .walking import Walk
from .wire import Cell

MAX_MAPS = 64
MAX_TOTAL_CELLS = 2 * wire.MAX_SIDE**2
MAX_TOTAL_PASSAGES = 4 * metadata.MAX_PASSAGES


def forgotten() -> HTTPException:
    return HTTPException(404, "The server no longer has this map.")


class Copy:
    """A map, with the one walk and the one crowd on it. They are dropped together."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.walk: Walk | None = None
        self.flocks: Flocks | None = None
        self.lock = threading.Lock()  # for edits, the walk and the crowd
        self._link_count, self._block_count = len(grid.links), len(grid.blocks)

    @property
    def passages(self) -> int:
        return self._link_count + self._block_count

    @property
    def cells(self) -> int:
        """Under fog, a navigator keeps a map of its own, and a crowd has tables as large.
        Heights count as another."""
        fogged = self.walk is not None and self.walk.sight is not None
        extras = (fogged or self.flocks is not None) + (self.grid.heights is not None)
        return self.grid.width * self.grid.height * (1 + extras)

    def edit(self, costs: dict[Cell, float], links: Passages, moves: Moves) -> None:
        """`links` take the place of those that leave the edited cells. All or nothing."""
        cells = np.array([wire.index(cell, self.grid.width) for cell in costs], np.uint32)
        link_count = self._link_count - len(passages(self.grid, cells, links=True)) + len(links)
        metadata.check_passages(link_count, "portals")
        if moves != self.grid.moves:
            self.grid = metadata.remade(self.grid, moves=moves)
            self.walk = self.flocks = None
        if self.flocks is not None:
            self.flocks.field_to.cache_clear()
        for cell, cost in costs.items():
            self.grid[cell] = cost
        replace_passages(self.grid, cells, links, links=True)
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
