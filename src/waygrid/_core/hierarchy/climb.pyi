from ..map.terrain import Terrain
from ..search.query import Query
from ..search.result import Result

def route_by_hierarchy(terrain: Terrain, query: Query) -> Result | None: ...
