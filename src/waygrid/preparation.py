"""Makes the table of _core/landmarks.pyx."""

import math

import numpy as np
from numpy.typing import NDArray

from ._core import harvest, pockets
from ._core.landmarks import READING_COUNT, Landmarks
from ._core.run import Run
from ._core.terrain import Terrain
from .editing import costs_of
from .moves import Moves
from .progress import Report
from .tree import flood

_TOP = np.iinfo(np.uint16).max


def prepare(terrain: Terrain, moves: Moves, report: Report) -> None:
    """Each landmark is the cell farthest from those before it, in the largest region."""
    if terrain.landmarks is not None or not terrain.open_count:
        report(READING_COUNT, READING_COUNT)
        return
    symmetric = terrain.two_way and (terrain.uniform or moves.charge == "mean")
    count = READING_COUNT if symmetric else READING_COUNT // 2
    landmarks = [harvest.farthest(flood(terrain, _in_largest_region(terrain)), terrain.size)[0]]
    terrain.shed()

    room = np.frombuffer(bytearray(2 * READING_COUNT * (terrain.size + 1)), np.uint16)
    first = -room.ctypes.data // 2 % READING_COUNT  # so that rows line up with the cache
    readings = room[first : first - READING_COUNT].reshape(-1, READING_COUNT)
    nearest = np.full(terrain.size, _TOP, np.uint16)
    unit, exact = 0.0, True
    for i in range(READING_COUNT):
        run = flood(terrain, landmarks[i % count], ways="forward" if i < count else "backward")
        unit = unit or _unit_for(terrain, run, readings[:, i])
        exact &= harvest.read_rounded(run, readings[:, i], unit, nearest if i < count else None)
        landmarks.append(int(nearest.argmax()) if nearest.any() else landmarks[0])
        run.close()
        report(i + 1, READING_COUNT)
    terrain.shed()
    terrain.adopt(Landmarks(readings, costs_of(terrain).flatten(), unit, exact, symmetric))


def _in_largest_region(terrain: Terrain) -> int:
    labels = np.empty(terrain.size, np.int32)
    pockets.label_all(terrain, labels)
    return int((labels == np.bincount(labels)[1:].argmax() + 1).argmax())


def _unit_for(terrain: Terrain, run: Run, room: NDArray[np.uint16]) -> float:
    """As fine as 16 bits allow or, if that spares all rounding, a simple share of a step."""
    finest, cheapest = harvest.farthest(run, terrain.size)[1] / _TOP * 1.05 or 1, terrain.cheapest
    if not cheapest or not 1e-9 < finest / cheapest < 1e9:
        return finest
    simple = math.ldexp(cheapest, math.ceil(math.log2(finest / cheapest)))
    return simple if harvest.read_rounded(run, room, simple, None) else finest
