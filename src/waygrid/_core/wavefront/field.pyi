from ..map.terrain import Terrain
from ..search.query import Query
from ..sweep.store import CostStore

def spread_field(terrain: Terrain, query: Query) -> CostStore: ...
