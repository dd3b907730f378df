"""Geometries in place of cells: in questions, in edits and as --burn."""

import json
import pickle
import tracemalloc
from itertools import product

import numpy as np
import pytest
import shapely
from shapely import LineString, Point, box

import waygrid as wg
from waygrid._map import archive, editing
from waygrid._planning.batch import solver
from waygrid._world import geometries

from .samples import centre, geojson, in_degrees, patch, vector_file


class Series:
    """What waygrid uses of a GeoSeries, in longitude and latitude."""

    crs, total_bounds, __geo_interface__ = "EPSG:4326", None, None

    def __init__(self, *shapes):
        self.geometry = [shape and in_degrees(shape) for shape in shapes]

    def __iter__(self):
        return iter(self.geometry)


def at(x, y):
    return Point(centre(x, y))


def block(x0, y0, x1, y1):
    return [(x, y) for y in range(y0, y1 + 1) for x in range(x0, x1 + 1)]


def blank(side=9, **rule):
    return wg.Grid.from_costs(np.ones((side, side)), **rule)


@pytest.mark.parametrize("option", ["avoid", "stop_at"])
@pytest.mark.parametrize(
    "given",
    [
        shapely.union(patch(3, 0, 4, 6), at(9, 1)),
        [patch(3, 0, 4, 6), (9, 1)],
        [(9, 1), Series(patch(3, 0, 4, 6))],
        {at(9, 1), patch(3, 0, 4, 6)},
        Series(patch(3, 0, 4, 6), None, at(9, 1), at(90, 1), patch(50, 50, 60, 60)),
    ],
)
def test_a_geometry_marks_its_cells(grid, option, given):
    cells = {option: [*block(3, 0, 4, 6), (9, 1)]}
    expected = grid.field_from((0, 0), **cells).costs
    assert not np.array_equal(expected, grid.field_from((0, 0)).costs)
    assert np.array_equal(grid.field_from(at(0, 0), **{option: given}).costs, expected)
    route = grid.route((0, 0), (11, 0), **cells)
    assert grid.route_many([(at(0, 0), at(11, 0))], **{option: given}) == [route]
    walker = wg.SimulatedWorld(grid, at(0, 0))
    assert wg.navigate(walker, at(11, 0), **{option: given}).cost == pytest.approx(route.cost)


def test_penalties_add_up_where_places_overlap(grid):
    extra = np.zeros((8, 12))
    extra[1:4, 1:4] += 2
    extra[3:5, 3:5] += 5
    extra[3, 3] += 1
    extra[0, 2] = wg.WALL
    given = {patch(1, 1, 3, 3): 2, patch(3, 3, 4, 4): 5, (3, 3): 1, at(2, 0): wg.WALL}
    found, expected = (grid.field_from((0, 0), penalty=each).costs for each in (given, extra))
    assert np.array_equal(found, expected)


def test_each_cell_of_a_source_has_its_starting_cost(grid, land, tmp_path):
    given = {patch(0, 0, 1, 1): 30, (11, 7): 5}
    expected = grid.field_from(dict.fromkeys(block(0, 0, 1, 1), 30) | {(11, 7): 5})
    assert np.array_equal(grid.field_from(given).costs, expected.costs)
    on_disk = wg.field_on_disk(land, given, tmp_path / "field.npy")
    assert on_disk[at(3, 3)] == pytest.approx(expected[at(3, 3)])


def test_a_geometry_that_is_a_dict_has_no_starting_costs(grid, land, tmp_path):
    class AsInGeojson(dict):
        __geo_interface__ = property(dict)

    given, expected = AsInGeojson(at(2, 1).__geo_interface__), grid.field_from((2, 1))
    assert np.array_equal(grid.field_from(given).costs, expected.costs)
    assert wg.gis.read_sites(grid, given)[1].tolist() == [[2, 1]]
    on_disk = wg.field_on_disk(land, given, tmp_path / "field.npy")
    assert on_disk[7, 5] == pytest.approx(expected[7, 5])


def test_a_mask_for_a_raster_on_disk_is_read_as_a_grid_reads_one(grid, land, tmp_path):
    mask, out = np.eye(8, 12, dtype=bool), tmp_path / "field.npy"
    on_disk = wg.field_on_disk(land, mask.tolist(), out)
    assert on_disk[11, 0] == pytest.approx(grid.field_from(mask)[11, 0])
    with pytest.raises(wg.WaygridError, match=r"mask has shape \(12, 8\)"):
        wg.field_on_disk(land, mask.T, out)


def test_a_point_is_its_cell(grid):
    twin = pickle.loads(pickle.dumps(grid)).copy()
    twin.link(at(0, 0), at(11, 0), 1)
    assert twin.route(at(0, 0), at(11, 0)).cells == [(0, 0), (11, 0)]
    assert grid.reachable(at(0, 0), Series(patch(9, 0, 11, 1)))
    assert list(grid.search(at(0, 0), patch(9, 0, 9, 0)))[-1].cell == (9, 0)
    assert grid.field_to((0, 0)).next(at(1, 0)) == (0, 0)
    assert grid.cost_of(Series(at(0, 0), at(1, 0))) == grid.cost_of([(0, 0), (1, 0)])
    assert grid.neighbors(at(2, 2)) == grid.neighbors((2, 2))
    stops = [(2, 5), (9, 1)]
    for given in (Series(at(2, 5), at(9, 1)), [at(2, 5), (9, 1)]):
        assert grid.route((0, 0), (11, 7), via=given) == grid.route((0, 0), (11, 7), via=stops)


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (lambda g: g.route(patch(0, 0, 1, 1), (3, 3)), "start must be one cell.* covers 4"),
        (lambda g: g.link((3, 3), patch(0, 0, 1, 1), 1), "must be one cell"),
        (lambda g: g.route((0, 0), (3, 3), avoid=box(0, 0, 5, 5)), "no geometry is on the map"),
        (lambda g: g.__setitem__(box(0, 0, 5, 5), 1), "no geometry is on the map"),
        (lambda g: g.__setitem__([at(0, 0), (1, 1)], 1), "only geometries"),
        (lambda g: g.__setitem__(patch(0, 0, 1, 1), [1, 2]), "geometry selects 4 cells"),
        (lambda g: g.__setitem__(patch(0, 0, 1, 1), -1), "negative"),
        (lambda g: g.cost_matrix(Series(at(0, 0), None), (1, 1)), "empty"),
        (lambda g: g.route((0, 0), (3, 3), via=[LineString()]), "empty"),
        (lambda g: g.route((0, 0), (3, 3), via=patch(0, 4, 1, 5), turn_cost=1), "turn_cost"),
        (lambda g: blank().route((0, 0), (3, 3), avoid=Series(patch(0, 0, 1, 1))), "CRS"),
    ],
)
def test_a_geometry_that_cannot_serve_is_refused(grid, call, reason):
    before = grid.costs.copy()
    with pytest.raises(wg.WaygridError, match=reason):
        call(grid)
    assert np.array_equal(grid.costs, before)


def random_case(seed):
    """A small map, some boxes with their cells, and options that mark other cells."""
    rng = np.random.default_rng(seed)
    costs = rng.choice([0, 1, 1, 2, 7, wg.WALL], (7, 7))
    grid = wg.Grid.from_costs(costs, moves=[4, 8][seed % 2])
    corners = [
        (x, y, x + w, y + h) for x, y, w, h in rng.integers(0, (6, 6, 2, 2), (4, 4)).tolist()
    ]
    shapes = [box(x - 0.2, y - 0.2, u + 0.2, v + 0.2) for x, y, u, v in corners]
    some = [list(map(tuple, rng.integers(0, 7, (4, 2)).tolist())) for _ in range(3)]
    options = {"avoid": some[0], "stop_at": some[1], "penalty": dict.fromkeys(some[2], 3)}
    return grid, shapes, [block(*each) for each in corners], options if seed % 3 else {}


@pytest.mark.parametrize("seed", range(60))
def test_a_stop_is_touched_where_that_is_cheapest(seed):
    grid, shapes, cells, options = random_case(seed)
    grid[0, 0] = grid[6, 6] = 1
    routes = [grid.route((0, 0), (6, 6), via=via, **options) for via in product(*cells[:2])]
    found = grid.route((0, 0), (6, 6), via=shapes[:2], **options)
    assert found.cost == pytest.approx(min(route.cost for route in routes))
    assert found.status in {route.status for route in routes}


@pytest.mark.parametrize("seed", range(30))
def test_a_patch_is_one_row_or_column_of_a_matrix(seed):
    grid, shapes, cells, options = random_case(seed)
    points = block(0, 3, seed % 7, 3)
    rows, columns = [*cells[:2], *([p] for p in points)], [cells[2], [(6, 0)], cells[3]]
    expected = [
        [min(grid.route(a, goals, **options).cost for a in starts) for goals in columns]
        for starts in rows
    ]
    found = grid.cost_matrix([*shapes[:2], *points], [shapes[2], (6, 0), shapes[3]], **options)
    np.testing.assert_allclose(found, expected)


def test_a_stop_may_be_touched_at_a_goal_that_cannot_be_left():
    grid, stop = blank(), box(3.8, -0.2, 4.2, 2.2)
    assert grid.route((0, 0), (4, 0), via=[stop], stop_at=[(4, 0)]).cost == 4
    assert grid.route((0, 0), (8, 0), via=[stop], stop_at=[(4, 0)]).cost == 10


@pytest.mark.parametrize("marks", ["avoid", "stop_at"])
def test_many_marked_starts_go_to_a_patch(marks):
    grid, units = blank(moves=8), block(0, 0, 6, 3)
    found = grid.cost_matrix(units, [box(4.8, 2.8, 8.2, 4.2)], **{marks: units})
    routes = [grid.route(unit, block(5, 3, 8, 4), **{marks: units}) for unit in units]
    np.testing.assert_allclose(found[:, 0], [route.cost for route in routes])


def test_a_matrix_of_patches_is_worked_out_on_a_cluster(client, monkeypatch):
    grid, shapes, _, options = random_case(1)
    places = [*shapes, *block(0, 3, 6, 3)]
    expected = grid.cost_matrix(places, places, **options)
    monkeypatch.setattr(solver, "Job", None)  # so that this process can answer nothing
    np.testing.assert_allclose(grid.cost_matrix(places, places, client=client, **options), expected)


@pytest.fixture
def small_tiles(monkeypatch):
    monkeypatch.setattr(geometries, "_TILE", 4)
    monkeypatch.setattr(editing, "_TILE", 3)


@pytest.mark.parametrize("seed", range(30))
def test_an_edit_prices_every_cell_that_is_touched(seed, small_tiles):
    corners = np.random.default_rng(seed).uniform(-1, 13, (3, 2))
    shape = [LineString, shapely.Polygon, shapely.MultiPoint][seed % 3](corners)
    squares = np.array([box(x - 0.5, y - 0.5, x + 0.5, y + 0.5) for x, y in block(0, 0, 11, 11)])
    grid = blank(12)
    live, field = grid.for_size(2, live=True) if seed % 2 else None, grid.field_from((0, 0))
    grid[shape] += 4
    is_edited = grid.costs.ravel() == 5
    assert is_edited[shapely.intersects(squares, shape)].all()
    assert shapely.dwithin(squares[is_edited], shape, 0.002).all()
    assert np.array_equal(field.updated(grid).costs, grid.field_from((0, 0)).costs)
    assert live is None or np.array_equal(live.costs, grid.for_size(2).costs)
    grid[shape] = np.arange(is_edited.sum())
    assert grid.costs.ravel()[is_edited].tolist() == list(range(is_edited.sum()))


@pytest.mark.parametrize(
    "ends", [(0, 0, 8, 8), (0, 8, 8, 0), (0, 1, 8, 5), (0, 0, 8, 3), (0, 3.5, 8, 3.5)]
)
def test_a_line_has_no_diagonal_joint(ends, small_tiles):
    line = LineString([ends[:2], ends[2:]])
    road = wg.Grid.from_costs(np.full((9, 9), wg.WALL))
    road[line] = 1
    assert road.regions().max() == 1
    assert road.route(*map(Point, line.coords))
    walled = blank(moves=wg.Moves(8, corners="always"))
    assert not walled.route((4, 0), (4, 8), avoid=line)
    walled[line] = wg.WALL
    assert not walled.route((4, 0), (4, 8))


def test_a_long_line_takes_less_memory_than_a_mask():
    grid, line = blank(3000), LineString([(0, 0), (2999, 2990)])
    blank()[line] = 2  # the libraries are loaded now
    tracemalloc.start()
    grid[line] = 2
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert grid[2999, 2990] == 2
    assert peak < 3000 * 3000


def test_tiles_and_unknown_space_take_geometries():
    tiles = wg.TileMap([".~."] * 2, cell_size=16)
    walker = tiles.grid({".": 1, "=": 1}, default=wg.WALL)
    tiles[LineString([(20, 8), (28, 8)])] = "="
    assert walker.route((0, 1), (2, 1)).cost == 4
    assert tiles[box(1, 1, 47, 15)].tolist() == [".", "=", "."]
    robot = wg.Grid.from_occupancy([[0, -1, -1]], 1, (0, 0))
    robot[Point(1.5, 0.5)], robot[Point()] = 1, 7
    assert robot.costs.tolist() == [[1, 1, wg.WALL]]
    assert robot._state.unknown.tolist() == [[False, False, True]]


def test_burns_are_made_in_order(waygrid, land, grid, tmp_path):
    river, bridge = patch(3, 0, 3, 7), LineString([centre(2, 2), centre(7, 2)])
    first = f"{vector_file(tmp_path / 'a=b.gpkg', [river, None])}=wall"
    second = f"{geojson(tmp_path / 'bridge.geojson', in_degrees(bridge))}=0.5"
    question = "route", land, "--from", "0,0", "--to", "11,0", "--json"
    grid[river], grid[bridge] = wg.WALL, 0.5
    result = waygrid(*question, "--burn", first, "--burn", second)
    assert json.loads(result.output)["cost"] == grid.route((0, 0), (11, 0)).cost
    assert waygrid(*question, "--burn", second, "--burn", first).exit_code == 1
    on_disk = "field", land, "--from", "0,0", "--memory", "1GB", "--out", tmp_path / "a.npy"
    assert waygrid(*on_disk, "--burn", first, "--burn", second).exit_code == 0
    np.testing.assert_allclose(np.load(tmp_path / "a.npy"), grid.field_from((0, 0)).costs)


def test_a_patch_in_a_file_is_one_stop(waygrid, land, grid, tmp_path):
    stop = patch(1, 5, 3, 7)
    flags = "--from", "0,0", "--to", "5,0", "--via", vector_file(tmp_path / "a.gpkg", [stop])
    found = json.loads(waygrid("route", land, *flags, "--json").output)
    assert found["cost"] == grid.route((0, 0), (5, 0), via=stop).cost


@pytest.mark.parametrize("command", ["route", "any-angle"])
def test_a_map_without_coordinates_is_burnt_in_cells(waygrid, write, tmp_path, command):
    wall = geojson(tmp_path / "wall.geojson", Point(1, 0))
    assert waygrid(command, write("a.txt", "S.G"), "--burn", f"{wall}=inf").exit_code == 1


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (["--burn", "on.geojson"], "give FILE=COST"),
        (["--burn", "on.geojson=cheap"], "'cheap'"),
        (["--burn", "on.geojson=-1"], "negative"),
        (["--burn", "missing.gpkg=1"], "missing.gpkg"),
        (["--burn", "off.geojson=1"], "no shape in off.geojson is on the map"),
        (["--burn", "off.geojson=1", "--memory", "1GB"], "no shape in off.geojson is on the map"),
        (["--burn", "on.geojson=1", "--route", "1,1", "--route-out", "on.geojson"], "replace"),
    ],
)
def test_a_bad_burn_is_refused(waygrid, land, tmp_path, monkeypatch, flags, reason):
    monkeypatch.chdir(tmp_path)
    geojson(tmp_path / "on.geojson", in_degrees(at(1, 1)))
    geojson(tmp_path / "off.geojson", Point(1, 1))
    result = waygrid("field", land, "--from", "0,0", "--out", "a.tif", *flags)
    assert (result.exit_code, reason in result.output) == (2, True), result.output


def test_a_navigator_touches_a_patch_on_its_way_and_records_where(grid, tmp_path):
    shed, ends = patch(5, 6, 7, 7), ((0, 0), (11, 0))
    route = grid.route(*ends, via=[shed, (9, 3)])
    world = wg.SimulatedWorld(grid, ends[0])
    journey = wg.navigate(world, ends[1], via=[shed, (9, 3)], record=tmp_path)
    assert journey.cost == pytest.approx(route.cost)
    assert set(journey.cells) & set(block(5, 6, 7, 7))
    stops = archive.question_in(tmp_path / "plan-00000.waygrid")["via"]
    assert grid.route(*ends, via=stops).cost == pytest.approx(route.cost)


def test_a_line_at_any_angle_runs_between_points(grid):
    between_points = grid.route_any_angle(at(0, 0), at(11, 3))
    assert between_points.points == grid.route_any_angle(centre(0, 0), centre(11, 3)).points
