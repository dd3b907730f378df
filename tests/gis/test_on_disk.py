"""Fields on disk equal SciPy's and those in memory, with tiles of 16 cells on small rasters."""

import pickle

import numpy as np
import pytest
import rasterio
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

import waygrid as wg

from .samples import centre, in_degrees, patch, source, vector_file, vrt

pytestmark = pytest.mark.slow

TINY = "100kB"
SHAPE = 70, 90


def winding(seed, shape=SHAPE, least=1):
    """Uneven costs, scattered walls, and long walls with gaps at alternate ends."""
    random = np.random.default_rng(seed)
    costs = random.uniform(least, 9, shape).astype(np.float32)
    costs[random.random(shape) < 0.08] = np.nan
    for number, y in enumerate(range(5, shape[0] - 3, 7)):
        costs[y : y + 2] = np.nan
        costs[y - 1 : y + 3, slice(0, 4) if number % 2 else slice(-4, None)] = 2
    costs[1, 1] = costs[-1, -1] = 1
    return costs


def stored(path):
    if path.suffix == ".npy":
        return np.load(path)
    with rasterio.open(path) as raster:
        return raster.read(1, masked=True).filled(np.inf)


def check(path, starts, direction="from", field_options=None, name="out.tif", **options):
    """Compare the costs with those in memory, and check some routes on the grid in memory."""
    more = field_options or {}
    out, grid = path.with_name(name), wg.load(path, **options)
    found = wg.field_on_disk(path, starts, out, memory=TINY, direction=direction, **more, **options)
    expected = getattr(grid, f"field_{direction}")(starts, **more)
    np.testing.assert_array_equal(stored(out), expected.costs)
    assert (found.reached, found.placement) == (expected.mask.sum(), grid.placement)
    assert found.tiles > 4
    reached = expected.cells()
    assert found.dearest == expected[reached[-1]]
    for cell in (reached[0], reached[len(reached) // 3], reached[-1]):
        route = found.route(cell)
        root, end = (route.cells[i] for i in ((0, -1) if direction == "from" else (-1, 0)))
        assert end == cell
        assert root in expected.sources
        at_root = starts[root] if isinstance(starts, dict) else 0
        assert route.cost == pytest.approx(grid.cost_of(route.cells), 1e-11)
        assert route.cost + at_root == pytest.approx(found[cell], 1e-11, 1e-9)
    return found


def by_scipy(costs, starts, steps):
    """Mean costs on cells of 10 m, and diagonals that may pass walls."""
    index = np.arange(costs.size).reshape(costs.shape)
    around, padded = np.pad(index, 1), np.pad(costs.astype(float), 1, constant_values=np.nan)
    edges = []
    for dx, dy in steps:
        there = slice(1 + dy, 1 + dy + len(costs)), slice(1 + dx, 1 + dx + costs.shape[1])
        weights = 10 * np.hypot(dx, dy) * (costs + padded[there]) / 2
        edges.append([each[np.isfinite(weights)] for each in (weights, index, around[there])])
    weights, tails, heads = map(np.concatenate, zip(*edges, strict=True))
    graph = coo_array((weights, (tails, heads)), (costs.size,) * 2).tocsr()
    roots = [index[y, x] for x, y in starts]
    return dijkstra(graph, indices=roots, min_only=True).reshape(costs.shape)


@pytest.mark.parametrize("count", [4, 8])
@pytest.mark.parametrize("seed", range(3))
def test_it_equals_scipy_round_winding_walls(raster, tmp_path, seed, count):
    costs, starts = winding(seed), [(1, 1), (89, 69)][: 1 + seed % 2]
    steps = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if 0 < abs(x) + abs(y) <= count // 4]
    moves = wg.Moves(count, corners="always", charge="mean")
    found = wg.field_on_disk(raster(costs), starts, tmp_path / "a.tif", memory=TINY, moves=moves)
    np.testing.assert_allclose(stored(found.path), by_scipy(costs, starts, steps), rtol=1e-12)
    assert found.reached > costs.size / 2
    assert found.visits > 2 * found.tiles == 60


RULES = [
    4,
    8,
    16,
    32,
    wg.Moves(32, wrap="xy"),
    wg.Moves(8, corners="one"),
    wg.Moves(8, corners="always", diagonal=1, charge="mean"),
    wg.Moves(8, wrap="xy"),
    wg.Moves(16, wrap="x"),
    wg.Moves.custom([(1, 0), (0, 1), (-3, 0), (2, -1), (0, 19)], jump=True),
]


@pytest.mark.parametrize("direction", ["from", "to"])
@pytest.mark.parametrize("moves", RULES, ids=range(len(RULES)))
def test_every_rule(raster, moves, direction):
    check(raster(winding(3, (40, 50))), [(1, 1), (49, 39)], direction, moves=moves)


@pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
@pytest.mark.parametrize("moves", [8, wg.Moves.hex("odd-r"), wg.Moves.hex("even-q", wrap="x")])
def test_a_raster_with_no_coordinates(raster, moves):
    check(raster(winding(4), transform=(1, 0, 0, 0, 1, 0), crs=None), (1, 1), moves=moves)


@pytest.mark.parametrize("direction", ["from", "to"])
@pytest.mark.parametrize(
    ("transform", "crs", "shape", "surface"),
    [
        ((0.01, 0, 7.3, 0, -0.013, 61.7), "EPSG:4326", (40, 50), "ellipsoid"),
        ((7.2, 0, -180, 0, -4.5, 90), "EPSG:4326", (40, 50), "ellipsoid"),  # a whole globe
        ((7.2, 0, -183.6, 0, -4, 80), "EPSG:4326", (40, 51), "ellipsoid"),  # with 180 twice
        ((7.2, 0, -183.6, 0, -4, 80), "EPSG:4326", (40, 54), "ellipsoid"),
        ((36, 0, -180, 0, -2, 90), "EPSG:4326", (90, 10), "ellipsoid"),  # narrower than a tile
        ((900, 0, 1e6, 0, -900, 8e6), "EPSG:3857", (40, 50), "mercator"),
        ((5e4, 0, 0, 0, -5e4, 6e6), "EPSG:6933", (40, 50), "projection"),
        ((8, 6, 500_000, 3, -4, 5e6), "EPSG:32633", (40, 50), "plane"),
    ],
)
def test_lengths_on_the_ground(raster, transform, crs, shape, surface, direction):
    path = raster(winding(5, shape), transform=transform, crs=crs)
    assert check(path, (1, 1), direction).placement.surface == surface


def test_starting_costs_a_limit_and_cells_to_avoid(raster):
    path = raster(winding(6))
    check(path, {(1, 1): 250.5, (89, 69): 40}, name="out.npy")
    found = check(
        path, (1, 1), field_options={"max_cost": 9000, "avoid": [(1, 1), (2, 1), (16, 2)]}
    )
    assert found.route((89, 69)).status is wg.Status.LIMIT


def test_a_cost_that_equals_nodata_is_kept(raster, tmp_path):
    found = wg.field_on_disk(raster(winding(6)), {(1, 1): -9999}, tmp_path / "a.tif", memory=TINY)
    assert found[1, 1] == -9999
    assert found.route((89, 69)).cost == pytest.approx(found[89, 69] + 9999)


@pytest.mark.parametrize("direction", ["from", "to"])
@pytest.mark.parametrize("free", [0, 1e-30])
def test_a_route_crosses_many_tiles_of_free_ground(raster, direction, free):
    costs = winding(7, (40, 50))
    costs[3:-3][np.isfinite(costs[3:-3])] = free
    found = check(raster(costs), (1, 1), direction)
    assert found.route((49, 39)).steps > 150


def test_reader_options(raster, tmp_path):
    classes = np.nan_to_num(winding(8), nan=99).astype(np.uint8)
    path = raster(classes, dtype="uint8")
    check(path, (1, 1), nodata=99)
    check(path, (1, 1), costs={value: 0.1 * value for value in range(1, 9)}, walls=[99])
    check(path, (1, 1), nodata=99, bounds=patch(0, 0, 60, 50))
    check(path, (69, 56), nodata=99, bounds=patch(20, 13, 89, 69))
    river = shapely.LineString([centre(3, 60), centre(40.5, 20.5), centre(60.5, 0.5)])
    barriers = [river, patch(70, 28, 75, 50)]
    check(path, (1, 1), barriers=barriers)
    file = vector_file(tmp_path / "b.gpkg", [in_degrees(b) for b in barriers], "EPSG:4326")
    check(path, (1, 1), barriers=file)


def test_a_window_is_priced_as_the_whole_raster_is(raster, tmp_path):
    """The first rows look like a mask, and lack the key 0.5."""
    costs = np.ones(SHAPE)
    costs[::3, ::3], costs[-1] = 0, 5
    check(path := raster(costs, dtype="uint8"), (1, 1))
    with rasterio.open(path, "r+") as file:
        file.scales = [0.1]
    check(path, (1, 1), costs="0.5=7,*=2")
    with pytest.raises(wg.WaygridError, match="only 0 and 1"):
        wg.field_on_disk(raster(costs[:-1]), (1, 1), tmp_path / "a.tif", memory=TINY)
    costs[50, 60] = -3
    with pytest.raises(wg.WaygridError, match=r"map.tif: cell \(60, 50\) has -3"):
        wg.field_on_disk(raster(costs), (1, 1), tmp_path / "a.tif", memory=TINY)


def hills(shape=(40, 50)):
    y, x = np.indices(shape)
    heights = 9 * np.sin(x / 5) * np.cos(y / 7) + np.random.default_rng(0).random(shape)
    heights[20, 3:] = np.nan
    return heights


@pytest.mark.parametrize("direction", ["from", "to"])
@pytest.mark.parametrize(
    "options",
    [
        {"slope": "tobler"},
        {"slope": "langmuir", "friction": 2, "moves": 16, "height_unit": "feet"},
        {"slope": "flat", "max_grade": 0.1, "barriers": patch(10, 0, 11, 12)},
        {"slope": lambda grade: 1 + np.maximum(grade, 0) * 9, "friction": winding(1, (40, 50))},
    ],
    ids=["tobler", "langmuir", "road", "function"],
)
def test_slopes(raster, options, direction):
    assert check(raster(hills()), (1, 1), direction, **options).reached > 600


def test_tiles_leave_room_for_the_factors_of_a_slope_function(raster, tmp_path):
    """With 32 moves they take 256 bytes a cell, which is more than all the rest of a tile."""
    path, out = raster(hills()), tmp_path / "a.npy"
    named, function = (
        wg.field_on_disk(path, (1, 1), out, memory="4MB", moves=32, slope=slope)
        for slope in ("flat", np.ones_like)
    )
    assert (named.tiles, function.tiles) == (2, 4)
    assert function.dearest == pytest.approx(named.dearest, 1e-12)


def test_slopes_on_a_globe_and_with_a_larger_friction_raster(raster):
    globe = raster(hills() * 3000, transform=(7.2, 0, -180, 0, -4, 80), crs="EPSG:4326")
    check(globe, (1, 1), slope="tobler")
    heights, friction = raster(hills()), raster(winding(2), "friction.tif")
    check(heights, (1, 1), friction=friction, bounds=patch(0, 2, 49, 39))
    with pytest.raises(wg.WaygridError, match="is read from this file"):
        wg.field_on_disk(heights, (1, 1), friction, friction=friction)


@pytest.mark.parametrize("direction", ["from", "to"])
def test_slopes_across_the_top_edge_of_a_map_in_degrees(raster, direction):
    """A step across that edge is not as long there as back."""
    path = raster(hills() * 900, transform=(0.5, 0, 7, 0, -1.5, 82), crs="EPSG:4326")
    check(path, (9, 2), direction, slope="tobler", moves=wg.Moves(8, charge="mean", wrap="y"))


@pytest.mark.parametrize("direction", ["from", "to"])
def test_routes_near_the_edge_of_a_tile_are_those_in_memory(raster, tmp_path, direction):
    path = raster(np.full((60, 1000), 3))
    for start in (745, 767, 768, 790):  # a tile has 768 columns, and a halo of 32
        found = wg.field_on_disk(path, (start, 7), tmp_path / "a.npy", direction=direction)
        expected = getattr(wg.load(path), f"field_{direction}")((start, 7))
        for cell in [(810, 7), (760, 50), (3, 59), (999, 40)]:
            assert found.route(cell).cells == expected.route(cell).cells


def test_a_route_whose_surroundings_are_too_large_is_as_cheap(raster, tmp_path):
    found = wg.field_on_disk(
        raster(np.full((400, 400), 2)), (0, 0), tmp_path / "a.npy", memory="8MB"
    )
    assert found.route((399, 300)).cost == pytest.approx(20 * (99 + 300 * 2**0.5))


def test_a_height_is_judged_with_the_whole_raster(raster, tmp_path):
    """-9999 passes for a height only where the file marks other cells as having no data."""
    heights = hills()
    heights[5, 5] = -9999
    check(raster(heights), (1, 1), slope="flat")
    path = raster(np.nan_to_num(heights))
    with pytest.raises(wg.WaygridError, match="looks like a mark for no data"):
        wg.field_on_disk(path, (1, 1), tmp_path / "a.tif", memory=TINY, slope="flat")


def test_a_mosaic_and_a_text_raster(raster, tmp_path):
    raster(winding(9, (40, 50)), "part.tif")
    parts = source("part.tif", 0, 0, (50, 40)) + source("part.tif", 45, 20, (50, 40))
    (mosaic := tmp_path / "a.vrt").write_text(vrt(parts, (95, 60)))
    check(mosaic, (1, 1))
    with pytest.raises(wg.WaygridError, match="is read from this file"):
        wg.field_on_disk(mosaic, (1, 1), tmp_path / "part.tif")
    header = "ncols 50\nnrows 40\nxllcorner 900\nyllcorner 0\ncellsize 5"
    np.savetxt(text := tmp_path / "a.asc", winding(9, (40, 50)), header=header, comments="")
    check(text, (1, 1))


def test_the_file_lies_where_the_raster_does(land, tmp_path):
    found = wg.field_on_disk(land, shapely.Point(centre(1, 2)), tmp_path / "a.tif")
    wg.export(wg.load(land).field_from((1, 2)), tmp_path / "b.tif")
    with rasterio.open(found.path) as ours, rasterio.open(tmp_path / "b.tif") as theirs:
        assert ours.meta == theirs.meta
        np.testing.assert_array_equal(ours.read(), theirs.read())
    assert found.route((11, 0)).points[0] == centre(1, 2)


def test_a_pickled_field_traces_routes_later(raster, tmp_path, monkeypatch):
    raster(winding(1))
    monkeypatch.chdir(tmp_path)
    found = wg.field_on_disk("map.tif", (1, 1), "a.tif", memory=TINY, barriers=patch(9, 0, 9, 1))
    monkeypatch.undo()
    assert pickle.loads(pickle.dumps(found)).route((89, 69)) == found.route((89, 69))
    raster(winding(1) * 2)
    with pytest.raises(wg.WaygridError, match="has the raster or the field changed"):
        found.route((89, 69))


def test_no_route(land, tmp_path):
    out = tmp_path / "a.tif"
    assert wg.field_on_disk(land, (0, 0), out).route((6, 0)).status is wg.Status.UNREACHABLE
    assert wg.field_on_disk(land, (6, 0), out).route((0, 0)).status is wg.Status.START_BLOCKED
    assert np.isinf(stored(out)).all()
    assert wg.field_on_disk(land, [], out).reached == 0


def test_progress_rises_to_its_total(raster, tmp_path):
    calls = []
    options = {"memory": TINY, "progress": lambda *call: calls.append(call)}
    wg.field_on_disk(raster(winding(1)), (1, 1), tmp_path / "a.tif", **options)
    assert calls == sorted(calls)
    assert len(set(calls)) > 30
    assert calls[-1][0] == calls[-1][1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"memory": "lots"}, "memory must be a size"),
        ({"memory": 300}, "as in 500MB"),
        ({"starts": (12, 0)}, "off the 12 x 8 map"),
        ({"starts": {(0, 0): np.nan}}, "finite number"),
        ({"direction": "up"}, "direction must be"),
        ({"direction": np.array(["from", "to"])}, "direction must be"),
        ({"direction": np.array("to")}, "direction must be"),
        ({"out": "a.png"}, ".tif, .tiff or .npy"),
        ({"out": "map.tif"}, "is read from this file"),
        ({"out": "nowhere/a.tif"}, "cannot write it"),
        ({"path": "missing.tif"}, "missing.tif: No such file"),
        ({"path": "yard"}, "only rasters"),
        ({"threshold": 0.5}, "does not apply"),
        ({"client": "tcp"}, "dask.distributed.Client"),
    ],
)
def test_bad_input(land, monkeypatch, arguments, message):
    monkeypatch.chdir(land.parent)
    with pytest.raises(wg.WaygridError, match=message):
        wg.field_on_disk(**{"path": land, "starts": (0, 0), "out": "a.tif"} | arguments)
    assert list(land.parent.iterdir()) == [land]


def test_a_mistyped_option_is_shown_those_for_reading(tmp_path):
    with pytest.raises(wg.WaygridError, match=r"unknown option 'nodat'.* max_cost.* nodata"):
        wg.field_on_disk(tmp_path / "map.tif", (0, 0), tmp_path / "out.tif", nodat=0)
