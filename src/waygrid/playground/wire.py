"""What passes between page and server. There, a cell is its index, `y * width + x`.

A request is a line of JSON, which bytes may follow. `pack` makes a reply.
"""

import json
import zlib
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import costs
from ..cells import Cell, cell_at, pairs_of
from ..errors import WaygridError, quote
from ..field import Field
from ..grid import Grid
from ..route import Route
from ..scalars import count

MAX_SIDE = 4096
_MAX_LINE = 16 << 20

Arrays = dict[str, NDArray[Any]]
Fields = dict[str, Any]


class Size(NamedTuple):
    width: int
    height: int


def pack(fields: Fields, arrays: Arrays) -> bytes:
    """A JSON header after its length, then little-endian arrays, each padded to 8 bytes."""
    shapes = [(name, array.dtype.name, array.size) for name, array in arrays.items()]
    header = json.dumps({"fields": fields, "arrays": shapes}, allow_nan=False).encode()
    parts = [len(header).to_bytes(8, "little"), header, *(a.tobytes() for a in arrays.values())]
    return b"".join(part + bytes(-len(part) % 8) for part in parts)


def read(body: bytes) -> tuple[Fields, bytes]:
    line, _, rest = body.partition(b"\n")
    try:
        fields = json.loads(line) if len(line) <= _MAX_LINE else None
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise WaygridError(f"the request must be a JSON object of at most {_MAX_LINE >> 20} MB")
    return fields, rest


def read_rows(fields: Fields, name: str, *columns: str) -> list[list[Any]]:
    rows = fields.get(name, [])
    if not isinstance(rows, list) or not all(
        isinstance(row, list) and len(row) == len(columns) for row in rows
    ):
        raise WaygridError(f"{name} must be a list of [{', '.join(columns)}]")
    return rows


def read_size(width: object, height: object) -> tuple[int, int]:
    return costs.as_size(width, height, MAX_SIDE)


def read_cell(index: object, grid: Grid | Size) -> Cell:
    number = count(index, "a cell")
    if number >= grid.width * grid.height:
        raise WaygridError(f"cell {quote(index)} is off the {grid.width} x {grid.height} map")
    return cell_at(number, grid.width)


def read_costs(width: int, height: int, deflated: bytes) -> costs.Costs:
    try:
        data = zlib.decompressobj().decompress(deflated, 8 * width * height + 1)
    except zlib.error:
        raise WaygridError("the map must be deflated float64 costs") from None
    return costs.from_buffer(data, width, height, None, "<f8")


def index(cell: Cell, width: int) -> int:
    return cell[1] * width + cell[0]


def indices(cells: NDArray[np.int32], width: int) -> NDArray[np.int32]:
    return np.asarray(cells[:, 1] * width + cells[:, 0])


def route_parts(route: Route, width: int) -> tuple[Fields, Arrays]:
    fields = {
        "status": route.status.name,
        "cost": route.cost if route else None,
        "steps": route.steps,
        "expanded": route.expanded,
        "algorithm": route.algorithm,
    }
    return fields, {"cells": indices(route.array, width)}


def pack_field(field: Field) -> bytes:
    """Only the cells in reach, each with its cost and the cell one step nearer the source."""
    cells = np.flatnonzero(field.costs < costs.WALL).astype(np.int32)
    onward = indices(field.next(pairs_of(cells, field.width)), field.width)
    return pack({}, {"cells": cells, "costs": field.costs.ravel()[cells], "next": onward})
