import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from ..map.terrain import Terrain
from .plane import Plane

_Point = tuple[float, float]

TOUCHING: float

@disjoint_base
class FreeSpace(Plane):
    def __init__(
        self, terrain: Terrain, half: _Point, is_round: bool, metric: NDArray[np.float64]
    ) -> None: ...
    def mark_fitting(self, origin: _Point, fits: NDArray[np.uint8]) -> None: ...
    def free_span(self, start: _Point, vertical: bool) -> _Point | None: ...
    def first_fit(self, x: float, y: float, last_x: float) -> float | None: ...
