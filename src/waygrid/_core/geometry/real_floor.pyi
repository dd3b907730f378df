from typing import final

import numpy as np
from numpy.typing import NDArray

from ..map.terrain import Terrain

@final
class FloorFlood:
    def __new__(
        cls,
        terrain: Terrain,
        too_tight: NDArray[np.uint8],
        blocks: set[tuple[int, int]],
        starts: list[int],
    ) -> FloorFlood: ...
    def next_ring(self, dead_ends: set[int]) -> list[tuple[int, int]]: ...
