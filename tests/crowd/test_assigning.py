"""`plan_crowd(assign=True)`: any unit may take any goal."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

import waygrid as wg
from strategies import scenes
from waygrid.crowd import assigning

from .fleets import MIXES, fleet
from .referee import (
    cells,
    check_tick,
    collision,
    fewest_steps,
    for_size,
    is_solvable,
    place,
    scatter,
)
from .test_plans import ends_on, oracle_of

TINY = st.tuples(st.integers(1, 3), st.integers(2, 5))
NO_WAY = 10**6


def least_steps(oracle, starts, goals, sizes):
    """Those of the best assignment, which are `NO_WAY` or more if there is none."""
    steps = [
        [fewest_steps(for_size(oracle, size), start, goal) for goal in goals]
        for start, size in zip(starts, sizes, strict=True)
    ]
    steps = np.nan_to_num(np.array(steps, float), nan=NO_WAY)
    return steps[linear_sum_assignment(steps)].sum()


def check_assigned(oracle, plan, starts, goals, following=True):
    rows = [cells(row) for row in plan.positions]
    assert (rows[0], rows[-1]) == (starts, [goals[index] for index in plan.assignment])
    for tick in range(plan.makespan):
        check_tick(oracle, rows[tick], rows[tick + 1], plan.sizes, following)
    assert plan.lower_bound <= plan.sum_of_costs


@given(scenes(), st.integers(1, 14), st.integers(0, 4), st.booleans(), st.sampled_from([0, 0.003]))
def test_there_is_a_plan_if_there_is_an_assignment(scene, count, spare, following, improve):
    oracle = scene.oracle()
    assume(oracle.costs)
    starts, goals = (scatter(oracle.costs, n, scene.chance) for n in (count, count + spare))
    options = {"following": following, "improve": improve}
    plan = wg.plan_crowd(scene.grid, starts, goals, assign=True, **options)
    if (least := least_steps(oracle, starts, goals, plan.sizes)) < NO_WAY:
        check_assigned(oracle, plan, starts, goals, following)
        assert plan.lower_bound == least
    else:
        assert (plan.status, len(plan.assignment)) == (wg.Status.UNREACHABLE, 0)


@given(scenes(shapes=TINY), st.integers(2, 3), st.integers(0, 2), MIXES, st.booleans())
def test_bodies_agree_with_brute_force(scene, count, spare, mix, following):
    oracle, (sizes, starts) = scene.oracle(), fleet(scene, count, mix)
    goals = place(oracle, [min(sizes)] * len(sizes), scene.chance)
    assume(None not in goals)
    goals += scatter(oracle.costs.keys() - goals, spare, scene.chance)
    plan = wg.plan_crowd(scene.grid, starts, goals, sizes=sizes, assign=True, following=following)
    assignments = [
        ends
        for ends in permutations(goals, len(starts))
        if all(end in for_size(oracle, n).costs for end, n in zip(ends, sizes, strict=True))
        and not collision(oracle, ends, ends, sizes)
    ]
    if plan:
        check_assigned(oracle, plan, starts, goals, following)
        assert plan.lower_bound <= min(least_steps(oracle, starts, e, sizes) for e in assignments)
    else:
        assert plan.status is wg.Status.UNREACHABLE
        assert not any(is_solvable(oracle, starts, ends, sizes, following) for ends in assignments)


def test_units_in_aisles_lose_little_time():
    y, x = np.mgrid[:16, :34]
    grid = wg.Grid.from_walkable((y % 3 == 0) | (x % 11 == 0))
    starts, goals = ends_on(grid, 80)
    plan = wg.plan_crowd(grid, starts, goals, assign=True)
    check_assigned(oracle_of(grid), plan, starts, goals)
    assert plan.sum_of_costs <= 1.1 * least_steps(oracle_of(grid), starts, goals, plan.sizes)


@pytest.mark.parametrize("nodes", [1, assigning._FLOW_NODES], ids=["coarse", "fine"])
def test_costs_choose_the_goal_but_not_the_bound(nodes, monkeypatch):
    monkeypatch.setattr(assigning, "_FLOW_NODES", nodes)
    grid = wg.Grid.from_costs([[1, 9, 1, 1, 1, 1, 1]])
    plan = wg.plan_crowd(grid, [(2, 0)], [(0, 0), (6, 0)], assign=True, improve=0.01)
    assert (plan.assignment.tolist(), plan.sum_of_costs, plan.lower_bound) == ([1], 4, 2)


def test_bodies_do_not_overtake_in_a_corridor():
    """The shortest routes keep to their rows, so the one behind would have to pass. The units in
    the room below make that too long to disprove."""
    grid = wg.Grid.from_costs(np.ones((14, 24)))
    grid[:, 3] = wg.WALL
    others = [(x, 5) for x in range(0, 22, 3)]
    starts, goals = [(0, 0), (3, 1), *others], [(20, 0), (10, 1), *((x, 10) for x, _ in others)]
    plan = wg.plan_crowd(grid, starts, goals, sizes=2, assign=True)
    check_assigned(oracle_of(grid), plan, starts, goals)
    assert plan.assignment[:2].tolist() == [1, 0]


def test_bodies_spread_over_an_area_of_goals():
    grid, sizes = wg.Grid.from_costs(np.ones((12, 30))), [3, 2, 2, 1] * 3
    starts = [(x, y) for x in (0, 3, 6) for y in (0, 3, 6, 9)]
    goals = [(x, y) for x in range(18, 30) for y in range(12)]
    plan = wg.plan_crowd(grid, starts, goals, sizes=sizes, assign=True)
    check_assigned(oracle_of(grid), plan, starts, goals)


def test_without_assign_each_unit_has_its_own_goal():
    grid, ends = wg.Grid.from_text("..."), [(0, 0), (2, 0)]
    assert wg.plan_crowd(grid, ends, ends[::-1]).assignment.tolist() == [0, 1]
    plan = wg.plan_crowd(grid, ends, ends[::-1], assign=True, improve=1000)
    assert (plan.assignment.tolist(), plan.makespan) == ([1, 0], 0)
    assert wg.plan_crowd(grid, [], ends, assign=True).assignment.tolist() == []


def test_the_clock_and_ctrl_c_stop_the_assignment():
    grid = wg.generate.cave(24, 24)
    assert wg.plan_crowd(grid, *ends_on(grid, 40), assign=True, time_limit=0).status.name == "LIMIT"

    def interrupt(done, total):
        if done < total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        wg.plan_crowd(grid, *ends_on(grid, 40), assign=True, progress=interrupt)


@pytest.mark.parametrize(
    ("goals", "options", "message"),
    [
        ([(0, 0)], {}, "2 starts and 1 goals"),
        ([(0, 0), (1, 0), (0, 0)], {}, r"goals 0 and 2 are the same cell, \(0, 0\)"),
        ([(0, 0), (1, 0), (4, 0)], {}, r"goal at index 2, \(4, 0\), is a wall"),
        ([(0, 0), (1, 0)], {"sizes": 2}, "bodies would overlap"),
        ({(0, 0), (1, 0)}, {}, "must be a list"),
        ([(0, 0), (1, 0)], {"assign": 1}, "assign must be True or False"),
    ],
)
def test_bad_input_is_named(goals, options, message):
    grid = wg.Grid.from_text("....#\n.....")
    with pytest.raises(wg.WaygridError, match=message):
        wg.plan_crowd(grid, [(0, 0), (2, 0)], goals, **{"assign": True} | options)
