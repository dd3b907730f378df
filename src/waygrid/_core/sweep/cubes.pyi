from typing import final

from ..map.terrain import Terrain
from ..search.query import Query
from .store import CostStore

@final
class CubeSweep(CostStore):
    def __new__(cls, terrain: Terrain, query: Query) -> CubeSweep: ...
    def work(self, max_visits: int) -> int: ...
