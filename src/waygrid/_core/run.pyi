from typing import final

import numpy as np
from numpy.typing import NDArray

from .cell_set import CellSet
from .terrain import Terrain

@final
class Run:
    def __new__(
        cls,
        terrain: Terrain,
        goal: CellSet,
        algorithm: str,
        loose: bool = ...,
        max_cost: float = ...,
        max_expanded: int = ...,
        avoided: CellSet | None = ...,
        turn_cost: float = ...,
        ways: str = ...,
    ) -> Run: ...
    def begin(
        self,
        terrain: Terrain,
        starts: int | NDArray[np.uint32],
        heading: int = ...,
        costs: NDArray[np.float64] | None = ...,
    ) -> None: ...
    def close(self) -> None: ...
    def resume(self, max_cost: float) -> None: ...
    @property
    def headings(self) -> int: ...
    @property
    def heading(self) -> int: ...
    @property
    def version(self) -> int: ...
    @property
    def busy(self) -> bool: ...
    @property
    def result(self) -> int: ...
    @property
    def expanded(self) -> int: ...
    @property
    def walk(self) -> tuple[bytes, bytes, float] | None: ...
    def advance(self, terrain: Terrain, count: int = ...) -> bool: ...
    def trace(self, terrain: Terrain) -> tuple[int, float, list[tuple[int, int, float]]] | None: ...
