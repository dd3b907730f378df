from collections.abc import Container, Mapping

from ..map.terrain import Terrain
from ..search.query import Query

def usual_query(terrain: Terrain, start: object, goal: object) -> Query | None: ...
def read_usual_options(
    terrain: Terrain, query: Query, options: Mapping[str, object], taken: Container[str]
) -> bool: ...
