"""Threads and Ctrl-C. These test what happens, never how long it takes."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import waygrid as wg
from waygrid import generate
from waygrid._core.sweep.sweep import Sweep
from waygrid._core.tour.local_search import improve
from waygrid._planning import sweeps
from waygrid._planning.tree import field_query


def test_threads_share_a_grid():
    grid = generate.hills(200, 200)
    goals = [(x, 199) for x in range(0, 200, 2)]
    with ThreadPoolExecutor(8) as pool:
        routes = list(pool.map(lambda goal: grid.route((0, 0), goal), goals))
    assert routes == [grid.route((0, 0), goal) for goal in goals]


@pytest.mark.parametrize("algorithm", ["auto", "dijkstra"])
def test_a_search_sees_one_whole_version_of_an_edited_grid(switch_interval, algorithm):
    switch_interval(1e-5)
    versions = [generate.noise(90, 90, seed=seed).costs.copy() for seed in range(3)]
    versions += [generate.hills(90, 90).costs.copy(), np.ones((90, 90))]
    versions[-1][45] = wg.WALL
    for costs in versions:
        costs[0, 0] = costs[-1, -1] = 1

    def ask(grid):
        return grid.route((0, 0), (89, 89), algorithm=algorithm)

    answers = {ask(wg.Grid.from_costs(costs, moves=8)) for costs in versions}
    grid = wg.Grid.from_costs(versions[0], moves=8)
    finished = threading.Event()

    def edit():
        while not finished.is_set():
            for costs in versions:
                grid[:, :] = costs

    with ThreadPoolExecutor(5) as pool:
        editors = [pool.submit(edit) for _ in range(2)]
        try:
            seen = set(pool.map(ask, [grid] * 600))
        finally:
            finished.set()
    assert [editor.result() for editor in editors] == [None, None]
    assert seen <= answers
    assert len(seen) > 1


def test_a_goal_function_may_edit_the_grid():
    grid = wg.Grid.from_text("....")

    def is_goal(x, y):
        grid[2, 0] = wg.WALL
        return x == 3

    assert grid.route((0, 0), is_goal).cost == 3
    assert str(grid) == "..#."


def interrupt(call):
    """Ctrl-C comes from another thread, which runs only if the call lets go of the GIL."""
    began = threading.Event()
    other = threading.Thread(target=lambda: began.wait() and signal.raise_signal(signal.SIGINT))
    try:
        other.start()
        began.set()
        with pytest.raises(KeyboardInterrupt):
            call()
    finally:
        other.join()


def test_a_long_search_lets_go_of_the_gil_and_hears_ctrl_c(switch_interval, ctrl_c):
    switch_interval(1000)
    grid = wg.Grid.from_costs(np.ones((3000, 3000)))
    search = grid.search((0, 0), (2999, 2999), algorithm="dijkstra")
    interrupt(lambda: search.advance(10**9))
    assert 0 < search.expanded < 3000 * 3000
    assert search.advance(10**9)
    assert search.route.cost == 2 * 2999


def test_the_search_for_an_order_does_too(switch_interval, ctrl_c):
    switch_interval(1000)
    costs = np.random.default_rng(0).integers(1000, size=(50, 50)).astype(float)
    neighbors = (np.arange(50, dtype=np.int32)[:, None] + np.arange(1, 9, dtype=np.int32)) % 50
    tour = np.arange(51, dtype=np.int32) % 50
    interrupt(lambda: improve(costs, neighbors, tour, 2**31 - 1))
    assert sorted(tour[1:]) == list(range(50))


def test_sweeps_do_too(switch_interval, ctrl_c):
    switch_interval(1000)
    terrain = wg.Grid.from_costs(np.ones((4000, 4000)))._editor.terrain
    sweep = Sweep(terrain, field_query(terrain, 0, False))
    interrupt(lambda: sweeps.finish(sweep, terrain))
    assert 0 < sweep.reached < 4000 * 4000
