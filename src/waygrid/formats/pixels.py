"""Decodes image files with Pillow, for the readers of pictures and of ROS maps.

Pillow stretches every image's values to 8 or 16 bits, and does not say whether the compression was
lossy. Matching a pixel with a cost table needs both facts, so they are noted here while decoding.
"""

import os
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFile, ImageOps, UnidentifiedImageError

from ..errors import WaygridError
from .files import expecting
from .request import Request

# Pillow hands some other formats to outside programs.
_FORMATS = ("PNG", "PPM", "JPEG", "BMP", "GIF", "WEBP", "TIFF", "TGA")

_PNG_WHITES = {"L;2": 3, "L;4": 15}  # by Pillow's name for the way that the pixels are packed
_RIFF_HEADER_BYTES, _CHUNK_HEADER_BYTES = 12, 8


class Picture(NamedTuple):
    """A decoded image, and how its file stored it."""

    image: Image.Image
    stored_white: int | None  # the file's own value for white, if Pillow has rescaled it
    is_lossy: bool


def decode(path: Path, request: Request, pages: Sequence[int] = ()) -> Picture:
    """Read an image, checking its size before it takes memory.

    `pages` of a TIFF, whose size has been checked, make one image: each is below the one before.
    """
    with expecting("image", OSError, SyntaxError, EOFError), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of large sizes, which are checked here, and odd tags
        try:
            with path.open("rb") as file:
                image = Image.open(file, formats=_FORMATS)
                if pages:
                    return _joined(image, file, pages)
                request.size(*image.size)
                stored_white = _stored_white(image)
                image.load()
                image.getexif()  # while the file is open
                is_lossy = _is_lossy(image, file)
        except UnidentifiedImageError:
            raise WaygridError(f"not an image in any of {', '.join(_FORMATS)}") from None
        except Image.DecompressionBombError as error:
            raise WaygridError(f"the image is too large: {error}") from None
    _check_has_brightness(image)
    return Picture(image, stored_white, is_lossy)


def _check_has_brightness(image: Image.Image) -> None:
    if image.mode == "F":
        raise WaygridError("its pixels are floating-point numbers, which have no brightness")


def _joined(image: Image.Image, file: BinaryIO, pages: Sequence[int]) -> Picture:
    joined, is_lossy, first = None, False, None
    for z, number in enumerate(pages):
        image.seek(number)
        _check_has_brightness(image)
        page = ImageOps.exif_transpose(image)
        if page.mode == "P":  # each page has its own palette
            page = page.convert("RGBA")
        if joined is None:
            joined, first = Image.new(page.mode, (page.width, page.height * len(pages))), page.size
        if (page.mode, page.size) != (joined.mode, first):
            raise WaygridError(
                f"the page for z = {z} has another kind of pixel than the first, or is turned"
            )
        joined.paste(page, (0, z * page.height))
        is_lossy |= _is_lossy(image, file)
    assert joined is not None
    return Picture(joined, None, is_lossy)


def _stored_white(image: ImageFile.ImageFile) -> int | None:
    """Read the file's white from the decoder's arguments, which loading the image discards."""
    packing = image.tile[0][3] if image.tile else None
    if image.format == "PNG":
        return _PNG_WHITES.get(str(packing))
    if image.format == "PPM" and isinstance(packing, tuple) and image.mode not in ("1", "F"):
        maxval = int(packing[-1])
        return None if maxval == (65535 if is_deep(image) else 255) else maxval
    return None


def _is_lossy(image: Image.Image, file: BinaryIO) -> bool:
    if image.format == "WEBP":  # the name of the chunk that holds the pixels tells which kind
        file.seek(_RIFF_HEADER_BYTES)
        while len(header := file.read(_CHUNK_HEADER_BYTES)) == _CHUNK_HEADER_BYTES:
            name, size = header[:4], int.from_bytes(header[4:], "little")
            if name in (b"VP8 ", b"VP8L"):
                return name == b"VP8 "
            # An animation's frame has 16 bytes of its own, then chunks. A chunk's length is even.
            file.seek(16 if name == b"ANMF" else size + size % 2, os.SEEK_CUR)
    # A phone's JPEG often has a second picture attached, and Pillow then calls it MPO.
    return image.format in ("JPEG", "MPO") or "jpeg" in str(image.info.get("compression"))


def is_deep(image: Image.Image) -> bool:
    """Return whether the image is 16-bit grey, which Pillow's conversions would clip."""
    return image.mode.startswith("I")


def greys(image: Image.Image) -> tuple[NDArray[Any], int]:
    """Return each pixel's grey level, and the level of white."""
    if is_deep(image):
        return np.asarray(image).clip(0, 65535), 65535
    if image.mode == "P" and image.has_transparency_data:
        image = image.convert("RGBA")
    return np.asarray(image if image.mode == "L" else image.convert("L")), 255


def opacities(image: Image.Image) -> NDArray[np.uint8] | None:
    """Return each pixel's alpha, from 0 to 255, or None if every pixel is opaque."""
    if not image.has_transparency_data:
        return None
    if is_deep(image):
        alpha = (np.asarray(image) != image.info["transparency"]) * np.uint8(255)
    else:
        alpha = np.asarray((image if "A" in image.mode else image.convert("RGBA")).getchannel("A"))
    return None if alpha.min() == 255 else alpha
