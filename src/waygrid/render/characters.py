"""Turns the dots of a flat picture into lines of text, with colours if the terminal has them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rich.console import Console
from rich.text import Text

from .._inputs.costs import WALL, Costs
from .._inputs.text import symbols
from .viewport import Box, Cells, Viewport

THIN_WALL, THICK_WALL, TIGHT = "-", "=", ":"
STAIRS = "_<>X"  # by the ways that they lead: none, up, down and both

_GROUND = "#1c1c1c"
_BACKGROUNDS = {".": _GROUND, "#": "#767676", "*": "#005f87", TIGHT: "#5f5f87"}
_BACKGROUNDS |= {THIN_WALL: "#3a3a3a", THICK_WALL: "#585858"}
_DEAR = "#875f00"
_MARKS = {
    " ": "#000000",
    "+": "#87afaf",
    "o": "#ffff5f",
    "L": "#ffff5f",
    "^": "#ffff5f",
    "v": "#ffff5f",
    **dict.fromkeys(STAIRS, "#5fafff"),
    "R": "#87d7ff",
    "V": "#ffaf00",
    "M": "#ff5f5f",
    "S": "#5fff5f",
    "G": "#ff87d7",
    "@": "#5fffff",
}

Areas = dict[str, NDArray[np.bool_]]  # the dots that have another character than their cost's


class Dots(NamedTuple):
    """A flat map, or one panel of a volume."""

    view: Viewport
    costs: Costs  # of the cells in view
    areas: Areas
    marks: dict[str, Cells]


class Screen(NamedTuple):
    """The room that a picture has on a console."""

    console: Console
    layout: str | None  # of the map's cells
    columns: int
    rows: int

    def fitted(self, fit: Callable[[int, int], tuple[Box, int]]) -> tuple[Box, int, bool]:
        """The view and scale that `fit` finds for the dots across and down, and whether those are
        half blocks."""
        # Characters are twice as tall as wide. So a square dot is two of them, or half of one.
        is_wide = self._is_in_colour or self._is_shoved
        across = (self.columns - self._is_shoved) // 2 if is_wide else self.columns
        box, scale = fit(across, self.rows)
        if not self._is_in_colour or scale == 1 or self.console.options.ascii_only:
            return box, scale, False
        return *fit(self.columns, 2 * self.rows), True

    def lines(self, dots: Dots, is_halved: bool, top: int) -> list[Text]:
        """`top` is the map's row that comes first."""
        if not self._is_in_colour:
            lines = [Text((" " * self._is_shoved).join(row)) for row in _characters(*dots).tolist()]
        elif is_halved:
            lines = _half_blocks(*dots)
        else:
            lines = _tiles(_characters(*dots._replace(marks={})), _characters(*dots))
        if self._is_shoved and dots.view.scale == 1:
            odd = self.layout == "odd-r"
            lines = [Text(" " * (y % 2 == odd)) + line for y, line in enumerate(lines, top)]
        return lines

    @property
    def _is_in_colour(self) -> bool:
        return self.console.color_system is not None and not self.console.no_color

    @property
    def _is_shoved(self) -> bool:
        return (self.layout or "").endswith("r")


def not_real_walls(view: Viewport, costs: Costs, kinds: Areas) -> Areas:
    """The dots that are mostly of each kind of cell that is a wall only to a search: unknown space,
    or floor with no room for a large walker."""
    if not kinds:
        return {}
    is_wall = costs == WALL
    # A thin wall must not vanish into the margin round it.
    has_no_real_wall = view.share(is_wall & ~np.any([*kinds.values()], axis=0)) == 0
    return {
        symbol: has_no_real_wall & (view.share(part & is_wall) >= 0.5)
        for symbol, part in kinds.items()
    }


def _characters(
    view: Viewport, costs: Costs, areas: Areas, marks: dict[str, Cells]
) -> NDArray[np.str_]:
    if view.scale == 1:
        characters = symbols(costs).view("S1").astype("U1")
    else:
        characters = np.where(view.share(costs == WALL) >= 0.5, "#", ".")
    for symbol, dots in areas.items():
        characters[dots] = symbol
    for mark, cells in marks.items():
        characters[view.covered(cells)] = mark
    return characters


def _tiles(terrain: NDArray[np.str_], marked: NDArray[np.str_]) -> list[Text]:
    return [
        Text.assemble(*map(_tile, under, over))
        for under, over in zip(terrain.tolist(), marked.tolist(), strict=True)
    ]


def _tile(terrain: str, character: str) -> tuple[str, str]:
    ink = f"bold {_MARKS[character]}" if character in _MARKS else "#a8a8a8"
    ground = _MARKS[" "] if character == " " else _BACKGROUNDS.get(terrain, _DEAR)
    return f"{character} ", f"{ink} on {ground}"


def _half_blocks(view: Viewport, costs: Costs, areas: Areas, marks: dict[str, Cells]) -> list[Text]:
    greys = np.array([f"#{f'{level:02x}' * 3}" for level in range(0x1C, 0x77, 10)])
    walls = view.share(costs == WALL)
    colours = greys[np.rint(walls * (len(greys) - 1)).astype(int)]
    for symbol, area in areas.items():
        colours[area] = (_BACKGROUNDS | _MARKS)[symbol]
    for mark, cells in marks.items():
        colours[view.covered(cells)] = _MARKS[mark]
    dots = [*colours.tolist(), ["default"] * colours.shape[1]]
    return [
        Text.assemble(*(("▀", f"{top} on {bottom}") for top, bottom in zip(*pair, strict=True)))
        for pair in zip(dots[::2], dots[1::2], strict=False)
    ]
