from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import waygrid as wg
from scripts import chromium


def previews(player):
    return sum(url.endswith("/route") for url in player.requests)


def test_hover_previews_and_leaving_clears(player):
    plain = player.board.screenshot()
    player.hover(6, 4)
    expect(player.hint).to_have_text("Route to (6, 4): 8 steps, cost 8.")
    assert player.board.screenshot() != plain
    player.page.mouse.move(0, 0)
    expect(player.hint).to_have_text("")
    assert player.board.screenshot() == plain


def test_a_late_reply_never_replaces_a_newer_one(player):
    held = []
    player.page.route("**/route", lambda route: held.append(route), times=1)
    with player.page.expect_request("**/route"):
        player.hover(6, 4)
    player.page.evaluate("""() => {
        window.said = [];
        const line = document.getElementById("hint");
        new MutationObserver(() => said.push(line.textContent)).observe(line, {childList: true});
    }""")
    player.hover(4, 3)
    held[0].continue_()
    player.hears("Route to (4, 3)")
    assert player.page.evaluate("said") == ["Route to (4, 3): 1 step, cost 1."]


def test_a_click_walks_and_reset_returns(player):
    with player.time_stopped():
        player.click(6, 4)
        player.hears("Walking")
        asked = previews(player)
        player.hover(0, 0)
    player.hears("Reached (6, 4) in 8 steps for a cost of 8.")
    assert previews(player) == asked  # no preview during a walk
    assert player.walker()["trail"]["costs"] == list(range(9))
    player.press("Reset")
    player.hears("Back at the start, (4, 4).")
    assert player.walker()["trail"]["cells"] == [44]


def test_step_times(player):
    script = "import('./walker.js').then(({stepTime}) => [0, 1, 5, 1e9].map(stepTime))"
    assert player.page.evaluate(script) == [40, 160, 800, 1600]


@pytest.mark.parametrize("key", ["Enter", "Space"])
def test_by_keyboard(player, key):
    player.keys("Tab " * 8)
    expect(player.board).to_be_focused()
    player.hears("(4, 4)")
    player.keys("Right Right")
    player.hears("Route to (6, 4): 8 steps, cost 8.")
    player.keys(key)
    player.hears("Reached (6, 4)")
    player.keys("Tab")
    expect(player.page.get_by_role("button", name="Zoom out")).to_be_focused()


def test_by_touch(phone):
    phone.tap(6, 4)
    phone.hears("Reached (6, 4) in 8 steps for a cost of 8.")
    assert previews(phone) == 0
    size = phone.cell_size()
    phone.swipe([(4, 4), (3, 4), (2, 4)], [(5, 4), (6, 4), (7, 4)])
    assert phone.cell_size() > 2 * size


def test_pickers(player):
    player.choose("Algorithm", "bfs")
    player.choose("Speed", "16")
    player.click(6, 4)
    player.hears("Reached (6, 4) in 6 steps for a cost of 18.")
    assert player.walker()["trail"]["countsSteps"]
    player.press("Reset")
    player.choose("Algorithm", "auto")
    player.choose("Moves", "8")
    player.choose("Corners", "always")
    player.hover(5, 2)
    player.hears("Route to (5, 2): 2 steps, cost 2.41.")
    expect(player.page.locator("#legend")).to_contain_text("Mud: cost 5")


def test_a_click_in_mid_walk_changes_course(player):
    player.upload("a.txt", "S" + "~" * 9)
    player.hears("Opened")
    with player.time_stopped():
        player.click(9, 0)
        player.hears("Walking to (9, 0)")
        player.click(0, 0)
    player.hears("Reached (0, 0)")
    assert player.walker()["trail"]["cells"][0] > 0


@pytest.mark.parametrize(
    ("x", "message"), [(8, "(8, 0) is a rock."), (9, "No route to (9, 0): it is walled off.")]
)
def test_a_goal_out_of_reach_stops_the_walk(player, x, message):
    player.upload("a.txt", "S~~~~~~~#.")
    player.hears("Opened")
    player.click(0, 0)
    player.hears("The walker is already at (0, 0).")
    with player.time_stopped():
        player.click(7, 0)
        player.hears("Walking")
        player.click(x, 0)
    player.hears(message)
    assert (player.walker()["walking"], player.walker()["barred"]) == (False, x)


def test_zoom_and_pan(player):
    player.hover(4, 4)
    player.page.mouse.wheel(0, -300)
    player.press("Zoom in")
    assert player.cell_size() == 120
    view = player.board.get_attribute("data-view")
    player.drag((4, 4), (5, 5))
    assert player.board.get_attribute("data-view") != view
    assert player.walker()["goal"] is None
    player.hover(6, 4)
    player.hears("Route to (6, 4)")
    player.press("Fit")
    assert player.cell_size() < 120


def test_reset_brings_the_fox_into_view(player):
    player.open("S" + "." * 59)
    player.walk((59, 0))
    player.hover(59, 0)
    player.page.mouse.wheel(0, -1000)
    player.waits_for("camera", "!camera.shows(0)")
    player.press("Reset")
    assert player.read("camera", "camera.shows(0) && !camera.fitted")


def test_a_walk_carries_on_when_the_server_is_back(visit):
    grid = wg.Grid.from_text("S" + "~" * 59)
    with chromium.serving(grid, "a") as address:
        player = visit(address)
        player.click(59, 0)
        player.waits_for("walker", "walker.cell > 0")
    player.hears("The server has gone away")
    player.choose("Speed", "256")
    with chromium.serving(grid, "a", urlsplit(address).port):
        player.hears("Reached (59, 0) in 59 steps")
    player.expects_failed_requests()
