"""The scene of a volume: its panels with their titles and stairs, and paths across them."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..grid3d import Grid3D
from ..moves import Walk, is_flat
from ..placement import Points
from . import palette
from .footer import Key
from .panels import floors_to_show, panels_of, part_in_words, size_of
from .paths import leaps, through_the_air
from .scene import KINDS, BaseScene, Sign, bends
from .sheet_canvas import TITLE, SheetCanvas
from .stairs import DOWN, UP, Stair, stairs_of
from .viewport import Cells, around
from .words import figure

_TITLE_SIZE = 14
_ROOM_FOR_A_NAME = 60**2  # in pixels of the sheet. Stairs that have less go without their names
_OUTLINES = {
    UP: np.array([(0, -1), (1, 0.8), (-1, 0.8)]),
    DOWN: np.array([(0, 1), (1, -0.8), (-1, -0.8)]),
    UP | DOWN: np.array([(0, -1.2), (0.9, 0), (0, 1.2), (-0.9, 0)]),
    0: 0.6 * np.array([(np.cos(turn), np.sin(turn)) for turn in np.arange(12) * np.pi / 6]),
}
_PARTLY_WALL = "#a4a6a7"


class Sheet(BaseScene):
    """The scene of a volume, for the groups of cells in `shown`. With `crop`, it holds only the
    part of the map that is round them, and only their floors."""

    grid: Grid3D
    canvas: SheetCanvas

    def __init__(self, grid: Grid3D, aim: int, shown: Sequence[NDArray[Any]], crop: bool) -> None:
        box = around(size_of(grid), shown if crop else ())
        self.grid = grid
        self._panels = panels_of(grid, box, floors_to_show(grid.depth, shown, crop))
        self._is_deep = self._panels[0].is_deep
        self.heat_note = ": the least along each line of sight" if self._is_deep else ""
        costs, walls, tight = zip(*(panel.ground(grid) for panel in self._panels), strict=True)
        self.canvas = SheetCanvas(grid, self._panels, walls, aim)
        self._has_thickness = any(each is not None and each.any() for each in walls)
        self.span = palette.cost_range(*costs)
        self.shades = np.concatenate([palette.terrain(each, self.span) for each in costs], None)
        self.shades[np.concatenate(tight, None)] = palette.TIGHT_SHADE

    def least(self, values: NDArray[Any]) -> NDArray[Any]:
        lines = (panel.lines_of_sight(values) for panel in self._panels)
        return np.concatenate([np.fmin.reduce(each, axis=-1) for each in lines], None)

    def least_at(self, cells: Cells, values: NDArray[Any], elsewhere: float) -> NDArray[Any]:
        return np.concatenate([p.least_at(cells, values, elsewhere) for p in self._panels], None)

    def lines(self, cells: NDArray[Any]) -> list[Points]:
        if not len(cells):
            return []
        is_leap = leaps(self.grid, cells)
        if is_flat(self.grid.moves):  # its stairs may have been taken away since
            is_leap |= np.diff(cells[:, 2]) != 0
        lines = []
        for run in np.split(cells, np.flatnonzero(is_leap) + 1):
            panels = [n for n, panel in enumerate(self._panels) if panel.box.holds(run[:1])]
            if isinstance(self.grid.moves, Walk):
                run = through_the_air(run, curved=not self._is_deep)
            lines += [bends(self.canvas.in_panel(index, run)) for index in panels]
        return lines

    @property
    def key(self) -> Key:
        key = [(_PARTLY_WALL, "walls, darker where thicker")] if self._has_thickness else []
        kinds = {palette.WALL_SHADE: "solid right through"} if self._is_deep else {}
        for shade, kind in (kinds | {palette.TIGHT_SHADE: KINDS[palette.TIGHT_SHADE]}).items():
            if (self.shades == shade).any():
                key.append((palette.colour_of(shade), kind))
        if self._stairs:
            names = " to the same letter" if self._names_stairs else ""
            key.append((palette.STAIRS, f"stairs, pointing up or down{names}"))
        if not all(stair.leads for stair, _ in self._stairs):
            key.append((palette.STAIRS, "a dot ends one-way stairs"))
        return key

    @cached_property
    def signs(self) -> list[Sign]:
        signs = [
            Sign(np.empty((0, 2)), panel.title, (x + 2, y - 0.42 * TITLE), _TITLE_SIZE)
            for panel, (x, y) in zip(self._panels, self.canvas.origins.tolist(), strict=True)
        ]
        radius = max(0.36 * self.canvas.cell, 5 if self._names_stairs else 3)
        size = round(min(max(1.4 * radius, 12), 16))
        # Of marks that would hide one another, one is enough.
        apart = {(x // radius, y // radius): (stair, x, y) for stair, (x, y) in self._stairs}
        for stair, x, y in apart.values():
            name = stair.name if self._names_stairs else ""
            width = 0.7 * size * len(name)
            left = x + radius + 2
            if left + width > self.canvas.right_edge(x):
                left = x - radius - 2 - width
            at = left, min(y - radius / 2, self.canvas.pixels[1] - size / 2)
            signs.append(Sign(_OUTLINES[stair.leads] * radius + (x, y), name, at, size))
        return signs

    @cached_property
    def _stairs(self) -> list[tuple[Stair, list[float]]]:
        """Those that are in view, each with its pixel."""
        stairs = stairs_of(self.grid)
        places = self.canvas.views_of([stair.cell for stair in stairs])[0].tolist()
        return [pair for pair in zip(stairs, places, strict=True) if not np.isnan(pair[1][0])]

    @property
    def _names_stairs(self) -> bool:
        width, height = self.canvas.pixels
        return len(self._stairs) <= max(
            width * height / _ROOM_FOR_A_NAME, 2 * len(self._panels), 12
        )

    @property
    def _cost_name(self) -> str:
        return "mean cost" if self._is_deep else "cost"

    @property
    def _part(self) -> str:
        stretched = [
            f"{axis} is stretched {figure(times)} times."
            for axis, times in zip("xyz", self.canvas.stretch, strict=True)
            if times > 1
        ]
        return "\n".join(
            filter(None, [part_in_words(self.grid, self._panels), " ".join(stretched)])
        )
