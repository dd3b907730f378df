"""Measures how a map projection distorts lengths, to decide how a raster's steps are measured.

Every projection stretches the ground, by an amount that varies with place and direction. A search
takes one length for each step from each row. So a projected raster is measured on the plane where
that is near enough, otherwise row by row, and is refused where neither is near enough.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ..errors import WaygridError
from . import geo


class Placed(Protocol):
    """What this module needs of a `Placement`."""

    @property
    def transform(self) -> tuple[float, ...]: ...
    @property
    def crs(self) -> str | None: ...
    @property
    def unit_size(self) -> float: ...
    @property
    def ellipsoid(self) -> tuple[float, ...]: ...
    @property
    def scale_column(self) -> float: ...
    def from_lattice(self, u: Any, v: Any, /) -> NDArray[np.float64]: ...


Numbers = NDArray[np.float64]
Mask = NDArray[np.bool_]

MAX_SCALE_ERROR = 0.05  # the share of its true length by which a step's length may be wrong

# A cell is measured between points just inside its edges, as an edge may be the projection's own.
_HALF_CELL = 0.499
_SAMPLED_ROWS, _SAMPLED_COLUMNS = 33, 9
_SAMPLED_STEPS = np.array([(1, 0), (0, 1), (1, 1), (1, -1)], np.float64)


def positions(placement: Placed, u: NDArray[Any], v: NDArray[Any]) -> Numbers:
    """Return the geocentric positions, in metres, of points on the placement's lattice."""
    points = placement.from_lattice(*np.broadcast_arrays(u, v))
    return geo.geocentric(placement.crs or "", placement.ellipsoid, points)


def lengths_by_row(placement: Placed, steps: Numbers, height: int) -> Numbers:
    """Return the length of each step from each row, measured in the placement's `scale_column`."""
    # A step is measured at its middle, so that it is as long there as back. The middle is at
    # the centre of a row or on the edge between two, so these half rows are all that is needed.
    half_rows = np.arange(2 * height - 1)
    sides = _cell_sides(placement, np.array(placement.scale_column), 0.5 + half_rows / 2)
    covered = np.flatnonzero(np.isfinite(sides).all(axis=(1, 2)))
    if len(covered):  # a row outside the projection borrows the scale of one inside it
        sides = sides[covered[np.searchsorted(covered, half_rows).clip(max=len(covered) - 1)]]
    else:
        sides = np.broadcast_to(_plane_sides(placement), (len(half_rows), 2, 2))
    lengths = np.empty((height, len(steps)))
    for index, (dx, dy) in enumerate(steps):
        middle = sides[(2 * np.arange(height) + int(dy)).clip(0, half_rows[-1])]
        lengths[:, index] = np.linalg.norm(dx * middle[:, 0] + dy * middle[:, 1], axis=-1)
    return lengths


@np.errstate(all="ignore")  # a damaged file may give cells any size
def choose_surface(placement: Placed, cells: list[tuple[int, int]]) -> tuple[str, float]:
    """Return the `surface` and `scale_column` that measure some cells of a map well enough."""
    u, v = np.array(cells).T + 0.5
    true = _lengths(_cell_sides(placement, u, v))
    plane_error = _worst_error(_lengths(_plane_sides(placement)), true)
    if plane_error <= MAX_SCALE_ERROR:
        return "plane", 0.0
    column = float(u.min() + u.max()) / 2
    by_row = _lengths(_cell_sides(placement, np.array(column), v))
    if _worst_error(by_row, true) <= MAX_SCALE_ERROR:
        return "projection", column
    raise WaygridError(
        f"the map's projection makes lengths wrong by up to {plane_error:.0%}, and by different "
        "amounts along a row: warp it to degrees (gdalwarp -t_srs EPSG:4326) or to a local "
        'projection, or give --crs none (crs="none" in Python, or a Placement with no crs) '
        "to measure on the plane all the same"
    )


def sample(has_open: Mask, row_at: Callable[[int], Numbers]) -> list[tuple[int, int]]:
    """Return evenly spread open cells, the outermost of each row among them.

    `has_open` marks the rows that have any, and `row_at(y)` gives a row's costs. Walls do not
    count, as a raster's corners are often nodata far from the area of its projection.
    """

    def spread(flags: Mask, count: int) -> list[int]:
        indices = np.flatnonzero(flags)
        picks = np.linspace(0, len(indices) - 1, min(count, len(indices))).astype(np.intp)
        return [int(index) for index in indices[picks]]

    rows = spread(has_open, _SAMPLED_ROWS)
    cells = [(x, y) for y in rows for x in spread(np.isfinite(row_at(y)), _SAMPLED_COLUMNS)]
    return cells or [(0, 0)]


def _cell_sides(placement: Placed, u: Numbers, v: Numbers) -> Numbers:
    """Return, at each point, the vectors on the ground of one column and of one row."""
    du, dv = _HALF_CELL * np.array([(1, 0, -1, 0), (0, 1, 0, -1)])
    around = positions(placement, u[..., np.newaxis] + du, v[..., np.newaxis] + dv)
    sides: Numbers = (around[..., :2, :] - around[..., 2:, :]) / (2 * _HALF_CELL)
    return sides


def _plane_sides(placement: Placed) -> Numbers:
    a, b, _, d, e, _ = placement.transform
    sides: Numbers = np.array([(a, d), (b, e)]) * placement.unit_size
    return sides


def _lengths(sides: Numbers) -> Numbers:
    lengths: Numbers = np.linalg.norm(_SAMPLED_STEPS @ sides, axis=-1)
    return lengths


def _worst_error(measured: Numbers, true: Numbers) -> float:
    """Return the largest relative error. A cell that is not on the Earth has no true length."""
    on_earth = true > 0
    errors = np.abs(np.broadcast_to(measured, true.shape)[on_earth] / true[on_earth] - 1)
    return float(errors.max(initial=0))
