from typing import final

import numpy as np
from numpy.typing import NDArray

from ..map.overlay import Overlay
from ..map.terrain import Terrain

def needed_by(terrain: Terrain, path: list[int]) -> dict[int, int]: ...

@final
class Chokepoints:
    def __new__(
        cls,
        terrain: Terrain,
        overlay: Overlay | None,
        start: int,
        goal: int,
        directions: int,
        mask: NDArray[np.uint8],
    ) -> Chokepoints: ...
    def mark_stops(self) -> None: ...
    def mark_passed(self) -> None: ...
