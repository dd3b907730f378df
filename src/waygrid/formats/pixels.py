"""Decodes images, for the readers of pictures and of ROS maps."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, UnidentifiedImageError

from ..errors import WaygridError
from .files import expecting
from .request import Request

# Pillow hands some other formats to outside programs.
_FORMATS = ("PNG", "PPM", "JPEG", "BMP", "GIF", "WEBP", "TIFF", "TGA")


def decode(path: Path, request: Request) -> Image.Image:
    with expecting("image", OSError, SyntaxError, EOFError), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of large sizes, which are checked here, and odd tags
        try:
            with path.open("rb") as file:
                image = Image.open(file, formats=_FORMATS)
                request.size(*image.size)
                image.load()
                image.getexif()  # while the file is open
        except UnidentifiedImageError:
            raise WaygridError(f"not an image in any of {', '.join(_FORMATS)}") from None
        except Image.DecompressionBombError as error:
            raise WaygridError(f"the image is too large: {error}") from None
    if image.mode == "F":
        raise WaygridError("its pixels are floating-point numbers, which have no brightness")
    return image


def is_deep(image: Image.Image) -> bool:
    """Whether it is 16-bit grey, which Pillow's conversions would clip."""
    return image.mode.startswith("I")


def greys(image: Image.Image) -> tuple[NDArray[Any], int]:
    """Each pixel's brightness, and that of white."""
    if is_deep(image):
        return np.asarray(image).clip(0, 65535), 65535
    if image.mode == "P" and image.has_transparency_data:
        image = image.convert("RGBA")
    return np.asarray(image if image.mode == "L" else image.convert("L")), 255


def opacities(image: Image.Image) -> NDArray[np.uint8] | None:
    """From 0 to 255, or None if every pixel is opaque."""
    if not image.has_transparency_data:
        return None
    if is_deep(image):
        alpha = (np.asarray(image) != image.info["transparency"]) * np.uint8(255)
    else:
        alpha = np.asarray((image if "A" in image.mode else image.convert("RGBA")).getchannel("A"))
    return None if alpha.min() == 255 else alpha
