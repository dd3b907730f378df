"""Draws a map with marks on it, in colour on a terminal and in plain characters elsewhere."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from rich.console import Console
from rich.text import Text

from .._grid_access import too_tight, unknown_space
from .._inputs.cells import shape_of
from ..base_grid import BaseGrid
from ..grid import Grid
from ..grid3d import Grid3D
from ..polyline import Polyline
from ..route import Route
from . import terminal_sheet
from .characters import TIGHT, Dots, Screen, not_real_walls
from .paths import cells_in_the_air, links_taken, round_ends_of, stops_of
from .viewport import Viewport, around, cell_array, corners, corners_of_mask, fit

_PIPED_ROWS, _PRINTED_COLUMNS = 100, 100
_LINES_OF_TEXT = 6  # left free for what is printed under the picture

# The cells, or a mask, on which to draw each character. Later ones cover earlier.
Marks = dict[str, ArrayLike]
IN_VIEW = ""  # cells that are not marked, but that the picture has to hold
_BACKDROP = (" ", "M")  # the marks that it need not hold


def route_marks(grid: BaseGrid[Any], route: Route[Any]) -> Marks:
    """`o` on the route, `L` at both ends of each link that it takes, `R` where a round ends,
    and `V` at its stops. Under gravity, `^` is where it jumps and `v` where it falls."""
    cells, taken = route.array, links_taken(grid, route.array)
    jumps, falls = cells_in_the_air(grid, cells)
    links = cells[np.append(taken, taken + 1)]
    marks: Marks = {"^": jumps, "v": falls, "o": cells, "L": links}
    return marks | {"R": round_ends_of(route), "V": stops_of(route)}


def line_marks(grid: Grid, line: Polyline) -> Marks:
    """`o` on the cells nearest to a line that was found."""
    points = line.array
    runs = [np.linspace(a, b, int(np.ceil(abs(b - a).max())) + 1) for a, b in pairwise(points)]
    cells = np.vstack([*runs, points[-1]]).round().clip(0, (grid.width - 1, grid.height - 1))
    return {"o": cells, "G": cells[-1:], "S": cells[:1]}


def draw(
    console: Console, grid: BaseGrid[Any], given: Marks, crop: bool, columns: int | None = None
) -> Text:
    """The map with its marks. A large one is cropped to the screen, then shrunk. `crop` shows
    less of it still."""
    size = shape_of(grid)[::-1]
    marks = {mark: cell_array(cells, len(size)) for mark, cells in given.items()}
    shown = [cells for mark, cells in marks.items() if mark not in _BACKDROP]
    marks.pop(IN_VIEW, None)
    rows = max(console.height - _LINES_OF_TEXT, 12) if console.is_terminal else _PIPED_ROWS
    screen = Screen(console, grid.moves.layout, max(columns or console.width, 8), rows)
    if isinstance(grid, Grid3D):
        lines, notes = terminal_sheet.draw(screen, grid, marks, shown, crop)
    else:
        assert isinstance(grid, Grid)
        part, box = around(size, shown if crop else []), corners(shown)
        part, scale, is_halved = screen.fitted(lambda *room: fit(part, box, room))
        view = Viewport.of(part, scale)
        masks, costs = {" ": unknown_space(grid), TIGHT: too_tight(grid)}, view.crop(grid.costs)
        kinds = {symbol: view.crop(mask) for symbol, mask in masks.items() if mask is not None}
        dots = Dots(view, costs, not_real_walls(view, costs, kinds), marks)
        lines, notes = screen.lines(dots, is_halved, view.top), [part.caption(size, scale)]
    return Text("\n").join([*lines, *(Text(note, "dim") for note in notes if note)])


def as_text(grid: Grid3D) -> str:
    """All of a volume in plain characters, with its start and its goal."""
    marks: Marks = {IN_VIEW: corners_of_mask(np.broadcast_to(True, shape_of(grid)))}
    marks |= {mark: [cell] for mark, cell in (("G", grid.goal), ("S", grid.start)) if cell}
    console = Console(width=_PRINTED_COLUMNS, color_system=None, force_terminal=False)
    return draw(console, grid, marks, crop=False).plain
