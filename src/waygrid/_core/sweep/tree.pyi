from typing import Final, final

import numpy as np
from numpy.typing import NDArray

from ..map.cell_set import CellSet
from ..map.terrain import Terrain
from ..search.query import Query
from ..search.result import Result
from ..search.tree import Tree
from .store import CostStore

@final
class ImplicitTree(Tree):
    terrain: Final[Terrain]
    def __new__(
        cls, terrain: Terrain, query: Query, costs: CostStore | NDArray[np.float64]
    ) -> ImplicitTree: ...
    def read_parents(
        self, cells: NDArray[np.uint32] | None, parents: NDArray[np.int32], with_ways: bool
    ) -> bytes: ...
    def listed(self, reached: CellSet) -> tuple[bytes, bytes, bytes, bytes]: ...
    def route(self, expanded: int) -> Result: ...
