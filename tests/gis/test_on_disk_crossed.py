"""Fields on disk equal those in memory under random combinations of rules, ground and options."""

import os
from dataclasses import replace

import numpy as np
import pytest

import waygrid as wg
from waygrid.gis.disk import tracing

from .test_on_disk import TINY, stored

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")

CASES = {"glance": 10, "brief": 20, "deep": 700}.get(os.environ.get("WAYGRID_TESTS"), 50)
NOWHERE = {"transform": (1, 0, 0, 0, 1, 0), "crs": None}
LAYOUTS = ["odd-r", "even-r", "odd-q", "even-q"]
SLOPES = ["tobler", "langmuir", "flat", lambda grade: np.where(grade < 0.2, 1 + grade**2, np.inf)]


def pick(random, *choices):
    return choices[random.integers(len(choices))]


def random_moves(random, allows_layouts):
    corners = pick(random, "never", "one", "always")
    steps = [(x, y) for x, y in random.integers(-4, 5, (7, 2)).tolist() if x or y]
    rules = [
        wg.Moves(4),
        wg.Moves(8, corners),
        wg.Moves(8, corners, diagonal=pick(random, 1, 2)),
        wg.Moves(16, corners),
        wg.Moves.custom([*steps, (1, 0), (0, -1)], corners=corners),
        wg.Moves.custom([*steps, (0, 19)], jump=True),
    ]
    if allows_layouts:
        layout = pick(random, *LAYOUTS)
        rules += [wg.Moves.hex(layout), wg.Moves.staggered(layout)] * 2
        rules += [wg.Moves.staggered(layout, 8, corners)] * 3
    charge, wrap = pick(random, "enter", "mean"), pick(random, "", "", "x", "y", "xy")
    return replace(pick(random, *rules), charge=charge, wrap=wrap)


def random_costs(random, shape):
    costs = pick(
        random,
        np.full(shape, 2.0),
        random.uniform(0.5, 9, shape),
        random.integers(0, 3, shape) * 2.0,
        np.kron(random.integers(0, 2, (9, 9)) * 2.0, np.ones((9, 9)))[: shape[0], : shape[1]],
    )
    costs[random.random(shape) < pick(random, 0, 0.1, 0.3)] = np.nan
    costs[0, 0] = 3
    return costs


def random_map(random, raster):
    """Return a raster, and the options with which to read it."""
    height, width = pick(random, (40, 50), (34, 18), (2, 66), (50, 4), (33, 35))
    place = pick(
        random,
        NOWHERE,
        NOWHERE,
        {},
        {"transform": (0.5, 0, 7, 0, -1.1, 80), "crs": "EPSG:4326"},
        {"transform": (360 / width, 0, -180, 0, -2, 85), "crs": "EPSG:4326"},
        {"transform": (360 / (width - 1), 0, -190, 0, -2, 85), "crs": "EPSG:4326"},
        {"transform": (5e4, 0, 0, 0, -5e4, 6e6), "crs": "EPSG:6933"},
    )
    moves = random_moves(random, place is NOWHERE and height % 2 == 0)
    if place.get("crs") and random.random() < 0.3:
        moves = pick(random, 4, 8, 16)  # which joins the edges of a globe
    costs = random_costs(random, (height, width))
    if place is NOWHERE or random.random() < 0.5:
        return raster(costs, **place), {"moves": moves}
    heights = random.uniform(0, 1e4 if place else 3, costs.shape)
    heights[random.random(costs.shape) < 0.03] = np.nan
    options = {"slope": pick(random, *SLOPES), "max_grade": pick(random, None, 0.15)}
    moves = replace(moves, charge="mean") if isinstance(moves, wg.Moves) else moves
    return raster(heights, **place), options | {"friction": costs, "moves": moves}


def random_cells(random, mask, count):
    cells = np.argwhere(mask)[:, ::-1]
    return [(x, y) for x, y in random.permutation(cells)[:count].tolist()]


@pytest.mark.parametrize("seed", range(CASES))
def test_disk_agrees_with_memory(raster, tmp_path, monkeypatch, seed):
    random = np.random.default_rng(seed)
    path, options = random_map(random, raster)
    grid, direction = wg.load(path, **options), pick(random, "from", "to")
    spread = getattr(grid, f"field_{direction}")
    cells = random_cells(random, grid.costs < np.inf, pick(random, 1, 1, 3, 30))
    typical = np.nan_to_num(spread(cells).costs, posinf=0).max() / 2
    at_starts = random.uniform(pick(random, 0, -1), 1, len(cells)) * pick(random, 0, typical)
    starts = dict(zip(cells, at_starts.tolist(), strict=True))
    more = {
        "max_cost": pick(random, None, None, typical * 1.01),
        "avoid": random_cells(random, grid.costs > -1, pick(random, 0, grid.costs.size // 20)),
    }
    expected, out = spread(starts, **more), tmp_path / "out.npy"
    found = wg.field_on_disk(path, starts, out, memory=TINY, direction=direction, **more, **options)
    rounding = {"rtol": 1e-11, "atol": 1e-11 * typical}
    np.testing.assert_allclose(stored(out), expected.costs, **rounding)

    ends = random_cells(random, expected.mask, 3)
    for cell in ends:
        route, in_memory = found.route(cell), expected.route(cell)
        assert route.cost == pytest.approx(in_memory.cost, 1e-11, rounding["atol"])
        assert route.cells == in_memory.cells

    # As if the ground round the route were too large for memory.
    monkeypatch.setattr(tracing.Tracer, "straightened", lambda _self, way, _most: way)
    walled = grid.copy()
    for cell in set(more["avoid"]) - set(starts):
        walled[cell] = wg.WALL
    for cell in ends:
        route = found.route(cell)
        root, end = (route.cells[i] for i in ((0, -1) if direction == "from" else (-1, 0)))
        assert end == cell
        np.testing.assert_allclose(route.cost, walled.cost_of(route.cells), **rounding)
        np.testing.assert_allclose(route.cost + starts[root], found[cell], **rounding)
