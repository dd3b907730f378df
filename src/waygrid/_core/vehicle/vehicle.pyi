from collections.abc import Sequence
from typing import Final, final

import numpy as np
from numpy.typing import NDArray

from ..base.owner import Owner
from ..map.terrain import Terrain

@final
class Vehicle(Owner):
    turning_radius: Final[float]
    reverse_cost: Final[float]
    least_rate: Final[float]
    usual_rate: float
    def __init__(
        self,
        terrain: Terrain,
        cell_size: tuple[float, float],
        scales: NDArray[np.float64],
        least_factor: float,
        edges: NDArray[np.float64],
        radius: float,
        turning_radius: float,
        reverse_cost: float,
    ) -> None: ...
    @property
    def reach(self) -> float: ...
    def fits(self, pose: Sequence[float]) -> bool: ...
    def direct_curve(
        self, start: Sequence[float], goal: Sequence[float]
    ) -> NDArray[np.float64] | None: ...
    def measure(self, path: NDArray[np.float64]) -> NDArray[np.float64]: ...

def divide(
    path: NDArray[np.float64], angle: float
) -> tuple[NDArray[np.float64], NDArray[np.float64]]: ...
