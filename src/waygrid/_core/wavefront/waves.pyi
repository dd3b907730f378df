from typing import final

from ..map.terrain import Terrain
from ..search.query import Query
from .route import Wavefront

@final
class Waves(Wavefront):
    def __new__(cls, terrain: Terrain, query: Query, from_both_ends: bool) -> Waves: ...
