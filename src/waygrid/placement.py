"""Converts between cells and world coordinates, and gives the length of a step on the ground.

The world is an editor's pixels, a robot's metres or a raster's coordinate reference system (CRS).
Conversions pass through the *lattice*: the plane in which each cell is one unit wide and high, and
the top left corner of cell (0, 0) is the origin. An affine transform takes it to the world.
"""

import math
from collections.abc import Callable, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._geodesy import distortion, geo
from ._geodesy.geo import WGS84
from ._inputs.cells import Cell
from ._inputs.scalars import finite_numbers, refuse_arrays
from .errors import WaygridError, quote

Point: TypeAlias = tuple[float, float]
Points: TypeAlias = NDArray[np.float64]
Fitted = TypeVar("Fitted", bound="Placement")

_SURFACES = ("cells", "plane", "ellipsoid", "mercator", "projection")
_BY_LATITUDE = ("ellipsoid", "mercator")
_LAYOUTS = (None, "odd-r", "even-r", "odd-q", "even-q")

_NEAR_POLE = math.radians(90 - 1e-6)  # at the pole itself, a step east would have no length
_LAST_LATITUDE = 90.001  # a row may be centred on a pole, give or take a rounded cell size
_LAST_MERCATOR_Y = 20  # in Earth radii: as good as the pole, and far short of overflowing cosh
_FAR = 2.0**40  # in cells: off any map, and well within an integer
_EDGE_DECIMALS = 9  # rounding keeps 0.15 / 0.05 from falling short of the edge that it is on
_EDGE_WIDTH = 1e-6  # in cells: a point that is nearer than this to an edge is on it
_LEVEL = 1e-8  # a row that climbs less than this many rows a column is level, but for rounding
_SEAM_GAP = 1e-3  # the share of a circle of latitude that a rounded cell size may leave uncovered
_FINEST_PLANE = 0.1  # smaller cells, at coordinates that could be degrees, may well be degrees


@dataclass(frozen=True, init=False)
class Placement:
    """Where a grid lies in the world, and how its steps are measured there.

    The readers of Tiled, LDtk, ROS and raster files make one, as `grid.placement`. To place an
    array, pass one to `Grid.from_costs` or another `from_...` method as `placement=`.

    With a `crs`, steps are measured in metres on the ground, as a GeoTIFF's are. The CRS then
    supplies `units`, `surface`, `unit_size` and `ellipsoid`, and reading it needs rasterio. It is
    not read if it is text and `surface` is "cells", "ellipsoid" or "mercator", nor if `surface`,
    `unit_size` and `ellipsoid` are all given, as they are in a saved grid.

    Args:
        transform: An `Affine`, or its six numbers (a, b, c, d, e, f). The top left corner of a
            cell is at x = a * column + b * row + c and y = d * column + e * row + f.
        units: The name of the world's unit, for messages.
        crs: A rasterio or pyproj `CRS`, WKT, or a code such as "EPSG:4326". It is kept as WKT.
        surface: How a step is measured. "cells", the default without a CRS, ignores the
            transform. "plane" is flat ground. "ellipsoid" is for longitude and latitude, and
            "mercator" for Web Mercator. "projection" asks the CRS for the scale of each row.
            With a CRS, "plane" is used only where it is within 5% of true scale.
        unit_size: One unit of the world in metres or, on an ellipsoid, in degrees. Default: 1.
        ellipsoid: The equator's radius in metres, and the flattening. Default: WGS 84.
        stagger: The layout of a grid of hexagons or diamonds, such as "odd-r".
        tip: How many rows (or columns) a staggered cell reaches from its centre: 2/3 for a
            regular hexagon and 1 for a diamond.
        scale_column: The column in which a "projection" measures the scale of each row.

    Example:
        >>> placement = Placement((16, 0, 0, 0, 16, 0), "pixels")
        >>> placement.to_cell((40, 8))
        (2, 0)
        >>> placement.to_world([(2, 0)]).tolist()
        [[40.0, 8.0]]
    """

    transform: tuple[float, ...]
    units: str = "units"
    crs: str | None = None
    surface: str = "cells"
    unit_size: float = 1.0
    ellipsoid: tuple[float, ...] = WGS84
    stagger: str | None = None
    tip: float = 1.0
    scale_column: float = 0.0

    # A projection's distortion can be judged only over a whole map, which `fitted` is shown.
    _needs_fitting = False

    def __init__(
        self,
        transform: Sequence[float],
        units: str | None = None,
        crs: Any = None,
        surface: str | None = None,
        unit_size: float | None = None,
        ellipsoid: Sequence[float] | None = None,
        stagger: str | None = None,
        tip: float = 1.0,
        scale_column: float = 0.0,
    ) -> None:
        refuse_arrays(crs=crs, surface=surface, stagger=stagger)
        is_complete = not any(field is None for field in (surface, unit_size, ellipsoid))
        is_projected = False
        if not crs:  # rasterio's empty CRS is false too
            crs = crs if isinstance(crs, str) else None
            if not is_complete and surface == "plane" and str(units).lower().startswith("deg"):
                raise WaygridError(
                    'degrees are not lengths on a plane: give a crs, or surface="ellipsoid"'
                )
        elif not (isinstance(crs, str) and (is_complete or surface in ("cells", *_BY_LATITUDE))):
            described = geo.read_crs(crs)
            crs = described.wkt
            units = described.units if units is None else units
            if surface in (None, "plane", "projection"):
                surface, is_projected = described.surface, described.is_projected
            unit_size = described.unit_size if unit_size is None else unit_size
            ellipsoid = described.ellipsoid if ellipsoid is None else ellipsoid

        if hasattr(transform, "to_gdal"):  # an Affine, whose last three terms are always 0, 0, 1
            transform = tuple(transform)[:6]
        sizes = (1.0 if unit_size is None else unit_size, tip, scale_column)
        unit_size, tip, scale_column = _finite(
            sizes, 3, "a placement's unit_size, tip and scale_column"
        )
        ellipsoid = WGS84 if ellipsoid is None else ellipsoid
        vars(self).update(
            transform=_finite(transform, 6, "a placement's transform"),
            units="units" if units is None else units,
            crs=crs,
            surface="cells" if surface is None else surface,
            unit_size=unit_size,
            ellipsoid=_finite(ellipsoid, 2, "a placement's ellipsoid"),
            stagger=stagger,
            tip=tip,
            scale_column=scale_column,
        )
        self._check()
        if is_projected and self.surface == "plane":
            # Until there is a map, the first cell stands for it.
            chosen, column = distortion.choose_surface(self, [(0, 0)])
            vars(self).update(surface=chosen, scale_column=column, _needs_fitting=True)

    @property
    def full_turn(self) -> float | None:
        """The change in x that comes back to the same meridian, or None if x is no longitude."""
        if self.surface not in _BY_LATITUDE:
            return None
        turn = 360 if self.surface == "ellipsoid" else math.tau * self.ellipsoid[0]
        return turn / self.unit_size

    def to_world(self, cells: ArrayLike) -> Points:
        """Find the centres of cells in world coordinates, as an n x 2 array.

        Args:
            cells: The cells, as n pairs (x, y).
        """
        columns, rows = np.asarray(cells, np.int64).reshape(-1, 2).T
        return self.from_lattice(*self.centres(columns, rows))

    def to_cell(self, point: Any, width: int | None = None) -> Cell:
        """Find the cell (x, y) that holds a point. It may be off the map.

        Args:
            point: (x, y) in world coordinates, or a shapely point.
            width: The map's width in cells. With it, a longitude that is off the map is also
                tried 360 degrees to either side, so -174.5 is found on a map from 170 to 190.
        """
        column, row = self.to_cells(np.array([as_point(point)]), width)[0].tolist()
        return column, row

    def to_cells(self, points: Points, width: int | None = None) -> NDArray[np.int64]:
        """Find the cells that hold many points, as an n x 2 array. They may be off the map.

        Args:
            points: An n x 2 array of world coordinates.
            width: As for `to_cell`.
        """
        cells, _ = self.locate(self.to_lattice(points))
        if width is not None and (turn := self.full_turn):
            for shift in np.array([(turn, 0), (-turn, 0)]):
                others, _ = self.locate(self.to_lattice(points + shift))
                was_on, is_on = ((x >= 0) & (x < width) for x in (cells[:, 0], others[:, 0]))
                cells[is_on & ~was_on] = others[is_on & ~was_on]
        return cells

    def ground_lengths(self, steps: Sequence[Cell], height: int) -> NDArray[np.float64] | None:
        """Measure steps on the ground.

        Args:
            steps: The steps, as (dx, dy) in cells.
            height: The map's height in cells.

        Returns:
            An array indexed `[row, step]` of the length of each step that starts in each row. It
            has just one row if all are alike. None if the surface is "cells".
        """
        if self.surface == "cells":
            return None
        offsets = np.array(steps, np.float64).reshape(-1, 2)
        if self.surface == "projection":
            return distortion.lengths_by_row(self, offsets, height)
        a, b, _, d, e, f = (term * self.unit_size for term in self.transform)
        dx, dy = offsets.T
        east, north = (a * dx + b * dy)[np.newaxis], (d * dx + e * dy)[np.newaxis]
        if self.surface != "plane":
            # A step is measured at its middle, so that it is as long there as back.
            middle = f + e * (np.arange(height)[:, np.newaxis] + 0.5 + dy / 2)
            east_scale, north_scale = self._metres_per_unit(middle)
            east, north = east * east_scale, north * north_scale
        lengths: NDArray[np.float64] = np.hypot(east, north)
        return lengths

    def fitted(self, costs: NDArray[np.float64]) -> Self:
        """Check the placement against a whole map, and settle how its projection is measured.

        The `from_...` methods of `Grid` call this.

        Args:
            costs: The map's costs, `[y, x]`.

        Returns:
            A placement whose lengths are within 5% of true over the map's open cells.

        Raises:
            WaygridError: If there is no such placement, or the map reaches past a pole.
        """
        return fitted_to(
            self, len(costs), lambda: np.isfinite(costs).any(axis=1), costs.__getitem__
        )

    def columns_round_globe(self, width: int, height: int) -> int | None:
        """Find out whether a map's rows go all the way round the Earth.

        Args:
            width: The map's width in cells.
            height: Its height.

        Returns:
            The number of columns in 360 degrees of longitude, or None if the map does not span
            them. It is less than `width` if the last columns repeat the first.
        """
        cell_width = abs(self.transform[0])
        if turn := self.full_turn:
            if not (cell_width < turn < cell_width * (width + 1)):
                return None
            exact = turn / cell_width
            columns = round(exact)
            is_whole = abs(columns - exact) < _SEAM_GAP * exact
            return columns if is_whole and columns <= width else None
        is_wide = cell_width * width * self.unit_size > self.ellipsoid[0]
        if self.crs is None or self.surface == "cells" or not is_wide:
            return None
        # In any other projection, the centres of a row's end cells must be one step apart.
        columns_sampled = np.array([[1.5], [0.5], [width - 0.5]])
        rows = np.array([0.5, height / 2, height - 0.5])
        second, first, last = distortion.positions(self, columns_sampled, rows)
        step, seam = (np.linalg.norm(first - other, axis=1) for other in (second, last))
        return width if width > 2 and (abs(seam - step) < step / 2).all() else None

    def centres(self, columns: NDArray[Any], rows: NDArray[Any]) -> tuple[Points, Points]:
        """Find the centres (u, v) of cells on the lattice, where each cell is a unit wide and high.

        Args:
            columns: The cells' x.
            rows: The cells' y. The two arrays are broadcast together.
        """
        u, v = columns + 0.5, rows + 0.5
        if self.stagger is None:
            return u, v
        if self.stagger.endswith("r"):
            return u + self._stagger_offset(rows), v
        return u, v + self._stagger_offset(columns)

    def from_lattice(self, u: Points, v: Points) -> Points:
        """Convert points on the lattice to world coordinates, with x and y along a new last axis.

        Args:
            u: The points' distances across the lattice, in columns.
            v: Their distances down it, in rows.
        """
        a, b, c, d, e, f = self.transform
        return np.stack([a * u + b * v + c, d * u + e * v + f], axis=-1)

    def to_lattice(self, points: Points) -> Points:
        """Convert points in world coordinates to columns and rows from the map's top left corner.

        Args:
            points: An n x 2 array.
        """
        a, b, c, d, e, f = self.transform
        with np.errstate(over="ignore", invalid="ignore"):
            x, y = points[:, 0] - c, points[:, 1] - f
            lattice = np.column_stack([e * x - b * y, a * y - d * x]) / (a * e - b * d)
            return np.nan_to_num(lattice, nan=_FAR).clip(-_FAR, _FAR).round(_EDGE_DECIMALS)

    def locate(self, lattice: Points) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
        """Find the cells that hold points on the lattice.

        Args:
            lattice: An n x 2 array, as `to_lattice` gives.

        Returns:
            An n x 2 array of cells, and for each point whether it is strictly inside its cell
            and not on an edge.
        """
        if self.stagger is None:
            # Where y runs up, as a robot's does, an edge belongs to the cell above it.
            up = self.surface == "cells" and self._is_mirrored
            rows = np.ceil(lattice[:, 1]) - 1 if up else np.floor(lattice[:, 1])
            cells = np.column_stack([np.floor(lattice[:, 0]), rows]).astype(np.int64)
            return cells, np.maximum(*np.abs(lattice - cells - 0.5).T) < 0.5 - _EDGE_WIDTH

        # Staggered rows interlock, so a point has a candidate cell in each of two rows. `reach`
        # grows from a cell's centre, and equals `tip` on its slanted edges: the lesser one wins.
        # Staggered columns are the same with the axes swapped.
        order = slice(None, None, 1 if self.stagger.endswith("r") else -1)
        along, across = lattice[:, order].T
        lines = np.floor(across - 0.5) + np.array([[0], [1]])
        unstaggered = along - self._stagger_offset(lines)
        places = np.floor(unstaggered)
        aside = np.abs(unstaggered - places - 0.5)
        reach = np.abs(across - lines - 0.5) + (2 * self.tip - 1) * 2 * aside
        best = reach.argmin(axis=0), np.arange(len(lattice))
        cells = np.column_stack([places[best], lines[best]])[:, order].astype(np.int64)
        return cells, (reach[best] < self.tip - _EDGE_WIDTH) & (aside[best] < 0.5 - _EDGE_WIDTH)

    def _check(self) -> None:
        a, b, _, d, e, _ = self.transform
        radius, flattening = self.ellipsoid
        for name, is_right, rule in (
            ("transform", 0 < abs(a * e - b * d) < math.inf, "give cells an area"),
            ("units", isinstance(self.units, str), "be a name"),
            ("surface", self.surface in _SURFACES, f"be one of {_SURFACES}"),
            ("crs", self.crs or self.surface != "projection", "be given for a projection"),
            ("unit_size", self.unit_size > 0, "be above 0"),
            ("ellipsoid", radius > 0 and 0 <= flattening < 1, "be a radius and a flattening"),
            ("stagger", self.stagger in _LAYOUTS, f"be one of {_LAYOUTS}"),
            ("tip", 0.5 <= self.tip <= 1, "be from 0.5 to 1"),
        ):
            if not is_right:
                value = quote(getattr(self, name))
                raise WaygridError(f"a placement's {name} must {rule}, not {value}")
        if self.surface in _BY_LATITUDE and abs(d) > _LEVEL * abs(e):
            raise WaygridError(
                "the rows do not run east and west, so their steps have no one length: "
                "warp the raster to north up first"
            )

    @property
    def _is_mirrored(self) -> bool:
        a, b, _, d, e, _ = self.transform
        return a * e - b * d < 0

    def _stagger_offset(self, lines: NDArray[Any]) -> Points:
        """Return half a cell for each row (or column) that the layout shifts, and 0 for others."""
        offsets: Points = 0.5 * (lines % 2 == (self.stagger in ("odd-r", "odd-q")))
        return offsets

    def _metres_per_unit(self, y: Points) -> tuple[Points, Points]:
        """Return the metres in one unit going east, and going north, at each y.

        The formulas are in Snyder, "Map Projections: A Working Manual", 1987.
        """
        radius, flattening = self.ellipsoid
        if self.surface == "mercator":
            shrink = 1 / np.cosh(np.clip(y / radius, -_LAST_MERCATOR_Y, _LAST_MERCATOR_Y))
            return shrink, shrink
        latitude = np.clip(np.radians(y), -_NEAR_POLE, _NEAR_POLE)
        eccentricity2 = flattening * (2 - flattening)
        bulge = 1 - eccentricity2 * np.sin(latitude) ** 2
        degree = math.radians(radius) / np.sqrt(bulge)
        return degree * np.cos(latitude), degree * (1 - eccentricity2) / bulge


def fitted_to(
    placement: Fitted, height: int, rows_in_use: Callable[[], Any], row_at: Callable[[int], Any]
) -> Fitted:
    """`Placement.fitted`, for a map that need not be in memory: see `distortion.sample`."""
    if placement.surface == "ellipsoid" and placement.crs is not None:
        latitudes = placement.to_world([(0, 0), (0, height - 1)])[:, 1] * placement.unit_size
        if abs(farthest := max(latitudes, key=abs)) > _LAST_LATITUDE:
            raise WaygridError(
                f"the map's CRS is in degrees, but it reaches latitude {farthest:g}: "
                "give --crs (crs= in Python) with the right one"
            )
    if not placement._needs_fitting:
        return placement
    surface, column = distortion.choose_surface(placement, distortion.sample(rows_in_use(), row_at))
    return replace(placement, surface=surface, scale_column=column)


def as_point(point: Any) -> Point:
    """Return a caller's point, which is a pair of numbers or a shapely point, as x and y."""
    if getattr(point, "__geo_interface__", {}).get("type") == "Point":
        point = point.__geo_interface__["coordinates"][:2]
    x, y = _finite(point, 2, "a point")
    return x, y


def may_be_degrees(transform: Sequence[float], width: int, height: int) -> bool:
    """Return whether a raster that has no CRS looks as if it is in longitude and latitude."""
    a, _, left, _, e, top = transform
    on_globe = max(abs(left), abs(left + a * width)) <= 361
    on_globe &= max(abs(top), abs(top + e * height)) <= 91
    is_whole_globe = (abs(a) * width, abs(top), abs(e) * height) == (360, 90, 180)
    return on_globe and (0 < abs(a) < _FINEST_PLANE or is_whole_globe)


def _finite(values: Any, length: int, what: str) -> tuple[float, ...]:
    with suppress(TypeError):  # it has no length
        is_listed = not isinstance(values, (str, bytes, Set, Mapping)) and len(values) == length
        if is_listed and (numbers := finite_numbers(values)):
            return tuple(numbers)
    raise WaygridError(f"{what} must be {length} finite numbers, not {quote(values)}")
