"""GeoTIFF rasters, through rasterio."""

import uuid
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from .. import geo
from ..errors import WaygridError, quote
from ..grid import Grid
from ..scalars import whole
from . import raster, values
from .files import expecting
from .request import Request
from .wording import listing, unsettled

_TIFF = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_ALONE = {"GDAL_DISABLE_READDIR_ON_OPEN": "EMPTY_DIR", "GDAL_PAM_ENABLED": "NO"}
_SPARE_BLOCK_CELLS = 1 << 24


def read(request: Request) -> Grid:
    if request.threshold is not None or request.brightness is not None:
        return _as_picture(request)
    _check_is_tiff(request.file, "it")
    rasterio = geo.rasterio()
    faults = rasterio.errors.RasterioError, rasterio._err.CPLE_BaseError
    with expecting("GeoTIFF", *faults), _opened(request, rasterio) as dataset:
        transform = None if dataset.transform.is_identity else dataset.transform[:6]
        kinds = [kind.name for kind in dataset.colorinterp]
        is_bilevel = dataset.tags(1, ns="IMAGE_STRUCTURE").get("NBITS") == "1"
        if transform is None and request.band is None and ("red" in kinds or is_bilevel):
            return _as_picture(request)
        band = _band(request, dataset, kinds)
        cells = dataset.read(band)
        is_whole = [flag.name for flag in dataset.mask_flag_enums[band - 1]] == ["all_valid"]
        missing = None if is_whole else dataset.read_masks(band) == 0
        scale, offset, crs = dataset.scales[band - 1], dataset.offsets[band - 1], dataset.crs

    if kinds[band - 1] == "palette" and request.legend is None:
        classes = values.distinct(cells if missing is None else cells[~missing])
        raise unsettled(f"it holds the classes {classes}, not costs", "costs", "walls")
    if (scale, offset) != (1, 0):
        cells = cells * np.float64(scale) + offset
    return raster.grid(request, values.price_numbers(request, cells, missing), transform, crs)


@contextmanager
def _opened(request: Request, rasterio: Any) -> Iterator[Any]:
    """The raster, in a folder in memory with just those of its sidecars that lead nowhere else."""
    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings())
        warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
        with rasterio.Env(**_ALONE), rasterio.open(request.file.resolve(), driver="GTiff") as probe:
            _check_size(request, probe)

        stack.enter_context(rasterio.Env())
        name, stem, folder = request.file.name, request.file.stem, uuid.uuid4().hex
        files = {
            "map.tfw": request.sidecar(
                *(f"{stem}.{end}" for end in ("tfw", "tifw", "tiffw", "wld"))
            ),
            "map.tif.aux.xml": request.sidecar(f"{name}.aux.xml"),
            "map.tif.msk": request.sidecar(f"{name}.msk"),
            "map.tif": request.file,
        }
        if mask := files["map.tif.msk"]:  # GDAL would open it with any driver, even VRT
            _check_is_tiff(mask, mask.name)
        for alias, path in files.items():
            if path is not None:
                copy = rasterio.MemoryFile(path.read_bytes(), dirname=folder, filename=alias)
                stack.enter_context(copy)
        dataset = stack.enter_context(rasterio.open(copy.name, driver="GTiff"))
        if dataset.tags(ns="OVERVIEWS"):
            raise WaygridError("it names another file for its overviews, which is never followed")
        yield dataset


def _check_is_tiff(path: Path, subject: str) -> None:
    with path.open("rb") as file:
        if file.read(4) not in _TIFF:
            raise WaygridError(f"{subject} is not a TIFF file")


def _check_size(request: Request, dataset: Any) -> None:
    width, height = request.size(dataset.width, dataset.height)
    rows, columns = dataset.block_shapes[0]
    if rows * columns > width * height + _SPARE_BLOCK_CELLS:
        raise WaygridError(f"its tiles of {columns} x {rows} cells are far larger than the raster")


def _band(request: Request, dataset: Any, kinds: list[str]) -> int:
    bands = [band for band, kind in enumerate(kinds, 1) if kind != "alpha"]
    names = listing(dataset.descriptions[band - 1] or kinds[band - 1] for band in bands)
    request.facts["Bands"] = f"{len(bands)} ({names})"
    if request.band is None:
        if len(bands) > 1:
            raise unsettled(f"it has {len(bands)} bands ({names})", "band N, from 1 up")
        return 1
    band = whole(request.band)
    if band is None or not 1 <= band <= dataset.count:
        raise WaygridError(f"band must be from 1 to {dataset.count}, not {quote(request.band)}")
    return band


def _as_picture(request: Request) -> Grid:
    from . import image

    request.facts["Format"] = "image"
    request.allow("picture", "costs", "walls", "walkable", "threshold", "brightness")
    return image.read(request)
