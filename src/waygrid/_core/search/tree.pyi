import numpy as np
from numpy.typing import NDArray

from ..map.move_tables import MoveTables
from .result import Result
from .run import Run

def reached_nodes(run: Run) -> bytes | bytearray: ...
def read_nodes(
    run: Run, nodes: NDArray[np.uint32], costs: NDArray[np.float64], parents: NDArray[np.int32]
) -> None: ...
def follow_parents(
    tables: MoveTables,
    size: tuple[int, int],
    nodes: NDArray[np.uint32] | None,
    costs: NDArray[np.float64],
    parents: NDArray[np.int32],
    ways: NDArray[np.uint8] | None,
    slot: int,
    to_root: bool,
    expanded: int,
    version: int,
) -> Result: ...
def spread_owners(parents: NDArray[np.int32], owners: NDArray[np.int32]) -> None: ...
