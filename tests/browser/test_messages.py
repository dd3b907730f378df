"""What the page says stays for as long as it is true, and no longer."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import waygrid as wg
from scripts import chromium


def test_cut_off_outlasts_the_stroke_and_the_hints(player):
    player.open("S~~~~~~~~\n999999999\n999999999")
    player.press("Build", "Send walker")
    with player.time_stopped():
        player.click(8, 0)
        player.hears("Walking")
        player.press("Rock")
        player.drag((6, 0), (6, 2))
    player.hears("cut off")
    player.drag((7, 2), (8, 2))
    player.hover(2, 1)
    expect(player.hint).to_contain_text("(2, 1) Slope")
    expect(player.message).to_have_text("The walker is cut off from (8, 0).")
    player.press("Ground")
    player.click(6, 1)
    expect(player.message).to_have_text("")


def test_an_arrival_outlasts_the_new_range(player):
    player.press("Range")
    player.hears("reaches")
    player.click(4, 2)
    expect(player.caption).to_contain_text("From (4, 2)")
    player.hover(4, 3)
    expect(player.hint).to_contain_text("Route to (4, 3)")
    expect(player.message).to_have_text("Reached (4, 2) in 2 steps for a cost of 2.")


def test_an_error_is_in_view_on_a_phone(phone):
    phone.press("Copy as Python")
    expect(phone.message).to_contain_text("Walk somewhere first")
    expect(phone.board).not_to_be_in_viewport()
    expect(phone.message).to_be_in_viewport(ratio=1)


def test_a_lesson_goes_when_its_scene_changes(visit):
    player = visit(reduced_motion="reduce")
    for change in (
        lambda: player.choose("Moves", "8"),
        lambda: player.choose("Algorithm", "dfs"),
        lambda: player.shift_click(0, 0),
        lambda: player.click(0, 0),
    ):
        player.press("No route exists")
        expect(player.page.locator("#lesson")).to_be_visible()
        change()
        expect(player.page.locator("#lesson")).to_be_hidden()


def test_the_link_box_goes_when_the_link_would_differ(player):
    for change in (
        lambda: player.shift_click(0, 0),
        lambda: player.choose("Algorithm", "dfs"),
        lambda: player.click(4, 3),
        lambda: player.press("Explain"),
        lambda: player.scrub(1),
    ):
        player.press("Share link")
        expect(player.page.get_by_label("Copied text")).to_be_visible()
        change()
        expect(player.page.get_by_label("Copied text")).to_be_hidden()


def test_the_legend_lists_the_costs_that_are_on_the_map(player):
    player.press("Build")
    player.fill(Cost=7)
    player.click(0, 9)
    expect(player.page.locator("#legend")).to_contain_text("cost 7")
    player.press("Undo")
    expect(player.page.locator("#legend")).not_to_contain_text("cost 7")


@pytest.mark.parametrize(
    ("mode", "result"), [("Range", "reaches"), ("Flow", "Arrows lead"), ("Explain", "Route to")]
)
def test_a_mode_recovers_when_the_server_is_back(visit, mode, result):
    grid = wg.Grid.from_text("S..G")
    with chromium.serving(grid, "a") as address:
        player = visit(address)
    player.press(mode)
    player.hears("The server has gone away")
    with chromium.serving(grid, "a", urlsplit(address).port):
        if mode == "Explain":
            player.press("Play")
        player.hears(result)
        expect(player.message).to_have_text("")
    player.expects_failed_requests()


def test_one_refusal_leaves_the_other_panes(player):
    player.press("Compare")
    player.choose("First algorithm", "jps")
    player.click(6, 4)
    expect(player.page.locator("#score-0")).to_have_text("It cannot run on this map.")
    expect(player.page.locator("#score-1")).to_have_text("8 steps, cost 8, 49 cells expanded")
    expect(player.message).to_contain_text("“Jump points: even ground”")
    expect(player.message).not_to_contain_text("astar")
    player.choose("First algorithm", "bfs")
    expect(player.message).to_have_text("")
    player.expects_failed_requests()


def test_a_reader_s_message_names_the_page_s_boxes(player):
    player.upload("a.csv", "0,1,0\n0,0,0")
    problem = player.page.locator("#open-problem")
    expect(problem).to_contain_text("fill in “Walls” with 1 or “Walls” with 0")
    expect(problem).not_to_contain_text("Python")


def test_a_message_goes_with_its_cause(player):
    player.press("Build")
    player.fill(Cost=-1)
    player.click(0, 9)
    player.hears("The cost is not right")
    player.fill(Cost=2)
    expect(player.message).to_be_empty()

    player.copied("Share link")
    player.click(0, 9)
    expect(player.message).to_be_empty()

    player.press("Walk")
    player.copied("Share link")
    player.choose("Algorithm", "dfs")
    expect(player.message).to_be_empty()


def test_a_refusal_on_hexagons_goes_with_its_cause(player):
    line = player.page.get_by_label("Any-angle line")
    for remedy in (line.uncheck, lambda: player.choose("Moves", "8")):
        player.choose("Moves", "hex-odd-r")
        player.press("Reset")
        player.walk((4, 2))
        line.check()
        player.hears("hexagons")
        remedy()
        expect(player.status).not_to_contain_text("hexagons")

    player.choose("Moves", "hex-odd-r")
    player.choose("Algorithm", "jpsw")
    player.click(4, 0)
    player.hears("would not find")
    player.keys("Control+z")
    expect(player.status).not_to_contain_text("would not find")
    player.expects_failed_requests()


def test_picking_the_fox_s_own_cell_says_what_is_so(player):
    player.open("S.......")
    player.walk((2, 0))
    player.choose("Algorithm", "bfs")
    player.click(2, 0)
    expect(player.message).to_have_text("The walker is already at (2, 0).")

    held = []
    player.choose("Speed", "1")  # it asks for one step at a time
    player.page.route(
        "**/walk",
        lambda route: (
            held.append(route)
            if b'"start":4' in route.request.post_data_buffer
            else route.continue_()
        ),
    )
    player.click(7, 0)
    player.waits_for("walker", "walker.cell === 4")
    player.click(4, 0)
    expect(player.message).to_have_text("Reached (4, 0) in 2 steps for a cost of 2.")
    assert not player.walker()["walking"]
    assert player.read("question", "question().goal") == 4
