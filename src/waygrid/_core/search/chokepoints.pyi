from typing import final

import numpy as np
from numpy.typing import NDArray

from ..map.terrain import Terrain

def mark_chokepoints(
    terrain: Terrain, start: int, goal: int, span: int, with_passed: bool, mask: NDArray[np.uint8]
) -> None: ...

@final
class GroupTests: ...
