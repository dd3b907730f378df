"""What a walker can observe on one tick: the map, its own cell, and which cells are in view."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Generic, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .. import _grid_access
from .._grid_access import AnyGrid, GridT
from .._inputs.cell_sets import Cells, Indices, as_indices
from .._inputs.cells import CellLike, CellT, as_cell, index_of
from ..base_grid import BaseGrid
from ..errors import WaygridError, quote
from ..grid import Grid
from ..moves import Moves
from .records import as_records, read_tiles


def refuse_fog_in_3d(grid: AnyGrid, name: str, value: object) -> None:
    if grid._volume is not None:
        raise WaygridError(
            f"there is no fog on a Grid3D, where a navigator sees the whole map: {name} must be "
            f"None, not {quote(value)}"
        )


class Snapshot(Generic[GridT]):
    """One observation of the world, to give to `Navigator.next_step`.

    Args:
        grid: The map. It is not copied: a navigator reads it as it is when `next_step` is called.
        position: The walker's cell.
        visible: The cells in view, as a `[y, x]` mask or a list; None for all. The walker's own
            cell is always in view. On a `Grid3D` it must be None.

    Example:
        >>> import waygrid as wg
        >>> wg.Snapshot(wg.Grid.from_text("..."), (0, 0), visible=[(1, 0)]).visible.tolist()
        [[True, True, False]]
    """

    __slots__ = ("_grid", "_in_view", "_position", "_version")

    def __init__(self, grid: GridT, position: CellLike, visible: Cells | None = None) -> None:
        if not isinstance(grid, BaseGrid):
            raise WaygridError(f"a snapshot needs a wg.Grid or a wg.Grid3D, not {quote(grid)}")
        self._grid = grid
        self._position, self._version = _grid_access.position_and_version(grid, position)
        self._in_view: Indices | None = None
        if visible is not None:
            refuse_fog_in_3d(grid, "visible", visible)
            if isinstance(visible, np.ndarray) and visible.shape == (grid.height, grid.width):
                visible = visible.astype(np.bool_, copy=False)
            cells = as_indices(visible, grid, "visible cell")
            self._in_view = np.union1d(cells, np.uint32(index_of(self._position, grid)))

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
        """Copy a map in which each tile is one record, as a game may keep it.

        A tile costs its own cost times what `costs` gives for its terrain. Hidden tiles are not
        read. For `terrain`, `visible` and `cost`, None says that there is no such field.

        Args:
            records: A structured `[y, x]` array, or row-major bytes.
            position: The walker's cell, which must be in view.
            dtype: For bytes, the fields of a record, as `[(name, type), ...]`.
            size: For bytes, the map's width and height.
            costs: The cost of each terrain id, with `wg.WALL` for a wall.
            terrain: The name of the field that holds a tile's terrain id.
            visible: The name of the field that is non-zero for a tile in view.
            cost: The name of the field that holds a tile's own cost.
            moves: The movement rule.

        Returns:
            A snapshot with a grid of its own.
        """
        prices, in_view = read_tiles(
            as_records(records, dtype, size), costs, terrain, visible, cost
        )
        grid: Any = Grid.from_costs(prices, moves=moves)
        x, y = as_cell(position, grid, "position")
        if in_view is not None and not in_view[y, x]:
            raise WaygridError(f"the walker is at {(x, y)}, but the records say that it is hidden")
        return cls(grid, (x, y), in_view)

    @property
    def grid(self) -> GridT:
        """The map, which is not a copy."""
        return self._grid

    @property
    def position(self: Snapshot[BaseGrid[CellT]]) -> CellT:
        """The walker's cell."""
        position: CellT = self._position
        return position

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
