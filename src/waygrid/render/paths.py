"""Finds what a picture shows of a path: its stops, the links that it takes, and its waypoints."""

from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._grid_access import stop_places, thinned
from .._inputs.cells import Cell
from ..grid import Grid
from ..route import Route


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


def links_taken(grid: Grid, cells: NDArray[Any]) -> NDArray[np.intp]:
    """After how many steps a path takes each link, but for those that join the edges of a globe."""
    places = link_places(grid, cells)
    if len(places) and grid.placement is not None:
        period = grid.placement.columns_round_globe(grid.width, grid.height)
        places = places[np.abs(cells[places + 1, 0] - cells[places, 0]) != period]
    return places


def link_places(grid: Grid, cells: NDArray[Any]) -> NDArray[np.intp]:
    """A link between cells that touch looks like any step, and is left out."""
    if not (links := grid.links):
        return np.empty(0, np.intp)
    places = np.flatnonzero(np.abs(np.diff(cells, axis=0)).max(axis=1) > 1)
    pairs = (tuple(map(tuple, cells[place : place + 2].tolist())) for place in places)
    return places[np.array([pair in links for pair in pairs], np.bool_)]
