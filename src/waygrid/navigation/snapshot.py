"""What an observer knows at one moment."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ..cells import Cell, CellLike, as_cell
from ..errors import WaygridError, quote
from ..goals import Cells, Indices, as_indices
from ..grid import Grid
from ..moves import Moves
from .records import as_records, read_tiles


class Snapshot:
    """The map, the walker's cell, and which cells are in view: a `[y, x]` mask, a list of
    cells, or None for all. The walker's own cell always is.

    The grid is not copied. A navigator reads it as it is when `next_step` is called.
    """

    __slots__ = ("_grid", "_in_view", "_position", "_version")

    def __init__(self, grid: Grid, position: CellLike, visible: Cells | None = None) -> None:
        if not isinstance(grid, Grid):
            raise WaygridError(f"a snapshot needs a wg.Grid, not {quote(grid)}")
        terrain = grid._board.terrain
        self._grid, self._version = grid, terrain.version
        x, y = self._position = as_cell(position, terrain, "position")
        self._in_view: Indices | None = None
        if visible is not None:
            if isinstance(visible, np.ndarray) and visible.shape == (terrain.height, terrain.width):
                visible = visible.astype(np.bool_, copy=False)
            cells = as_indices(visible, terrain, "visible cell")
            self._in_view = np.union1d(cells, np.uint32(y * terrain.width + x))

    @classmethod
    def from_records(
        cls,
        records: Any,
        position: CellLike,
        *,
        dtype: DTypeLike | None = None,
        size: tuple[int, int] | None = None,
        costs: Mapping[Any, float] | None = None,
        terrain: str | None = "terrain",
        visible: str | None = "visible",
        cost: str | None = "cost",
        moves: int | Moves = 4,
    ) -> Self:
        """Copy a structured `[y, x]` array, or row-major bytes with a `dtype` and a `size` of
        (width, height).

        `terrain`, `visible` and `cost` name the fields; None says that there is none. A tile
        costs its own cost times what `costs` gives for its terrain. Hidden tiles are not read.
        """
        prices, in_view = read_tiles(
            as_records(records, dtype, size), costs, terrain, visible, cost
        )
        grid = Grid.from_costs(prices, moves=moves)
        x, y = as_cell(position, grid, "position")
        if in_view is not None and not in_view[y, x]:
            raise WaygridError(f"the walker is at {(x, y)}, but the records say that it is hidden")
        return cls(grid, (x, y), in_view)

    @property
    def grid(self) -> Grid:
        return self._grid

    @property
    def position(self) -> Cell:
        return self._position

    @property
    def version(self) -> int:
        """A number that differs after any edit of the grid."""
        return self._version

    @property
    def visible(self) -> NDArray[np.bool_] | None:
        """A new `[y, x]` mask, or None if all is in view."""
        if self._in_view is None:
            return None
        mask = np.zeros((self._grid.height, self._grid.width), np.bool_)
        mask.flat[self._in_view] = True
        return mask
