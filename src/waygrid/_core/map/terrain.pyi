from typing import Any, Final, final

from numpy.typing import NDArray

from ..base.owner import Owner
from .move_tables import MoveTables

MAX_CELLS: int

class DerivedTable(Owner): ...

@final
class Terrain:
    placement: Final[Any]
    _volume: Final[Any]
    width: Final[int]
    height: Final[int]
    size: Final[int]
    open_count: Final[int]
    version: Final[int]
    move_tables: Final[MoveTables]
    moves: Final[Any]
    elevation: Final[Any]
    memo: Final[dict[str, Any]]
    cheapest: Final[float]
    cheapest_paid: Final[float]
    contrast: Final[float]
    uniform: Final[bool]
    smooth: Final[bool]
    has_passages: Final[bool]
    link_count: Final[int]
    block_count: Final[int]
    two_way: Final[bool]
    def __init__(
        self, costs: NDArray[Any], move_tables: MoveTables, placement: object = None
    ) -> None: ...
    def copy(self) -> Terrain: ...
    def cost_at(self, cell: int) -> float: ...
    def is_open(self, cell: int) -> bool: ...
    def most_for_a_path(self, penalty: float) -> float: ...
    def has_table(self, kind: type[DerivedTable]) -> bool: ...
    def drop_search_memory(self) -> None: ...
