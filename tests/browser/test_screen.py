"""Fingers, small screens and small cells."""

import numpy as np
import pytest
from playwright.sync_api import expect

import waygrid as wg
from scripts.chromium import point_at
from waygrid.playground.scenes import SCENES

TERRAIN, SEARCH = 0, 1


def test_a_held_finger_previews_and_does_not_walk(phone):
    phone.touch("touchStart", point_at(phone.page, 6, 4))
    phone.hears("Route to (6, 4): 8 steps, cost 8.")
    phone.touch("touchMove", point_at(phone.page, 4, 1))
    phone.hears("Route to (4, 1): 3 steps")
    phone.touch("touchEnd")
    assert (phone.walker()["goal"], phone.page.evaluate("scrollY")) == (None, 0)


@pytest.mark.parametrize("zoomed", [False, True])
def test_a_tap_may_slip(phone, zoomed):
    if zoomed:
        phone.press("Zoom in")
    x, y = point_at(phone.page, 4, 3)
    phone.page.evaluate("() => { setTimeout = () => 0; }")  # or a slow machine makes this a hold
    phone.touch("touchStart", (x, y))
    phone.touch("touchMove", (x + 7, y + 7))
    phone.touch("touchEnd")
    phone.hears("Reached (4, 3)")


def test_a_swipe_scrolls_the_page_unless_the_map_can_pan(phone):
    upwards = [(4, y) for y in (7, 6, 5, 4, 3)]
    phone.page.evaluate("() => { setTimeout = () => 0; }")
    phone.press("Zoom in")
    view = phone.board.get_attribute("data-view")
    phone.swipe(upwards)
    assert (phone.board.get_attribute("data-view") != view, phone.page.evaluate("scrollY")) == (
        True,
        0,
    )
    phone.press("Fit")
    phone.swipe(upwards)
    phone.waits_for("world", "scrollY > 20")
    assert phone.walker()["goal"] is None


def test_compare_stacks_its_panes_on_a_phone(phone):
    phone.press("Compare")
    phone.page.get_by_label("Compare three").check()
    boxes = [board.bounding_box() for board in phone.page.locator(".board").all()]
    assert [box["width"] for box in boxes] == [355] * 3
    assert len({box["height"] for box in boxes}) == 1
    assert boxes[0]["y"] < boxes[1]["y"] < boxes[2]["y"]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_frontier_of_small_cells_has_the_legend_s_colour(visit, address, theme):
    link = "v=1&w=100&h=100&start=5050&goal=0&algorithm=bfs&moves=4&corners=never&map=1*10000"
    player = visit(f"{address}#{link}&mode=explain&trip=221", color_scheme=theme)
    player.hears("Trip 221")
    assert player.cell_size() < 11
    in_legend = player.page.locator("[data-art=frontier]").evaluate(
        "(icon) => [...icon.getContext('2d').getImageData(42, 42, 1, 1).data]"
    )
    assert player.picture(SEARCH)[player.pixel_of(61, 50)].tolist() == in_legend


def test_the_view_follows_the_fox(player):
    player.open("G" + "." * 39 + "\n" + "." * 39 + "S")
    player.choose("Speed", "16")
    player.click(0, 0)
    player.hears("Reached (0, 0) in 40 steps")
    player.press("Zoom in", "Zoom in", "Zoom in", "Zoom in")
    player.read("walker", "walker.put(79) || walker.go(1)")
    player.hears("Reached (1, 0) in 39 steps")  # another goal, as the last result is still shown
    box, (x, _) = player.board.bounding_box(), point_at(player.page, 1, 0)
    assert player.cell_size() * 40 > 3 * box["width"]
    assert box["x"] < x < box["x"] + box["width"]


@pytest.mark.parametrize("moves", [4, wg.Moves.hex("odd-q")], ids=["squares", "hexagons"])
def test_a_wall_shows_when_cells_share_a_pixel(player, moves):
    rocks = [(at, at) for at in range(0, 1024, 31)]  # the last is in the corner
    grid = wg.Grid.from_costs(np.ones((1024, 1024)), moves=moves)
    for cell in rocks:
        grid[cell] = wg.WALL
    player.open(grid)
    assert player.cell_size() < 1
    picture = player.picture(TERRAIN)
    is_rock = (picture[..., 3] > 0) & (picture[..., 1] < 150)
    for cell in rocks:
        row, column = player.pixel_of(*cell)
        assert is_rock[row - 2 : row + 3, column - 2 : column + 3].any(), cell


@pytest.fixture
def small_phone(visit):
    size = {"width": 375, "height": 667}
    return visit(viewport=size, has_touch=True, is_mobile=True, reduced_motion="reduce")


def are_in_view(player, *selectors):
    """Whether all of each is on the screen, with nothing over it or cutting it off."""
    script = """(selector) => {
        const part = document.querySelector(selector);
        const {left, top, right, bottom} = part.getClientRects()[0];
        const isAt = (y) => part.contains(document.elementFromPoint((left + right) / 2, y));
        return isAt(top + 2) && isAt(bottom - 2);
    }"""
    return {selector: player.page.evaluate(script, selector) for selector in selectors} == (
        dict.fromkeys(selectors, True)
    )


def test_a_finger_paints_a_vertical_wall_in_flow(small_phone):
    small_phone.open(wg.Grid.from_costs(np.ones((10, 10))))
    small_phone.press("Flow")
    small_phone.page.get_by_role("switch", name="Paint").tap()
    small_phone.page.evaluate("scrollTo(0, 0)")
    small_phone.swipe([(2, y) for y in range(8, 0, -1)])
    assert small_phone.download().costs[1:9, 2].tolist() == [wg.WALL] * 8


def test_a_scene_s_lesson_is_in_view_with_its_map(small_phone):
    for scene in SCENES:
        small_phone.press(scene.title)
        expect(small_phone.page.locator("#lesson-title")).to_have_text(scene.title)
        assert are_in_view(small_phone, "#lesson", "#board-0"), scene.title
    small_phone.hears("12 chicks.")
    assert are_in_view(small_phone, "#crowd-count")


@pytest.mark.parametrize("scene", [None, "Heading straight for the goal gets stuck"])
def test_explain_s_line_picture_and_buttons_are_in_view_together(small_phone, scene):
    small_phone.press(scene or "Explain")
    if not scene:
        small_phone.tap(6, 4)
    small_phone.hears("cells expanded")
    parts = "#board-0", "#listing [aria-current]", "#forward", "#previous-event", "#next-event"
    for _ in range(5):
        assert are_in_view(small_phone, *parts)
        small_phone.page.locator("#next-event").tap()


@pytest.mark.parametrize(("width", "height"), [(375, 667), (768, 1024), (1024, 768)])
def test_three_panes_have_room_for_their_maps_and_figures(visit, width, height):
    player = visit(viewport={"width": width, "height": height}, reduced_motion="reduce")
    player.open("S.........\n" + "..........\n" * 9)
    player.press("Compare")
    player.page.get_by_label("Compare three").check()
    player.choose("First algorithm", "auto")
    player.board.scroll_into_view_if_needed()
    player.click(6, 4)
    figures = player.page.locator("#score-0")
    expect(figures).to_contain_text("Jump points")
    assert figures.evaluate("(text) => text.scrollHeight <= text.clientHeight")
    boxes = [board.bounding_box() for board in player.page.locator(".board").all()]
    assert len({(round(box["width"]), round(box["height"])) for box in boxes}) == 1
    assert player.cell_size() * 10 >= 170
