"""Presents a route's any-angle waypoints as a route, so that every writer can draw or list them."""

from contextlib import suppress

from .._grid_access import thinned
from .._inputs.cells import Cell
from ..route import Route


class Smoothed(Route):
    """Its cells are waypoints joined by straight lines. Its costs are those of the route that was
    smoothed, which the lines never exceed."""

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
