from typing import Any, Final, final

import numpy as np
from numpy.typing import NDArray

from ..map.cell_set import CellSet
from ..map.overlay import Overlay
from ..map.terrain import Terrain
from ..rounds.rounds import RoundRule
from .result import Result

ANY_HEADING: int
FAILURES: str

@final
class Query:
    start: Any
    start_costs: NDArray[np.float64] | None
    goals: CellSet
    requested: str
    algorithm: str
    max_cost: float
    max_expanded: int
    overlay: Overlay | None
    turn_cost: float
    heading: int
    prefer: int
    backward: bool
    is_watched: bool
    rounds: RoundRule | None
    targets: CellSet
    within: int
    at_least: int
    via: tuple[int, ...]
    best_order: bool
    ends_at_stop: bool
    snap: int
    closest: bool
    may_take_short_cuts: Final[bool]
    def __new__(cls, start: int | NDArray[np.uint32], goals: CellSet, requested: str) -> Query: ...
    def may_reorder(self) -> bool: ...
    def leg(self, start: int | NDArray[np.uint32], goals: CellSet) -> Query: ...
    def blocked_end(self, terrain: Terrain) -> int | None: ...
    def has_blocked_cell(self, terrain: Terrain) -> bool: ...
    def open_cells(self, terrain: Terrain, cells: CellSet) -> CellSet: ...
    def nodes_per_cell(self, terrain: Terrain) -> int: ...
    def nearest_open(self, terrain: Terrain, cell: int, reach: int) -> list[int]: ...
    def refusal(self, terrain: Terrain) -> Result | None: ...
