"""Reads the ground of any window of a raster: its costs, or its friction and its heights.

The readers refuse values that look like a mistake, such as a table of only 0 and 1. That is a
judgement of a whole raster, so here a window that fails it is judged again in the whole's company.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..._inputs.costs import Costs
from ...errors import WaygridError
from ...formats import aligned, elevation, raster
from ...formats.band import Band, Window
from ...formats.files import naming
from ...formats.request import Request
from ...formats.values import Mask
from ...grid import Grid
from ...moves import Moves
from ...placement import Placement
from .budget import Budget
from .tiles import Builder, Layers

Reader: TypeAlias = Callable[[Window], Layers]

_MOST_SAMPLES = 1 << 16  # of a raster's different values: all of them, if it has 16 bits
_ABOUT_A_CELL = re.compile(r"cell \((\d+), (\d+)\)")


class Layer:
    """Converts windows within one `area` of a band, as `convert` would convert all of it."""

    def __init__(
        self, convert: Callable[[Request, Band, Window], Costs], area: Window, budget: Budget
    ) -> None:
        self._convert, self._area, self._budget = convert, area, budget
        self._samples: tuple[NDArray[Any], Mask] | None = None

    def read(self, request: Request, band: Band, window: Window) -> Costs:
        try:
            return self._convert(request, band, self._in_band(window))
        except WaygridError as error:
            if cell := _ABOUT_A_CELL.match(str(error)):
                x, y = window.x + int(cell[1]), window.y + int(cell[2])
                raise WaygridError(f"cell {(x, y)}{str(error)[cell.end() :]}") from None

        # The window may look wrong only for lack of the values that the rest of the area has.
        # If it is still refused in one row with a sample of those, so would the whole area be.
        self._samples = self._samples or self._sample(band)
        pairs = zip(band.read(self._in_band(window)), self._samples, strict=True)
        stored, missing = (np.append(*pair)[np.newaxis] for pair in pairs)
        size = window.width * window.height
        are_costs = not request.legend and (band.scale, band.offset) == (1, 0)
        if are_costs and self._convert is raster.read_costs:
            missing[0, size:] |= stored[0, size:] < 0  # a negative cost is for its own window
        row = band._replace(width=stored.size, read_part=lambda _: (stored, missing))
        converted = self._convert(request, row, Window(0, 0, stored.size, 1))
        return converted[0, :size].reshape(window.height, window.width)

    def _in_band(self, window: Window) -> Window:
        return window._replace(x=window.x + self._area.x, y=window.y + self._area.y)

    def _sample(self, band: Band) -> tuple[NDArray[Any], Mask]:
        """Return the different stored values, or an even spread of them, and a missing one if
        there is any. This reads the whole area."""
        present: list[NDArray[Any]] = []
        absent: list[NDArray[Any]] = []
        for strip in self._budget.strips(self._area.width, self._area.height):
            stored, missing = band.read(self._in_band(strip))
            distinct = np.unique(np.concatenate([*present, stored[~missing]]))
            picks = np.linspace(0, len(distinct) - 1, min(len(distinct), _MOST_SAMPLES))
            present = [distinct[picks.round().astype(np.intp)]]
            if missing.any():
                absent = [stored[missing][:1].copy()]
        samples = np.concatenate(present + absent)
        return samples, np.arange(len(samples)) >= len(present[0])


class FlatGround:
    """A raster of costs, which are its one layer."""

    def __init__(self, request: Request, area: Window, budget: Budget) -> None:
        self._request, self._costs = request, Layer(raster.read_costs, area, budget)
        self.build: Builder = Grid.from_costs

    @contextmanager
    def reading(self, band: Band) -> Iterator[Reader]:
        yield lambda window: [self._costs.read(self._request, band, window)]


class SlopedGround:
    """An elevation model. Its layers are the friction and the heights."""

    def __init__(
        self,
        request: Request,
        band: Band,
        area: Window,
        placement: Placement | None,
        budget: Budget,
    ) -> None:
        self._request, self._area = request, area
        self._heights = Layer(elevation.read_heights, area, budget)
        self.build: Builder = partial(_sloped_grid, elevation.slope_rule(request, band))
        self._friction: float | Layer | None = elevation.uniform_friction(request)
        if self._friction is None:
            with elevation.open_friction(request, area) as (second, other):
                under = aligned.window_under(second, other, placement, area.width, area.height)
            self._friction = Layer(raster.read_costs, under, budget)

    @contextmanager
    def reading(self, band: Band) -> Iterator[Reader]:
        request, friction = self._request, self._friction

        def read(window: Window) -> Layers:
            heights = self._heights.read(request, band, window)
            if isinstance(friction, Layer):
                with naming(second.file):
                    return [friction.read(second, other, window), heights]
            return [np.full(heights.shape, friction), heights]

        # An error from the block is about the heights, or has been named, so the friction's file
        # is closed without being shown it: it would put its own name in front.
        with closing(ExitStack()) as stack:
            if isinstance(friction, Layer):
                second, other = stack.enter_context(elevation.open_friction(request, self._area))
            yield read


def _sloped_grid(
    rule: dict[str, Any], friction: Costs, heights: Costs, moves: Moves, placement: Placement | None
) -> Grid:
    return Grid.from_elevation(heights, friction=friction, moves=moves, placement=placement, **rule)
