"""Straight lines on a map: line of sight, and smoothing a route into lines at any angle."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .._core.geometry import sight, smoothing
from .._core.map import queries
from .._core.map.cell_set import CellSet
from .._core.map.overlay import Overlay
from .._core.map.terrain import Terrain
from .._inputs.cells import Cell, cell_at, indices_of
from .._world.coordinates import cell_sides
from ..errors import WaygridError
from ..placement import Placement


def shear_of(placement: Placement | None) -> float:
    """Return the cosine of the angle between rows and columns in the world."""
    if placement is None:
        return 0
    a, b, _, d, e, _ = placement.transform
    return (a * b + d * e) / (math.hypot(a, d) * math.hypot(b, e))


def metric_for(
    placement: Placement | None, sides: NDArray[np.float64] | None
) -> NDArray[np.float64]:
    """Return the metric by which the core's `Plane` measures lines, given the `cell_sides`."""
    if sides is None:
        return np.array([[1.0, 0.0, 1.0]])
    across, down = sides.T
    return np.column_stack([across**2, 2 * shear_of(placement) * across * down, down**2])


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
    keep_out = np.frombuffer(avoided, np.uint32)
    keep_out = keep_out[keep_out < terrain.size]  # the route may have come from a larger map
    kept = smoothing.smooth(
        terrain,
        metric_for(placement, cell_sides(placement, terrain.height)),
        indices_of(path, terrain.width),
        set(stops),
        Overlay(terrain, CellSet(terrain, keep_out)) if len(keep_out) else None,
        has_walker,
    )
    if kept is None:
        raise WaygridError(
            f'this route cuts a corner, as corners="{terrain.moves.corners}" allows, where '
            'the body of inflated or for_size has no way round it: find one with corners="never"'
        )
    return [cell_at(cell, terrain.width) for cell in kept]
