from typing import final

import numpy as np
from numpy.typing import NDArray

from .vehicle import Vehicle

@final
class Shortener:
    def __init__(
        self, vehicle: Vehicle, path: NDArray[np.float64], any_yaw: bool, step: float
    ) -> None: ...
    @property
    def price(self) -> float: ...
    def path(self) -> NDArray[np.float64]: ...
    def advance(self, tries: int) -> None: ...
