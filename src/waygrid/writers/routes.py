"""Writes routes, on the grid or at any angle, as lines for a GIS."""

from pathlib import Path
from typing import Any

from .._geodesy import geo
from ..errors import WaygridError
from ..gis import Features
from ..polyline import Polyline
from ..render.several import AnyRoute, Routes, named
from . import vectors


def write(thing: AnyRoute | Routes, path: Path) -> None:
    """Write a feature for each route. One that was not found has its status, and no geometry."""
    rows = [(thing, {})] if isinstance(thing, AnyRoute) else _with_keys(named(thing))
    routes = [route for route, _ in rows]
    if len({route.placement and route.placement.crs for route in routes}) > 1:
        raise WaygridError("a layer has one CRS, and these routes are from maps that differ in it")
    values = [keys | _attributes(route) for route, keys in rows]
    names = dict.fromkeys(name for row in values for name in row)
    columns = {name: [row.get(name) for row in values] for name in names}
    lines = list(map(geo.library("shapely").geometry.shape, routes))
    vectors.write(Features(lines, columns, routes[0].placement), path)


def _with_keys(items: list[tuple[Any, AnyRoute]]) -> list[tuple[AnyRoute, dict[str, Any]]]:
    """Keys that are all pairs, as a network's are, also fill the columns that a network has."""
    if all(isinstance(key, tuple) and len(key) == 2 for key, _ in items):
        return [(route, {"name": key, "from": key[0], "to": key[1]}) for key, route in items]
    return [(route, {"name": key}) for key, route in items]


def _attributes(route: AnyRoute) -> dict[str, Any]:
    has_line = len(route.array) > 0
    result = {"status": route.status.name, "cost": route.cost if has_line else None}
    if isinstance(route, Polyline):
        return result | {"length": route.length if has_line else None}
    return result | {"steps": route.steps if has_line else None}
