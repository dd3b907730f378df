"""Lays a grid's cells out in pixels: square, hex or diamond, enlarged or shrunk."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from .._world.coordinates import cell_sides
from ..moves import Moves
from ..placement import Placement, Points
from . import palette
from .pen import Pen
from .viewport import Viewport

LARGEST_CELL = 40
_LINED_CELL = 10  # cells this wide get a line between them
_LABEL_SIZE = 14


class Canvas(Pen):
    """A small map is enlarged to about `aim` pixels, and one over twice that is shrunk.

    With a `view`, it holds only that part of the map. Arrays then cover that part, but cells are
    still numbered as on the map. `cell` overrules `aim`: it is a cell's width and height in
    pixels.

    Attributes:
        sides: The width and the height, on the ground, of a cell in the middle row.
    """

    def __init__(
        self,
        size: tuple[int, int],
        moves: Moves,
        placement: Placement | None,
        aim: int = 1024,
        view: Viewport | None = None,
        cell: Points | None = None,
    ) -> None:
        view, by_row = view or Viewport(0, 0, *size), cell_sides(placement, size[1])
        middle = view.top + view.height // 2
        self.sides = np.ones(2) if by_row is None else by_row[min(middle, len(by_row) - 1)]
        self._first, size, layout = view[:2], (view.width, view.height), moves.layout
        self._size, (shape, tip) = size, _cell_shape(moves, self.sides)
        margin = np.zeros(2)  # in cells: half a cell of stagger, and the tips of the outer rows
        if layout is not None:
            margin[:] = (0.5, 2 * tip - 1) if layout.endswith("r") else (2 * tip - 1, 0.5)
        extent = (size + margin) * shape
        fit = aim / extent.max()
        self.cell = min(math.floor(fit), LARGEST_CELL) or 1 / math.ceil(0.5 / fit)
        if cell is not None:
            self.cell, stretch = float(cell.min()), cell / cell.min()
            shape, extent = shape * stretch, extent * stretch
        width, height = np.ceil(extent * self.cell - 1e-6).clip(min=1).astype(int).tolist()
        self.pixels: tuple[int, int] = width, height

        a, e = shape * self.cell
        left = (tip - 0.5) * a if layout and layout.endswith("q") else 0
        top = (tip - 0.5) * e if layout and layout.endswith("r") else 0
        self.is_upside_down = layout is None and _counts_rows_upwards(placement)
        if self.is_upside_down:
            e, top = -e, e * size[1]
        self._plan = Placement((a, 0, left, 0, e, top), stagger=layout, tip=tip)
        self._cell_of = self._cells_by_pixel() if self.cell > 1 else None

    def centres(self, cells: ArrayLike) -> Points:
        """Cells in pixels. They may have fractions, as the points of a polyline do."""
        columns, rows = (np.reshape(cells, (-1, 2)) - self._first).T
        return self._plan.from_lattice(*self._plan.centres(columns, rows))

    def spread(self, values: NDArray[np.float64]) -> NDArray[np.float32]:
        """Interpolate a value for each pixel from those of square cells."""
        image = Image.fromarray((values[::-1] if self.is_upside_down else values).astype("f4"))
        return np.asarray(image.resize(self.pixels, Image.Resampling.BILINEAR))

    def paint(self, shades: palette.Shades) -> Image.Image:
        if self._cell_of is None:
            image = Image.fromarray(shades[::-1] if self.is_upside_down else shades)
            image.putpalette(palette.COLOURS.tobytes())
            # Averaging keeps a thin wall in view, where sampling would drop it.
            return image.convert("RGB").resize(self.pixels, Image.Resampling.BOX)
        cell_of = self._cell_of
        colours = palette.COLOURS[np.append(shades, np.uint8(palette.PAPER_SHADE))[cell_of]]
        if self.cell >= _LINED_CELL:
            edge = np.zeros(cell_of.shape, np.bool_)
            edge[1:] = cell_of[1:] != cell_of[:-1]
            edge[:, 1:] |= cell_of[:, 1:] != cell_of[:, :-1]
            colours[edge] -= colours[edge] // 10
        return Image.fromarray(colours)

    def patch(self, image: Image.Image, cells: NDArray[np.int32], colour: str) -> None:
        """Cells in one colour with a pale edge. They show however far the map is shrunk."""
        is_in = np.zeros(self.pixels[::-1], np.bool_)
        x, y = self.centres(cells).astype(int).clip(0, np.subtract(self.pixels, 1)).T
        is_in[y, x] = True
        if self._cell_of is not None:
            is_in |= np.isin(self._cell_of, (cells - self._first) @ (1, self._size[0]))
        mask = Image.fromarray(is_in.astype(np.uint8) * 255).filter(ImageFilter.MaxFilter(3))
        image.paste(palette.PAPER, mask=mask.filter(ImageFilter.MaxFilter(5)))
        image.paste(colour, mask=mask)

    def label(self, image: Image.Image, cell: ArrayLike, text: str) -> None:
        """Write above a cell's dot, or below it at the top of the picture."""
        pen, font = ImageDraw.Draw(image), ImageFont.load_default(_LABEL_SIZE)
        (x, y), rise = self.centres(cell)[0], self.dot_radius + 0.75 * _LABEL_SIZE
        half = font.getlength(text) / 2 + 2
        x = max(min(x, self.pixels[0] - half), half)
        y += -rise if y > rise + _LABEL_SIZE / 2 else rise
        pen.text((x, y), text, palette.INK, font, "mm", stroke_width=2, stroke_fill=palette.PAPER)

    def _cells_by_pixel(self) -> NDArray[np.int64]:
        """Each pixel's cell as an index, or -1 where there is none."""
        rows, columns = np.mgrid[: self.pixels[1], : self.pixels[0]] + 0.5
        points = np.column_stack([columns.ravel(), rows.ravel() + 1e-3])
        x, y = self._plan.locate(self._plan.to_lattice(points))[0].T
        on_map = (x >= 0) & (x < self._size[0]) & (y >= 0) & (y < self._size[1])
        return np.where(on_map, y * self._size[0] + x, -1).reshape(rows.shape)


def _counts_rows_upwards(placement: Placement | None) -> bool:
    """Whether row 0 is at the bottom, as in a ROS message. On top, it would mirror the map."""
    if placement is None or (placement.units, placement.surface) != ("metres", "cells"):
        return False
    a, b, _, d, e, _ = placement.transform
    return a * e > b * d


def _cell_shape(moves: Moves, sides: Points) -> tuple[Points, float]:
    """The distances between columns and between rows, and how far a cell's tip reaches."""
    if moves.layout is not None:
        pitch, tip = (math.sqrt(3) / 2, 2 / 3) if moves.kind == "hex" else (0.5, 1.0)
        return np.array((1, pitch) if moves.layout.endswith("r") else (pitch, 1)), tip
    return (sides / sides.min()).clip(max=4).round(2), 1.0
