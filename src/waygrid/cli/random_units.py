"""Places the units of `waygrid crowd` at random."""

from itertools import cycle, islice

import numpy as np
from numpy.typing import NDArray

from .._inputs.cells import Cell, cell_at
from ..crowd.footprints import Geometry
from ..crowd.inputs import grid_for
from ..errors import WaygridError
from ..grid import Grid
from ..render.words import counted

DEFAULT_AGENTS = 100


def placed_at_random(
    grid: Grid, agents: int | None, pattern: list[int], seed: int
) -> tuple[list[Cell], list[Cell]]:
    """Starts and goals for units that take the sizes of `pattern` in turn. Each is in the largest
    connected component for its size, and no two bodies overlap."""
    rooms = {size: _largest_region(grid_for(grid, size), size) for size in sorted(set(pattern))}
    cells = len(rooms[min(pattern)])
    if agents is None:  # large units need more room to pass each other, and have less
        fit = len(rooms[max(pattern)]) // (4 * max(pattern) ** 2)
        agents = max(min(DEFAULT_AGENTS, fit), len(pattern))
    if agents > cells:
        raise WaygridError(
            f"{agents:,} units do not fit: the largest region has {counted(cells, 'cell')}"
        )
    sizes, chance = list(islice(cycle(pattern), agents)), np.random.default_rng(seed)
    return _scattered(grid, rooms, sizes, chance), _scattered(grid, rooms, sizes, chance)


def _largest_region(grid: Grid, size: int) -> NDArray[np.intp]:
    labels = grid.regions()
    if not labels.any():
        unit = "a unit" if size == 1 else f"a unit of size {size}"
        raise WaygridError(f"the map has no open cell on which to place {unit}")
    return np.flatnonzero(labels == np.bincount(labels[labels > 0]).argmax())


def _scattered(
    grid: Grid, rooms: dict[int, NDArray[np.intp]], sizes: list[int], chance: np.random.Generator
) -> list[Cell]:
    """The largest are placed first, while there is most room."""
    geometry, taken = Geometry.of(grid), set[int]()
    placed: dict[int, Cell] = {}
    for size in sorted(set(sizes), reverse=True):
        units = [unit for unit, own in enumerate(sizes) if own == size]
        # No more cells than this can be ruled out by the other bodies.
        enough = min(sum((size + other - 1) ** 2 for other in sizes), len(rooms[size]))
        candidates = iter(chance.choice(rooms[size], enough, replace=False).tolist())
        for unit in units:
            for index in candidates:
                body = geometry.squares(np.array([index]), size)[0].tolist()
                if taken.isdisjoint(body):
                    placed[unit] = cell_at(index, grid.width)
                    taken.update(body)
                    break
            else:
                raise WaygridError(
                    f"{len(sizes):,} units do not fit: after {len(placed):,} had been placed at "
                    f"random, there was no room for one of size {size}"
                )
    return [placed[unit] for unit in range(len(sizes))]
