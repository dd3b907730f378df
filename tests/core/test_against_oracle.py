"""Every search, for cost and legality, on random maps."""

import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import waygrid as wg
from oracle import Oracle
from strategies import FREE, RULES, UNIFORM, check, jump_moves, maps, moves, pick
from waygrid import generate

ANY_MAP = ["auto", "astar", "dijkstra", "bfs", "dfs", "greedy"]


def ask_and_check(costs, chance, rule, algorithm, times=3):
    grid = wg.Grid.from_costs(costs, moves=rule)
    for _ in range(times):
        start, goal = pick(costs, chance), pick(costs, chance)
        route = grid.route(start, goal, algorithm=algorithm)
        check(route, costs, rule, start, {goal}, algorithm)
        assert grid.cost_of(route.cells) == route.cost


@pytest.mark.parametrize("algorithm", ANY_MAP)
@given(maps(), moves())
def test_one_goal(algorithm, drawn, rule):
    ask_and_check(*drawn, rule, algorithm)


@given(maps(UNIFORM), jump_moves())
def test_jumps(drawn, rule):
    ask_and_check(*drawn, rule, "jps", times=6)


@given(maps(FREE), moves())
def test_fewest_steps_over_free_cells(drawn, rule):
    ask_and_check(*drawn, rule, "auto")


@pytest.mark.parametrize("rule", RULES, ids=repr)
@pytest.mark.parametrize("make", [generate.cave, generate.rooms, generate.maze, generate.hills])
@pytest.mark.slow
def test_maps_with_structure(make, rule):
    ask_and_check(make(70, 66).costs, np.random.default_rng(0), rule, "auto", times=5)


@pytest.mark.parametrize("rule", RULES, ids=repr)
@pytest.mark.parametrize("turned", [False, True])
def test_a_detour_longer_than_a_scan_may_go(rule, turned):
    costs = np.ones((3, 5000))
    costs[1, :-1] = wg.WALL
    costs, goal = (costs.T, (2, 0)) if turned else (costs, (0, 2))
    route = wg.Grid.from_costs(costs, moves=rule).route((0, 0), goal, algorithm="jps")
    check(route, costs, rule, (0, 0), {goal}, "jps")


@given(maps(), jump_moves(), st.sampled_from([1, 2, 5, 16, 17, 40]), st.data())
def test_every_kind_of_goal(drawn, rule, count, data):
    costs, chance = drawn
    uniform = len(set(costs[np.isfinite(costs)])) < 2
    algorithm = data.draw(st.sampled_from(ANY_MAP + ["jps"] * 4 * uniform))
    grid = wg.Grid.from_costs(costs, moves=rule)
    start, goals = pick(costs, chance), [pick(costs, chance) for _ in range(count)]
    mask = np.zeros(costs.shape, bool)
    mask[tuple(np.array(goals).T[::-1])] = True

    route = grid.route(start, goals, algorithm=algorithm)
    check(route, costs, rule, start, goals, algorithm)
    for same in (set(goals), iter(goals), np.array(goals), mask, mask.tolist(), goals * 20):
        assert grid.route(start, same, algorithm=algorithm) == route

    asked = grid.route(start, lambda x, y: mask[y, x], algorithm=algorithm)
    if route.status is wg.Status.GOAL_BLOCKED:
        assert asked.status is wg.Status.UNREACHABLE
    else:
        check(asked, costs, rule, start, goals, algorithm)


@given(maps(), moves(), st.sampled_from([[1, wg.WALL], [0, 0.5, 1, 5, wg.WALL, wg.WALL]]))
def test_after_edits(drawn, rule, palette):
    costs, chance = drawn
    grid = wg.Grid.from_costs(costs, moves=rule)
    start, goal = pick(costs, chance), pick(costs, chance)
    for _ in range(8):
        x, y = (int(chance.integers(size)) for size in costs.shape[::-1])
        cost = chance.choice(palette)
        xs, ys = [(x, y), (x, slice(None)), (slice(x, x + 9, 2), slice(y, None, -1))][
            chance.integers(3)
        ]
        grid[xs, ys] = costs[ys, xs] = cost
        route = grid.route(start, goal)
        check(route, costs, rule, start, {goal}, "auto")
        # The answer depends on the map as it is, not on how it came to be so.
        fresh = wg.Grid.from_costs(costs, moves=rule).route(start, goal)
        assert (route, route.algorithm) == (fresh, fresh.algorithm)
    assert np.array_equal(grid.costs, costs)
    assert grid.copy().route(start, goal) == route
    assert pickle.loads(pickle.dumps(grid)).route(start, goal) == route


@given(st.integers(0, 2**32), st.sampled_from(RULES))
def test_what_failed_searches_learn_survives_edits(seed, rule):
    chance = np.random.default_rng(seed)
    costs = np.where(chance.random((6, 7)) < 0.5, wg.WALL, 1)
    grid = wg.Grid.from_costs(costs, moves=rule)
    for _ in range(40):
        x, y = chance.integers((7, 6))
        grid[x, y] = costs[y, x] = chance.choice([1, wg.WALL])
        start, goals = pick(costs, chance), [pick(costs, chance) for _ in range(1 + x % 2)]
        check(grid.route(start, goals), costs, rule, start, goals, "auto")


@pytest.mark.parametrize("algorithm", ["bfs", "dijkstra"])
@given(maps([[1], [0, 1, 1, 5], [1, 2, 3]], st.tuples(*[st.integers(1, 14)] * 2)), moves())
def test_textbook_order(algorithm, drawn, rule):
    costs, chance = drawn
    if rule.diagonal == 0.7:  # 10 x 0.7 ties with 7 in decimals, but not in floats
        rule = wg.Moves(8, rule.corners, 0.75)
    start, goal = pick(costs, chance), pick(costs, chance)
    steps = list(wg.Grid.from_costs(costs, moves=rule).search(start, goal, algorithm=algorithm))
    expected = list(Oracle(costs, rule).textbook(start, goal, algorithm))
    assert [step.cell for step in steps] == [cell for cell, _ in expected]
    for step, (_, frontier) in zip(reversed(steps), reversed(expected), strict=True):
        assert list(step.frontier) == list(frontier)
        assert step.frontier == pytest.approx(frontier)


@given(maps(), moves(), st.sampled_from(ANY_MAP))
def test_pausing_and_tracing_change_nothing(drawn, rule, algorithm):
    costs, chance = drawn
    grid = wg.Grid.from_costs(costs, moves=rule)
    ends = pick(costs, chance), pick(costs, chance)
    traced = grid.search(*ends, algorithm=algorithm)
    steps = list(traced)
    paused = grid.search(*ends, algorithm=algorithm)
    while not paused.advance(chance.integers(20)):
        expected = steps[paused.expanded]
        step = next(paused)
        assert step == expected
        assert list(step.frontier.items()) == list(expected.frontier.items())
    route = grid.route(*ends, algorithm=algorithm)
    assert traced.route == paused.route
    assert traced.expanded == paused.expanded == len(steps)
    assert (traced.route.status, traced.route.cost) == (route.status, pytest.approx(route.cost))
    if algorithm != "auto":  # whose buckets and sweeps, which no trace uses, break ties otherwise
        assert traced.route == route
        assert not route or route.expanded == len(steps)
    if route:
        assert steps[-1].cost == pytest.approx(route.cost, rel=1e-9)


@given(maps(), moves(), st.sampled_from(ANY_MAP))
def test_limits(drawn, rule, algorithm):
    costs, chance = drawn
    grid = wg.Grid.from_costs(costs, moves=rule)
    ends = pick(costs, chance), pick(costs, chance)
    route = grid.route(*ends, algorithm=algorithm, max_expanded=10**9)
    assert grid.route(*ends, algorithm=algorithm, max_expanded=route.expanded) == route
    if route.expanded:
        short = grid.route(*ends, algorithm=algorithm, max_expanded=route.expanded - 1)
        assert (short.status, short.expanded) == (wg.Status.LIMIT, route.expanded - 1)
    if route and algorithm in ("auto", "astar", "dijkstra"):
        within = grid.route(*ends, algorithm=algorithm, max_cost=route.cost)
        assert within.cost == pytest.approx(route.cost, rel=1e-9)
        if route.cost:
            over = grid.route(*ends, algorithm=algorithm, max_cost=route.cost * (1 - 1e-8))
            assert over.status is wg.Status.LIMIT
    elif route:
        limited = grid.route(*ends, algorithm=algorithm, max_cost=route.cost / 2)
        assert limited.status is wg.Status.LIMIT or limited.cost <= route.cost / 2 * (1 + 1e-9)


@given(maps(), moves())
def test_neighbors_and_cost_of(drawn, rule):
    costs, chance = drawn
    grid, oracle = wg.Grid.from_costs(costs, moves=rule), Oracle(costs, rule)
    walk = [pick(costs, chance)]
    for _ in range(4):
        assert grid.neighbors(walk[-1]) == list(oracle.neighbors(walk[-1]))
        assert math.isclose(grid.cost_of(walk), oracle.cost_of(walk))
        stride = chance.choice([-2, -1, -1, -1, 0, 0, 1, 1, 1], 2)
        walk.append(tuple(np.clip(walk[-1] + stride, 0, np.array(costs.shape[::-1]) - 1).tolist()))
