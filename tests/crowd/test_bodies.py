"""Units of a live crowd that differ in size, speed and grid, and that are delayed."""

import math
from dataclasses import replace
from itertools import cycle, pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import waygrid as wg
from strategies import Scene, scenes

from .live_referee import Referee
from .referee import cells, fewest_steps, place, sizes_for


def referee_on(grid, seed=0, **options):
    """From a grid or its text."""
    grid = wg.Grid.from_text(grid, **options) if isinstance(grid, str) else grid
    return Referee(wg.Crowd(grid, seed))


def field(width, height, moves=4):
    return wg.Grid.from_costs(np.ones((height, width)), moves=moves)


@given(scenes(), st.sampled_from([None, 4, 8]))
def test_every_tick_is_legal_for_any_units_orders_delays_and_edits(scene, other_moves):
    chance, rule = scene.chance, scene.rule
    if other_moves and not rule.layout:
        rule = replace(wg.Moves(other_moves), wrap=rule.wrap)
    other = Scene(chance.choice([1, 1, 1, 3, wg.WALL], scene.costs.shape), chance, rule)
    referee = Referee(
        wg.Crowd(scene.grid), lambda grid: (other if grid is other.grid else scene).oracle()
    )

    def edit():
        (scene if chance.random() < 0.7 else other).edit()

    referee.play(chance, [None, None, other.grid], sizes_for(rule), edit, ticks=14)


@given(scenes(palettes=[[1], [1, 2], [0, 1]]), st.sampled_from([None, 0.9, 4]))
def test_a_unit_alone_arrives_if_its_body_can(scene, speed):
    referee = Referee(wg.Crowd(scene.grid), lambda _: scene.oracle())
    size = int(scene.chance.choice(sizes_for(scene.rule)))
    for start in filter(None, place(referee.oracle(), [size], scene.chance)):
        (goal,) = place(referee.oracle(), [size], scene.chance)
        referee.add(start, goal, size=size, speed=speed)
        if fewest_steps(referee.oracle(size=size), start, goal) is None:
            assert (referee.step(), referee.crowd.cut_off[0]) == ([start], True)
        else:
            assert referee.settle(1000)[-1] == [goal]


@pytest.mark.parametrize(
    ("costs", "speed", "ticks"),
    [
        ([1, 5, 1], None, [1, 2, 3]),
        ([1, 5, 1], 1, [1, 6, 7]),
        ([1, 1, 1], 0.5, [2, 4, 6]),
        ([1, 1, 1, 1], 0.4, [3, 5, 8, 10]),  # the rest is carried
        ([1, 1, 1], 0.1, [10, 20, 30]),  # ten tenths are one, in spite of rounding
        ([1, 1, 1], 100, [1, 2, 3]),  # one step a tick
        ([1, 1, 1, 1, 7], 2, [1, 2, 3, 4, 7]),  # no more than `speed` is carried
        ([1, 1, 1, 1, 6], 2, [1, 2, 3, 4, 6]),
        ([0, 0, 2], 1, [1, 2, 3]),
    ],
)
def test_the_ticks_in_which_steps_end(costs, speed, ticks):
    referee = referee_on(wg.Grid.from_costs([[1, *costs]]))
    referee.add((0, 0), (len(costs), 0), speed=speed)
    xs = [0, *(x for ((x, _),) in referee.settle(50))]
    assert [xs.index(x + 1) for x in range(len(costs))] == ticks


@pytest.mark.parametrize("speed", [0.25, 0.7, 1])
def test_a_diagonal_takes_longer(speed):
    referee = referee_on(field(11, 11, 8))
    referee.add((0, 0), (10, 10), speed=speed)
    assert len(referee.settle(100)) == math.ceil(10 * 2**0.5 / speed)


def test_a_large_unit_is_as_slow_as_the_dearest_cell_under_it():
    referee = referee_on(wg.Grid.from_costs([[1, 1, 1, 1, 1], [1, 1, 4, 1, 1]]))
    referee.add((0, 0), (3, 0), size=2, speed=1)
    assert len(referee.settle(20)) == 4 + 4 + 1


def test_credit_is_lost_by_waiting():
    referee = referee_on(wg.Grid.from_costs([[1, 1, 4]]))
    unit = referee.add((0, 0), (1, 0), speed=3)
    referee.run(3)
    referee.set_goal(unit, (2, 0))
    assert len(referee.settle(5)) == 2


def points_of(referee, ticks):
    return [referee.crowd.points[0].tolist() for _ in range(ticks) if referee.step()]


def test_points_move_evenly_while_positions_wait_for_the_step_to_end():
    referee = referee_on(".....")
    referee.add((0, 0), (2, 0), speed=0.4)
    np.testing.assert_allclose(points_of(referee, 6), [(x, 0) for x in (0.4, 0.8, 1.2, 1.6, 2, 2)])


def test_points_go_the_short_way_across_a_wrapped_edge():
    referee = referee_on(field(8, 1, wg.Moves(4, wrap="x")))
    referee.add((0, 0), (7, 0), speed=0.25)
    np.testing.assert_allclose(points_of(referee, 4), [(x, 0) for x in (7.75, 7.5, 7.25, 7)])


def test_points_go_straight_along_a_link():
    grid = wg.Grid.from_text(".####\n#####\n####.")
    grid.link((0, 0), (4, 2), 4)
    referee = referee_on(grid)
    referee.add((0, 0), (4, 2), speed=1)
    np.testing.assert_allclose(points_of(referee, 4), [(x, x / 2) for x in (1, 2, 3, 4)])


def test_a_slow_unit_holds_both_cells_until_its_step_ends():
    referee = referee_on(".....")
    referee.add((1, 0), (4, 0), speed=0.25)
    referee.add((0, 0), (3, 0))
    rows = referee.settle(30)
    assert rows[:3] == [[(1, 0), (0, 0)]] * 3
    assert [row[0][0] for row in rows[3:12:4]] == [2, 3, 4]
    assert len(rows) <= 13


def test_nobody_crosses_a_slow_diagonal_step():
    grid = wg.Grid.from_text(".#\n#.", moves=wg.Moves(8, "always"))
    other = wg.Grid.from_text("#.\n.#", moves=wg.Moves(8, "always"))
    referee = referee_on(grid)
    referee.add((0, 0), (1, 1), speed=0.2)
    referee.step()
    referee.add((1, 0), (0, 1), grid=other)
    assert referee.settle(12)[:6] == [[(0, 0), (1, 0)]] * 6


@pytest.mark.parametrize(
    "edit",
    [
        lambda grid: grid.__setitem__((1, 1), wg.WALL),
        lambda grid: grid.__setitem__((1, 0), wg.WALL),  # a corner that it would cut
        lambda grid: grid.__setitem__((0, 0), wg.WALL),
        lambda grid: grid.block((0, 0), (1, 1)),
    ],
)
def test_a_step_that_becomes_illegal_is_cancelled(edit):
    referee = referee_on(field(2, 2, 8))
    referee.add((0, 0), (1, 1), speed=0.2)
    referee.run(6)
    edit(referee.crowd.grid)
    referee.note_edit()
    assert referee.step() == [(0, 0)]
    assert np.hypot(*referee.crowd.points[0]) <= 0.2 + 1e-9


def test_a_fast_unit_overtakes_a_slow_one():
    referee = referee_on(field(30, 3))
    referee.add((2, 1), (28, 1), speed=0.2)
    referee.add((0, 1), (29, 1))
    assert referee.run(45)[-1][1] == (29, 1)


def test_a_delay_pauses_a_step_and_holds_up_those_behind():
    referee = referee_on(".....")
    front, _ = referee.add((1, 0), (4, 0), speed=0.5), referee.add((0, 0), (3, 0))
    referee.step()
    for _ in range(3):
        assert referee.step([front]) == [(1, 0), (0, 0)]
    assert referee.step()[0] == (2, 0)


def test_delayed_takes_numbers_and_not_rows():
    referee = referee_on(field(3, 3))
    for y in range(3):
        referee.add((0, y), (2, y))
    referee.remove(0)
    assert referee.step(np.array([1])) == [(0, 1), (1, 2)]


@pytest.mark.parametrize("rate", [0.05, 0.3])
def test_all_arrive_in_spite_of_delays(rate):
    referee, chance = referee_on(wg.generate.cave(20, 20)), np.random.default_rng(0)
    for ends in zip(*(place(referee.oracle(), [1] * 25, chance) for _ in "ab"), strict=True):
        referee.add(*ends)
    for _ in range(600):
        referee.step(np.flatnonzero(chance.random(25) < rate).tolist())
        if referee.crowd.arrived.all():
            break
    assert cells(referee.crowd.positions) == cells(referee.crowd.goals)


def test_each_size_takes_the_nearest_door_that_it_fits():
    grid = field(13, 14)
    grid[6, :] = wg.WALL
    grid[6, 0] = grid[6, 4:6] = grid[6, 10:13] = 1
    referee = referee_on(grid)
    for size, x in (1, 5), (2, 3), (3, 0):
        referee.add((x, 0), (12 - x - size + 1, 0), size=size)
    rows = referee.settle(100)
    assert [{y for x, y in path if x == 6} for path in zip(*rows, strict=True)] == [{0}, {4}, {10}]


def test_a_body_wraps_round_the_edge():
    referee = referee_on(field(8, 2, wg.Moves(4, wrap="x")))
    referee.add((7, 0), size=2)
    with pytest.raises(wg.WaygridError, match="unit 0"):
        referee.add((0, 1))
    referee.set_goal(0, (1, 0))
    assert referee.settle(5) == [[(0, 0)], [(1, 0)]]


@pytest.mark.parametrize(("size", "idle_size"), [(3, 1), (1, 2), (2, 2)])
def test_units_at_rest_make_way_for_another_size_and_come_back(size, idle_size):
    grid = field(16, 9)
    grid[8, :] = wg.WALL
    grid[8, 3 : 3 + max(size, idle_size)] = 1
    referee = referee_on(grid)
    homes = [(8, y) for y in range(3, 3 + size, idle_size)]
    for home in homes:
        referee.add(home, size=idle_size)
    referee.add((0, 3), (13, 3), size=size)
    assert referee.settle(150)[-1] == [*homes, (13, 3)]


@pytest.mark.parametrize("live", [False, True])
def test_units_on_a_grid_for_a_size_have_that_size(live):
    grid = field(8, 3).for_size(2, live=live)
    for crowd, traits in (wg.Crowd(grid), {}), (wg.Crowd(field(8, 3)), {"grid": grid}):
        crowd.add((0, 0), (6, 0), **traits)
        crowd.add((6, 1), (0, 1), **traits)
        for _ in range(20):
            west, east = crowd.step()
            assert east[0] - west[0] >= 2


@pytest.mark.parametrize("moves", [4, 8])
def test_an_army_of_every_size_and_speed_changes_sides(moves):
    grid = field(30, 18, moves)
    grid[14:16, :4] = grid[14:16, 14:] = wg.WALL
    grid[12:18, 8:10] = 3
    referee, goals = referee_on(grid), []
    for i in range(12):
        size, y = 1 + i % 3, i // 2 * 3
        start, goal = [(1, y), (26, 15 - y)] if i % 2 else [(22, y), (5, 15 - y)]
        referee.add(start, goal, size=size, speed=[None, 0.5, 1, 1.5][i % 4])
        goals.append(goal)
    assert referee.settle(500)[-1] == goals


def test_each_unit_keeps_to_its_own_live_grid():
    ids = np.zeros((5, 9), int)
    ids[:4, 4] = 1
    tiles = wg.TileMap(ids)
    referee = referee_on(tiles.grid({0: 1, 1: wg.WALL}))
    referee.add((0, 0), (8, 0))
    referee.add((0, 1), (8, 1), grid=tiles.grid({0: 1, 1: 1}))
    boat = referee.add((4, 3), (8, 3), grid=tiles.grid({0: wg.WALL, 1: 1}))
    walker, swimmer, _ = zip(*referee.run(25), strict=True)
    assert ((4, 4) in walker, (4, 1) in swimmer) == (True, True)
    assert referee.crowd.cut_off.tolist() == [False, False, True]
    tiles[4:, 3] = 1
    referee.note_edit()
    assert referee.settle(20)[-1][boat] == (8, 3)


def test_a_unit_s_own_grid_may_have_other_moves():
    referee = referee_on(field(9, 5))
    referee.add((0, 0), (4, 4))
    referee.add((4, 0), (8, 4), grid=field(9, 5, 8))
    paths = zip(*[[(0, 0), (4, 0)], *referee.settle(20)], strict=True)
    assert [sum(a != b for a, b in pairwise(path)) for path in paths] == [8, 4]


def add_with(**traits):
    return lambda crowd: crowd.add((3, 0), **traits)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        *((add_with(size=size), "size") for size in (0, -1, 1.5, True, "2", None)),
        *((add_with(speed=speed), "speed") for speed in (0, -1, math.nan, True, "fast")),
        (add_with(grid="yard"), "Grid"),
        (add_with(grid=field(5, 3)), "grid"),
        (add_with(grid=field(6, 3, wg.Moves.hex())), "grid"),
        (add_with(grid=field(6, 3, wg.Moves(4, wrap="x"))), "grid"),
        (add_with(grid=wg.Grid.from_text("...#..\n......\n......")), "wall"),
        (add_with(size=3), "wall|fit"),
        (lambda crowd: crowd.add((3, 2), size=2), "wall|fit"),
        (lambda crowd: crowd.add((1, 1)), "unit 0"),
        (lambda crowd: crowd.add((1, 1), size=2), "unit 0"),
        (lambda crowd: crowd.add((2, 0)), "unit 0"),  # where its step ends
        (lambda crowd: crowd.step(delayed=[7]), "no unit 7"),
        (lambda crowd: crowd.step(delayed=[True] * 7), "mask must have True or False"),
        (lambda _: wg.Crowd(field(4, 4, wg.Moves.hex())).add((0, 0), size=2), "square"),
        (lambda _: wg.Crowd(field(4, 4, wg.Moves.staggered())).add((0, 0), size=2), "square"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(call, message):
    referee = referee_on("......\n......\n.....#")
    referee.add((0, 0), (2, 0), size=2, speed=0.5)
    referee.step()
    with pytest.raises(wg.WaygridError, match=message):
        call(referee.crowd)
    assert referee.settle(5) == [[(1, 0)], [(1, 0)], [(2, 0)]]
    assert referee.add((5, 0)) == 1


def test_a_unit_that_is_held_up_never_makes_up_for_it():
    referee = referee_on("." * 14)
    referee.add((0, 0), (12, 0), speed=0.45)
    referee.add((2, 0), (13, 0), speed=0.3)
    for _ in range(30):
        before = referee.crowd.points
        referee.step()
        assert referee.crowd.points[0, 0] - before[0, 0] <= 0.45 + 1e-9


def test_soldiers_do_not_shove_a_tank_that_has_arrived():
    referee = referee_on(field(20, 14, moves=8))
    tank = referee.add((8, 5), size=3, speed=0.3)
    soldiers = [referee.add((i // 6, 4 + i % 6), speed=0.5) for i in range(9)]
    referee.set_goal([tank, *soldiers], (15, 6), within=4)
    assert {row[0] for row in referee.settle(100)} == {(8, 5), (9, 5)}


@pytest.mark.parametrize(("moves", "goal"), list(product((4, 8), [(30, 10), (37, 2), (24, 18)])))
def test_an_army_of_mixed_sizes_comes_to_rest_round_its_goal(moves, goal):
    referee = referee_on(field(40, 21, moves))
    kinds = cycle(product((1, 2, 1, 3), (None, 0.5)))
    camp = product(range(0, 12, 3), range(0, 21, 3))
    army = [
        referee.add(cell, size=size, speed=speed)
        for cell, (size, speed) in zip(camp, kinds, strict=False)
    ]
    referee.set_goal(army, goal)
    assert abs(np.array(referee.settle(500)[-1]) - goal).max() <= 14


def test_slow_units_fill_a_pocket_in_which_they_cannot_rotate():
    grid = wg.generate.cave(24, 24, seed=14, moves=8)
    room = grid.field_from(grid.route((0, 0), (0, 0), snap=30).cells[0]).cells()
    crowd = wg.Crowd(grid)
    for i in range(20):
        crowd.add(room[i], room[-1], speed=0.5)
        crowd.add(room[-1 - i], room[0], speed=0.5)
    for _ in range(1500):
        crowd.step()
    assert crowd.arrived.all()


def test_a_step_that_becomes_free_keeps_its_share_while_it_is_delayed():
    crowd = wg.Crowd(wg.Grid.from_costs([[1, 4]]))
    unit = crowd.add((0, 0), (1, 0), speed=1)
    crowd.step()
    for cost in 0, 8:
        crowd.grid[1, 0] = cost
        crowd.step(delayed=unit)
        assert crowd.points[0, 0] == pytest.approx(0.25)


def test_a_delayed_unit_keeps_both_cells_of_a_step_that_has_become_free():
    grid = wg.Grid.from_text("...")
    referee = Referee(wg.Crowd(grid))
    slow = referee.add((1, 0), (2, 0), speed=0.25)
    referee.add((0, 0), (1, 0))
    referee.step()
    grid[2, 0] = 0
    referee.note_edit()
    assert referee.step([slow]) == [(1, 0), (0, 0)]
