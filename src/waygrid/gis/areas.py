"""Lines of equal cost, as the polygons that they enclose: isochrones, where the cost is time.

The outlines follow the edges of cells, and are not interpolated. So a polygon holds exactly the
cells that are within its cost, even along a passage that is one cell wide.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from .._geodesy import geo
from .._inputs.costs import Costs
from .._inputs.scalars import finite_numbers, is_many
from .._world.geometries import outlines
from ..errors import WaygridError, quote
from ..field import Field
from ..grid import Grid
from .features import Features


def contours(
    surface: Field | Costs, levels: float | Iterable[float], grid: Grid | None = None
) -> Features:
    """Outline the cells that cost no more than each of some levels.

    Args:
        surface: A field, or a `[y, x]` array such as a corridor.
        levels: One cost, or several.
        grid: For an array, the map that it belongs to. Without it the polygons are in cells.

    Returns:
        A MultiPolygon for each level, with its `cost` and its number of `cells`. The highest
        level comes first, so that each is drawn over the one that holds it.

    Example:
        >>> import waygrid as wg
        >>> field = wg.Grid.from_text("..~..").field_from((0, 0))
        >>> wg.gis.contours(field, [1, 7]).columns
        {'cost': [7.0, 1.0], 'cells': [4, 2]}
    """
    if isinstance(surface, Field):
        costs, placement = surface.costs, surface.placement
        if costs.ndim == 3:
            raise WaygridError("contours are for a flat map: give one floor, as in field.costs[z]")
    else:
        costs, placement = as_surface(surface, grid), grid.placement if grid else None
    nothing = geo.library("shapely").MultiPolygon()
    descending, shapes, counts = _as_levels(levels), [], []
    for level in descending:
        is_within = costs <= level
        labels = is_within.astype(np.int32) - 1  # 0 inside, and -1, which is not traced, outside
        shapes.append(outlines(labels, placement).get(0, nothing))
        counts.append(int(is_within.sum()))
    return Features(shapes, {"cost": descending, "cells": counts}, placement)


def as_surface(array: Any, grid: Grid | None) -> Costs:
    """Return an array with a number for each cell as floats, infinite where it is masked."""
    if grid is not None and not isinstance(grid, Grid):
        raise WaygridError(f"grid must be a Grid, not {quote(grid)}")
    is_table = isinstance(array, np.ndarray) and array.ndim == 2 and array.size > 0
    if not is_table or array.dtype.kind not in "biuf":
        raise WaygridError(f"expected a [y, x] array of numbers, not {quote(array)}")
    if grid is not None and array.shape != (grid.height, grid.width):
        raise WaygridError(f"an array of shape {array.shape} does not fit {grid!r}")
    surface: Costs = np.ma.filled(array.astype(np.float64, copy=False), np.inf)
    return surface


def _as_levels(levels: Any) -> list[float]:
    if not (finite := finite_numbers(levels if is_many(levels) else [levels])):
        raise WaygridError(f"the levels must be one or more finite numbers, not {quote(levels)}")
    return sorted(set(finite), reverse=True)
