from typing import Final, final

import numpy as np
from numpy.typing import NDArray

from .cell_set import CellSet
from .terrain import Terrain

@final
class OverlayMemory: ...

@final
class Overlay:
    avoided: Final[CellSet | None]
    dead_ends: Final[CellSet | None]
    penalized: Final[CellSet | None]
    penalties: Final[NDArray[np.float64] | bytes | None]
    only_avoids: Final[bool]
    penalizes_all: Final[bool]
    largest_penalty: Final[float]
    count: Final[int]
    def __new__(
        cls,
        terrain: Terrain,
        avoided: CellSet | None,
        dead_ends: CellSet | None = ...,
        penalized: CellSet | None = ...,
        penalties: NDArray[np.float64] | bytes | None = ...,
    ) -> Overlay: ...
