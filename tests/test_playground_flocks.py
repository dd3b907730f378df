"""The chicks of the playground's Flow, on the server."""

import json
from itertools import pairwise

import numpy as np
import pytest

import waygrid as wg
from waygrid.playground.flocks import Flocks


def fields(reply):
    return json.loads(reply[8 : 8 + int.from_bytes(reply[:8], "little")])["fields"]


def ticks(flocks, cells, goals, most=400, **more):
    """The replies, until all have arrived."""
    replies = []
    for _ in range(most):
        replies.append(fields(flocks.step({"cells": cells, "goals": goals, **more})))
        cells = replies[-1]["cells"]
        if replies[-1]["arrived"] == len(cells):
            break
    return replies


def hatched(flocks, goals):
    return fields(flocks.hatch({"cells": [], "goals": goals, "size": 20}))["cells"]


def test_a_chick_wades_through_mud_at_an_even_pace():
    replies = ticks(Flocks(wg.Grid.from_text("..~.")), [0], [3])
    xs = [reply["cells"][0] + sum(share for _, _, share in reply["wading"]) for reply in replies]
    assert xs == pytest.approx([1, 1.2, 1.4, 1.6, 1.8, 2, 3], abs=0.01)
    assert {end for reply in replies for _, end, _ in reply["wading"]} == {2}


@pytest.mark.parametrize("cost", [0.5, 1, 100])
@pytest.mark.parametrize(
    "moves",
    [4, 8, 16, 32, wg.Moves.hex(), wg.Moves.staggered(count=8), wg.Moves.custom([(4, 2), (1, 0)])],
)
def test_each_step_on_ordinary_ground_takes_one_tick(moves, cost):
    grid = wg.Grid.from_costs(np.full((9, 20), cost), moves=moves)
    replies = ticks(Flocks(grid), [0], [179])
    cells = [0] + [reply["cells"][0] for reply in replies]
    assert cells[-1] == 179
    assert len(set(cells)) == len(cells)
    assert not any(reply["wading"] for reply in replies)


def test_level_ground_is_ordinary_where_costs_are_seconds():
    grid = wg.Grid.from_elevation(np.zeros((6, 6)), cell_size=30)
    assert len(ticks(Flocks(grid), [0], [35])) == 5


@pytest.mark.parametrize("moves", [8, 16, wg.Moves.hex(), wg.Moves(4, wrap="xy")])
def test_a_slow_step_ends_where_it_was_heading(moves):
    flocks = Flocks(wg.Grid.from_costs(np.full((8, 8), 5), moves=moves))
    replies = ticks(flocks, [9], [60])
    cells = list(dict.fromkeys([9] + [reply["cells"][0] for reply in replies]))
    steps = {(reply["cells"][0], end) for reply in replies for _, end, _ in reply["wading"]}
    assert steps
    assert steps <= set(pairwise(cells))


def test_a_tick_that_the_page_dropped_is_sent_again_unless_a_wall_bars_it():
    grid = wg.Grid.from_text("..~.\n####\n....")
    flocks = Flocks(grid)
    dropped = ticks(flocks, [1, 8], [3, 11], most=3)[-1]
    assert ticks(flocks, [1, 10], [3, 11], most=1) == [dropped]
    grid[3, 2] = wg.WALL
    assert ticks(flocks, [1, 10], [3, 8], most=1)[0]["cells"] == [1, 9]


def walled_meadow():
    grid = wg.load("meadow")
    for y in range(4, 10):
        grid[7, y] = wg.WALL
    return grid, [99, 44]


def maze():
    grid = wg.generate.maze(10, 10, seed=1)
    return grid, np.flatnonzero(grid.costs < wg.WALL)[[-1, 0]].tolist()


@pytest.mark.parametrize("case", [walled_meadow, maze])
def test_flocks_that_block_each_other_are_stuck_until_the_walls_go(case):
    grid, goals = case()
    flocks = Flocks(grid)
    jam = ticks(flocks, hatched(flocks, goals), goals, most=100)
    assert jam[0]["stuck"] == 0
    assert all(reply["stuck"] for reply in jam[-20:])
    for x, y in np.argwhere(grid.costs.T == wg.WALL).tolist():
        grid[x, y] = 1
    last = ticks(flocks, jam[-1]["cells"], goals)[-1]
    assert (last["arrived"], last["stuck"]) == (20, 0)


def test_chicks_that_only_wait_for_others_in_mud_are_not_stuck():
    flocks = Flocks(wg.Grid.from_text("." * 12 + "~" * 6 + "." * 24))
    replies = ticks(flocks, list(range(12)), [41])
    assert replies[-1]["arrived"] == 12
    assert not any(reply["stuck"] for reply in replies)


def test_chicks_that_go_alone_are_stuck_once_none_can_move():
    replies = ticks(Flocks(wg.Grid.from_text("....")), [0, 3], [3, 0], most=2, alone=True)
    assert [reply["stuck"] for reply in replies] == [0, 2]
