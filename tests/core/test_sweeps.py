"""Block sweeps, on maps of many blocks whose sizes are no multiple of a block."""

import math
import pickle
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import waygrid as wg
from strategies import CORNERS, LAYOUTS, MIXED, UNIFORM, scenes
from waygrid import generate
from waygrid._core.call.engines import LOOP_BUDGETS
from waygrid._core.sweep.sweep import Progress, Sweep
from waygrid._planning import sweeps
from waygrid._planning.tree import field_query

FEWER = settings(max_examples=settings().max_examples // 5)
SIZES = st.sampled_from([(17, 35), (33, 18), (16, 32), (1, 50), (49, 2), (20, 21)])
CHARGES, WRAPS = st.sampled_from(["enter", "mean"]), st.sampled_from(["", "", "x", "xy"])
RULES = st.builds(
    wg.Moves,
    st.sampled_from([4, 8, 8]),
    st.sampled_from(CORNERS),
    st.sampled_from([2**0.5, 1, 3]),
    CHARGES,
    WRAPS,
) | st.builds(wg.Moves.hex, st.sampled_from(LAYOUTS), charge=CHARGES, wrap=WRAPS)
SCENES = scenes(UNIFORM + MIXED, SIZES, RULES)


@pytest.fixture(autouse=True, scope="module")
def sweep_at_once():
    """Small maps would otherwise be over before sweeps, or their threads, had begun."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(LOOP_BUDGETS, "astar", 0)
        patch.setattr(sweeps, "VISITS_PER_SLICE", 2)
        yield


def oracle_costs(scene, sources, avoid=()):
    costs = np.full(scene.costs.shape, math.inf)
    for (x, y), cost, _ in scene.oracle(avoid).spread(sources):
        costs[y, x] = cost
    return costs


@FEWER
@given(SCENES, st.sampled_from([1, 2]))
def test_fields_through_edits(scene, workers):
    for _ in range(2):
        sources = {scene.pick(): float(scene.chance.choice([0, 0, 7, -20])) for _ in range(2)}
        avoid = {scene.anywhere() for _ in range(scene.chance.choice([0, 9]))} - set(sources)
        expected = oracle_costs(scene, sources, avoid)
        field = scene.grid.field_from(sources, avoid=avoid, workers=workers)
        np.testing.assert_allclose(field.costs, expected, rtol=1e-9, atol=1e-12)

        end, oracle = scene.pick(), scene.oracle(avoid)
        if route := field.route(end):
            total = sources[route.cells[0]] + oracle.cost_of(route.cells)
            assert total == pytest.approx(field[end], rel=1e-9, abs=1e-12)
            assert pickle.loads(pickle.dumps(field)).route(end) == route
        limit = float(scene.chance.choice([0.01, 5.01, 30.01]))
        limited = scene.grid.field_from(sources, avoid=avoid, max_cost=limit, workers=workers)
        assert np.array_equal(limited.costs, np.where(field.costs <= limit, field.costs, math.inf))
        scene.edit()


@FEWER
@given(SCENES)
def test_fields_to_goals(scene):
    goal, oracle = scene.pick(), scene.oracle()
    field = scene.grid.field_to(goal)
    for start in (scene.pick(), scene.pick()):
        cost, steps = oracle.best(start, [goal]) or (math.inf, 0)
        assert field[start] == pytest.approx(cost, rel=1e-9)
        walked = [start]
        while (cell := field.next(walked[-1])) is not None:
            walked.append(cell)
        if cost < math.inf:
            assert oracle.cost_of(walked) == pytest.approx(cost, rel=1e-9)
            assert oracle.cost_of(field.route(start).cells) == pytest.approx(cost, rel=1e-9)
            assert scene.costs.min() > 0 or len(walked) - 1 == field.route(start).steps == steps


@FEWER
@given(scenes(MIXED, SIZES, RULES))
def test_routes_through_edits(scene):
    for _ in range(3):
        start, goals = scene.pick(), [scene.pick() for _ in range(scene.chance.choice([1, 3, 20]))]
        route = scene.grid.route(start, goals)
        scene.check(route, start, goals)
        if route:
            assert scene.grid.route(start, goals, max_cost=route.cost).cost == pytest.approx(
                route.cost
            )
        if route and route.cost:
            assert (
                scene.grid.route(start, goals, max_cost=route.cost * 0.99).status is wg.Status.LIMIT
            )
        scene.edit()


def rough(rule, shape=(203, 187)):
    chance = np.random.default_rng(0)
    costs = generate.hills(*shape[::-1]).costs + chance.random(shape)
    costs[chance.random(shape) < 0.05] = wg.WALL
    costs[[0, -1], [0, -1]] = 1
    return wg.Grid.from_costs(costs, moves=rule)


@pytest.mark.parametrize("rule", [4, 8, wg.Moves(8, charge="mean", wrap="x"), wg.Moves.hex()])
def test_threads_change_nothing(rule):
    grid = rough(rule)
    grid.link((5, 5), (150, 170), 3)
    one, *others = (grid.field_to((0, 0), workers=workers) for workers in (1, 2, 4))
    for field in others:
        assert np.array_equal(field.costs, one.costs)
        assert np.array_equal(field.directions, one.directions)
        assert field.route((186, 202)) == one.route((186, 202))
    assert one[186, 202] == pytest.approx(grid.route((186, 202), (0, 0), algorithm="dijkstra").cost)


def progress_of(grid, cell):
    terrain = grid._editor.terrain
    return Sweep(terrain, field_query(terrain, cell[1] * grid.width + cell[0])).work(10**9)


def test_a_few_odd_cells_do_not_end_the_sweeps():
    grid = rough(8)
    grid[50, 50] = grid[120, 30] = 0
    grid.link((5, 5), (150, 170), 3)
    grid.block((20, 20), (21, 20))
    assert progress_of(grid, (0, 0)) == Progress.FINISHED
    route = grid.route((0, 0), (186, 202))
    best = grid.route((0, 0), (186, 202), algorithm="dijkstra")
    assert (route.algorithm, route.cost) == ("sweep", pytest.approx(best.cost, rel=1e-9))


@pytest.mark.parametrize("limit", [None, 700])
def test_a_narrow_maze_is_handed_to_the_search_loop(limit):
    grid = generate.maze(301, 301)
    assert progress_of(grid, (0, 0)) == Progress.TOO_SLOW
    field = grid.field_from({(0, 0): -3}, max_cost=limit)
    for cell in field.cells()[:: 997 if limit is None else 61]:
        assert field[cell] + 3 == field.route(cell).cost == grid.route((0, 0), cell).cost
    assert field.mask.sum() == len(field.cells())
    assert limit is None or field.costs[field.mask].max() == limit


def test_rows_of_a_globe():
    place = wg.Placement((1, 0, 10, 0, -1, 80), "degrees", surface="ellipsoid")
    costs = rough(8, (70, 50)).costs
    grid = wg.Grid.from_costs(costs, moves=wg.Moves(8, charge="mean"), placement=place)
    for a, b in pairwise([(0, 0), (49, 69), (0, 0)]):
        best = pytest.approx(grid.route(a, b, algorithm="dijkstra").cost, rel=1e-9)
        assert grid.field_from(a)[b] == grid.field_from(a).route(b).cost == best
        assert grid.cost_of(grid.field_to(b).route(a).cells) == best
        assert grid.route(a, b).cost == best


def test_batches_sweep_their_long_routes():
    grid = rough(8)
    pairs = np.random.default_rng(0).integers(187, size=(8, 2, 2))
    routes = grid.route_many(pairs)
    assert "sweep" in {route.algorithm for route in routes}
    best = [grid.route(*pair, algorithm="dijkstra").cost for pair in pairs]
    assert [route.cost for route in routes] == pytest.approx(best, rel=1e-9)


@pytest.mark.parametrize("moves", [4, 8])
def test_a_field_from_a_wall_among_free_cells_is_empty(moves):
    costs = np.zeros((40, 40))
    costs[20, 20] = wg.WALL
    grid = wg.Grid.from_costs(costs, moves=moves)
    for _ in range(2):  # a sweep finds the costs of the last in its memory
        assert grid.route((0, 0), (39, 39)).cost == 0
        assert grid.field_from((20, 20)).cells() == []


def test_sweeps_that_are_asked_for_never_hand_over():
    grid, ends = generate.maze(201, 201), ((0, 0), (200, 200))
    grid[::2, ::4] = 3
    chosen, named = grid.route(*ends), grid.route(*ends, algorithm="sweep")
    assert (chosen.algorithm, named.algorithm) == ("astar", "sweep")
    assert named.cost == chosen.cost == grid.cost_of(named.array)
    assert grid.route(ends[0], ends[0], algorithm="sweep").cells == [ends[0]]


@pytest.mark.parametrize(
    ("moves", "goal", "options", "cause"),
    [
        (wg.Moves.custom([(5, 0), (0, 1)]), (2, 2), {}, "custom"),
        (wg.Moves.staggered(), (2, 2), {}, "staggered"),
        (8, (2, 2), {"turn_cost": 1}, "turn_cost"),
        (8, (2, 2), {"max_expanded": 9}, "max_expanded"),
        (8, lambda cell: False, {}, "goal function"),
    ],
)
def test_sweeps_say_what_they_cannot_do(moves, goal, options, cause):
    grid = wg.Grid.from_costs(np.ones((3, 3)), moves=moves)
    with pytest.raises(wg.WaygridError, match=f"sweep .*{cause}"):
        grid.route((0, 0), goal, algorithm="sweep", **options)


@pytest.mark.parametrize("excess", [2e-15, 1e-14, 2e-14])
def test_a_route_reaches_its_goal_by_a_step_that_barely_ties(excess):
    grid = wg.Grid.from_costs([[1, 0, 0, 1]])
    grid.link((0, 0), (3, 0), 1 + excess)
    route = grid.route((0, 0), (3, 0), algorithm="sweep")
    assert (route.cells[-1], route.cost) == ((3, 0), pytest.approx(1))
