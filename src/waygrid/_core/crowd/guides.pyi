from typing import final

import numpy as np
from numpy.typing import NDArray

from .distances import Distances

@final
class Guides(Distances):
    window_cells: int
    def set_route(self, unit: int, route: NDArray[np.int32]) -> int: ...
    def route_of(self, unit: int) -> list[int]: ...
    def rings_round(
        self, unit: int, cells: NDArray[np.int32], enough: int
    ) -> tuple[bytes, bytes]: ...
