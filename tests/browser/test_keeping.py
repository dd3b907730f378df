"""No map is lost: not by a reload, another map, a closed tab or a server that has gone."""

import re
from urllib.parse import urlsplit

import numpy as np
from playwright.sync_api import expect

import waygrid as wg
from browser.player import TIMES
from scripts import chromium

MEADOW = str(wg.load("meadow"))
PAINTED = MEADOW[:-10] + "####......"


def paint(player):
    player.press("Build")
    player.drag((0, 9), (3, 9))


def test_a_map_that_a_scene_replaced_outlasts_a_reload(player):
    paint(player)
    player.press("Walk", "No route exists")
    player.hears("Your map is kept under “Recent maps”.")
    player.reload()
    player.recent_maps().filter(has_text="meadow, 10 × 10, edited").click()  # noqa: RUF001
    player.hears("Back to meadow.")
    assert str(player.download()) == PAINTED
    player.keys("Control+z " * 3)  # to the scene, back here, and then its own history
    assert str(player.download()) == MEADOW


def test_undo_and_redo_cross_maps_after_a_reload(player):
    paint(player)
    player.fill(Width=3, Height=2)
    player.press("Blank")
    player.hears("Made a blank map")
    player.reload()
    assert str(player.download()) == "...\n.S."
    player.press("Undo")
    assert str(player.download()) == PAINTED
    player.press("Undo")
    player.reload()
    assert str(player.download()) == MEADOW
    player.press("Redo", "Redo")
    assert str(player.download()) == "...\n.S."


def test_a_map_outlasts_its_tab(player, visit):
    paint(player)
    player.close()
    again = visit(context=player.page.context)
    again.hears("Your earlier maps are under “Recent maps”.")
    assert str(again.download()) == MEADOW
    again.recent_maps().filter(has_text="edited").click()
    again.hears("Back to meadow.")
    assert str(again.download()) == PAINTED


def test_a_map_that_another_tab_shows_opens_as_a_copy(player, visit):
    paint(player)
    other = visit(context=player.page.context)
    other.recent_maps().filter(has_text="edited").click()
    other.hears("Back to meadow.")
    other.shift_click(9, 9)
    for each, drawing in ((player, PAINTED), (other, PAINTED[:-1] + "#")):
        each.reload()
        assert str(each.download()) == drawing


def test_unedited_maps_never_push_out_work(player):
    paint(player)
    for seed in range(8):
        player.fill(Seed=seed)
        player.press("Maze")
        player.hears(f"from seed {seed}")
    expect(player.recent_maps()).to_have_count(6)
    expect(player.recent_maps().first).to_contain_text("edited")


def test_a_large_map_outlasts_the_server_and_a_resize(visit):
    costs = np.random.default_rng(0).integers(1, 10, (1024, 1024))
    table = "\n".join(",".join(map(str, row)) for row in costs.tolist())
    with chromium.serving(wg.load("meadow"), "meadow") as address:
        player = visit(address)
        player.upload("large.csv", table)
        player.hears("Opened large.csv.")
        player.press("Build")
        player.drag((100, 100), (200, 900))
        player.reload()
    with chromium.serving(wg.load("yard"), "yard", urlsplit(address).port):
        player.reload()
        painted = player.download().costs
        rocks = painted == wg.WALL
        assert rocks.sum() > 700
        assert np.array_equal(painted[~rocks], costs[~rocks])
        player.fill(Width=1000)
        player.press("Resize")
        player.hears("The map is now 1000")
        player.reload()
        assert np.array_equal(player.download().costs, painted[:, :1000])
        player.press("Undo", "Undo")
        assert np.array_equal(player.download().costs, costs)


def test_the_largest_map_outlasts_a_reload(player):
    player.press("Build")
    player.fill(Width=4096, Height=4096)
    player.press("Blank")
    player.hears("Made a blank map")
    player.drag((100, 4000), (900, 4000))
    rocks = (
        "[world.map.costs.indexOf(Infinity), world.map.costs.reduce((n, c) => n + (c === 1), 0)]"
    )
    before = player.read("world", rocks)
    player.reload()
    assert player.read("world", rocks) == before
    assert before[0] > 3990 * 4096


def test_portals_and_moves_outlast_a_reload(player):
    player.choose("Moves", "8")
    player.press("Build", "Portal")
    player.click(0, 0)
    player.click(9, 9)
    player.reload()
    grid = player.download()
    assert (grid.moves.count, len(grid.links)) == (8, 2)


def test_a_browser_that_cannot_keep_a_map_says_so(player):
    player.page.evaluate("""() => {
        IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); };
    }""")
    paint(player)
    expect(player.page.get_by_text("This browser cannot keep your map")).to_be_visible()
    player.press("Blank")
    player.recent_maps().filter(has_text="not saved").click()
    player.hears("Back to meadow.")
    assert str(player.download()) == PAINTED


def test_resizes_are_edits_of_one_map(player):
    paint(player)
    player.press("Blank")
    player.hears("Made a blank map")
    for width in range(11, 23):
        player.resize(width, 10)
    expect(player.recent_maps()).to_have_count(1)
    player.reopen("meadow")
    assert str(player.download()) == PAINTED
    expect(player.recent_maps()).to_have_text([re.compile(f"blank, 22 {TIMES} 10, edited")])


def test_every_edited_map_is_listed_first_with_its_picture_until_it_is_removed(player):
    player.press("Build")
    for width in range(3, 16):
        player.fill(Width=width, Height=3)
        player.press("Blank")
        player.hears(f"Made a blank map of {width} ")
        player.click(0, 0)
    player.press("Maze")
    player.hears("Generated")
    player.press("Cave")
    player.hears("Generated a cave")
    player.reload()
    expect(player.recent_maps()).to_contain_text(["edited"] * 13 + ["maze", "meadow"])
    size, rock, *ground = (
        player.recent_maps()
        .nth(12)
        .locator("canvas")
        .evaluate("""(canvas) => [
        [canvas.width, canvas.height],
        ...new Uint32Array(canvas.getContext("2d").getImageData(0, 0, 3, 3).data.buffer),
    ]""")
    )
    assert (size, len(set(ground)), rock in ground) == ([3, 3], 1, False)
    player.finds_no_barriers()

    remove = player.page.get_by_role("button", name="Remove blank").last
    player.page.once("dialog", lambda dialog: dialog.dismiss())
    remove.click()
    player.page.once("dialog", lambda dialog: dialog.accept())
    remove.click()
    player.hears("Removed blank.")
    expect(player.recent_maps().filter(has_text="edited")).to_have_count(12)


def test_a_full_browser_gives_up_unedited_maps_and_no_others(player):
    paint(player)
    for kind in ("Maze", "Cave"):
        player.press(kind)
        player.hears(f"Generated a {kind.lower()}")
    player.page.evaluate("""() => {
        const {put} = IDBObjectStore.prototype;
        IDBObjectStore.prototype.put = () => {
            IDBObjectStore.prototype.put = put;
            throw new DOMException("", "QuotaExceededError");
        };
    }""")
    player.press("Blank")
    player.hears("Made a blank map")
    expect(player.recent_maps()).to_contain_text(["meadow", "cave"])
    expect(player.recent_maps()).to_have_count(2)
    expect(player.page.locator("#unsaved")).to_be_empty()
    player.press("Undo", "Undo")
    player.hears("a map that this browser no longer has")


def test_a_double_click_on_a_recent_map_opens_it_once(player):
    paint(player)
    player.press("Blank")
    player.hears("Made a blank map")
    player.recent_maps().click()
    player.hears("Back to meadow.")
    expect(player.recent_maps()).to_contain_text("blank")
    player.page.mouse.down(click_count=2)
    player.page.mouse.up(click_count=2)
    assert str(player.download()) == PAINTED
