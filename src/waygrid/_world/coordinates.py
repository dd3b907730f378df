"""Converts a map's cells to world coordinates and back: one or many, for a unit of any size."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from .._geodesy import reprojection
from .._geodesy.reprojection import LONLAT
from .._inputs.cell_sets import is_geometry
from .._inputs.cells import Cell, Sized, as_cells
from .._inputs.costs import numbers
from .._inputs.scalars import count, is_many, real
from ..errors import WaygridError, quote
from ..moves import Moves
from ..placement import Placement, Point, Points, as_point

# In cells: map files round their origins and resolutions, so two maps' corners agree only roughly.
ALIGNED = 0.01


class Placed(Sized, Protocol):
    """A grid, or anything else that has cells and a place in the world."""

    @property
    def placement(self) -> Placement | None: ...


def placement_for(cell_size: Any, moves: Moves) -> Placement:
    """Place a map with its top left corner at the origin. Its steps stay measured in cells.

    The size is that of the box round one cell. One number gives a square or a regular hexagon.
    """
    is_pair = isinstance(cell_size, (tuple, list, np.ndarray)) and np.iterable(cell_size)
    sides = [real(side) or 0.0 for side in (cell_size if is_pair else [cell_size] * 2)]
    if len(sides) != 2 or not all(0 < side < math.inf for side in sides):
        raise WaygridError(
            f"cell_size must be a length above 0, or (width, height), not {quote(cell_size)}"
        )
    corner, tip = [0.0, 0.0], 1.0
    if moves.layout is not None:
        across = int(moves.layout.endswith("r"))  # the axis along which the cells interlock
        if moves.kind == "hex":
            tip = 2 / 3
            sides[across] *= 1 if is_pair else 2 / math.sqrt(3)
        sides[across] /= 2 * tip  # from a cell's whole extent to the pitch of the rows
        corner[across] = (tip - 0.5) * sides[across]
    transform = sides[0], 0, corner[0], 0, sides[1], corner[1]
    return Placement(transform, stagger=moves.layout, tip=tip)


def to_world(placement: Placement, grid: Sized, cells: Any, size: object) -> Point | Points:
    """`Grid.to_world`."""
    offset = _to_middle(placement, size)
    if _is_several_points(cells):
        return placement.to_world(as_cells(cells, grid)) + offset
    x, y = (placement.to_world(as_cells([cells], grid))[0] + offset).tolist()
    return x, y


def to_cell(
    placement: Placement, grid: Sized, points: Any, size: object, crs: Any = None
) -> Cell | NDArray[np.int32]:
    """`Grid.to_cell`."""
    offset = _to_middle(placement, size)
    if not _is_several_points(points):
        return cell_holding(placement, grid, points, crs, offset)

    if is_geometry(points):
        points = [as_point(point) for point in points]
    array = numbers(points, "points")[0].astype(np.float64)
    if array.size and (array.shape[1:] != (2,) or not np.isfinite(array).all()):
        raise WaygridError(f"the points must be n x 2 finite numbers, not {quote(points)}")
    array = array.reshape(-1, 2)
    cells, is_on_map = _locate(placement, grid, array, crs, offset)
    if not is_on_map.all():
        raise _off_map(placement, grid, tuple(array[is_on_map.argmin()].tolist()), crs)
    return cells.astype(np.int32)


def cell_holding(
    placement: Placement, grid: Sized, point: Any, crs: Any, offset: Points | float = 0.0
) -> Cell:
    """Return the cell that holds one point, which is in `crs` or else in the map's coordinates."""
    cells, is_on_map = _locate(placement, grid, np.array([as_point(point)]), crs, offset)
    if not is_on_map[0]:
        raise _off_map(placement, grid, as_point(point) if is_geometry(point) else point, crs)
    x, y = cells[0].tolist()
    return x, y


def crs_on(area: Placed, crs: Any) -> Any:
    """Return the CRS to convert a layer from. On a map that has none, the layer's coordinates can
    only be taken as the map's own."""
    return crs if area.placement and area.placement.crs else None


def lonlat_hint(placement: Placement | None, grid: Sized, point: Point, crs: Any = None) -> str:
    """Return a sentence to end an error with, if the point would fit as degrees; or else ""."""
    if placement is None or placement.crs is None or max(map(abs, point)) > 360:
        return ""
    option = f'--lonlat (crs="{LONLAT}" in Python)'
    with suppress(WaygridError):  # a hint is not worth an error of its own
        _, is_on_map = _locate(placement, grid, np.array([point, point[::-1]]), LONLAT, 0.0)
        if is_on_map[0]:
            return f". It would fit as longitude and latitude: give {option}"
        if is_on_map[1]:
            also = "" if crs else f", with {option}"
            return f". It would fit as latitude and longitude: give the longitude first{also}"
    return ""


def corner_on_raster(
    transform: Sequence[float],
    crs: Any,
    placement: Placement,
    size: tuple[int, int],
    misfit: Callable[[str], WaygridError],
) -> Cell:
    """Return the cell of a second raster that is a map's cell (0, 0).

    Unless their cells line up, it raises the error that `misfit` makes from the difference.
    """
    if crs and placement.crs and not reprojection.are_same(crs, placement.crs):
        names = reprojection.name_of(crs), reprojection.name_of(placement.crs)
        raise misfit("its CRS is {}, and the map's is {}".format(*names))
    corners = np.array([(0, 0), (size[0], 0), (0, size[1])], np.float64)
    found = Placement(transform).to_lattice(placement.from_lattice(*corners.T))
    if np.abs(found - found[0] - corners).max() > ALIGNED:
        theirs, ours = (f"{t[0]:.10g} x {t[4]:.10g}" for t in (transform, placement.transform))
        if theirs == ours:
            raise misfit("it is rotated against the map")
        raise misfit(f"its cells are {theirs}, and the map's are {ours}")
    x, y = map(int, found[0].round())
    if np.abs(shift := found[0] - (x, y)).max() > ALIGNED:
        raise misfit("its cells are shifted from the map's by {:.2g}, {:.2g} cells".format(*shift))
    return x, y


def round_globe(
    moves: Moves, placement: Placement | None, width: int, height: int
) -> tuple[Moves, dict[tuple[Cell, Cell], float]]:
    """Return the moves and the links that join a map's edges, if it goes all the way round.

    A map of exactly 360 degrees wraps. One whose cells are centred on whole degrees often has a
    column at both -180 and 180. Wrapping would charge for a step between them, so they are linked
    at no cost instead.
    """
    if not (period := placement and placement.columns_round_globe(width, height)):
        return moves, {}
    if period == width:
        return replace(moves, wrap="x"), {}
    pairs = [((x, y), (x + period, y)) for x in {0, width - period - 1} for y in range(height)]
    return moves, {link: 0.0 for a, b in pairs for link in ((a, b), (b, a))}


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


def is_in_metres(placement: Placement | None) -> bool:
    """Whether it is a robot's map or a raster, on which a body is seldom measured in cells."""
    return placement is not None and (
        placement.surface != "cells"
        or placement.units.lower() in ("m", "metre", "metres", "meter", "meters")
    )


def is_too_small(radius: float, margin: float) -> bool:
    """Whether sizes in cells stay inside the walker's own cell, as sizes in metres often would."""
    return 0 < radius < 0.5 or 0 < radius + margin <= 0.5


def _locate(
    placement: Placement, grid: Sized, points: Points, crs: Any, offset: Points | float
) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """Return the cell of each point, and whether it is on the map."""
    if crs is not None:
        points = reprojection.convert(points, crs, placement.crs)
    cells = placement.to_cells(points - offset, grid.width)
    x, y = cells.T
    return cells, (x >= 0) & (x < grid.width) & (y >= 0) & (y < grid.height)


def _is_several_points(given: Any) -> bool:
    if is_geometry(given):
        return isinstance(given, (list, tuple, np.ndarray))
    if isinstance(given, np.ndarray):
        return given.ndim > 1
    if not isinstance(given, (list, tuple)):
        return False
    if not given:
        return isinstance(given, list)
    return is_many(given[0])


def _to_middle(placement: Placement, size: object) -> Points:
    """From the centre of a square unit's top left cell to its own centre, in the world."""
    half = (count(size, "size", least=1) - 1) / 2
    if half and placement.stagger:
        raise WaygridError("a square unit needs square cells: leave size out")
    a, b, _, d, e, _ = placement.transform
    return np.array([(a + b) * half, (d + e) * half])


def _off_map(placement: Placement, grid: Sized, point: Any, crs: Any) -> WaygridError:
    corners = placement.to_world([(0, 0), (grid.width - 1, grid.height - 1)])
    first, last = (f"({u:.10g}, {v:.10g})" for u, v in corners.tolist())
    return WaygridError(
        f"the point {quote(point)} is off the map, whose cells run from {first} to {last}"
        f"{lonlat_hint(placement, grid, as_point(point), crs)}"
    )
