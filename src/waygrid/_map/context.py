"""A result's context: what a route or a field knows of the grid that it came from."""

from __future__ import annotations

import weakref
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..errors import WaygridError
from ..moves import Moves

if TYPE_CHECKING:
    from .._inputs.volume import Volume
    from .._world.axes import Axes
    from ..placement import Placement


class Context:
    """A grid has one context, which all its results share. It does not keep the grid alive."""

    __slots__ = ("_grid", "axes", "moves", "placement", "volume")

    def __init__(
        self,
        moves: Moves,
        placement: Placement | None,
        grid: object = None,
        axes: Axes | None = None,
        volume: Volume | None = None,
    ) -> None:
        self.moves = moves
        self.placement = placement
        self.axes = axes  # those of the `DataArray` that the map came from
        self.volume = volume
        self._grid = None if grid is None else weakref.ref(grid)

    def grid(self) -> Any:
        """Return the grid, or None if it has been dropped or was left behind by a pickle."""
        return self._grid and self._grid()

    def for_grid(self, grid: object) -> Context:
        """Return the same context for another grid, such as a copy."""
        return Context(self.moves, self.placement, grid, self.axes, self.volume)

    def placed(self) -> Placement:
        """Return the placement, or raise an error that says where one comes from."""
        if self.placement is None:
            raise WaygridError(
                "this map has no world coordinates: they come from a Tiled, LDtk, ROS or "
                "raster file, or from placement="
            )
        return self.placement

    def to_world(self, cells: NDArray[np.int32]) -> list[tuple[float, float]]:
        return [(x, y) for x, y in self.placed().to_world(cells).tolist()]

    def __reduce__(self) -> tuple[object, ...]:
        # The axes can be as large as the map, so only a field, which needs them, pickles them.
        return Context, (self.moves, self.placement, None, None, self.volume)
