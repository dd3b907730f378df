"""Draws a map with marks on it, in colour on a terminal and in plain characters elsewhere."""

from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rich.console import Console
from rich.text import Text

from .._grid_access import too_tight, unknown_space
from .._inputs.costs import WALL
from .._inputs.text import symbols
from ..grid import Grid
from ..polyline import Polyline
from ..route import Route
from .paths import links_taken, stops_of
from .viewport import Cells, Viewport, around, cell_array, corners, fit

_PIPED_ROWS = 100
_LINES_OF_TEXT = 6  # left free for what is printed under the picture

_GROUND = "#1c1c1c"
_BACKGROUNDS = {".": _GROUND, "#": "#767676", "*": "#005f87", ":": "#5f5f87"}
_DEAR = "#875f00"
_MARKS = {
    " ": "#000000",
    "+": "#87afaf",
    "o": "#ffff5f",
    "L": "#ffff5f",
    "V": "#ffaf00",
    "M": "#ff5f5f",
    "S": "#5fff5f",
    "G": "#ff87d7",
    "@": "#5fffff",
}

# The cells, or a `[y, x]` mask, on which to draw each character. Later ones cover earlier.
Marks = dict[str, ArrayLike]
IN_VIEW = ""  # cells that are not marked, but that the picture has to hold
_BACKDROP = (" ", "M")  # the marks that it need not hold


def route_marks(grid: Grid, route: Route) -> Marks:
    """`o` on the route, `L` at both ends of each link that it takes, and `V` at its stops."""
    cells, taken = route.array, links_taken(grid, route.array)
    return {"o": cells, "L": cells[np.append(taken, taken + 1)], "V": stops_of(route)}


def line_marks(grid: Grid, line: Polyline) -> Marks:
    """`o` on the cells nearest to a line that was found."""
    points = line.array
    runs = [np.linspace(a, b, int(np.ceil(abs(b - a).max())) + 1) for a, b in pairwise(points)]
    cells = np.vstack([*runs, points[-1]]).round().clip(0, (grid.width - 1, grid.height - 1))
    return {"o": cells, "G": cells[-1:], "S": cells[:1]}


def draw(
    console: Console, grid: Grid, given: Marks, crop: bool, columns: int | None = None
) -> Text:
    """The map with its marks. A large one is cropped to the screen, then shrunk. `crop` shows
    less of it still."""
    marks = {mark: cell_array(cells) for mark, cells in given.items()}
    shown = corners(cells for mark, cells in marks.items() if mark not in _BACKDROP)
    marks.pop(IN_VIEW, None)
    columns, size = max(columns or console.width, 8), (grid.width, grid.height)
    rows = max(console.height - _LINES_OF_TEXT, 12) if console.is_terminal else _PIPED_ROWS

    # Characters are twice as tall as wide. So a square dot is two of them, or half of one.
    in_colour = console.color_system is not None and not console.no_color
    shoved = (grid.moves.layout or "").endswith("r")
    part = around(size, [shown] if crop else [])
    view = fit(part, shown, ((columns - shoved) // 2 if in_colour or shoved else columns, rows))
    if not in_colour:
        lines = [Text((" " * shoved).join(row)) for row in _characters(grid, view, marks).tolist()]
    elif view.scale == 1 or console.options.ascii_only:
        lines = _tiles(_characters(grid, view, {}), _characters(grid, view, marks))
    else:
        view = fit(part, shown, (columns, 2 * rows))
        lines = _half_blocks(grid, view, marks)
    if shoved and view.scale == 1:
        odd = grid.moves.layout == "odd-r"
        lines = [Text(" " * (y % 2 == odd)) + line for y, line in enumerate(lines, view.top)]
    picture = Text("\n").join(lines)
    if caption := view.caption(size):
        picture.append(f"\n{caption}", "dim")
    return picture


def _characters(grid: Grid, view: Viewport, marks: dict[str, Cells]) -> NDArray[np.str_]:
    costs = view.crop(grid.costs)
    if view.scale == 1:
        characters = symbols(costs).view("S1").astype("U1")
    else:
        characters = np.where(view.share(costs == WALL) >= 0.5, "#", ".")
    for symbol, dots in _not_real_walls(grid, view).items():
        characters[dots] = symbol
    for mark, cells in marks.items():
        characters[view.covered(cells)] = mark
    return characters


def _not_real_walls(grid: Grid, view: Viewport) -> dict[str, NDArray[np.bool_]]:
    """The dots that are mostly unknown space, and those with no room for a large walker."""
    masks = {" ": unknown_space(grid), ":": too_tight(grid)}
    parts = {symbol: view.crop(mask) for symbol, mask in masks.items() if mask is not None}
    if not parts:
        return {}
    is_wall = view.crop(grid.costs) == WALL
    if view.scale == 1:
        return {symbol: part & is_wall for symbol, part in parts.items()}
    # A thin wall must not vanish into the margin round it.
    has_no_real_wall = view.share(is_wall & ~np.any([*parts.values()], axis=0)) == 0
    return {
        symbol: has_no_real_wall & (view.share(part & is_wall) >= 0.5)
        for symbol, part in parts.items()
    }


def _tiles(terrain: NDArray[np.str_], marked: NDArray[np.str_]) -> list[Text]:
    return [
        Text.assemble(*map(_tile, under, over))
        for under, over in zip(terrain.tolist(), marked.tolist(), strict=True)
    ]


def _tile(terrain: str, character: str) -> tuple[str, str]:
    ink = f"bold {_MARKS[character]}" if character in _MARKS else "#a8a8a8"
    ground = _MARKS[" "] if character == " " else _BACKGROUNDS.get(terrain, _DEAR)
    return f"{character} ", f"{ink} on {ground}"


def _half_blocks(grid: Grid, view: Viewport, marks: dict[str, Cells]) -> list[Text]:
    greys = np.array([f"#{f'{level:02x}' * 3}" for level in range(0x1C, 0x77, 10)])
    walls = view.share(view.crop(grid.costs) == WALL)
    colours = greys[np.rint(walls * (len(greys) - 1)).astype(int)]
    for symbol, area in _not_real_walls(grid, view).items():
        colours[area] = (_BACKGROUNDS | _MARKS)[symbol]
    for mark, cells in marks.items():
        colours[view.covered(cells)] = _MARKS[mark]
    dots = [*colours.tolist(), ["default"] * colours.shape[1]]
    return [
        Text.assemble(*(("▀", f"{top} on {bottom}") for top, bottom in zip(*pair, strict=True)))
        for pair in zip(dots[::2], dots[1::2], strict=False)
    ]
