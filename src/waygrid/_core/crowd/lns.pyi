from typing import Final, Self, final

import numpy as np
from numpy.typing import NDArray

from .tables import Tables

@final
class Lns:
    ticks: Final[int]
    delay: Final[int]
    makespan: Final[int]
    def __new__(
        cls,
        tables: Tables,
        plan: NDArray[np.int32],
        least_weights: list[int],
        seed: int,
        following: bool,
    ) -> Self: ...
    def write_plan(self, plan: NDArray[np.int32]) -> None: ...
    def advance(self, work: int) -> None: ...
