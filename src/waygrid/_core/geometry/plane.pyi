import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from ..map.terrain import Terrain

_Point = tuple[float, float]

@disjoint_base
class Plane:
    def __init__(self, terrain: Terrain, metric: NDArray[np.float64]) -> None: ...
    @property
    def is_even(self) -> bool: ...
    def can_move(self, a: _Point, b: _Point) -> bool: ...
    def measure(self, points: list[_Point]) -> tuple[list[float], list[float]]: ...
