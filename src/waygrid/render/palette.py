"""Chooses the colours of pictures. Each cell gets a byte, its shade, that indexes one palette."""

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from .._inputs.costs import WALL, Costs

Shades = NDArray[np.uint8]

PAPER, INK = "#ffffff", "#22262e"
ROUTE, PLAN, START, GOAL = "#e0245e", "#2b6cb0", "#12a150", "#7b3fe4"
CONTOUR, STOP, STAIRS = "#8a5a2b", "#ffb020", "#1769aa"
BODY, REVERSING, ROUND = "#6b7484", PLAN, "#9fd3ff"
ROUTES = (ROUTE, PLAN, "#e67e00", "#0e9594", INK, "#b03fc4", "#7a8b00", "#5ab4f0")

WALL_SHADE, FREE_SHADE, FRONTIER_SHADE, UNSEEN_SHADE, PAPER_SHADE, TIGHT_SHADE = range(6)
GROUND_SHADES = range(6, 38)
HEAT_SHADES = range(128, 256)

_SINGLES = ("#353b48", "#a9dcf0", "#ffb020", "#b4b9c4", PAPER, "#c5b3e6")
_GROUND = ("#f3efe4", "#d9b36c", "#8a5a2b")
_HEAT = ("#fff7c2", "#a5dba0", "#38b2b5", "#3572c0", "#6a3fa0")


def _ramp(stops: tuple[str, ...], steps: int) -> NDArray[np.float64]:
    colours = np.array([ImageColor.getrgb(stop) for stop in stops])
    along = np.linspace(0, len(stops) - 1, steps)
    return np.column_stack([np.interp(along, range(len(stops)), part) for part in colours.T])


def _palette() -> NDArray[np.uint8]:
    colours = np.zeros((256, 3))
    colours[: len(_SINGLES)] = [ImageColor.getrgb(name) for name in _SINGLES]
    colours[GROUND_SHADES] = _ramp(_GROUND, len(GROUND_SHADES))
    tint = np.array(ImageColor.getrgb("#5b8fd6"))
    for shade in (FREE_SHADE, UNSEEN_SHADE, TIGHT_SHADE, *GROUND_SHADES):
        colours[expanded(np.array(shade, np.uint8))] = 0.55 * colours[shade] + 0.45 * tint
    colours[HEAT_SHADES] = _ramp(_HEAT, len(HEAT_SHADES))
    return colours.round().astype(np.uint8)


def expanded(shades: Shades) -> Shades:
    """The shades of the same ground, tinted to show that a search has expanded it."""
    return np.where(shades == WALL_SHADE, shades, shades + np.uint8(GROUND_SHADES.stop))


COLOURS = _palette()


def colour_of(shade: int) -> str:
    return f"#{COLOURS[shade].tobytes().hex()}"


def cost_range(*parts: Costs) -> tuple[float, float]:
    """Of the cells that are neither free nor walls; (1, 1) if there are none."""
    low, high = WALL, 0.0
    for costs in parts:
        priced = (costs > 0) & (costs < WALL)
        low, high = costs.min(where=priced, initial=low), costs.max(where=priced, initial=high)
    return (float(low), float(high)) if high else (1.0, 1.0)


def terrain(costs: Costs, span: tuple[float, float]) -> Shades:
    """Dearer is darker, by ratio, as costs may span many powers of ten."""
    edges = np.geomspace(*span, len(GROUND_SHADES) + 1 if span[0] < span[1] else 2)[1:-1]
    shades = np.searchsorted(edges, costs).astype(np.uint8) + np.uint8(GROUND_SHADES.start)
    shades[costs == 0] = FREE_SHADE
    shades[costs == WALL] = WALL_SHADE
    return shades


def heat(costs: Costs, most: float, unreached: Shades) -> Shades:
    share = np.minimum(costs, most) / (most or 1)
    shades = (share * (len(HEAT_SHADES) - 1) + HEAT_SHADES.start + 0.5).astype(np.uint8)
    return np.where(costs < WALL, shades, unreached)


def for_gif() -> NDArray[np.uint8]:
    """Every colour of an animation: cells, the lines between them, ink fading into paper, and
    ground, plain or expanded, behind a volume's walls."""
    cells = COLOURS[: 2 * GROUND_SHADES.stop]
    fades = [_ramp((ink, PAPER), 8) for ink in (INK, ROUTE, PLAN, START, GOAL)]
    plain = np.array(GROUND_SHADES.start, np.uint8)
    for shade, steps in ((int(plain), 22), (int(expanded(plain)), 12)):
        fades.append(_ramp((colour_of(shade), colour_of(WALL_SHADE)), steps))
    return np.vstack([cells, cells - cells // 10, *fades]).round().astype(np.uint8)
