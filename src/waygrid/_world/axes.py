"""`Axes`, the dimensions and coordinates of the array that a map came from, and `to_xarray`.

xarray lines two arrays up by the names of their dimensions and by equal coordinates. Coordinates
that are worked out again from a transform differ in their last bits, so the source's own are kept.
They are plain data, so that a pickle opens without xarray.
"""

from __future__ import annotations

import warnings
from copy import deepcopy
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .._geodesy import geo, reprojection
from ..errors import WaygridError
from .array_coordinates import crs_of, grid_mapping_of, x_and_y

if TYPE_CHECKING:
    from ..placement import Placement

Coordinate = tuple[tuple[Any, ...], NDArray[Any], dict[Any, Any]]  # dimensions, values, attributes


class Axes(NamedTuple):
    """The labels of a map's rows and columns. With no `coordinates`, the placement gives them."""

    dimensions: tuple[Any, Any] = ("y", "x")
    coordinates: dict[Any, Coordinate] | None = None
    grid_mapping: Any = None  # the name of the coordinate that holds the CRS

    @classmethod
    def of(cls, array: Any) -> Self:
        """Return those of a 2D `DataArray`."""
        coordinates = {
            name: (at.dims, np.array(at.values), deepcopy(at.attrs))
            for name, at in array.coords.items()
        }
        try:
            name = grid_mapping_of(array)
        except WaygridError:  # it is not needed if the caller gives a placement
            name = None
        return cls(array.dims, coordinates, name)

    @classmethod
    def of_window(cls, transform: Any, columns: NDArray[Any], rows: NDArray[Any]) -> Self | None:
        """Return those that rioxarray gives to some columns and rows of a whole raster."""
        a, b, c, d, e, f = transform
        if b or d:
            return None
        x, y = columns * a + (a * 0.5 + c), rows * e + (e * 0.5 + f)
        return cls(coordinates={"y": (("y",), y, {}), "x": (("x",), x, {})})

    def as_json(self) -> list[dict[str, Any]]:
        """Return the form that a saved grid holds: each dimension, with its own coordinate."""
        described: list[dict[str, Any]] = [{"name": str(name)} for name in self.dimensions]
        for axis, name in zip(described, self.dimensions, strict=True):
            _, values, attributes = (self.coordinates or {}).get(name, ((), np.array(""), {}))
            if values.dtype.kind in "iuf" and np.isfinite(values).all():
                texts = {str(k): text for k, text in attributes.items() if isinstance(text, str)}
                axis |= {"values": values.tolist(), "dtype": values.dtype.name, "attrs": texts}
        return described

    @classmethod
    def from_json(cls, described: list[dict[str, Any]], shape: tuple[int, int]) -> Self:
        """The opposite of `as_json`. Damaged data raises ValueError, TypeError or LookupError."""
        rows, columns = (str(axis["name"]) for axis in described)
        coordinates: dict[Any, Coordinate] = {}
        for axis, name, length in zip(described, (rows, columns), shape, strict=True):
            if "values" in axis:
                values = np.array(axis["values"]).reshape(length)
                if not {values.dtype.kind, np.dtype(axis["dtype"]).kind} <= set("iuf"):
                    raise TypeError("a coordinate holds numbers")
                values = values.astype(axis["dtype"])
                coordinates[name] = (name,), values, dict(axis["attrs"])
        return cls((rows, columns), coordinates or None)


def data_array(costs: NDArray[np.float64], placement: Placement | None, axes: Axes | None) -> Any:
    """Return costs as a `DataArray` with the map's coordinates and CRS, and NaN for infinity."""
    values, axes = np.where(np.isfinite(costs), costs, np.nan), axes or Axes()
    geo.library("rioxarray")  # which gives every array its `rio`
    xarray, coordinates = geo.library("xarray"), deepcopy(axes.coordinates)
    if placement is None:
        return xarray.DataArray(values, coordinates, axes.dimensions, "cost")
    if placement.stagger:
        raise WaygridError("a DataArray has square cells, and this map's are staggered")
    if coordinates is None:
        coordinates = _coordinates(placement, axes.dimensions, costs.shape)
    array = xarray.DataArray(values, coordinates, axes.dimensions, "cost")
    if axes.grid_mapping in coordinates:
        array.rio.write_grid_mapping(axes.grid_mapping, inplace=True)
    array.rio.set_spatial_dims(*axes.dimensions[::-1], inplace=True)
    if placement.crs and not _has_crs(array, placement.crs):
        array.rio.write_crs(placement.crs, inplace=True)
    if axes.coordinates is None or lies_at(array, placement):
        array.rio.write_transform(geo.rasterio().Affine(*placement.transform), inplace=True)
    return array.rio.write_nodata(np.nan, inplace=True)


def lies_at(array: Any, placement: Placement) -> bool:
    """Return whether a 2D array's first and last coordinates are in those cells of a placement."""
    (x, y), (height, width) = x_and_y(array), array.shape
    if x is None or y is None:
        return False
    ends = np.column_stack([axis.values.flat[[0, -1]] for axis in (x, y)]).astype(np.float64)
    return bool(placement.to_cells(ends, width).tolist() == [[0, 0], [width - 1, height - 1]])


def _coordinates(placement: Placement, dimensions: Any, shape: tuple[int, ...]) -> dict[Any, Any]:
    transform, (height, width) = geo.rasterio().Affine(*placement.transform), shape
    with warnings.catch_warnings():  # rioxarray still multiplies an Affine with *
        warnings.simplefilter("ignore", PendingDeprecationWarning)
        centres = geo.library("rioxarray.rioxarray").affine_to_coords(transform, width, height)
    if centres["x"].ndim == 2:  # a rotated raster, whose coordinates rioxarray names so
        return {f"{axis}c": (dimensions, at) for axis, at in centres.items()}
    return dict(zip(dimensions, (centres["y"], centres["x"]), strict=True))


def _has_crs(array: Any, crs: str) -> bool:
    try:
        own = crs_of(array)
    except WaygridError:  # the caller has given another in its place
        return False
    return own is not None and (own.to_wkt() == crs or reprojection.are_same(own, crs))
