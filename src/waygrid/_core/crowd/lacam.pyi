from typing import Final, Self, final

import numpy as np
from numpy.typing import NDArray

from .distances import Distances

@final
class Lacam:
    node_count: Final[int]
    most_arrived: Final[int]
    def __new__(
        cls,
        distances: Distances,
        starts: NDArray[np.int32],
        ranking: NDArray[np.int32],
        seed: int,
        max_bytes: int,
        rotates: bool = True,
    ) -> Self: ...
    def fix(self, unit: int) -> None: ...
    def advance(self, visits: int) -> int: ...
    def configurations(self) -> bytes: ...
