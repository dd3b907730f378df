"""Boxes of a map's cells, which may run across a wrapped edge.

A live grid works out only a window round each edit. A span is a `range` of columns, rows or floors.
Along an axis that wraps it may start below 0 or end past the map, and is then read modulo the map's
size. The core holds a volume as one tall map (see _inputs/volume.py), so a window on several floors
is read and written as a box on each.
"""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core.map.terrain import Terrain
from .._inputs.cell_sets import Indices
from .._inputs.cells import AnyCell

Box = tuple[slice, slice]  # rows and columns of the core's map, as an index into a `[y, x]` array
Reach = tuple[int, ...]  # a number of cells along x, y and, in a volume, z

# To work out one more window takes about as long as so many more voxels in one do.
_VOXELS_PER_WINDOW = 4096


class Span:
    """Consecutive columns, rows or floors of a map that has `size` of them."""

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
    """In a volume it has `floors`, which begin `pitch` rows apart, and its rows are a floor's."""

    __slots__ = ("columns", "floors", "pitch", "rows")

    def __init__(
        self, rows: Span, columns: Span, floors: Span | None = None, pitch: int = 0
    ) -> None:
        self.rows, self.columns, self.floors = rows, columns, floors
        self.pitch = pitch or rows.size

    @property
    def wrap(self) -> str:
        """The axes along which the window, taken as a map of its own, wraps."""
        spans = ("x", self.columns), ("y", self.rows)
        return "".join(axis for axis, span in spans if span.wraps and span.length == span.size)

    def grown(self, reach: Reach) -> "Window":
        floors = self.floors and self.floors.grown(reach[2])
        return Window(self.rows.grown(reach[1]), self.columns.grown(reach[0]), floors, self.pitch)

    def boxes(self) -> Iterator[Box]:
        """The parts of the map that it covers: on each floor up to four, across wrapped edges."""
        rows = self.rows.pieces()
        if self.floors:
            rows = [_shifted(piece, top) for top in self._tops() for piece in rows]
        return product(rows, self.columns.pieces())

    def read(self, read_box: Callable[[Box], NDArray[Any]]) -> NDArray[Any]:
        """Put the window together from the arrays that a function gives for boxes of the map."""
        arrays = list(map(read_box, self.boxes()))
        if len(arrays) > 1 and len(self.columns.pieces()) > 1:
            arrays = [np.hstack(pair) for pair in zip(arrays[::2], arrays[1::2], strict=True)]
        tall = np.concatenate(arrays) if len(arrays) > 1 else arrays[0]
        return tall.reshape(-1, self.rows.length, self.columns.length) if self.floors else tall

    def part_for(self, box: Box) -> tuple[int | slice, ...]:
        """Where a box of the map, on one floor, lies in what `read` gives."""
        rows, columns = box[0], self.columns.part_for(box[1])
        if not self.floors:
            return self.rows.part_for(rows), columns
        z = rows.start // self.pitch
        return z - self.floors.start, self.rows.part_for(_shifted(rows, -z * self.pitch)), columns

    def indices(self) -> Indices:
        rows = np.add.outer(self._tops(), self.rows.lines()) if self.floors else self.rows.lines()
        cells = rows[..., np.newaxis] * self.columns.size + self.columns.lines()
        return np.sort(cells, axis=None).astype(np.uint32)

    def local(self, index: int) -> AnyCell | None:
        """The place in the window of a cell of the map, or None if it is outside."""
        row, column = divmod(index, self.columns.size)
        x, y = self.columns.place_of(column), self.rows.place_of(row % self.pitch)
        if x >= self.columns.length or y >= self.rows.length:
            return None
        if not self.floors:
            return x, y
        z = self.floors.place_of(row // self.pitch)
        return (x, y, z) if z < self.floors.length else None

    def index_of(self, cell: AnyCell) -> int:
        """The opposite of `local`."""
        rows, columns = self.rows, self.columns
        y, x = (rows.start + cell[1]) % rows.size, (columns.start + cell[0]) % columns.size
        top = self._tops()[cell[2]] if self.floors else 0
        index: int = (top + y) * columns.size + x
        return index

    def _tops(self) -> range:
        """The row of the core's map at which each of its floors begins."""
        assert self.floors
        return range(self.floors.start * self.pitch, self.floors.stop * self.pitch, self.pitch)


def windows_on(terrain: Terrain, boxes: list[Box], reach: Reach) -> list[Window]:
    """Windows that cover these boxes, each of which is on one floor.

    An edit of a volume comes as a box for each floor. So boxes there share a window if that is less
    work for a rule of this reach.
    """
    volume, wrap = terrain._volume, terrain.moves.wrap
    size = volume or terrain

    def spans(top: int, bottom: int, left: int, right: int) -> tuple[Span, Span]:
        rows = Span(top, bottom, size.height, "y" in wrap)
        return rows, Span(left, right, size.width, "x" in wrap)

    if volume is None or not boxes:
        return [Window(*spans(ys.start, ys.stop, xs.start, xs.stop)) for ys, xs in boxes]
    starts = np.array([(*divmod(ys.start, volume.pitch), xs.start) for ys, xs in boxes])
    stops = starts + np.array([(1, ys.stop - ys.start, xs.stop - xs.start) for ys, xs in boxes])
    margins = 4 * np.array(reach[::-1])  # twice the reach, on each side

    def work(sides: NDArray[np.intp]) -> int:
        voxels = np.minimum(sides + margins, volume.shape).prod(axis=-1)
        return int((voxels + _VOXELS_PER_WINDOW).sum())

    return [
        Window(*spans(y, bottom, x, right), Span(z, above, volume.depth, False), volume.pitch)
        for (z, y, x), (above, bottom, right) in _merged(starts, stops, work)
    ]


def _merged(
    starts: NDArray[np.intp], stops: NDArray[np.intp], work: Callable[[NDArray[np.intp]], int]
) -> Iterator[tuple[list[int], list[int]]]:
    """The corners of one box round all these, unless that is more work: then of each half."""
    start, stop = starts.min(axis=0), stops.max(axis=0)
    spread = starts.max(axis=0) - start
    if not spread.any() or work(stop - start) <= work(stops - starts):
        yield start.tolist(), stop.tolist()
        return
    axis = spread.argmax()
    is_low = starts[:, axis] <= start[axis] + spread[axis] // 2
    for half in is_low, ~is_low:
        yield from _merged(starts[half], stops[half], work)


def by_floor(box: Box, pitch: int) -> Iterator[Box]:
    """Cut a box of the core's map wherever a floor begins."""
    rows, columns = box
    for top in range(rows.start // pitch * pitch, rows.stop, pitch):
        yield slice(max(top, rows.start), min(top + pitch, rows.stop)), columns


def _shifted(lines: slice, by: int) -> slice:
    return slice(lines.start + by, lines.stop + by)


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
