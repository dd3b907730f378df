"""Animates a crowd's plan. Units glide from cell to cell, and turn pale once they have arrived."""

import math
from collections.abc import Iterator
from itertools import cycle

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw

from .._grid_access import AnyGrid, lattice
from .._inputs.cells import shape_of
from ..base_grid import BaseGrid
from ..crowd import CrowdPlan
from ..errors import WaygridError
from ..moves import is_flat
from . import palette, picture
from .animation import MAX_FRAMES, PIXELS, frame
from .scene import BaseScene

FPS = 16
_MOST_FRAMES = 2 * MAX_FRAMES  # a longer plan skips ticks
_FRAMES_PER_TICK = 3  # at most
_INKS = [ink for ink in palette.ROUTES if ink != palette.INK]  # which would look like a wall
_PALENESS = 0.55
_SMOOTHING = 2  # Pillow's discs are jagged, so they are drawn this much larger and then shrunk


def frames(plan: CrowdPlan, grid: AnyGrid | None, crop: bool) -> Iterator[Image.Image]:
    if not plan:
        raise WaygridError(f"there is no plan to animate: its status is {plan.status.name}")
    grid = grid if grid is not None else plan.grid
    if not isinstance(grid, BaseGrid):
        raise WaygridError(
            "give the Grid to draw this plan on, as grid=: a plan knows its own only until that "
            "is edited or dropped"
        )
    picture.check_fits(plan.positions, grid)
    _, units, axes = plan.positions.shape
    shown = [plan.positions.reshape(-1, axes), _far_corners(plan, grid)]
    scene = picture.scene_of(grid, shown, crop, PIXELS)
    scene.add_signs(ground := scene.canvas.paint(scene.shades))
    ground = ground.resize(
        (ground.width * _SMOOTHING, ground.height * _SMOOTHING), Image.Resampling.NEAREST
    )
    inks = np.array([ImageColor.getrgb(ink) for ink in _INKS])
    inks = np.vstack([inks, inks + _PALENESS * (255 - inks)]).round().astype(np.uint8)
    edges = inks // 2 + palette.COLOURS[palette.GROUND_SHADES.start] // 2
    colours, all_inks = list(map(tuple, inks.tolist())), np.vstack([palette.for_gif(), inks, edges])
    radius = _SMOOTHING * max(0.42 * scene.canvas.cell, 1.2)
    reaches = (radius + _SMOOTHING * scene.canvas.cell * (plan.sizes - 1) / 2).tolist()

    for moment in _moments(plan.makespan):
        image, arrived = ground.copy(), plan.arrivals <= moment
        pen, shades = ImageDraw.Draw(image), np.arange(units) % len(_INKS) + len(_INKS) * arrived
        centres = _SMOOTHING * _centres(scene, plan, moment) - 0.5
        looks = cycle(zip(reaches, shades.tolist(), strict=True))  # once for each view
        for (x, y), (reach, shade) in zip(centres.reshape(-1, 2).tolist(), looks, strict=False):
            if math.isnan(x):  # it is on a floor that is left out
                continue
            if reach == radius:
                pen.circle((x, y), radius, colours[shade])
            else:
                box = x - reach, y - reach, x + reach, y + reach
                pen.rounded_rectangle(box, radius, colours[shade])
        caption = f"Tick {int(moment):,}: {arrived.sum():,} of {units:,} arrived"
        yield frame(image.reduce(_SMOOTHING), scene.caption(caption), all_inks)


def _far_corners(plan: CrowdPlan, grid: AnyGrid) -> NDArray[np.int32]:
    """For each unit, the last column and the last row that its body comes to."""
    corners: NDArray[np.int32] = plan.positions.max(axis=0) + _bodies(plan)
    return corners.clip(0, np.array(shape_of(grid)[::-1], np.int32) - 1)


def _bodies(plan: CrowdPlan) -> NDArray[np.int32]:
    """From each unit's first cell to its last. A body is one floor tall."""
    return np.outer(plan.sizes - 1, (1, 1, 0)[: plan.positions.shape[2]]).astype(np.int32)


def _moments(makespan: int) -> list[float]:
    """The time of each frame, in ticks."""
    per_tick = min(_MOST_FRAMES // max(makespan, 1), _FRAMES_PER_TICK)
    if per_tick:
        return [count / per_tick for count in range(makespan * per_tick + 1)]
    return [*range(0, makespan, math.ceil(makespan / _MOST_FRAMES)), makespan]


def _centres(scene: BaseScene, plan: CrowdPlan, moment: float) -> NDArray[np.float64]:
    """Each body's centre in pixels, by view. One that takes a link or a wrapped edge jumps."""
    before, after = plan.positions[math.floor(moment)], plan.positions[math.ceil(moment)]
    reach = max(lattice.reach(scene.grid.moves), 2)  # on a staggered map, a step may be 2 rows
    glides = np.abs(after - before)[:, :2].max(axis=1, keepdims=True) <= reach
    if is_flat(scene.grid.moves):
        glides &= (after == before)[:, 2:].all(axis=1, keepdims=True)
    start, end = (scene.canvas.views_of(cells + _bodies(plan) / 2) for cells in (before, after))
    centres: NDArray[np.float64] = start + np.where(glides, end - start, 0) * (moment % 1)
    return centres
