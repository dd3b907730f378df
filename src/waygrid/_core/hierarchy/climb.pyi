from typing import final

from ..base.owner import Pooled
from ..map.terrain import Terrain
from ..search.query import Query
from ..search.result import Result

@final
class Climb(Pooled):
    def __new__(cls, terrain: Terrain) -> Climb: ...

def route_by_hierarchy(terrain: Terrain, query: Query) -> Result | None: ...
