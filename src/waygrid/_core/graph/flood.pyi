import numpy as np
from numpy.typing import NDArray

from ..map.cell_set import CellSet
from ..map.overlay import Overlay
from ..map.terrain import Terrain

def is_cut_off(
    terrain: Terrain, overlay: Overlay | None, start: int, goals: CellSet, budget: int
) -> bool: ...
def in_range(terrain: Terrain, cells: CellSet, reach: int) -> CellSet: ...
def label_components(
    terrain: Terrain, overlay: Overlay | None, labels: NDArray[np.int32]
) -> None: ...
