"""Reads a picture as a map, with a cell for each pixel.

There are three ways to turn pixels into costs: dark pixels are walls (the default), a cost table
prices each colour, or the cost follows the brightness.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageOps

from .._inputs.costs import WALL, Costs
from .._inputs.scalars import real
from ..errors import WaygridError, quote
from ..grid import Grid
from . import cost_table, pixels, values
from .legend import Legend
from .request import Request
from .wording import listing, unsettled

# A colour is held as one number, its code: 0xBBGGRR.
_CLEAR = 1 << 24  # the code of a transparent pixel, which no colour has
_GREY = 0x010101  # the code of a grey is its level times this
_HALF_OPAQUE = 128


def read(request: Request) -> Grid:
    return request.grid(costs(request))


def costs(request: Request, pages: Sequence[int] = ()) -> Costs:
    """Return the cost of each pixel as the options ask: `[y, x]`, or `[z, y, x]` for `pages`."""
    if sum(way is not None for way in (request.legend, request.threshold, request.brightness)) > 1:
        raise WaygridError("give only one of threshold, brightness and a table of colours")
    picture = pixels.decode(request.file, request, pages)
    image = picture.image
    ImageOps.exif_transpose(image, in_place=True)
    shape = (len(pages), -1, image.width) if pages else (-1, image.width)
    if request.legend is not None:
        return _by_colour(picture, request.legend, shape)
    greys, white = pixels.greys(image)
    if (alpha := pixels.opacities(image)) is not None:  # as it looks on white paper
        shade = (white - greys).astype(np.uint32 if white > 255 else np.uint16)
        greys = white - shade * alpha // 255
    greys, levels = greys.reshape(shape), np.arange(white + 1) / white
    if request.brightness is not None:
        ramped: Costs = _ramp(levels, request.brightness)[greys]
        return ramped
    threshold = _threshold(request, greys, white, alpha)
    return np.where(greys < int((levels < threshold).sum()), WALL, 1.0)


def _threshold(request: Request, greys: NDArray[Any], white: int, alpha: object) -> float:
    """Return the brightness below which a pixel is a wall: the option, or else mid grey."""
    if request.threshold is not None:
        threshold = real(request.threshold)
        if threshold is None or not 0 <= threshold <= 1:
            raise WaygridError(
                f"threshold must be from 0 (black) to 1 (white), not {quote(request.threshold)}"
            )
        return threshold
    darkest, lightest = int(greys.min()), int(greys.max())
    if alpha is not None and darkest > white / 2:
        raise unsettled(
            "no pixel is dark, but some are transparent",
            "walls transparent",
            "threshold 0.5 to walk on them",
        )
    if darkest < lightest and not darkest < white / 2 < lightest:
        raise unsettled(
            f"every pixel is {'dark' if lightest < white / 2 else 'light'} "
            f"(from {darkest} to {lightest} of {white}), so none stands out as a wall",
            f"threshold {(darkest + lightest) / 2 / white:.3g}",
            "walls COLOUR",
            "brightness BLACK,WHITE",
        )
    return 0.5


def _ramp(levels: Costs, ends: Any) -> Costs:
    """Return a cost for each brightness, running evenly from black's cost to white's.

    If one end is a wall, only that very level is a wall, and costs rise steeply towards it.
    """
    if not isinstance(ends, (tuple, list)) or len(ends) != 2:
        raise WaygridError(
            f"brightness must be the costs of black and of white, as in (10, 1), not {quote(ends)}"
        )
    black, white = cost_table.cost_of(ends[0], "black"), cost_table.cost_of(ends[1], "white")
    if WALL not in (black, white):
        return black + (white - black) * levels
    cost, share = (white, levels) if black == WALL else (black, levels[::-1])
    return np.divide(cost, share, out=np.full_like(share, WALL), where=share > 0)


def _by_colour(picture: pixels.Picture, legend: Legend, shape: tuple[int, ...]) -> Costs:
    """Price each colour that the image uses, then look up each pixel's."""
    image = picture.image
    alpha = pixels.opacities(image)
    colours = {_code(name): cost for name, cost in legend.names.items()}
    is_grey = image.mode == "L" or pixels.is_deep(image)
    is_indexed = is_grey or image.mode in ("1", "P")
    indices, palette, levels = _indexed(image) if is_indexed else _packed(image)

    if picture.stored_white is not None or image.mode == "1":
        in_use = np.unique(indices) if is_indexed else slice(None)
        levels = _stored_levels(picture, legend, levels, levels[in_use])
    if picture.stored_white is not None and not is_indexed and legend.rest is not None:
        _check_colours_are_in_use(legend, palette, picture.stored_white)
    prices = _nearest(palette, legend, colours) if picture.is_lossy else legend.listed(levels)
    for code, cost in colours.items():
        prices[palette == code] = cost
    if not is_indexed:  # only the pages of the colours in use take memory
        by_code = np.empty(_CLEAR)
        by_code[palette] = prices
    priced: Costs = (prices if is_indexed else by_code).take(indices)
    if alpha is not None:
        priced[alpha < _HALF_OPAQUE] = colours.get(_CLEAR, np.nan)

    def describe(unlisted: values.Mask) -> str:
        unlisted = unlisted.reshape(indices.shape)
        if alpha is not None and (unlisted & (alpha < _HALF_OPAQUE)).any():
            return "'transparent'"
        if is_grey:
            return f"the greys {values.distinct(levels[indices[unlisted]])}"
        return _names(np.unique(palette[indices[unlisted]] if is_indexed else indices[unlisted]))

    # In an image of colours, a number that matches no grey was likely meant as a palette index.
    has_numbers = bool(legend.numbers or legend.ranges)
    must_match = not (is_grey or image.mode == "1") if has_numbers else bool(colours)
    if must_match and np.isnan(priced).all():
        hint = " (a number is a grey level)" if has_numbers else ""
        raise WaygridError(
            f"no pixel has a listed colour{hint}: they have {describe(np.isnan(priced))}"
        )
    return legend.complete(priced.reshape(shape), describe)


def _stored_levels(
    picture: pixels.Picture, legend: Legend, levels: NDArray[Any], in_use: NDArray[Any]
) -> NDArray[Any]:
    """Undo Pillow's rescaling of the grey levels, and refuse a key that misses because of it.

    Formats disagree on whether a bit of 1 is black or white, so one-bit images keep 0 and 255.
    """
    white = 65535 if pixels.is_deep(picture.image) else 255
    stored_white = picture.stored_white or white
    stored = np.rint(levels * (stored_white / white))
    # A key above the file's white can only mean the level that an image editor shows.
    as_shown = [key for key in legend.numbers if key > stored_white]
    stored = np.where(np.isin(levels, as_shown), levels, stored)
    present = set(np.rint(in_use * (stored_white / white)).tolist())
    shown = set(in_use.tolist())

    found = present | shown.intersection(as_shown)
    if picture.stored_white is None:
        suspects = [key for key in legend.numbers if key not in (0, white)]
    else:
        none_found = found.isdisjoint(legend.numbers)
        suspects = [
            key
            for key in legend.numbers
            if key not in found and (none_found or key > stored_white or key in shown)
        ]
        suspects += [most for _, most in legend.ranges if most > stored_white]
    if suspects:
        raise WaygridError(
            f"no pixel has the grey {suspects[0]:g}: in this file black is 0 and white is "
            f"{stored_white}, and the greys are {listing(sorted(filter(np.isfinite, present)))}"
        )
    return stored


def _check_colours_are_in_use(legend: Legend, palette: NDArray[Any], stored_white: int) -> None:
    for name in legend.names:
        if _code(name) not in palette:
            raise WaygridError(
                f"no pixel has the colour {quote(name)}: with the file's values of 0 to "
                f"{stored_white} stretched to 0 to 255, they have {_names(palette)}"
            )


def _names(codes: NDArray[Any]) -> str:
    return listing(f"#{int(code).to_bytes(3, 'little').hex()}" for code in codes)


def _indexed(image: Image.Image) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """Return each pixel's index into a palette, and the palette's codes and grey levels."""
    if image.mode == "P":
        rgb = np.zeros(768, np.int64)
        entries = image.getpalette() or []
        rgb[: len(entries)] = entries
        palette = rgb.reshape(256, 3) @ [1, 1 << 8, 1 << 16]
        return np.asarray(image), palette, _levels(palette)
    greys, white = pixels.greys(image)
    levels = np.arange(white + 1)
    return greys, np.rint(levels * 255 / white).astype(np.int64) * _GREY, levels


def _packed(image: Image.Image) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """Return each pixel's code, the codes that are in use, and their grey levels."""
    rgb = image if image.mode == "RGB" else image.convert("RGB")
    words = np.frombuffer(rgb.tobytes("raw", "RGBX"), "<u4").reshape(image.height, image.width)
    codes = words & np.intp(_CLEAR - 1)
    seen = np.zeros(_CLEAR, np.bool_)
    seen[codes] = True
    palette = np.flatnonzero(seen)
    return codes, palette, _levels(palette)


def _levels(palette: NDArray[Any]) -> NDArray[np.float64]:
    """Return the level of each colour that is a grey, and NaN for the others."""
    return np.where(palette % _GREY == 0, palette & 255, np.nan)


def _nearest(palette: NDArray[Any], legend: Legend, colours: dict[int, float]) -> Costs:
    """Price each colour as the nearest listed one, because lossy compression smears colours."""
    if legend.rest is not None or legend.ranges:
        raise unsettled(
            "its compression is lossy, so its colours are not exact",
            "costs with a cost for each main colour",
        )
    listed = {int(grey) * _GREY: cost for grey, cost in legend.numbers.items()} | colours
    prices, least = np.full(len(palette), np.nan), np.full(len(palette), np.inf)
    for code, cost in listed.items():
        gap = sum(((palette >> bit & 255) - (code >> bit & 255)) ** 2 for bit in (0, 8, 16))
        if code != _CLEAR:
            prices[gap < least], least = cost, np.minimum(least, gap)
    return prices


def _code(name: str) -> int:
    if name == "transparent":
        return _CLEAR
    try:
        return int.from_bytes(bytes(ImageColor.getrgb(name)[:3]), "little")
    except ValueError:
        raise WaygridError(
            f"{quote(name)} is not a colour: give one like #ff8800, red or transparent"
        ) from None
