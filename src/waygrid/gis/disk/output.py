"""Writes a field's costs from its scratch file to a GeoTIFF or a NumPy file, and reads them back.

The files hold what `wg.export` writes for a field in memory.
"""

import errno
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from ..._geodesy import geo
from ..._inputs.costs import Costs
from ...formats.band import Window
from .budget import Budget, cut_up
from .scratch import ScratchArray
from .tiles import Tiling

_BLOCK = 256
_BLOCKS_AT_ONCE = 8
# With the predictor for floats, the fastest deflate packs costs as well as the default without.
_LAYOUT = {"tiled": True, "blockxsize": _BLOCK, "blockysize": _BLOCK}
_COMPRESSION = {"zlevel": 1, "predictor": 3, "num_threads": 4}


def write(
    costs: ScratchArray,
    tiling: Tiling,
    least: float,
    path: Path,
    budget: Budget,
    report: Callable[[float], object],
) -> tuple[int, float]:
    """Write the costs, of which none is below `least`, and return their number and the greatest.

    Raises OSError if that fails.
    """
    width, height, reached, dearest = tiling.width, tiling.height, 0, -np.inf
    if _is_numpy(path):
        windows, opening = budget.strips(width, height), _numpy_writer(path, width, height)
    else:
        nodata = geo.NODATA if least > geo.NODATA else np.nan  # no real cost may read as missing
        windows = cut_up(width, height, _BLOCK * _BLOCKS_AT_ONCE, _BLOCK)
        opening = _geotiff_writer(path, tiling, nodata, budget)
    with opening as put:
        for done, window in enumerate(windows, 1):
            values = costs.read(window)
            reached += int(np.count_nonzero(is_reached := values < np.inf))
            dearest = float(values.max(initial=dearest, where=is_reached))
            put(window, values)
            report(done / len(windows))
    return reached, dearest


def read(path: Path, window: Window) -> Costs:
    """Return a window of a result, with infinity where the field does not reach."""
    if _is_numpy(path):
        return np.array(np.load(path, mmap_mode="r")[window.slices])
    with geo.gdal_session() as rasterio, rasterio.open(path, driver="GTiff") as raster:
        costs: Costs = raster.read(1, window=window.ranges, masked=True).filled(np.inf)
    return costs


def _is_numpy(path: Path) -> bool:
    return path.suffix.lower() == ".npy"


@contextmanager
def _numpy_writer(path: Path, width: int, height: int) -> Iterator[Callable[..., object]]:
    with path.open("wb") as file:
        header = {"descr": np.dtype(float).str, "fortran_order": False, "shape": (height, width)}
        np.lib.format.write_array_header_1_0(file, header)
        yield lambda _window, values: file.write(values.data)


@contextmanager
def _geotiff_writer(
    path: Path, tiling: Tiling, nodata: float, budget: Budget
) -> Iterator[Callable[..., object]]:
    with geo.gdal_session(GDAL_CACHEMAX=budget.gdal_cache) as rasterio:
        shape = tiling.height, tiling.width
        profile = geo.geotiff_profile(shape, "float64", nodata, tiling.placement)
        try:
            with rasterio.open(path, "w", "GTiff", **profile, **_LAYOUT, **_COMPRESSION) as raster:
                yield lambda window, values: raster.write(
                    np.where(values < np.inf, values, nodata)[np.newaxis], window=window.ranges
                )
            with rasterio.open(path, driver="GTiff") as raster:
                is_whole = _has_every_block(raster, path.stat().st_size)
        except (rasterio.errors.RasterioError, rasterio._err.CPLE_BaseError):
            is_whole = False
    if not is_whole:
        raise OSError(errno.EIO, "GDAL could not write all of it, so the disk may be full")


def _has_every_block(raster: Any, file_size: int) -> bool:
    """GDAL only logs a write that fails as it closes a file, so the file has to be checked."""
    for (row, column), _ in raster.block_windows(1):
        offset, size = (
            int(raster.get_tag_item(f"BLOCK_{tag}_{column}_{row}", "TIFF", bidx=1) or 0)
            for tag in ("OFFSET", "SIZE")
        )
        if not (offset and size and offset + size <= file_size):
            return False
    return True
