"""Reads the values of an xarray `DataArray` by the CF conventions, and by rioxarray's additions.

xarray moves an attribute to the array's `encoding` when it applies it, so those that remain are
still to do. The scale is left to the caller, as a file's is, because the option nodata and the keys
of a cost table are matched on either side of it.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._geodesy import geo
from .._inputs.packing import is_nodata, real_values
from ..errors import WaygridError, quote
from .array_coordinates import other_dimensions

_NODATA_ATTRIBUTES = ("_FillValue", "missing_value", "nodata", "nodatavals")
# rioxarray lists these for all the bands of a file. Each has this name when it is one band's.
_BY_BAND = {
    "scales": "scale_factor",
    "offsets": "add_offset",
    "units": "units",
    "nodatavals": "nodata",
}


def is_data_array(given: Any) -> bool:
    return hasattr(given, "coords") and hasattr(given, "dims") and hasattr(given, "dtype")


def one_layer(array: Any, choose: Callable[[Any, int], int] | None = None) -> Any:
    """Return a `DataArray` without the dimensions, such as that of bands, that are not the map's.

    Where one has several layers, `choose(dimension, count)` gives the index. Without it, the
    array comes back with that dimension.
    """
    for name in other_dimensions(array):
        if array.sizes[name] == 1:
            array = array.squeeze(name)
    others = other_dimensions(array)
    if choose is None or len(others) != 1:
        return array if others else _layer_of(array)
    return _layer_of(array, others[0], choose(others[0], array.sizes[others[0]]))


def packing_of(layer: Any) -> tuple[float, float]:
    """Return the scale and the offset that are still to be applied."""
    return _packing(layer.attrs) if _is_numeric(layer) else (1.0, 0.0)


def stored_values(layer: Any) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """Return the values before any scale and offset, and which of them are no data."""
    stored, missing = np.asarray(layer), np.zeros(layer.shape, np.bool_)
    if not _is_numeric(layer):
        return stored, missing
    stored = _apply_unsigned(stored, layer)
    for name in _NODATA_ATTRIBUTES:
        listed = [value for value in np.ravel(layer.attrs.get(name, ())) if value is not None]
        for nodata in _apply_unsigned(_numbers(listed, name), layer).tolist():
            missing |= is_nodata(stored, nodata)
    if {"valid_range", "valid_min", "valid_max"} & layer.attrs.keys():
        missing |= _is_invalid(stored, layer)
    return stored, missing


def decoded(layer: Any) -> NDArray[Any]:
    """Return the real values, masked where there is no data."""
    (stored, missing), packing = stored_values(layer), packing_of(layer)
    values = stored if packing == (1, 0) else real_values(stored, *packing)
    return np.ma.array(values, mask=missing) if missing.any() else values


def _layer_of(array: Any, dimension: Any = None, index: int = 0) -> Any:
    """Return one layer along a dimension, or else the array, with its own band's attributes."""
    layer = (array if dimension is None else array.isel({dimension: index})).copy(deep=False)
    for attributes in (layer.attrs, layer.encoding):
        for plural, singular in _BY_BAND.items():
            if np.ndim(attributes.get(plural)) != 1:
                continue
            listed = list(attributes.pop(plural))
            band = 0 if len(set(listed)) == 1 else _band_of(array, dimension, index, len(listed))
            if band is not None:
                attributes[singular] = listed[band]
            elif plural == "nodatavals":
                attributes[plural] = listed
            elif plural == "units":  # which is refused as a unit if the values are heights
                attributes[plural] = " or ".join(map(str, listed))
            elif attributes is layer.attrs:
                raise WaygridError(
                    f"the array has the {plural} {quote(listed)}, and no band coordinate to choose "
                    "one by: keep that coordinate, or open it with mask_and_scale=True"
                )
    return layer


def _is_numeric(layer: Any) -> bool:
    return layer.dtype.kind in "iuf"  # a comparison's result keeps attributes that are stale


def _band_of(array: Any, dimension: Any, index: int, count: int) -> int | None:
    """Return which of a file's bands a layer is, from 0. The array may hold only some of them."""
    numbers = array.coords.get("band" if "band" in array.coords else dimension)
    if numbers is not None and set(np.ravel(numbers).tolist()) <= set(range(1, count + 1)):
        return int(np.ravel(numbers)[index if numbers.ndim else 0]) - 1
    return index if array.sizes.get(dimension) == count else None


def _packing(attributes: Any) -> tuple[float, float]:
    scale = _numbers(attributes.get("scale_factor", 1), "scale_factor", 1)
    offset = _numbers(attributes.get("add_offset", 0), "add_offset", 1)
    return float(scale[0]), float(offset[0])


def _numbers(given: Any, name: str, count: int | None = None) -> NDArray[Any]:
    """Return an attribute as a 1D array. GDAL hands some on as text, such as "0, 10000"."""
    try:
        numbers = np.ravel(given.split(",") if isinstance(given, str) else given)
        if count in (None, len(numbers)):
            return numbers if numbers.dtype.kind in "iuf" else numbers.astype(np.float64)
    except (TypeError, ValueError):
        pass
    wanted = "two numbers" if count == 2 else "a number"
    raise WaygridError(f"the array's attribute {name} must be {wanted}, not {quote(given)}")


def _apply_unsigned(values: NDArray[Any], layer: Any) -> NDArray[Any]:
    """Have xarray apply `_Unsigned`, by which netCDF keeps unsigned integers in signed ones."""
    unsigned, packed = layer.attrs.get("_Unsigned"), _packed_type(layer)
    if unsigned is None or packed.kind not in "iu":
        return values
    xarray, is_number = geo.library("xarray"), np.isfinite(values)
    integers = np.where(is_number, values, 0).astype(np.int64).astype(packed)
    variable = "cell", integers.ravel(), {"_Unsigned": str(unsigned).lower()}
    read = np.reshape(xarray.decode_cf(xarray.Dataset({"v": variable}))["v"].values, values.shape)
    return read if is_number.all() else np.where(is_number, read, values)


def _packed_type(layer: Any) -> Any:
    """Return the type that the file stores. Masking has turned its integers into floats."""
    is_integer = layer.dtype.kind in "iu"
    return np.dtype(layer.dtype if is_integer else layer.encoding.get("dtype", layer.dtype))


def _is_invalid(stored: NDArray[Any], layer: Any) -> NDArray[np.bool_]:
    """Return which values are outside the valid range, which xarray never applies.

    Its ends are stored values, even after xarray has unpacked the array.
    """
    attributes = layer.attrs
    if "valid_range" in attributes:
        ends = np.split(_numbers(attributes["valid_range"], "valid_range", 2), 2)
    else:
        sides = ("valid_min", -np.inf), ("valid_max", np.inf)
        ends = [_numbers(attributes.get(name, default), name, 1) for name, default in sides]
    is_whole = _packed_type(layer).kind in "iu"
    margin = np.array([-0.5, 0.5]) * is_whole  # so that rounding cannot lose the ends
    applied, to_apply = _packing(layer.encoding), _packing(attributes)
    # Older files give real values, which shows in their type.
    if is_whole and any(end.dtype == np.float32 or end != np.floor(end) for end in ends):
        step = 0 if applied == to_apply == (1, 0) else abs(applied[0] * to_apply[0])
        limits = (np.concatenate(ends) + margin * step - to_apply[1]) / to_apply[0]
    else:
        if "_Unsigned" in layer.encoding:
            layer = layer.assign_attrs(_Unsigned=layer.encoding["_Unsigned"])
        limits = real_values(_apply_unsigned(np.concatenate(ends), layer) + margin, *applied)
    least, most = sorted(limits.tolist())
    is_invalid: NDArray[np.bool_] = (stored < least) | (stored > most)
    is_packed = any(end.dtype.kind in "iu" and end.itemsize < 8 for end in ends)
    if is_packed and not is_whole and is_invalid.any():  # arithmetic drops the array's `encoding`
        raise WaygridError(
            f"the array's valid range, {least:g} to {most:g}, is of packed integers, and its own "
            "values are not: remove that attribute, or give it as floats"
        )
    return is_invalid
