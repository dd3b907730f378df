"""The chicks of Flow mode are a real crowd."""

import numpy as np
from playwright.sync_api import expect

import waygrid as wg
from crowd.referee import check_tick
from oracle import Oracle

SCENE = "Each going alone gets stuck"
STUCK = "Some chicks are stuck"

# Notes each tick that the page shows.
WATCH = """void (() => {
    window.ticks = new Map();
    const look = () => {
        window.ticks.set(crowd.cells, [crowd.from, crowd.cells]);
        requestAnimationFrame(look);
    };
    look();
})()"""

PAUSE_IN_MUD = """void (() => {
    const look = () => {
        if (![...crowd.waded.values()].some(([, share]) => share > 0.7))
            return requestAnimationFrame(look);
        document.getElementById("march").click();
    };
    look();
})()"""


def counts(player, text):
    expect(player.page.locator("#crowd-count")).to_contain_text(text)


def switch(player, name):
    return player.page.get_by_role("switch", name=name)


def size(player, chicks):
    player.page.get_by_role("slider", name="Crowd").fill(str(chicks))


def check_ticks(player, grid):
    ticks = player.page.evaluate("[...window.ticks.values()]")
    assert len(ticks) > 3
    oracle = Oracle(grid.costs, grid.moves)
    for tick in ticks:
        check_tick(oracle, *([divmod(cell, grid.width)[::-1] for cell in row] for row in tick))


def test_the_crowd_gathers_where_it_is_sent_and_never_collides(player):
    player.page.clock.install()
    player.reload()
    grid = wg.Grid.from_costs(np.ones((8, 8)), moves=8)
    player.open(grid)
    player.press("Flow")
    counts(player, "of 20")
    player.read("crowd", WATCH)
    player.click(7, 7)
    player.waits_for("crowd", "crowd.still && crowd.cells.includes(63)")
    counts(player, "Arrived: 20 of 20.")
    assert min(min(divmod(cell, 8)) for cell in player.read("crowd", "crowd.cells")) == 3
    check_ticks(player, grid)
    requests = len(player.requests)
    player.page.clock.run_for(2000)
    with player.page.expect_request("**/icon.svg") as last:  # any other would be reported first
        player.page.evaluate("void fetch('/icon.svg')")
    assert player.requests[requests:] == [last.value.url]  # a crowd at rest asks for nothing


def test_a_painted_wall_cuts_chicks_off_until_it_is_undone(player):
    player.open("S...................")
    player.press("Flow")
    size(player, 2)
    counts(player, "Arrived: 2 of 2.")
    player.press("Pause")
    player.click(8, 0)
    switch(player, "Paint").check()
    player.click(4, 0)
    player.press("Play")
    counts(player, "Walled off: 2.")
    player.keys("Control+z")
    counts(player, "Arrived: 2 of 2.")
    assert 8 in player.read("crowd", "crowd.cells")


def test_a_chick_under_a_new_rock_hatches_elsewhere(player):
    player.open("S.......")
    player.press("Flow")
    size(player, 2)
    counts(player, "Arrived: 2 of 2.")
    player.shift_click(1, 0)
    player.waits_for("crowd", "!crowd.cells.includes(1)")


def test_two_flocks_jam_alone_and_pass_together(player):
    player.press(SCENE)
    counts(player, "Stuck: 12.")
    player.hears(STUCK)
    player.finds_no_barriers()
    player.read("crowd", WATCH)
    switch(player, "Cooperate").check()
    counts(player, "Arrived: 12 of 12.")
    expect(player.page.locator("#lesson")).to_be_visible()
    check_ticks(player, player.download())


def test_a_chick_is_drawn_part_of_the_way_into_mud(player):
    player.open("S.~...")
    player.press("Flow")
    size(player, 2)
    counts(player, "Arrived: 2 of 2.")
    player.waits_for("crowd", "crowd.still && crowd.progress === 1 && !crowd.waded.size")
    player.read("crowd", PAUSE_IN_MUD)
    player.click(5, 0)
    expect(player.page.locator("#march")).to_have_text("Play")
    assert sorted(player.read("crowd", "crowd.from")) == [0, 1]
    columns = (player.picture(-1) == (0xFF, 0xE0, 0x66, 0xFF)).all(axis=2).any(axis=0)
    ground, mud = (player.pixel_of(x, 0)[1] for x in (1, 2))
    assert not columns[ground]
    assert columns[(ground + mud) // 2 : mud].any()
    player.press("Play")
    counts(player, "Arrived: 2 of 2.")


def two_flocks_get_stuck(player, goal):
    player.page.clock.install()
    player.press("Flow")
    player.click(*goal)
    switch(player, "Two flocks").check()
    runs_until(player, STUCK)
    counts(player, "Stuck: ")
    spoken = player.status.locator(":not([aria-live=off]):not(p)")
    expect(spoken.filter(has_text=STUCK)).to_be_visible()


def runs_until(player, text):
    """Run the page's clock on, as the chicks would take many seconds."""
    for _ in range(2000):
        if text in player.status.inner_text():
            break
        player.page.clock.fast_forward(100)
    player.hears(text)


def test_flocks_behind_a_wall_are_said_to_be_stuck_until_it_is_undone(player):
    player.press("Build")
    player.drag((7, 4), (7, 9))
    two_flocks_get_stuck(player, (9, 9))
    player.finds_no_barriers()
    player.keys("Control+z")
    runs_until(player, "Arrived: 20 of 20.")
    expect(player.status).not_to_contain_text("stuck", ignore_case=True)


def test_flocks_in_a_maze_are_said_to_be_stuck_until_the_mode_changes(player):
    player.press("Build", "Maze")
    player.hears("Generated a maze")
    two_flocks_get_stuck(player, (8, 8))
    player.press("Walk")
    expect(player.status).not_to_contain_text("stuck", ignore_case=True)


def test_a_link_to_the_scene_sets_its_switches(player, visit):
    player.press(SCENE)
    counts(player, "of 12")
    counts(visit(player.copied("Share link")), "Stuck: 12.")


def test_no_chick_vanishes_under_a_wall_that_hems_in_the_goal(player):
    player.open(wg.Grid.from_costs(np.ones((8, 8))))
    player.press("Flow")
    player.click(0, 0)
    player.waits_for("crowd", "crowd.still && crowd.cells.includes(0)")
    switch(player, "Paint").check()
    player.drag((0, 2), (2, 0))
    player.waits_for("crowd", "![2, 9, 16].some((rock) => crowd.cells.includes(rock))")
    assert len(set(player.read("crowd", "crowd.cells"))) == 20
    counts(player, "of 20. Walled off:")


def test_the_count_is_never_of_an_old_goal(player):
    player.open("S.......")
    player.press("Flow")
    size(player, 2)
    counts(player, "Arrived: 2 of 2.")
    player.press("Pause")
    player.click(7, 0)
    expect(player.page.locator("#crowd-count")).to_have_text("2 chicks.")
    player.press("Walk")
    expect(player.page.locator("#crowd-count")).to_be_empty()


def test_a_crowd_that_is_not_as_asked_says_why(player):
    player.open("S.......")
    player.press("Flow")
    counts(player, "There is room for only 4 of the 20.")
    switch(player, "Two flocks").check()
    counts(player, "Both flocks go to the fox")
    player.click(7, 0)
    player.hears("Arrows lead to (7, 0)")
    expect(player.page.locator("#crowd-count")).not_to_contain_text("Both flocks")
