"""Where a grid lies in the world: in an editor's pixels, a robot's metres or a raster's CRS."""

import math
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .cells import Cell
from .errors import WaygridError, quote
from .scalars import real

Point: TypeAlias = tuple[float, float]
Points: TypeAlias = NDArray[np.float64]

WGS84 = (6378137.0, 1 / 298.257223563)

_SURFACES = ("cells", "plane", "ellipsoid", "mercator")
_LAYOUTS = (None, "odd-r", "even-r", "odd-q", "even-q")
_NEAR_POLE = math.radians(90 - 1e-6)  # at the pole itself, a step east would have no length
_FAR = 2.0**40  # cells: off any map, and well within an integer


@dataclass(frozen=True)
class Placement:
    """How cells map to world coordinates.

    With `transform` (a, b, c, d, e, f), the top left corner of a cell is at
    x = a * column + b * row + c and y = d * column + e * row + f.

    `surface` says how a step is measured: in "cells", on a "plane" whose unit is `unit_size`
    metres, on an "ellipsoid" whose unit is `unit_size` degrees, or in Web "mercator".
    `ellipsoid` is the equator's radius and the flattening, and `crs` is in WKT.

    `stagger` is the layout of a hex or diamond grid. Its cells reach `tip` rows (or columns)
    from their centres: 2/3 for a regular hexagon and 1 for a diamond.
    """

    transform: tuple[float, ...]
    units: str = "units"
    crs: str | None = None
    surface: str = "cells"
    unit_size: float = 1.0
    ellipsoid: tuple[float, ...] = WGS84
    stagger: str | None = None
    tip: float = 1.0

    def __post_init__(self) -> None:
        transform = a, b, _, d, e, _ = _finite(self.transform, 6, "a placement's transform")
        ellipsoid = radius, flattening = _finite(self.ellipsoid, 2, "a placement's ellipsoid")
        unit_size, tip = _finite((self.unit_size, self.tip), 2, "a placement's unit_size and tip")
        for name, is_right, rule in (
            ("transform", 0 < abs(a * e - b * d) < math.inf, "give cells an area"),
            ("units", isinstance(self.units, str), "be a name"),
            ("crs", isinstance(self.crs, str | None), "be WKT or None"),
            ("surface", self.surface in _SURFACES, f"be one of {_SURFACES}"),
            ("unit_size", unit_size > 0, "be above 0"),
            ("ellipsoid", radius > 0 and 0 <= flattening < 1, "be a radius and a flattening"),
            ("stagger", self.stagger in _LAYOUTS, f"be one of {_LAYOUTS}"),
            ("tip", 0.5 <= tip <= 1, "be from 0.5 to 1"),
        ):
            if not is_right:
                value = quote(getattr(self, name))
                raise WaygridError(f"a placement's {name} must {rule}, not {value}")
        if d and self.surface in ("ellipsoid", "mercator"):
            raise WaygridError(
                "the rows do not run east and west, so their steps have no one length: "
                "warp the raster to north up first"
            )
        vars(self).update(transform=transform, ellipsoid=ellipsoid, unit_size=unit_size, tip=tip)

    def to_world(self, cells: ArrayLike) -> Points:
        """The centres of n x 2 cells."""
        columns, rows = np.asarray(cells, np.int64).reshape(-1, 2).T
        return self.from_lattice(*self.centres(columns, rows))

    def to_cell(self, point: Any) -> Cell:
        """The cell that holds the point, which may be off the map."""
        x, y = _finite(point, 2, "a point")
        cells, _ = self.locate(self.to_lattice(np.array([[x, y]])))
        return int(cells[0, 0]), int(cells[0, 1])

    def ground_lengths(self, steps: Sequence[Cell], height: int) -> NDArray[np.float64] | None:
        """The length of each step from each row (or from all), or None if steps are in cells."""
        if self.surface == "cells":
            return None
        a, b, _, d, e, f = (term * self.unit_size for term in self.transform)
        dx, dy = np.array(steps, np.float64).reshape(-1, 2).T
        east, north = (a * dx + b * dy)[np.newaxis], (d * dx + e * dy)[np.newaxis]
        if self.surface != "plane":
            # Measured at its middle, a step is as long there as back.
            middle = f + e * (np.arange(height)[:, np.newaxis] + 0.5 + dy / 2)
            east_scale, north_scale = self._metres_per_unit(middle)
            east, north = east * east_scale, north * north_scale
        lengths: NDArray[np.float64] = np.hypot(east, north)
        return lengths

    # The lattice is the plane before the transform, in which a cell is one unit wide.

    def centres(self, columns: NDArray[Any], rows: NDArray[Any]) -> tuple[Points, Points]:
        """Where cells' centres are on the lattice. The two arrays broadcast."""
        u, v = columns + 0.5, rows + 0.5
        if self.stagger is None:
            return u, v
        if self.stagger.endswith("r"):
            return u + self._shove(rows), v
        return u, v + self._shove(columns)

    def from_lattice(self, u: Points, v: Points) -> Points:
        a, b, c, d, e, f = self.transform
        return np.stack([a * u + b * v + c, d * u + e * v + f], axis=-1)

    def to_lattice(self, points: Points) -> Points:
        a, b, c, d, e, f = self.transform
        with np.errstate(over="ignore", invalid="ignore"):
            x, y = points[:, 0] - c, points[:, 1] - f
            lattice = np.column_stack([e * x - b * y, a * y - d * x]) / (a * e - b * d)
            # Rounding keeps 0.15 / 0.05 from falling short of the edge that it is on.
            return np.nan_to_num(lattice, nan=_FAR).clip(-_FAR, _FAR).round(9)

    def locate(self, lattice: Points) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
        """The cell of each point on the lattice, and whether the point is clear of its edge."""
        if self.stagger is None:
            # Where y runs up, as a robot's does, an edge belongs to the cell above it.
            up = self.surface == "cells" and self._is_mirrored
            rows = np.ceil(lattice[:, 1]) - 1 if up else np.floor(lattice[:, 1])
            cells = np.column_stack([np.floor(lattice[:, 0]), rows]).astype(np.int64)
            return cells, np.maximum(*np.abs(lattice - cells - 0.5).T) < 0.5 - 1e-6

        order = slice(None, None, 1 if self.stagger.endswith("r") else -1)
        along, across = lattice[:, order].T
        lines = np.floor(across - 0.5) + np.array([[0], [1]])  # the two rows that may hold it
        shoved = along - self._shove(lines)
        places = np.floor(shoved)
        aside = np.abs(shoved - places - 0.5)
        reach = np.abs(across - lines - 0.5) + (2 * self.tip - 1) * 2 * aside
        best = reach.argmin(axis=0), np.arange(len(lattice))
        cells = np.column_stack([places[best], lines[best]])[:, order].astype(np.int64)
        return cells, (reach[best] < self.tip - 1e-6) & (aside[best] < 0.5 - 1e-6)

    @property
    def _is_mirrored(self) -> bool:
        a, b, _, d, e, _ = self.transform
        return a * e - b * d < 0

    def _shove(self, lines: NDArray[Any]) -> Points:
        shoves: Points = 0.5 * (lines % 2 == (self.stagger in ("odd-r", "odd-q")))
        return shoves

    def _metres_per_unit(self, y: Points) -> tuple[Points, Points]:
        """Going east and going north (Snyder, "Map Projections: A Working Manual", 1987)."""
        radius, flattening = self.ellipsoid
        if self.surface == "mercator":
            shrink = 1 / np.cosh(np.clip(y / radius, -20, 20))
            return shrink, shrink
        latitude = np.clip(np.radians(y), -_NEAR_POLE, _NEAR_POLE)
        eccentricity2 = flattening * (2 - flattening)
        bulge = 1 - eccentricity2 * np.sin(latitude) ** 2
        degree = math.radians(radius) / np.sqrt(bulge)
        return degree * np.cos(latitude), degree * (1 - eccentricity2) / bulge


def _finite(values: Any, length: int, what: str) -> tuple[float, ...]:
    try:
        if not isinstance(values, (str, bytes, Set, Mapping)) and len(values) == length:
            numbers = [real(value) for value in values]
            finite = tuple(n for n in numbers if n is not None and math.isfinite(n))
            if len(finite) == length:
                return finite
    except TypeError:
        pass
    raise WaygridError(f"{what} must be {length} finite numbers, not {quote(values)}")
