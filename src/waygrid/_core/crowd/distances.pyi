from typing import Final, Self

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from ..map.terrain import Terrain

TYPICAL_STEP: int

@disjoint_base
class Distances:
    count: Final[int]
    def __new__(cls, terrain: Terrain, goals: NDArray[np.int32], scale: float) -> Self: ...
    def set_layer(self, layer: int, terrain: Terrain, size: int, scale: float) -> None: ...
    def put_on_layer(self, unit: int, layer: int) -> None: ...

def all_steps_cost_the_same(terrain: Terrain) -> bool: ...
def typical_scale(terrain: Terrain) -> float: ...
