from typing import final

import numpy as np
from numpy.typing import NDArray

from ..map.cell_set import CellSet
from ..map.editor import Editor

@final
class PathMonitor:
    def __new__(cls, editor: Editor, path: NDArray[np.int32], goals: CellSet) -> PathMonitor: ...
    def clear_savings(self) -> None: ...
    def read_edits(
        self, editor: Editor, done: int, to_beat: float
    ) -> tuple[bool, float, float]: ...
    def cost_change(self, done: int) -> float: ...
