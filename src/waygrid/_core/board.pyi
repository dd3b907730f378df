from typing import final

import numpy as np
from numpy.typing import NDArray

from .terrain import Terrain

@final
class Board:
    def __new__(cls, terrain: Terrain) -> Board: ...
    @property
    def terrain(self) -> Terrain: ...
    def set_cell(self, x: int, y: int, cost: float) -> None: ...
    def set_block(
        self, left: int, top: int, x_step: int, y_step: int, block: NDArray[np.float64]
    ) -> None: ...
