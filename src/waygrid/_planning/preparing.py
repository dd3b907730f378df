"""`prepare`: builds what makes later routes faster.

Every map gets landmarks, which help any search. A uniform map also gets a hierarchy, where that
pays. It answers what it can, and leaves the rest to a search with the landmarks.
"""

from .._core.map.neighborhoods import corners_and_islands
from .._core.map.terrain import Terrain
from .._support.progress import Report
from .algorithms import is_prepared
from .hierarchy import make_hierarchy
from .landmarks import make_landmarks

# With more, most walls stand alone. The distance is then nearly as good a heuristic as landmarks
# are, and needs no trip to memory.
_ISLANDS_PER_CORNER = 0.6

# Progress is reported in these steps.
_HIERARCHY_STEPS = 16
_ALL_STEPS = 80


def prepare(terrain: Terrain, report: Report) -> None:
    """The tables are attached last, so that an interrupted call leaves the terrain as it was."""
    if is_prepared(terrain) or not terrain.open_count:
        report(_ALL_STEPS, _ALL_STEPS)
        return
    progress = _Progress(report)
    hierarchy = make_hierarchy(terrain, progress.between(0, _HIERARCHY_STEPS))
    landmarks = make_landmarks(terrain, progress.between(_HIERARCHY_STEPS, _ALL_STEPS))
    corners, islands = corners_and_islands(terrain)
    landmarks.helps_jumps = not terrain.smooth or islands <= _ISLANDS_PER_CORNER * corners
    if hierarchy is None:
        landmarks.attach_to(terrain)
    else:
        hierarchy.attach_to(terrain, landmarks)


class _Progress:
    """Joins the progress of several jobs, and reports each step of the whole once."""

    def __init__(self, report: Report) -> None:
        self._report, self._step = report, 0

    def between(self, first: int, last: int) -> Report:
        def report(done: int, total: int) -> None:
            while self._step < first + (last - first) * done // total:
                self._step += 1
                self._report(self._step, _ALL_STEPS)

        return report
