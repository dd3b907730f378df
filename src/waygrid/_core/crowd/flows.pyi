import numpy as np
from numpy.typing import NDArray

from .live import LiveCrowd

def steer_by_flow(
    crowd: LiveCrowd,
    units: NDArray[np.int32],
    around: NDArray[np.int32],
    reach: int,
    to_those: bool,
) -> int: ...
def reach_needed(crowd: LiveCrowd, unit: int) -> int | None: ...
def with_flows(crowd: LiveCrowd, units: list[int], outdated: bool) -> list[int]: ...
