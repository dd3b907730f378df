"""What a walker believes the map to be: what it has seen, and a guess for the rest."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from .._core import survey
from ..cells import cell_at
from ..costs import WALL
from ..goals import Indices
from ..grid import Grid
from ..passages import REMOVE
from .snapshot import Snapshot

_FEW_EDITS = 512


class Memory:
    """With all in view it keeps nothing, and the belief is the world's own grid.

    Under fog, this is the only code that reads that grid, and it reads only cells in view.
    """

    def __init__(self, snapshot: Snapshot, unknown_cost: float) -> None:
        self.grid = snapshot.grid
        self.seen_at: NDArray[np.int32] | None = None  # for each cell, a tick; 0 if never
        self.discoveries = 0  # ticks at which a cell came into view for the first time
        self.unknown_cost = unknown_cost
        self._tick = 1
        self._whole_at: int | None = None  # the grid's edit count when all was last in view

    def fits(self, grid: Grid) -> bool:
        own = self.grid
        return own is grid or (own.width, own.height, own.moves) == (
            grid.width,
            grid.height,
            grid.moves,
        )

    def absorb(self, snapshot: Snapshot) -> None:
        world, cells = snapshot.grid, snapshot._in_view
        if cells is None:
            self.grid, self.seen_at, self._whole_at = world, None, world._board.edit_count
            return
        if self.seen_at is None:
            self.seen_at = self._begin()
        self._tick += 1
        self.discoveries += not self.seen_at[cells].all()
        self.seen_at[cells] = self._tick
        self._write(cells, world.costs.ravel()[cells])
        if world._board.terrain.has_passages or self.grid._board.terrain.has_passages:
            for links in (True, False):
                self._write_passages(
                    links, cells, survey.passages(world._board.terrain, links, cells)
                )

    def in_view(self, cell: int) -> bool:
        return self.seen_at is None or bool(self.seen_at[cell] == self._tick)

    def doubt(self, helps: Callable[[], bool]) -> None:
        """Suppose that the walls and blocks which are out of view have gone, if that `helps`."""
        if self.seen_at is None:
            return
        old = np.flatnonzero((self.seen_at > 0) & (self.seen_at < self._tick)).astype(np.uint32)
        walls = old[self.grid.costs.ravel()[old] == WALL]
        blocks, ticks = survey.passages(self.grid._board.terrain, False, old), self.seen_at[walls]
        if not (len(walls) or blocks):
            return
        ground = 1 if self.unknown_cost == WALL else self.unknown_cost
        self._write(walls, np.full(len(walls), ground))
        self._write_passages(False, old, {})
        self.seen_at[walls] = -1  # worth a look, but no discovery
        if not helps():
            self._write(walls, np.full(len(walls), WALL))
            self._write_passages(False, old, blocks)
            self.seen_at[walls] = ticks

    def _begin(self) -> NDArray[np.int32]:
        """Start a belief of our own, from the map as it was when all was last in view."""
        world = self.grid
        before = None if self._whole_at is None else world._board.costs_before(self._whole_at)
        if before is None:
            blank = np.broadcast_to(self.unknown_cost, (world.height, world.width))
            self.grid = Grid.from_costs(blank, moves=world.moves, placement=world.placement)
        else:
            self.grid = world.copy()
            self._write(np.array(list(before), np.uint32), np.array(list(before.values())))
        return np.full(world.width * world.height, before is not None, np.int32)

    def _write(self, cells: Indices, costs: NDArray[np.float64]) -> None:
        grid = self.grid
        changed = grid.costs.ravel()[cells] != costs
        cells, costs = cells[changed], costs[changed]
        if len(cells) > _FEW_EDITS + grid.width * grid.height // 32:
            whole = grid[:, :]
            whole.flat[cells] = costs
            grid[:, :] = whole
        else:
            for cell, cost in zip(cells.tolist(), costs.tolist(), strict=True):
                grid._board.set_cell(*cell_at(cell, grid.width), cost)

    def _write_passages(
        self, links: bool, cells: Indices, now: dict[tuple[int, int], float]
    ) -> None:
        board = self.grid._board
        known = survey.passages(board.terrain, links, cells)
        for pair, cost in (dict.fromkeys(known, REMOVE) | now).items():
            if known.get(pair) != cost:
                board.set_passage(links, *pair, cost, False)
