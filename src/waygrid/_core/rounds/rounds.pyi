from typing import Final, final

import numpy as np
from numpy.typing import NDArray

from ..map.terrain import Terrain
from ..search.query import Query
from ..search.result import Result
from ..search.run import Run

@final
class RoundRule:
    label: Final[float]
    def __new__(cls, per_round: float, left: float, overdraw: bool) -> RoundRule: ...
    def resumed(self, label: float) -> RoundRule: ...
    def gains_from_landmarks(self, terrain: Terrain) -> bool: ...
    def take_over(self, run: Run, terrain: Terrain, query: Query) -> object: ...
    def count_along(
        self, terrain: Terrain, query: Query, result: Result
    ) -> tuple[list[int], float]: ...
    def count_steps(self, costs: NDArray[np.float64], stops: NDArray[np.uint8]) -> list[int]: ...
    def read_tree(
        self,
        terrain: Terrain,
        query: Query,
        cells: NDArray[np.uint32],
        parents: NDArray[np.uint32],
        labels: NDArray[np.float64],
        costs: NDArray[np.float64],
    ) -> None: ...
