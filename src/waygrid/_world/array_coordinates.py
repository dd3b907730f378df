"""Finds where an xarray `DataArray` lies: the transform that its coordinates give, and its CRS."""

import re
from typing import Any

import numpy as np

from .._geodesy import geo
from ..errors import WaygridError, quote
from .height_units import metres_in

HOW_TO_PLACE = "give placement=wg.Placement(...), or pass array.values to measure in cells"

# The words by which a coordinate's name, or one of its CF attributes, says which axis it is.
_LONGITUDE = {"lon", "long", "longitude", "degrees_east", "degree_east"}
_LATITUDE = {"lat", "latitude", "degrees_north", "degree_north"}
_X = _LONGITUDE | {"x", "xc", "easting", "projection_x_coordinate", "grid_longitude"}
_Y = _LATITUDE | {"y", "yc", "northing", "projection_y_coordinate", "grid_latitude"}

_CRS_TEXTS = ("spatial_ref", "crs_wkt")
_MAPPING_ATTRIBUTES = {*_CRS_TEXTS, "grid_mapping_name", "GeoTransform"}
_MAX_MISPLACEMENT = 0.01  # in cells: how far a coordinate may be from an evenly spaced one
_SAME_UNIT = 1e-5  # files say "ft" for both kinds of foot, which differ by less than this


def x_and_y(array: Any) -> tuple[Any, Any]:
    """Return the array's two horizontal coordinates. Either may be None."""
    return _coordinate(array, _X), _coordinate(array, _Y)


def other_dimensions(array: Any) -> list[Any]:
    """Return the dimensions that are not the map's, such as that of a raster's bands."""
    own = {name for axis in x_and_y(array) if axis is not None for name in axis.dims}
    own = own if len(own) == 2 else set(array.dims[-2:])
    return [name for name in array.dims if name not in own]


def transform_and_crs(array: Any) -> tuple[tuple[float, ...] | None, Any]:
    """Return the affine transform and the CRS of a 2D array. Either may be None.

    The transform is in the CRS's unit or, if there is no CRS and the coordinates name one, metres.
    """
    (x, y), crs, name = x_and_y(array), crs_of(array), grid_mapping_of(array)
    mapping = array.coords[name].attrs if name in array.coords else {}
    if x is None or y is None:
        if crs or mapping or "transform" in array.attrs:
            raise WaygridError(
                f"the array has no x and y coordinates to place it by: {HOW_TO_PLACE}"
            )
        return None, None
    is_lonlat = bool(_labels(x) & _LONGITUDE and _labels(y) & _LATITUDE)
    if not crs and is_lonlat:
        crs = "EPSG:4326"
    if not crs and name is not None and "GeoTransform" not in mapping:
        raise WaygridError(
            f"the array's grid mapping {quote(name)} is missing or gives no CRS: open it with "
            f'decode_coords="all", use array.rio.write_crs, or {HOW_TO_PLACE}'
        )
    units = [_unit_of(axis, crs) for axis in (x, y)]
    if not crs and units == [1, 1] and all(np.array_equal(a, np.arange(a.size)) for a in (x, y)):
        return None, None  # these coordinates only count the cells
    if x.dims == array.dims[:1] and y.dims == array.dims[1:]:
        raise WaygridError(
            f"a map is indexed [y, x], and this array's axes are {array.dims}: pass array.T"
        )
    stored = [float(term) for term in str(mapping.get("GeoTransform", "")).split()]
    if 1 in array.shape and len(stored) != 6:
        raise WaygridError(f"one row or column does not show the size of a cell: {HOW_TO_PLACE}")
    is_in_degrees = bool(crs) and geo.read_crs(crs).units == "degrees"
    across = _terms(array, x, stored[:3], is_longitude=is_in_degrees)
    down = _terms(array, y, stored[3:], is_longitude=False)
    return (*(term * units[0] for term in across), *(term * units[1] for term in down)), crs


def grid_mapping_of(array: Any) -> Any:
    """Return the name of the coordinate that should describe the array's CRS, or None."""
    named = array.encoding.get("grid_mapping", array.attrs.get("grid_mapping"))
    if named is not None:
        # CF's longer form says which coordinates each is for: "crs: x y wgs84: lon lat".
        x_name = str(getattr(x_and_y(array)[0], "name", ""))
        pairs = re.findall(r"(\S+):((?:\s+[^\s:]+(?!\S))*)", str(named))
        return next((name for name, axes in pairs if x_name in axes.split()), named)
    # Many of xarray's operations lose the name, and keep the coordinate.
    found = [name for name, at in array.coords.items() if _MAPPING_ATTRIBUTES & at.attrs.keys()]
    if len(found) > 1 and "spatial_ref" not in found:
        raise WaygridError(
            f"the array has the grid mappings {quote(found)}, and does not say which is its own: "
            "use array.rio.write_grid_mapping"
        )
    return "spatial_ref" if "spatial_ref" in found else next(iter(found), None)


def crs_of(array: Any) -> Any:
    """Return the CRS that rioxarray finds in the array's attributes, or None."""
    name = grid_mapping_of(array)
    mapping = array.coords[name].attrs if name in array.coords else {}
    texts = [mapping[key] for key in _CRS_TEXTS if key in mapping]
    if not texts and "grid_mapping_name" not in mapping and not array.attrs.get("crs"):
        return None
    for text in texts or filter(None, [array.attrs.get("crs")]):
        geo.read_crs(text)  # which refuses a path or a URL, where rioxarray would open it
    geo.library("rioxarray")  # which gives every array its `rio`
    try:
        return array.copy(deep=False).rio.write_grid_mapping(name or "crs", inplace=True).rio.crs
    except ValueError as error:
        raise WaygridError(
            f"the array's grid mapping {quote(name)} is not valid: {error}"
        ) from None


def _labels(coordinate: Any) -> set[str]:
    attributes = (coordinate.attrs.get(name) for name in ("standard_name", "axis", "units"))
    return {str(label).lower() for label in (coordinate.name, *attributes)}


def _coordinate(array: Any, words: set[str]) -> Any:
    """Return the numeric coordinate that one of the words names, or None.

    For choice it is a dimension's own, and then 1D, as an array may also list each longitude.
    """
    found = [
        coordinate
        for coordinate in array.coords.values()
        if coordinate.ndim and coordinate.dtype.kind in "iuf" and _labels(coordinate) & words
    ]
    return min(found, key=lambda at: (at.name not in array.dims, at.ndim), default=None)


def _unit_of(coordinate: Any, crs: Any) -> float:
    """Return the size of a coordinate's unit in the CRS's or, without a CRS, in metres."""
    name = str(coordinate.attrs.get("units", ""))
    metres, is_angle = metres_in(name), name.lower().startswith("rad")
    if not crs or not (metres or is_angle):
        return metres or 1.0
    described = geo.read_crs(crs)
    if metres and described.surface != "ellipsoid":
        if abs(metres / described.unit_size - 1) < _SAME_UNIT:
            return 1.0
        if metres != 1:  # "metre" may be left over from another CRS, so it is not acted on
            return metres / described.unit_size
    elif name.lower().startswith(described.units.lower()):
        return 1.0
    raise WaygridError(
        f"the array's coordinate {quote(coordinate.name)} is in {quote(name)}, and its CRS is in "
        f'{described.units}: convert it, or correct its attrs["units"]'
    )


def _terms(
    array: Any, coordinate: Any, stored: list[float], *, is_longitude: bool
) -> tuple[float, float, float]:
    """Return the three terms of the transform that puts each cell's centre at one coordinate.

    `stored` is that half of the `GeoTransform`, which is exact but goes stale in a slice.
    """
    height, width = array.shape
    # A 1D coordinate becomes a single row or column, and a rotated raster's is 2D already.
    centres = coordinate.variable.set_dims(array.dims).values.astype(np.float64)
    if is_longitude and (abs(np.diff(centres)) > 180).any():
        centres = np.unwrap(centres, period=360)
    rows, columns = np.indices(centres.shape, sparse=True)
    first = centres[0, 0]
    across = (centres[0, -1] - first) / (width - 1) if width > 1 else stored[1]
    down = (centres[-1, 0] - first) / (height - 1) if height > 1 else stored[2]
    rounding = 2 * np.spacing(np.abs(coordinate.values).max())  # float32 is common here
    misplaced = np.abs(first + across * columns + down * rows - centres).max()
    if not misplaced <= _MAX_MISPLACEMENT * np.hypot(across, down) + rounding:
        raise WaygridError(
            f"the array's coordinate {quote(coordinate.name)} is not evenly spaced: "
            f"resample it, or {HOW_TO_PLACE}"
        )
    if len(stored) == 3:
        corner, a, b = stored
        drift = (a - across) * (width - 1), (b - down) * (height - 1), corner + (a + b) / 2 - first
        if np.abs(drift).max() <= 2 * rounding:
            return a, b, corner
    return across, down, first - (across + down) / 2
