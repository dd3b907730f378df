from enum import IntEnum
from typing import Any, Final, final

import numpy as np
from numpy.typing import NDArray

MAX_STEPS: int

class Formula(IntEnum):
    FLAT = ...
    TOBLER = ...
    LANGMUIR = ...
    TABULATED = ...

class Motion(IntEnum):
    LEVEL = ...
    FLYING = ...
    WALKING = ...

@final
class MoveTables:
    moves: Final[Any]
    elevation: Final[Any]
    volume: Final[Any]
    in_cells: Final[bool]
    has_z: Final[bool]
    def __new__(
        cls,
        moves: object,
        rules: dict[str, Any],
        exact: NDArray[np.float64],
        rounded: NDArray[np.float64],
        facets: list[list[float]],
        octile: bool,
        in_cells: bool,
        elevation: object,
        slope: tuple[Formula, float, float, float] | None,
        volume: object = None,
        flights: tuple[NDArray[np.uint32], NDArray[np.uint32]] | None = None,
    ) -> MoveTables: ...
