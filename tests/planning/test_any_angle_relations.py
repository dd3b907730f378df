"""Routes at any angle where there is no exact answer: how they compare with each other, with the
grid's route and with the geodesic; and `snap` and `margin`."""

import math
import pickle
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np
import pyproj
import pytest
import shapely

import waygrid as wg
from body_oracle import BodyOracle

RULES = [
    wg.Moves(4),
    wg.Moves(8),
    wg.Moves(8, "one"),
    wg.Moves(8, "one", 1, "mean"),
    wg.Moves(8, "always", charge="mean"),
    wg.Moves(16),
    wg.Moves(32),
    wg.Moves(16, "one", charge="mean"),
]
PALETTES = [(1,), (1, 1, 1, 5), (1, 100), (0, 1), (0.5, 1, 1.7, 9)]
HALF_WIDTHS = [0, 0.3, 0.5, 0.6, 0.75, 1, 1.2, 1.6]


class Scene:
    """A random grid, which may be placed, live or edited. Its points are in cells."""

    def __init__(self, seed, palette=None):
        self.chance = chance = np.random.default_rng(seed)
        palette = palette or PALETTES[seed % len(PALETTES)]
        costs = chance.choice(np.array(palette, float), chance.integers(9, 16, 2))
        costs[chance.random(costs.shape) < chance.choice([0.01, 0.04, 0.15])] = wg.WALL
        self.side, surface = [(1, "cells"), (0.25, "cells"), (30, "plane")][chance.integers(3)]
        self.cost_unit, half = self.side if surface == "plane" else 1, self.side / 2
        placement = wg.Placement((self.side, 0, -half, 0, self.side, -half), surface=surface)
        rule = RULES[seed % len(RULES)]
        if chance.random() < 0.3:
            self._edited = wg.TileMap(costs.astype(str), moves=rule, placement=placement)
            self.grid = self._edited.grid({str(float(c)): c for c in (*palette, wg.WALL)})
            self._values = [str(float(cost)) for cost in (*palette, wg.WALL)]
        else:
            self.grid = self._edited = wg.Grid.from_costs(costs, moves=rule, placement=placement)
            self._values = [*palette, wg.WALL]
        for x, y in chance.integers(8, size=(chance.choice([0, 4]), 2)).tolist():
            self._edited.block((x, y), (x + 1, y) if chance.random() < 0.5 else (x, y + 1))

    def edit(self):
        for x, y in self.chance.integers(9, size=(3, 2)).tolist():
            self._edited[x, y] = self._values[self.chance.integers(len(self._values))]

    def cells(self):
        return self.chance.choice(np.argwhere(self.grid.costs.T < wg.WALL), 2).tolist()

    def oracle(self, **body):
        return BodyOracle(self.grid.costs, blocks=self.grid.blocks, **body)

    def line(self, p, q, **lengths):
        """The status, the points and the cost."""
        lengths = {name: length * self.side for name, length in lengths.items()}
        line = self.grid.route_any_angle(*np.multiply([p, q], self.side), **lengths)
        return line.status, [tuple(point) for point in line.array], line.cost / self.cost_unit


def bodies(seed):
    return [{"size": 2 * half} if seed % 2 else {"radius": half} for half in HALF_WIDTHS]


@pytest.mark.parametrize("seed", range(35))
def test_a_line_is_safe_and_no_dearer_than_the_route_or_a_larger_body_s(seed):
    scene = Scene(seed)
    dearest = max(PALETTES[seed % len(PALETTES)])
    for _ in range(2):
        (p, q), costs = scene.cells(), []
        route = scene.grid.route(p, q)
        for body in bodies(seed):
            oracle, is_point = scene.oracle(**body), not any(body.values())
            _, points, cost = scene.line(p, q, **body)
            costs.append(cost)
            if points and not (is_point and scene.grid.moves.corners == "always"):
                assert oracle.is_safe(points)
                assert cost == pytest.approx(oracle.cost_of(points), abs=1e-3)
            if route and (is_point or oracle.is_safe(route.cells)):
                # At a wall's corner, a point spends a few millionths of a cell in the next cell.
                assert cost <= oracle.cost_of(route.cells) + 4e-6 * dearest * route.steps
        for small, large in combinations(costs, 2):
            is_even = len(PALETTES[seed % len(PALETTES)]) == 1
            assert small <= (1.05 * large if is_even else 1.1 * large + dearest)
        scene.edit()


@pytest.mark.parametrize("cell_size", [0.25, 30])
def test_on_even_ground_a_line_is_no_dearer_than_a_route_with_16_moves(cell_size):
    """A search with 8 moves passes this wall on the side that makes the longer line."""
    costs = np.full((24, 24), 3.0)
    costs[8:11, 14:20] = wg.WALL
    placement = wg.Placement((cell_size, 0, 0, 0, cell_size, 0), surface="plane")
    grid, p, q = wg.Grid.from_costs(costs, moves=16, placement=placement), (22, 7), (0, 21)
    assert grid.route_any_angle(grid.to_world(p), grid.to_world(q)).cost <= grid.route(p, q).cost


@pytest.mark.parametrize("body", [{"radius": 0.55}, {"radius": 1}, {"size": 1.5}, {"size": 4}])
@pytest.mark.parametrize("turns", range(4))
def test_a_wide_body_keeps_to_a_road(body, turns):
    """The road is one cell wide, and passes a door whose middle is on a border between cells."""
    costs = np.full((20, 20), 60.0)
    costs[9, 4:14] = costs[4:10, 13] = 1
    costs[:8, 8] = costs[12:, 8] = wg.WALL
    if body == {"size": 4}:  # it has no room to leave the border, and pays for the cells below that
        costs[7, 8] = 60
    ends = np.zeros((20, 20))
    ends[9, 4], ends[4, 13] = 1, 2
    p, q = (np.argwhere(end == np.rot90(ends, turns).T)[0] for end in (1, 2))
    line = wg.Grid.from_costs(np.rot90(costs, turns)).route_any_angle(p, q, **body)
    assert line.cost == pytest.approx(math.hypot(8.5, 0.5) + math.hypot(0.5, 4.5), 0.01)


@pytest.mark.parametrize("corners", ["never", "one", "always"])
def test_a_point_passes_between_a_wall_and_dear_ground(corners):
    costs = [[1, wg.WALL, 1], [500, 1, 500], [500, 500, 500]]
    grid = wg.Grid.from_costs(costs, moves=wg.Moves(8, corners))
    assert grid.route_any_angle((0, 0), (2, 0)).cost == pytest.approx(1 + 2**0.5, abs=0.01)


def test_an_end_at_the_edge_of_dear_ground_leaves_it_at_once():
    costs = np.ones((5, 9))
    costs[2, 1] = 1000
    line = wg.Grid.from_costs(costs, moves=8).route_any_angle((0.51, 2), (8, 2))
    assert line.cost < 30


@pytest.mark.parametrize("crs", ["EPSG:4326", "EPSG:3857"])
@pytest.mark.parametrize("ground", ["even", "uneven", "islands"])
def test_a_line_across_an_ocean_follows_the_geodesic(crs, ground):
    # Web Mercator's lengths are those on a sphere.
    geod = pyproj.Geod(ellps="WGS84") if crs == "EPSG:4326" else pyproj.Geod(a=6378137, f=0)
    chance = np.random.default_rng(2)
    project = pyproj.Transformer.from_crs("EPSG:4326", crs, always_xy=True).transform
    (left, top), (right, bottom) = project(-180, 72), project(-70, -72)
    costs = np.ones((144, 110))
    if ground != "even":
        costs[-1, -1] = 2
    if ground == "islands":
        costs[chance.random(costs.shape) < 0.002] = wg.WALL
    transform = (right - left) / 110, 0, left, 0, (bottom - top) / 144, top
    grid = wg.Grid.from_costs(costs, moves=8, placement=wg.Placement(transform, crs=crs))
    trips = [((-175, -41), (-75, -38)), ((-170, -45), (-80, 45)), ((-178, 52), (-124, 47))]
    for p, q in [*trips, *chance.uniform((-179, -55), (-71, 55), (5, 2, 2))]:
        line, shortest = grid.route_any_angle(project(*p), project(*q)), geod.inv(*p, *q)[2]
        along = np.vstack([np.linspace(a, b, 30) for a, b in pairwise(line.points)])
        travelled = geod.line_length(*project(*along.T, direction="INVERSE"))
        assert travelled < 1.005 * shortest
        assert line.length == pytest.approx(travelled, 0.0002)


@pytest.mark.parametrize("seed", range(28))
def test_snap_takes_the_nearest_place_in_sight(seed):
    scene, body = Scene(seed, (1,)), bodies(seed)[1 + seed // 4]
    oracle, floor = scene.oracle(**body), scene.oracle()
    room = shapely.union_all(oracle.rooms(1e-6))
    for _ in range(4):
        p = tuple(np.add(scene.cells()[0], scene.chance.uniform(-0.49, 0.49, 2)))
        limit = scene.chance.choice([0.2, 1, 50])
        status, points, _ = scene.line(p, p, snap=limit, **body)
        if points:
            assert oracle.is_safe(points)
            assert floor.is_safe([p, *points])
            assert math.dist(p, points[0]) <= limit + 1e-9
        else:
            assert status is wg.Status.START_BLOCKED
        if not room.is_empty:
            way = shapely.shortest_line(shapely.Point(p), room)
            if way.length < limit - 0.01 and floor.is_safe(list(way.coords)):
                assert math.dist(p, points[0]) <= way.length + 0.01


def test_snap_finds_an_exact_fit_and_keeps_to_its_side_of_a_wall():
    rows = ["#######", "#.....#", "#######", ".......", ".......", "......."]
    grid = wg.Grid.from_text("\n".join(rows), cell_size=10)
    line = grid.route_any_angle((22, 13), (55, 15), radius=5, snap=3)
    assert line.points[0] == pytest.approx((22, 15))
    assert line.snapped == {(22, 13): line.points[0]} == pickle.loads(pickle.dumps(line)).snapped
    assert grid.route_any_angle((22, 13), (55, 15), 5, snap=1.9).status is wg.Status.START_BLOCKED
    assert grid.route_any_angle((35, 45), (35, 15), 6, snap=math.inf).status.name == "GOAL_BLOCKED"
    assert grid.route_any_angle((35, 28), (9, 45), 6, snap=9).points[0] == pytest.approx((35, 36))
    assert grid.route_any_angle((35, 22), (15, 15), snap=3).points[0] == pytest.approx(
        (35, 20), abs=1e-3
    )


def test_snap_measures_in_the_world_on_a_sheared_map():
    costs = np.ones((9, 9))
    costs[2:7, 2:7] = wg.WALL
    placement = wg.Placement((2, -2, 0, 1, 1, 0), "pixels")
    grid, p = wg.Grid.from_costs(costs, placement=placement), shapely.Point(1, 7)
    wall = shapely.Polygon(placement.from_lattice(*np.transpose([(2, 2), (7, 2), (7, 7), (2, 7)])))
    line = grid.route_any_angle((p.x, p.y), (0, 1), snap=9)
    assert math.dist(line.points[0], (p.x, p.y)) == pytest.approx(p.distance(wall.exterior), 1e-4)


@pytest.mark.parametrize("option", [{"snap": 0.02}, {"margin": 0.03}])
def test_a_robot_that_is_a_little_off_its_line_can_plan_again(option):
    office, goal = wg.load(Path(__file__).parents[2] / "examples/maps/office.yaml"), (8.5, -2.5)
    bends = office.route_any_angle((-0.5, 3), goal, radius=0.3, **option).points[1:-1]
    assert len(bends) > 5
    for x, y in bends:
        for angle in range(6):
            off = x + 0.015 * math.cos(angle), y + 0.015 * math.sin(angle)
            assert office.route_any_angle(off, goal, radius=0.3, snap=option.get("snap", 0))


@pytest.mark.parametrize("seed", range(35))
def test_a_margin_closes_no_gap_and_is_kept_where_there_is_room(seed):
    scene, body = Scene(seed, (1,) if seed % 3 else None), bodies(seed)[seed % 5]
    oracle, margin = scene.oracle(**body), scene.chance.choice([0.05, 0.3, 0.8])
    half = max(body.get("radius", 0), body.get("size", 0) / 2)
    wide = {"size": 2 * (half + margin)} if body.get("size") else {"radius": half + margin}
    for _ in range(3):
        p, q = scene.cells()
        status, points, cost = scene.line(p, q, margin=margin, **body)
        plain_status, _, least = scene.line(p, q, **body)
        assert status is plain_status
        if points and (half or scene.grid.moves.corners != "always"):
            assert oracle.is_safe(points)
            assert cost == pytest.approx(oracle.cost_of(points), abs=1e-3)
        if points and seed % 3 and scene.line(p, q, **wide)[2] < 1.9 * least:
            assert scene.oracle(**wide).is_safe(points)


def test_a_narrow_door_takes_the_margin_away_only_there():
    walls = np.zeros((30, 60), bool)
    walls[:20, 15] = walls[:, 40] = True
    walls[5:8, 40] = False
    line = wg.Grid.from_walls(walls).route_any_angle((5, 5), (54, 22), radius=0.5, margin=2)
    way = shapely.LineString(line.points)
    assert way.distance(shapely.box(14.5, -0.5, 15.5, 19.5)) > 2.5 - 1e-6
    for post in shapely.box(39.5, -0.5, 40.5, 4.5), shapely.box(39.5, 7.5, 40.5, 29.5):
        assert way.distance(post) > 1 - 1e-6


@pytest.mark.parametrize(
    ("asked", "reason"),
    [
        ({"snap": -1}, "snap .* -1"),
        ({"margin": math.inf}, "margin .* inf"),
        ({"margin": 2}, "right angles .* a margin of 2"),
        ({"size": 3}, "right angles .* a size of 3"),
    ],
)
def test_refusals(asked, reason):
    grid = wg.Grid.from_costs(np.ones((4, 4)), placement=wg.Placement((2, -2, 0, 1, 1, -1)))
    with pytest.raises(wg.WaygridError, match=reason):
        grid.route_any_angle((0, 1), (1, 2), **asked)


def test_a_point_does_not_graze_ground_that_is_a_billion_times_dearer():
    grid = wg.Grid.from_costs([[1, 1, 1], [1, wg.WALL, 1], [1, 1, 1e9]], moves=4)
    assert grid.route_any_angle((2, 1), (1, 2)).cost <= grid.route((2, 1), (1, 2)).cost == 6
