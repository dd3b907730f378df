from typing import Any, Final, final

import numpy as np
from numpy.typing import NDArray

from .terrain import Terrain

@final
class Editor:
    real_walls: Any
    terrain: Final[Terrain]
    kept: Final[dict[Any, Any]]
    def __new__(cls, terrain: Terrain) -> Editor: ...
    def set_cell(self, x: int, y: int, cost: float) -> None: ...
    def set_area(
        self, left: int, top: int, x_step: int, y_step: int, costs: NDArray[np.float64]
    ) -> None: ...
    def set_passage(
        self, is_link: bool, a: int, b: int, cost: float | None, both_ways: bool
    ) -> None: ...

@final
class Follower:
    def __init__(self, editor: Editor | None = None) -> None: ...
    def is_current(self, editor: Editor) -> bool: ...
    def catch_up(self, editor: Editor) -> tuple[Terrain, dict[int, float] | None]: ...
    def catch_up_with_passages(
        self, editor: Editor
    ) -> tuple[Terrain, dict[int, float] | None, set[tuple[bool, int, int]]]: ...
    def copy(self) -> Follower: ...
