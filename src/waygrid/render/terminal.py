"""Draws a route on its map, in colour on a terminal and in plain characters elsewhere."""

import numpy as np
from numpy.typing import NDArray
from rich.console import Console
from rich.text import Text

from ..cells import Cell
from ..costs import WALL
from ..grid import Grid
from ..route import Route
from ..text import symbols
from .viewport import Viewport, fit

_PIPED_ROWS = 100
_LINES_OF_TEXT = 6  # left free for what is printed under the picture

_GROUND = "#1c1c1c"
_BACKGROUNDS = {".": _GROUND, "#": "#767676", "*": "#005f87"}
_DEAR = "#875f00"
_MARKS = {"o": "#ffff5f", "S": "#5fff5f", "G": "#ff87d7"}


def draw(
    console: Console, grid: Grid, route: Route, start: Cell, goal: Cell, columns: int | None = None
) -> Text:
    """The map with `o` on the route. A large one is cropped round the route, then shrunk."""
    columns = max(columns or console.width, 8)
    rows = max(console.height - _LINES_OF_TEXT, 12) if console.is_terminal else _PIPED_ROWS
    ends = np.array([start, goal], np.int32)
    marks = {"o": route.array, "G": ends[1:], "S": ends[:1]}
    shown, size = np.vstack([route.array, ends]), (grid.width, grid.height)

    # Characters are twice as tall as wide. So a square dot is two of them, or half of one.
    in_colour = console.color_system is not None and not console.no_color
    view = fit(size, shown, (columns // 2 if in_colour else columns, rows))
    if not in_colour:
        picture = Text("\n".join(map("".join, _characters(grid, view, marks).tolist())))
    elif view.scale == 1 or console.options.ascii_only:
        picture = _tiles(_characters(grid, view, {}), _characters(grid, view, marks))
    else:
        view = fit(size, shown, (columns, 2 * rows))
        picture = _half_blocks(grid, view, marks)
    if (view.width, view.height, view.scale) != (*size, 1):
        picture.append(f"\n{_caption(view, size)}", "dim")
    return picture


def _characters(
    grid: Grid, view: Viewport, marks: dict[str, NDArray[np.int32]]
) -> NDArray[np.str_]:
    costs = view.crop(grid.costs)
    if view.scale == 1:
        characters = symbols(costs).view("S1").astype("U1")
    else:
        characters = np.where(view.share(costs == WALL) >= 0.5, "#", ".")
    for mark, cells in marks.items():
        characters[view.dots(cells)] = mark
    return characters


def _tiles(terrain: NDArray[np.str_], marked: NDArray[np.str_]) -> Text:
    return Text("\n").join(
        Text.assemble(*map(_tile, under, over))
        for under, over in zip(terrain.tolist(), marked.tolist(), strict=True)
    )


def _tile(terrain: str, character: str) -> tuple[str, str]:
    ink = f"bold {_MARKS[character]}" if character in _MARKS else "#a8a8a8"
    return f"{character} ", f"{ink} on {_BACKGROUNDS.get(terrain, _DEAR)}"


def _half_blocks(grid: Grid, view: Viewport, marks: dict[str, NDArray[np.int32]]) -> Text:
    greys = np.array([f"#{f'{level:02x}' * 3}" for level in range(0x1C, 0x77, 10)])
    walls = view.share(view.crop(grid.costs) == WALL)
    colours = greys[np.rint(walls * (len(greys) - 1)).astype(int)]
    for mark, cells in marks.items():
        colours[view.dots(cells)] = _MARKS[mark]
    dots = [*colours.tolist(), ["default"] * colours.shape[1]]
    return Text("\n").join(
        Text.assemble(*(("▀", f"{top} on {bottom}") for top, bottom in zip(*pair, strict=True)))
        for pair in zip(dots[::2], dots[1::2], strict=False)
    )


def _caption(view: Viewport, size: tuple[int, int]) -> str:
    shrunk = f", shrunk {view.scale} times" if view.scale > 1 else ""
    return (
        f"Showing x {view.left} to {view.left + view.width - 1} and "
        f"y {view.top} to {view.top + view.height - 1} of {size[0]} x {size[1]}{shrunk}."
    )
