from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from .min_cost_flow import MinCostFlow

@final
class AnonymousUnits:
    def __new__(cls, flow: MinCostFlow) -> Self: ...
    def step(self, cells: NDArray[np.int32]) -> bool: ...
