from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from ..map.terrain import Terrain
from .distances import Distances

def bytes_per_table(terrain: Terrain, scale: float) -> int: ...

@final
class Tables(Distances):
    def __new__(
        cls,
        terrain: Terrain,
        goals: NDArray[np.int32],
        scale: float,
        slots: int,
        tolls: NDArray[np.uint16] | None,
    ) -> Self: ...
    def set_layer(self, layer: int, terrain: Terrain, size: int, scale: float) -> None: ...
    @property
    def uses_wave(self) -> bool: ...
    def fill(self, first: int, stop: int) -> None: ...
    def from_cells(self, cells: NDArray[np.int32]) -> list[int | None]: ...

def count_traffic(
    terrain: Terrain,
    plan: NDArray[np.int32],
    along: NDArray[np.float32],
    against: NDArray[np.float32],
    waits: NDArray[np.float32],
) -> None: ...
