"""`prepare`: builds what makes later routes faster."""

from .._core.heuristic.landmarks import Landmarks
from .._core.map.terrain import Terrain
from .._core.search.query import Query
from .._core.search.result import Result
from .._support.progress import Report


def prepare(terrain: Terrain, report: Report) -> None:
    from . import landmarks

    landmarks.prepare(terrain, report)


def is_prepared(terrain: Terrain) -> bool:
    return terrain.has_table(Landmarks)


def by_hierarchy(terrain: Terrain, query: Query) -> Result | None:
    return None
