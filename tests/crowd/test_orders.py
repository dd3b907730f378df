"""The orders of a live crowd: goals of many cells, ranges, following, holding and queueing."""

import copy
from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given

import waygrid as wg
from strategies import scenes

from .referee import body, cells, fewest_steps, scatter
from .test_bodies import field, referee_on
from .test_live import crowd_of

RULES = [4, 8, wg.Moves.hex(), wg.Moves(8, wrap="xy")]


def add_all(referee, starts, **traits):
    return [referee.add(start, **traits) for start in starts]


def column(count, x=0):
    return [(x, y) for y in range(count)]


def is_in_range(referee, cell, size, targets, within):
    oracle = referee.oracle()
    return not oracle.in_range(targets, within).isdisjoint(body(oracle, cell, size))


@pytest.mark.parametrize("moves", [4, 8])
@pytest.mark.parametrize(("size", "within"), [(1, 1), (1, 4), (2, 1), (3, 2)])
@pytest.mark.parametrize("start", [(0, 0), (17, 15)])
def test_a_unit_stops_as_soon_as_its_body_is_in_range_of_a_wall(moves, size, within, start):
    grid = field(20, 18, moves)
    grid[9, 8] = wg.WALL
    referee = referee_on(grid)
    referee.set_goal(referee.add(start, size=size), (9, 8), within=within)
    in_range = [
        is_in_range(referee, cell, size, [(9, 8)], within) for (cell,) in referee.settle(30)
    ]
    assert in_range == [False] * (len(in_range) - 1) + [True]


def test_a_range_reaches_over_walls():
    referee = referee_on("....#.")
    near, far = add_all(referee, [(1, 0), (0, 0)])
    referee.set_goal(near, (5, 0), within=2)
    referee.set_goal(far, (5, 0), within=1)
    assert referee.run(4)[-1] == [(3, 0), (0, 0)]
    assert cells(np.c_[referee.crowd.arrived, referee.crowd.cut_off]) == [(1, 0), (0, 1)]


@pytest.mark.parametrize("moves", RULES, ids=str)
@pytest.mark.parametrize("extra", [0, 4])
def test_attackers_surround_a_building(moves, extra):
    grid = field(14, 12, moves)
    grid[8, 6] = wg.WALL
    referee = referee_on(grid)
    ring = referee.oracle().in_range([(8, 6)], 1) - {(8, 6)}
    referee.set_goal(add_all(referee, column(len(ring) + extra)), (8, 6), within=1)
    resting = referee.settle(100)[-1]
    assert ring <= set(resting)
    assert referee.run(5) == [resting] * 5


SPOTS = [(9, 0), (9, 1), (5, 4), (9, 8), (8, 8)]


def as_mask(spots):
    mask = np.zeros((9, 10), bool)
    mask[tuple(np.transpose(spots)[::-1])] = True
    return mask


@pytest.mark.parametrize("form", [list, set, np.array, as_mask])
@pytest.mark.parametrize("count", [3, 5, 8])
def test_units_fill_the_cells_of_a_goal_before_they_gather(form, count):
    referee = referee_on(field(10, 9))
    referee.set_goal(add_all(referee, column(count)), form(SPOTS))
    resting = referee.settle(100)[-1]
    assert len(set(resting) & set(SPOTS)) == min(count, len(SPOTS))
    assert set(resting) <= referee.oracle().in_range(SPOTS, 1)
    assert referee.run(5) == [resting] * 5


def test_goal_cells_that_are_walls_or_out_of_reach_are_passed_over():
    referee = referee_on(".#......")
    referee.set_goal(referee.add((2, 0)), [(0, 0), (1, 0), (7, 0)])
    assert referee.settle(10)[-1] == [(7, 0)]


def test_units_of_several_sizes_gather_and_settle():
    referee = referee_on(field(24, 18, 8))
    units = [referee.add((0, 3 * i), size=1 + i % 3, speed=[None, 0.8][i % 2]) for i in range(6)]
    referee.set_goal(units, (15, 8))
    resting = referee.settle(200)[-1]
    assert abs(np.subtract(resting, (15, 8))).max() <= 6
    assert referee.run(5) == [resting] * 5


@pytest.mark.parametrize(
    "release",
    [
        lambda referee, unit: referee.remove(unit),
        lambda referee, unit: referee.set_goal(unit, (0, 0)),
        lambda referee, unit: referee.hold(unit),
    ],
)
def test_a_group_gets_a_cell_that_is_no_longer_another_unit_s_goal(release):
    referee = referee_on(".#.\n.#.")
    referee.set_goal(add_all(referee, [(2, 1), (2, 0)]), (2, 0))
    third = referee.add((0, 1), (2, 1))
    referee.step()
    release(referee, third)
    assert referee.settle(5)[-1][:2] == [(2, 1), (2, 0)]


def test_units_gather_behind_a_goal_that_cannot_be_left():
    referee = referee_on("........")
    referee.crowd.grid.block((0, 0), (1, 0), both_ways=False)
    referee.set_goal(add_all(referee, [(3, 0), (5, 0), (7, 0)]), (0, 0))
    assert referee.settle(20)[-1] == [(0, 0), (1, 0), (2, 0)]


def test_units_do_not_gather_at_a_goal_that_cannot_be_entered():
    referee = referee_on("........")
    referee.crowd.grid.block((1, 0), (0, 0), both_ways=False)
    referee.set_goal(add_all(referee, [(0, 0), (1, 0), (7, 0)]), (0, 0))
    assert referee.run(10)[-1] == [(0, 0), (1, 0), (7, 0)]
    assert referee.crowd.cut_off.tolist() == [False, True, True]


@given(scenes())
def test_a_unit_of_a_group_is_cut_off_exactly_when_it_has_no_way_to_the_goal(scene):
    oracle, goal = scene.oracle(), scene.pick()
    starts = scatter(oracle.costs, 4, scene.chance)
    crowd = crowd_of(scene.grid, starts, [goal] * len(starts))
    for _ in range(3):
        ends = zip(cells(crowd.positions), cells(crowd.step()), crowd.cut_off, strict=True)
        for before, after, is_cut_off in ends:
            assert before != after or is_cut_off == (fewest_steps(oracle, after, goal) is None)


@pytest.mark.parametrize("options", [{}, {"queue": True}, {"speed": 1}])
@pytest.mark.parametrize("goal", [(0, 1), [(0, 1)]])
def test_the_first_to_reach_a_goal_takes_it(goal, options):
    referee, order = referee_on(field(100, 3)), dict(options)
    traits = {"speed": order.pop("speed", None)}
    for start in (99, 1), (3, 1):
        referee.set_goal(referee.add(start, **traits), goal, **order)
        referee.step()
    assert {near for _, near in referee.run(110)[2:]} == {(0, 1)}


@pytest.mark.parametrize("moves", RULES, ids=str)
@pytest.mark.parametrize("again", [False, True], ids=["once", "each tick"])
def test_followers_stand_round_a_target_at_rest(moves, again):
    referee = referee_on(field(14, 12, moves))
    target, followers = referee.add((8, 6)), add_all(referee, column(8))
    rows = []
    for tick in range(50):
        if again or not tick:
            referee.follow(followers, target)
        rows.append(referee.step())
    assert {row[0] for row in rows} == {(8, 6)}
    assert referee.oracle().in_range([(8, 6)], 1) <= set(rows[-1])
    assert referee.crowd.arrived.all()
    assert rows[-5:] == rows[-1:] * 5


def test_followers_do_not_push_their_target_through_other_units():
    referee = referee_on("..........")
    target, *_ = add_all(referee, [(6, 0), (5, 0), (4, 0)])
    referee.follow(add_all(referee, [(0, 0), (1, 0), (2, 0)]), target)
    assert {row[0] for row in referee.run(100)} == {(6, 0)}


@pytest.mark.parametrize(
    ("size", "target_size", "within"), [(1, 1, 1), (1, 3, 1), (2, 1, 1), (2, 2, 3)]
)
def test_followers_keep_up_and_settle_body_to_body(size, target_size, within):
    referee = referee_on(field(40, 12, 8))
    target = referee.add((5, 4), (32, 4), size=target_size, speed=0.5)
    referee.follow(add_all(referee, [(0, 2), (0, 7)], size=size), target, within=within)
    rows = referee.settle(100)
    for (leader, *followers), slack in (rows[30], 2), (rows[-1], 0):
        under = body(referee.oracle(), leader, target_size)
        assert all(is_in_range(referee, cell, size, under, within + slack) for cell in followers)
    assert rows[-1][0] == (32, 4)


def test_a_target_walks_out_through_its_followers():
    referee = referee_on(field(20, 12))
    target = referee.add((5, 6))
    referee.follow(add_all(referee, column(12)), target)
    referee.settle(60)
    referee.set_goal(target, (17, 6))
    assert referee.settle(100)[-1][0] == (17, 6)


def test_units_follow_in_a_chain():
    referee = referee_on(field(20, 3))
    units = add_all(referee, [(x, 1) for x in (3, 2, 1, 0)])
    for unit in units[1:]:
        referee.follow(unit, unit - 1)
    referee.set_goal(units[0], (19, 1))
    assert abs(np.diff(referee.settle(40)[-1], axis=0)).sum(axis=1).tolist() == [1, 1, 1]


def test_followers_of_a_unit_that_is_removed_stay_where_they_are():
    referee = referee_on(field(20, 3))
    target = referee.add((19, 1))
    referee.follow(add_all(referee, column(3)), target)
    _, *stopped = referee.run(4)[-1]
    referee.remove(target)
    referee.add((19, 0))  # it must not take the target's place
    assert [row[:3] for row in referee.run(5)] == [stopped] * 5
    assert referee.crowd.arrived.all()


def test_a_follower_is_cut_off_until_a_way_to_its_target_opens():
    referee = referee_on("..#....")
    referee.follow(referee.add((0, 0)), referee.add((6, 0)))
    referee.run(3)
    assert referee.crowd.cut_off.tolist() == [True, False]
    referee.crowd.grid[2, 0] = 1
    referee.note_edit()
    assert referee.settle(20)[-1] == [(5, 0), (6, 0)]


def test_a_unit_finishes_its_step_and_then_holds_until_the_next_order():
    referee = referee_on(".....")
    unit = referee.add((0, 0), (4, 0), speed=0.3)
    referee.step()
    referee.hold(unit)
    assert referee.run(10) == [[(0, 0)]] * 2 + [[(1, 0)]] * 8
    referee.set_goal(unit, (4, 0))
    assert referee.settle(10)[-1] == [(4, 0)]


@pytest.mark.parametrize("size", [1, 2])
@pytest.mark.parametrize("ticks_before", [0, 2])
def test_others_go_round_a_line_of_units_that_hold(size, ticks_before):
    referee = referee_on(field(15, 20))
    referee.add((0, 0), (13, 0), size=size)
    guards = add_all(referee, column(18, x=7))
    referee.run(ticks_before)
    referee.hold(guards)
    assert referee.settle(13 + 2 * 18 + 10)[-1] == [(13, 0), *column(18, x=7)]


def test_a_group_gathers_round_a_unit_that_holds_its_goal():
    referee = referee_on(field(9, 9))
    referee.hold(referee.add((5, 4)))
    referee.set_goal(add_all(referee, column(4)), (5, 4))
    assert set(referee.run(40)[-1]) == referee.oracle().in_range([(5, 4)], 1)


# S is a station, and u the home of a unit.
DEPOTS = {
    "in the open": "uu.......\nuu.......\n...S.....\n........u\n.......uu",
    "several": "uu..S....\nuu.......\n....S....\nu........\nuu..S...u",
    "in a bay": "uu....###\nuu....###\n......S##\nu.....###\nu.....###",
    "in a dead end": "uu....###\nuu....###\n........S\nu.....###\nu.....###",
    "in two dead ends": "uu......S\nuu....###\n......###\nu.....###\nuu......S",
}


def marked(text, mark):
    return [(x, y) for y, row in enumerate(text.split()) for x, c in enumerate(row) if c == mark]


@pytest.mark.parametrize(("depot", "moves"), list(product(DEPOTS, (4, 8))))
def test_a_queue_keeps_its_stations_busy_and_serves_every_unit(depot, moves):
    """A unit works for three ticks at a station, goes home, and joins the queue again."""
    text = DEPOTS[depot]
    stations, homes = marked(text, "S"), marked(text, "u")
    referee = referee_on(text.replace("S", ".").replace("u", "."), moves=moves)
    units, oracle = add_all(referee, homes), referee.oracle()
    queueing, worked, served, idle, after = set(), Counter(), Counter(), Counter(), homes
    for _ in range(500):
        for unit in units:
            if unit not in queueing and after[unit] == homes[unit]:
                referee.set_goal(unit, stations, queue=True)
                queueing.add(unit)
        before, after = after, referee.step()
        for station in stations:
            waiting = [after[unit] for unit in queueing if before[unit] == after[unit]]
            is_beside = any(station in oracle.neighbors(cell) for cell in waiting)
            idle[station] = (idle[station] + 1) * (is_beside and station not in after)
            assert idle[station] <= 1, "a station is empty while a unit waits beside it"
        for unit in sorted(queueing):
            assert referee.crowd.arrived[unit] == (after[unit] in stations)
            assert not worked[unit] or before[unit] == after[unit], "a unit at work is pushed"
            worked[unit] += after[unit] in stations
            if worked[unit] == 3:
                referee.set_goal(unit, homes[unit])
                queueing.remove(unit)
                worked[unit], served[unit] = 0, served[unit] + 1
        if min(served[unit] for unit in units) == 2:
            break
    assert min(served[unit] for unit in units) == 2, served
    assert max(served.values()) <= 8, served


def test_a_unit_at_a_station_is_not_pushed_by_a_passer_by():
    referee = referee_on(".......\n###.###")
    referee.set_goal(referee.add((3, 0)), (3, 0), queue=True)
    referee.add((0, 0), (6, 0))
    assert {row[0] for row in referee.run(60)} == {(3, 0)}


def test_a_queue_moves_up_when_the_unit_at_the_station_is_removed():
    referee = referee_on("........")
    units = add_all(referee, [(x, 0) for x in range(4)])
    referee.set_goal(units, (7, 0), queue=True)
    referee.run(10)
    for unit in reversed(units):
        assert np.flatnonzero(referee.crowd.arrived).tolist() == [unit]
        referee.remove(unit)
        referee.step()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        *(
            (lambda crowd, n=n: crowd.set_goal(0, (1, 0), within=n), "within")
            for n in (-1, 1.5, "1", True)
        ),
        *((lambda crowd, n=n: crowd.follow(0, 1, within=n), "within") for n in (-1, 1.5, "1")),
        (lambda crowd: crowd.set_goal(0, (1, 0), queue="yes"), "queue"),
        (lambda crowd: crowd.set_goal(0, [(1, 0), (9, 9)]), "off the 5 x 2 map"),
        (lambda crowd: crowd.set_goal(0, np.ones((3, 3), bool)), "shape|mask"),
        (lambda crowd: crowd.set_goal(0, "home"), "goal"),
        (lambda crowd: crowd.set_goal([0, 7], [(1, 0)], queue=True), "no unit 7"),
        (lambda crowd: crowd.follow(0, 7), "no unit 7"),
        (lambda crowd: crowd.follow([0, 7], 1), "no unit 7"),
        (lambda crowd: crowd.follow([0, 1], 1), "itself"),
        (lambda crowd: crowd.follow(0, (0, 1)), "no unit"),
        (lambda crowd: crowd.hold([0, 7]), "no unit 7"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(call, message):
    referee = referee_on(field(5, 2))
    referee.add((0, 0), (4, 0))
    referee.add((0, 1))
    with pytest.raises(wg.WaygridError, match=message):
        call(referee.crowd)
    assert referee.settle(4)[-1] == [(4, 0), (0, 1)]


@pytest.mark.parametrize("order", ["follow", "go to a unit that holds"])
def test_units_settle_on_their_own_side_of_one_that_bars_a_corridor(order):
    referee = referee_on("." * 10)
    target, *others = add_all(referee, [(5, 0), (0, 0), (1, 0)])
    if order == "follow":
        referee.follow(others, target)
    else:
        referee.hold(target)
        referee.set_goal(others, (5, 0))
    assert referee.settle(80)[-1] == [(5, 0), (3, 0), (4, 0)]


def test_a_large_unit_in_range_has_arrived_though_there_is_no_room_for_a_place():
    referee = referee_on("...\n.#.\n...\n...")
    referee.set_goal([referee.add((2, 2)), referee.add((0, 2), size=2)], (0, 3), within=2)
    referee.run(60)
    assert (referee.crowd.arrived | referee.crowd.stuck).all()


def test_a_copy_knows_who_has_arrived_and_who_has_the_station():
    referee = referee_on(field(12, 5))
    king, guard, archer, *robots = add_all(referee, column(5))
    referee.set_goal(king, (9, 0))
    referee.follow(guard, king)
    referee.set_goal(archer, (6, 2), within=2)
    referee.set_goal(robots, (9, 4), queue=True)
    referee.run(40)
    copied = copy.deepcopy(referee.crowd)
    for _ in range(10):
        assert copied.arrived.tolist() == referee.crowd.arrived.tolist()
        assert copied.arrived.sum() == 4
        copied.step()
