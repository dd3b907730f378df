"""A cache of the maps that pages have open, so that a question need not carry its map.

Nothing is kept safe here. A page owns its map, and sends it again if the copy has been dropped.
"""

import secrets
import threading
from collections import OrderedDict, defaultdict

from starlette.exceptions import HTTPException

from .. import Grid, Moves
from . import metadata, wire
from .flocks import Flocks
from .walking import Walk
from .wire import Cell, Pair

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
        links = grid.links
        self._link_count, self._block_count = len(links), len(grid.blocks)
        # Links by the cell that they leave, so that an edit does not have to list them all.
        self._leaving: defaultdict[Cell, dict[Pair, float]] = defaultdict(dict)
        for pair, cost in links.items():
            self._leaving[pair[0]][pair] = cost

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

    def edit(self, costs: dict[Cell, float], links: dict[Pair, float], moves: Moves) -> None:
        """`links` take the place of those that leave the edited cells. All or nothing."""
        before = {
            pair: cost for cell in costs for pair, cost in self._leaving.get(cell, {}).items()
        }
        link_count = self._link_count - len(before) + len(links)
        metadata.check_passages(link_count, "portals")
        if moves != (old := self.grid).moves:
            kept = old.placement, old.links, old.blocks, metadata.slopes_of(old)
            self.grid = metadata.assemble(old.costs, moves, *kept)
            self.walk = self.flocks = None
        if self.flocks is not None:
            self.flocks.note_edit()
        for cell, cost in costs.items():
            self.grid[cell] = cost
        for pair in before.keys() - links.keys():
            self.grid.unlink(*pair, both_ways=False)
            del self._leaving[pair[0]][pair]
        for pair, cost in links.items() - before.items():
            self.grid.link(*pair, cost, both_ways=False)
            self._leaving[pair[0]][pair] = cost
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
