"""Labels the connected components of a map, with the cells that a call avoids as walls."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core.graph import flood
from .._core.map import components
from .._core.map.cell_set import CellSet
from .._core.map.editor import Editor
from .._core.map.terrain import Terrain
from .._inputs.cell_sets import NO_CELLS, members
from .._inputs.cells import shaped
from .._inputs.costs import WALL
from .._inputs.options import checked_options
from .._map.editing import costs_of
from .overlays import Marks, pop_marks, read_marks


def find_regions(terrain: Terrain, options: Mapping[str, Any]) -> NDArray[np.int32]:
    """Return the labels of `Grid.regions`."""
    given = checked_options(options, "regions")
    marks = read_marks(terrain, CellSet(terrain, NO_CELLS), *pop_marks(given)) if given else None
    labels = np.empty(terrain.size, np.int32)
    if marks is None or (avoided := marks.avoided) is None:
        components.label_all(terrain, labels)
    elif terrain.moves.kind == "walking":
        # Avoided cells must not become walls here, or a walker could stand on them.
        flood.label_components(terrain, Marks(avoided).overlay(terrain), labels)
    else:
        # A terrain keeps its labels to refuse later routes, so these have to go to a copy.
        costs, editor = costs_of(terrain).copy(), Editor(terrain.copy())
        costs.flat[members(avoided)] = WALL
        editor.set_area(0, 0, 1, 1, costs)
        components.label_all(editor.terrain, labels)
    return np.ascontiguousarray(shaped(terrain, labels))
