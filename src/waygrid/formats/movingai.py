"""Reads Moving AI `.map` files (Sturtevant, "Benchmarks for Grid-Based Pathfinding", 2012)."""

import re

from .._inputs import text
from .._inputs.costs import WALL, check_size
from ..errors import WaygridError, quote
from ..grid import Grid
from ..moves import Moves
from .files import HEADER_BYTES, read_lines
from .request import Request

# G and S are ground and swamp here, not goal and start. W is water, a wall on land.
LEGEND = dict.fromkeys(".GSgs", 1.0) | dict.fromkeys("@OTWotw", WALL)

_FIELD = re.compile(r"\s*(type|height|width)[\s:=,;]+(\S+)\s*", re.IGNORECASE)


def read(request: Request) -> Grid:
    path, max_side = request.file, request.max_side
    width, height, last_line = _header(read_lines(path, HEADER_BYTES))
    check_size(width, height, max_side)
    rows = text.trim(line for line in read_lines(path, max_rows=max_side) if line[0] > last_line)
    if len(rows) != height:
        raise WaygridError(f"the header says height {height}, but the file has {len(rows)} rows")
    for row in rows:
        if len(row.text) != width:
            raise WaygridError(
                f"the header says width {width}, but line {row.line} has {len(row.text)} cells"
            )
    return request.grid(text.price(rows, LEGEND), Moves(8))


def _header(lines: list[tuple[int, str]]) -> tuple[int, int, int]:
    """The width, the height, and the number of the line that says `map`."""
    fields = {}
    for number, line in lines:
        if found := _FIELD.fullmatch(line):
            fields[found[1].lower()] = found[2]
        elif fields and line.strip().lower() == "map":
            if fields.get("type", "octile").lower() != "octile":
                raise WaygridError(f"the map's type is {quote(fields['type'])}, not octile")
            return _size(fields, "width"), _size(fields, "height"), number
    raise WaygridError(
        "no Moving AI header (the lines 'type octile', 'height N', 'width N' and 'map'); "
        "a plain text map should end in .txt"
    )


def _size(fields: dict[str, str], name: str) -> int:
    if name not in fields:
        raise WaygridError(f"the header gives no {name}")
    if not re.fullmatch(r"0*[1-9][0-9]{0,99}", fields[name]):
        raise WaygridError(
            f"the {name} must be a whole number from 1 up, not {quote(fields[name])}"
        )
    return int(fields[name].lstrip("0"))
