"""Pictures of maps: dark is a wall, or colours are priced, or brightness is cost."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageOps

from ..costs import WALL, Costs
from ..errors import WaygridError, quote
from ..grid import Grid
from ..scalars import real
from . import cost_table, pixels, values
from .legend import Legend
from .request import Request
from .wording import listing, unsettled

_CLEAR = 1 << 24  # the code of a transparent pixel; the others' is 0xBBGGRR


def read(request: Request) -> Grid:
    if sum(way is not None for way in (request.legend, request.threshold, request.brightness)) > 1:
        raise WaygridError("give only one of threshold, brightness and a table of colours")
    image = pixels.decode(request.file, request)
    ImageOps.exif_transpose(image, in_place=True)
    if request.legend is not None:
        return request.grid(_by_colour(image, request.legend))
    greys, white = pixels.greys(image)
    if (alpha := pixels.opacities(image)) is not None:  # as it looks on white paper
        shade = (white - greys).astype(np.uint32 if white > 255 else np.uint16)
        greys = white - shade * alpha // 255
    levels = np.arange(white + 1) / white
    if request.brightness is not None:
        return request.grid(_ramp(levels, request.brightness)[greys])
    threshold = _threshold(request, greys, white, alpha)
    return request.grid(np.where(greys < int((levels < threshold).sum()), WALL, 1.0))


def _threshold(request: Request, greys: NDArray[Any], white: int, alpha: object) -> float:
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
    """Costs that run evenly from black's to white's. An end that is a wall is so alone."""
    if not isinstance(ends, (tuple, list)) or len(ends) != 2:
        raise WaygridError(
            f"brightness must be the costs of black and of white, as in (10, 1), not {quote(ends)}"
        )
    black, white = cost_table.cost_of(ends[0], "black"), cost_table.cost_of(ends[1], "white")
    if WALL not in (black, white):
        return black + (white - black) * levels
    cost, share = (white, levels) if black == WALL else (black, levels[::-1])
    return np.divide(cost, share, out=np.full_like(share, WALL), where=share > 0)


def _by_colour(image: Image.Image, legend: Legend) -> Costs:
    alpha = pixels.opacities(image)
    colours = {_code(name): cost for name, cost in legend.names.items()}
    is_indexed = image.mode in ("1", "L", "P") or pixels.is_deep(image)
    indices, palette, levels = _indexed(image) if is_indexed else _packed(image)

    prices = legend.listed(levels)
    if image.format == "JPEG":
        prices = _nearest(palette, legend, colours)
    for code, cost in colours.items():
        prices[palette == code] = cost
    if not is_indexed:  # only the pages of the colours in use take memory
        by_code = np.empty(_CLEAR)
        by_code[palette] = prices
    costs: Costs = (prices if is_indexed else by_code).take(indices)
    if alpha is not None:
        costs[alpha < 128] = colours.get(_CLEAR, np.nan)

    def describe(unlisted: values.Mask) -> str:
        if alpha is not None and (unlisted & (alpha < 128)).any():
            return "'transparent'"
        if image.mode == "L" or pixels.is_deep(image):
            return f"the greys {values.distinct(indices[unlisted])}"
        codes = np.unique(palette[indices[unlisted]] if is_indexed else indices[unlisted])
        return listing(f"#{int(code).to_bytes(3, 'little').hex()}" for code in codes)

    if colours and not legend.numbers and not legend.ranges and np.isnan(costs).all():
        raise WaygridError(f"no pixel has a listed colour: they have {describe(np.isnan(costs))}")
    return legend.complete(costs, describe)


def _indexed(image: Image.Image) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """Each pixel's index, and each index's colour and grey level."""
    if image.mode == "P":
        rgb = np.zeros(768, np.int64)
        entries = image.getpalette() or []
        rgb[: len(entries)] = entries
        palette = rgb.reshape(256, 3) @ [1, 1 << 8, 1 << 16]
        return np.asarray(image), palette, _levels(palette)
    greys, white = pixels.greys(image)
    levels = np.arange(white + 1)
    return greys, np.rint(levels * 255 / white).astype(np.int64) * 0x010101, levels


def _packed(image: Image.Image) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """Each pixel's code, and each code that is in use with its grey level."""
    rgb = image if image.mode == "RGB" else image.convert("RGB")
    words = np.frombuffer(rgb.tobytes("raw", "RGBX"), "<u4").reshape(image.height, image.width)
    codes = words & np.intp(_CLEAR - 1)
    seen = np.zeros(_CLEAR, np.bool_)
    seen[codes] = True
    palette = np.flatnonzero(seen)
    return codes, palette, _levels(palette)


def _levels(palette: NDArray[Any]) -> NDArray[np.float64]:
    """The level of each colour that is a grey, and NaN for the others."""
    return np.where(palette % 0x010101 == 0, palette & 255, np.nan)


def _nearest(palette: NDArray[Any], legend: Legend, colours: dict[int, float]) -> Costs:
    """JPEG smears colours, so a pixel counts as the listed colour that it is most like."""
    if legend.rest is not None or legend.ranges:
        raise unsettled("a JPEG's colours are not exact", "costs with a cost for each main colour")
    listed = {int(grey) * 0x010101: cost for grey, cost in legend.numbers.items()} | colours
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
