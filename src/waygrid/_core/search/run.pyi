from typing import Final, final

from ..map.terrain import Terrain
from .query import Query
from .result import Result

@final
class Run:
    busy: Final[bool]
    version: Final[int]
    result: Final[Result | None]
    expanded: Final[int]
    priority: Final[float]
    heading: Final[int]
    def __new__(cls, terrain: Terrain, query: Query) -> Run: ...
    def advance(self, terrain: Terrain, count: int) -> Result | None: ...
    def finish(self, terrain: Terrain) -> Result: ...
    def trace(self, terrain: Terrain) -> tuple[int, float, list[tuple[int, str, float]]] | None: ...
    def resume(self, max_cost: float) -> None: ...
