"""The cells that would each cut a way if walled.

A wall stops the steps into its cell, and also the steps that cross it or pass its corner. Under
most rules each such step can be replaced by short ones that need only their own ends. The
chokepoints are then the goal's dominators. Otherwise, as where the short steps may be too steep,
the cells beside a path have to be tested too. _core/graph/chokepoints.pyx does both. Under a
`max_cost`, a wall need only make each way too dear, which takes searches for routes to find out.
"""

from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from .._core.graph.chokepoints import Chokepoints, needed_by
from .._core.map.cell_set import CellSet
from .._core.map.overlay import Overlay
from .._core.map.terrain import Terrain
from .._core.search.query import Query
from .._inputs.cell_sets import members
from .._map import lattice
from ..moves import MAX_REACH, Moves
from .algorithms import choose_algorithm
from .solving import solve

# The longest steps to follow, as |dx| + |dy|.
_STRAIGHT, _DIAGONAL, _ANY = 1, 2, 2 * MAX_REACH


def find_chokepoints(terrain: Terrain, query: Query) -> NDArray[np.bool_]:
    """The mask of `Grid.chokepoints`, for a query from one cell to one cell."""
    mask, span = np.zeros(terrain.size, np.uint8), _sufficient_span(terrain.moves)
    overlay, [goal] = query.overlay, query.goals.tolist()
    # A step may be legal where the short ones are too steep, or would have to stop half way.
    if terrain.elevation is not None or (overlay is not None and overlay.dead_ends is not None):
        span = _ANY if _needs_only_ends(terrain.moves) else None
    steps = enumerate(lattice.steps(terrain.moves))
    directions = sum(1 << d for d, (dx, dy, _) in steps if abs(dx) + abs(dy) <= (span or _ANY))

    chokepoints = Chokepoints(terrain, overlay, query.start, goal, directions, mask)
    chokepoints.mark_stops()
    if span is None:
        chokepoints.mark_passed()
    if query.max_cost < np.inf:
        _mark_within_limit(terrain, query, mask)
    return mask.view(np.bool_).reshape(terrain.height, terrain.width)


def _mark_within_limit(terrain: Terrain, query: Query, mask: NDArray[np.uint8]) -> None:
    """Add the cells without which every way costs over `max_cost`. They are tested in groups, and
    each route that is found clears all the cells that it does not need."""
    needed = _needed_without(terrain, query, [])
    if needed is None:
        mask[:] = 0
        return
    suspects, groups = set(needed), [[cell for cell in needed if not mask[cell]]]
    while groups:
        group = [cell for cell in groups.pop() if cell in suspects]
        if not group:
            continue
        needed = _needed_without(terrain, query, group)
        if needed is not None:
            suspects.intersection_update(needed)
        elif len(group) == 1:
            mask[group] = 1
        else:
            groups += group[: len(group) // 2], group[len(group) // 2 :]


def _needed_without(terrain: Terrain, query: Query, walls: list[int]) -> list[int] | None:
    """The cells that a route round these walls may need; None if none is within the limit."""
    leg, given = query.leg(query.start, query.goals), query.overlay or Overlay(terrain, None)
    avoided = CellSet(terrain, np.array([*walls, *members(given.avoided)], np.uint32))
    leg.overlay = Overlay(terrain, avoided, given.dead_ends, given.penalized, given.penalties)
    leg.algorithm = choose_algorithm(terrain, leg)
    if not (path := solve(terrain, leg).path):
        return None
    cells = np.frombuffer(path, np.int32).reshape(-1, 2) @ (1, terrain.width)
    return list(needed_by(terrain, cells.tolist()))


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
