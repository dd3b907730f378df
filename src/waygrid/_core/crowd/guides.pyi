from typing import final

import numpy as np
from numpy.typing import NDArray

from .distances import Distances

@final
class Guides(Distances):
    def set_route(self, unit: int, route: NDArray[np.int32]) -> int: ...
    def route_of(self, unit: int) -> list[int]: ...
    def cells_near(self, unit: int, cell: int, enough: int) -> list[int]: ...
