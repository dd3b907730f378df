"""A `Follower` is told of each edit once, with the terrain that it led to."""

import gc

import numpy as np
import pytest

import waygrid as wg
from waygrid._core.map.editor import Follower


@pytest.fixture
def grid():
    return wg.Grid.from_costs(np.ones((70, 70)))


def test_each_cell_comes_once_with_its_first_cost(grid):
    editor = grid._editor
    follower = Follower(editor)
    grid[0, 0] = 1
    assert follower.is_current(editor)
    grid[2, 1], grid[2, 1], grid[3, 0] = 5, 7, wg.WALL
    twin = follower.copy()
    assert not follower.is_current(editor)
    assert follower.catch_up(editor) == (editor.terrain, {72: 1, 3: 1})
    assert follower.catch_up(editor)[1] == {}
    assert twin.catch_up(editor)[1] == {72: 1, 3: 1}


def test_it_starts_afresh_when_it_cannot_list_the_edits(grid):
    editor, follower = grid._editor, Follower()
    assert follower.catch_up(editor)[1] is None
    grid.link((0, 0), (9, 9), 1)
    assert follower.catch_up(editor)[1] is None
    grid[:, :] = 2
    assert follower.catch_up(editor)[1] is None
    assert follower.is_current(editor)
    assert Follower(grid.copy()._editor).catch_up(grid.copy()._editor)[1] is None


def test_an_edit_during_a_collection_is_not_half_seen(grid):
    """The collector can run Python code, and so another thread, inside a compiled call."""
    editor, known, held = grid._editor, grid[:, :].ravel(), []
    follower, thresholds = Follower(editor), gc.get_threshold()

    def edit(phase, _):
        cell = len(held) % 70, 0
        grid[cell] += 1

    gc.callbacks.append(edit)
    gc.set_threshold(1)
    try:
        while len(held) < 200:  # they are kept, so that new dicts cannot be reused ones
            held.append(follower.catch_up(editor))
    finally:
        gc.set_threshold(*thresholds)
        gc.callbacks.remove(edit)
    for terrain, before in held:
        costs = np.asarray(terrain).ravel()
        assert before == {cell: known[cell] for cell in np.flatnonzero(costs != known).tolist()}
        known = costs
    assert known.max() > 1


def test_links_and_blocks_are_listed_for_a_caller_that_can_follow_them(grid):
    editor, follower = grid._editor, Follower(grid._editor)
    grid.link((0, 0), (9, 0), 1)
    grid[3, 0] = 2
    grid.block((1, 0), (2, 0), both_ways=False)
    twin = follower.copy()
    passages = {(True, 0, 9), (True, 9, 0), (False, 1, 2)}
    assert follower.catch_up_with_passages(editor) == (editor.terrain, {3: 1}, passages)
    assert twin.catch_up(editor)[1] is None
    grid[4, 0] = 2
    assert twin.catch_up(editor)[1] == follower.catch_up(editor)[1] == {4: 1}
