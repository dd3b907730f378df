"""closest, within, snap, avoid, via and turn_cost, alone and together."""

import math
import tracemalloc
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import waygrid as wg
from route_oracle import check_route, marks_of
from strategies import scenes

NAMES = ["closest", "within", "snap", "avoid", "via", "turn_cost", "heading", "max_cost"]


def draw_options(scene, start, names):
    chance = scene.chance
    values = {
        "closest": True,
        "within": int(chance.integers(1, 4)),
        "snap": int(chance.integers(1, 5)),
        "avoid": [scene.anywhere() for _ in range(chance.integers(6))],
        "via": [
            (scene.anywhere if chance.random() < 0.3 else scene.pick)()
            for _ in range(chance.integers(1, 4))
        ],
        "turn_cost": float(chance.choice([0.5, 5])),
        "max_cost": float(chance.choice([0, 2.37, 7.71, 30.13])),
    }
    options = {name: values[name] for name in names if name in values}
    if "heading" in names:
        heading = int(chance.integers(scene.rule.count))
        step = scene.oracle().offsets(start)[heading][0]
        options |= {"turn_cost": values["turn_cost"], "heading": step}
    return options


def check_question(scene, names):
    start = scene.anywhere() if "snap" in names else scene.pick()
    goals = [scene.anywhere() for _ in range(scene.chance.choice([1, 1, 2, 30]))]
    options = draw_options(scene, start, names)
    route = scene.grid.route(start, goals, **options)
    oracle = scene.oracle(marks_of(options, [start])["avoid"])
    check_route(oracle, route, start, goals, options)


@pytest.mark.parametrize("name", NAMES[:-1])
@settings(max_examples=settings().max_examples // 2)
@given(scenes())
def test_each_option(name, scene):
    check_question(scene, [name])


@given(scenes(), st.lists(st.sampled_from(NAMES), min_size=2, max_size=6))
def test_options_together_and_after_edits(scene, names):
    for _ in range(3):
        check_question(scene, names)
        scene.edit()


def test_a_partial_route_s_tie_goes_to_the_cheaper():
    route = wg.Grid.from_text(".....\n.....\n..#..\n.....").route((4, 2), (2, 2), closest=True)
    assert (route.status, route.cells[-1], route.cost) == (wg.Status.PARTIAL, (3, 2), 1)
    assert not route


def test_the_heading_is_part_of_the_state():
    assert wg.Grid.from_text("..##\n2...").route((0, 0), (3, 1), turn_cost=5).cost == 10


def test_a_stop_takes_whichever_equally_near_stand_in_is_best():
    route = wg.Grid.from_text(".#...").route((4, 0), (3, 0), via=[(1, 0)], snap=1)
    assert (route.status, route.cost, route.snapped) == (wg.Status.FOUND, 3, {(1, 0): (2, 0)})


@pytest.mark.parametrize(("row", "budget"), [(".....", 2), ("...#.", None), ("...#..", 9)])
def test_closest_ends_near_a_stop_that_it_cannot_reach(row, budget):
    grid = wg.Grid.from_text(row)
    route = grid.route((0, 0), (4, 0), via=[(1, 0), (3, 0)], closest=True, max_cost=budget)
    assert (route.status, route.cells[-1]) == (wg.Status.PARTIAL, (2, 0))


@pytest.mark.parametrize(
    "call",
    [
        lambda grid, cells: grid.route((0, 0), (2, 0), avoid=cells),
        lambda grid, cells: grid.route((0, 0), (2, 0), via=cells),
        lambda grid, cells: grid.route((0, 0), cells),
        lambda grid, cells: grid.search((0, 0), (2, 0), avoid=cells),
        lambda grid, cells: grid.field_to((0, 0), avoid=cells),
        lambda grid, cells: grid.cost_matrix(cells, [(0, 0)]),
        lambda grid, cells: wg.Navigator((2, 0), avoid=cells),
        lambda grid, cells: wg.Snapshot(grid, (0, 0), cells),
    ],
)
def test_a_dict_is_not_a_set_of_cells(call):
    grid, cells = wg.Grid.from_text("..."), {(1, 0): 0.5}
    with pytest.raises(wg.WaygridError, match="a dict is not a set of cells"):
        call(grid, cells)
    call(grid, cells.keys())


@pytest.mark.parametrize("moves", [4, 8, wg.Moves.hex()])
@pytest.mark.parametrize("cost", [1e308, [1e308, 1, 0, 1.7e308] * 10])
def test_reachable_needs_no_cost_that_fits_in_a_float(moves, cost):
    grid = wg.Grid.from_costs(np.broadcast_to(cost, (40, 40)), moves=moves)
    assert grid.reachable((0, 0), (39, 39))
    assert grid.reachable((0, 0), lambda x, y: x == 39)
    grid[20, :] = wg.WALL
    assert not grid.reachable((0, 0), (39, 39))


def test_thousands_of_stops_are_all_made():
    route = wg.Grid.from_text("...").route((0, 0), (0, 0), via=[(2, 0), (0, 0)] * 5000)
    assert route.cost == route.steps == 20_000


def test_legs_do_not_each_keep_the_avoided_cells():
    grid, avoid = wg.Grid.from_costs(np.ones((400, 400))), np.ones((400, 400), bool)
    avoid[:2], avoid[0, 1] = False, True
    tracemalloc.start()
    route = grid.route((0, 0), (2, 0), via=[(2, 0), (0, 0)] * 100, avoid=avoid)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (route.cost, (1, 0) in grid.smooth(route), grid[1, 0]) == (201 * 4, False, 1)
    assert peak < 10 * grid.costs.nbytes


def test_snapping_to_one_of_many_units():
    grid = wg.Grid.from_costs(np.ones((99, 99)))
    units = list(product(range(9, 99, 3), repeat=2))
    route = grid.route((9, 0), units, snap=1, avoid=units)
    assert (route.cost, route.snapped) == (8, {(9, 9): (9, 8)})


def test_snapping_shows_in_the_result():
    route = wg.Grid.from_text("#...##").route((0, 0), (5, 0), snap=2)
    assert route.snapped == {(0, 0): (1, 0), (5, 0): (3, 0)}
    assert wg.Grid.from_text("#...##").route((1, 0), (5, 0), snap=1).status.name == "GOAL_BLOCKED"
    assert wg.Grid.from_text("#.").route((0, 0), (0, 0), snap=10**30).cells == [(1, 0)]


@pytest.mark.parametrize("hollow", [False, True])
def test_a_blocked_goal_on_a_large_map_needs_no_flood(hollow):
    grid = wg.Grid.from_costs(np.ones((700, 700)))
    grid[300:309, 300:309] = wg.WALL
    grid[303:306, 303:306] = 1 if hollow else wg.WALL
    route = grid.route((290, 304), (304, 304), closest=True)
    assert route.cells[-1] == (299, 304)
    assert route.expanded < 20_000


def test_closest_to_many_goals_far_behind_a_wall():
    grid = wg.Grid.from_costs(np.ones((90, 200)))
    grid[50:150, :] = wg.WALL
    goals = np.zeros((90, 200), bool)
    goals[10:80, 170:] = goals[77, 160] = True
    assert grid.route((0, 0), goals, closest=True).cells[-1] == (49, 77)


@pytest.mark.parametrize("moves", [4, wg.Moves.custom([(0, 1), (1, 0), (0, -1), (-1, 0)])])
@pytest.mark.parametrize("spread", [0, 1])
def test_a_goal_ringed_by_units_is_noticed_early(moves, spread):
    grid = wg.Grid.from_costs(1 + spread * np.random.default_rng(0).random((300, 300)), moves=moves)
    ring = [(199, 200), (201, 200), (200, 199), (200, 201)]
    route = grid.route((0, 0), (200, 200), avoid=ring)
    assert route.status is wg.Status.UNREACHABLE
    assert route.expanded < 9000
    assert grid.route((0, 0), (200, 200))


def test_limits_cover_all_the_legs():
    grid = wg.Grid.from_text(".....")
    question = {"start": (0, 0), "goal": (0, 0), "via": [(4, 0)], "algorithm": "dijkstra"}
    whole = grid.route(**question, max_cost=8)
    assert grid.route(**question, max_expanded=whole.expanded).cost == 8
    assert grid.route(**question, max_expanded=whole.expanded - 1).status is wg.Status.LIMIT
    assert grid.route(**question, max_cost=7.9).status is wg.Status.LIMIT


def test_a_paused_search_obeys_its_options():
    grid = wg.load("meadow")
    options = {"within": 1, "avoid": [(4, 3)], "turn_cost": 2}
    search = grid.search((4, 4), (9, 2), **options)
    search.advance(10**6)
    assert search.route == grid.route((4, 4), (9, 2), **options)
    with pytest.raises(wg.WaygridError, match="use advance"):
        next(grid.search((4, 4), (9, 2), turn_cost=1))
    with pytest.raises(wg.WaygridError, match="only route has it"):
        grid.search((4, 4), (9, 2), closest=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"closets": True}, "unknown option 'closets'"),
        ({"closest": "no"}, "True or False"),
        ({"within": 1.5}, "whole number"),
        ({"snap": -1}, "from 0 up"),
        ({"via": (1, 0)}, "the stop must be a pair"),
        ({"via": {(1, 0)}}, "in order"),
        ({"avoid": [(7, 0)]}, "off the 3 x 1 map"),
        ({"heading": (1, 0)}, "give turn_cost too"),
        ({"heading": (1, 1), "turn_cost": 1}, "one of the steps"),
        ({"turn_cost": math.inf}, "finite"),
        ({"turn_cost": 1, "algorithm": "bfs"}, "cannot obey turn_cost"),
        ({"turn_cost": 1, "algorithm": "jps"}, "cannot obey turn_cost"),
        ({"penalty": {(1, 0): 2}, "algorithm": "jps"}, "uniform map"),
        ({"goal": max, "closest": True}, "not a function"),
        ({"goal": max, "within": 1}, "not a function"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(wg.WaygridError, match=message):
        wg.Grid.from_text("...").route(**{"start": (0, 0), "goal": (2, 0)} | options)
