"""A private folder that holds the only files which GDAL is shown.

GDAL picks a driver by a file's content, looks for sidecar files, and follows references to other
files and to URLs. So it never sees a user's folder. It sees links, under names of our choosing, to
files that have been checked and to those sidecars that can lead nowhere else. They are links and
not copies, so that a window of a huge raster is read without touching the rest.
"""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from .._geodesy import geo
from ..errors import WaygridError
from .files import expecting
from .request import Request

_TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_WORLD_FILE_SUFFIXES = ("tfw", "tifw", "tiffw", "wld")
_SPARE_BLOCK_CELLS = 1 << 24  # how much larger than what may be read one of a TIFF's tiles may be


@contextmanager
def using_gdal(kind: str) -> Iterator[Any]:
    """Give rasterio, and report GDAL's errors as those of a damaged file of this kind."""
    rasterio = geo.rasterio()
    faults = rasterio.errors.RasterioError, rasterio._err.CPLE_BaseError
    with expecting(kind, *faults), geo.gdal_session():
        yield rasterio


class Sandbox:
    """The folder, which exists for the length of a `with` block."""

    def __init__(self, request: Request) -> None:
        self._request = request

    def __enter__(self) -> Self:
        self._scratch = tempfile.TemporaryDirectory(prefix="waygrid-")
        self.folder = Path(self._scratch.name)
        return self

    def __exit__(self, *_: object) -> None:
        self._scratch.cleanup()

    def link(self, file: Path, alias: str) -> Path:
        """Show GDAL a file under another name, and return the path to give it."""
        link = self.folder / alias
        try:
            link.symlink_to(file.resolve())
        except OSError:  # Windows lets only some users make one
            shutil.copyfile(file, link)
        return link

    def link_sidecar(self, file: Path, alias: str, *names: str) -> Path | None:
        """Link the first of these optional files that is beside `file`, in any letter case."""
        if path := self._request.sidecar(*names, beside=file):
            self.link(path, alias)
        return path

    def open_tiff(self, file: Path, stem: str, subject: str) -> Any:
        """Check a TIFF, link it as `stem`.tif with its sidecars, and open it with rasterio.

        `subject` is what an error calls the file.
        """
        world_files = (f"{file.stem}.{suffix}" for suffix in _WORLD_FILE_SUFFIXES)
        self.link_sidecar(file, f"{stem}.tfw", *world_files)
        self.link_sidecar(file, f"{stem}.tif.aux.xml", f"{file.name}.aux.xml")
        if mask := self.link_sidecar(file, f"{stem}.tif.msk", f"{file.name}.msk"):
            # Unchecked, GDAL would open it with any driver, even VRT.
            self._open_checked(self.folder / f"{stem}.tif.msk", mask.name).close()
        return self._open_checked(self.link(file, f"{stem}.tif"), subject)

    def _open_checked(self, link: Path, subject: str) -> Any:
        with link.open("rb") as file:
            if file.read(4) not in _TIFF_SIGNATURES:
                raise WaygridError(f"{subject} is not a TIFF file")
        dataset = geo.rasterio().open(link, driver="GTiff")
        try:
            if dataset.get_tag_item("OVERVIEW_FILE", "OVERVIEWS") is not None:
                raise WaygridError(
                    f"{subject} names another file for its overviews, which is never followed"
                )
            _check_tiles(self._request, dataset)
        except BaseException:
            dataset.close()
            raise
        return dataset


@contextmanager
def open_page(request: Request, dataset: Any, offset: int) -> Iterator[Any]:
    """Open the page at a byte offset in a TIFF that `Sandbox.open_tiff` has opened."""
    with geo.rasterio().open(f"GTIFF_DIR:off:{offset}:{dataset.name}", driver="GTiff") as page:
        _check_tiles(request, page)
        yield page


def _check_tiles(request: Request, dataset: Any) -> None:
    """GDAL takes memory for a whole tile, however little of it is read."""
    rows, columns = dataset.block_shapes[0]
    most = min(dataset.width * dataset.height, request.max_side**2)
    if rows * columns > most + _SPARE_BLOCK_CELLS:
        request.size(dataset.width, dataset.height)
        raise WaygridError(f"its tiles of {columns} x {rows} cells are far larger than the raster")
