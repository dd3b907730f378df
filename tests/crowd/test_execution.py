"""`plan.execute()`: whatever the delays, all arrive and none collide."""

import pickle
from itertools import groupby
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import waygrid as wg
from strategies import scenes

from .fleets import MIXES, fleet, shuffled
from .referee import cells, check_tick
from .test_plans import ends_on, oracle_of


def paths(rows):
    return [[cell for cell, _ in groupby(path)] for path in zip(*rows, strict=True)]


def check_run(oracle, plan, share, chance, following=True):
    """Carry a plan out with this share of the moves delayed. Returns the ticks that it took."""
    run = plan.execute()
    rows = [cells(run.positions)]
    while not run.done:
        delayed = chance.random(len(rows[0])) < share
        rows.append(cells(run.step(delayed)))
        check_tick(oracle, *rows[-2:], plan.sizes, following)
        assert all(rows[-1][unit] == rows[-2][unit] for unit in np.flatnonzero(delayed))
        assert delayed.any() or rows[-1] != rows[-2]
    assert paths(rows) == paths(map(cells, plan.positions))
    return len(rows) - 1


def as_version_0_2_0(plan):
    old = object.__new__(wg.CrowdPlan)
    names = "status", "positions", "lower_bound", "_context", "_version"
    old.__dict__.update({name: getattr(plan, name) for name in names})
    return pickle.loads(pickle.dumps(old))


def train(length, **options):
    grid = wg.Grid.from_costs(np.ones((1, length + 3)))
    starts, goals = ([(x + shift, 0) for x in range(length)] for shift in (0, 3))
    return wg.plan_crowd(grid, starts, goals, **options)


@given(scenes(), st.integers(2, 16), MIXES, st.booleans())
def test_delays_cause_no_collision_under_any_rule(scene, count, mix, following):
    oracle, chance = scene.oracle(), scene.chance
    sizes, starts = fleet(scene, min(count, len(oracle.costs) // 4 + 1), mix)
    goals = shuffled(oracle, starts, sizes, chance)
    plan = wg.plan_crowd(
        scene.grid, starts, goals, sizes=sizes, following=following, time_limit=0.3
    )
    assume(plan and plan.makespan < 200)
    assert check_run(oracle, plan, 0, chance, following) <= plan.makespan
    check_run(oracle, plan, 0.3, chance, following)


@pytest.mark.parametrize("is_old", [False, True])
@pytest.mark.parametrize(
    "moves",
    [
        wg.Moves(8),
        wg.Moves(8, wrap="xy"),
        wg.Moves.staggered("odd-r", 8, wrap="xy"),
        wg.Moves.staggered("even-q", 8),
        wg.Moves.hex(),
    ],
    ids=str,
)
def test_delays_never_make_diagonal_steps_cross(moves, is_old):
    grid, chance = wg.Grid.from_costs(np.ones((6, 8)), moves=moves), np.random.default_rng(0)
    for seed in range(8):
        plan = wg.plan_crowd(grid, *ends_on(grid, 20, seed))
        assert check_run(oracle_of(grid), as_version_0_2_0(plan) if is_old else plan, 0.3, chance)


def test_a_ring_moves_together_or_not_at_all():
    ring = [(0, 0), (1, 0), (1, 1), (0, 1)]
    run = wg.plan_crowd(wg.Grid.from_text("..\n.."), ring, ring[1:] + ring[:1]).execute()
    assert [cells(run.step([unit])) for unit in range(4)] == [ring] * 4
    assert (cells(run.step()), run.done) == (ring[1:] + ring[:1], True)
    assert cells(run.step()) == ring[1:] + ring[:1]


@pytest.mark.parametrize(
    "delayed", [200, [200, 200], {200}, np.array([200]), np.arange(300) == 200, range(200, 201)]
)
def test_a_delay_holds_up_only_the_train_behind(delayed):
    run = train(300).execute()
    assert (run.step(delayed)[:, 0] - np.arange(300)).tolist() == [0] * 201 + [1] * 99


def test_units_that_may_not_follow_start_one_by_one():
    run = train(3, following=False).execute()
    assert [run.step()[:, 0].tolist() for _ in range(3)] == [[0, 1, 3], [0, 2, 4], [1, 3, 5]]


def test_a_run_can_be_pickled_and_needs_no_grid():
    plan = train(3)
    run = plan.execute()
    run.step([1])
    twin = pickle.loads(pickle.dumps(run))
    assert plan.grid is None
    assert (repr(twin), cells(twin.step())) == (repr(run), cells(run.step()))


def test_a_stored_plan_is_carried_out():
    stored = Path(__file__).parents[1] / "stored/pickles-0.2.0/crowd-plans.pickle"
    found, none = pickle.loads(stored.read_bytes()).values()
    run = found.execute()
    for _ in range(found.makespan):
        run.step()
    assert (run.done, cells(run.positions)) == (True, cells(found.positions[-1]))
    assert (found.assignment.tolist(), found.sizes.tolist()) == ([0, 1], [1, 1])
    with pytest.raises(wg.WaygridError, match="no plan to execute: its status is UNREACHABLE"):
        none.execute()


def test_a_plan_for_nobody_is_done():
    run = wg.plan_crowd(wg.Grid.from_text("."), [], []).execute()
    assert (run.done, run.step().shape) == (True, (0, 2))


@pytest.mark.parametrize(
    ("delayed", "message"),
    [
        ([3], "no unit 3"),
        ([-1], "no unit -1"),
        ([0.5], "no unit 0.5"),
        ([0, True], "no unit True"),
        (None, "no unit None"),
        ("1", "no unit '1'"),
        ({0: False}, "a unit is its number"),
        (np.zeros((3, 1), bool), "a unit is its number"),
        ([True, False], "each of the 3 units"),
        (True, "each of the 3 units"),
        (np.array([0, 0, 1]), "looks like a mask"),
    ],
)
def test_bad_delays_are_named_and_move_nobody(delayed, message):
    run = train(3).execute()
    with pytest.raises(wg.WaygridError, match=message):
        run.step(delayed)
    assert run.positions[:, 0].tolist() == [0, 1, 2]
