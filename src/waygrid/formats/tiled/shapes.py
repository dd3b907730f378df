"""Turns Tiled's shapes into polygons, and rasterizes a polygon into the cells that it covers."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...placement import Placement, Points
from .document import Json

# Shapes are drawn with a mouse, and often stray a fraction of a pixel into the next cell. Less than
# a pixel does not count, unless cells are so small that this is a good part of one.
_OVERHANG_PIXELS = 0.999
_OVERHANG_CELLS = 1 / 8
_AROUND = np.array([(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy])
_ANGLES = np.linspace(0, 2 * math.pi, 64, endpoint=False)  # an ellipse is a polygon of 64 sides
_STAGGERED_CUTS = 8  # a cell's slanting edges are not on the lattice, so a line is cut finer


class Outline(NamedTuple):
    """A polygon if it is `closed`, and otherwise a line through the points."""

    points: Points  # n x 2, in pixels
    closed: bool
    zoom: float = 1.0  # how much it has been enlarged since it was drawn, and its overhang with it

    def moved(self, offset: ArrayLike) -> "Outline":
        return self._replace(points=self.points + np.asarray(offset))

    def transformed(self, matrix: Points) -> "Outline":
        """With each point, as a row, multiplied by a 2 x 2 matrix."""
        return self._replace(points=self.points @ matrix)

    @property
    def middle(self) -> Points:
        """The centre of its bounding box."""
        middle: Points = (self.points.min(axis=0) + self.points.max(axis=0)) / 2
        return middle


def rotation(degrees: float) -> Points:
    """The matrix that turns an outline clockwise on the screen."""
    angle = math.radians(degrees)
    return np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])


def finite(source: Json, name: str) -> float:
    """A number from the file, small enough that sums and products of a few stay finite."""
    number = float(source.get(name, 0))
    if not abs(number) < 1e15:
        raise ValueError(f"{name} is {number}")
    return number


def pair(source: Json, first: str, second: str) -> tuple[float, float]:
    return finite(source, first), finite(source, second)


def box(width: float, height: float) -> Outline:
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float64)
    return Outline(corners, closed=bool(width and height))


def outline(source: Json) -> Outline:
    """The shape of an object that is not a tile, before it is rotated and moved to its place."""
    width, height = pair(source, "width", "height")
    shape = box(width, height)
    for kind in ("polygon", "polyline"):
        if source.get(kind):
            points = np.array([pair(point, "x", "y") for point in source[kind]])
            shape = Outline(points, closed=kind == "polygon" and len(points) > 2)
    if source.get("ellipse") or source.get("capsule"):
        circle = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
        half = np.array([width, height]) / 2
        radii = half if source.get("ellipse") else half.min()
        shape = Outline(half + circle * radii + np.sign(circle) * (half - radii), shape.closed)
    return shape


def cover(shape: Outline, placement: Placement, size: tuple[int, int]) -> NDArray[np.int64]:
    """The n x 2 cells that the shape overlaps, on a map of this size.

    Those are the cells that its edges cross, and those whose centres are inside it. A cell is
    left out if the shape only touches it, or only overhangs into it from a cell that it covers.
    A shape that is itself thinner than an overhang keeps its cells, so no thin wall is lost.
    """
    points = placement.to_lattice(shape.points)
    edges = list(pairwise([*points, points[0] if shape.closed else points[-1]]))
    cell_size = np.array(placement.transform)[[0, 4]]
    margin = np.minimum(_OVERHANG_PIXELS * shape.zoom / cell_size, _OVERHANG_CELLS)
    cuts = _STAGGERED_CUTS if placement.stagger else 1
    samples = np.vstack([_pieces(*edge, size, cuts, margin) for edge in edges])
    crossed, is_off_the_border = placement.locate(samples)
    if shape.closed:
        samples, crossed = samples[is_off_the_border], crossed[is_off_the_border]

    # A sample is deep in its cell if a step of one margin, in any direction, stays in that cell.
    steps = samples[:, np.newaxis] + _AROUND * margin
    nearby = placement.locate(steps.reshape(-1, 2))[0].reshape(steps.shape)
    is_deep = (nearby == crossed[:, np.newaxis]).all(axis=(1, 2))
    covered = crossed[is_deep]
    if shape.closed:
        covered = np.vstack([covered, _inside(points, edges, placement, size)])
    if not is_deep.all():
        is_overhang = np.isin(_keys(nearby[~is_deep], size), _keys(covered, size)).any(axis=1)
        covered = np.vstack([covered, crossed[~is_deep][~is_overhang]])
    return on_map(covered, size)


def on_map(cells: NDArray[np.int64], size: tuple[int, int]) -> NDArray[np.int64]:
    kept: NDArray[np.int64] = cells[((cells >= 0) & (cells < size)).all(axis=1)]
    return kept


def _keys(cells: NDArray[np.int64], size: tuple[int, int]) -> NDArray[np.int64]:
    """One number for each cell of the map and of a ring round it, to look cells up by."""
    x, y = np.moveaxis(np.clip(cells, -2, np.add(size, 1)), -1, 0)
    keys: NDArray[np.int64] = y * (size[0] + 4) + x
    return keys


def _pieces(start: Points, end: Points, size: tuple[int, int], cuts: int, margin: Points) -> Points:
    """The middle of each piece of a line, cut at the lattice's lines and a margin to each side."""
    shares = [np.array([0.0, 1.0])]
    for a, b, extent, gap in zip(start.tolist(), end.tolist(), size, margin, strict=True):
        low, high = max(min(a, b), -1), min(max(a, b), extent + 1)
        if low < high:
            lines = np.arange(math.floor(low * cuts), math.ceil(high * cuts) + 1) / cuts
            shares.append((np.concatenate([lines - gap, lines, lines + gap]) - a) / (b - a))
    ends = np.unique(np.concatenate(shares).clip(0, 1))
    middles: Points = start + (end - start) * (ends[1:] + ends[:-1])[:, np.newaxis] / 2
    return middles


def _inside(
    points: Points, edges: list[tuple[Points, Points]], placement: Placement, size: tuple[int, int]
) -> NDArray[np.int64]:
    """The cells whose centres are in the polygon, by the even-odd rule.

    They include a ring of cells round the map, from which a shape may overhang into it.
    """
    low = np.clip(points.min(axis=0) - 1, -1, np.add(size, 1)).astype(np.int64)
    high = np.clip(points.max(axis=0) + 1, -1, np.add(size, 1)).astype(np.int64)
    rows, columns = np.ogrid[low[1] : high[1], low[0] : high[0]]
    u, v = placement.centres(columns, rows)
    inside = np.zeros((rows.size, columns.size), np.bool_)
    for (u0, v0), (u1, v1) in edges:
        if v0 != v1:
            first, last = math.floor(min(v0, v1)) - 1, math.floor(max(v0, v1)) + 1
            band = slice(max(first - low[1], 0), max(last - low[1], 0))  # the rows beside this edge
            across = u[band] if len(u) > 1 else u
            down = v[band]
            inside[band] ^= ((v0 > down) != (v1 > down)) & (
                across < u0 + (down - v0) * (u1 - u0) / (v1 - v0)
            )
    cells: NDArray[np.int64] = np.argwhere(inside)[:, ::-1] + low
    return cells
