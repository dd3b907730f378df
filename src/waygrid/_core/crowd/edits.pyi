from ..map.cell_set import CellSet
from .live import LiveCrowd

def follow_edits(
    crowd: LiveCrowd, layer: int, changed: CellSet | None
) -> tuple[list[int], list[int], list[int]]: ...
def may_reach(crowd: LiveCrowd, unit: int, goal: int) -> bool: ...
