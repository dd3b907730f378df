"""Lays the panels of a volume out in one picture, all to the same scale."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from ..grid3d import Grid3D
from ..moves import Moves, is_flat
from ..placement import Points
from . import palette
from .canvas import LARGEST_CELL, Canvas
from .panels import Panel
from .pen import Pen

TITLE = 26  # the height of the strip over each panel
_GAP = 16
_ROOM = np.array([1.25, 0.75])  # for the whole sheet, as shares of the size that is aimed at
_NARROWEST_SHEET, _NARROWEST_VIEW, _NARROWEST_FLOOR = 480, 150, 80  # for the captions and titles
_THINNEST, _STRETCHED_CELL = 96, 6  # a thinner view is stretched, until its cells are this large
_THIN_WALL, _THICK_WALL, _OVER_RESULT = 0.16, 0.74, 0.5  # how much of the ground a wall hides

Columns = list[list[int]]  # the panels in each column of a sheet, from the top down


class SheetCanvas(Pen):
    """A canvas for several panels. It paints one flat array of shades, panel after panel.

    Attributes:
        origins: Each panel's top left pixel.
        stretch: How many times too long each axis is drawn.
    """

    def __init__(
        self,
        grid: Grid3D,
        panels: list[Panel],
        walls: Sequence[NDArray[np.float32] | None],
        aim: int,
    ) -> None:
        self._panels, self._walls, self._are_floors = panels, walls, is_flat(grid.moves)
        used = sorted({axis for panel in panels for axis in panel.axes})
        sides = np.array(grid.spacing) / np.take(grid.spacing, used).min()
        extents = np.array([sides[panel.axes] * panel.size for panel in panels])
        largest = LARGEST_CELL / sides[used].max()
        columns = max(
            self._arrangements(aim),
            key=lambda each: _layout_score(each, extents, aim * _ROOM, largest),
        )
        sides *= _zoom(columns, extents, aim * _ROOM, largest)
        wanted = np.minimum(_THINNEST / panels[0].box.size, _STRETCHED_CELL)
        self.stretch = np.floor(wanted / sides).clip(min=1)
        self.stretch[np.setdiff1d(range(3), used)] = 1
        sides *= self.stretch
        self.cell = float(sides[used].min())

        moves = grid.moves if self._are_floors else Moves(4)
        self._canvases = [
            Canvas(panel.size, moves, None, cell=sides[panel.axes])
            for panel in (panels[:1] if self._are_floors else panels)
        ] * (len(panels) if self._are_floors else 1)
        narrowest = _NARROWEST_FLOOR if self._are_floors else _NARROWEST_VIEW
        slots = np.maximum([canvas.pixels for canvas in self._canvases], (narrowest, 1))
        self.origins, (width, height) = _placed(columns, slots)
        self.pixels = max(int(width), _NARROWEST_SHEET), int(height)

    @property
    def line_width(self) -> float:
        return max(self.cell / 5, 3)

    def centres(self, cells: ArrayLike) -> Points:
        return np.vstack([places[np.isfinite(places[:, 0])] for places in self.views_of(cells)])

    def views_of(self, cells: ArrayLike) -> Points:
        """Cells in pixels, by view. All the floors together make one view."""
        voxels = np.reshape(cells, (-1, 3))
        places = np.full((1 if self._are_floors else len(self._panels), len(voxels), 2), np.nan)
        for index, panel in enumerate(self._panels):
            is_held = panel.box.holds(np.rint(voxels))
            places[index % len(places), is_held] = self.in_panel(index, voxels[is_held])
        return places

    def in_panel(self, index: int, voxels: NDArray[np.generic]) -> Points:
        dots = self._panels[index].dots(voxels)
        centres: Points = self._canvases[index].centres(dots) + self.origins[index]
        return centres

    def right_edge(self, x: float) -> int:
        """Where the room ends for the column of panels that holds this pixel."""
        lefts = self.origins[:, 0]
        return int(lefts.min(where=lefts > x, initial=self.pixels[0]))

    def paint(self, shades: palette.Shades) -> Image.Image:
        sheet = Image.new("RGB", self.pixels, palette.PAPER)
        sizes = [math.prod(panel.size) for panel in self._panels]
        for index, part in enumerate(np.split(shades, np.cumsum(sizes)[:-1])):
            canvas, part = self._canvases[index], part.reshape(self._panels[index].size[::-1])
            image = canvas.paint(part)
            if (walls := self._walls[index]) is not None:
                hidden = np.where(walls > 0, _THIN_WALL + (_THICK_WALL - _THIN_WALL) * walls, 0)
                # A field, and what a search has reached, must show through.
                hidden[(part >= palette.GROUND_SHADES.stop) | (part == palette.FRONTIER_SHADE)] *= (
                    _OVER_RESULT
                )
                mask = Image.fromarray((255 * hidden).astype(np.uint8))
                mask = mask.resize(canvas.pixels, Image.Resampling.BOX)
                image.paste(palette.colour_of(palette.WALL_SHADE), mask=mask)
            sheet.paste(image, self.origins[index].tolist())
        return sheet

    def _arrangements(self, aim: int) -> list[Columns]:
        """The ways to set the panels out, with the best first if their cells are as large."""
        count = len(self._panels)
        if self._are_floors or count == 1:
            most = int(aim * _ROOM[0]) // (_NARROWEST_FLOOR + _GAP)
            return [
                [list(range(first, count, across)) for first in range(across)]
                for across in range(min(count, most), 0, -1)
            ]
        return [[[0], [1], [2]], [[0], [1, 2]], [[0, 1, 2]]]


def _zoom(columns: Columns, extents: Points, room: Points, largest: float) -> float:
    """By how much panels of these sizes can be enlarged. It is a whole number if it is over 1."""
    width = sum(extents[column, 0].max() for column in columns)
    fits = [(room[0] - _GAP * (len(columns) - 1)) / width]
    fits += [(room[1] - TITLE * len(column)) / extents[column, 1].sum() for column in columns]
    fit = min(*fits, largest)
    return float(round(fit) if fit >= 1 else fit)


def _layout_score(columns: Columns, extents: Points, room: Points, largest: float) -> float:
    """Rate an arrangement: higher for larger cells, and for less blank paper."""
    width = sum(extents[column, 0].max() for column in columns)
    height = max(extents[column, 1].sum() for column in columns)
    filled = extents.prod(axis=1).sum() / (width * height)
    return float(_zoom(columns, extents, room, largest) * filled**2)


def _placed(columns: Columns, sizes: NDArray[np.int64]) -> tuple[NDArray[np.int64], Sequence[int]]:
    """The top left corner of each panel, and the size of them all."""
    origins, left = np.zeros_like(sizes), 0
    for column in columns:
        origins[column, 0] = left
        origins[column, 1] = (sizes[column, 1] + TITLE).cumsum() - sizes[column, 1]
        left += sizes[column, 0].max() + _GAP
    return origins, (origins + sizes).max(axis=0).tolist()
