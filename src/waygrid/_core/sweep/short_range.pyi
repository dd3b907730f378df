from typing import Any

from ..map.cell_set import CellSet
from ..map.terrain import Terrain
from ..search.query import Query
from .store import CostStore

def search_if_short(
    terrain: Terrain, query: Query
) -> tuple[CostStore, CellSet, bytes, bool] | None: ...
def as_tuples(cells: bytes, width: int) -> list[Any]: ...
