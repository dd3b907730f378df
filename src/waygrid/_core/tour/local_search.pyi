import numpy as np
from numpy.typing import NDArray

def improve(
    costs: NDArray[np.float64], neighbors: NDArray[np.int32], tour: NDArray[np.int32], kicks: int
) -> None: ...
