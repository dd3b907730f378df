"""Reads GeoTIFF rasters with rasterio, and hands a TIFF that is a picture to the image reader."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from .._inputs.costs import WALL, Costs
from ..errors import WaygridError
from ..grid import Grid
from . import elevation, raster
from .band import Band, window_for
from .dataset import band_number, band_of, transform_of
from .request import Request
from .sandbox import Sandbox, using_gdal
from .values import Mask

_PICTURE_OPTIONS = ("costs", "walls", "walkable", "threshold", "brightness", "crs")


def read(request: Request) -> Grid:
    """Open one band of a GeoTIFF as a grid."""
    by_brightness = request.threshold is not None or request.brightness is not None
    with _opened(request, request.file, "it") as dataset:
        is_bilevel = dataset.tags(1, ns="IMAGE_STRUCTURE").get("NBITS") == "1"
        is_coloured = any(kind.name == "red" for kind in dataset.colorinterp)
        looks_like_picture = request.band is None and (is_coloured or is_bilevel)
        if transform_of(request, dataset) is None and (by_brightness or looks_like_picture):
            if request.crs is not None and str(request.crs).lower() != "none":
                raise WaygridError("it has no coordinates for a CRS to apply to")
            request.facts["Format"] = "image"
            request.allow("picture", *_PICTURE_OPTIONS)
            return request.grid(_picture_costs(request, dataset))
        if by_brightness:
            return _placed_picture(request, dataset)
        return elevation.read_heights_or_costs(
            request, band_of(request, dataset, band_number(request, dataset))
        )


@contextmanager
def open_band(request: Request) -> Iterator[Band]:
    """Open the band that the request asks for, without reading any of its cells."""
    with _opened(request, request.file, "it") as dataset:
        yield band_of(request, dataset, band_number(request, dataset))


def read_mask(request: Request, path: Path, shape: tuple[int, ...]) -> Mask:
    """Return which cells a `.msk` file hides. GDAL writes it as a TIFF, whatever the raster is."""
    with _opened(request, path, path.name) as dataset:
        if dataset.shape != shape:
            raise WaygridError(f"{path.name} is not the same size as the raster")
        hidden: Mask = dataset.read(1) == 0
    return hidden


@contextmanager
def _opened(request: Request, file: Path, subject: str) -> Iterator[Any]:
    with (
        using_gdal("GeoTIFF"),
        Sandbox(request) as sandbox,
        sandbox.open_tiff(file, "map", subject) as dataset,
    ):
        yield dataset


def _placed_picture(request: Request, dataset: Any) -> Grid:
    request.allow("picture", *_PICTURE_OPTIONS, "bounds", "barriers")
    costs = _picture_costs(request, dataset)
    if costs.shape != dataset.shape:
        raise WaygridError("its orientation tag turns it away from its coordinates")
    costs[dataset.dataset_mask() == 0] = WALL
    band = band_of(request, dataset, 1)
    window = window_for(request, band)
    costs = np.hstack([costs[part.slices] for part in band.parts_of(window)])
    return raster.grid(request, band, window, costs)


def _picture_costs(request: Request, dataset: Any) -> Costs:
    from . import image  # which loads Pillow

    request.size(dataset.width, dataset.height)
    return image.costs(request)
