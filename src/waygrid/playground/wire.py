"""What passes between page and server. There, a cell is its index, `y * width + x`."""

import json
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..cells import Cell, cell_at
from ..costs import as_size
from ..errors import WaygridError, quote
from ..grid import Grid
from ..route import Route
from ..scalars import count
from .store import MAX_SIDE

Arrays = dict[str, NDArray[Any]]


def pack(fields: dict[str, Any], arrays: Arrays) -> bytes:
    """A JSON header after its length, then little-endian arrays, each padded to 8 bytes."""
    shapes = [(name, array.dtype.name, array.size) for name, array in arrays.items()]
    header = json.dumps({"fields": fields, "arrays": shapes}, allow_nan=False).encode()
    parts = [len(header).to_bytes(8, "little"), header, *(a.tobytes() for a in arrays.values())]
    return b"".join(part + bytes(-len(part) % 8) for part in parts)


def read_fields(body: bytes) -> dict[str, Any]:
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise WaygridError("the request must be a JSON object")
    return fields


def read_size(width: object, height: object) -> tuple[int, int]:
    return as_size(width, height, MAX_SIDE)


def read_cell(index: object, grid: Grid) -> Cell:
    number = count(index, "a cell")
    if number >= grid.width * grid.height:
        raise WaygridError(f"cell {quote(index)} is off the {grid.width} x {grid.height} map")
    return cell_at(number, grid.width)


def read_map(width: int, height: int, deflated: bytes) -> Grid:
    try:
        costs = zlib.decompressobj().decompress(deflated, 8 * width * height + 1)
    except zlib.error:
        raise WaygridError("the map must be deflated float64 costs") from None
    return Grid.from_buffer(costs, width, height, dtype="<f8")


def pack_map(grid: Grid, key: str, name: str) -> bytes:
    start, goal = (cell and cell[1] * grid.width + cell[0] for cell in (grid.start, grid.goal))
    fields = {"width": grid.width, "height": grid.height, "moves": grid.moves.count}
    fields_of_page = {"key": key, "name": name, "start": start, "goal": goal}
    return pack(fields | fields_of_page, {"costs": grid.costs})


def route_parts(route: Route, width: int) -> tuple[dict[str, Any], Arrays]:
    fields = {
        "status": route.status.name,
        "cost": route.cost if route else None,
        "steps": route.steps,
        "expanded": route.expanded,
        "algorithm": route.algorithm,
    }
    cells = route.array[:, 1] * width + route.array[:, 0]
    return fields, {"cells": cells, "running": np.array(route.running_costs)}
