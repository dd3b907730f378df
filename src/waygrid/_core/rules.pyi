from typing import Any, final

import numpy as np
from numpy.typing import NDArray

@final
class Rulebook:
    def __new__(
        cls,
        rules: dict[str, Any],
        lengths: NDArray[np.float64],
        tidy: NDArray[np.float64],
        facets: list[tuple[float, float]],
        octile: bool,
    ) -> Rulebook: ...
