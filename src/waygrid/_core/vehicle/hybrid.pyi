from collections.abc import Sequence
from typing import Final, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from ..base.owner import Owner
from .vehicle import Vehicle

_Field: TypeAlias = tuple[NDArray[np.float64], tuple[float, float], tuple[float, float], float]

@final
class HybridSearch(Owner):
    node_count: Final[int]
    price: Final[float]
    def __init__(
        self,
        vehicle: Vehicle,
        start: Sequence[float],
        goal: Sequence[float],
        yaws: Sequence[float],
        approaches: Sequence[Sequence[float]],
        to_goal: _Field,
        from_start: _Field,
        step: float,
    ) -> None: ...
    @property
    def estimate(self) -> float: ...
    def advance(self, count: int) -> bool: ...
    def path(self) -> NDArray[np.float64] | None: ...
