from typing import final

import numpy as np
from numpy.typing import NDArray

from ..map.cell_set import CellSet
from ..map.terrain import Terrain
from ..search.query import Query
from ..search.result import Result
from .store import CostStore

@final
class ImplicitTree:
    def __new__(
        cls, terrain: Terrain, query: Query, costs: CostStore | NDArray[np.float64]
    ) -> ImplicitTree: ...
    @property
    def terrain(self) -> Terrain: ...
    def read_parents(
        self, cells: NDArray[np.uint32] | None, parents: NDArray[np.int32], with_ways: bool
    ) -> bytes: ...
    def listed(self, reached: CellSet) -> tuple[bytes, bytes, bytes, bytes]: ...
    def path(self, cell: int, expanded: int, version: int) -> Result: ...
    def route(self, expanded: int) -> Result: ...
