from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import waygrid as wg
from scripts import chromium

UNSEEN, SEEN, IN_VIEW = range(3)
DETOUR = """
    S......#..
    .#####.#..
    ..........
"""


def journey(grid, goal, sight):
    found = wg.navigate(wg.SimulatedWorld(grid, sight=sight), goal)
    return [y * grid.width + x for x, y in found.cells]


@pytest.mark.parametrize("speed", ["4", "256"])
def test_it_walks_as_the_library_does_and_shows_what_it_knows(player, speed):
    player.open(DETOUR)
    player.choose("Speed", speed)
    clear = player.board.screenshot()
    player.fog(1)
    player.hover(9, 0)
    player.hears("Route to (9, 0): 9 steps, cost 9, as far as it knows.")
    player.page.mouse.move(0, 0)
    assert player.board.screenshot() != clear
    player.click(9, 0)
    player.hears("Reached (9, 0) in 13 steps for a cost of 13. It replanned")
    trail = player.walker()["trail"]
    assert trail["cells"] == journey(wg.Grid.from_text(DETOUR), (9, 0), 1)
    assert trail["replans"][0] == 6
    states = player.read("knowledge", "[...knowledge.states]")
    assert (states[0], states[9], states[20]) == (SEEN, IN_VIEW, UNSEEN)


def test_hidden_cells_change_nothing_on_the_page(player):
    pictures = []
    for hidden in (".....", "#~*#9"):
        player.open(f"S...{hidden}\n....{hidden}")
        player.fog(2)
        player.hover(7, 0)
        player.hears("Route to (7, 0): 7 steps, cost 7")
        pictures.append(player.board.screenshot())
    assert pictures[0] == pictures[1]


def test_paint_counts_only_once_it_is_seen(player):
    player.open("S~~~~~~~~\n999999999")
    player.fog(1)
    with player.time_stopped():
        player.click(8, 0)
        player.hears("Walking")
        player.shift_click(6, 0)
    player.choose("Speed", "256")
    player.hears("Reached (8, 0)")
    trail = player.walker()["trail"]
    assert (trail["replans"][0], 6 in trail["cells"]) == (5, False)


@pytest.mark.parametrize("fog", [False, True])
def test_steps_that_an_edit_overtakes_are_not_taken(player, fog):
    player.open("S........\n.........")
    player.choose("Speed", "256")
    if fog:
        player.fog(1)
        player.hover(8, 0)
        player.hears("Route to (8, 0)")
    held = []
    player.page.route("**/walk", lambda route: held.append(route), times=1)
    with player.page.expect_request("**/walk"):
        player.click(8, 0)
    player.shift_click(5, 0)
    held[0].continue_()
    player.hears("Reached (8, 0) in 10 steps")
    cells = player.walker()["trail"]["cells"]
    assert 5 not in cells
    assert not fog or cells[:5] == [0, 1, 2, 3, 4]


def test_what_it_has_seen_outlives_the_server(visit):
    with chromium.serving(wg.Grid.from_text("S.#...\n......"), "a") as address:
        player = visit(address)
        player.fog(1)
        player.choose("Speed", "16")
        player.click(5, 0)
        player.hears("Reached (5, 0)")
    with chromium.serving(wg.load("yard"), "yard", urlsplit(address).port):
        player.hover(0, 0)
        player.hears("Route to (0, 0): 7 steps")
    player.expects_failed_requests()


def test_it_checks_remembered_rocks_before_it_gives_up(phone):
    phone.open("....#.\n" * 5 + "S...#.")
    phone.fog(1)
    phone.choose("Speed", "256")
    phone.tap(5, 5)
    phone.hears("The walker is cut off from (5, 5).")
    known = phone.read(
        "knowledge", "[...knowledge.costs].filter(([, c]) => c > 1).map(([at]) => at)"
    )
    assert sorted(known) == list(range(4, 36, 6))


def test_a_pick_agrees_with_its_preview_and_no_preview_crosses_a_rock(player):
    player.open("....#.\n" * 5 + "S...#.")
    player.fog(1)
    player.choose("Speed", "256")
    player.click(5, 5)
    player.hears("The walker is cut off from (5, 5).")
    player.click(0, 2)
    player.hears("Reached (0, 2)")
    for goal, verdict in (((5, 0), "it is walled off"), ((4, 3), "(4, 3) is a rock")):
        player.hover(*goal)
        expect(player.hint).to_contain_text(f"{verdict}, as far as it knows.")
        for _ in range(2):
            player.click(*goal)
            expect(player.message).to_contain_text(verdict)
            player.waits_for("walker", "!walker.walking")
            assert player.walker()["trail"]["cells"][-1] == 12
            assert player.read("question", "question().goal") == 12  # it never set out


def test_doubts_end_with_the_walk_that_had_them(player):
    player.open("....#.\n" * 7 + "S...#.")
    player.fog(1)
    player.choose("Speed", "4")
    player.click(5, 7)
    player.waits_for("knowledge", "knowledge.doubted.size > 3")
    player.click(0, 0)
    player.hears("Reached (0, 0)")
    assert player.read("knowledge", "knowledge.doubted.size") == 0
    player.hover(5, 7)
    player.hears("No route to (5, 7): it is walled off, as far as it knows.")


def test_reset_forgets_and_a_reload_keeps_the_switch(player):
    player.fog(1)
    player.choose("Speed", "16")
    player.click(4, 0)
    player.hears("Reached (4, 0)")
    player.press("Reset")
    player.waits_for("knowledge", "knowledge.costs.size === 5")
    player.reload()
    expect(player.page.get_by_role("switch")).to_be_checked()
    player.waits_for("knowledge", "knowledge.costs.size === 5")


def test_the_fox_keeps_its_place_and_its_memory_through_a_resize_and_other_modes(player):
    player.open("S.#...\n......")
    player.fog(1)
    player.walk((5, 1))
    player.press("Build")
    player.resize(9, 3)
    assert player.walker()["cell"] == 9 + 5
    player.press("Flow")
    player.click(0, 1)
    player.hears("Arrows lead to (0, 1)")
    player.press("Walk")
    player.hover(2, 0)
    player.hears("(2, 0) is a rock, as far as it knows.")
