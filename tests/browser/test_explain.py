import pytest
from playwright.sync_api import expect

from waygrid.playground.scenes import SCENES


def test_stepping_through_dijkstra(player):
    player.press("Explain")
    player.choose("Algorithm", "dijkstra")
    with player.time_stopped():
        player.click(6, 4)
        player.press("Pause")
    player.keys("Home")
    player.hears("The frontier holds only the start")
    first = player.board.screenshot()
    player.keys("Right " * 7 + "Left")
    expect(player.page.locator("#trip dd")).to_have_text(
        [
            "(4, 6) at 2",
            "(4, 5), already cheaper; (3, 6), a rock",
            "(4, 7) at 3; (5, 6) at 7",
            "(2, 4) at 2; (4, 1) at 3; (5, 2) at 3; (4, 7) at 3; (5, 6) at 7",
        ]
    )
    assert player.board.screenshot() != first
    player.page.get_by_role("slider").fill("50")
    player.hears("back from the goal, to (7, 4)")
    player.press("Play")
    player.hears("Route to (6, 4): 8 steps, cost 8, 49 cells expanded.")


def test_astar_shows_estimate_and_priority_by_keyboard(player):
    player.upload("a.txt", "S~..")
    player.hears("Opened")
    player.press("Explain")
    player.keys("Tab Tab Tab Right Right Right Enter")
    player.hears("Route to (3, 0)")
    player.keys("Home Right")
    expect(player.page.locator("#trip-add")).to_have_text("(1, 0) at 5 + 2 = 7")
    player.keys("End")
    player.hears("Route to (3, 0): 3 steps, cost 7")


def test_by_touch(phone):
    phone.press("Explain")
    with phone.time_stopped():
        phone.tap(5, 4)
        phone.press("Pause")
    phone.page.get_by_role("slider").fill("69")
    phone.page.get_by_role("button", name="Step forward").tap()
    phone.hears("(5, 4) is a rock. No route, 70 cells expanded.")


def test_compare(player):
    player.press("Compare")
    player.click(6, 4)
    player.page.get_by_label("Compare three").check()
    player.choose("Third algorithm", "greedy")
    scores = player.page.locator(".score p")
    expect(scores.nth(0)).to_have_text("6 steps, cost 18, 37 cells expanded")
    expect(scores.nth(1)).to_have_text("8 steps, cost 8, 49 cells expanded")
    expect(scores.nth(2)).to_contain_text("cells expanded")


def test_an_algorithm_that_refuses_says_why(player):
    player.press("Explain")
    player.choose("Algorithm", "jps")
    player.click(6, 4)
    player.hears("needs a uniform map")
    player.expects_failed_requests()


def test_scenes_with_reduced_motion(visit):
    player = visit(reduced_motion="reduce")
    for scene in (scene for scene in SCENES if scene.algorithms):  # Flow has tests of its own
        player.press(scene.title)
        expect(player.page.get_by_text(scene.lesson)).to_be_visible()
        player.hears("finished" if len(scene.algorithms) > 1 else "cells expanded")
        expect(player.page.get_by_role("button", name="Play")).to_be_visible()


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("width", [375, 1280])
def test_every_mode_is_accessible_and_fits(visit, address, theme, width):
    player = visit(color_scheme=theme, viewport={"width": width, "height": 700})
    expect(player.page.locator("html")).to_have_attribute("data-theme", theme)
    player.click(6, 4)
    player.fog(2)
    for mode in ("Walk", "Build", "Range", "Flow", "Explain", "Compare"):
        player.press(mode)
        player.finds_no_barriers()
    assert all(url.startswith(address) for url in player.requests)
    player.press("Dark theme")
    expect(player.page.locator("html")).not_to_have_attribute("data-theme", theme)
