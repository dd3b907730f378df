"""Reads the rasters that a program already holds: an xarray `DataArray` or a rasterio dataset."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numpy.typing import NDArray

from .._world import array_values
from .._world.array_coordinates import transform_and_crs
from .._world.array_values import one_layer
from .._world.axes import Axes
from ..errors import WaygridError, quote
from . import vrt
from .band import Band, Window
from .geotiff import checked_band
from .request import Request
from .sandbox import using_gdal
from .values import Mask
from .wording import listing, unsettled


@contextmanager
def open_in_memory(source: Any, request: Request) -> Iterator[Band]:
    """Give the band that the request asks for. A dataset is left open, as it is the caller's."""
    if hasattr(source, "data_vars"):
        raise WaygridError(f"give one variable of the Dataset: {listing(source.data_vars)}")
    if hasattr(source, "coords"):
        yield _array_band(_one_layer(source, request))
    elif source.closed:
        raise WaygridError("the rasterio dataset is closed: load it inside its with block")
    else:
        with using_gdal("raster"), vrt.band_with_holes(request, source) as band:
            yield band


def _one_layer(array: Any, request: Request) -> Any:
    def choose(dimension: Any, count: int) -> int:
        if request.band is None:
            raise unsettled(f"it has {count} layers along {quote(dimension)}", "band N, from 1 up")
        return checked_band(request, count) - 1

    layer = one_layer(array, choose)
    if layer.ndim != 2:
        raise WaygridError(f"a map's axes are y and x, and this array's are {quote(array.dims)}")
    if layer.size == array.size:
        checked_band(request, 1)
    return layer


def _array_band(array: Any) -> Band:
    def read_window(window: Window) -> tuple[NDArray[Any], Mask]:
        return array_values.stored_values(array[window.slices])  # computes only this part

    height, width = array.shape
    return Band(
        width,
        height,
        read_window,
        *transform_and_crs(array),
        *array_values.packing_of(array),
        unit=array.attrs.get("units"),
        positive=array.attrs.get("positive"),
        axes=lambda columns, rows: Axes.of(array[rows, columns]),
    )
