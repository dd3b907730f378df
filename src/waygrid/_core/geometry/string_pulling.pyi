from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from .free_space import FreeSpace

_Point = tuple[float, float]

def pull_taut(
    space: FreeSpace,
    before: list[_Point],
    cells: NDArray[np.int32] | None = None,
    offset: _Point = ...,
    after: Iterable[_Point] = ...,
) -> list[_Point]: ...
