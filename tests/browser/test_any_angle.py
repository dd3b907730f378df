"""Walk's line at any angle."""

import numpy as np
from playwright.sync_api import expect

import waygrid as wg

OPEN = "S......\n" + ".......\n" * 4


def box(player):
    return player.page.get_by_role("checkbox", name="Any-angle line")


def ink_between(player, a, b):
    """Whether the top layer is drawn on half way between the middles of two cells."""
    row, column = np.add(player.pixel_of(*a), player.pixel_of(*b)) // 2
    return bool(player.picture(-1)[row, column, 3])


def test_the_preview_shows_the_line_and_its_cost(player):
    player.open(OPEN)
    player.hover(3, 3)
    expect(player.hint).to_have_text("Route to (3, 3): 6 steps, cost 6.")
    assert not ink_between(player, (1, 1), (2, 2))
    box(player).check()
    player.hover(3, 3)
    expect(player.hint).to_contain_text("cost 6. At any angle it costs 4.24")
    assert ink_between(player, (1, 1), (2, 2))
    player.finds_no_barriers()


def test_a_walk_keeps_its_line_until_the_box_is_cleared_or_it_is_reset(player):
    player.open(OPEN)
    box(player).check()
    player.click(3, 3)
    player.hears("Reached (3, 3)")
    assert ink_between(player, (1, 1), (2, 2))
    box(player).uncheck()
    assert not ink_between(player, (1, 1), (2, 2))
    with player.page.expect_response("**/route"):
        box(player).check()
    player.press("Reset")
    player.hears("Back at the start")
    assert not ink_between(player, (1, 1), (2, 2))


def test_under_fog_the_line_does_not_give_away_unseen_rock(player):
    player.open("S...#..\n....#..\n.......")
    player.fog(1)
    box(player).check()
    player.hover(6, 0)
    expect(player.hint).to_contain_text("as far as it knows. At any angle it costs 6.")


def test_a_placed_map_has_its_line_in_cells(player):
    placement = wg.Placement((16, 0, 100, 0, -16, 50), "pixels")
    grid = wg.Grid.from_costs(np.ones((5, 7)), placement=placement)
    grid.start = (0, 0)
    player.open(grid)
    box(player).check()
    player.hover(3, 3)
    expect(player.hint).to_contain_text("At any angle it costs 4.24")
    assert ink_between(player, (1, 1), (2, 2))


def test_a_map_that_has_no_line_says_why(player):
    player.choose("Moves", "hex-odd-r")
    box(player).check()
    player.hover(4, 3)
    expect(player.hint).to_contain_text("needs square cells, and this map's are hexagons.")


def test_steps_and_the_line_are_compared_at_like_prices(player):
    player.open("~~.\n...")  # the fox is at (1, 1)
    player.walk((0, 0))
    box(player).check()
    player.hover(2, 0)
    expect(player.hint).to_contain_text(
        "4 steps, cost 4. Priced by the length in each cell, it costs 6, and at any angle"
    )
    player.open(wg.Grid.from_text("~~.", moves=8))
    player.hover(2, 0)
    expect(player.hint).to_contain_text(
        "1 step, cost 1. Priced by the length in each cell, it costs 3, and at any angle 3."
    )
