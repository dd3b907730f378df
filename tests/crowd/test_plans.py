"""`plan_crowd`: every plan is legal, and one is found exactly when there is one."""

import _thread
import pickle
import threading

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import waygrid as wg
from oracle import Oracle
from strategies import scenes
from waygrid.crowd import first_plan, steering

from .referee import cells, check_plan, collision, is_solvable, scatter

TINY = st.tuples(st.integers(1, 3), st.integers(1, 4))


def plan_by(way, *arguments, **options):
    """Large maps are planned by routes, not tables. This makes a small one go that way."""
    with pytest.MonkeyPatch.context() as patch:
        if way == "routes":
            patch.setattr(steering, "MAX_TABLE_BYTES", 0)
        return wg.plan_crowd(*arguments, **options)


def oracle_of(grid):
    return Oracle(grid.costs, grid.moves, grid.links, grid.blocks)


def ends_on(grid, count, seed=0):
    labels, chance = grid.regions(), np.random.default_rng(seed)
    room = cells(np.argwhere(np.bincount(labels[labels > 0]).argmax() == labels.T))
    return scatter(room, count, chance), scatter(room, count, chance)


def hopeless():
    """Two units have to pass in a corridor, while others roam a room: too many cases to try."""
    grid = wg.Grid.from_text("\n".join(["." * 20, "#" * 20, *["." * 20] * 10]))
    others = [(x, 5) for x in range(20)]
    return grid, [(0, 0), (19, 0), *others], [(19, 0), (0, 0), *others[::-1]]


WAYS = st.sampled_from(["tables", "routes"])


def test_the_referee_sees_each_kind_of_collision():
    oracle = Oracle([[1, 1], [1, 1]], wg.Moves(8))
    assert "share" in collision(oracle, [(0, 0), (1, 1)], [(1, 0), (1, 0)])
    assert "swap" in collision(oracle, [(0, 0), (1, 0)], [(1, 0), (0, 0)])
    assert "crossed" in collision(oracle, [(0, 0), (1, 0)], [(1, 1), (0, 1)])
    assert collision(oracle, [(0, 0), (1, 0)], [(1, 0), (1, 1)]) is None


@given(scenes(shapes=TINY), st.integers(2, 4), WAYS)
def test_tiny_maps_agree_with_brute_force(scene, count, way):
    oracle = scene.oracle()
    count = min(count, 3) if len(oracle.costs) > 6 else count
    starts, goals = (scatter(oracle.costs, count, scene.chance) for _ in range(2))
    plan = plan_by(way, scene.grid, starts, goals)
    if is_solvable(oracle, starts, goals):
        assert plan.status is wg.Status.FOUND
        check_plan(oracle, plan, starts, goals)
    else:
        assert (plan.status, bool(plan)) == (wg.Status.UNREACHABLE, False)
        assert plan.positions.shape == (0, len(starts), 2)


@given(scenes(), st.integers(1, 25), WAYS)
def test_plans_are_legal_and_improve_under_any_rule(scene, count, way):
    # The goals are where a random shuffle leaves the units, so there is sure to be a plan.
    oracle, chance = scene.oracle(), scene.chance
    starts = scatter(oracle.costs, min(count, len(oracle.costs) // 4 + 1), chance)
    goals = list(starts)
    for unit in [*range(len(goals))] * 6:
        free = sorted(oracle.neighbors(goals[unit]).keys() - goals)
        goals[unit] = free[chance.integers(len(free))] if free else goals[unit]
    first = plan_by(way, scene.grid, starts, goals, time_limit=0.5)
    # Where steps cannot be taken back, it may take very long to find the only way.
    assume(scene.grid._editor.terrain.two_way or first.status is not wg.Status.LIMIT)
    check_plan(oracle, first, starts, goals)
    better = plan_by(way, scene.grid, starts, goals, improve=0.003)
    check_plan(oracle, better, starts, goals)
    assert better.sum_of_costs <= first.sum_of_costs


@pytest.mark.parametrize("way", ["tables", "routes"])
@pytest.mark.parametrize("moves", [4, 8, wg.Moves.hex()], ids=str)
def test_a_dense_crowd_is_planned_and_improved(moves, way):
    grid = wg.generate.cave(24, 24, moves=moves)
    starts, goals = ends_on(grid, 70)
    first, better = (plan_by(way, grid, starts, goals, improve=time) for time in (0, 0.15))
    check_plan(oracle_of(grid), first, starts, goals)
    check_plan(oracle_of(grid), better, starts, goals)
    assert better.sum_of_costs < first.sum_of_costs


def test_a_sliding_puzzle_is_solved():
    grid, starts = wg.Grid.from_text("...\n...\n..."), [(i % 3, i // 3) for i in range(8)]
    plan = wg.plan_crowd(grid, starts, starts[::-1])
    check_plan(oracle_of(grid), plan, starts, starts[::-1])


def test_a_long_line_of_units_can_be_pushed():
    grid = wg.Grid.from_costs(np.ones((1, 1300)))
    plan = wg.plan_crowd(grid, [(x, 0) for x in range(1200)], [(x + 9, 0) for x in range(1200)])
    assert plan
    assert (np.diff(plan.positions[..., 0]) > 0).all()


def test_a_hub_of_links_is_shared():
    grid = wg.Grid.from_walkable(np.arange(200).reshape(1, -1) % 2 == 0)
    spokes = [(x, 0) for x in range(2, 200, 2)]
    for spoke in spokes:
        grid.link((0, 0), spoke, 1)
    plan = wg.plan_crowd(grid, spokes[:30], spokes[-30:], improve=0.01)
    check_plan(oracle_of(grid), plan, spokes[:30], spokes[-30:])


@pytest.mark.parametrize("way", ["tables", "routes"])
def test_costs_steer_even_when_improving(way):
    costs = np.ones((7, 9))
    costs[:5, 4] = 50
    grid, starts, goals = wg.Grid.from_costs(costs), [(0, 0), (8, 0)], [(8, 0), (0, 0)]
    plan = plan_by(way, grid, starts, goals, improve=0.02)
    assert costs[plan.positions[..., 1], plan.positions[..., 0]].max() == 1
    assert plan.lower_bound == 16


@pytest.mark.parametrize("way", ["tables", "routes"])
@pytest.mark.parametrize("max_grade", [None, 1])
def test_slopes_steer_and_bar(way, max_grade):
    heights = np.zeros((7, 9))
    heights[:5, 4] = 3
    grid = wg.Grid.from_elevation(heights, max_grade=max_grade, moves=4)
    plan = plan_by(way, grid, [(0, 0), (8, 0)], [(8, 0), (0, 0)], improve=0.02)
    assert heights[plan.positions[..., 1], plan.positions[..., 0]].max() == 0
    assert plan.lower_bound == (36 if max_grade else 16)


def test_a_plan_is_for_the_map_as_it_was_at_the_call(monkeypatch):
    """The clock is read before each unit's route, so that is where another thread's edit falls."""
    grid = wg.Grid.from_text(".....")
    monkeypatch.setattr(steering, "check_time", lambda _: grid.__setitem__((2, 0), wg.WALL))
    plan = plan_by("routes", grid, [(0, 0)], [(4, 0)])
    assert (grid[2, 0], plan.makespan, plan.grid) == (wg.WALL, 4, None)


def test_a_seed_fixes_the_plan():
    grid = wg.generate.cave(24, 24)
    first, again, other = (wg.plan_crowd(grid, *ends_on(grid, 40), seed=s) for s in (1, 1, 2**70))
    assert np.array_equal(first.positions, again.positions)
    assert not np.array_equal(first.positions, other.positions)


def test_nothing_to_do_is_a_plan_of_no_ticks():
    grid = wg.Grid.from_text("..")
    assert wg.plan_crowd(grid, [], []).positions.shape == (1, 0, 2)
    plan = wg.plan_crowd(grid, [(1, 0)], [(1, 0)], improve=1000)
    assert (bool(plan), plan.makespan, plan.sum_of_costs) == (True, 0, 0)


def test_improving_stops_when_no_unit_is_delayed():
    plan = wg.plan_crowd(wg.Grid.from_text("...\n..."), [(0, 0)], [(2, 1)], improve=1e6)
    assert plan.sum_of_costs == plan.lower_bound == 3


def test_running_out_of_time_or_memory_is_a_limit(monkeypatch):
    assert wg.plan_crowd(*hopeless(), time_limit=0.05).status is wg.Status.LIMIT
    monkeypatch.setattr(first_plan, "MAX_SEARCH_BYTES", 2**20)
    assert wg.plan_crowd(*hopeless(), time_limit=np.inf).status is wg.Status.LIMIT


def test_ctrl_c_stops_the_search(ctrl_c):
    timer = threading.Timer(0.05, _thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt):
        wg.plan_crowd(*hopeless(), progress=lambda *_: timer.ident or timer.start())


def test_progress_only_grows():
    grid, reports = wg.generate.cave(24, 24), []
    wg.plan_crowd(grid, *ends_on(grid, 60), improve=0.05, progress=lambda *r: reports.append(r))
    assert len(reports) > 1
    assert reports == sorted(reports)
    assert reports[-1][0] == reports[-1][1]


def test_a_plan_can_be_pickled():
    plan = wg.plan_crowd(wg.Grid.from_text("...\n..."), [(0, 0), (2, 0)], [(2, 0), (0, 0)])
    twin = pickle.loads(pickle.dumps(plan))
    assert (repr(twin), twin.positions.tolist()) == (repr(plan), plan.positions.tolist())


@pytest.mark.parametrize(
    ("starts", "goals", "options", "message"),
    [
        ([(0, 0), (1, 0), (0, 0)], [], {}, r"unit 0 and unit 2 have the same start, \(0, 0\)"),
        ([(0, 0), (1, 0)], [(1, 0), (1, 0)], {}, "unit 0 and unit 1 have the same goal"),
        ([(0, 0), (2, 0)], [], {}, r"start of unit 1, \(2, 0\), is a wall"),
        ([(0, 0)], [(2, 0)], {}, "goal of unit 0, .* is a wall"),
        ([(0, 0)], np.array([(9, 0)]), {}, "goal of unit 0 .* off the 3 x 1 map"),
        ((0, 0), (1, 0), {}, "start of unit 0 must be a pair"),
        ({(0, 0)}, [(1, 0)], {}, "in the units' order"),
        ([(0, 0)], [], {}, "1 starts and 0 goals"),
        ([], [], {"improve": np.inf}, "improve must be finite"),
        ([], [], {"time_limit": -1}, "time_limit must be"),
        ([], [], {"seed": 0.5}, "seed must be"),
    ],
)
def test_bad_input_is_named(starts, goals, options, message):
    with pytest.raises(wg.WaygridError, match=message):
        wg.plan_crowd(wg.Grid.from_text("..#"), starts, goals, **options)
