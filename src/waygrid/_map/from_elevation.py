"""Makes the parts of a grid from heights, friction and a slope rule: `Grid.from_elevation`."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from .._inputs.costs import WALL, Costs, as_cost, from_costs
from .._world.array_coordinates import crs_of
from .._world.array_values import is_data_array, one_layer
from .._world.coordinates import corner_on_raster, placement_for
from .._world.height_units import likely_nodata, metres_upwards
from ..errors import WaygridError
from ..moves import Moves, as_moves
from ..placement import Placement
from . import georeferenced
from .elevation import Elevation, as_heights, as_max_grade, as_slope
from .move_tables import step_lengths
from .parts import GridParts


def parts_of(
    heights: Any,
    slope: object,
    friction: Any,
    max_grade: object,
    cell_size: Any,
    moves: int | Moves,
    placement: Placement | None,
) -> GridParts:
    """The arguments are those of `Grid.from_elevation`."""
    rule, limit = as_slope(slope), as_max_grade(max_grade)
    if as_moves(moves).layout:
        raise WaygridError(f"heights need square cells, not {as_moves(moves).kind} ones")
    # The heights stand in for costs, so that an array's nodata and its place are read as usual.
    parts = georeferenced.parts_of(heights, as_heights, moves, placement)
    metres = parts.costs
    if is_data_array(heights):
        metres = parts.costs * _unit_of(one_layer(heights), parts.placement)
        if value := likely_nodata(parts.costs, metres):
            raise WaygridError(
                f"the array has the height {value}, which looks like a mark for no data: "
                f"pass array.where(array != {value}) to make it a wall"
            )
    costs = np.where(np.isnan(metres), WALL, _friction(friction, metres.shape, parts.placement))
    placement = _on_the_ground(parts.placement, cell_size)
    moves = replace(parts.moves, charge="mean")
    elevation = Elevation(metres, rule if isinstance(rule, str) else None, limit)
    if not isinstance(rule, str):
        elevation = elevation.tabulated(rule, moves, step_lengths(moves, placement, len(costs)))
    return parts._replace(costs=costs, moves=moves, placement=placement, elevation=elevation)


def _unit_of(heights: Any, placement: Placement | None) -> float:
    """Return the metres of height in one unit of a `DataArray`, as `load` would."""

    def refusal(reason: str) -> WaygridError:
        return WaygridError(
            f'the array of heights cannot be read, as {reason}: set its attrs["units"] to "m" or '
            '"ft", whichever they are in'
        )

    own = None
    with suppress(WaygridError):  # a caller's placement stands in for a CRS that cannot be read
        own = crs_of(heights)
    crss = (placement and placement.crs) or own, own
    return metres_upwards(heights.attrs.get("units"), heights.attrs.get("positive"), crss, refusal)


def _on_the_ground(placement: Placement | None, cell_size: Any) -> Placement | None:
    """A grade needs a step's length on the ground, so a cell's size has to count."""
    if cell_size is not None:
        if placement is not None:
            raise WaygridError(
                "a placement or a georeferenced array has its own cell size: leave out cell_size"
            )
        return Placement(placement_for(cell_size, Moves()).transform, "metres", surface="plane")
    if placement is not None and placement.surface == "cells" and not placement.crs:
        return replace(placement, surface="plane")
    return placement


def _friction(friction: Any, shape: tuple[int, ...], placement: Placement | None) -> Costs | float:
    if friction is None:
        return 1.0
    if np.isscalar(friction):
        return as_cost(friction, "friction")
    parts = georeferenced.parts_of(friction, from_costs, Moves(), None)
    if parts.costs.shape != shape:
        theirs, ours = ("{1} x {0}".format(*size) for size in (parts.costs.shape, shape))
        raise WaygridError(f"the friction has {theirs} cells, and the heights have {ours}")
    if placement is not None and (own := parts.placement) is not None:
        x, y = corner_on_raster(own.transform, own.crs, placement, (shape[1], shape[0]), _misfit)
        if x or y:
            raise _misfit(f"it is shifted by {x}, {y} cells")
    return parts.costs


def _misfit(difference: str) -> WaygridError:
    return WaygridError(
        f"the friction does not line up with the heights, as {difference}: "
        "use friction.rio.reproject_match(heights)"
    )
