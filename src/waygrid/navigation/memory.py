"""The walker's belief about the map: what it has seen, and an assumed cost for the rest.

Planning as if unseen cells were open, and planning again when that proves wrong, is the free-space
assumption of robot navigation.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _grid_access
from .._grid_access import AnyGrid, Follower, editor_of, set_costs
from .._inputs.costs import WALL
from .snapshot import Snapshot

# In `seen_at`: a wall that was seen, and is now assumed to have gone.
_FORGOTTEN = -1


class Memory:
    """With everything in view it keeps nothing, and the belief is the world's own grid.

    Under fog, this is the only code that reads the world's grid. It reads the cells in view, and
    one fact about the rest: whether the map has any link.

    Attributes:
        grid: The map to plan on.
        seen_at: The tick at which each cell was last in view, 0 for never. None with no fog.
        discoveries: On how many ticks a cell came into view for the first time.
        unknown_cost: What an unseen cell is assumed to cost.
    """

    def __init__(self, snapshot: Snapshot[Any], unknown_cost: float) -> None:
        self.grid = self._world = snapshot.grid
        self.seen_at: NDArray[np.int32] | None = None
        self.discoveries = 0
        self.unknown_cost = unknown_cost
        self._tick = 1
        self._whole_at: Follower | None = None  # when all was last in view

    def fits(self, grid: AnyGrid) -> bool:
        """Whether the grid can be the same level: it has the same size, moves and heights."""
        own = self.grid
        if own is grid:
            return True
        ours, theirs = _grid_access.elevation_of(own), _grid_access.elevation_of(grid)
        if ours is not theirs and (ours and ours.fingerprint) != (theirs and theirs.fingerprint):
            return False
        if own._volume != grid._volume:
            return False
        return (own.width, own.height, own.moves) == (grid.width, grid.height, grid.moves)

    def update(self, snapshot: Snapshot[Any]) -> None:
        """Take in what the snapshot shows."""
        world = self._world = snapshot.grid
        cells = snapshot._in_view
        if cells is None:
            self.grid, self.seen_at, self._whole_at = world, None, Follower(editor_of(world))
            return
        if self.seen_at is None:
            self.seen_at = self._begin_belief()
        self._tick += 1
        self.discoveries += not self.seen_at[cells].all()
        self.seen_at[cells] = self._tick
        _grid_access.copy_cells(world, self.grid, cells)

    def in_view(self, cell: int) -> bool:
        """Whether the latest snapshot showed the cell."""
        return self.seen_at is None or bool(self.seen_at[cell] == self._tick)

    def may_hide_links(self) -> bool:
        """Whether an unseen cell could be the start of a link."""
        if self.seen_at is None:
            return False
        return any(
            _grid_access.passages(grid, None, links=True) for grid in (self.grid, self._world)
        )

    def forget_walls(self, helps: Callable[[], bool]) -> None:
        """Assume that the walls and blocks out of view have gone, but only if that `helps`."""
        if self.seen_at is None:
            return
        old = np.flatnonzero((self.seen_at > 0) & (self.seen_at < self._tick)).astype(np.uint32)
        walls = old[self.grid.costs.ravel()[old] == WALL]
        blocks, ticks = _grid_access.passages(self.grid, old, links=False), self.seen_at[walls]
        if not (len(walls) or blocks):
            return
        ground = 1 if self.unknown_cost == WALL else self.unknown_cost
        set_costs(self.grid, walls, np.full(len(walls), ground))
        _grid_access.replace_passages(self.grid, old, {}, links=False)
        self.seen_at[walls] = _FORGOTTEN
        if not helps():
            set_costs(self.grid, walls, np.full(len(walls), WALL))
            _grid_access.replace_passages(self.grid, old, blocks, links=False)
            self.seen_at[walls] = ticks

    def __getstate__(self) -> dict[str, Any]:
        """The world is left out, as the next snapshot brings it. A follower cannot be saved, so
        a number takes its place."""
        state = {name: value for name, value in vars(self).items() if name != "_world"}
        return state | {"_whole_at": self._whole_at and 0}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _world=state["grid"])
        if self._whole_at is not None:
            self._whole_at = Follower(editor_of(self.grid))

    def _begin_belief(self) -> NDArray[np.int32]:
        """Start a grid of our own, from the map as it was when all was last in view."""
        world = self.grid
        before = self._whole_at.copy().catch_up(editor_of(world))[1] if self._whole_at else None
        if before is None:
            blank = np.broadcast_to(self.unknown_cost, (world.height, world.width))
            self.grid = _grid_access.on_same_ground(world, blank)  # heights need no exploring
        else:
            self.grid = _grid_access.separate_copy(world)
            set_costs(self.grid, np.array([*before], np.uint32), np.array([*before.values()]))
        return np.full(world.width * world.height, before is not None, np.int32)
