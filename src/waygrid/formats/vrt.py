"""Reads GDAL's virtual rasters: XML files that lay other rasters out as one mosaic.

A VRT can also make GDAL fetch URLs, read any file as raw cells, and run Python. So GDAL is never
shown the user's file. It gets a new one, built from a list of the elements that a mosaic needs,
whose sources are checked GeoTIFFs in the sandbox. A source is checked and linked only when a
window first needs it, so a mosaic of thousands of files opens at once.
"""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np
from defusedxml import ElementTree
from numpy.typing import NDArray

from .._geodesy import geo
from .._geodesy.reprojection import Box
from .._inputs.costs import check_size
from ..errors import WaygridError, quote
from .band import Band, Window
from .files import expecting, read_text
from .geotiff import band_number, band_of
from .numerals import number as as_number
from .request import Request
from .sandbox import Sandbox, using_gdal
from .values import Mask

_SOURCES = ("SimpleSource", "ComplexSource", "AveragedSource")
_RECTANGLE = "xOff yOff xSize ySize"
_PLAIN = (
    "GeoTransform MaskBand NoDataValue HideNoDataValue ColorInterp ColorTable Description UnitType "
    "Offset Scale SourceFilename SourceBand NODATA UseMaskBand ScaleOffset ScaleRatio LUT Exponent "
    "SrcMin SrcMax DstMin DstMax ColorTableComponent"
)
# The elements that are kept, each with the attributes that it keeps.
_KEPT = {
    "VRTDataset": "rasterXSize rasterYSize",
    "SRS": "dataAxisToSRSAxisMapping",
    "VRTRasterBand": "dataType band",
    "Entry": "c1 c2 c3 c4",
    "SrcRect": _RECTANGLE,
    "DstRect": _RECTANGLE,
    **dict.fromkeys(_SOURCES, "resampling"),
    **dict.fromkeys(_PLAIN.split(), ""),
}
# These change no cell's value. Any other element might, so it is refused and not dropped.
_DROPPED = {
    "Metadata",
    "Histograms",
    "CategoryNames",
    "GDALRasterAttributeTable",
    "Overview",
    "OverviewList",
    "SourceProperties",
}
_SPELLINGS = {tag.lower(): tag for tag in (*_KEPT, *_DROPPED)}  # GDAL ignores letter case

_MAX_DEPTH = 8  # of VRTs within VRTs
_MAX_PIECES = 200_000
_RESAMPLING_MARGIN = 4  # in cells: how far beyond a window a resampling kernel may look
_NO_BAND = 0
_HOLES = "holes-"  # begins the name of a VRT's twin: see `_put_nan_in_holes`


class _Piece(NamedTuple):
    """Where a GeoTIFF lies in a mosaic."""

    file: Path
    box: Box  # in the mosaic's cells
    band: int  # the mosaic's band that it fills; _NO_BAND if it only feeds a mask


@contextmanager
def open_band(request: Request) -> Iterator[Band]:
    with using_gdal("VRT") as rasterio, Sandbox(request) as sandbox, ExitStack() as stack:
        mosaic = _Mosaic(request, sandbox)
        name, pieces = mosaic.rewrite(request.file)
        if len({piece.file for piece in pieces}) == 1:  # GDAL may ask it for metadata at once
            mosaic.link(pieces[0].file)
        dataset = stack.enter_context(rasterio.open(sandbox.folder / name, driver="VRT"))
        number = band_number(request, dataset)
        band = band_of(request, dataset, number)
        if mosaic.may_have_holes:
            mosaic.write_twins()
            twin = rasterio.open(sandbox.folder / f"{_HOLES}{name}", driver="VRT")
            band = _holes_as_missing(band, stack.enter_context(twin), number)

        def read_window(window: Window) -> tuple[NDArray[Any], Mask]:
            # With no nodata value, GDAL gives 0 between the sources, which would be free.
            is_gap = np.ones((window.height, window.width), np.bool_)
            for piece in pieces:
                if _is_near(piece.box, window):
                    mosaic.link(piece.file)
                    if piece.band == number:
                        is_gap[_cells_within(piece.box, window)] = False
            stored, missing = band.read(window)
            return stored, missing | is_gap

        yield band._replace(read_part=read_window)


@contextmanager
def band_with_holes(request: Request, dataset: Any) -> Iterator[Band]:
    """Give a band of the caller's own dataset. In a VRT, what no source gives is nodata."""
    number = band_number(request, dataset)
    band = band_of(request, dataset, number)
    if dataset.driver != "VRT" or not (xml := dataset.tags(ns="xml:VRT")):
        yield band
        return
    root = ElementTree.fromstring(xml["xml:VRT"])
    own = root.findall("VRTRasterBand")[number - 1]
    if "subClass" in root.attrib or "subClass" in own.attrib or _has_nodata(own):
        yield band
        return
    _put_nan_in_holes(root, "")
    text, folder = tostring(root, "unicode"), Path(dataset.name).parent
    with geo.rasterio().open(text, ROOT_PATH=str(folder)) as twin:
        yield _holes_as_missing(band, twin, number)


def _holes_as_missing(band: Band, twin: Any, number: int) -> Band:
    def read_window(window: Window) -> tuple[NDArray[Any], Mask]:
        stored, missing = band.read(window)
        return stored, missing | np.isnan(twin.read(number, window=window.ranges))

    return band._replace(read_part=read_window)


class _Mosaic:
    """The files of one VRT and of those within it, under their names in the sandbox."""

    def __init__(self, request: Request, sandbox: Sandbox) -> None:
        self._request, self._sandbox = request, sandbox
        self._rewritten: dict[Path, tuple[str, list[_Piece]]] = {}
        self._stems: dict[Path, str] = {}
        self._linked: set[Path] = set()
        self.may_have_holes = False  # a source leaves out cells, and its band has no mark for them

    def rewrite(self, file: Path, depth: int = 0) -> tuple[str, list[_Piece]]:
        """Write a safe copy of a VRT. Return its name in the sandbox, and its GeoTIFFs."""
        if file in self._rewritten:
            return self._rewritten[file]
        if depth > _MAX_DEPTH:
            raise WaygridError(f"it refers to itself, or has VRTs over {_MAX_DEPTH} deep")
        with expecting("VRT", ElementTree.ParseError):
            root = _filtered(ElementTree.fromstring(read_text(file).strip()))
        if root.tag != "VRTDataset":
            raise WaygridError(f"{file.name} is not a virtual raster")
        whole = 0.0, 0.0, float(root.attrib["rasterXSize"]), float(root.attrib["rasterYSize"])
        bands = enumerate(root.findall("VRTRasterBand"), 1)
        band_of_source = {source: number for number, band in bands for source in band}
        pieces: list[_Piece] = []
        for source in root.iter():
            if source.tag in _SOURCES:
                band = band_of_source.get(source, _NO_BAND)
                pieces += self._redirect(source, file, whole, band, depth)
                if len(pieces) > _MAX_PIECES:
                    raise WaygridError(f"it has over {_MAX_PIECES:,} sources")
        name = f"{self._stem(file)}.vrt"
        (self._sandbox.folder / name).write_bytes(tostring(root, "utf-8"))
        self.may_have_holes |= any(map(_has_unmarked_holes, root.findall("VRTRasterBand")))
        self._rewritten[file] = name, pieces
        return name, pieces

    def write_twins(self) -> None:
        """Beside each safe copy, write one that has NaN in its holes."""
        folder = self._sandbox.folder
        for name, _ in self._rewritten.values():
            root = ElementTree.fromstring((folder / name).read_bytes())
            _put_nan_in_holes(root, _HOLES)
            (folder / f"{_HOLES}{name}").write_bytes(tostring(root, "utf-8"))

    def link(self, file: Path) -> None:
        """Put a GeoTIFF where the rewritten VRTs look for it."""
        if file not in self._linked:
            with self._sandbox.open_tiff(file, self._stem(file), f"its source {file.name}") as tiff:
                if self._request.companions is not None:  # it may be read whole, to be shrunk
                    check_size(tiff.width, tiff.height, self._request.max_side)
            self._linked.add(file)

    def _redirect(
        self, source: Element, vrt: Path, whole: Box, band: int, depth: int
    ) -> list[_Piece]:
        """Point a source at the sandbox, and return the GeoTIFFs that it brings in."""
        names = source.findall("SourceFilename")
        if len(names) != 1:
            raise WaygridError(f"a source must name one file, not {len(names)}")
        file = self._request.companion(names[0].text or "", vrt)
        names[0].set("relativeToVRT", "1")
        taken, placed = (_box(source.find(tag)) for tag in ("SrcRect", "DstRect"))
        if file.suffix.lower() != ".vrt":
            names[0].text = f"{self._stem(file)}.tif"
            return [_Piece(file, placed or whole, band)]
        names[0].text, inner = self.rewrite(file, depth + 1)
        inner_band = source.findtext("SourceBand", "1")
        return [
            _Piece(
                piece.file,
                _moved(piece.box, taken, placed) if taken and placed else piece.box,
                band if str(piece.band) == inner_band else _NO_BAND,
            )
            for piece in inner
        ]

    def _stem(self, file: Path) -> str:
        return self._stems.setdefault(file, str(len(self._stems)))


def _filtered(element: Element, parent: str = "") -> Element:
    """Return a copy that has only the elements and attributes which a mosaic needs."""
    tag = _SPELLINGS.get(element.tag.lower(), "")
    attributes = {name.lower(): value for name, value in element.attrib.items()}
    subclass = attributes.get("subclass", "VRTSourcedRasterBand")
    is_misplaced = tag == "SourceFilename" and parent not in _SOURCES
    if tag not in _KEPT or subclass != "VRTSourcedRasterBand" or is_misplaced:
        raise WaygridError(
            f"it uses {quote(attributes.get('subclass', element.tag))}, and only a VRT that is a "
            "mosaic of GeoTIFFs is read: convert it with gdal_translate"
        )
    kept = [name for name in _KEPT[tag].split() if name.lower() in attributes]
    copy = Element(tag, {name: attributes[name.lower()] for name in kept})
    copy.text = (element.text or "").strip()
    if tag == "SRS" and copy.text:  # GDAL would also take a path or a URL here
        geo.check_names_no_file(copy.text)
        copy.text = geo.read_crs(copy.text).wkt
    children = (child for child in element if _SPELLINGS.get(child.tag.lower()) not in _DROPPED)
    copy.extend([_filtered(child, tag) for child in children])
    return copy


def _has_nodata(band: Element) -> bool:
    return band.find("NoDataValue") is not None and band.findtext("HideNoDataValue", "0") == "0"


def _has_unmarked_holes(band: Element) -> bool:
    skips = band.findall("*/NODATA") + band.findall("*/UseMaskBand")
    return bool(skips) and not _has_nodata(band)


def _put_nan_in_holes(root: Element, inner_prefix: str) -> None:
    """Make a VRT into its twin, which has NaN wherever no source gives a cell a value.

    GDAL skips a source's NODATA, which leaves 0 in a band that has no nodata value of its own.
    `inner_prefix` begins the names of the twins of the VRTs within it, if they have any.
    """
    for band in root.findall("VRTRasterBand"):
        band.set("dataType", "Float64")
        if not _has_nodata(band):
            band[:] = [child for child in band if not child.tag.endswith("NoDataValue")]
            SubElement(band, "NoDataValue").text = "nan"
        for source in (child for child in band if child.tag in _SOURCES):
            name, nodata = source.findall("SourceFilename")[0], source.findtext("NODATA")
            if nodata is not None:
                source.tag = "ComplexSource"  # GDAL heeds NODATA in no other kind
            # A source that skips 0 skips an inner VRT's holes already.
            if str(name.text).endswith(".vrt") and as_number(nodata or "") != 0:
                name.text = f"{inner_prefix}{name.text}"


def _box(rectangle: Element | None) -> Box | None:
    if rectangle is None:
        return None
    x, y, width, height = (float(rectangle.attrib[name]) for name in _RECTANGLE.split())
    return x, y, x + width, y + height


def _moved(box: Box, taken: Box, placed: Box) -> Box:
    """Return where a box in a source's cells lies in the mosaic, cut to the part that is taken."""
    left, right = np.interp(box[::2], taken[::2], placed[::2])
    top, bottom = np.interp(box[1::2], taken[1::2], placed[1::2])
    return left, top, right, bottom


def _is_near(box: Box, window: Window) -> bool:
    x, y, width, height = window
    gap = max(box[0] - (x + width), x - box[2], box[1] - (y + height), y - box[3])
    return gap < _RESAMPLING_MARGIN


def _cells_within(box: Box, window: Window) -> tuple[slice, slice]:
    """Return the rows and columns of the window whose centres are in the box."""
    origins = window.x, window.y, window.x, window.y
    left, top, right, bottom = (
        max(math.ceil(edge - origin - 0.5), 0) for edge, origin in zip(box, origins, strict=True)
    )
    return slice(top, bottom), slice(left, right)
