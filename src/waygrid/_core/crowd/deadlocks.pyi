import numpy as np
from numpy.typing import NDArray

from .guides import Guides
from .live import LiveCrowd

FEW_UNITS: int
CLOSE_CELLS: int
MOST_UNITS: int
NEARBY_CELLS: int

def find_deadlock(crowd: LiveCrowd, busy: set[int]) -> int | None: ...
def setbacks_of(crowd: LiveCrowd, unit: int) -> int: ...
def stuck_units(crowd: LiveCrowd, setbacks: int = ...) -> list[int]: ...
def units_near(crowd: LiveCrowd, unit: int, enough: int) -> list[int]: ...
def shortest_plan(
    guides: Guides, starts: NDArray[np.int32], fixed: set[int], rotates: bool, work: int
) -> tuple[bytes | None, int]: ...
