"""Draws the results of the GIS analyses: a surface, a corridor, areas, a mask and a network."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .._grid_access import elevation_of
from .._inputs.cells import Cell, pairs_of
from .._inputs.costs import WALL, Costs
from .._support.corridor_ends import ends_of
from ..grid import Grid
from . import palette, words
from .footer import Scale, with_footer
from .scene import MOST_DOTS, Cells, Scene
from .several import label_for

# Steps of this share of the colour ramp keep successive labels far apart in colour.
_GOLDEN_SHARE = (5**0.5 - 1) / 2
_CORRIDOR_SHARE = 0.2  # of the cells in reach: how many of the best are drawn, by default
_CORRIDOR_SHADES = palette.HEAT_SHADES[:31:-1]  # the palest would fade into the ground


def surface(grid: Grid, values: Costs, caption: str) -> Image.Image:
    """Draw a heat map. Cells that have no finite value are left blank. A corridor's best cells
    would be the palest there, so it has a picture of its own."""
    if ends_of(values) is not None:
        return corridor(grid, values, None)
    scene, is_finite = Scene(grid), np.isfinite(values)
    least = float(values.min(where=is_finite, initial=0))
    span = float(values.max(where=is_finite, initial=0)) - least
    shades = palette.heat(np.where(is_finite, values - least, WALL), span, _blank(scene))
    scale = Scale(palette.HEAT_SHADES, [words.figure(least + span / 4 * n) for n in range(5)])
    return with_footer(scene.paint(shades), caption, scale)


def corridor(grid: Grid, extra: Costs, most: float | None) -> Image.Image:
    """Draw the cells that add at most this cost over their ground, with the best ones darkest,
    and the two ends."""
    scene, reached = Scene(grid), extra[extra < WALL]
    if most is None:
        # Where many routes tie, the best fifth may all add nothing, and would show no width.
        dearer = reached[reached > 0]
        most = float(max(np.quantile(reached, _CORRIDOR_SHARE), dearer.min())) if len(dearer) else 0
    steps = extra.clip(0, most) / (most or 1) * (len(_CORRIDOR_SHADES) - 1)
    shades = np.take(_CORRIDOR_SHADES, np.nan_to_num(steps).round().astype(int)).astype(np.uint8)
    image = scene.paint(np.where(extra <= most, shades, scene.shades))
    key = [(palette.START, "from"), (palette.ROUTE, "to")]  # a violet goal would not show here
    for cells, (colour, _) in zip(ends_of(extra) or (), key, strict=False):
        scene.site(image, pairs_of(cells, grid.width), colour)
    elevation = elevation_of(grid)
    unit = None if elevation is None else elevation.unit
    scale = Scale(_CORRIDOR_SHADES, [words.in_unit(most / 4 * n, unit) for n in range(5)])
    caption = "Extra cost of the cheapest route through each cell"
    return with_footer(image, caption, scale, key)


def areas(grid: Grid, labels: NDArray[np.int32], sources: Cells, caption: str) -> Image.Image:
    """Draw each label from 0 up in a colour of its own, and the sources as bare ground."""
    scene = Scene(grid)
    shares = np.where(labels < 0, WALL, labels * _GOLDEN_SHARE % 1)
    shares[sources[:, 1], sources[:, 0]] = WALL
    return with_footer(scene.paint(palette.heat(shares, 1, _blank(scene))), caption)


def marked(
    grid: Grid, mask: NDArray[np.bool_], start: Cell, goal: Cell | None, caption: str
) -> Image.Image:
    """Draw the open cells of a mask in one colour, and the cells that it was asked about."""
    scene = Scene(grid)
    shares = np.where(mask & (grid.costs < WALL), _GOLDEN_SHARE, WALL)
    image = scene.paint(palette.heat(shares, 1, _blank(scene)))
    scene.ends(image, start, goal)
    return with_footer(image, caption)


def network(
    grid: Grid, paths: Iterable[Cells], sites: Mapping[Any, Cells], caption: str
) -> Image.Image:
    """Draw paths on their map, and the sites that they join, with their names if they are few."""
    scene, paths = Scene(grid), [path for path in paths if len(path)]
    image, canvas = scene.paint(scene.shades), scene.canvas
    if patches := [cells for cells in sites.values() if not scene.fits_a_dot(cells)]:
        scene.site(image, np.concatenate(patches), palette.START)
    # A link is drawn once, as the dashes of two routes could fill each other's gaps.
    links = {tuple(sorted(map(tuple, ends))) for path in paths for ends in scene.links(path)}
    canvas.dashes(image, np.array(sorted(links)), palette.ROUTE)
    canvas.stroke(image, [line for path in paths for line in scene.lines(path)], palette.ROUTE)
    for cells in sites.values():
        if scene.fits_a_dot(cells):
            scene.site(image, cells, palette.START)
    for number, (name, cells) in enumerate(sites.items(), 1) if len(sites) <= MOST_DOTS else ():
        middle = cells[np.square(cells - cells.mean(axis=0)).sum(axis=1).argmin()]
        canvas.label(image, middle, label_for(name, number))
    return with_footer(image, caption, scene.scale, [(palette.START, "site")])


def _blank(scene: Scene) -> palette.Shades:
    is_wall = scene.grid.costs == WALL
    return np.where(is_wall, palette.WALL_SHADE, palette.PAPER_SHADE).astype(np.uint8)
