from typing import final

import numpy as np
from numpy.typing import NDArray

READING_COUNT: int

@final
class Landmarks:
    def __new__(
        cls,
        readings: NDArray[np.uint16],
        floors: NDArray[np.float64],
        unit: float,
        exact: bool,
        symmetric: bool,
    ) -> Landmarks: ...
