"""The cells that would each cut a way if walled.

A wall stops the steps into its cell, and also the steps that cross it or pass its corner. Under
most rules each such step can be replaced by short ones that need only their own ends. The
chokepoints are then the goal's dominators. Otherwise, as where the short steps may be too steep,
the cells beside a path have to be tested too. _core/search/chokepoints.pyx does both.
"""

from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from .._core.map.terrain import Terrain
from .._core.search.chokepoints import mark_chokepoints
from .._map import lattice
from ..moves import MAX_REACH, Moves

# The longest steps to follow, as |dx| + |dy|.
_STRAIGHT, _DIAGONAL, _ANY = 1, 2, 2 * MAX_REACH


def find_chokepoints(terrain: Terrain, start: int, goal: int) -> NDArray[np.bool_]:
    """The mask of `Grid.chokepoints`."""
    mask, span = np.zeros(terrain.size, np.uint8), _sufficient_span(terrain.moves)
    if terrain.elevation is not None:  # a step may be legal where the short ones are too steep
        span = _ANY if _needs_only_ends(terrain.moves) else None
    mark_chokepoints(terrain, start, goal, span or _ANY, span is None, mask)
    return mask.view(np.bool_).reshape(terrain.height, terrain.width)


@lru_cache(maxsize=16)
def _sufficient_span(moves: Moves) -> int | None:
    """How long a step has to be followed, if those steps need nothing but their ends.

    A diagonal step that needs an open side connects nothing that two straight steps do not. A
    long step connects nothing that the steps between the cells on its line do not.
    """
    if moves.kind == "hex" or moves.jump:
        return _ANY
    steps = {(dx, dy) for dx, dy, _ in lattice.steps(moves)}
    cuts_corners = moves.corners == "always" and any(dx and dy for dx, dy in steps)
    span = _DIAGONAL if cuts_corners else _STRAIGHT
    short = {(dx, dy) for dx, dy in product((-1, 0, 1), repeat=2) if 0 < abs(dx) + abs(dy) <= span}
    return span if steps <= short or short <= steps else None


def _needs_only_ends(moves: Moves) -> bool:
    """Whether no step crosses a cell, or needs an open one beside it."""
    is_short = moves.kind == "square" and (moves.count == 4 or moves.corners == "always")
    return is_short or moves.jump
