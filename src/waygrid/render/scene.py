"""Holds a grid's colours and pixel layout, and draws paths and their ends on it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from .._grid_access import too_tight, unknown_space
from ..base_grid import BaseGrid
from ..grid import Grid
from ..placement import Points
from . import palette, relief
from .canvas import Canvas
from .footer import Key, Scale
from .paths import leaps, links_taken
from .pen import Pen
from .viewport import SLICE, Cells, Viewport, around
from .words import figure

_MOST_CONTOURS = 20
MOST_DOTS = 50
KINDS = {
    palette.WALL_SHADE: "wall",
    palette.TIGHT_SHADE: "no room for the walker",
    palette.UNSEEN_SHADE: "unknown",
}


class Sign(NamedTuple):
    """A mark that lies over the routes: a shape, and text beside it. It may lack either."""

    outline: Points
    text: str
    at: tuple[float, float]  # the middle of the text's left end
    size: int  # of the type


class BaseScene(ABC):
    """What the picture of a flat map and that of a volume have in common.

    Attributes:
        shades: One for each dot, which is a cell or a line of sight through a volume.
    """

    grid: BaseGrid[Any]
    canvas: Pen
    span: tuple[float, float]
    shades: palette.Shades
    heat_note = ""  # what to add to the caption of a heat map

    @abstractmethod
    def least(self, values: NDArray[Any]) -> NDArray[Any]:
        """For each dot, the least of its values in an array that covers the map."""

    @abstractmethod
    def least_at(self, cells: Cells, values: NDArray[Any], elsewhere: float) -> NDArray[Any]:
        """The same, for the values of some cells."""

    @abstractmethod
    def lines(self, cells: NDArray[Any]) -> list[Points]:
        """The path in pixels, broken where it takes a link or crosses a wrapped edge."""

    @property
    @abstractmethod
    def key(self) -> Key:
        """What the colours of the map stand for, where that is not plain."""

    @property
    @abstractmethod
    def _part(self) -> str:
        """Which part of the map is shown, or "" for all of it."""

    @property
    def _cost_name(self) -> str:
        return "cost"

    @property
    def signs(self) -> list[Sign]:
        return []

    @property
    def blank(self) -> palette.Shades:
        """The shades with all the ground left white, for a heat map to cover."""
        return np.where(np.isin(self.shades, [*KINDS]), self.shades, np.uint8(palette.PAPER_SHADE))

    @property
    def scale(self) -> Scale | None:
        """Of the ground's costs, if they differ."""
        low, high = self.span
        labels = [f"{self._cost_name} {figure(low)}", figure(high)]
        return Scale(palette.GROUND_SHADES, labels) if low < high else None

    def caption(self, text: str) -> str:
        """The text, and under it which part of the map is shown, unless that is all of it."""
        return f"{text}\n{self._part}".rstrip()

    def paint(self, shades: palette.Shades) -> Image.Image:
        return self.canvas.paint(shades)

    def add_contours(self, image: Image.Image) -> Key:
        return []

    def add_signs(self, image: Image.Image) -> None:
        pen = ImageDraw.Draw(image)
        self.canvas.shapes(image, [sign.outline for sign in self.signs], palette.STAIRS)
        for _, text, at, size in self.signs:
            if text:
                font = ImageFont.load_default(size)
                pen.text(
                    at, text, palette.INK, font, "lm", stroke_width=2, stroke_fill=palette.PAPER
                )

    def links(self, cells: NDArray[Any]) -> Points:
        """The two ends, in pixels, of each link that a path takes."""
        taken = links_taken(self.grid, cells)
        ends = self.canvas.views_of(cells[taken[:, np.newaxis] + (0, 1)]).reshape(-1, 2, 2)
        # A link has no length in the view that looks along it, and none if a floor is left out.
        seen: Points = ends[np.hypot(*(ends[:, 0] - ends[:, 1]).T) > 0]
        return seen

    def walk(self, image: Image.Image, cells: NDArray[Any], colour: str = palette.ROUTE) -> None:
        """Draw a path, with dashes where it takes a link."""
        self.canvas.dashes(image, self.links(cells), colour)
        self.canvas.stroke(image, self.lines(cells), colour)

    def ends(self, image: Image.Image, start: object, goal: object) -> None:
        for cell, colour in ((goal, palette.GOAL), (start, palette.START)):
            if cell is not None:
                self.canvas.dot(image, np.asarray(cell), colour)


class Scene(BaseScene):
    """With `crop_to`, some groups of cells, it holds only the part of the map that is round them.
    Its arrays cover that part, which is its `view`."""

    grid: Grid
    canvas: Canvas

    def __init__(self, grid: Grid, aim: int = 1024, crop_to: Iterable[NDArray[Any]] = ()) -> None:
        self.grid, self._size = grid, (grid.width, grid.height)
        self.view = Viewport.of(around(self._size, crop_to))
        self.canvas = Canvas(self._size, grid.moves, grid.placement, aim, self.view)
        self._heights = None if grid.heights is None else self.view.crop(grid.heights)
        self.span = palette.cost_range(self.view.crop(grid.costs))
        self.shades = self.shades_of(grid)

    def shades_of(self, grid: Grid) -> palette.Shades:
        """Each cell's shade. Real walls differ from unknown space, and from the floor by them."""
        shades = palette.terrain(self.view.crop(grid.costs), self.span)
        is_wall = shades == palette.WALL_SHADE
        if (unknown := unknown_space(grid)) is not None:
            shades[self.view.crop(unknown)] = palette.UNSEEN_SHADE
        if (is_tight := too_tight(grid)) is not None:
            shades[self.view.crop(is_tight) & is_wall] = palette.TIGHT_SHADE
        return shades

    def least(self, values: NDArray[Any]) -> NDArray[Any]:
        return self.view.crop(values)

    def least_at(self, cells: Cells, values: NDArray[Any], elsewhere: float) -> NDArray[Any]:
        dots = np.full(self.shades.shape, elsewhere, values.dtype)
        np.minimum.at(dots, (cells[:, 1] - self.view.top, cells[:, 0] - self.view.left), values)
        return dots

    @property
    def _part(self) -> str:
        return self.view.box.caption(self._size)

    @property
    def _cost_name(self) -> str:
        return "cost" if self._heights is None else "friction"

    def paint(self, shades: palette.Shades) -> Image.Image:
        """Paint the cells, with the relief if the map has heights."""
        image = self.canvas.paint(shades)
        if self._light is None:
            return image
        lit = np.asarray(image) * self._light[..., np.newaxis]
        return Image.fromarray(lit.clip(0, 255).astype(np.uint8))

    def add_contours(self, image: Image.Image) -> Key:
        """Draw lines of equal height, if the map has any, and return their key."""
        if (heights := self._heights) is None:
            return []
        span = np.fmax.reduce(heights, axis=None) - np.fmin.reduce(heights, axis=None)
        if not span > 0:
            return []
        interval = relief.round_interval(span / _MOST_CONTOURS)
        relief.draw_lines(image, self.canvas, heights, interval, palette.CONTOUR, 0.55)
        return [(palette.CONTOUR, f"contours every {figure(interval)} m")]

    @cached_property
    def _light(self) -> NDArray[np.float32] | None:
        return None if self._heights is None else relief.hillshade(self._heights, self.canvas)

    @property
    def key(self) -> Key:
        """The kinds of cell that are not ground, if there are more than plain walls."""
        if too_tight(self.grid) is None and unknown_space(self.grid) is None:
            return []
        shown = (shade for shade in KINDS if (self.shades == shade).any())
        return [(palette.colour_of(shade), KINDS[shade]) for shade in shown]

    def lines(self, cells: NDArray[Any]) -> list[Points]:
        if not len(cells):
            return []
        lines: list[list[Points]] = [[]]
        for first in range(0, max(len(cells) - 1, 1), SLICE):
            part = cells[first : first + SLICE + 1]  # its last cell begins the next slice
            head, *others = np.split(
                self.canvas.centres(part), np.flatnonzero(leaps(self.grid, part)) + 1
            )
            lines[-1].append(bends(head)[bool(first) :])
            lines += [[bends(other)] for other in others]
        return [np.vstack(pieces) for pieces in lines]

    def fits_a_dot(self, cells: Cells) -> bool:
        """Whether some cells take no more room in the picture than one dot."""
        return len(cells) <= max(np.pi * (self.canvas.dot_radius / self.canvas.cell) ** 2, 1)

    def site(self, image: Image.Image, cells: Cells, colour: str) -> None:
        """Draw some cells: a dot for each that stands alone, if they are few, and patches."""
        if self.fits_a_dot(cells):  # as a patch it could hardly be seen
            for cell in cells[:: len(cells) // MOST_DOTS + 1]:
                self.canvas.dot(image, cell, colour)
            return
        points = cells @ (1, 2 * self.grid.width)  # so that no row touches the next one's start
        around = np.add.outer([-1, 0, 1], np.array([-2, 0, 2]) * self.grid.width).ravel()
        is_dot = ~np.any([np.isin(points + step, points) for step in around if step], axis=0)
        is_dot &= is_dot.sum() <= MOST_DOTS
        if not is_dot.all():
            self.canvas.patch(image, cells[~is_dot], colour)
        for cell in cells[is_dot]:
            self.canvas.dot(image, cell, colour)


def bends(points: Points) -> Points:
    """A line without the points at which it goes straight on."""
    keep = np.ones(len(points), np.bool_)
    keep[1:-1] = (np.abs(np.diff(points, n=2, axis=0)) > 1e-9).any(axis=1)
    return points[keep]
