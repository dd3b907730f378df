import numpy as np
from numpy.typing import NDArray

from .terrain import Terrain

def cost_of(terrain: Terrain, walk: NDArray[np.int32]) -> float: ...
