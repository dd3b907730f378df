"""Reads the pages of one TIFF as the floors of a volume. The first page is z = 0.

Each page is priced as it would be by itself: as a picture, or as a raster of values.
"""

import re
import struct
from pathlib import Path
from typing import Any

import numpy as np

from .._inputs.costs import Costs
from ..errors import WaygridError
from ..grid3d import Grid3D
from . import geotiff, raster
from .band import Window
from .files import expecting
from .request import Request
from .sandbox import open_page
from .wording import unsettled

_PRICES = ("costs", "walls", "walkable", "spacing")
# How GDAL describes a page. It leaves out those that are marked as overviews or masks.
_PAGE = re.compile(r"Page (\d+) \((\d+)P x (\d+)L")
_SUBFILE_TYPE, _PLAIN_PAGE = 254, 2  # the tag that marks those, and its value for a page
# The lengths of the axes that the pages run along, as ImageJ, OME and tifffile write them.
_AXES = re.compile(r'(?:^(?:channels|slices|frames)=|\bSize[CZT]=")(\d{1,18})', re.MULTILINE)
_SHAPE = re.compile(r'"shape": \[((?:\d{1,18}, )+)\d+, \d+\]')
_IMAGES = re.compile(r"^images=(\d{1,18})", re.MULTILINE)


def _page_sizes(dataset: Any) -> dict[int, tuple[int, int]]:
    """Return the width and height of each page, by its place in the file from 0."""
    found = filter(None, map(_PAGE.match, dataset.tags(ns="SUBDATASETS").values()))
    pages = {int(page[1]) - 1: (int(page[2]), int(page[3])) for page in found}
    return dict(sorted(pages.items())) or {0: (dataset.width, dataset.height)}


def is_stack(request: Request, dataset: Any) -> bool:
    """Return whether a TIFF holds a volume. Pages that are smaller than the first are previews, and
    a GeoTIFF is its first page, as it is in a GIS."""
    (width, height), *others = _page_sizes(dataset).values()
    if dataset.transform.is_identity and any(w >= width or h >= height for w, h in others):
        return True
    if others:
        request.facts["Pages"] = f"{len(others) + 1:,}, of which the first is read"
    return False


def read(request: Request, dataset: Any, *, is_picture: bool) -> Grid3D:
    own = ("threshold", "brightness") if is_picture else ("nodata", "band")
    request.allow("stack of pictures" if is_picture else "stack", *_PRICES, *own)
    pages = _page_sizes(dataset)
    with expecting("stack of images", struct.error, OSError):
        offsets = _page_offsets(request.file)
    if len(pages) != len(offsets):
        raise WaygridError(f"only {len(pages):,} of its {len(offsets):,} pages can be read")
    _check_are_floors(pages, dataset.tags().get("TIFFTAG_IMAGEDESCRIPTION", ""))
    request.facts["Format"] = "stack of images"
    request.volume_size(dataset.width, dataset.height, len(pages))
    if not dataset.transform.is_identity and request.spacing is None:
        raise unsettled("a 3D map cannot keep its coordinates", "spacing DX,DY,DZ for its voxels")
    if not is_picture:
        return request.volume(_costs(request, dataset, offsets))
    from . import image  # which loads Pillow

    return request.volume(image.costs(request, list(pages)))


def _page_offsets(path: Path) -> list[int]:
    """Return where each page begins, by following their chain to its end.

    GDAL stops in silence at a page that is cut or damaged, and Pillow cannot open pages of float64.
    """
    with path.open("rb") as file:
        header = file.read(4)

        def unpack(form: str) -> tuple[int, ...]:
            form = ("<" if header.startswith(b"II") else ">") + form
            return struct.unpack(form, file.read(struct.calcsize(form)))

        is_big = b"+" in header
        length, word, entry_bytes = ("Q", "Q", 20) if is_big else ("H", "I", 12)
        file.seek(8 if is_big else 4)
        is_page: dict[int, bool] = {}
        while (offset := unpack(word)[0]) and offset not in is_page:
            file.seek(offset)
            entries, tag, _, _, value = unpack(f"{length}HH{word}I")  # tags are in order
            is_page[offset] = tag != _SUBFILE_TYPE or value in (0, _PLAIN_PAGE)
            file.seek(offset + struct.calcsize(f"<{length}") + entries * entry_bytes)
    return [offset for offset in is_page if is_page[offset]]


def _check_are_floors(pages: dict[int, tuple[int, int]], description: str) -> None:
    sizes = list(pages.values())
    if (images := _IMAGES.search(description)) and int(images[1]) != len(pages):
        raise WaygridError(f"it says that it has {images[1]} images, but has {len(pages)} as pages")
    if len(pages) == 1:
        raise WaygridError(
            "a 3D map has a page for each floor, and this TIFF has only one: its bands or colours "
            "are not floors"
        )
    for z, size in enumerate(sizes):
        if size != sizes[0]:
            raise WaygridError(
                "the page for z = {} is {} x {}, and the first is {} x {}: a stack has one size"
                .format(z, *size, *sizes[0])
            )  # fmt: skip
    shape = _SHAPE.search(description)
    lengths = shape[1].split(", ")[:-1] if shape else _AXES.findall(description)
    if lengths and len(pages) not in map(int, lengths):
        raise WaygridError(
            f"its {len(pages):,} pages are described as {' x '.join(lengths[:5])}, so they are not "
            "floors alone: save one whole channel, at one time, as a stack"
        )


def _costs(request: Request, dataset: Any, offsets: list[int]) -> Costs:
    """Price the pages together, as one page may be all walls, or have none."""
    first = geotiff.band_of(request, dataset)
    whole, layers = Window(0, 0, first.width, first.height), []
    for z, offset in enumerate(offsets):
        with open_page(request, dataset, offset) as page:
            band = geotiff.band_of(request, page)
            if (band.scale, band.offset) not in ((1, 0), (first.scale, first.offset)):
                raise WaygridError(f"the page for z = {z} has another scale than the first")
            layers.append(band.read(whole))
    stored, missing = map(np.stack, zip(*layers, strict=True))
    return raster.price(request, first, stored, missing)
