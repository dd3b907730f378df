from collections.abc import Iterable
from typing import final

import numpy as np
from numpy.typing import NDArray

from ..map.terrain import Terrain
from ..search.query import Query
from .store import CostArray

@final
class UndoLog:
    @property
    def count(self) -> int: ...

@final
class CostEditor:
    def __new__(cls, array: CostArray) -> CostEditor: ...
    @property
    def array(self) -> CostArray: ...
    def undo(self, repair: UndoLog) -> None: ...

@final
class Sources:
    def __new__(cls, cells: NDArray[np.uint32], costs: NDArray[np.float64] | None) -> Sources: ...

@final
class Repair:
    def __new__(cls, terrain: Terrain, query: Query, sources: Sources, log: UndoLog) -> Repair: ...
    @property
    def gained(self) -> int: ...
    def run(self, editor: CostEditor, changed: Iterable[int], most_writes: int) -> bool: ...
