"""The outlines of Tiled's objects, and the cells that an outline covers."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...placement import Placement, Points
from .document import Json

_ROUND = np.linspace(0, 2 * math.pi, 65)[:-1]
_STAGGERED_CUTS = 8  # a cell's slanting edges are not on the lattice, so a line is cut finer


class Outline(NamedTuple):
    points: Points  # n x 2, in pixels
    closed: bool

    def scaled(self, factors: tuple[float, float]) -> "Outline":
        return Outline(self.points * factors, self.closed)

    def moved(self, offset: tuple[float, float] | Points) -> "Outline":
        return Outline(self.points + offset, self.closed)

    def placed(self, source: Json) -> "Outline":
        """Turned and moved as the object is."""
        angle = math.radians(finite(source, "rotation"))
        turn = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
        return Outline(self.points @ turn, self.closed).moved(pair(source, "x", "y"))


def finite(source: Json, name: str, default: float = 0.0) -> float:
    number = float(source.get(name, default))
    if not abs(number) < 1e15:
        raise ValueError(f"{name} is {number}")
    return number


def pair(source: Json, first: str, second: str) -> tuple[float, float]:
    return finite(source, first), finite(source, second)


def box(width: float, height: float) -> Outline:
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float64)
    return Outline(corners, closed=bool(width and height))


def outline(source: Json) -> Outline:
    """Of an object that is not a tile."""
    width, height = pair(source, "width", "height")
    shape = box(width, height)
    for kind in ("polygon", "polyline"):
        if source.get(kind):
            points = np.array([pair(point, "x", "y") for point in source[kind]])
            shape = Outline(points, closed=kind == "polygon" and len(points) > 2)
    if source.get("ellipse") or source.get("capsule"):
        circle, half = (
            np.column_stack([np.cos(_ROUND), np.sin(_ROUND)]),
            np.array([width, height]) / 2,
        )
        radii = half if source.get("ellipse") else half.min()
        shape = Outline(half + circle * radii + np.sign(circle) * (half - radii), shape.closed)
    return shape.placed(source)


def cover(shape: Outline, placement: Placement, size: tuple[int, int]) -> NDArray[np.int64]:
    """The n x 2 cells that the shape overlaps. An area that only touches a cell leaves it."""
    points = placement.to_lattice(shape.points)
    edges = list(pairwise([*points, points[0] if shape.closed else points[-1]]))
    cuts = _STAGGERED_CUTS if placement.stagger else 1
    crossed, clear = placement.locate(np.vstack([_pieces(*edge, size, cuts) for edge in edges]))
    if shape.closed:
        crossed = np.vstack([crossed[clear], _inside(points, edges, placement, size)])
    cells: NDArray[np.int64] = crossed[((crossed >= 0) & (crossed < size)).all(axis=1)]
    return cells


def _pieces(start: Points, end: Points, size: tuple[int, int], cuts: int) -> Points:
    """The middle of each piece of a line, cut wherever it crosses the lattice."""
    shares = [np.array([0.0, 1.0])]
    for a, b, extent in zip(start.tolist(), end.tolist(), size, strict=True):
        low, high = max(min(a, b), -1), min(max(a, b), extent + 1)
        if low < high:
            lines = np.arange(math.ceil(low * cuts), math.floor(high * cuts) + 1) / cuts
            shares.append((lines - a) / (b - a))
    ends = np.unique(np.concatenate(shares))
    middles: Points = start + (end - start) * (ends[1:] + ends[:-1])[:, np.newaxis] / 2
    return middles


def _inside(
    points: Points, edges: list[tuple[Points, Points]], placement: Placement, size: tuple[int, int]
) -> NDArray[np.int64]:
    """The cells whose centres are in the polygon, by the even-odd rule."""
    low = np.clip(points.min(axis=0) - 1, 0, size).astype(np.int64)
    high = np.clip(points.max(axis=0) + 1, 0, size).astype(np.int64)
    rows, columns = np.ogrid[low[1] : high[1], low[0] : high[0]]
    u, v = placement.centres(columns, rows)
    inside = np.zeros((rows.size, columns.size), np.bool_)
    for (u0, v0), (u1, v1) in edges:
        if v0 != v1:
            band = slice(
                max(int(min(v0, v1)) - 1 - low[1], 0), max(int(max(v0, v1)) + 1 - low[1], 0)
            )
            across = u[band] if len(u) > 1 else u
            down = v[band]
            inside[band] ^= ((v0 > down) != (v1 > down)) & (
                across < u0 + (down - v0) * (u1 - u0) / (v1 - v0)
            )
    cells: NDArray[np.int64] = np.argwhere(inside)[:, ::-1] + low
    return cells
