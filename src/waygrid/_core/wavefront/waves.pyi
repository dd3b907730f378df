from typing import final

from ..map.terrain import Terrain
from ..search.query import Query
from .route import Wavefront

@final
class Waves(Wavefront):
    def __init__(self, terrain: Terrain, query: Query, from_both_ends: bool) -> None: ...
