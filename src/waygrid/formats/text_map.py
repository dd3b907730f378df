"""Our own text maps: `Grid.from_text`'s drawing, in a file."""

import re
from itertools import dropwhile
from pathlib import Path

from .. import text
from ..errors import WaygridError
from ..grid import Grid
from ..moves import Moves
from .files import read_lines

_SEPARATORS = " \t,;|"
_WORD = re.compile(r"([^\W\d_])(?!\1)[^\W\d_]")  # two different letters side by side
_TERRAIN = re.compile(r"[.#~*]")


def read(path: Path, moves: Moves | None) -> Grid:
    lines = read_lines(path)
    if any(line.lower().split() == ["type", "octile"] for _, line in lines[:4]):
        raise WaygridError("this is a Moving AI map: give it the suffix .map")
    width = len(lines[-1][1].strip())
    rows = text.trim(
        list(dropwhile(lambda line: _is_title(line[1].strip(), width), lines)) or lines
    )
    drawn = text.read_rows(_without_separators(rows), {})
    grid = Grid.from_costs(drawn.costs, moves=moves or 4)
    grid.start, grid.goal = drawn.start, drawn.goal
    return grid


def _is_title(line: str, width: int) -> bool:
    """A title is mostly words. A row of the map with a slip in it is mostly terrain."""
    if len(line) == width and " " not in line:
        return False
    letters = sum(symbol.isalpha() for symbol in line if symbol not in text.LEGEND)
    return letters > max(len(_TERRAIN.findall(line)), 1) and _WORD.search(line) is not None


def _without_separators(rows: list[text.Row]) -> list[text.Row]:
    """The cells of a map that has the same separator between each two, as `. . #` does."""
    between = rows[0].text[1:2]
    if not between or between not in _SEPARATORS:
        return rows
    rows = [row for row in rows if row.text.strip(between)]  # a spreadsheet's empty row
    if any(row.text[1::2].strip(between) for row in rows):
        return rows
    cells = [row._replace(text=row.text[::2], spacing=2) for row in rows]
    if cells and not any(row.text.strip("01") for row in cells):
        raise WaygridError(
            "a table of only 0 and 1 does not say which is a wall: "
            "draw walls as # and ground as ., or use Grid.from_walls or Grid.from_walkable"
        )
    return cells
