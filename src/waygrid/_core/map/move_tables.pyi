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

@final
class MoveTables:
    moves: Final[Any]
    elevation: Final[Any]
    in_cells: Final[bool]
    def __new__(
        cls,
        moves: object,
        rules: dict[str, Any],
        exact: NDArray[np.float64],
        rounded: NDArray[np.float64],
        facets: list[tuple[float, float]],
        octile: bool,
        in_cells: bool,
        elevation: object,
        slope: tuple[Formula, float, float, float] | None,
    ) -> MoveTables: ...
