"""Draws lines and dots at sizes that suit a picture's cells."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageFont

from ..placement import Points
from . import palette

_DASH = 5  # from one dash to the next, in their widths


class Number(NamedTuple):
    """A numbered dot."""

    cell: ArrayLike
    value: int
    colour: str
    rank: int  # how many dots are on its cell already


class Pen(ABC):
    """The part of a canvas that does not depend on how its cells are laid out."""

    cell: float  # a cell's width, in pixels
    pixels: tuple[int, int]

    @abstractmethod
    def centres(self, cells: ArrayLike) -> Points:
        """Cells in pixels, once for each view that the picture has of them."""

    def views_of(self, cells: ArrayLike) -> Points:
        """The same by view, with NaN for a cell that a view does not show."""
        return self.centres(cells)[np.newaxis]

    @abstractmethod
    def paint(self, shades: palette.Shades) -> Image.Image:
        """A new picture of the cells."""

    @property
    def line_width(self) -> float:
        return max(self.cell / 5, max(self.pixels) / 300, 1.5)

    @property
    def dot_radius(self) -> float:
        return max(self.cell * 0.32, 2.2 * self.line_width if self.cell < 16 else 0)

    @property
    def number_radius(self) -> float:
        return max(self.dot_radius, 8)

    @property
    def dash_width(self) -> float:
        return max(self.line_width / 2, 1.5)

    @property
    def outline_width(self) -> float:
        return min(self.dash_width, 2)

    @property
    def dash_pitch(self) -> float:
        return _DASH * self.dash_width

    def stroke(self, image: Image.Image, lines: Sequence[Points], colour: str) -> None:
        self._edged(image, colour, lines, self.line_width, 1.5)

    def outline(self, image: Image.Image, lines: Sequence[Points], colour: str) -> None:
        """Thin lines with no pale edge, so that many can overlap."""
        self._ink(image, colour, lines, self.outline_width)

    def dot(self, image: Image.Image, cell: ArrayLike, colour: str) -> None:
        self._edged(image, colour, [*self.centres(cell)[:, np.newaxis]], 2 * self.dot_radius, 3)

    def dashes(self, image: Image.Image, pairs: Points, colour: str) -> None:
        """A thin dashed line between each pair of points."""
        lines: list[Points] = []
        for a, b in pairs:
            count = math.ceil(math.dist(a, b) / self.dash_pitch)
            lines += list(np.linspace(a, b, 2 * count).reshape(-1, 2, 2))
        self._edged(image, colour, lines, self.dash_width, 1.5)

    def shapes(self, image: Image.Image, outlines: Sequence[Points], colour: str) -> None:
        """Filled shapes with a pale edge."""
        closed = [np.vstack([outline, outline[:1]]) for outline in outlines if len(outline)]
        self._ink(image, palette.PAPER, closed, 3.1)  # just wide enough to get round corners
        self._ink(image, colour, closed, 1, is_filled=True)

    def number(self, image: Image.Image, number: Number) -> None:
        centres = self.places_of(number)
        self._edged(image, number.colour, [*centres[:, np.newaxis]], 2 * self.number_radius, 3)
        font = ImageFont.load_default(self.number_size(number.value))
        for x, y in centres:
            ImageDraw.Draw(image).text((x, y), str(number.value), palette.INK, font, "mm")

    def places_of(self, number: Number) -> Points:
        """A dot stands beside those that are on its cell already, towards the picture's middle."""
        centres = self.centres(number.cell)
        inwards = np.where(centres[:, 0] < self.pixels[0] / 2, 1, -1)
        centres[:, 0] += inwards * 1.7 * self.number_radius * number.rank
        return centres

    def number_size(self, number: int) -> float:
        """The size of type in which a number fits its dot."""
        return self.number_radius * min(1.5, 2.6 / len(str(number)))

    def _edged(
        self, image: Image.Image, colour: str, lines: Sequence[Points], width: float, edge: float
    ) -> None:
        """Lines with a pale edge, so that they show on any ground."""
        self._ink(image, palette.PAPER, lines, width + edge)
        self._ink(image, colour, lines, width)

    def _ink(
        self,
        image: Image.Image,
        colour: str,
        lines: Sequence[Points],
        width: float,
        is_filled: bool = False,
    ) -> None:
        """Pillow's lines are jagged, so they are drawn twice as large and then shrunk."""
        if not lines:
            return
        points = np.vstack(lines)
        corner = np.floor(points.min(axis=0) - width).astype(int)
        extent = np.ceil(points.max(axis=0) + width).astype(int) - corner
        mask = Image.new("L", (2 * extent[0], 2 * extent[1]))
        pen = ImageDraw.Draw(mask)
        for line in lines:
            path = 2 * (line - corner) - 0.5
            if is_filled:
                pen.polygon(path.ravel().tolist(), 255)
            pen.line(path.ravel().tolist(), 255, round(2 * width))
            for x, y in (path if width > 3 else path[[0, -1]]).tolist():
                pen.ellipse(
                    (x - width + 0.5, y - width + 0.5, x + width - 0.5, y + width - 0.5), 255
                )
        image.paste(colour, (int(corner[0]), int(corner[1])), mask.reduce(2))
