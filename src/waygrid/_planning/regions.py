"""Labels the connected components of a map, with the cells that a call avoids as walls."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core.map import components
from .._core.map.cell_set import CellSet
from .._core.map.editor import Editor
from .._core.map.terrain import Terrain
from .._inputs.cell_sets import NO_CELLS, members
from .._inputs.cells import shaped
from .._inputs.costs import WALL
from .._inputs.options import checked_options
from .._map.editing import costs_of
from .overlays import pop_marks, read_marks


def find_regions(terrain: Terrain, options: Mapping[str, Any]) -> NDArray[np.int32]:
    """Return the labels of `Grid.regions`."""
    given = checked_options(options, "regions")
    marks = read_marks(terrain, CellSet(terrain, NO_CELLS), *pop_marks(given)) if given else None
    if marks is not None and marks.avoided is not None:
        # A terrain keeps its labels to refuse later routes, so these have to go to a copy.
        costs, editor = costs_of(terrain).copy(), Editor(terrain.copy())
        costs.flat[members(marks.avoided)] = WALL
        editor.set_area(0, 0, 1, 1, costs)
        terrain = editor.terrain
    labels = np.empty(terrain.size, np.int32)
    components.label_all(terrain, labels)
    return np.ascontiguousarray(shaped(terrain, labels))
