"""Shows heights in a picture, by hill shading, and draws lines of equal height or equal cost."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .canvas import Canvas

Values = NDArray[np.float64]

# Towards the sun: rightwards, downwards and up. It stands at the top left, 45 degrees high, as
# on printed maps. Lit from below, hills would look like hollows.
_SUN = np.array([-0.5, -0.5, math.sqrt(0.5)])
_SHADOW = 0.5  # the share of its brightness that a slope facing away from the sun loses
_LEVEL_LIGHT = 0.94  # of level ground, which leaves room for the slopes that face the sun
_TYPICAL_GRADE = 0.35  # gentler country is exaggerated until most of it is within this
_MOST_EXAGGERATION = 10
_MINUTE, _HOUR = 60, 3600
_ROUND_TIMES = [1, 2, 5, 10, 15, 30]  # in seconds, and in minutes


def hillshade(heights: Values, canvas: Canvas) -> NDArray[np.float32]:
    """Return what to multiply each pixel's colour by."""
    stride = max(1, math.floor(1 / canvas.cell))  # a picture has no room for finer relief
    heights, sides = heights[::stride, ::stride], canvas.sides[::-1]
    down, across = (
        np.nan_to_num(np.gradient(heights, stride * sides[axis], axis=axis))
        if heights.shape[axis] > 1
        else np.zeros(heights.shape)
        for axis in (0, 1)
    )
    if canvas.is_upside_down:
        down = -down
    typical = np.quantile(np.hypot(across, down), 0.9)
    zoom = np.clip(_TYPICAL_GRADE / (typical or 1), 1, _MOST_EXAGGERATION)
    normals = np.stack([-across * zoom, -down * zoom, np.ones(heights.shape)], axis=-1)
    light = (normals @ _SUN / np.linalg.norm(normals, axis=-1)).clip(0) / _SUN[2]
    return canvas.spread(_LEVEL_LIGHT * (1 - _SHADOW + _SHADOW * light))


def draw_lines(
    image: Image.Image, canvas: Canvas, values: Values, interval: float, colour: str, opacity: float
) -> None:
    """Draw a line wherever the values pass a multiple of the interval."""
    levels = canvas.spread(np.where(np.isfinite(values), values / interval, np.nan))
    if min(levels.shape) < 2:
        return
    per_pixel = np.hypot(*np.gradient(levels))
    with np.errstate(divide="ignore", invalid="ignore"):
        pixels_from_line = np.abs(levels - levels.round()) / per_pixel
    ink = np.nan_to_num((1.1 - pixels_from_line).clip(0, 1)) * opacity
    ink[per_pixel > 0.5] = 0  # lines that are closer than two pixels would only make a smudge
    image.paste(colour, mask=Image.fromarray((255 * ink).astype(np.uint8)))


def round_interval(least: float, unit: str | None = None) -> float:
    """Return the smallest round amount from `least` up, such as 200 metres or 15 minutes."""
    if unit == "seconds" and 1 <= least <= 30 * _MINUTE:
        times = (count * size for size in (1, _MINUTE) for count in _ROUND_TIMES)
        return next(time for time in times if time >= least)
    size = _HOUR if unit == "seconds" and least > 1 else 1
    power = size * 10.0 ** math.floor(math.log10(least / size))
    return next(count * power for count in (1, 2, 5, 10) if count * power >= least)
