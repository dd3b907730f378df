"""`points_per_round`, against a search that keeps every amount of points left at every cell."""

import math
import pickle
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import waygrid as wg
from oracle import Oracle
from round_oracle import RoundOracle
from strategies import moves, pick, scenes
from waygrid import _grid_access

GAME_COSTS = [[1], [2], [1, 1, 2, 3], [0, 1, 5], [0, 0.1, 0.2, 0.3], [1, 1, 1, 1e9]]
GAME_MOVES = moves() | st.sampled_from([wg.Moves.hex("odd-r"), wg.Moves.hex("even-q")])
SMALL = st.tuples(st.integers(1, 5), st.integers(1, 6))


@st.composite
def rules(draw, points=(0.3, 1, 2, 3, 4, 5.5)):
    full = draw(st.sampled_from(points))
    left = draw(st.sampled_from([full, full, 0, full / 2, min(full, 1)]))
    return {"points_per_round": full, "points_left": left, "overdraw": draw(st.booleans())}


def oracle_for(scene, rule, zones, starts):
    oracle = Oracle(scene.costs, scene.rule, scene.links, scene.blocks, (), None, zones - starts)
    return RoundOracle(oracle, rule)


def zones_in(scene):
    return {scene.pick() for _ in range(scene.chance.choice([0, 0, 2, 9]))}


@given(scenes(GAME_COSTS, SMALL, GAME_MOVES), rules())
def test_a_route_has_the_fewest_rounds_and_then_the_most_points_left(scene, rule):
    start, zones = scene.pick(), zones_in(scene)
    stops = [scene.pick() for _ in range(scene.chance.choice([0, 0, 2]))]
    oracle = oracle_for(scene, rule, zones, {start})
    scores = oracle.scores([start], [[stop] for stop in stops])
    for goal in scene.pick(), scene.pick(), scene.pick():
        route = scene.grid.route(start, goal, via=stops, stop_at=zones, **rule)
        assert bool(route) == (goal in scores)
        if route:
            assert (route.cells[0], route.cells[-1]) == (start, goal)
            oracle.check(route, scores[goal])


@given(scenes(GAME_COSTS, SMALL, GAME_MOVES), rules(), st.booleans())
def test_a_field_has_the_rounds_of_every_cell(scene, rule, inward):
    sources, zones = {scene.pick(), scene.pick()}, zones_in(scene)
    limit = scene.chance.choice([np.inf, np.inf, 0, 1, 2.5])
    spread = scene.grid.field_to if inward else scene.grid.field_from
    field = spread(sorted(sources), stop_at=zones, max_cost=limit, **rule)
    oracle = oracle_for(scene, rule, zones, sources)
    scores = oracle.scores(sources)
    for cell in np.ndindex(scene.costs.shape[::-1]):
        score = scores.get(cell, (np.inf, None))
        if inward:
            oracle = oracle_for(scene, rule, zones, {cell, *sources})
            reached = oracle.scores([cell])
            score = min(reached.get(source, (np.inf,))[0] for source in sources), None
        assert field[cell] == (score[0] if score[0] <= limit else np.inf)
        if cell in field:
            oracle.check(field.route(cell), score)


@given(
    GAME_MOVES | st.sampled_from([wg.Moves(8), wg.Moves(16)]),
    rules((1, 1.2, 2, 3, 4.3, 7, 12, 31, 70)),
    st.integers(0, 2**32),
)
def test_the_heuristic_changes_no_answer_on_a_larger_map(moves, rule, seed):
    """Open ground has the schedule at work, and dear stripes the bounds of rows and columns."""
    chance = np.random.default_rng(seed)
    costs = np.full((50, 70), chance.choice([1, 1, 0.7]))
    costs[:, chance.integers(70, size=chance.choice([0, 0, 30]))] = chance.choice([2, 9])
    costs[chance.random(costs.shape) < chance.choice([0, 0.01, 0.2])] = chance.choice([wg.WALL, 3])
    grid = wg.Grid.from_costs(costs, moves=moves)
    if chance.random() < 0.2:
        grid.prepare()
    start, goals = pick(costs, chance), [pick(costs, chance) for _ in range(chance.choice([1, 2]))]
    plain = grid.route(start, goals, algorithm="dijkstra", **rule)
    aimed = grid.route(start, goals, **rule)
    assert aimed.status is plain.status
    if plain:
        oracle = RoundOracle(Oracle(costs, moves), rule)
        oracle.check(aimed, oracle.walk(plain.cells)[1])
        assert grid.route(start, goals, max_cost=len(plain.rounds), **rule)


@pytest.mark.parametrize("moves", [wg.Moves(4), wg.Moves(8), wg.Moves.hex("odd-r")], ids=repr)
def test_open_ground_takes_little_more_than_the_cells_of_the_route(moves):
    grid = wg.Grid.from_costs(np.ones((200, 200)), moves=moves)
    goals = [(199, 0), (199, 37), (150, 111), (199, 180), (23, 9)]
    for goal, points, overdraw in product(goals, [1, 2, 3, 4.5, 10, 50, 999], [False, True]):
        for left in points, points / 3:
            rule = {"points_per_round": points, "points_left": left, "overdraw": overdraw}
            route = grid.route((0, 0), goal, **rule)
            assert route.expanded <= 2 * route.steps, (goal, rule)


@pytest.mark.parametrize("points", [1, 3, 10, 400])
def test_one_free_cell_does_not_make_ties_flood_open_ground(points):
    grid = wg.Grid.from_costs(np.arange(200 * 200).reshape(200, 200).clip(max=1))
    route = grid.route((20, 30), (180, 150), points_per_round=points)
    assert len(route.rounds) == math.ceil(280 / points)
    assert route.expanded <= 2 * route.steps


def test_the_cheapest_route_can_take_an_extra_round():
    grid = wg.Grid.from_text(".2222\n.###.\n.....")
    cheapest = grid.route((0, 0), (4, 0))
    assert cheapest.cost == 8
    assert len(grid.route((0, 0), (4, 0), via=cheapest.cells, points_per_round=3).rounds) == 4
    route = grid.route((0, 0), (4, 0), points_per_round=3)
    assert (route.cost, route.rounds) == (9, [(1, 2), (4, 2), (4, 0)])


def test_a_zone_of_control_in_a_corridor_ends_the_round():
    grid = wg.Grid.from_text(".....")
    route = grid.route((0, 0), (4, 0), stop_at=[(1, 0)], points_per_round=9)
    assert route.rounds == [(1, 0), (4, 0)]
    assert repr(route) == "<Route FOUND, 4 steps, cost 4, 2 rounds>"


def test_a_long_search_does_not_take_zones_round_the_goal_for_walls():
    grid = wg.Grid.from_costs(np.ones((200, 200)))
    grid[100, :199] = wg.WALL
    zones = grid.neighbors((150, 5))
    assert grid.route((50, 5), (150, 5), stop_at=zones, points_per_round=3).rounds[-2] in zones


def test_a_fresh_round_allows_one_step():
    grid = wg.Grid.from_text(".3..")
    assert grid.route((0, 0), (3, 0), points_per_round=2).rounds == [(1, 0), (3, 0)]
    tired = {"points_per_round": 2, "points_left": 1}
    assert grid.route((0, 0), (3, 0), **tired).rounds == [(0, 0), (1, 0), (3, 0)]
    assert grid.route((0, 0), (3, 0), overdraw=True, **tired).rounds == [(1, 0), (3, 0)]


def test_rounding_neither_takes_a_point_nor_leaves_one():
    grid = wg.Grid.from_costs([[1, 0.1, 0.2] + [0.1] * 3000])
    for overdraw in False, True:
        route = grid.route((0, 0), (3002, 0), points_per_round=0.3, overdraw=overdraw)
        assert route.rounds == [(x, 0) for x in range(2, 3003, 3)]


@pytest.mark.parametrize("points", [1e-300, 1e-9, 1e20, 1e308])
@pytest.mark.parametrize("cost", [1e-200, 1, 1e200])
def test_points_and_costs_of_any_size(points, cost):
    grid = wg.Grid.from_costs(np.full((12, 12), cost), moves=8)
    route = grid.route((0, 0), (11, 5), points_per_round=points)
    assert len(route.rounds) == (11 if cost > points else 1)
    assert grid.field_to((11, 5), points_per_round=points)[0, 0] == len(route.rounds)


def test_the_rounds_go_with_a_route():
    grid = wg.Grid.from_text("......")
    route = grid.route((0, 0), (5, 0), points_per_round=2)
    assert _grid_access.round_places(route) == (2, 4, 5)
    assert pickle.loads(pickle.dumps(route)).rounds == route.rounds
    assert [route.up_to(cost).rounds for cost in (0, 2, 3)] == [[], [(2, 0)], [(2, 0), (3, 0)]]
    assert grid.route((0, 0), (5, 0)).rounds == []
    assert grid.route((0, 0), (0, 0), points_per_round=2).rounds == []


def test_max_cost_counts_rounds():
    grid = wg.Grid.from_text("......")
    rule = {"points_per_round": 2, "max_cost": 2}
    assert grid.route((0, 0), (5, 0), **rule).status is wg.Status.LIMIT
    assert grid.route((0, 0), (5, 0), closest=True, **rule).rounds == [(2, 0), (4, 0)]
    field = grid.field_from((0, 0), **rule)
    assert field.costs.tolist() == [[0, 1, 1, 2, 2, np.inf]]
    assert field.route((5, 0)).status is wg.Status.LIMIT
    assert _grid_access.counts_rounds(pickle.loads(pickle.dumps(field)).updated(grid))
    assert not _grid_access.counts_rounds(grid.field_from((0, 0)))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"points_per_round": 0}, "above 0, not 0"),
        ({"points_per_round": np.inf}, "finite number above 0, not inf"),
        ({"points_per_round": "3"}, "not '3'"),
        ({"points_per_round": 3, "points_left": 4}, "which is 3, not 4"),
        ({"points_per_round": 3, "points_left": -1}, "from 0 up, not -1"),
        ({"points_per_round": 3, "overdraw": 1}, "True or False, not 1"),
        ({"points_left": 1}, "give points_per_round too"),
        ({"overdraw": True}, "give points_per_round too"),
    ],
)
def test_bad_points_are_refused(options, words):
    grid = wg.Grid.from_text("...")
    with pytest.raises(wg.WaygridError, match=words):
        grid.route((0, 0), (2, 0), **options)
    with pytest.raises(wg.WaygridError, match=words):
        grid.field_to((0, 0), **options)


def test_overdraw_that_is_off_asks_for_nothing():
    grid = wg.Grid.from_text("...")
    assert grid.route((0, 0), (2, 0), overdraw=False).cost == 2
    assert grid.cost_matrix((0, 0), (2, 0), overdraw=False).tolist() == [[2]]
