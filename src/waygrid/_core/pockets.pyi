import numpy as np
from numpy.typing import NDArray

from .cell_set import CellSet
from .run import Run
from .terrain import Terrain

def label(terrain: Terrain, flood: Run) -> None: ...
def known_apart(terrain: Terrain, start: int, goal: CellSet) -> bool: ...
def label_all(terrain: Terrain, labels: NDArray[np.int32]) -> None: ...
