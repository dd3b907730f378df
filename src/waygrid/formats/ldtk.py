"""Reads one IntGrid layer of one level of an LDtk project (https://ldtk.io/json).

An IntGrid holds a small number for each cell, and the project may give each number a name.
Entities become named places, which can be a route's ends.
"""

import json
import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._inputs.costs import WALL, Costs
from ..errors import WaygridError, quote
from ..grid import Grid
from ..moves import Moves
from ..placement import Placement, Point
from .files import expecting, naming, read_text
from .levels import FoundObject, Level
from .request import Request
from .wording import listing, unsettled

Json = dict[str, Any]

_WALL_NAMES = ("wall", "walls", "solid")


@expecting("LDtk project")
def read(request: Request) -> Grid:
    level = read_level(request)
    return request.grid(_price(request, level.ids, level.names), placement=level.placement)


def read_level(request: Request) -> Level:
    project = json.loads(read_text(request.file))
    if "layerInstances" in project:  # a level's own file, which lacks the values' names
        project = {"levels": [project], "defs": {"layers": []}}
    level, (left, top) = _level(request, project)
    layers = level["layerInstances"]
    if layers is None:
        path = request.companion(level["externalRelPath"])
        with naming(path), expecting("LDtk level"):
            layers = list(json.loads(read_text(path))["layerInstances"])
    request.facts["Layers"] = listing((layer["__identifier"] for layer in layers), 100)
    for layer in layers:
        for entity, middle, _ in _entities(layer, left, top):
            request.places.setdefault(entity["__identifier"], []).append(middle)

    grids = [(layer["__identifier"], layer) for layer in layers if layer["__type"] == "IntGrid"]
    if len(request.layers) > 1:
        raise WaygridError("an LDtk map is read from one layer, but several were given")
    layer = _choose(grids, "IntGrid layer", "layer", next(iter(request.layers), None))
    cells, names = _cells(request, layer), {0: "empty"} | _names(project, layer)
    size, (x, y) = layer["__gridSize"], _corner(layer, left, top)
    placement = Placement((size, 0, x, 0, size, y), "pixels")
    objects = (
        FoundObject(
            entity["__identifier"],
            entity["__identifier"],
            owner["__identifier"],
            middle,
            _cells_under(placement, cells.shape, middle, extent),
            {field["__identifier"]: field["__value"] for field in entity.get("fieldInstances", ())},
        )
        for owner in layers
        for entity, middle, extent in _entities(owner, left, top)
    )
    return Level(cells, names, Moves(), placement, objects)


def _level(request: Request, project: Json) -> tuple[Json, tuple[float, float]]:
    """The level, and where its top left corner is in its world."""
    worlds = project.get("worlds") or [project]
    levels = []
    for world in worlds:
        prefix = f"{world['identifier']}/" if len(worlds) > 1 else ""
        levels += [(prefix + level["identifier"], (world, level)) for level in world["levels"]]
    request.facts["Levels"] = listing((name for name, _ in levels), 100)
    wanted = None if request.level is None else str(request.level)
    if wanted is not None and wanted.isdecimal() and int(wanted) < len(levels):
        world, level = levels[int(wanted)][1]
    else:
        world, level = _choose(levels, "level", "level", wanted)
    # Levels that are laid out in a line have no place of their own, and say -1.
    corner = level.get("worldX", 0), level.get("worldY", 0)
    in_line = str(world.get("worldLayout")).startswith("Linear") or corner == (-1, -1)
    return level, (0, 0) if in_line else corner


def _choose(named: list[tuple[str, Any]], noun: str, option: str, wanted: str | None) -> Any:
    """The one item with the wanted name, with its world or without, or else the only item."""
    if not named:
        raise WaygridError(f"it has no {noun}")
    found = [
        (name, item)
        for name, item in named
        if wanted is None or wanted.casefold() in (name.casefold(), name.casefold().split("/")[-1])
    ]
    if not found:
        names = listing(name for name, _ in named)
        raise WaygridError(f"it has no {noun} called {quote(wanted)}, only {names}")
    if len(found) > 1:
        names = listing(name for name, _ in found)
        raise unsettled(f"it has {len(found)} {noun}s ({names})", f"{option} NAME")
    return found[0][1]


def _corner(layer: Json, left: float, top: float) -> tuple[float, float]:
    return left + layer.get("__pxTotalOffsetX", 0), top + layer.get("__pxTotalOffsetY", 0)


def _entities(layer: Json, left: float, top: float) -> Iterator[tuple[Json, Point, Point]]:
    """Each entity, with its middle and its size. LDtk saves the position of its pivot."""
    left, top = _corner(layer, left, top)
    for entity in layer.get("entityInstances") or ():
        (x, y), (across, down) = entity["px"], entity.get("__pivot", (0.5, 0.5))
        width, height = (entity.get(side, layer["__gridSize"]) for side in ("width", "height"))
        yield (
            entity,
            (x + left + (0.5 - across) * width, y + top + (0.5 - down) * height),
            (width, height),
        )


def _cells_under(
    placement: Placement, shape: tuple[int, ...], middle: Point, size: Point
) -> NDArray[np.int64]:
    """The cells of the map that a rectangle overlaps."""
    first, last = placement.to_lattice(middle + np.outer([-0.5, 0.5], size)).tolist()
    columns, rows = (
        np.arange(max(math.floor(low), 0), min(math.ceil(high), limit))
        for low, high, limit in zip(first, last, shape[::-1], strict=True)
    )
    return np.stack(np.meshgrid(columns, rows), axis=-1).reshape(-1, 2)


def _cells(request: Request, layer: Json) -> NDArray[np.int64]:
    width, height = request.size(layer["__cWid"], layer["__cHei"])
    if "intGridCsv" not in layer:  # before version 0.8, a sparse list of values from 0
        cells = np.zeros(width * height, np.int64)
        for entry in layer["intGrid"]:
            cells[entry["coordId"]] = entry["v"] + 1
        return cells.reshape(height, width)
    cells = np.array(layer["intGridCsv"], np.int64)
    if cells.shape != (width * height,):
        raise WaygridError(f"a layer of {width} x {height} cells has {cells.size:,} values")
    return cells.reshape(height, width)


def _names(project: Json, layer: Json) -> dict[int, str]:
    for definition in project["defs"]["layers"]:
        if definition["uid"] == layer["layerDefUid"]:
            entries = enumerate(definition["intGridValues"], 1)
            return {entry.get("value", n): entry["identifier"] or "" for n, entry in entries}
    return {}


def _price(request: Request, cells: NDArray[np.int64], names: Mapping[int, str]) -> Costs:
    def describe(present: NDArray[np.int64]) -> str:
        shown = np.unique(present)[:20].tolist()
        return ", ".join(f"{n} ({quote(names[n])})" if names.get(n) else str(n) for n in shown)

    request.facts["Values"] = describe(cells)
    legend = request.legend
    if legend is None:
        used = np.unique(cells[cells != 0]).tolist()
        if not all(names.get(value, "").casefold() in _WALL_NAMES for value in used):
            raise unsettled(
                f"it does not say which of the values {describe(cells)} are walls",
                "walls NAME_OR_VALUE",
                "costs",
            )
        return np.where(cells == 0, 1.0, WALL)
    legend.check_names(filter(None, names.values()))
    for value, name in names.items():
        if name.casefold() in legend.names:
            legend.numbers.setdefault(value, legend.named(name))
    costs = legend.listed(cells)
    if legend.rest is None:
        costs[np.isnan(costs) & (cells == 0)] = 1.0
    return legend.complete(costs, lambda unlisted: describe(cells[unlisted]))
