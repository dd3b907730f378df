"""Routes at any angle, against Shapely's geometry."""

import math
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import shapely

import waygrid as wg
from body_oracle import BodyOracle

SEEDS = range(60)
BODIES = [
    {},
    *({"size": size} for size in (0.3, 0.75, 1, 1.2, 2, 2.6)),
    *({"radius": r} for r in (0.2, 0.5, 0.55, 0.6, 0.7, 0.9, 1, 1.05, 1.1, 1.2, 1.4, 1.55, 2.2)),
]
RULES = [wg.Moves(4), wg.Moves(8), wg.Moves(8, "one", 1, "mean"), wg.Moves(16)]


def scatter(chance, body, palette=(1,)):
    """A map whose gaps are often about as wide as the body."""
    width = max(2 * body.get("radius", 0), body.get("size", 0), 0.8)
    shape = chance.integers(6 * width, 9 * width + 6, 2)
    costs = chance.choice(np.array(palette, float), shape)
    costs[chance.random(shape) < chance.uniform(0.1, 0.45) / max(width, 1) ** 2] = wg.WALL
    return costs


def add_thin_walls(chance, grid, count, both_ways=True):
    for _ in range(count):
        x, y = chance.integers((grid.width - 1, grid.height - 1)).tolist()
        a, b = chance.permutation([(x, y), (x + 1, y) if chance.random() < 0.5 else (x, y + 1)])
        grid.block(a, b, both_ways)


def check_pairs(chance, grid, body, cell=(1, 1), pairs=8):
    """Each line is safe, and there is one exactly when the body can get through."""
    oracle = BodyOracle(grid.costs, blocks=grid.blocks, cell=cell, **body)
    tight, loose = oracle.rooms(3e-3), oracle.rooms(-1e-5 if body else 1e-5)
    lines = []
    for _ in range(pairs if loose[0].area else 0):
        weights = shapely.area(loose) + 0.5
        rooms = chance.choice(loose, 2, p=weights / weights.sum())
        p, q = (point_in(chance, room) for room in rooms)
        line = grid.route_any_angle(p, q, **body)
        if any(room.contains(shapely.MultiPoint([p, q])) for room in tight):
            assert line, (p, q)
        if line:
            assert rooms[0] is rooms[1]
            assert (line.points[0], line.points[-1]) == (p, q)
            assert oracle.is_safe(line.points)
            assert line.length == pytest.approx(sum(map(math.dist, line.points, line.points[1:])))
            lines.append(line)
    return oracle, lines


def point_in(chance, room):
    low, high = np.reshape(room.bounds, (2, 2))
    points = chance.uniform(low, high, (50, 2))
    inside = points[shapely.contains_xy(room, *points.T)]
    return tuple(inside[0].tolist()) if len(inside) else room.representative_point().coords[0]


def setting(seed, palette=(1,)):
    chance, body = np.random.default_rng(seed), BODIES[seed % len(BODIES)]
    return chance, body, scatter(chance, body, palette), RULES[chance.integers(len(RULES))]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_body_keeps_clear_and_passes_what_it_fits(seed):
    chance, body, costs, rule = setting(seed)
    check_pairs(chance, wg.Grid.from_costs(costs, moves=rule), body)


@pytest.mark.parametrize("seed", [*SEEDS, 115, 169, 285, 305])  # free gaps, and lines on borders
def test_with_costs_thin_walls_and_edits(seed):
    chance, body, costs, rule = setting(seed, [(1, 1, 1, 5), (0, 1), (0.5, 1, 1.7, 9)][seed % 3])
    grid = wg.Grid.from_costs(costs, moves=rule)
    for edit in range(3):
        oracle, lines = check_pairs(chance, grid, body, pairs=3)
        for line in lines:
            assert line.cost == pytest.approx(oracle.cost_of(line.points), abs=1e-4)
        if edit == seed % 2:
            add_thin_walls(chance, grid, 8)
        for x, y in chance.integers((grid.width, grid.height), size=(3, 2)).tolist():
            grid[x, y] = 1 if grid[x, y] == wg.WALL else wg.WALL


@pytest.mark.parametrize("seed", SEEDS)
def test_on_cells_that_are_not_square_in_the_world(seed):
    chance, body, costs, _ = setting(seed)
    w, h = [(1, 1.5), (2, 0.8), (0.7, 1)][seed % 3]
    placement = wg.Placement((w, 0, -w / 2, 0, h, -h / 2), surface=["cells", "plane"][seed % 2])
    grid = wg.Grid.from_costs(costs, moves=8, placement=placement)
    add_thin_walls(chance, grid, chance.choice([0, 10]))
    check_pairs(chance, grid, body, (w, h))


@pytest.mark.parametrize("body", [{}, {"size": 2}, {"radius": 0.6}, {"radius": 1.1}])
def test_a_roadmap_that_followed_edits_is_as_good_as_a_new_one(body):
    chance = np.random.default_rng(0)
    grid = wg.Grid.from_walls(chance.random((100, 130)) < 0.09)
    found = 0
    for _ in range(25):
        x, y = chance.integers((126, 96)).tolist()
        grid[x : x + 4, y : y + 4] = np.where(chance.random((4, 4)) < 0.2, wg.WALL, 1)
        fresh = grid.copy()
        for p, q in (chance.uniform(-9, 9, (6, 2, 2)) + np.array((x, y))).clip(0, (129, 99)):
            line = grid.route_any_angle(p, q, **body)
            assert line == fresh.route_any_angle(p, q, **body)
            found += bool(line)
    assert found > 10


@pytest.mark.parametrize("seed", range(20))
def test_one_way_blocks_are_crossed_one_way(seed):
    chance = np.random.default_rng(seed)
    body = [{}, {"size": 0.8}, {"radius": 0.5}][seed % 3]
    grid = wg.Grid.from_costs(scatter(chance, body), moves=[4, 8][seed % 2])
    add_thin_walls(chance, grid, 25, both_ways=False)
    oracle = BodyOracle(grid.costs, blocks=grid.blocks, **body)
    for p, q in chance.choice(np.argwhere(grid.costs.T < wg.WALL), (10, 2)):
        line = grid.route_any_angle(p, q, **body)
        assert line.status is grid.route(p, q).status
        assert not line or oracle.is_safe(line.points)


@pytest.mark.parametrize("seed", range(20))
def test_a_point_passes_corners_as_the_rule_says(seed):
    chance = np.random.default_rng(seed)
    rule = wg.Moves(8, ["always", "always", "one", "never"][seed % 4], charge="mean")
    costs = np.where(chance.random((12, 12)) < 0.4, wg.WALL, chance.choice([1, 1, 4], (12, 12)))
    grid = wg.Grid.from_costs(costs, moves=rule)
    add_thin_walls(chance, grid, seed % 3 * 5)
    walls = shapely.union_all(shapely.box(*BodyOracle(costs).boxes.T)).buffer(-1e-7)
    for p, q in chance.choice(np.argwhere(costs.T < wg.WALL), (10, 2)):
        line, route = grid.route_any_angle(p, q), grid.route(p, q)
        assert line.status is route.status
        assert not route.steps or not walls.intersects(shapely.LineString(line.points))


@pytest.mark.parametrize("seed", range(20))
def test_a_line_costs_no_more_than_the_cheapest_route(seed):
    chance, _, costs, _ = setting(seed, (0.5, 1, 1, 1, 9))
    grid = wg.Grid.from_costs(costs, moves=wg.Moves(8, charge="mean"))
    for p, q in chance.choice(np.argwhere(costs.T < wg.WALL), (10, 2)):
        assert grid.route_any_angle(p, q, radius=0.4).cost <= grid.route(p, q).cost + 1e-6


@pytest.mark.parametrize("body", [{}, {"size": 0.75}, {"radius": 0.375}])
@pytest.mark.parametrize(("make", "most"), [(wg.generate.cave, 1.01), (wg.generate.noise, 1.03)])
def test_lines_are_nearly_the_shortest(make, most, body):
    grid, chance = make(24, 24, moves=8), np.random.default_rng(0)
    oracle, ratios = BodyOracle(grid.costs, **body), []
    for p, q in chance.choice(np.argwhere(grid.costs.T < wg.WALL), (4, 2)):
        if line := grid.route_any_angle(p, q, **body):
            ratios.append(line.length / oracle.shortest(p, q))
    assert min(ratios) > 0.999
    assert np.mean(ratios) < most


@pytest.mark.parametrize(
    ("dx", "dy"), [(0, 1), (0, 2), (0, 3), (1, 1), (1, 2), (2, 3), (3, 4), (5, 7)]
)
def test_a_disc_passes_a_gap_that_it_just_fits(dx, dy):
    """The gap is between two corners that are (dx, dy) apart."""
    walls = np.zeros((40, 40), bool)
    walls[:15, 19], walls[15 + dy :, 19 if dx == 0 else 20 + dx] = True, True
    grid, radius = wg.Grid.from_walls(walls), math.hypot(dx, dy) / 2
    line = grid.route_any_angle((6, 30), (33, 7), radius)
    assert BodyOracle(grid.costs, radius).is_safe(line.points)
    assert grid.route_any_angle((6, 30), (33, 7), radius + 1e-6).status is wg.Status.UNREACHABLE


def test_a_disc_goes_along_a_slanted_corridor_that_holds_no_node():
    y, x = np.indices((30, 30))
    grid = wg.Grid.from_walkable(abs(x - y - 0.5) < 2)  # its corners are 1.5 * root 2 apart
    radius = math.hypot(1, 2) / 2 - 0.01
    line = grid.route_any_angle((3.25, 2.75), (25.25, 24.75), radius - 0.05)
    assert BodyOracle(grid.costs, radius - 0.05).is_safe(line.points)


def test_a_line_goes_round_mud_and_refracts_where_it_must_cross():
    costs = np.ones((40, 40))
    costs[20:] = 2
    line = wg.Grid.from_costs(costs).route_any_angle((0, 0), (39, 39))
    x = np.linspace(0, 39, 4000)
    assert line.cost == pytest.approx((np.hypot(x, 19.5) + 2 * np.hypot(39 - x, 19.5)).min(), 2e-3)
    costs[:] = 1
    costs[10:30, 10:30] = 50
    line = wg.Grid.from_costs(costs).route_any_angle((0, 18), (39, 18))
    assert line.cost == pytest.approx(20 + 2 * math.hypot(9.5, 8.5), 1e-2)


@pytest.mark.parametrize("moves", [4, 8])
@pytest.mark.parametrize("dearer", [1.5, 2, 3, 6])
def test_a_line_into_dearer_ground_is_within_a_hundredth_of_the_cheapest(moves, dearer):
    costs, x = np.ones((60, 60)), np.linspace(0, 59, 6000)
    costs[30:] = dearer
    grid = wg.Grid.from_costs(costs, moves=moves)
    ends = np.random.default_rng(0).integers((0, 0, 0, 30), (60, 30, 60, 60), (100, 4))
    for a, b, u, v in ends.tolist():
        least = (np.hypot(x - a, 29.5 - b) + dearer * np.hypot(u - x, v - 29.5)).min()
        assert grid.route_any_angle((a, b), (u, v)).cost < 1.01 * least


def test_a_turned_and_mirrored_map_gives_the_same_line_in_its_own_units():
    grid = wg.generate.cave(40, 40, moves=8)
    c, s = 0.05 * math.cos(0.5), 0.05 * math.sin(0.5)
    placed = wg.Grid.from_costs(
        grid.costs, moves=8, placement=wg.Placement((c, s, 3, s, -c, 7), "metres")
    )
    p, q = np.argwhere(grid.costs.T < wg.WALL)[[0, -1]]
    plain = grid.route_any_angle(p, q, radius=0.4)
    line = placed.route_any_angle(placed.to_world(p), placed.to_world(q), radius=0.02)
    assert (line.length, line.cost) == pytest.approx((0.05 * plain.length, plain.cost))


def test_on_the_globe_lengths_are_metres():
    placement = wg.Placement((0.01, 0, 179.9, 0, -0.01, 60.1), "degrees", surface="ellipsoid")
    grid = wg.Grid.from_costs(np.ones((20, 30)), moves=8, placement=placement)
    line = grid.route_any_angle((179.925, 60.005), (-179.875, 60.005), radius=300)
    assert line.length == pytest.approx(grid.route((2, 9), (22, 9)).cost, 1e-4)
    assert line.at(line.length / 2) == pytest.approx((180.025, 60.005), abs=1e-3)


def test_statuses_and_ends():
    grid = wg.Grid.from_text("..#..\n..#..")
    for p, q, radius, status in [
        ((0, 0), (4, 0), 0, "UNREACHABLE"),
        ((2, 0), (0, 0), 0, "START_BLOCKED"),
        ((0, 0), (1.2, 0), 0.4, "GOAL_BLOCKED"),
        ((0, 0), (1, 0), 1e300, "START_BLOCKED"),
    ]:
        line = grid.route_any_angle(p, q, radius)
        assert (line.status.name, bool(line), line.points) == (status, False, [])
        assert line.cost == line.length == math.inf
        assert line.poses(1).shape == (0, 3)
    with pytest.raises(wg.WaygridError, match="no route"):
        line.at(0)
    assert grid.route_any_angle((-0.5, -0.5), (1.5, 1.5)).points == [(-0.5, -0.5), (1.5, 1.5)]
    still = grid.route_any_angle((1, 1), (1, 1))
    assert (still.points, still.length, still.at(3)) == ([(1, 1)], 0, (1, 1))
    assert still.poses(1).tolist() == [[1, 1, 0]]


def test_points_and_poses_along_a_line():
    line = wg.Grid.from_text("...\n##.\n...").route_any_angle((0, 0), (0, 2), size=1)
    assert line.points == [(0, 0), (2, 0), (2, 2), (0, 2)]
    assert [line.at(d) for d in (-1, 1, 2, 4.5, math.inf)] == [
        (0, 0),
        (1, 0),
        (2, 0),
        (1.5, 2),
        (0, 2),
    ]
    poses = [[0, 0, 0], [2, 0.5, math.pi / 2], [1, 2, math.pi], [0, 2, math.pi]]
    assert line.poses(2.5) == pytest.approx(np.array(poses))
    assert len(line.poses(0.1)) == 61
    assert pickle.loads(pickle.dumps(line)) == line
    assert repr(line) == "<Polyline FOUND, 4 points, length 6>"
    for spacing in (0, -1, math.nan, "1", 1e-12):
        with pytest.raises(wg.WaygridError, match="spacing"):
            line.poses(spacing)


def test_threads_may_route_while_another_edits():
    grid = wg.Grid.from_costs(np.ones((40, 40)), moves=8)
    grid[20, :30] = wg.WALL

    def work(n):
        grid[n % 15 + 3, 12] = wg.WALL if n % 2 else 1
        return grid.route_any_angle((5, 3), (35, 3), radius=[0.4, 1.1][n % 3 == 0])

    with ThreadPoolExecutor(4) as pool:
        assert all(max(y for _, y in line.points) > 29.5 for line in pool.map(work, range(100)))


@pytest.mark.parametrize(
    ("made", "asked", "reason"),
    [
        ({"moves": wg.Moves.hex()}, {}, "hexagons"),
        ({"moves": wg.Moves.staggered()}, {}, "staggered"),
        ({"moves": wg.Moves(wrap="x")}, {}, "edges do not join"),
        ({"moves": wg.Moves.custom([(1, 0), (0, 1)])}, {}, "custom steps"),
        ({"placement": wg.Placement((2, -2, 0, 1, 1, -1))}, {"radius": 1}, "right angles"),
        ({}, {"radius": 1, "size": 1}, "not both"),
        ({}, {"radius": -1}, "radius"),
        ({}, {"size": math.inf}, "size"),
        ({}, {"p": (9, 0)}, r"start \(9, 0\) is off the map"),
        ({}, {"q": (0, math.nan)}, "goal must be a point"),
        ({}, {"q": "12"}, "goal must be a point"),
    ],
)
def test_refusals(made, asked, reason):
    grid = wg.Grid.from_costs(np.ones((4, 4)), **made)
    with pytest.raises(wg.WaygridError, match=reason):
        grid.route_any_angle(**{"p": (0, 1), "q": (1, 2)} | asked)


def test_links_and_a_large_body_at_a_ledge_are_refused_until_they_are_removed():
    grid = wg.Grid.from_costs(np.ones((6, 6)))
    grid.link((0, 0), (5, 5), 1)
    with pytest.raises(wg.WaygridError, match="links"):
        grid.route_any_angle((1, 1), (4, 1))
    grid.unlink((0, 0), (5, 5))
    grid.block((0, 5), (1, 5), both_ways=False)
    with pytest.raises(wg.WaygridError, match="one-way"):
        grid.route_any_angle((1, 1), (4, 1), size=2)
    grid.block((0, 5), (1, 5))
    assert grid.route_any_angle((1, 1), (4, 1), size=2).length == 3


def test_a_live_grid_follows_its_tile_map():
    tiles = wg.TileMap(np.zeros((9, 9), int))
    grid = tiles.grid({0: 1, 1: wg.WALL})
    assert grid.route_any_angle((1, 2), (7, 2), radius=0.7).length == 6
    for y in range(6):
        tiles[4, y] = 1
    line = grid.route_any_angle((1, 2), (7, 2), radius=0.7)
    assert BodyOracle(grid.costs, 0.7).is_safe(line.points)
    assert not grid.visible_from((1, 2))[2, 7]
