"""Undo takes back the last action, whatever that was."""

import numpy as np

import waygrid as wg
from waygrid import generate

MEADOW = wg.load("meadow")


def test_moving_the_walker_is_undone(player):
    player.press("Build", "Blank")
    player.hears("Made a blank map")
    player.press("Send walker")
    player.walk((7, 7))
    player.press("Move walker")
    player.click(1, 2)
    player.reload()
    player.press("Undo")
    grid = player.download()
    assert (grid.start, grid.goal, grid.costs.max()) == ((5, 5), (7, 7), 1)
    assert player.walker()["cell"] == 77
    player.press("Redo", "Reset")
    player.hears("Back at the start, (1, 2).")


def test_a_change_of_moves_is_undone_unless_it_was_refused(player):
    player.open(wg.Grid.from_elevation(np.zeros((2, 3)), moves=4))
    player.choose("Moves", "8")
    player.choose("Moves", "hex-odd-r")
    player.hears("need square cells")
    player.expects_failed_requests()
    player.keys("Control+z")
    grid = player.download()
    assert (grid.width, grid.moves.count) == (3, 4)


def test_undo_leaves_a_reopened_map_as_it_was(player, visit):
    player.shift_click(0, 9)
    player.close()
    again = visit(context=player.page.context)
    again.reopen("edited")
    rocks = []
    for key in "zzzyyy":  # its stroke is older than all that this tab has done
        again.keys(f"Control+{key}")
        rocks.append(again.download()[0, 9] == wg.WALL)
    assert rocks == [False, True, False, True, False, True]


def test_undo_goes_back_through_many_new_maps(player):
    player.press("Build")
    for seed in range(9):
        player.fill(Seed=seed)
        player.press("Cave")
        player.hears(f"from seed {seed}")
    player.reload()
    player.press(*["Undo"] * 8)
    assert np.array_equal(player.download().costs, generate.cave(10, 10, seed=0).costs)
    player.press("Undo")
    assert np.array_equal(player.download().costs, MEADOW.costs)


def test_a_crop_is_undone_whole_after_a_reload(player):
    grid = wg.Grid.from_elevation(np.arange(20.0).reshape(4, 5), cell_size=30)
    grid.start, grid.goal = (4, 0), (4, 3)
    grid.link((0, 0), (3, 3), 2)
    grid.block((3, 1), (4, 1))
    player.open(grid)
    player.press("Build")
    player.resize(2, 2)
    player.hears("The walker has moved inside it, to (1, 0).")
    player.reload()
    player.press("Undo")
    back = player.download()
    assert np.array_equal(back.heights, grid.heights)
    for part in ("start", "goal", "links", "blocks"):
        assert getattr(back, part) == getattr(grid, part), part
    assert player.walker()["cell"] == 4


def test_strokes_that_were_undone_can_be_redone_when_their_map_is_reopened(player):
    player.press("Build", "Blank")
    player.hears("Made a blank map")
    player.click(0, 0)
    player.click(1, 0)
    player.keys("Control+z " * 3)  # one too many
    player.hears("This is meadow")
    player.reopen("blank")
    player.keys("Control+y " * 2)
    assert player.download().costs[0, :3].tolist() == [wg.WALL, wg.WALL, 1]
