"""A live crowd uses the room that it has, breaks deadlocks, and says when it cannot."""

import numpy as np
import pytest

import waygrid as wg

from .live_referee import oracle_of
from .referee import cells, fewest_ticks, scatter
from .test_bodies import field, referee_on
from .test_live import crowd_of, settle

RING = ".....\n.###.\n....."
UNTIL_STUCK = 150


def march(grid, starts, goal, past):
    """The positions at each tick, until all are east of a column."""
    crowd = crowd_of(grid, starts, [goal] * len(starts))
    rows = [crowd.positions]
    while rows[-1][:, 0].min() <= past:
        rows.append(crowd.step())
        assert len(rows) < 1000
    return np.array(rows)


def through_the_gap(moves):
    grid = field(120, 80, moves)
    grid[58:62, :20] = grid[58:62, 40:] = wg.WALL
    return march(grid, [(5 + i % 20, 55 + i // 20) for i in range(300)], (105, 65), past=61)


@pytest.mark.parametrize(("moves", "most_ticks"), [(4, 160), (8, 120)])
def test_an_army_spreads_over_a_wide_gap(moves, most_ticks):
    assert len(through_the_gap(moves)) - 1 <= most_ticks


def test_an_army_with_4_moves_crosses_a_field_in_a_body():
    starts = [(i % 20, i // 20) for i in range(400)]
    rows = settle(crowd_of(field(100, 100), starts, [(80, 80)] * 400), 215)
    assert np.median(abs(np.diff(rows[70]))) <= 25  # from the diagonal; along the sides it is 60


@pytest.mark.parametrize("seed", range(8))
def test_an_army_fills_a_dead_end_without_backing_out_to_change_its_order(seed):
    crowd = wg.Crowd(
        wg.Grid.from_text(f"{'#' * 12}.....\n" * 4 + f"{'#' * 12}.####\n{'.' * 13}####"), seed
    )
    crowd.set_goal([crowd.add((12 + i % 5, i // 5)) for i in range(14)], (0, 5))
    assert {(x, 5) for x in range(13)} < set(settle(crowd, 50)[-1])


def test_an_army_seldom_turns_back():
    paths = np.diff(through_the_gap(8), axis=0).swapaxes(0, 1)
    steps = [path[path.any(axis=1)] for path in paths]
    sharp = np.concatenate([(path[1:] * path[:-1]).sum(axis=1) < 0 for path in steps])
    assert sharp.mean() <= 0.03


@pytest.mark.parametrize("moves", [4, 8])
def test_an_army_takes_a_second_gap_when_the_first_is_jammed(moves):
    grid = field(60, 40, moves)
    grid[30, :] = wg.WALL
    grid[30, 20] = grid[30, 8:12] = 1
    starts = [(10 + i % 15, 16 + i // 15) for i in range(150)]
    rows = march(grid, starts, (50, 20), past=30)
    assert ((rows[..., 0] == 30) & (rows[..., 1] < 12)).any(axis=0).sum() >= 40
    assert len(rows) < 150  # which the first gap alone would take
    assert [30, 20] in march(grid, starts[:1], (50, 20), past=30)[:, 0].tolist()


@pytest.mark.parametrize(
    ("moves", "way"), [(4, (30, 0)), (4, (0, 30)), (8, (30, 0)), (8, (0, 30)), (8, (30, 30))]
)
@pytest.mark.parametrize("traits", [{}, {"speed": 0.7}, {"size": 2}], ids=str)
def test_units_in_the_open_walk_straight_lines(moves, way, traits):
    referee, starts = referee_on(field(40, 40, moves)), [(2, 2), (6, 2), (2, 6), (6, 6)]
    for x, y in starts:
        referee.add((x, y), (x + way[0], y + way[1]), **traits)
    steps = np.diff([starts, *referee.settle(70)], axis=0).reshape(-1, 2)
    assert set(cells(steps * 30)) <= {(0, 0), way}


@pytest.mark.parametrize("goal", [(35, 12), (7, 30), (38, 31)])
def test_a_unit_in_the_open_takes_only_the_two_steps_nearest_to_its_bearing(goal):
    rows = settle(crowd_of(field(40, 40, 8), [(0, 0)], [goal]), 40)
    straight = (1, 0) if goal[0] > goal[1] else (0, 1)
    assert set(cells(np.diff(rows, axis=0)[:, 0])) == {straight, (1, 1)}


def check_near_the_optimum(grid, starts, goals):
    """Returns whether the task can be solved."""
    fewest = fewest_ticks(oracle_of(grid), starts, goals)
    if fewest is not None:
        assert settle(crowd_of(grid, starts, goals), 3 * fewest + 5)[-1] == goals
    return fewest is not None


def test_two_units_on_a_ring_do_not_push_to_and_fro():
    assert check_near_the_optimum(wg.Grid.from_text(RING), [(4, 1), (3, 2)], [(2, 2), (3, 2)])


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("kind", ["ring", "4 moves", "8 moves"])
def test_small_tasks_take_little_longer_than_the_optimum(kind, count):
    chance, solved = np.random.default_rng(count), 0
    while solved < 30:
        grid = wg.Grid.from_text(RING)
        if kind != "ring":
            shape = [(3, 5), (2, 7), (3, 4)][chance.integers(3)]
            grid = wg.Grid.from_walls(chance.random(shape) < 0.3, moves=int(kind[0]))
        starts, goals = (scatter(oracle_of(grid).costs, count, chance) for _ in range(2))
        solved += len(starts) == count and check_near_the_optimum(grid, starts, goals)


def test_five_pass_five_in_a_corridor_with_one_bay():
    """`plan_crowd` takes 216 ticks."""
    grid = wg.Grid.from_walkable([[True] * 19, [x == 9 for x in range(19)]])
    starts = [(x, 0) for x in (*range(5), *range(14, 19))]
    assert settle(crowd_of(grid, starts, starts[::-1]), 3000)[-1] == starts[::-1]


@pytest.mark.parametrize(
    ("height", "traits"), [(1, {}), (1, {"speed": 0.5}), (3, {"size": 2})], ids=str
)
def test_units_that_cannot_pass_are_stuck_until_there_is_room(height, traits):
    grid = field(9, 6)
    grid[:, height:] = wg.WALL
    referee = referee_on(grid)
    referee.add((0, 0), (7, 0), **traits)
    referee.add((7, 0), (0, 0), **traits)
    referee.run(10)
    assert not referee.crowd.stuck.any()
    referee.run(UNTIL_STUCK)
    assert (referee.crowd.stuck | referee.crowd.arrived).all()
    assert referee.crowd.stuck.any()
    grid[:, :] = 1
    referee.note_edit()
    assert referee.settle(100)[-1] == [(7, 0), (0, 0)]


@pytest.mark.parametrize(
    "release",
    [
        lambda referee, guard: referee.remove(guard),
        lambda referee, guard: referee.set_goal(guard, (3, 0)),
    ],
)
def test_a_unit_is_stuck_and_not_cut_off_behind_one_that_holds(release):
    referee = referee_on(".......\n###.###")
    referee.add((0, 0), (6, 0))
    referee.hold(guard := referee.add((3, 0)))
    for _ in range(UNTIL_STUCK):
        referee.step()
        assert not referee.crowd.cut_off.any()
    assert referee.crowd.stuck.tolist() == [True, False]
    release(referee, guard)
    assert referee.settle(60)[-1][0] == (6, 0)


def test_a_new_goal_ends_being_stuck():
    referee = referee_on("." * 12)
    unit = referee.add((9, 0), (11, 0))
    referee.hold(referee.add((10, 0)))
    referee.run(UNTIL_STUCK)
    assert referee.crowd.stuck[0]
    referee.set_goal(unit, (0, 0))
    referee.step()
    assert not referee.crowd.stuck[0]


def test_a_unit_that_is_slow_or_far_or_cut_off_is_not_stuck():
    referee = referee_on("\n".join(["." * 200, "#" * 200, "...#" + "." * 196]))
    referee.add((0, 0), (199, 0))
    referee.add((0, 2), (199, 2))
    referee.add((4, 2), (199, 2), speed=0.01)
    for _ in range(UNTIL_STUCK):
        referee.step()
        assert not referee.crowd.stuck.any()
