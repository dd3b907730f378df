"""A live crowd stays sound through pickling, Ctrl-C, and edits from another thread."""

import copy
import pickle
import sys
import threading
from dataclasses import replace
from itertools import count

import pytest

import waygrid as wg
from crossing.test_interrupts import count_moments, seeded_moments, traced
from crossing.test_other_threads import edit_at

from .live_referee import Referee, oracle_of
from .test_bodies import field, referee_on

DOOR = 7, slice(0, 4)


def busy_crowd():
    """One unit of each kind and for each order, a tick after they set off."""
    grid, water = field(16, 12, 8), field(16, 12)
    grid[7, 4:8] = water[9, 1:11] = wg.WALL
    referee = referee_on(grid)
    tank = referee.add((4, 0), (13, 1), size=2, speed=0.7)
    referee.add((6, 2), (11, 3), speed=0.3)
    referee.add((8, 6), (10, 6), grid=water)
    referee.follow(referee.add((0, 0)), tank, within=2)
    referee.hold(referee.add((5, 9)))
    referee.set_goal([referee.add((0, y)) for y in (9, 10)], [(13, 9), (13, 11)], queue=True)
    referee.set_goal([referee.add((15, y)) for y in (4, 5)], (2, 5), within=1)
    referee.step()
    return referee


def check_all_arrive(referee):
    tank, slow, boat, follower, guard, *others = referee.settle(200)[-1]
    assert [tank, slow, boat, guard] == [(13, 1), (11, 3), (10, 6), (5, 9)]
    assert follower in referee.oracle().in_range([(13, 1), (14, 2), (13, 2), (14, 1)], 2)
    assert set(others[:2]) == {(13, 9), (13, 11)}
    assert set(others[2:]) <= referee.oracle().in_range([(2, 5)], 1)


DUPLICATES = [copy.deepcopy, lambda crowd: pickle.loads(pickle.dumps(crowd))]


@pytest.mark.parametrize("duplicate", DUPLICATES)
def test_a_copy_keeps_sizes_speeds_grids_orders_and_steps_under_way(duplicate):
    referee = busy_crowd()
    twin = Referee(duplicate(referee.crowd))
    twin.units = {number: replace(unit) for number, unit in referee.units.items()}
    assert twin.state() == referee.state()
    assert twin.step()[:2] == referee.step()[:2]
    assert twin.state()[1] == referee.state()[1]
    twin.crowd.grid[DOOR] = wg.WALL
    twin.note_edit()
    check_all_arrive(twin)
    check_all_arrive(referee)


@pytest.mark.parametrize("duplicate", DUPLICATES)
def test_a_copy_keeps_a_queue_and_the_credit_that_is_carried(duplicate):
    crowd = wg.Crowd(wg.Grid.from_costs([[1, 1, 1, 4]]))
    crowd.set_goal([crowd.add((x, 0), speed=2.5) for x in (1, 0)], (3, 0), queue=True)
    crowd.step()
    twin = duplicate(crowd)
    assert twin.step()[0].tolist() == [3, 0]
    for _ in range(10):
        twin.step()
    assert twin.arrived.tolist() == [True, False]


def shut_the_door(referee):
    referee.crowd.grid[DOOR] = wg.WALL
    referee.note_edit()


CHANGES = {
    "none": lambda referee: None,
    "an edit": shut_the_door,
    "an order": lambda referee: referee.set_goal([7, 8], [(2, 5), (1, 5)]),
}


@pytest.mark.parametrize("change", CHANGES)
def test_after_ctrl_c_a_tick_has_happened_whole_or_not_at_all(change):
    def changed():
        CHANGES[change](referee := busy_crowd())
        return referee

    whole = changed()
    before, total = whole.state(), count_moments(whole.crowd.step)
    interrupted = 0
    for moment in {*seeded_moments(total, change, how_many=12), *range(total)[-12::3]}:
        referee, passed = changed(), count()

        def at_each_moment(moment=moment, passed=passed):
            if next(passed) == moment:
                raise KeyboardInterrupt

        try:
            traced(referee.crowd.step, at_each_moment)
        except KeyboardInterrupt:
            interrupted += 1
        assert referee.state() in (before, whole.state()), moment
        if referee.state() != before:
            referee.judge(before)
        check_all_arrive(referee)
    assert interrupted


def judge_on_one_of(versions, referee, before):
    """The oracles are those of the crowd's own grid."""
    faults = []
    for version in versions:
        referee.oracle_of = lambda grid, version=version: (
            version if grid is referee.crowd.grid else oracle_of(grid)
        )
        referee.note_edit()
        try:
            return referee.judge(before)
        except AssertionError as fault:
            faults.append(fault)
    raise ExceptionGroup("the tick is legal on no version of the map", faults)


def door_versions():
    referee = busy_crowd()
    is_open = referee.oracle()
    shut_the_door(referee)
    return is_open, referee.oracle()


def test_an_edit_at_any_moment_of_a_tick_is_seen_whole_and_is_not_lost():
    versions, calls, crowd = door_versions(), count(), busy_crowd().crowd
    sys.setprofile(lambda _, event, __: event == "call" and next(calls))
    crowd.step()
    sys.setprofile(None)
    edited = 0
    for moment in seeded_moments(next(calls), how_many=15):
        referee = busy_crowd()
        before, grid = referee.state(), referee.crowd.grid
        with edit_at(moment, lambda grid=grid: grid.__setitem__(DOOR, wg.WALL)) as done:
            referee.crowd.step()
        if done:
            edited += 1
            judge_on_one_of(versions, referee, before)
            referee.oracle_of = oracle_of
            referee.note_edit()
            check_all_arrive(referee)
    assert edited


def test_another_thread_may_edit_all_the_while(switch_interval):
    versions, referee, stop = door_versions(), busy_crowd(), threading.Event()
    grid = referee.crowd.grid

    def swing_the_door():
        while not stop.is_set():
            grid[DOOR] = wg.WALL
            grid[DOOR] = 1

    switch_interval(1e-5)
    thread = threading.Thread(target=swing_the_door)
    thread.start()
    try:
        for _ in range(100):
            before = referee.state()
            referee.crowd.step()
            judge_on_one_of(versions, referee, before)
    finally:
        stop.set()
        thread.join()
    referee.oracle_of = oracle_of
    referee.note_edit()
    check_all_arrive(referee)
