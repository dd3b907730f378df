"""What can be seen from a cell. The method is in _core/geometry/shadowcasting.pyx."""

import math

import numpy as np
from numpy.typing import NDArray

from .._core.geometry import shadowcasting, sight
from .._core.map.terrain import Terrain
from .._inputs.cell_sets import Indices
from .._inputs.scalars import amount
from .distances import in_range


def visible_mask(terrain: Terrain, eye: int, radius: object) -> NDArray[np.bool_]:
    """The mask of `Grid.visible_from`."""
    reach = math.inf if radius is None else amount(radius, "radius")
    mask = np.zeros(terrain.size, np.uint8)
    shadowcasting.mark_visible(terrain, eye, reach, mask)
    return mask.view(np.bool_).reshape(terrain.height, terrain.width)


def sensed_cells(terrain: Terrain, eye: int, radius: float) -> Indices:
    """The same cells and those that a step touches, in time that follows the view, not the map."""
    seen = np.frombuffer(shadowcasting.list_visible(terrain, eye, radius), np.uint32)
    if terrain.cost_at(eye) == math.inf:  # `snap` leads out by any cell that touches, step or no
        seen = np.concatenate([seen, in_range(terrain, np.array([eye], np.uint32), 1)])
    return np.union1d(seen, np.array(sight.list_touched(terrain, eye), np.uint32))
