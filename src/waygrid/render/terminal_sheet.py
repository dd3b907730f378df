"""Prints the panels of a volume side by side, in as many rows as they need."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rich.text import Text

from .._inputs.costs import WALL
from ..grid3d import Grid3D
from .characters import STAIRS, THICK_WALL, THIN_WALL, TIGHT, Dots, Screen, not_real_walls
from .panels import Panel, Y, Z, floors_to_show, panels_of, part_in_words, size_of
from .stairs import stairs_of
from .viewport import Box, Cells, Viewport, around, cell_array, corners, fit

_GAP = 3
_MOST_LISTED = 6
_SCREENFULS = 2  # that the panels may take on a terminal, which scrolls


class _Layout(NamedTuple):
    panels: list[Panel]
    across: int  # panels in a row
    scale: int
    is_halved: bool

    @property
    def loss(self) -> tuple[int, bool, int]:
        """A closer view is better, and then one that shows more."""
        return self.scale, self.is_halved, -sum(panel.box.size.prod() for panel in self.panels)


def draw(
    screen: Screen, grid: Grid3D, marks: dict[str, Cells], shown: list[Cells], crop: bool
) -> tuple[list[Text], list[str]]:
    """The lines of the picture, and the notes to print under it."""
    layouts = _layouts(screen, grid, shown, crop)
    panels, across, scale, is_halved = min(layouts, key=lambda layout: layout.loss)
    stairs = stairs_of(grid)
    ends = {
        symbol: cell_array([stair.cell for stair in stairs if stair.leads == leads], 3)
        for leads, symbol in enumerate(STAIRS)
    }
    # Stairs lie over a route, and under its ends. Shrunk, they would hide the map.
    over = {mark: cells for mark, cells in marks.items() if mark in "VMGS@"}
    marks = {mark: cells for mark, cells in marks.items() if mark not in over}
    marks = (marks | ends if scale == 1 else ends | marks) | over

    blocks = []
    for panel in panels:
        dots = _dots(grid, panel, marks, scale)
        block = [Text(panel.title, "bold"), *screen.lines(dots, is_halved, panel.box.first[Y])]
        blocks.append(block)
    lines: list[Text] = []
    for first in range(0, len(blocks), across):
        lines += [Text()] * bool(first) + _side_by_side(blocks[first : first + across])
    notes = [part_in_words(grid, panels, scale)]
    if panels[0].is_deep and not is_halved:
        notes.append(
            f"Walls along each line of sight: {THIN_WALL} thin, {THICK_WALL} thick, # solid."
        )
    if stairs:
        notes += _about_stairs(grid, len(ends[STAIRS[0]]) > 0, is_halved)
    return lines, notes


def _layouts(screen: Screen, grid: Grid3D, shown: list[Cells], crop: bool) -> Iterator[_Layout]:
    """With all the floors or just those that have marks, and each number of panels to a row."""
    part = around(size_of(grid), shown if crop else [])
    box = corners(shown) if any(map(len, shown)) else np.array([part.first, part.size - 1])
    rows = screen.rows * (_SCREENFULS if screen.console.is_terminal else 1)
    for is_cropped in (crop, True):
        floors = floors_to_show(grid.depth, shown, is_cropped)
        whole = panels_of(grid, part, floors)
        for across in range(len(whole), 0, -1):
            columns = (screen.columns + _GAP) // across - _GAP
            if across == 1 or columns >= max(len(panel.title) for panel in whole):
                tall = (rows + 2) // -(-len(whole) // across) - 2
                room = screen._replace(columns=columns, rows=min(max(tall, 4), screen.rows))
                seen, scale, is_halved = _fitted(room, whole, part, box)
                yield _Layout(panels_of(grid, seen, floors), across, scale, is_halved)


def _fitted(
    screen: Screen, panels: list[Panel], part: Box, box: NDArray[np.int64]
) -> tuple[Box, int, bool]:
    """One view for all the panels, so that they agree."""

    def fit_all(across: int, down: int) -> tuple[Box, int]:
        room = part.size.copy()
        for panel in panels:
            room[panel.axes] = np.minimum(room[panel.axes], (across, down))
        return fit(part, box, room)

    return screen.fitted(fit_all)


def _dots(grid: Grid3D, panel: Panel, marks: dict[str, Cells], scale: int) -> Dots:
    view = Viewport(0, 0, *panel.size, scale)
    seen = {mark: panel.dots(cells[panel.box.holds(cells)]) for mark, cells in marks.items()}
    costs, walls, is_tight = panel.ground(grid)
    if walls is None:
        areas = not_real_walls(view, costs, {TIGHT: is_tight})
        return Dots(view, np.ascontiguousarray(costs), areas, seen)
    is_solid = (costs == WALL) & ~is_tight
    areas = {
        THIN_WALL: view.share((walls > 0) | is_solid) > 0,
        THICK_WALL: view.share((walls > 0.5) | is_solid) >= 0.5,
        "#": view.share(is_solid) == 1,
    }
    return Dots(view, np.ones_like(costs), areas, seen)


def _side_by_side(blocks: list[list[Text]]) -> list[Text]:
    widths = [max(map(len, block)) + _GAP for block in blocks]
    lines = []
    for row in zip_longest(*blocks, fillvalue=Text()):
        line = Text()
        for place, part in enumerate(row):
            if part:
                line.append(" " * (sum(widths[:place]) - len(line))).append_text(part)
        lines.append(line)
    return lines


def _about_stairs(grid: Grid3D, has_exit: bool, is_halved: bool) -> list[str]:
    """The key to the stairs, and where those lead that do not go straight to the next floor."""
    none, up, down, both = list(STAIRS)
    key = f"Stairs: {up} up, {down} down, {both} both{f', {none} arrival only' * has_exit}."
    links = grid.links
    odd = sorted(
        (a, b)
        for a, b in links
        if a[Z] != b[Z] and (a[:Z] != b[:Z] or abs(a[Z] - b[Z]) > 1)
        if a[Z] < b[Z] or (b, a) not in links
    )
    listed = [f"{a} {'<->' if (b, a) in links else '->'} {b}" for a, b in odd[:_MOST_LISTED]]
    more = len(odd) - len(listed)
    return ["Stairs are blue." if is_halved else key, *listed, f"and {more:,} more" * bool(more)]
