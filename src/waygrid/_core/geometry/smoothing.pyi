import numpy as np
from numpy.typing import NDArray

from ..map.terrain import Terrain

def smooth(
    terrain: Terrain,
    path: NDArray[np.uint32],
    stops: list[int],
    avoided: NDArray[np.uint32],
    sides: NDArray[np.float64],
    is_wide: bool,
) -> list[int] | None: ...
