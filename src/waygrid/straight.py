"""Straight lines on a map: sight, and routes pulled taut."""

import math
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ._core import sight, survey
from ._core.terrain import Terrain
from .cells import Cell, as_list, indices_of
from .errors import WaygridError
from .origin import Origin
from .route import Notes


def is_clear(terrain: Terrain, a: int, b: int) -> bool:
    if math.inf in (terrain.cost_at(a), terrain.cost_at(b)):
        return False
    return bool(sight.in_sight(terrain, a, np.array([b], np.uint32))[0])


def pulled_taut(
    terrain: Terrain, origin: Origin, walk: NDArray[np.int32], notes: Notes
) -> list[Cell]:
    if origin.moves.kind == "hex":
        raise WaygridError("a line across hexagons has no exact price, so it cannot be smoothed")
    if not len(walk):
        return []
    if survey.cost_of(terrain, walk) == math.inf:
        raise WaygridError("this route cannot be walked on the map as it is now: find a new one")
    placement, sides = origin.placement, [(1, 0), (0, 1)]
    sizes = None if placement is None else placement.ground_lengths(sides, terrain.height)
    sizes = np.ones((1, 2)) if sizes is None else np.ascontiguousarray(sizes)
    cells = indices_of(walk, terrain.width)
    marks = None
    if notes.avoided:
        avoided = np.frombuffer(notes.avoided, np.uint32)
        marks = np.zeros(terrain.size, np.uint8)  # only the pages that are touched take memory
        marks[avoided[avoided < terrain.size]] = 1
        marks[cells] = 0
    kept = [0]
    for first, last in pairwise([0, *notes.stops, len(cells) - 1]):
        leg = cells[first : last + 1]
        places = sight.pull_taut(terrain, leg, sizes, np.empty((len(leg), 2)), marks)
        kept += [first + place for place in places[1:]]
    return as_list(walk[kept])
