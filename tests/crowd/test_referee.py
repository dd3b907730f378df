"""The referee sees each fault that it is trusted to see."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import waygrid as wg
from oracle import Oracle
from strategies import any_moves, scenes

from .live_referee import State, Unit, after_tick
from .referee import collision, fewest_ticks, for_size

FIELD = Oracle([[1] * 6] * 6, wg.Moves(8, wrap="x"))


@pytest.mark.parametrize(
    ("before", "after", "following", "fault"),
    [
        ([(0, 0), (2, 1)], [(1, 0), (2, 1)], True, "share"),
        ([(4, 0), (0, 1)], [(5, 0), (0, 1)], True, "share"),
        ([(0, 1), (2, 1)], [(1, 0), (1, 2)], True, "swap"),
        ([(0, 0), (2, 1)], [(1, 0), (3, 1)], True, "None"),
        ([(0, 0), (2, 1)], [(1, 0), (3, 1)], False, "as it is left"),
        ([(0, 0), (4, 4)], [(1, 1), (4, 4)], False, "None"),
        ([(1, 1), (3, 1)], [(0, 0), (2, 0)], True, "None"),
    ],
)
def test_collisions_of_a_large_unit_and_a_small_one(before, after, following, fault):
    assert fault in str(collision(FIELD, before, after, [2, 1], following))


@given(scenes(rules=any_moves.filter(lambda rule: not rule.layout)), st.integers(2, 3))
def test_the_oracle_for_a_size_has_the_steps_of_the_grid_for_it(scene, size):
    grid, oracle = scene.grid.for_size(size), for_size(scene.oracle(), size)
    assert (grid.costs < wg.WALL).sum() == len(oracle.costs)
    for cell in oracle.costs:
        assert set(grid.neighbors(cell)) == set(oracle.neighbors(cell))


def test_the_fewest_ticks():
    bay = Oracle(wg.Grid.from_text(".....\n##.##").costs, wg.Moves(4))
    ends = [(0, 0), (4, 0)]
    assert fewest_ticks(bay, ends, ends) == 0
    assert fewest_ticks(bay, ends, ends[::-1]) == 6
    assert fewest_ticks(bay, ends, ends[::-1], following=False) == 8
    hall = Oracle([[1] * 6] * 3, wg.Moves(4))
    assert fewest_ticks(hall, ends, ends[::-1], [2, 1]) == 6
    assert fewest_ticks(hall, ends, ends[::-1], [2, 2]) is None


AT_REST = State((0, 0), (0, 0), (0, 0))


@pytest.mark.parametrize(
    ("old", "new", "order", "fault"),
    [
        (AT_REST, ((1, 0), (1, 0), (1, 0)), None, "too fast"),
        (AT_REST, ((0, 0), (1, 0), (0.6, 0)), None, "too fast"),
        (AT_REST, ((0, 0), (1, 1), (0.5, 0.5)), None, "too fast"),
        (AT_REST, ((0, 0), (5, 0), (2.5, 0)), None, "off the line"),
        (AT_REST, ((0, 0), (2, 0), (0.5, 0)), None, "no such step"),
        (AT_REST, ((0, 0), (0, 0), (0.1, 0)), None, "off its cell"),
        (AT_REST, ((0, 0), (1, 0), (0.5, 0)), "delay", "delayed"),
        (AT_REST, ((0, 0), (1, 0), (0.5, 0)), "hold", "holds"),
        (State((0, 0), (1, 0), (0.5, 0)), AT_REST, None, "given up"),
    ],
)
def test_faults_in_a_slow_step(old, new, order, fault):
    unit = Unit(size=1, speed=0.5, grid=None, goal=None, holds=order == "hold")
    with pytest.raises(AssertionError, match=fault):
        after_tick(unit, FIELD, old, State(*new), is_delayed=order == "delay")
