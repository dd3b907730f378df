"""Chooses landmarks, and makes the table of _core/heuristic/landmarks.pyx."""

import math

import numpy as np
from numpy.typing import NDArray

from .._core.heuristic.landmarks import DISTANCES_PER_CELL, MAX_DISTANCE, Landmarks, round_distances
from .._core.map import components
from .._core.map.terrain import Terrain
from .._map.editing import costs_of
from .._support.progress import Report
from .tree import field_query, grow_tree, laid_out

# Later landmarks may see a little farther than the first does.
_HEADROOM = 1.05
_TILES_AT_ONCE = 16  # so that their copy stays in the cache


def make_landmarks(terrain: Terrain, report: Report) -> Landmarks:
    """Each landmark is the cell farthest from those before it, in the largest component. Some cell
    must be open."""
    symmetric = terrain.two_way and (terrain.uniform or terrain.moves.charge == "mean")
    count = DISTANCES_PER_CELL if symmetric else DISTANCES_PER_CELL // 2
    first = _field(terrain, _in_largest_component(terrain))
    landmarks = [int(np.where(first < np.inf, first, -1).argmax())]
    components.drop_labels(terrain)
    del first

    tiles = _aligned_tiles(terrain.size)
    nearest = np.full(terrain.size, MAX_DISTANCE, np.uint16)
    unit, exact = 0.0, True
    for i in range(DISTANCES_PER_CELL):
        costs = _field(terrain, landmarks[i % count], inward=i >= count)
        unit = unit or _unit_for(terrain, costs, tiles[:, i])
        exact &= round_distances(costs, unit, tiles[:, i], nearest if i < count else None)
        del costs  # first, so that two fields never take memory together
        farthest = int(nearest.argmax())
        landmarks.append(farthest if nearest[farthest] else landmarks[0])
        report(i + 1, DISTANCES_PER_CELL)
    terrain.drop_search_memory()
    distances = _row_for_each_cell(tiles)[: terrain.size]
    return Landmarks(distances, costs_of(terrain).flatten(), unit, exact, symmetric)


def _field(terrain: Terrain, cell: int, inward: bool = False) -> NDArray[np.float64]:
    tree = grow_tree(terrain, field_query(terrain, cell, inward), workers=None)
    return laid_out(tree, tree.costs, terrain.size, np.inf)


def _aligned_tiles(cells: int) -> NDArray[np.uint16]:
    """Return the table as square tiles, whose rows line up with the lines of the cache.

    At first a tile has a row for each landmark, so that to write a field touches only its own
    share of the table's memory.
    """
    side = DISTANCES_PER_CELL
    room = np.empty(side * (side * math.ceil(cells / side) + 1), np.uint16)
    first = -room.ctypes.data // 2 % side
    return room[first : first - side].reshape(-1, side, side)


def _row_for_each_cell(tiles: NDArray[np.uint16]) -> NDArray[np.uint16]:
    """Transpose each tile in place, and return them as one table."""
    for first in range(0, len(tiles), _TILES_AT_ONCE):
        some = tiles[first : first + _TILES_AT_ONCE]
        some[:] = some.transpose(0, 2, 1).copy()
    return tiles.reshape(-1, DISTANCES_PER_CELL)


def _in_largest_component(terrain: Terrain) -> int:
    labels = np.empty(terrain.size, np.int32)
    components.label_all(terrain, labels)
    return int((labels == np.bincount(labels)[1:].argmax() + 1).argmax())


def _unit_for(terrain: Terrain, costs: NDArray[np.float64], room: NDArray[np.uint16]) -> float:
    """As fine as 16 bits allow or, if that spares all rounding, a simple share of a step."""
    finest = float(costs.max(where=costs < np.inf, initial=0)) / MAX_DISTANCE * _HEADROOM or 1
    cheapest = terrain.cheapest
    if not cheapest or not 1e-9 < finest / cheapest < 1e9:
        return finest
    simple = math.ldexp(cheapest, math.ceil(math.log2(finest / cheapest)))
    return simple if round_distances(costs, simple, room, None) else finest
