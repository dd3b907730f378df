import numpy as np
from numpy.typing import NDArray

from .run import Run

def roll_of(run: Run) -> bytes | None: ...
def read_some(
    run: Run, nodes: NDArray[np.uint32], costs: NDArray[np.float64], parents: NDArray[np.int32]
) -> None: ...
def read_all(run: Run, costs: NDArray[np.float64], parents: NDArray[np.int32]) -> None: ...
def trace_back(
    parents: NDArray[np.int32],
    costs: NDArray[np.float64],
    cells: NDArray[np.uint32] | None,
    at: int,
    width: int,
    to_root: bool,
) -> tuple[bytes, bytes]: ...
def spread_owners(parents: NDArray[np.int32], owners: NDArray[np.int32]) -> None: ...
