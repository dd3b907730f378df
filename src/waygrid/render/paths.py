"""Finds what a picture shows of a path: its stops and rounds, its links, and its waypoints."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._grid_access import round_places, stop_places, thinned
from .._inputs.cells import Cell
from ..base_grid import BaseGrid
from ..moves import Walk, is_flat
from ..route import Route
from . import palette
from .pen import Number
from .several import AnyRoute

# Points of a jump's arc and of a fall's: the share of the way across, and the height over the
# higher end. Both stay in the cells that the step needs open.
_ACROSS = np.linspace(0, 1, 9)
_JUMP = np.column_stack([_ACROSS, (1 - _ACROSS) * (3 * _ACROSS - 1)])
_FALL = np.column_stack([_ACROSS, -(_ACROSS**2)])


class Smoothed(Route):
    """A route's any-angle waypoints as a route, so that every writer can draw or list them. Its
    costs are those of the route that was smoothed, which the lines never exceed."""

    __slots__ = ()


def smoothed(route: Route, waypoints: list[Cell]) -> Smoothed:
    """`waypoints` are as `Grid.smooth` gives them: some of the route's cells, in order. One that
    takes a body round a corner is off the route, and gets the cost so far of the one before."""
    cells, places, place = route.cells, [], 0
    for waypoint in waypoints[:-1]:
        with suppress(ValueError):
            place = cells.index(waypoint, place)
        places.append(place)
    if waypoints:
        places.append(len(cells) - 1)
    return thinned(route, waypoints, places, Smoothed)


def stops_of(thing: object) -> NDArray[Any]:
    """The cells at which a route makes the stops of `via`, in order. Anything else has none."""
    if not isinstance(thing, Route):
        return np.empty((0, 2), np.int32)
    return thing.array[list(stop_places(thing))]


def round_ends_of(thing: object) -> NDArray[Any]:
    """The cells at which a route's rounds end, in order. Anything else has none."""
    if not isinstance(thing, Route):
        return np.empty((0, 2), np.int32)
    return thing.array[list(round_places(thing))]


def numbers_on(thing: AnyRoute) -> Iterator[Number]:
    """Number a route's stops, and the ends of its rounds."""
    taken = Counter({tuple(cell) for cell in thing.array[[0, -1][: len(thing.array)]].tolist()})
    for cells, colour in (stops_of(thing), palette.STOP), (round_ends_of(thing), palette.ROUND):
        for value, cell in enumerate(map(tuple, cells.tolist()), 1):
            yield Number(cell, value, colour, taken[cell])
            taken[cell] += 1


def links_taken(grid: BaseGrid[Any], cells: NDArray[Any]) -> NDArray[np.intp]:
    """After how many steps a path takes each link, but for those that join the edges of a globe."""
    places = _link_places(grid, cells)
    if len(places) and grid.placement is not None:
        period = grid.placement.columns_round_globe(grid.width, grid.height)
        places = places[np.abs(cells[places + 1, 0] - cells[places, 0]) != period]
    return places


def _link_places(grid: BaseGrid[Any], cells: NDArray[Any]) -> NDArray[np.intp]:
    """A link between cells that touch looks like any step, and is left out. Floors do not touch."""
    if not (links := grid.links):
        return np.empty(0, np.intp)
    jumps = np.abs(np.diff(cells, axis=0))
    places = np.flatnonzero((jumps.max(axis=1) > 1) | (is_flat(grid.moves) & jumps[:, 2:].any(1)))
    pairs = (tuple(map(tuple, cells[place : place + 2].tolist())) for place in places)
    return places[np.array([pair in links for pair in pairs], np.bool_)]


def leaps(grid: BaseGrid[Any], cells: NDArray[Any]) -> NDArray[np.bool_]:
    """Whether each step of a path takes a link or crosses a wrapped edge."""
    jumps, size = np.abs(np.diff(cells[:, :2], axis=0)), (grid.width, grid.height)
    wraps = np.array([axis in grid.moves.wrap for axis in "xy"])
    is_leap: NDArray[np.bool_] = (wraps & (2 * jumps > size) & (jumps > 1)).any(axis=1)
    is_leap[_link_places(grid, cells)] = True
    return is_leap


def through_the_air(cells: NDArray[Any], curved: bool) -> NDArray[np.float64]:
    """The points of a walker's way. It rises in the column that it leaves and falls in the one that
    it enters, where the rule has made sure of room. The straight line would cut into the ledge."""
    places = np.flatnonzero(np.diff(cells[:, 2]))
    before, after = cells[places, np.newaxis], cells[places + 1, np.newaxis]
    is_jump = after[..., 2:] > before[..., 2:]
    jump, fall = (_JUMP, _FALL) if curved else ([[0, 0]], [[1, 0]])
    across, up = np.moveaxis(np.where(is_jump, jump, fall), 2, 0)
    points = before + (after - before) * across[..., np.newaxis].astype(np.float64)
    points[..., 2] = np.maximum(before, after)[..., 2] + up
    return np.insert(
        cells.astype(np.float64), (places + 1).repeat(len(jump)), points.reshape(-1, 3), 0
    )


def cells_in_the_air(grid: BaseGrid[Any], cells: NDArray[Any]) -> tuple[NDArray[Any], ...]:
    """The cells that a walker jumps up through, and those that it falls through."""
    rises = np.diff(cells[:, -1]) * isinstance(grid.moves, Walk)
    rises[_link_places(grid, cells)] = 0
    found = []
    for feet, heights in ((cells[:-1], rises.clip(0)), (cells[1:], (-rises).clip(0))):
        above = feet.repeat(heights, axis=0)
        above[:, -1] += np.arange(len(above)) + 1 - (heights.cumsum() - heights).repeat(heights)
        found.append(above)
    return tuple(found)
