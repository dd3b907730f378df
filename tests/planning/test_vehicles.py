"""`route_vehicle`: that a trajectory can be driven, that one is found, and that it is cheap."""

import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pytest
import shapely
from scipy.optimize import least_squares

import waygrid as wg
from vehicle_oracle import are_clear, assert_drivable, carved, driven, to_world
from waygrid._planning.any_angle.frame import Frame
from waygrid._planning.vehicles.frame import VehicleFrame
from waygrid._planning.vehicles.model import read_model

CAR = [(-0.9, -0.9), (3.6, -0.9), (3.6, 0.9), (-0.9, 0.9)]  # about its rear axle
ELL = [(-0.5, -0.4), (1.5, -0.4), (1.5, 1.4), (0.9, 1.4), (0.9, 0.3), (-0.5, 0.3)]
FORKS = [(0, -0.5), (1.8, -0.5), (1.8, 0.5), (0, 0.5)]  # the pose is on its outline
STRADDLE = [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, 0.6), (0.5, 0.6), (0.5, -0.6), (-1, -0.6)]
BODIES = [
    {},
    {"radius": 0.7},
    {"footprint": (2, 1)},
    {"footprint": (1.5, 0.4), "radius": 0.3},
    {"footprint": ELL},
    {"footprint": FORKS},
    {"footprint": STRADDLE[::-1]},
]
PLACEMENTS = [
    None,
    wg.Placement((1, 0, -7, 0, -1, 40), "metres"),
    wg.Placement((0.8, -0.6, 5, 0.6, 0.8, 3), "metres"),
    wg.Placement((1.5, 0, 0, 0, 0.75, 0), "pixels"),
]


def open_ground(side=60, **keywords):
    return wg.Grid.from_costs(np.ones((side, side)), **keywords)


def metres(walls, cell=0.1):
    return wg.Grid.from_walls(walls, placement=wg.Placement((cell, 0, 0, 0, cell, 0), "metres"))


def random_pose(chance, grid, body, costs=None):
    places = to_world(grid, chance.uniform(0, (grid.width, grid.height), (200, 2)))
    poses = np.column_stack([places, chance.uniform(-np.pi, np.pi, 200)])
    is_clear = are_clear(grid, poses, **body, costs=costs) & are_clear(grid, poses, costs=costs)
    return tuple(poses[is_clear][0].tolist())


# Open ground


@pytest.mark.parametrize(
    ("goal", "reverse", "length"),
    [
        ((8, 0, 0), False, 8),
        ((-8, 0, 0), True, 8),
        ((-8, 0, 0), False, 8 + 4 * math.pi),
        ((2, 2, math.pi / 2), False, math.pi),
        ((-2, -2, math.pi / 2), True, math.pi),
        ((0, 10, math.pi), False, 6 + 2 * math.pi),
        ((0, 0, math.pi), True, 2 * math.pi),
        ((0, 0, math.pi), False, 14 * math.pi / 3),
        ((4, 4, 0), False, 2 * math.pi),
        ((2, 9), False, 7 + math.pi),
        ((-5, 0), True, 5),
    ],
)
def test_known_curves(goal, reverse, length):
    start, goal = (30, 30, 0), (30 + goal[0], 30 + goal[1], *goal[2:])
    vehicle = {"turning_radius": 2, "reverse": reverse, "reverse_cost": 1}
    found = (grid := open_ground()).route_vehicle(start, goal, **vehicle)
    assert (found.length, found.cost) == pytest.approx((length, length), abs=1e-9)
    assert_drivable(found, grid, start, goal, **vehicle)


def shortest_by_root_finding(goal, reverse):
    """Solve each form of curve for its three free lengths, from several guesses, with radius 1."""
    quarter = math.pi / 2
    forms = [
        lambda t, u, v, middle=middle, last=last: [(1, t), (middle, u), (last, v)]
        for middle, last in ((0, 1), (0, -1), (-1, 1))
    ]
    for sign in (1, -1) if reverse else ():
        q = sign * quarter
        forms += [
            lambda t, u, v, sign=sign: [(1, t), (-1, u), (1, sign * u), (-1, v)],
            lambda t, u, v, q=q: [(1, t), (-1, q), (0, u), (1, q), (-1, v)],
        ]
        for side in (1, -1):
            forms += [
                lambda t, u, v, q=q, side=side: [(1, t), (-1, q), (0, u), (side, v)],
                lambda t, u, v, q=q, side=side: [(1, t), (0, u), (side, q), (-side, v)],
            ]

    def miss(free, form, mirror):
        place, facing = 0, 1
        for turn, length in form(*free):
            turned = facing * np.exp(1j * mirror * turn * length)
            place += (turned - facing) / (1j * mirror * turn) if turn else facing * length
            facing = turned
        off, wrong = place - complex(*goal[:2]), facing - np.exp(1j * goal[2])
        return off.real, off.imag, wrong.real, wrong.imag

    best = math.inf
    guesses = list(product((-1, 1), repeat=3) if reverse else product((1, 4), repeat=3))
    for form, mirror, guess in product(forms, (1, -1), guesses):
        root = least_squares(miss, guess, method="lm", args=(form, mirror))
        if root.cost < 1e-20:
            moves = form(*root.x)
            if reverse:
                lengths = [abs(math.remainder(n, math.tau) if turn else n) for turn, n in moves]
            else:
                lengths = [n % math.tau if turn else n if n > 0 else math.inf for turn, n in moves]
            best = min(best, sum(lengths))
    return best


@pytest.mark.parametrize("seed", range(12))
def test_open_ground_gives_the_reeds_shepp_and_dubins_lengths(seed):
    chance, grid = np.random.default_rng(seed), open_ground()
    goal = chance.uniform(-1, 1, 3) * (1 + seed / 3, 1 + seed / 3, math.pi)
    for reverse in (True, False):
        end = (30 + 3 * goal[0], 30 + 3 * goal[1], goal[2])
        found = grid.route_vehicle(
            (30, 30, 0), end, turning_radius=3, reverse=reverse, reverse_cost=1
        )
        assert found.length == pytest.approx(3 * shortest_by_root_finding(goal, reverse), abs=1e-6)


@pytest.mark.parametrize("reverse", [True, False])
def test_a_shortest_curve_is_made_of_shortest_curves(reverse):
    """If a word were missing, some way through a third pose would be shorter than the curve."""
    chance, grid = np.random.default_rng(1), open_ground()

    def find(start, goal):
        return grid.route_vehicle(start, goal, turning_radius=3, reverse=reverse, reverse_cost=1)

    for _ in range(300):
        moves = [
            (chance.integers(-1, 2) / 3, chance.uniform(-5 * reverse, 5))
            for _ in range(chance.integers(1, 5))
        ]
        start = (30, 30, chance.uniform(-3, 3))
        goal = tuple(driven(start, moves)[-1])
        whole = find(start, goal)
        assert whole.length <= sum(abs(length) for _, length in moves) + 1e-6
        assert find(start, goal[:2]).length <= whole.length + 1e-6


def test_a_goal_with_no_yaw_takes_the_best_one():
    chance, grid = np.random.default_rng(2), open_ground()
    for reverse in (True, False) * 4:
        vehicle = {"turning_radius": 3, "reverse": reverse, "reverse_cost": 1}
        goal = chance.uniform(24, 36, 2)
        free = grid.route_vehicle((30, 30, 0), goal, **vehicle)
        assert_drivable(free, grid, (30, 30, 0), goal, **vehicle)
        for yaw in np.linspace(0, math.tau, 100):
            fixed = grid.route_vehicle((30, 30, 0), (*goal, yaw), **vehicle)
            assert free.length <= fixed.length + 1e-9


@pytest.mark.parametrize("placement", PLACEMENTS[1:3])
def test_a_curve_is_the_same_wherever_the_map_lies(placement):
    grid = open_ground(placement=placement)
    (x, y), vehicle = to_world(grid, (30, 30)), {"turning_radius": 3, "reverse": False}
    placed = grid.route_vehicle((x, y, 1), (x + 2, y - 3, -2), **vehicle)
    plain = open_ground().route_vehicle((30, 30, 1), (32, 27, -2), **vehicle)
    assert placed.poses(0.5) - (x, y, 0, 0) == pytest.approx(plain.poses(0.5) - (30, 30, 0, 0))


def test_dear_reversing_is_avoided():
    grid, start, goal = open_ground(), (30, 30, 0), (24, 30, 0)
    by_cost = {
        cost: grid.route_vehicle(start, goal, turning_radius=2, reverse_cost=cost)
        for cost in (0.5, 2, 100)
    }
    assert [found.cost for found in by_cost.values()] == pytest.approx([3, 12, 6 + 4 * math.pi])
    assert (by_cost[100].poses(1)[:, 3] == 1).all()


# Walls and ground


@pytest.mark.parametrize("seed", range(42))
def test_a_trajectory_can_be_driven(seed):
    chance, body = np.random.default_rng(seed), BODIES[seed % len(BODIES)]
    costs = np.kron(chance.choice([0, 1, 1, 3, 20], (8, 8)), np.ones((4, 5)))
    costs = np.where(chance.random(costs.shape) < 0.025, wg.WALL, costs if seed % 2 else 1)
    moves, placement = [4, 8, 16][seed % 3], PLACEMENTS[seed // 2 % 4]
    grid = wg.Grid.from_costs(costs, moves=moves, placement=placement)
    for x, y in chance.integers(0, 30, (4, 2)).tolist():
        grid.block((x, y), (x + x % 2, y + 1 - x % 2))
    vehicle = body | {"turning_radius": chance.choice([0.3, 2, 4]), "reverse": seed % 5 > 0}
    vehicle["reverse_cost"], count = chance.choice([1, 2, 7]), 0
    for trip in range(4):
        start, goal = (
            random_pose(chance, grid, body),
            random_pose(chance, grid, body)[: 2 + trip % 2],
        )
        found = grid.route_vehicle(start, goal, time_limit=0.1 if count else 2, **vehicle)
        assert found.status not in (wg.Status.START_BLOCKED, wg.Status.GOAL_BLOCKED)
        if found:
            assert_drivable(found, grid, start, goal, **vehicle)
            count += 1
    assert count


@pytest.mark.parametrize("body", BODIES)
def test_an_end_is_blocked_just_where_the_body_overlaps_something(body):
    chance = np.random.default_rng(3)
    grid = wg.Grid.from_walls(chance.random((14, 14)) < 0.08)
    grid.block((6, 6), (7, 6))
    poses = chance.uniform((-0.5, -0.5, -4), (13.5, 13.5, 4), (300, 3))
    fits = are_clear(grid, poses, **body) & are_clear(grid, poses)
    found = [grid.route_vehicle(pose, pose, turning_radius=1, **body) for pose in poses]
    assert [bool(each) for each in found] == fits.tolist()
    assert {each.status for each in found} == {wg.Status.FOUND, wg.Status.START_BLOCKED}


@pytest.mark.parametrize("seed", range(16))
def test_a_way_that_was_cut_through_rock_is_found(seed):
    chance, reverse = np.random.default_rng(seed), seed % 2 == 0
    footprint, radius = [((10, 6), 16), (np.multiply(CAR, 4), 20)][seed // 2 % 2]
    moves = [
        (chance.choice([-1, 0, 1, 0.4]) / radius, chance.uniform(0.3, 1.5) * radius * gear)
        for gear in chance.choice([1, 1, -1 if reverse else 1], 6)
    ]
    grid, poses = carved(driven((0, 0, seed), moves, 0.2), footprint, margin=0.7)
    start, goal = tuple(poses[0]), tuple(poses[-1])
    vehicle = {"turning_radius": radius, "footprint": footprint, "reverse": reverse}
    found = grid.route_vehicle(start, goal, reverse_cost=1, time_limit=60, **vehicle)
    assert_drivable(found, grid, start, goal, reverse_cost=1, **vehicle)
    assert found.length <= 1.02 * sum(abs(length) for _, length in moves)


@pytest.mark.parametrize(("space", "reverse_cost"), [(7, 1), (6, 2), (5.4, 2), (6, 100)])
def test_parallel_parking(space, reverse_cost):
    walls = np.zeros((60, 250), np.bool_)
    walls[:20, :80] = walls[:20, 80 + round(10 * space) :] = True
    grid, street, parked = metres(walls), (2, 3.5, 0), (6.65 + space / 2, 1.1, 0)
    car = {"turning_radius": 5, "footprint": CAR, "reverse_cost": reverse_cost}
    for start, goal in (street, parked), (parked, (19, 3.5, 0)):
        found = grid.route_vehicle(start, goal, time_limit=60, **car)
        assert_drivable(found, grid, start, goal, **car)
        assert found.length < 18


def test_a_body_may_touch_walls_on_both_sides():
    grid = wg.Grid.from_text("########\n........\n########")
    for body in {"footprint": (2, 1)}, {"radius": 0.5}, {"footprint": (1, 0.5), "radius": 0.25}:
        found = grid.route_vehicle((0.5, 1, 0), (6.5, 1, 0), turning_radius=2, **body)
        assert found.length == pytest.approx(6)
    wider = grid.route_vehicle((1, 1, 0), (6, 1, 0), turning_radius=2, footprint=(2, 1 + 1e-7))
    assert wider.status is wg.Status.START_BLOCKED


@pytest.mark.parametrize(
    "body",
    [{"footprint": (2, width)} for width in (1, 0.98, 0.9)]
    + [{"radius": 0.5}, {"footprint": FORKS}, {"footprint": (4, 2)}],
)
@pytest.mark.parametrize("reverse", [True, False])
def test_a_body_lines_up_with_doors_that_it_only_just_fits(body, reverse):
    grid, width = open_ground(40, moves=8), 2 if body == {"footprint": (4, 2)} else 1
    grid[18:22, :] = grid[22:, 25] = wg.WALL
    grid[18:22, 14 : 14 + width] = grid[31 : 31 + width, 25] = 1
    ends, vehicle = ((5, 5, 0), (26, 34, 3)), body | {"turning_radius": 2, "reverse": reverse}
    found = grid.route_vehicle(*ends, time_limit=60, **vehicle)
    assert_drivable(found, grid, *ends, **vehicle)
    assert found.cost < 52


def test_a_tight_door_is_found_away_from_the_one_that_a_disc_would_take():
    """The nearer door is flush with the map's edge, so no rectangle can turn into it."""
    grid = open_ground(30, moves=8)
    grid[15, :] = wg.WALL
    grid[15, 0] = grid[15, 22] = 1
    ends, vehicle = ((8, 4, 0), (22, 4, 0)), {"turning_radius": 2, "footprint": (2, 1)}
    found = grid.route_vehicle(*ends, time_limit=60, **vehicle)
    assert_drivable(found, grid, *ends, **vehicle)
    assert found.array[:, 1].max() == pytest.approx(22, abs=0.5)


def test_a_curve_that_leaves_the_map_is_priced_no_further():
    """A search tries thousands of curves, and this one is 600,000 cells long."""
    grid = wg.Grid.from_costs(np.random.default_rng(0).uniform(1, 3, (100, 100)))
    frame = VehicleFrame(Frame(None, 100, 100), read_model(1e5, None, 0, False, 1))
    vehicle = frame.vehicle_on(grid._editor.terrain)
    [[length, cost]] = vehicle.measure(np.array([[50, 50, 0, 1e-5, 6e5]]))
    assert (length, cost) == (pytest.approx(50, abs=2), math.inf)


def test_a_point_may_start_on_the_edge_and_cannot_slip_between_walls():
    grid, start = wg.Grid.from_text("...#\n..#.\n.#..\n#..."), (-0.5, 0, 0)
    assert_drivable(
        grid.route_vehicle(start, (1, 1), turning_radius=1), grid, start, (1, 1), turning_radius=1
    )
    through = grid.route_vehicle((0, 0, math.pi / 4), (3, 3, math.pi / 4), turning_radius=1)
    assert through.status is wg.Status.UNREACHABLE


def test_a_corner_that_swings_out_between_poses_is_seen():
    """The outer front corner alone goes through the post, in the middle of a quarter circle."""
    grid, car = open_ground(), {"turning_radius": 20, "footprint": (12, 6), "reverse_cost": 1}
    start, goal = (10, 10, 0), (30, 30, math.pi / 2)
    assert grid.route_vehicle(start, goal, **car).length == pytest.approx(10 * math.pi)
    grid[27, 13] = wg.WALL
    found = grid.route_vehicle(start, goal, **car)
    assert_drivable(found, grid, start, goal, **car)
    assert found.length > 10 * math.pi + 1e-3


def test_unreachable_is_said_only_where_it_is_proved():
    grid = wg.Grid.from_text(".....#.....\n" * 4 + "...........\n" + ".....#.....\n" * 4)
    start, goal = (2, 4, 0), (8, 4, 0)

    def status(**body):
        return grid.route_vehicle(start, goal, turning_radius=2, time_limit=0.2, **body).status.name

    assert status(footprint=(2, 1)) == "FOUND"
    assert status(footprint=(2, 1.01)) == status(radius=0.51) == "UNREACHABLE"
    assert status(footprint=[(-0.4, 0), (1, -1.5), (1, 1.5)]) == "LIMIT"  # its inner disc passes
    assert status(footprint=(2, 1), avoid=[(5, 4)]) == "UNREACHABLE"
    assert status(footprint=(2, 1), avoid=[(9, 4)]) == "GOAL_BLOCKED"
    assert status(footprint=(1e9, 1)) == "START_BLOCKED"


def test_a_dead_end_that_needs_reversing_is_given_up_with_no_time_limit():
    grid = wg.Grid.from_text("...#####\n........\n...#####")
    vehicle = {"turning_radius": 1, "footprint": (1.5, 0.8), "time_limit": math.inf}
    assert grid.route_vehicle((6, 1, 0), (1, 1), **vehicle)
    assert grid.route_vehicle((6, 1, 0), (1, 1), reverse=False, **vehicle).status.name == "LIMIT"


def test_a_goal_with_no_yaw_is_blocked_if_none_fits():
    grid = wg.Grid.from_text(".....###\n........\n.....#.#\n.....###")
    vehicle = {"turning_radius": 1, "footprint": (2, 0.8)}
    assert grid.route_vehicle((2, 1, 0), (6, 2), **vehicle).status is wg.Status.GOAL_BLOCKED
    assert grid.route_vehicle((2, 2, 1), (6, 1), **vehicle)


def test_a_long_way_round_is_found_beyond_the_first_fields():
    """The inner disc gets through the bent passage, which the body cannot."""
    walls = np.zeros((30, 400), np.bool_)
    walls[12:18, :390] = True
    walls[12:16, 10:12] = walls[14:16, 10:20] = walls[14:18, 18:20] = False
    grid, start, goal = wg.Grid.from_walls(walls), (10, 5, 0), (10, 24, math.pi)
    vehicle = {"turning_radius": 3, "footprint": (6, 1.5)}
    found = grid.route_vehicle(start, goal, time_limit=60, **vehicle)
    assert_drivable(found, grid, start, goal, **vehicle)
    assert 760 < found.length < 800


@pytest.mark.parametrize("seed", range(4))
def test_a_nimble_road_costs_about_as_much_as_a_line(seed):
    chance = np.random.default_rng(seed)
    costs = np.kron(chance.choice([1, 2, 10, 1e6], (8, 8), p=[0.4, 0.3, 0.2, 0.1]), np.ones((8, 8)))
    costs[:8, :8] = costs[-8:, -8:] = 1
    grid, start, goal = wg.Grid.from_costs(costs, moves=8), (3, 3, 0.7), (60, 60)
    road = grid.route_vehicle(start, goal, turning_radius=0.5, reverse=False, time_limit=60)
    assert_drivable(road, grid, start, goal, turning_radius=0.5, reverse=False)
    assert road.cost == pytest.approx(grid.route_any_angle(start[:2], goal).cost, rel=0.04)


@pytest.mark.parametrize("cost", [0, 5e-324, 1e-300, 1e300])
def test_the_size_of_the_costs_does_not_matter(cost):
    grid, ends = wg.Grid.from_costs(np.full((30, 30), cost)), ((3, 3, 0), (3, 25, 0))
    grid[:25, 15] = wg.WALL
    found = grid.route_vehicle(*ends, turning_radius=2)
    assert are_clear(grid, found.poses(0.05)).all()
    assert 50 < found.length < 60


def test_an_arc_pays_for_its_length_in_each_cell():
    grid = open_ground(21)
    grid[13:, :] = 1.001
    half = grid.route_vehicle((10, 5, 0), (10, 15, math.pi), turning_radius=5, reverse=False)
    assert half.cost == pytest.approx(5 * math.pi + 0.001 * 5 * 2 * math.acos(2.5 / 5), abs=1e-9)


def test_an_arc_that_starts_along_a_border_pays_for_the_cell_that_it_enters():
    """Its circle just fills that cell."""
    grid = wg.Grid.from_costs([[9, 9, 9], [2, 2, 2], [9, 9, 9]])
    for side, facing in product((1, -1), (0, math.pi)):
        start, goal = (1, 1 + side / 2, facing), (1, 1 - side / 2, facing + math.pi)
        half = grid.route_vehicle(start, goal, turning_radius=0.5, reverse=False)
        assert half.cost == pytest.approx(math.pi, rel=1e-6)


# With the other features


def test_options_give_the_trajectory_of_an_edited_map_and_leave_no_trace():
    grid, ends = open_ground(30, moves=8), ((3, 15, 0), (26, 15, 0))
    vehicle = {"turning_radius": 3, "footprint": (3, 1.5)}
    avoid, penalty = [(10, y) for y in range(12, 20)], np.zeros((30, 30))
    penalty[5:18, 17:21] = 9
    found = grid.route_vehicle(
        *ends, avoid=avoid[1:], stop_at=avoid[:1], penalty=penalty, **vehicle
    )
    edited = wg.Grid.from_costs(1 + penalty, moves=8)
    edited[10, 12:20] = wg.WALL
    assert found == edited.route_vehicle(*ends, **vehicle)
    assert_drivable(found, grid, *ends, costs=edited.costs, **vehicle)
    assert grid.route_vehicle(*ends, **vehicle).length == 23
    assert edited.route_vehicle(*ends, max_cost=found.cost, **vehicle) == found
    assert edited.route_vehicle(*ends, max_cost=24, **vehicle).status is wg.Status.LIMIT


def test_the_answer_follows_edits_and_does_not_depend_on_what_came_before():
    chance, grid = np.random.default_rng(4), open_ground(40, moves=8)
    ends, vehicle = ((3, 3, 0), (36, 36, 2)), {"turning_radius": 3, "footprint": (3, 1.5)}
    for cost in wg.WALL, wg.WALL, 5, wg.WALL:
        x, y = chance.integers(10, 26, 2)
        grid[x : x + 5, y : y + 5] = cost
        with ThreadPoolExecutor(3) as pool:
            grids = grid, grid, pickle.loads(pickle.dumps(grid))
            answers = set(pool.map(lambda each: each.route_vehicle(*ends, **vehicle), grids))
        assert len(answers) == 1
        assert_drivable(answers.pop(), grid, *ends, **vehicle)


def test_a_soft_margin_keeps_a_vehicle_off_the_walls():
    grid, ends = open_ground(30, moves=8), ((5, 5, 0), (5, 24, math.pi))
    grid[:15, 15] = wg.WALL
    vehicle = {"turning_radius": 3, "footprint": (2, 1)}
    close, wide = (it.route_vehicle(*ends, **vehicle) for it in (grid, grid.inflated(0, margin=4)))
    assert close.array[:, 0].max() < 16 < 17 < wide.array[:, 0].max()


def test_a_road_keeps_to_the_grade_and_pays_for_slopes():
    y, x = np.indices((40, 60))
    heights = 60 * np.exp(-((x - 30) ** 2 + (y - 20) ** 2) / 100)
    grid = wg.Grid.from_elevation(heights, cell_size=10, slope="flat", max_grade=0.05, moves=16)
    start, goal = (*grid.to_world((3, 20)), 0), grid.to_world((56, 20))
    road = grid.route_vehicle(start, goal, turning_radius=40, reverse=False, time_limit=60)
    assert_drivable(road, grid, start, goal, turning_radius=40, reverse=False)
    assert road.cost == pytest.approx(road.length)
    u, v = (grid.placement.to_lattice(road.poses(10)[:-1, :2]) - 0.5).T
    assert np.abs(np.diff(60 * np.exp(-((u - 30) ** 2 + (v - 20) ** 2) / 100))).max() < 0.55

    ramp = wg.Grid.from_elevation(0.2 * x[:3], cell_size=10, slope="tobler", moves=8)
    low, high = (3, 1), (50, 1)
    up = ramp.route_vehicle((*ramp.to_world(low), 0), ramp.to_world(high), turning_radius=40)
    assert up.cost == pytest.approx(ramp.route(low, high).cost, rel=1e-6)


def test_too_steep_is_not_called_unreachable():
    heights = np.tile([0.0] * 5 + [50] * 5, (5, 1))
    grid = wg.Grid.from_elevation(heights, cell_size=10, slope="flat", max_grade=0.1, moves=8)
    start, goal = (*grid.to_world((1, 2)), 0), grid.to_world((8, 2))
    assert grid.route_vehicle(start, goal, turning_radius=5, time_limit=0.1).status.name == "LIMIT"


# The trajectory


def test_poses_have_a_row_at_each_change_of_direction():
    found = open_ground().route_vehicle(
        (30, 30, 7), (30, 30, 7 + math.pi), turning_radius=3, reverse_cost=1
    )
    poses = found.poses(100)
    assert len(poses) == 4
    assert poses[:, 3].tolist() in ([1, -1, 1, 1], [-1, 1, -1, -1])
    assert (poses[0, 2], poses[-1, 2]) == (7, 7 + math.pi)
    assert np.abs(poses[1:-1, 2]).max() <= math.pi
    assert found.at(math.pi) == pytest.approx(poses[1, :2])
    assert found.at(1.234) == pytest.approx(found.poses(1.234)[1, :2])
    assert shapely.geometry.shape(found).length == pytest.approx(found.length, rel=1e-4)
    assert found.running_costs[-1] == found.cost


def test_a_trajectory_with_no_way_or_no_length():
    grid = wg.Grid.from_text("..#..")
    none = grid.route_vehicle((0, 0, 0), (4, 0, 0), turning_radius=1)
    assert (bool(none), none.length, none.cost) == (False, math.inf, math.inf)
    assert (none.poses(1).shape, repr(none)) == ((0, 4), "<Trajectory UNREACHABLE>")
    grid[0, 0] = 3
    for goal in (1, 0, 2), (1, 0):
        still = grid.route_vehicle((1, 0, 2), goal, turning_radius=1)
        assert (still.length, still.poses(1).tolist()) == (0, [[1, 0, 2, 1]])


def test_a_trajectory_can_be_pickled():
    found = open_ground().route_vehicle((9, 9, 0), (9, 12, 1), turning_radius=3, footprint=(2, 1))
    again = pickle.loads(pickle.dumps(found))
    assert (again, hash(again)) == (found, hash(found))
    assert again.poses(0.3).tolist() == found.poses(0.3).tolist()


def test_a_footprint_in_any_form():
    box = [(1, 0.5), (-1, 0.5), (-1, -0.5), (1, -0.5)]
    forms = (2, 1), [2.0, 1], np.array([2, 1]), box, np.array(box), shapely.Polygon(box), box[::-1]
    grid = open_ground(12)
    grid[5, 3:9] = wg.WALL
    found = [grid.route_vehicle((2, 5, 0), (9, 5), turning_radius=2, footprint=it) for it in forms]
    assert [each.length for each in found] == pytest.approx([found[0].length] * len(forms))


# Refusals


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"start": (1, 1)}, r"start must be a pose \(x, y, yaw\) of finite numbers, not \(1, 1\)"),
        ({"start": (1, 1, math.nan)}, "start must be a pose"),
        ({"start": "abc"}, "start must be a pose"),
        ({"goal": (1, 2, 3, 4)}, "goal must be a pose .* or a point"),
        ({"goal": (99, 1)}, "goal .* is off the map"),
        ({"turning_radius": 0}, "above 0, not 0: .* route_any_angle"),
        ({"turning_radius": math.inf}, "turning_radius must be a finite"),
        ({"turning_radius": 1e300}, "turning_radius is at most 100000"),
        ({"footprint": 2}, "footprint must be"),
        ({"footprint": (1e300, 1)}, "reaches further than 1e12"),
        ({"footprint": (2, 0)}, "both above 0"),
        ({"footprint": [(0, 0), (1, 1)]}, "three or more corners"),
        ({"footprint": [(0, 0), (1, 1), (1, math.inf)]}, "three or more corners"),
        ({"footprint": [(0, 0), (1, 1), (2, 2)]}, "no area"),
        ({"footprint": [(0, 0), (2, 2), (2, 0), (0, 1)]}, "crosses itself"),
        ({"footprint": shapely.Point(0, 0).buffer(1, quad_segs=99)}, "may have 200 corners"),
        ({"footprint": shapely.LineString([(0, 0), (1, 1)])}, "footprint must be"),
        ({"radius": -1}, "radius must be"),
        ({"reverse": 1}, "reverse must be True or False"),
        ({"reverse_cost": 0}, "reverse_cost must be"),
        ({"time_limit": -1}, "time_limit must be"),
        ({"via": [(2, 2)]}, "route_vehicle cannot take via"),
    ],
)
def test_bad_input(wrong, message):
    question = {"start": (1, 1, 0), "goal": (5, 5, 0), "turning_radius": 1} | wrong
    with pytest.raises(wg.WaygridError, match=message):
        open_ground(9).route_vehicle(**question)


def test_maps_that_a_vehicle_cannot_keep_to():
    linked, ledged = open_ground(9), open_ground(9)
    linked.link((0, 0), (8, 8), 1)
    ledged.block((0, 0), (1, 0), both_ways=False)
    for grid, message in [
        (linked, "links"),
        (ledged, "one-way block"),
        (open_ground(9, moves=wg.Moves.hex("odd-r")), "square cells"),
        (open_ground(9, moves=wg.Moves(8, wrap="x")), "edges do not join"),
        (open_ground(9, placement=wg.Placement((1, 0.5, 0, 0, 1, 0), "pixels")), "right angles"),
        (open_ground(9).inflated(1), "ask the map that it was made from"),
        (wg.Grid.from_elevation(np.ones((9, 9)), cell_size=1, slope=np.exp), "by a function"),
    ]:
        start = (*to_world(grid, (4, 4)), 0)
        with pytest.raises(wg.WaygridError, match=message):
            grid.route_vehicle(start, start, turning_radius=1)
