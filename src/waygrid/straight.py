"""Straight lines on a map: sight, and routes pulled taut."""

import math

import numpy as np
from numpy.typing import NDArray

from ._core import sight, survey
from ._core.terrain import Terrain
from .cells import Cell, as_list
from .errors import WaygridError
from .goals import Cells, as_indices
from .origin import Origin


def is_clear(terrain: Terrain, a: int, b: int) -> bool:
    if math.inf in (terrain.cost_at(a), terrain.cost_at(b)):
        return False
    return bool(sight.in_sight(terrain, a, np.array([b], np.uint32))[0])


def pulled_taut(
    terrain: Terrain, origin: Origin, walk: NDArray[np.int32], avoid: Cells | None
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
    cells = (walk[:, 1] * terrain.width + walk[:, 0]).astype(np.uint32)
    marks = None
    if avoid is not None:
        marks = np.zeros(terrain.size, np.uint8)  # only the pages that are touched take memory
        marks[as_indices(avoid, terrain, "cell to avoid")] = 1
        marks[cells] = 0
    return as_list(walk[sight.pull_taut(terrain, cells, sizes, np.empty((len(cells), 2)), marks)])
