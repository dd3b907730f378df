from typing import Final, Self, final

import numpy as np
from numpy.typing import NDArray

from ..map.terrain import Terrain
from ..search.result import Ending

@final
class MinCostFlow:
    unassigned: Final[int]
    steps: Final[int]
    def __new__(
        cls,
        terrains: list[Terrain],
        starts: NDArray[np.int64],
        goals: NDArray[np.int32],
        fits: NDArray[np.uint8],
        scale: float,
        seed: int,
    ) -> Self: ...
    def advance(self, nodes: int) -> Ending: ...
