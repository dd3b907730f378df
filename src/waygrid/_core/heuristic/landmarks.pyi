from typing import final

import numpy as np
from numpy.typing import NDArray

from ..map.terrain import DerivedTable, Terrain

DISTANCES_PER_CELL: int
MAX_DISTANCE: int

@final
class Landmarks(DerivedTable):
    helps_jumps: bool
    def __new__(
        cls,
        distances: NDArray[np.uint16],
        floors: NDArray[np.float64],
        unit: float,
        exact: bool,
        symmetric: bool,
    ) -> Landmarks: ...
    def attach_to(self, terrain: Terrain) -> None: ...

def round_distances(
    costs: NDArray[np.float64],
    unit: float,
    rows: NDArray[np.uint16],
    least: NDArray[np.uint16] | None,
) -> bool: ...
