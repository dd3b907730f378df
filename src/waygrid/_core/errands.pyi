from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from .run import Run
from .terrain import Terrain

def dash(terrain: Terrain, algorithm: str, start: Any, goal: Any, count: int) -> Run | None: ...

@final
class Errands:
    def __new__(
        cls, terrain: Terrain, algorithm: str, pairs: NDArray[np.uint32], keep_walks: bool
    ) -> Errands: ...
    @property
    def overflowed(self) -> bool: ...
    @property
    def wasted(self) -> int: ...
    def advance(self) -> bool: ...
    def results(self) -> tuple[list[float], list[int], list[tuple[bytes, bytes]]]: ...
