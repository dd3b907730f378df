from typing import final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from ..map.move_tables import MoveTables
from .result import Result

@disjoint_base
class Tree:
    def path(self, cell: int, expanded: int, version: int) -> Result: ...

@final
class ListedTree(Tree):
    def __new__(
        cls,
        tables: MoveTables,
        size: tuple[int, int],
        to_root: bool,
        nodes: NDArray[np.uint32] | None,
        costs: NDArray[np.float64],
        parents: NDArray[np.int32],
        ways: NDArray[np.uint8] | None,
    ) -> ListedTree: ...

def spread_owners(parents: NDArray[np.int32], owners: NDArray[np.int32]) -> None: ...
