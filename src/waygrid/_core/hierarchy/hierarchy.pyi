from typing import final

from ..heuristic.landmarks import Landmarks
from ..map.terrain import DerivedTable, Terrain
from .subgoals import Subgoals

@final
class Hierarchy(DerivedTable):
    def __new__(cls, terrain: Terrain) -> Hierarchy: ...
    @property
    def subgoals(self) -> Subgoals: ...
    @property
    def core_size(self) -> int: ...
    def attach_to(self, terrain: Terrain, landmarks: Landmarks) -> None: ...
    def upward_edges(
        self,
    ) -> tuple[dict[tuple[int, int], list[tuple[int, int]]], set[tuple[int, int]]]: ...
