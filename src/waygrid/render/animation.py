"""Animates a search or a journey as a GIF. A long one skips steps, to last only a few seconds."""

import math
from array import array
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .._grid_access import AnyGrid, is_search_of
from .._inputs.cells import AnyCell, shape_of
from .._inputs.scalars import real, switch
from ..errors import WaygridError, quote
from ..grid3d import Grid3D
from ..navigation import Journey, Navigator, Snapshot
from ..search import Search
from . import palette, picture, words
from .footer import with_footer
from .scene import BaseScene, Scene
from .viewport import cell_array, corners

MAX_FRAMES = 120
PIXELS = 640
_FPS = 12
_SHORTEST_MS, _LAST_FRAME_MS = 20, 2000  # browsers slow down a frame that is any shorter
_NEVER = np.iinfo(np.int32).max
_PALETTE = palette.for_gif()


class Film:
    """Records an animation of what a walker knows and plans at each tick of a journey.

    Pass it to `navigate` as `on_tick`, then write it to a GIF with `export`. It keeps at most 120
    frames: on a longer journey it drops frames evenly, so its memory stays bounded.

    Args:
        fps: Frames per second in the GIF, from 0.1 up.
        crop: Whether to show only the part of the map that is round the trail and the plans. The
            view widens whenever a plan leaves it.

    Example:
        >>> import waygrid as wg
        >>> film = wg.Film(fps=6)
        >>> world = wg.SimulatedWorld(wg.load("meadow"), sight=2)
        >>> wg.navigate(world, (6, 4), on_tick=film).status.name
        'ARRIVED'
        >>> film.frames()[-1].mode
        'P'
    """

    def __init__(self, fps: float = _FPS, *, crop: bool = False) -> None:
        if not (rate := real(fps)) or not 0.1 <= rate < math.inf:
            raise WaygridError(f"fps must be a number from 0.1 up, not {quote(fps)}")
        self._fps, self._crop = rate, switch(crop, "crop")
        self._shown = corners([])
        self._frames: list[Image.Image] = []
        self._trail: list[AnyCell] = []
        self._stride = 1
        self._latest: tuple[Scene, Navigator] | None = None

    def __call__(self, snapshot: Snapshot, navigator: Navigator) -> None:
        """Record one tick. `navigate` calls this; in a loop of your own, call it once a tick.

        Args:
            snapshot: What the walker saw on this tick.
            navigator: The navigator, after it has been given that snapshot.
        """
        if isinstance(snapshot.grid, Grid3D):
            raise WaygridError(
                "a Film needs a flat map: on a Grid3D, export the Journey that navigate returns"
            )
        scene = self._latest and self._latest[0]
        if self._crop:
            box = corners([self._shown, np.array([snapshot.position, *navigator.remaining])])
            if not (scene and scene.view.box.holds(box).all()):
                scene = None
            self._shown = box
        scene = scene or Scene(snapshot.grid, PIXELS, [self._shown])
        self._latest = scene, navigator
        self._trail.append(snapshot.position)
        if (len(self._trail) - 1) % self._stride == 0:
            self._frames.append(self._draw_tick(scene, navigator))
            if len(self._frames) >= MAX_FRAMES:
                self._frames, self._stride = self._frames[::2], 2 * self._stride

    def frames(self) -> list[Image.Image]:
        """Give the frames recorded so far.

        Returns:
            Pillow images, in order. The last one shows the latest tick.

        Raises:
            WaygridError: If no tick has been recorded.
        """
        if self._latest is None:
            raise WaygridError("the film is empty: give it to navigate as on_tick first")
        return [*self._frames, self._draw_tick(*self._latest)]

    @property
    def fps(self) -> float:
        """Frames per second in the GIF."""
        return self._fps

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"_crop": False, "_shown": corners([])} | state)
        if self._latest and "_crop" not in state:  # then its scene has no view
            old, navigator = self._latest
            self._latest = Scene(old.grid, PIXELS), navigator
            self._latest[0].span = old.span

    def _draw_tick(self, scene: Scene, navigator: Navigator) -> Image.Image:
        assert navigator.known is not None
        shades = scene.shades_of(navigator.known)
        if (seen := navigator.seen) is not None:
            shades[~scene.view.crop(seen)] = palette.UNSEEN_SHADE
        image, plan = scene.canvas.paint(shades), navigator.remaining
        scene.walk(image, cell_array(plan), palette.PLAN)
        _draw_walker(scene, image, cell_array(self._trail), plan[-1] if plan else None)
        replans = words.counted(navigator.replans, "replan")
        caption = f"Tick {len(self._trail):,}: {navigator.status.name}, {replans}"
        return frame(image, scene.caption(caption))


def write(
    thing: Search[Any] | Journey | Film, grid: AnyGrid | None, path: Path, crop: bool
) -> None:
    if isinstance(thing, Film):
        if crop and not thing._crop:
            raise WaygridError("a film is drawn as it is recorded: make it with Film(crop=True)")
        write_gif(thing.frames(), path, thing.fps)
    elif isinstance(thing, Journey):
        write_gif(_journey_frames(thing, picture.grid_of(thing, grid), crop), path)
    else:
        write_gif(_search_frames(thing, picture.grid_of(thing, grid), crop), path)


def write_gif(frames: Iterable[Image.Image], path: Path, fps: float = _FPS) -> None:
    frames = list(frames)
    size = max(each.width for each in frames), max(each.height for each in frames)
    first, *others = (each if each.size == size else _padded(each, size) for each in frames)
    pauses = [max(round(1000 / fps), _SHORTEST_MS)] * len(others) + [_LAST_FRAME_MS]
    first.save(path, "GIF", save_all=True, append_images=others, duration=pauses, loop=0)


def frame(image: Image.Image, caption: str, inks: NDArray[np.uint8] = _PALETTE) -> Image.Image:
    """Add the caption. With one palette for all frames, a GIF stores only what changes."""
    return _in_palette(with_footer(image, caption), inks)


def _in_palette(image: Image.Image, inks: NDArray[np.uint8]) -> Image.Image:
    colours = Image.new("P", (1, 1))
    colours.putpalette(inks.tobytes())
    return image.quantize(palette=colours, dither=Image.Dither.NONE)


def _padded(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    """The frames of a cropped film differ in size, and a GIF has only one."""
    sheet = Image.new("RGB", size, palette.PAPER)
    sheet.paste(image)
    return _in_palette(sheet, _PALETTE)


def _search_frames(search: Search[Any], grid: AnyGrid, crop: bool) -> Iterator[Image.Image]:
    """Run a search to its end, and show its frontier and the cells that it has expanded."""
    if not is_search_of(search, grid):
        raise WaygridError("this search is of another grid")
    logs, trips = (array("i"), array("i")), 0  # each cell added, and expanded, with its trip
    for trips, step in enumerate(search, 1):
        for log, cells in zip(logs, (step.added, [step.cell]), strict=True):
            for cell in cells:
                log.extend((*cell, trips))
    route, axes = search.route, len(shape_of(grid))
    events = [np.array(log, np.int32).reshape(-1, axes + 1) for log in logs]
    assert route is not None
    scene = picture.scene_of(grid, [route.array, *(each[:, :-1] for each in events)], crop, PIXELS)
    added, expanded = (scene.least_at(each[:, :-1], each[:, -1], _NEVER) for each in events)

    tinted, (_, goal) = palette.expanded(scene.shades), picture.ends_of(route)
    for trip in _moments(trips):
        shades = np.where(added <= trip, np.uint8(palette.FRONTIER_SHADE), scene.shades)
        image = scene.canvas.paint(np.where(expanded <= trip, tinted, shades))
        caption = f"{words.counted(trip, 'cell')} expanded by {route.algorithm}"
        if trip == trips:
            scene.walk(image, route.array)
            caption += f". {picture.caption(route)}"
        scene.add_signs(image)
        scene.ends(image, events[1][0, :-1] if trips else None, goal)
        yield frame(image, scene.caption(caption))


def _journey_frames(journey: Journey, grid: AnyGrid, crop: bool) -> Iterator[Image.Image]:
    """Frames that show only the walker and its trail, on a map that does not change."""
    picture.check_fits(cells := np.array(journey.cells, np.int32), grid)
    scene = picture.scene_of(grid, [cells], crop, PIXELS)
    scene.add_signs(ground := scene.canvas.paint(scene.shades))
    for steps in _moments(journey.steps):
        image = ground.copy()
        _draw_walker(scene, image, cells[: steps + 1], cells[-1] if journey else None)
        ending = f": {journey.status.name}" if steps == journey.steps else ""
        yield frame(image, scene.caption(words.counted(steps, "step") + ending))


def _moments(last: int) -> list[int]:
    moments: list[int] = np.unique(np.linspace(0, last, MAX_FRAMES).round().astype(int)).tolist()
    return moments


def _draw_walker(
    scene: BaseScene, image: Image.Image, trail: NDArray[np.int32], goal: object
) -> None:
    scene.walk(image, trail)
    scene.ends(image, trail[0], goal)
    scene.canvas.dot(image, trail[-1], palette.ROUTE)
