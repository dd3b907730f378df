from collections.abc import Iterable
from typing import Final, final

from ..map.terrain import Terrain
from ..search.query import Query
from .store import CostArray

@final
class UndoLog:
    next: UndoLog | None
    def __len__(self) -> int: ...

@final
class RepairableCosts:
    terrain: Final[Terrain]
    array: Final[CostArray]
    reached: Final[int]
    def __new__(cls, terrain: Terrain, array: CostArray, reached: int) -> RepairableCosts: ...
    def copy(self) -> RepairableCosts: ...
    def repair(
        self,
        later: Terrain,
        cells: Iterable[int],
        passages: Iterable[tuple[bool, int, int]],
        query: Query,
        log: UndoLog,
    ) -> bool: ...
    def undo(self, log: UndoLog) -> None: ...
