"""Straight lines on a map: line of sight, and smoothing a route into lines at any angle."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .._core.geometry import sight, smoothing
from .._core.map import queries
from .._core.map.terrain import Terrain
from .._inputs.cells import Cell, cell_at, indices_of
from ..errors import WaygridError
from ..placement import Placement


def cell_sides(placement: Placement | None, height: int) -> NDArray[np.float64] | None:
    """Return a cell's width and height on the ground: for each row, or once if all are alike.

    None if the map is measured in cells.
    """
    steps = placement.ground_lengths([(1, 0), (0, -1), (0, 1)], height) if placement else None
    if steps is None:
        return None
    # A step is measured at its middle, which for one up or down is on the row's edge.
    across, up, down = steps.T
    return np.column_stack([across, (up + down) / 2])


def is_clear(terrain: Terrain, a: int, b: int) -> bool:
    """Return whether both cells are open, and each is in sight of the other."""
    if math.inf in (terrain.cost_at(a), terrain.cost_at(b)):
        return False
    return sight.in_sight(terrain, a, b)


def smoothed(
    terrain: Terrain,
    placement: Placement | None,
    path: NDArray[np.int32],
    stops: Sequence[int] = (),
    avoided: bytes = b"",
    has_walker: bool = False,
) -> list[Cell]:
    """Return the waypoints of a path, which keep its stops and keep out of its avoided cells.

    `has_walker` says that the grid is from `inflated` or `for_size`.
    """
    if terrain.moves.kind == "hex":
        raise WaygridError("a line across hexagons has no exact price, so it cannot be smoothed")
    if terrain.elevation is not None:
        raise WaygridError(
            "a line across slopes has no exact price, so it cannot be smoothed: "
            "16 moves give straighter routes"
        )
    if not len(path):
        return []
    if queries.cost_of(terrain, path) == math.inf:
        raise WaygridError("this route cannot be walked on the map as it is now: find a new one")
    sides = cell_sides(placement, terrain.height)
    keep_out = np.frombuffer(avoided, np.uint32)
    kept = smoothing.smooth(
        terrain,
        indices_of(path, terrain.width),
        list(stops),
        keep_out[keep_out < terrain.size],  # the route may have come from a larger map
        np.ones((1, 2)) if sides is None else sides,
        has_walker,
    )
    if kept is None:
        raise WaygridError(
            f'this route cuts a corner, as corners="{terrain.moves.corners}" allows, where '
            'the body of inflated or for_size has no way round it: find one with corners="never"'
        )
    return [cell_at(cell, terrain.width) for cell in kept]
