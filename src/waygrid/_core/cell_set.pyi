from collections.abc import Callable
from typing import final

import numpy as np
from numpy.typing import NDArray

from .terrain import Terrain

@final
class CellSet:
    def __new__(
        cls, terrain: Terrain, members: int | NDArray[np.uint32] | Callable[[int, int], object]
    ) -> CellSet: ...
    blocked: bool
    @property
    def function(self) -> Callable[[int, int], object] | None: ...
    def tobytes(self) -> bytes: ...
    def __len__(self) -> int: ...
