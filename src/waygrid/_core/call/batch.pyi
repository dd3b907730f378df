from typing import Final, final

import numpy as np
from numpy.typing import NDArray

from ..map.terrain import Terrain
from ..search.query import Query
from ..search.result import Result

@final
class Batch:
    overflowed: Final[bool]
    wasted: Final[int]
    def __new__(
        cls,
        terrain: Terrain,
        rules: Query,
        pairs: NDArray[np.uint32],
        keep_paths: bool,
        budget: int,
    ) -> Batch: ...
    def advance(self) -> bool: ...
    def figures(self) -> tuple[list[float], list[int], list[int], list[int]]: ...
    def results(self) -> list[Result]: ...
