from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

import waygrid as wg
from scripts import chromium
from waygrid import generate

MEADOW = str(wg.load("meadow"))


def bottom_row(player):
    return player.download().costs[9].tolist()


def test_painting_undo_and_redo(player):
    player.press("Build")
    player.drag((0, 9), (3, 9))
    for x, tool in enumerate(["Ground", "Mud", "Free ice"]):
        player.press(tool)
        player.click(x, 9)
    player.fill(Cost=12.5)
    player.drag((8, 9), (9, 9))
    painted = [1, 5, 0, wg.WALL, 1, 1, 1, 1, 12.5, 12.5]
    assert bottom_row(player) == painted
    player.press("Undo", "Undo", "Undo", "Undo")
    assert bottom_row(player) == [wg.WALL] * 4 + [1] * 6
    player.keys("Control+z")
    assert str(player.download()) == MEADOW
    player.press(*["Redo"] * 5)
    assert bottom_row(player) == painted
    assert not [url for url in player.requests if "/receive/" in url]  # the map is never resent


def test_a_negative_cost_is_refused(player):
    player.press("Build")
    player.fill(Cost=-1)
    player.click(0, 9)
    player.hears("The cost is not right")
    assert str(player.download()) == MEADOW


def test_painting_by_keyboard(player):
    player.press("Build")
    player.keys("Tab " * 6)
    player.keys("Enter " + "Down " * 5 + "Enter Right Right Shift+Right")
    grid = player.download()
    assert grid[4, 4] == 1  # no rock lands on the walker
    assert str(grid).split()[9] == "....#.##.."


def test_painting_by_touch(phone):
    phone.press("Build")
    phone.swipe([(0, 9), (1, 9), (3, 9)])
    phone.tap(9, 9)
    assert str(phone.download()).split()[9] == "####.....#"


def test_moving_the_walker_and_resizing(player):
    player.press("Build", "Move walker")
    player.click(2, 2)
    player.fill(Width=12, Height=3)
    player.press("Resize")
    grid = player.download()
    assert (grid.start, str(grid)) == ((2, 2), ".....*****..\n.###..###*..\n..~#....#*..")
    player.press("Undo")
    assert player.download().height == 10


@pytest.mark.parametrize("kind", ["Maze", "Cave", "Hills"])
def test_generated_maps(player, kind):
    player.press("Build")
    player.fill(Width=31, Height=21, Seed=7)
    player.press(kind)
    player.hears("from seed 7")
    assert np.array_equal(
        player.download().costs, getattr(generate, kind.lower())(31, 21, seed=7).costs
    )


@pytest.mark.parametrize(
    ("last", "message", "ends_at"),
    [(0, "Reached (8, 0) in 10 steps", 8), (1, "cut off from (8, 0)", None)],
)
def test_painting_across_a_walk(player, last, message, ends_at):
    player.upload("a.txt", "S~~~~~~~~\n999999999")
    player.hears("Opened")
    with player.time_stopped():
        player.click(8, 0)
        player.hears("Walking")
        player.page.keyboard.down("Shift")
        player.drag((6, 0), (6, last))
        player.page.keyboard.up("Shift")
    player.choose("Speed", "16")
    player.hears(message)
    walked = player.walker()["trail"]["cells"]
    assert 6 not in walked
    assert ends_at in (None, walked[-1])


def test_a_link_python_and_a_reload_keep_the_map(player, visit, capsys):
    player.press("Build")
    player.fill(Cost=0.25)
    player.drag((4, 3), (4, 2))
    player.press("Walk")
    player.choose("Moves", "8")
    player.click(6, 4)
    player.hears("Reached (6, 4) in 8 steps for a cost of 6.5.")
    costs = player.download().costs

    exec(player.copied("Copy as Python"), {})
    assert capsys.readouterr().out.startswith("FOUND 8 6.5 [(4, 4), (4, 3)")
    assert np.array_equal(player.download("Download as text").costs, costs)
    link = player.copied("Share link")
    assert "#v=1&" in link
    player.page.reload()
    player.wait_until_ready()
    for each in (player, visit(link)):
        assert np.array_equal(each.download().costs, costs)
        expect(each.page.get_by_role("combobox", name="Moves")).to_have_value("8")


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ("v=1&w=3&h=1&start=0&goal=2&algorithm=bfs&moves=4&corners=never&map=1_2.5*2", None),
        ("v=2&w=3&h=1&start=0&goal=2&algorithm=bfs&moves={}&links=0*2*1&map=1_2.5*2", None),
        ("v=1&w=3&h=1&algorithm=bfs&moves=4&corners=never&map=1*3&mode=constructor", "damaged"),
        ("v=3", "another version"),
        ("v=1&w=99999&h=99999", "damaged"),
        ("v=1&w=3&h=1&algorithm=bfs&moves=4&corners=never&map=1_-1*2", "damaged"),
    ],
)
def test_links(visit, address, link, message):
    player = visit(f"{address}#{link}")
    if message:
        player.hears(message)
    assert str(player.download()) == (MEADOW if message else "S??")


def test_a_map_too_large_for_a_link_survives_a_reload(player):
    text = "S" + "\n".join([".#" * 600, "#." * 600] * 500)[1:]
    player.upload("large.txt", text)
    player.hears("Opened")
    player.press("Share link")
    player.hears("too large for a link")
    player.page.reload()
    player.wait_until_ready()
    assert str(player.download()) == text


def test_names_and_map_text_stay_text(player):
    name = "<img src=x onerror=alert(1)>.txt"
    player.upload(name, "S.<")
    player.hears(f"{name}: unknown character '<' at line 1, column 3")
    player.expects_failed_requests()
    player.upload(name, "S..")
    expect(player.page.get_by_role("heading", name=name)).to_be_visible()
    assert player.page.locator("main img").count() == 0


def test_tabs_do_not_disturb_each_other(player, visit):
    other = visit(context=player.page.context)
    other.press("Build")
    other.drag((0, 9), (9, 9))
    assert bottom_row(other) == [wg.WALL] * 10
    player.page.reload()
    player.wait_until_ready()
    assert str(player.download()) == MEADOW


def test_the_map_outlives_the_server(visit):
    with chromium.serving(wg.load("meadow"), "meadow") as address:
        player = visit(address)
    player.press("Build")
    player.click(4, 3)
    player.press("Walk")
    player.click(6, 4)
    player.hears("The server has gone away")
    with chromium.serving(wg.load("yard"), "yard", urlsplit(address).port):
        player.choose("Speed", "256")
        player.hears("Reached (6, 4) in 6 steps")  # round the new rock
    player.expects_failed_requests()


def test_edits_made_during_a_slow_request_survive_a_resize_and_its_undo(player):
    held = []
    player.page.route("**/edit", lambda route: held.append(route), times=1)
    player.press("Build")
    player.click(0, 9)
    player.press("Send walker")
    with player.page.expect_request("**/edit"):
        player.hover(4, 3)
    player.press("Rock")
    player.click(1, 9)
    player.fill(Width=11)
    player.press("Resize")
    player.hears("The map is now")
    with player.page.expect_response("**/route"):
        held[0].continue_()
    player.press("Undo")
    assert bottom_row(player) == [wg.WALL] * 2 + [1] * 8
