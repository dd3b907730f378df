"""Links, files, Python and a reload all hold the question that is on the screen."""

import pytest
from playwright.sync_api import expect

import waygrid as wg


def ends(grid):
    return grid.start, grid.goal


def test_everything_holds_the_last_walk(player, visit):
    player.walk((9, 9), (0, 0))
    player.click(1, 1)
    player.hears("(1, 1) is a rock.")
    player.choose("Algorithm", "jps")  # it would refuse this map
    last = wg.load("meadow").route((9, 9), (0, 0))
    assert player.copied_route() == last
    assert ends(player.download("Download as text")) == ((9, 9), (0, 0))
    link = player.copied("Share link")
    player.reload()
    for each in (player, visit(link)):
        assert ends(each.download()) == ((9, 9), (0, 0))
        assert (each.walker()["cell"], each.copied_route()) == (99, last)
    player.press("Reset")
    player.hears("Back at the start, (4, 4).")


def test_python_that_would_fail_is_refused(player):
    player.open("S...\n....")
    player.choose("Algorithm", "jps")
    player.walk((3, 0))
    player.press("Build", "Mud")
    player.click(1, 1)
    player.press("Copy as Python")
    player.hears("“Jump points: even ground” would not")
    player.expects_failed_requests()


def test_a_double_click_walks_once(player):
    player.hover(6, 4)
    with player.time_stopped():
        for _ in range(2):
            player.page.mouse.down()
            player.page.mouse.up()
            player.hears("Walking to (6, 4): 8 steps")
    player.choose("Speed", "16")
    player.hears("Reached (6, 4) in 8 steps for a cost of 8.")
    player.click(6, 4)
    player.hears("Reached (6, 4) in 8 steps for a cost of 8.")


def test_a_resize_keeps_the_question(player):
    player.walk((9, 9), (6, 4))
    player.press("Build")
    player.fill(Width=12)
    player.press("Resize")
    assert ends(player.download()) == ((9, 9), (6, 4))
    player.press("Reset")
    player.hears("Back at the start, (4, 4).")


def test_a_look_at_another_mode_leaves_the_fox_where_it_is(player):
    player.walk((6, 4))
    player.press("Flow")
    player.hears("Arrows lead to (6, 4)")
    player.press("Explain")
    player.hears("Route to (6, 4): 8 steps")
    player.press("Walk")
    assert (player.walker()["cell"], len(player.walker()["trail"]["cells"])) == (46, 9)


def test_a_link_and_a_reload_return_to_the_same_moment(player, visit):
    player.press("Explain")
    player.choose("Algorithm", "dijkstra")
    player.click(6, 4)
    player.scrub(5)
    player.press("Next event", "Next event")
    link = player.copied("Share link")
    player.reload()
    for each in (player, visit(link)):
        expect(each.caption).to_have_text("Trip 6 of 49: take (4, 6).")
        expect(each.page.locator("#listing [aria-current]")).to_have_text("continue")


def test_a_link_returns_to_a_scene_in_compare(player, visit):
    player.press("A* skips Dijkstra's wandering")
    player.scrub(9)
    other = visit(player.copied("Share link"))
    other.hears("trip 9 of")
    expect(other.page.get_by_label("Second algorithm")).to_have_value("astar")
    expect(other.page.locator("#lesson")).to_contain_text("Dijkstra spreads evenly")


def test_a_reload_returns_to_the_same_range(player):
    player.press("Range")
    player.fill(Budget=2.5)
    player.hears("a budget of 2.5")
    player.click(4, 2)
    player.hears("From (4, 2), a budget of 2.5")
    player.reload()
    player.hears("From (4, 2), a budget of 2.5")


@pytest.mark.parametrize("refusal", ["{writeText: () => Promise.reject(new Error())}", "undefined"])
def test_a_refused_clipboard_leaves_the_text_to_copy(player, visit, refusal):
    player.page.evaluate(
        f"() => {{ Object.defineProperty(navigator, 'clipboard', {{value: {refusal}}}); }}"
    )
    player.shift_click(0, 9)
    player.press("Share link")
    player.hears("Copy the link from the box under the buttons.")
    box = player.page.get_by_label("Copied text")
    expect(box).to_be_focused()
    assert visit(box.input_value()).download()[0, 9] == wg.WALL


def test_a_rock_on_the_start_moves_it_along_the_trail_until_it_is_undone(player, visit):
    player.walk((4, 1))
    player.shift_click(4, 4)
    player.hears("The start is under a rock, so it has moved to (4, 3).")
    assert player.copied_route().cells == [(4, 3), (4, 2), (4, 1)]
    for each in (player, visit(player.copied("Share link"))):
        assert ends(each.download()) == ((4, 3), (4, 1))
    player.keys("Control+z")
    assert ends(player.download()) == ((4, 4), (4, 1))


def test_a_start_that_has_only_the_goal_to_move_to_leaves_no_goal(player):
    player.walk((4, 3))
    player.shift_click(4, 4)
    assert ends(player.download()) == ((4, 3), None)


@pytest.mark.parametrize("scene", ["No route exists", "Shortest is not cheapest"])
def test_a_scene_s_algorithm_stays_with_the_scene(player, scene):
    picker = player.page.locator("#algorithm")
    player.choose("Algorithm", "dijkstra")
    player.shift_click(0, 9)
    player.walk((6, 4))
    player.press(scene)
    expect(player.page.locator("#lesson")).to_be_visible()
    player.reopen("edited")
    route = player.copied_route()
    assert (route.algorithm, route.cost) == ("dijkstra", 8)
    for leave in (lambda: player.open("S.G"), lambda: player.press("Walk")):
        player.press(scene)
        expect(player.page.locator("#lesson")).to_be_visible()
        leave()
        expect(picker).to_have_value("dijkstra")
        assert player.copied_route().algorithm == "dijkstra"


def test_a_question_that_no_walk_has_answered_takes_the_picker_s_algorithm(player):
    player.choose("Algorithm", "bfs")
    player.open("S~G\n...")
    assert player.copied_route().cost == 6
    player.choose("Algorithm", "dijkstra")
    assert player.copied_route().cost == 4
    player.press("Compare", "Walk")
    assert player.copied_route().cost == 4


def test_a_reload_does_not_make_a_scene_s_algorithm_the_user_s_own(player):
    picker = player.page.locator("#algorithm")
    player.choose("Algorithm", "dijkstra")
    for leave in (lambda: player.open("S.G"), lambda: player.press("Walk")):
        player.press("No route exists")
        expect(player.page.locator("#lesson")).to_be_visible()
        player.click(0, 0)  # which ends the lesson
        player.reload()
        expect(picker).to_have_value("bfs")
        leave()
        expect(picker).to_have_value("dijkstra")
