"""The server's copies of the maps that pages have open.

A page owns its map. If the copy here has been dropped, the page sends the map again.
"""

import secrets
import threading
from collections import OrderedDict

from starlette.exceptions import HTTPException

from ..grid import Grid
from ..moves import Moves

MAX_SIDE = 4096
MAX_MAPS = 64
MAX_TOTAL_CELLS = 2 * MAX_SIDE**2


class Store:
    """Drops the maps that were used longest ago."""

    def __init__(self) -> None:
        self._grids: OrderedDict[str, Grid] = OrderedDict()
        self._lock = threading.Lock()

    def add(self, grid: Grid) -> str:
        key = secrets.token_urlsafe(12)
        with self._lock:
            self._grids[key] = grid
            while len(self._grids) > MAX_MAPS or self._cells() > MAX_TOTAL_CELLS:
                self._grids.popitem(last=False)
        return key

    def get(self, key: str, moves: Moves | None = None) -> Grid:
        with self._lock:
            if key not in self._grids:
                raise HTTPException(404, "The server no longer has this map.")
            self._grids.move_to_end(key)
            if moves is not None and moves != self._grids[key].moves:
                self._grids[key] = Grid.from_costs(self._grids[key].costs, moves=moves)
            return self._grids[key]

    def _cells(self) -> int:
        return sum(grid.width * grid.height for grid in self._grids.values())
