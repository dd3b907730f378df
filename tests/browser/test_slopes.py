"""A map with heights, in the page."""

import re
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

import waygrid as wg
from browser.player import TEXTS

RIDGE = Path(__file__).parents[2] / "examples" / "maps" / "ridge.tif"


def hill():
    """The straight way along the top row climbs 40 m, and the way round is level."""
    heights = np.zeros((4, 7))
    heights[:3, 3] = 40
    grid = wg.Grid.from_elevation(heights, slope="langmuir", cell_size=10)
    grid.start = 0, 0
    return grid


def test_a_dem_opens_with_its_relief_and_outlasts_a_reload(player):
    player.upload("ridge.tif", RIDGE.read_bytes())
    player.hears("Opened ridge.tif.")
    player.press("Options…")
    player.page.get_by_label("Slope").fill("tobler")
    player.page.get_by_label("Max grade").fill("30%")
    player.press("Open")
    expect(player.page.locator("#own-rules")).to_contain_text("no step is steeper than 0.3")
    player.finds_no_barriers()

    player.reload()
    picture = player.picture(0)
    west, east = (picture[player.pixel_of(x, 35)][:3].sum() for x in (95, 140))
    assert west > east + 100  # the sun is on the west flank

    player.read("world", "delete world.map.key")  # so that the page has to send its own copy
    grid, expected = player.download(), wg.load(RIDGE, slope="tobler", max_grade=0.3)
    np.testing.assert_array_equal(grid.heights, expected.heights)
    np.testing.assert_array_equal(grid.field_from((0, 0)).costs, expected.field_from((0, 0)).costs)


def test_the_walker_goes_round_a_hill_and_the_python_does_too(player):
    player.open(hill())
    player.choose("Moves", "16")
    player.click(6, 0)
    player.hears("Reached (6, 0)")
    names = {}
    exec(player.copied("Copy as Python"), names)
    expected = wg.Grid.from_elevation(hill().heights, slope="langmuir", cell_size=10, moves=16)
    assert names["route"].cost == pytest.approx(expected.route((0, 0), (6, 0)).cost)
    player.hears("Copied the Python")
    player.press("Share link")
    player.hears("A link cannot hold heights.")


def test_a_raster_of_heights_points_to_slope_and_then_shows_times(player):
    player.upload("ridge.tif", RIDGE.read_bytes())
    player.hears("for heights, press “Walk its slopes”")
    expect(player.page.locator("#as-heights")).to_be_in_viewport(ratio=1)
    player.press("Walk its slopes")
    expect(player.page.locator("#heights-note")).to_be_hidden()
    player.hover(180, 20)
    expect(player.hint).to_contain_text(re.compile(r"steps, time (\d+ h|\d+ min)"))
    expect(player.page.locator("#picked")).to_contain_text("Auto picked")
    expect(player.page.locator("#picked")).not_to_contain_text("sweep")


def test_times_are_shown_as_times_in_every_mode(visit):
    player = visit(reduced_motion="reduce")
    grid = wg.Grid.from_elevation(np.zeros((1, 7)), slope="langmuir", cell_size=1000)
    grid.start = 0, 0
    player.open(grid)  # 12 minutes for each step
    player.walk((6, 0))
    player.hears("in 6 steps for a time of 1 h 12 min.")
    assert [2, 0, "24m"] in player.page.evaluate(TEXTS, 2)
    player.press("Explain")
    player.hears("6 steps, time 1 h 12 min,")
    player.press("Flow")
    player.hears("Arrows lead")
    player.hover(5, 0)
    player.hears("1 step, time 12 min.")
    player.press("Range")
    player.fill(Budget=750)
    player.hears("a budget of 12 min 30 s reaches 1 cell.")


def test_too_steep_is_told_from_walled_off(visit):
    player = visit(reduced_motion="reduce")
    grid = wg.Grid.from_elevation([[0, 0, 9, 9, 9, 9]], max_grade=0.5, cell_size=10)
    grid.start, grid[4, 0] = (0, 0), wg.WALL
    player.open(grid)
    for mode in ("Walk", "Explain"):
        player.press(mode)
        player.click(5, 0)
        expect(player.page.locator("#news")).to_contain_text("(5, 0): it is walled off.")
        player.click(3, 0)
        expect(player.page.locator("#news")).to_contain_text("every way there is too steep.")
    expect(player.page.locator("#trip-skip")).to_contain_text("(2, 0), too steep")
    player.press("Flow")
    player.hears("Arrows lead")
    player.hover(0, 0)
    player.hears("No arrows lead from (0, 0): every way is too steep.")


def test_cells_with_no_height_are_never_drawn_open(player):
    def agrees_with_the_engine():
        shown = player.read("world", "[...world.map.costs]")
        grid = player.download()
        assert shown == grid.costs.ravel().tolist()
        assert np.array_equal(grid.costs == wg.WALL, np.isnan(grid.heights))

    player.open(wg.Grid.from_elevation([[0, 0, 0, 0], [0, np.nan, 0, np.nan]], cell_size=10))
    player.press("Build", "Mud")
    player.drag((1, 1), (2, 1))
    expect(player.message).to_contain_text("Cells that have no height stay walls")
    agrees_with_the_engine()
    player.resize(6, 3)
    player.hears("the new cells have none, and are walls")
    agrees_with_the_engine()
    player.reload()
    agrees_with_the_engine()
    assert player.download()[2, 1] == 5
