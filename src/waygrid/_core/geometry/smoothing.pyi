import numpy as np
from numpy.typing import NDArray

from ..map.overlay import Overlay
from ..map.terrain import Terrain

def smooth(
    terrain: Terrain,
    metric: NDArray[np.float64],
    path: NDArray[np.uint32],
    stops: set[int],
    avoided: Overlay | None,
    is_wide: bool,
) -> list[int] | None: ...
