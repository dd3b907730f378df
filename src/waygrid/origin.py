"""What a result knows of the grid that it came from."""

from __future__ import annotations

import weakref
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .errors import WaygridError
from .moves import Moves

if TYPE_CHECKING:
    from .placement import Placement


class Origin:
    """It never keeps the grid alive."""

    __slots__ = ("_grid", "in_cells", "moves", "placement")

    def __init__(self, moves: Moves, placement: Placement | None, grid: object = None) -> None:
        self.moves = moves
        self.placement = placement
        self.in_cells = placement is None or placement.ground_lengths([(1, 0)], 1) is None
        self._grid = None if grid is None else weakref.ref(grid)

    def grid_at(self, version: int) -> Any:
        """The grid, or None if it has since been edited or dropped."""
        grid: Any = self._grid and self._grid()
        return grid if grid is not None and grid._board.terrain.version == version else None

    def placed(self) -> Placement:
        if self.placement is None:
            raise WaygridError(
                "this map has no world coordinates: they come from a Tiled, LDtk, ROS or "
                "raster file, or from placement="
            )
        return self.placement

    def to_world(self, cells: NDArray[np.int32]) -> list[tuple[float, float]]:
        return [(x, y) for x, y in self.placed().to_world(cells).tolist()]

    def __reduce__(self) -> tuple[object, ...]:
        return Origin, (self.moves, self.placement)


NOWHERE = Origin(Moves(), None)
