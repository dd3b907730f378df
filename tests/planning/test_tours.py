"""`order="best"`, against every permutation of the stops."""

import math
import pickle
from itertools import pairwise, permutations

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

import waygrid as wg
from strategies import scenes
from waygrid import _grid_access, generate
from waygrid._planning import stop_order

DOWNHILL = wg.Moves.custom([(1, 0), (0, 1), (0, -1)])  # there is no way back to the left


def cost_in(costs, order):
    return sum(costs[a, b] for a, b in pairwise([0, *order, 0]))


def open_cells(grid, count, seed=0):
    cells = np.argwhere(grid.costs.T < wg.WALL)
    return list(map(tuple, np.random.default_rng(seed).choice(cells, count, False).tolist()))


@given(scenes(), st.integers(0, 6), st.sampled_from(["goal", "round trip", "any stop"]))
def test_a_tour_is_the_cheapest_permutation(scene, count, end):
    start, stops, oracle = scene.pick(), [scene.pick() for _ in range(count)], scene.oracle()
    goal = {"goal": scene.pick(), "round trip": start, "any stop": None}[end]
    costs = {a: {b: cost for b, cost, _ in oracle.spread({a: 0})} for a in [start, *stops]}
    last = [] if goal is None else [goal]
    least = min(
        sum(costs[a].get(b, math.inf) for a, b in pairwise([start, start, *order, *last]))
        for order in permutations(stops)
    )
    route = scene.grid.route(start, goal, via=stops, order="best")
    assert route.cost == pytest.approx(least, rel=1e-9)
    if route:
        made = [route.cells[steps] for steps in _grid_access.stop_places(route)]
        assert sorted(route.order) == list(range(count))
        assert made == [stops[number] for number in route.order]
        assert route.cells[-1] == [start, *made, *last][-1]
        assert route.cost == pytest.approx(oracle.cost_of(route.cells), rel=1e-9)
    elif (goal or start) in costs[start]:
        others = [stop for stop in stops if stop not in route.unreachable]
        assert set(route.unreachable) >= set(stops) - set(costs[start])
        assert scene.grid.route(start, goal, via=others, order="best")


@pytest.mark.parametrize("seed", range(12))
def test_local_search_finds_the_best_order_of_a_few_more_stops(seed):
    chance = np.random.default_rng(seed)
    x, y = chance.random((2, 17, 1))
    costs = np.hypot(x - x.T, y - y.T) + seed % 3 * chance.random((17, 17))
    exact = stop_order.cheapest_order(costs, np.arange(16))
    found = stop_order.improved_order(costs, stop_order.possible_order(costs))
    assert sorted(found) == sorted(exact) == list(range(1, 17))
    assert 1 - 1e-9 <= cost_in(costs, found) / cost_in(costs, exact) <= 1.01


def test_a_tour_of_a_lattice_is_close_to_its_known_best():
    grid = wg.Grid.from_costs(np.ones((40, 40)))
    stops = np.random.default_rng(0).permutation(list(np.ndindex(14, 14))) * 3
    assert grid.route((0, 0), (0, 0), via=stops, order="best").cost <= 1.02 * 196 * 3


@pytest.mark.parametrize("count", [15, 16, 120])
def test_a_tour_is_found_where_nearly_every_order_is_impossible(count):
    grid = wg.Grid.from_costs(np.ones((30, 30)), moves=DOWNHILL)
    stops = open_cells(grid, count)
    route = grid.route((0, 0), None, via=stops, order="best")
    columns = [stops[number][0] for number in route.order]
    assert columns == sorted(x for x, _ in stops)


def test_the_same_question_gives_the_same_tour():
    grid = generate.hills(64, 64, moves=8)
    start, *stops = open_cells(grid, 61)
    first = grid.route(start, start, via=stops, order="best")
    grid.route(start, None, via=stops[:30], order="best")
    again = grid.copy().route_many([(start, start)], via=stops, order="best")[0]
    assert (again, again.order) == (first, first.order)
    assert first == grid.route(start, start, via=[stops[number] for number in first.order])


def test_repeats_do_not_count_against_the_exact_limit():
    grid = generate.hills(32, 32)
    start, *stops = open_cells(grid, 9)
    route = grid.route(start, None, via=stops * 5, order="best")
    assert route.cost == grid.route(start, None, via=stops, order="best").cost
    assert sorted(route.order) == list(range(40))


@pytest.mark.parametrize("spare", [0, 20])
def test_each_stop_that_cannot_be_reached_is_named(spare):
    grid = wg.Grid.from_text("." * 24 + "#.#.")
    stops = [(25, 0), *((x, 0) for x in range(1, 2 + spare)), (24, 0), (27, 0)]
    route = grid.route((0, 0), None, via=stops, order="best")
    assert (route.status, route.order) == (wg.Status.UNREACHABLE, [])
    assert pickle.loads(pickle.dumps(route)).unreachable == [(25, 0), (24, 0), (27, 0)]
    assert repr(route) == "<Route UNREACHABLE, cannot reach the stops (25, 0), (24, 0), (27, 0)>"
    assert grid.route((0, 0), (1, 0), via=stops).unreachable == [(25, 0)]


def test_no_stop_is_blamed_for_the_start_the_goal_or_a_limit():
    grid = wg.Grid.from_text("...#.")
    for order in None, "best":
        for start, goal, status in [
            ((3, 0), (0, 0), wg.Status.START_BLOCKED),
            ((0, 0), (3, 0), wg.Status.GOAL_BLOCKED),
            ((0, 0), (4, 0), wg.Status.UNREACHABLE),
        ]:
            route = grid.route(start, goal, via=[(2, 0)], order=order)
            assert (route.status, route.unreachable) == (status, [])
        route = grid.route((0, 0), (0, 0), via=[(2, 0)], order=order, max_cost=1)
        assert (route.status, route.unreachable) == (wg.Status.LIMIT, [])


def test_a_stop_that_cannot_be_left_comes_last():
    grid, stops = wg.Grid.from_text("....\n...."), [(1, 0), (3, 0)]
    assert grid.route((0, 0), None, via=stops, order="best", stop_at=[(1, 0)]).order == [1, 0]
    assert len(grid.route((0, 0), None, via=stops, order="best", stop_at=stops).unreachable) == 1


def test_a_tour_may_end_at_a_snapped_stop():
    route = wg.Grid.from_text(".....#.").route(
        (1, 0), None, via=[(5, 0), (0, 0)], order="best", snap=1
    )
    assert (route.order, route.cost, route.snapped) == ([1, 0], 5, {(5, 0): (4, 0)})


def test_the_order_goes_with_a_route():
    grid, stops = wg.Grid.from_text("......"), [(4, 0), (1, 0), (3, 0)]
    route = grid.route((0, 0), (5, 0), via=stops, order="best")
    assert pickle.loads(pickle.dumps(route)).order == [1, 2, 0]
    assert route.up_to(3).order == [1, 2]
    assert grid.route((0, 0), (5, 0), via=stops).order == [0, 1, 2]
    assert grid.route((0, 0), (5, 0)).order == []


@pytest.mark.parametrize(
    ("goal", "options", "words"),
    [
        ((1, 0), {"order": "shortest"}, "must be \"best\".* not 'shortest'"),
        (None, {"via": [(1, 0)]}, 'not None, unless order="best"'),
        (None, {"order": "best", "within": 1}, "give a goal"),
        (None, {"order": "best", "via": [(1, 0)] * 1001}, "up to 1,000 stops, not 1,001"),
        (None, {"order": "best", "via": [shapely.box(0, 0, 2, 0.2)]}, "must be one cell"),
    ],
)
def test_what_a_tour_refuses(goal, options, words):
    with pytest.raises(wg.WaygridError, match=words):
        wg.Grid.from_text("...").route((0, 0), goal, **options)
