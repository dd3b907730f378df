"""Draws the results of the GIS analyses: a surface, a corridor, areas, a mask and a network."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .._grid_access import AnyGrid, elevation_of
from .._inputs.cells import Cell, pairs_of
from .._inputs.costs import WALL, Costs
from .._support.corridor_ends import ends_of
from ..grid import Grid
from ..route import Route
from . import palette, words
from .footer import Scale, with_footer
from .picture import check_fits, grid_of, scene_of
from .scene import MOST_DOTS, Scene
from .several import label_for
from .viewport import Cells, corners_of_mask

# Steps of this share of the colour ramp keep successive labels far apart in colour.
_GOLDEN_SHARE = (5**0.5 - 1) / 2
_CORRIDOR_SHARE = 0.2  # of the cells in reach: how many of the best are drawn, by default
_CORRIDOR_SHADES = palette.HEAT_SHADES[:31:-1]  # the palest would fade into the ground


def surface(grid: AnyGrid, values: Costs, crop: bool) -> Image.Image:
    """Draw a heat map. Cells that have no finite value are left blank. A corridor's best cells
    would be the palest there, so it has a picture of its own."""
    if isinstance(grid, Grid) and ends_of(values) is not None:
        return corridor(grid, values, None, crop)
    scene = scene_of(grid, [corners_of_mask(np.isfinite(values))], crop)
    is_finite = np.isfinite(values := scene.least(values))
    least = float(values.min(where=is_finite, initial=0))
    span = float(values.max(where=is_finite, initial=0)) - least
    shades = palette.heat(np.where(is_finite, values - least, WALL), span, scene.blank)
    scale = Scale(palette.HEAT_SHADES, [words.figure(least + span / 4 * n) for n in range(5)])
    scene.add_signs(image := scene.paint(shades))
    return with_footer(image, scene.caption(f"The value of each cell{scene.heat_note}"), scale)


def corridor(grid: Grid, extra: Costs, most: float | None, crop: bool = False) -> Image.Image:
    """Draw the cells that add at most this cost over their ground, with the best ones darkest,
    and the two ends."""
    if most is None:
        reached = extra[extra < WALL]
        # Where many routes tie, the best fifth may all add nothing, and would show no width.
        dearer = reached[reached > 0]
        most = float(max(np.quantile(reached, _CORRIDOR_SHARE), dearer.min())) if len(dearer) else 0
    ends = [pairs_of(cells, grid.width) for cells in ends_of(extra) or ()]
    scene = _scene(grid, crop, extra <= most, *ends)
    extra = scene.view.crop(extra)
    steps = extra.clip(0, most) / (most or 1) * (len(_CORRIDOR_SHADES) - 1)
    shades = np.take(_CORRIDOR_SHADES, np.nan_to_num(steps).round().astype(int)).astype(np.uint8)
    image = scene.paint(np.where(extra <= most, shades, scene.shades))
    key = [(palette.START, "from"), (palette.ROUTE, "to")]  # a violet goal would not show here
    for cells, (colour, _) in zip(ends, key, strict=False):
        scene.site(image, cells, colour)
    elevation = elevation_of(grid)
    unit = None if elevation is None else elevation.unit
    scale = Scale(_CORRIDOR_SHADES, [words.in_unit(most / 4 * n, unit) for n in range(5)])
    caption = scene.caption("Extra cost of the cheapest route through each cell")
    return with_footer(image, caption, scale, key)


def areas(
    grid: Grid, labels: NDArray[np.int32], sources: Cells, caption: str, crop: bool
) -> Image.Image:
    """Draw each label from 0 up in a colour of its own, and the sources as bare ground."""
    scene = _scene(grid, crop, labels >= 0, sources)
    labels = scene.view.crop(labels)
    shares = np.where((labels < 0) | scene.view.covered(sources), WALL, labels * _GOLDEN_SHARE % 1)
    return with_footer(scene.paint(palette.heat(shares, 1, scene.blank)), scene.caption(caption))


def marked(
    grid: Grid,
    mask: NDArray[np.bool_],
    start: Cell,
    goal: Cell | None,
    caption: str,
    crop: bool = False,
) -> Image.Image:
    """Draw the open cells of a mask in one colour, and the cells that it was asked about."""
    scene = _scene(grid, crop, mask, np.array([start, goal or start]))
    is_marked = scene.view.crop(mask) & (scene.view.crop(grid.costs) < WALL)
    image = scene.paint(palette.heat(np.where(is_marked, _GOLDEN_SHARE, WALL), 1, scene.blank))
    scene.ends(image, start, goal)
    return with_footer(image, scene.caption(caption))


def network(
    grid: Grid | None, routes: list[Route], sites: Mapping[Any, Cells], crop: bool
) -> Image.Image:
    """Draw routes on their map, and the sites that they join, with their names if they are few."""
    grid, paths = grid_of(routes[0], grid), [route.array for route in routes if len(route.array)]
    for path in paths:
        check_fits(path, grid)
    scene = Scene(grid, crop_to=[*paths, *sites.values()] if crop else ())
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
    caption = f"{words.counted(sum(map(bool, routes)), 'route')} between {len(sites):,} sites"
    return with_footer(image, scene.caption(caption), scene.scale, [(palette.START, "site")])


def _scene(grid: Grid, crop: bool, shown: NDArray[np.bool_], *ends: Cells) -> Scene:
    return Scene(grid, crop_to=[corners_of_mask(shown), *ends] if crop else ())
