"""Opens GeoTIFFs with rasterio, and presents a band of any rasterio dataset as a `Band`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._inputs.packing import is_nodata
from .._inputs.scalars import whole
from ..errors import WaygridError, quote
from .band import Band, Window
from .request import Request
from .sandbox import Sandbox, using_gdal
from .values import Mask
from .wording import listing, unsettled


@contextmanager
def opened(request: Request, file: Path, subject: str = "it") -> Iterator[Any]:
    """Give a TIFF as a rasterio dataset. `subject` is what an error calls the file."""
    with (
        using_gdal("GeoTIFF"),
        Sandbox(request) as sandbox,
        sandbox.open_tiff(file, "map", subject) as dataset,
    ):
        yield dataset


@contextmanager
def open_band(request: Request) -> Iterator[Band]:
    with opened(request, request.file) as dataset:
        yield band_of(request, dataset)


def band_of(request: Request, dataset: Any, number: int | None = None) -> Band:
    """Return the band with this number, or else the request's. The dataset has to stay open."""
    number = number or band_number(request, dataset)

    def read(window: Window) -> tuple[NDArray[Any], Mask]:
        stored = dataset.read(number, window=window.ranges)
        return stored, _missing(dataset, number, window, stored)

    return Band(
        dataset.width,
        dataset.height,
        read,
        transform_of(request, dataset),
        dataset.crs,
        dataset.scales[number - 1],
        dataset.offsets[number - 1],
        holds_classes=_kinds(dataset)[number - 1] == "palette",
        unit=dataset.units[number - 1],
        positive=(dataset.tags() | dataset.tags(number)).get("positive"),
    )


def band_number(request: Request, dataset: Any) -> int:
    """Return the band to read, counting from 1."""
    kinds = _kinds(dataset)
    bands = [band for band, kind in enumerate(kinds, 1) if kind != "alpha"]
    names = listing(dataset.descriptions[band - 1] or kinds[band - 1] for band in bands)
    request.facts["Bands"] = f"{len(bands)} ({names})"
    if request.band is None:
        if len(bands) > 1:
            raise unsettled(f"it has {len(bands)} bands ({names})", "band N, from 1 up")
        return bands[0] if bands else 1
    return checked_band(request, dataset.count)


def checked_band(request: Request, count: int) -> int:
    """Return the option band, which counts from 1, and is 1 if it was not given."""
    band = 1 if request.band is None else whole(request.band)
    if band is None or not 1 <= band <= count:
        raise WaygridError(f"band must be from 1 to {count}, not {quote(request.band)}")
    return band


def transform_of(request: Request, dataset: Any) -> tuple[float, ...] | None:
    """Return the affine transform, or None. GDAL reports the identity where there is none."""
    if not dataset.transform.is_identity:
        return tuple(dataset.transform[:6])
    if (dataset.gcps[0] or dataset.rpcs) and request.crs is None:
        raise unsettled(
            "it is placed by control points, so its cells have no one size until gdalwarp is run",
            "crs none to measure in cells",
        )
    return None


def _missing(dataset: Any, band: int, window: Window, stored: NDArray[Any]) -> Mask:
    """Return the cells that have no data, by the mask, the nodata value or an alpha band.

    GDAL's own mask heeds only one of the three, and an alpha band only if it is of whole numbers.
    """
    missing = np.zeros(stored.shape, np.bool_)
    if [flag.name for flag in dataset.mask_flag_enums[band - 1]] != ["all_valid"]:
        missing |= dataset.read_masks(band, window=window.ranges) == 0
    if (nodata := dataset.nodatavals[band - 1]) is not None:
        missing |= is_nodata(stored, nodata)
    for other, kind in enumerate(_kinds(dataset), 1):
        if kind == "alpha" and other != band:
            missing |= ~(dataset.read(other, window=window.ranges) > 0)  # which takes in NaN
    return missing


def _kinds(dataset: Any) -> list[str]:
    """Return what each band is for, such as "gray", "red", "palette" or "alpha"."""
    return [kind.name for kind in dataset.colorinterp]
