"""What 16 and 32 moves cost over 8, and a field on hills that are tighter than the usual ones."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter

import waygrid as wg

from . import duels, suite
from .report import best_times, duration, row, table_head, times

_SOURCE = 400, 400
_COUNTS = 8, 16, 32


def tight_hills() -> NDArray[np.float64]:
    """1024 x 1024 of noise that is smoothed over 8 cells, with whole costs from 1 to 9."""
    relief = uniform_filter(np.random.default_rng(0).random((1024, 1024)), 8)
    costs: NDArray[np.float64] = np.rint(1 + 8 * (relief - relief.min()) / np.ptp(relief))
    return costs


def measure() -> Iterator[str]:
    yield table_head("A field on", "8 moves", "16 moves", "Over 8", "32 moves", "Over 8")
    hills = suite.hills(8, whole=False).costs
    walls = np.where(np.random.default_rng(1).random(hills.shape) < 0.05, wg.WALL, 1.0)
    walls[_SOURCE] = 1
    globe = wg.Placement((1e-3, 0, 10, 0, -1e-3, 50), "degrees", surface="ellipsoid")
    maps: dict[str, Callable[..., wg.Grid]] = {
        "hills": partial(wg.Grid.from_costs, hills),
        "hills with 5% walls": partial(wg.Grid.from_costs, hills * walls),
        "hills, in degrees": partial(wg.Grid.from_costs, hills, placement=globe),
        "tight hills": partial(wg.Grid.from_costs, tight_hills()),
        "open ground": partial(wg.Grid.from_costs, np.ones_like(hills)),
        "uniform ground with 5% walls": partial(wg.Grid.from_costs, walls),
        "slopes, by Tobler's rule": partial(wg.Grid.from_elevation, 60 * hills, cell_size=30),
    }
    for name, make in maps.items():
        grids = [make(moves=count) for count in _COUNTS]
        eight, *others = best_times([partial(g.field_from, _SOURCE, workers=1) for g in grids], 5)
        cells = [cell for own in others for cell in (duration(own), times(own / eight))]
        yield row(name, duration(eight), *cells)

    yield ""
    yield table_head("Work", "Moves", "Fastest peer", "Its time", "waygrid", "Lead")
    jobs = duels._fields(wg.Grid.from_costs(tight_hills(), moves=8), _SOURCE)
    yield duels._duel("A field on tight hills", 8, jobs)
