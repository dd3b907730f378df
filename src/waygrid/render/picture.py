"""Draws still pictures of grids, routes and fields, as Pillow images."""

import io
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .._grid_access import (
    AnyGrid,
    costs_reached,
    counts_rounds,
    elevation_of,
    is_laid_out,
    leads_to_sources,
    moves_of,
    on_same_ground,
    source_grid,
)
from .._inputs.cells import shape_of, size_in_words
from .._inputs.costs import WALL, Costs
from .._inputs.scalars import switch
from ..base_grid import BaseGrid
from ..errors import WaygridError, quote
from ..field import Field
from ..grid import Grid
from ..grid3d import Grid3D
from ..polyline import Polyline
from ..route import Route
from ..trajectory import Trajectory
from . import palette, relief, vehicles, words
from .footer import Scale, with_footer
from .paths import Smoothed, numbers_on, round_ends_of
from .scene import MOST_DOTS, BaseScene, Scene
from .several import AnyRoute, Routes, is_several, label_for, lines_of
from .sheet import Sheet
from .viewport import cell_array, corners_of_mask

Drawable: TypeAlias = AnyGrid | AnyRoute | Field[Any]


_MOST_LINES = 8  # of equal cost; each has a label on the scale
_PANEL, _GAP = 640, 24


def draw(
    thing: Drawable | Routes, grid: AnyGrid | None = None, *, crop: bool = False
) -> Image.Image:
    """Draw a grid, one or more routes on their grid, or a field as a heat map.

    A `Grid3D` is drawn as its floors side by side, or from three sides if it is for flying or for a
    `Walk`. One that is a single cell deep is drawn from the side.

    Args:
        thing: The `Grid`, `Route`, `Polyline`, `Trajectory` or `Field` to draw. Or a list of
            routes, or a dict of them by name: each gets its own colour, and they are drawn on the
            grid of the first.
        grid: The grid to draw a route or a field on. The default is the grid that it was found
            on, so this is needed only if that grid has since been edited or garbage-collected.
        crop: Whether to show only the part of the map that is round the result.

    Returns:
        A Pillow image in RGB. The map is at the top left, with a caption under it.

    Raises:
        WaygridError: If `thing` cannot be drawn, or a route's grid is gone and none is given.

    Example:
        >>> import waygrid as wg
        >>> grid = wg.load("meadow")
        >>> wg.draw(grid.route((4, 4), (6, 4))).mode
        'RGB'
    """
    crop = switch(crop, "crop")
    if not (isinstance(thing, BaseGrid | AnyRoute | Field) or is_several(thing)):
        raise WaygridError(f"only a grid, a route or a field can be drawn, not {quote(thing)}")
    if isinstance(thing, Field):
        return _field(thing, grid, crop)
    return _on_map(scene_for(thing, grid, crop), thing)


def side_by_side(
    grid: AnyGrid, titles: list[str], routes: list[Route[Any]], crop: bool = False
) -> Image.Image:
    scene = scene_for(routes, grid, crop, _PANEL)
    panels = [_on_map(scene, r, f" ({title})") for title, r in zip(titles, routes, strict=True)]
    pitch = panels[0].width + _GAP
    sheet = Image.new("RGB", (pitch * len(panels) - _GAP, panels[0].height), palette.PAPER)
    for index, panel in enumerate(panels):
        sheet.paste(panel, (pitch * index, 0))
    return sheet


def png_for_notebook(thing: Drawable) -> bytes:
    """A notebook cannot be asked for the grid, so a route that has lost it is drawn alone."""
    data = io.BytesIO()
    if isinstance(thing, AnyRoute) and source_grid(thing) is None:
        size = np.ceil(thing.array.max(axis=0, initial=0)).astype(int) + 1
        blank = _stand_in(thing, np.ones(size[::-1]))
        _on_map(scene_for(thing, blank, False), thing, ". Its map was edited or is gone").save(
            data, "PNG"
        )
    else:
        draw(thing).save(data, "PNG")
    return data.getvalue()


def grid_of(thing: object, given: AnyGrid | None) -> Any:
    """The `Grid` or `Grid3D` to draw a result on."""
    if given is not None and not isinstance(given, BaseGrid):
        raise WaygridError(f"grid must be a Grid or a Grid3D, not {quote(given)}")
    if isinstance(thing, BaseGrid):
        if given is not None:
            raise WaygridError("grid= is for drawing a result, and this is a grid itself")
        return thing
    grid = given or (source_grid(thing) if isinstance(thing, AnyRoute | Field) else None)
    if grid is None:
        raise WaygridError(
            "give the grid to draw this on, as grid=: only a route or a field knows its own, "
            "and only until that is edited or dropped"
        )
    if isinstance(thing, Field) and shape_of(thing) != shape_of(grid):
        raise WaygridError(f"{thing!r} does not fit {grid!r}")
    return grid


def scene_of(
    grid: AnyGrid, shown: Sequence[NDArray[Any]], crop: bool, aim: int = 1024
) -> BaseScene:
    """The scene in which to show some groups of cells."""
    if isinstance(grid, Grid3D):
        return Sheet(grid, aim, shown, crop)
    assert isinstance(grid, Grid)
    return Scene(grid, aim, shown if crop else ())


def scene_for(
    thing: AnyGrid | AnyRoute | Routes, given: AnyGrid | None, crop: bool, aim: int = 1024
) -> BaseScene:
    """The scene for some routes, on the grid of the first; or for a grid, with its own two ends."""
    routes = [line.route for line in lines_of(thing)]
    grid = grid_of(routes[0] if routes else thing, given)
    shown = [route.array for route in routes]
    for cells in shown:
        check_fits(cells, grid)
    if crop:
        shown += [vehicles.extent_of(route) for route in routes if isinstance(route, Trajectory)]
    shown = shown or [np.array([end]) for end in ends_of(grid) if end is not None]
    return scene_of(grid, shown, crop, aim)


def check_fits(cells: NDArray[Any], grid: AnyGrid) -> None:
    size = shape_of(grid)[::-1]
    if cells.shape[-1] != len(size) or (cells >= size).any():
        raise WaygridError(f"the path does not fit {grid!r}")


def ends_of(thing: AnyGrid | AnyRoute) -> tuple[object, object]:
    if isinstance(thing, BaseGrid):
        return thing.start, thing.goal
    return (thing.array[0], thing.array[-1]) if len(thing.array) else (None, None)


def caption(thing: AnyGrid | AnyRoute | Routes) -> str:
    if not isinstance(thing, BaseGrid | AnyRoute):
        return words.counted(len(thing), "route")
    if isinstance(thing, BaseGrid):
        return f"{size_in_words(thing)} cells"
    if not len(thing.array):
        return f"No route ({thing.status.name})"
    if isinstance(thing, Polyline):
        kind = "Driven" if isinstance(thing, Trajectory) else "At any angle"
        return f"{kind}: length {words.figure(thing.length)}, cost {words.figure(thing.cost)}"
    walked = f"{words.counted(thing.steps, 'step')}, cost {words.figure(thing.cost)}"
    walked += words.on_slopes(thing)
    if rounds := len(thing.rounds):
        walked += f", in {words.counted(rounds, 'round')}"
    if isinstance(thing, Smoothed):
        waypoints = words.counted(len(thing.array), "waypoint")
        walked = f"Smoothed to {waypoints}, cost at most {words.figure(thing.cost)}"
    return walked if thing else f"{walked}, short of the goal"


def _on_map(scene: BaseScene, thing: AnyGrid | AnyRoute | Routes, remark: str = "") -> Image.Image:
    image, lines = scene.paint(scene.shades), lines_of(thing)
    key = scene.key + scene.add_contours(image)
    for line in lines:
        for colour, outlines in vehicles.bodies(scene.canvas, line.route):
            scene.canvas.outline(image, outlines, colour)
        scene.walk(image, line.route.array, line.colour)
    if backwards := vehicles.reversing(scene.canvas, thing):
        scene.canvas.stroke(image, backwards, palette.REVERSING)
        key = [(palette.ROUTE, "forwards"), (palette.REVERSING, "in reverse"), *key]
    scene.add_signs(image)
    for line in lines:
        scene.ends(image, *ends_of(line.route))
        for number in numbers_on(line.route):
            scene.canvas.number(image, number)
    if any(len(round_ends_of(line.route)) for line in lines):
        key = [(palette.ROUND, "end of a round"), *key]
    if not lines:
        scene.ends(image, *ends_of(scene.grid))
    if is_several(thing) and len(lines) <= len(palette.ROUTES):  # or the colours would repeat
        key[:0] = [
            (line.colour, f"{label_for(line.name, number)}: {caption(line.route)}")
            for number, line in enumerate(lines, 1)
        ]
    return with_footer(image, scene.caption(caption(thing) + remark), scene.scale, key)


def _stand_in(thing: AnyRoute | Field[Any], costs: Costs) -> AnyGrid:
    """A grid of the same kind of cells, for a result whose own is gone."""
    if isinstance(thing, Field) and elevation_of(thing) is not None:
        return on_same_ground(thing, costs)
    moves = replace(moves_of(thing), wrap="")
    if costs.ndim == 3:
        return Grid3D.from_costs(costs, moves=moves)
    return Grid.from_costs(costs, moves=moves, placement=thing.placement)


def _field(field: Field[Any], grid: AnyGrid | None, crop: bool) -> Image.Image:
    if grid is None and source_grid(field) is None:  # then walls look like all that was not reached
        grid = _stand_in(field, np.where(field.mask, 1, WALL))
    grid = grid_of(field, grid)
    scene, costs, count = _field_scene(field, grid, crop)
    least = float(costs.min(initial=0))  # starting costs may be negative
    most = float(costs.max(where=costs < WALL, initial=least))
    elevation, parts = elevation_of(field) or elevation_of(scene.grid), 4
    if in_rounds := counts_rounds(field):  # the scale has whole numbers, and no unit of the map's
        elevation, parts = None, max(min(int(most), parts), 1)
        most = parts * math.ceil(most / parts)
    unit = None if elevation is None else elevation.unit
    has_lines = elevation is not None and most > least
    if has_lines:  # the scale begins and ends on a line, so that it can name each of them
        interval = relief.round_interval((most - least) / _MOST_LINES, unit)
        first, last = math.floor(least / interval), math.ceil(most / interval)
        least, most, parts = first * interval, last * interval, last - first
    image = scene.paint(palette.heat(costs - least, most - least, scene.blank))
    key = scene.key
    if has_lines and isinstance(scene, Scene):
        relief.draw_lines(image, scene.canvas, costs, interval, palette.INK, 0.8)
        kind = "time" if unit == "seconds" else "cost"
        key = [*key, (palette.INK, f"lines of equal {kind}, every {words.in_unit(interval, unit)}")]
    scene.add_signs(image)
    if len(field.sources) <= MOST_DOTS:
        for source in field.sources:
            scene.ends(image, *((None, source) if leads_to_sources(field) else (source, None)))
    scale = Scale(
        palette.HEAT_SHADES,
        [words.in_unit(cost, unit) for cost in np.linspace(least, most, parts + 1)],
    )
    shown = "The fewest rounds" if in_rounds else "Cost of the cheapest route"
    text = f"{shown}, for {words.counted(count, 'cell')}"
    text = scene.caption(text + scene.heat_note)
    return with_footer(image, text, scale, key)


def _field_scene(field: Field[Any], grid: AnyGrid, crop: bool) -> tuple[BaseScene, Costs, int]:
    """A field's scene, the cost of each of its dots, and how many cells the field reaches."""
    sources = cell_array(field.sources, len(shape_of(grid)))
    if is_laid_out(field):
        mask = field.costs < WALL
        scene = scene_of(grid, [sources, corners_of_mask(mask)], crop)
        return scene, scene.least(field.costs), int(np.count_nonzero(mask))
    cells, values = costs_reached(field)  # `field.costs` would lay out the whole map
    scene = scene_of(grid, [sources, cells], crop)
    return scene, scene.least_at(cells, values, WALL), len(cells)
