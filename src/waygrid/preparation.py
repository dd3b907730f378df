"""Makes the table of _core/landmarks.pyx."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ._core import pockets
from ._core.landmarks import READING_COUNT, Landmarks
from ._core.terrain import Terrain
from .editing import costs_of
from .moves import Moves
from .tree import grow

_TOP = np.iinfo(np.uint16).max


def prepare(terrain: Terrain, moves: Moves, report: Callable[[int, int], object]) -> None:
    """Each landmark is the cell farthest from those before it, in the largest region."""
    if terrain.landmarks is not None or not terrain.open_count:
        report(READING_COUNT, READING_COUNT)
        return
    symmetric = terrain.two_way and (terrain.uniform or moves.charge == "mean")
    count = READING_COUNT if symmetric else READING_COUNT // 2
    room = np.frombuffer(bytearray(2 * READING_COUNT * (terrain.size + 1)), np.uint16)
    first = -room.ctypes.data // 2 % READING_COUNT  # so that rows line up with the cache
    readings = room[first : first - READING_COUNT].reshape(-1, READING_COUNT)
    nearest = _finite(_costs(terrain, _cell_of_largest_region(terrain), "forward"))
    landmarks: list[int] = []
    unit, exact = 0.0, True
    for i in range(READING_COUNT):
        if i < count:
            landmarks.append(int(nearest.argmax()))
        costs = _costs(terrain, landmarks[i % count], "forward" if i < count else "backward")
        if i < count:
            np.minimum(nearest if i else np.inf, _finite(costs), out=nearest)
        unit = unit or _unit_for(costs, terrain.cheapest)
        with np.errstate(over="ignore"):
            np.minimum(np.divide(costs, unit, out=costs), _TOP, out=costs)
        readings[:, i] = rounded = costs.astype(np.uint16)
        exact = exact and np.array_equal(rounded, costs)
        report(i + 1, READING_COUNT)
    terrain.adopt(Landmarks(readings, costs_of(terrain).flatten(), unit, exact, symmetric))


def _cell_of_largest_region(terrain: Terrain) -> int:
    labels = np.empty(terrain.size, np.int32)
    pockets.label_all(terrain, labels)
    return int((labels == np.bincount(labels)[1:].argmax() + 1).argmax())


def _costs(terrain: Terrain, landmark: int, ways: str) -> NDArray[np.float64]:
    tree, _ = grow(terrain, landmark, ways=ways)
    if tree.nodes is None:
        return tree.costs
    costs = np.full(terrain.size, math.inf)
    costs[tree.nodes] = tree.costs
    return costs


def _finite(costs: NDArray[np.float64]) -> NDArray[np.float32]:
    """For choosing landmarks only. A cell that is out of reach is never the farthest."""
    return np.where(costs < np.finfo(np.float32).max, costs, -1).astype(np.float32)


def _unit_for(costs: NDArray[np.float64], cheapest: float) -> float:
    """As fine as 16 bits allow or, if that spares all rounding, a simple share of a step."""
    costs = costs[costs < math.inf]
    finest = float(costs.max()) / _TOP * 1.05 or 1
    if not cheapest or not 1e-9 < finest / cheapest < 1e9:
        return finest
    simple = math.ldexp(cheapest, math.ceil(math.log2(finest / cheapest)))
    return finest if np.fmod(costs, simple).any() else simple
