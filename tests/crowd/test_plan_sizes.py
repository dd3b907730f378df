"""`plan_crowd` with `sizes` and `following=False`."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import waygrid as wg
from strategies import scenes

from .fleets import MIXES, fleet, shuffled
from .referee import check_plan, is_solvable, place
from .test_plans import WAYS, oracle_of, plan_by

TINY = st.tuples(st.integers(1, 3), st.integers(2, 5))


@given(scenes(shapes=TINY), st.integers(2, 3), MIXES, st.booleans(), WAYS)
def test_tiny_maps_agree_with_brute_force(scene, count, mix, following, way):
    oracle, (sizes, starts) = scene.oracle(), fleet(scene, count, mix)
    assume(None not in (goals := place(oracle, sizes, scene.chance)))
    plan = plan_by(way, scene.grid, starts, goals, sizes=sizes, following=following)
    if is_solvable(oracle, starts, goals, sizes, following):
        check_plan(oracle, plan, starts, goals, sizes, following)
    else:
        assert plan.status is wg.Status.UNREACHABLE


@given(scenes(), st.integers(1, 10), MIXES, st.booleans(), WAYS)
def test_plans_are_legal_and_improve_under_any_rule(scene, count, mix, following, way):
    oracle = scene.oracle()
    sizes, starts = fleet(scene, min(count, len(oracle.costs) // 6 + 1), mix)
    goals, options = shuffled(oracle, starts, sizes, scene.chance), {"following": following}
    first = plan_by(way, scene.grid, starts, goals, sizes=sizes, time_limit=0.3, **options)
    assume(first.status is not wg.Status.LIMIT)
    check_plan(oracle, first, starts, goals, sizes, following)
    better = plan_by(way, scene.grid, starts, goals, sizes=sizes, improve=0.003, **options)
    check_plan(oracle, better, starts, goals, sizes, following)
    assert better.sum_of_costs <= first.sum_of_costs


@pytest.mark.parametrize("way", ["tables", "routes"])
@pytest.mark.parametrize("moves", [4, 8])
@pytest.mark.parametrize(
    ("sizes", "following"),
    [([1] * 50, False), ([3, 2, 2, 1, 1] * 4, True), ([2, 1] * 10, False)],
    ids=["apart", "bodies", "both"],
)
def test_a_busy_floor_is_planned_and_improved(sizes, following, moves, way):
    grid, chance = wg.Grid.from_costs(np.ones((20, 20)), moves=moves), np.random.default_rng(0)
    grid[8:12, 8:12] = wg.WALL
    oracle, options = oracle_of(grid), {"sizes": sizes, "following": following}
    starts, goals = place(oracle, sizes, chance), place(oracle, sizes, chance)
    first, better = (plan_by(way, grid, starts, goals, improve=t, **options) for t in (0, 0.1))
    check_plan(oracle, first, starts, goals, sizes, following)
    check_plan(oracle, better, starts, goals, sizes, following)
    assert better.sum_of_costs < first.sum_of_costs


@pytest.mark.parametrize(("height", "status"), [(3, "UNREACHABLE"), (4, "FOUND")])
def test_units_on_a_grid_for_a_size_have_that_size(height, status):
    hall, ends = wg.Grid.from_costs(np.ones((height, 8))).for_size(2), [(0, 0), (6, 0)]
    plan = wg.plan_crowd(hall, ends, ends[::-1])
    assert (plan.status.name, plan.sizes.tolist()) == (status, [2, 2])


def test_a_size_is_not_counted_twice_on_such_a_grid():
    grid, starts, goals = wg.Grid.from_costs(np.ones((5, 8))), [(0, 0), (5, 0)], [(6, 3), (0, 2)]
    plan = wg.plan_crowd(grid.for_size(2), starts, goals, sizes=np.array([1, 3]))
    assert plan.sizes.tolist() == [2, 3]
    check_plan(oracle_of(grid), plan, starts, goals, [2, 3])


def test_a_full_ring_turns_only_if_units_may_follow():
    grid, ring = wg.Grid.from_text("..\n.."), [(0, 0), (1, 0), (1, 1), (0, 1)]
    turned = ring[1:] + ring[:1]
    assert wg.plan_crowd(grid, ring, turned).makespan == 1
    assert wg.plan_crowd(grid, ring, turned, following=False).status is wg.Status.UNREACHABLE


@pytest.mark.parametrize(
    ("starts", "goals", "options", "message"),
    [
        ([(0, 0), (1, 1)], [(0, 0), (3, 0)], {"sizes": [2, 1]}, "start of unit 1, .* too near"),
        ([(0, 0), (2, 0)], [(1, 0), (0, 1)], {"sizes": 2}, "goal of unit 1.*goal of unit 0"),
        ([(0, 0), (4, 0)], [(0, 0), (2, 0)], {"sizes": 2}, r"unit 1, \(4, 0\), has no room"),
        ([(0, 0)], [(0, 2)], {"sizes": 2}, "goal of unit 0.* no room for a unit of size 2"),
        ([(0, 0)], [(0, 0)], {"sizes": 10**30}, "start of unit 0.* no room"),
        ([(0, 0)], [(0, 0)], {"sizes": 0}, "sizes must be a whole number from 1 up, not 0"),
        ([(0, 0)], [(0, 0)], {"sizes": [1.5]}, "size of unit 0 must be .* not 1.5"),
        ([(0, 0)], [(0, 0)], {"sizes": {1: 2}}, "sizes must be"),
        ([(0, 0)], [(0, 0)], {"sizes": [1, 1]}, r"each of the 1 units, not \[1, 1\]"),
        ([(0, 0)], [(0, 0)], {"following": "no"}, "following must be True or False"),
    ],
)
def test_bad_input_is_named(starts, goals, options, message):
    with pytest.raises(wg.WaygridError, match=message):
        wg.plan_crowd(wg.Grid.from_costs(np.ones((3, 5))), starts, goals, **options)


def test_hexagons_have_no_large_units():
    grid = wg.Grid.from_costs(np.ones((4, 4)), moves=wg.Moves.hex())
    with pytest.raises(wg.WaygridError, match="needs square cells"):
        wg.plan_crowd(grid, [(0, 0)], [(1, 1)], sizes=2)
