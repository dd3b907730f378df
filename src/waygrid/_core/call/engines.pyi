from ..map.terrain import Terrain
from ..search.query import Query
from ..search.result import Result
from ..search.run import Run

EXPANSIONS_BEFORE_CHECK: int
LOOP_BUDGETS: dict[str, int]

def begin(terrain: Terrain, query: Query) -> Result | Run: ...
def loop_budget(terrain: Terrain, query: Query) -> int: ...
