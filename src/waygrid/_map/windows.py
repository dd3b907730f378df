"""Rectangles of a map's cells, which may run across a wrapped edge.

A live grid works out only a window round each edit. A span is a `range` of columns or rows. Along
an axis that wraps it may start below 0 or end past the map, and is then read modulo the map's size.
"""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .._inputs.cell_sets import Indices
from .._inputs.cells import Cell

Box = tuple[slice, slice]  # rows and columns, as an index into a `[y, x]` array


class Span:
    """Consecutive columns, or rows, of a map that has `size` of them."""

    __slots__ = ("length", "size", "start", "stop", "wraps")

    def __init__(self, start: int, stop: int, size: int, wraps: bool) -> None:
        self.start, self.stop, self.length = start, stop, stop - start
        self.size, self.wraps = size, wraps

    def grown(self, reach: int) -> "Span":
        """Add at least `reach` at each end. The start is even, so shifted rows keep their side."""
        if not reach:
            return self
        start, stop = (self.start - reach) // 2 * 2, self.stop + reach
        if not self.wraps:
            start, stop = max(start, 0), min(stop, self.size)
        elif stop - start >= self.size:
            start, stop = 0, self.size
        return Span(start, stop, self.size, self.wraps)

    def pieces(self) -> list[slice]:
        """The one or two parts of the map that it covers, in order."""
        start = self.start % self.size
        beyond = start + self.length - self.size
        if beyond <= 0:
            return [slice(start, start + self.length)]
        return [slice(start, self.size), slice(0, beyond)]

    def lines(self) -> NDArray[np.intp]:
        """The number on the map of each of its columns or rows."""
        return np.arange(self.start, self.stop) % self.size

    def place_of(self, line: int) -> int:
        """How far along the span a column or row of the map is. Past its length if outside it."""
        return (line - self.start) % self.size

    def part_for(self, piece: slice) -> slice:
        first = self.place_of(piece.start)
        return slice(first, first + piece.stop - piece.start)


class Window:
    __slots__ = ("columns", "rows")

    def __init__(self, rows: Span, columns: Span) -> None:
        self.rows, self.columns = rows, columns

    @classmethod
    def of(cls, box: Box, width: int, height: int, wrap: str) -> Self:
        rows, columns = box
        return cls(
            Span(rows.start, rows.stop, height, "y" in wrap),
            Span(columns.start, columns.stop, width, "x" in wrap),
        )

    @property
    def wrap(self) -> str:
        """The axes along which the window, taken as a map of its own, wraps."""
        spans = ("x", self.columns), ("y", self.rows)
        return "".join(axis for axis, span in spans if span.wraps and span.length == span.size)

    def grown(self, reach: Cell) -> "Window":
        return Window(self.rows.grown(reach[1]), self.columns.grown(reach[0]))

    def boxes(self) -> Iterator[Box]:
        """The parts of the map that it covers: up to four, where it crosses wrapped edges."""
        return product(self.rows.pieces(), self.columns.pieces())

    def read(self, read_box: Callable[[Box], NDArray[Any]]) -> NDArray[Any]:
        """Put the window together from the arrays that a function gives for boxes of the map."""
        rows, columns = self.rows.pieces(), self.columns.pieces()
        if len(rows) == len(columns) == 1:
            return read_box((rows[0], columns[0]))
        return np.vstack([np.hstack([read_box((y, x)) for x in columns]) for y in rows])

    def part_for(self, box: Box) -> Box:
        """Where a box of the map lies in what `read` gives."""
        return self.rows.part_for(box[0]), self.columns.part_for(box[1])

    def indices(self) -> Indices:
        cells = self.rows.lines()[:, np.newaxis] * self.columns.size + self.columns.lines()
        return np.sort(cells, axis=None).astype(np.uint32)

    def local(self, index: int) -> Cell | None:
        """The place in the window of a cell of the map, or None if it is outside."""
        row, column = divmod(index, self.columns.size)
        x, y = self.columns.place_of(column), self.rows.place_of(row)
        return (x, y) if x < self.columns.length and y < self.rows.length else None

    def index_of(self, cell: Cell) -> int:
        """The opposite of `local`."""
        rows, columns = self.rows, self.columns
        y, x = (rows.start + cell[1]) % rows.size, (columns.start + cell[0]) % columns.size
        return y * columns.size + x


def box_at(left: int, top: int, width: int, height: int) -> Box:
    return slice(top, top + height), slice(left, left + width)


def overlap(a: Box, b: Box) -> Box | None:
    """The cells that two boxes share, if there are any."""
    top, bottom = max(a[0].start, b[0].start), min(a[0].stop, b[0].stop)
    left, right = max(a[1].start, b[1].start), min(a[1].stop, b[1].stop)
    return (slice(top, bottom), slice(left, right)) if top < bottom and left < right else None


def relative(box: Box, within: Box) -> Box:
    """Where a box lies in an array that covers a larger one."""
    (ys, xs), top, left = box, within[0].start, within[1].start
    return slice(ys.start - top, ys.stop - top), slice(xs.start - left, xs.stop - left)


def bounding_box(mask: NDArray[np.bool_], within: Box | None = None) -> Box | None:
    """The least box round a mask's cells, if it has any. The mask covers the box `within`."""
    if mask.size == 1 and within is not None:
        return within if mask.item() else None
    rows = np.nonzero(mask.any(axis=1))[0]
    if not len(rows):
        return None
    columns = np.nonzero(mask.any(axis=0))[0]
    top, left = (0, 0) if within is None else (within[0].start, within[1].start)
    return (
        slice(top + int(rows[0]), top + int(rows[-1]) + 1),
        slice(left + int(columns[0]), left + int(columns[-1]) + 1),
    )


def clusters(mask: NDArray[np.bool_], within: Box, gap: int) -> Iterator[Box]:
    """Boxes round the groups of a mask's cells that `gap` empty rows or columns keep apart."""
    row_runs, column_runs = (_runs(np.flatnonzero(mask.any(axis=axis)), gap) for axis in (1, 0))
    top, left = within[0].start, within[1].start
    for rows, columns in product(row_runs, column_runs):
        box = (
            slice(top + rows.start, top + rows.stop),
            slice(left + columns.start, left + columns.stop),
        )
        if len(row_runs) == len(column_runs) == 1:
            yield box
        else:
            yield from clusters(mask[rows, columns], box, gap)


def _runs(lines: NDArray[np.intp], gap: int) -> list[slice]:
    runs = np.split(lines, np.flatnonzero(np.diff(lines) > gap) + 1)
    return [slice(int(run[0]), int(run[-1]) + 1) for run in runs if len(run)]
