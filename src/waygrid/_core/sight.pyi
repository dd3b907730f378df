import numpy as np
from numpy.typing import NDArray

from .terrain import Terrain

def in_sight(terrain: Terrain, eye: int, cells: NDArray[np.uint32]) -> bytearray: ...
def pull_taut(
    terrain: Terrain,
    walk: NDArray[np.uint32],
    sizes: NDArray[np.float64],
    paid: NDArray[np.float64],
    marks: NDArray[np.uint8] | None,
) -> list[int]: ...
