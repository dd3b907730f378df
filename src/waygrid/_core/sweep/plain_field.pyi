from ..map.terrain import Terrain
from ..search.query import Query
from .store import CostStore

def search_plainly(terrain: Terrain, query: Query) -> CostStore: ...
