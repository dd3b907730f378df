"""Reads the page's requests and writes the replies.

A request is a line of JSON, which bytes may follow. A reply is JSON followed by typed arrays, so
that a million costs need no parsing. In both, a cell is its index, `y * width + x`.
"""

import json
import sys
import zlib
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import Grid, WaygridError
from ..errors import quote

MAX_SIDE = 4096
_MAX_LINE = 16 << 20

Cell = tuple[int, int]
Fields = dict[str, Any]


class Size(NamedTuple):
    width: int
    height: int


def pack(**named: Any) -> bytes:
    """A JSON header after its length, then those values that are arrays, each padded to 8 bytes."""
    arrays = {name: value for name, value in named.items() if isinstance(value, np.ndarray)}
    fields = {name: value for name, value in named.items() if name not in arrays}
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


def read_whole(value: object, name: str, least: int, most: int) -> int:
    if type(value) is not int or not least <= value <= most:
        raise WaygridError(
            f"{name} must be a whole number from {least} to {most}, not {quote(value)}"
        )
    return value


def read_amount(value: Any, name: str) -> float:
    if type(value) not in (int, float) or not 0 <= value <= sys.float_info.max:
        raise WaygridError(f"{name} must be a number from 0 up, not {quote(value)}")
    return float(value)


def read_size(width: object, height: object) -> Size:
    return Size(read_whole(width, "width", 1, MAX_SIDE), read_whole(height, "height", 1, MAX_SIDE))


def read_cell(index: object, grid: Grid | Size) -> Cell:
    name = f"a cell of the {grid.width} x {grid.height} map"
    y, x = divmod(read_whole(index, name, 0, grid.width * grid.height - 1), grid.width)
    return x, y


def read_layers(size: Size, deflated: bytes, count: int) -> NDArray[np.float64]:
    """So many `[y, x]` arrays, one after another."""
    needed = 8 * count * size.width * size.height
    try:
        data = zlib.decompressobj().decompress(deflated, needed + 1)
    except zlib.error:
        data = b""
    if len(data) != needed:
        raise WaygridError(f"the map must be {needed:,} bytes of float64 costs, deflated")
    return np.frombuffer(data, "<f8").reshape(count, size.height, size.width)


def index(cell: Cell, width: int) -> int:
    return cell[1] * width + cell[0]


def indices(cells: NDArray[np.int32], width: int) -> NDArray[np.int32]:
    return np.asarray(cells[:, 1] * width + cells[:, 0])
