from typing import final

from ..map.terrain import Terrain
from ..search.query import Query
from .route import Wavefront

@final
class Detours(Wavefront):
    def __init__(self, terrain: Terrain, query: Query) -> None: ...
