"""The numbers, the frontier and the listing in Explain are those of the engine's search."""

import math
import re
import textwrap
from collections import deque

import numpy as np
import pytest
from playwright.sync_api import expect

import waygrid as wg
from waygrid import generate

ALGORITHMS = ["auto", "bfs", "dijkstra", "astar", "jps", "jpsw", "greedy", "dfs"]
MEADOW = wg.load("meadow")


def explain(player, algorithm, goal):
    """Show the finished search."""
    player.press("Explain")
    player.choose("Algorithm", algorithm)
    player.click(*goal)
    player.hears(f"Route to {goal}")


@pytest.fixture
def still(visit):
    """A search is shown at its end, and not played."""
    return visit(reduced_motion="reduce")


def even_cave():
    grid = generate.cave(12, 10, seed=2, moves=8)
    first, *_, last = map(tuple, np.argwhere(grid.costs.T == 1).tolist())
    grid.start = first
    return grid, last


@pytest.mark.parametrize(("grid", "goal"), [(MEADOW, (6, 4)), even_cave()], ids=["meadow", "cave"])
def test_every_number_on_a_route_is_its_running_cost(still, grid, goal):
    still.open(grid)
    still.choose("Speed", "256")
    for algorithm in ALGORITHMS:
        if algorithm == "jps" and grid is MEADOW:  # it needs even ground
            continue
        cells = grid.search(grid.start, goal, algorithm=algorithm)
        cells.advance(1000)
        cells = cells.route.cells
        explain(still, algorithm, goal)
        expected = [grid.cost_of(cells[: i + 1]) for i in range(len(cells))]
        numbers = still.numbers(layer=1)
        assert [numbers[cell] for cell in cells] == pytest.approx(expected, abs=0.051), algorithm

        still.press("Walk")
        still.click(*goal)
        still.hears(f"Reached {goal}")
        cells = grid.route(grid.start, goal, algorithm=algorithm).cells
        expected = [grid.cost_of(cells[: i + 1]) for i in range(len(cells))]
        expected = list(range(len(cells))) if algorithm == "bfs" else expected
        still.waits_for("walker", "walker.progress === 1")
        numbers = still.numbers(layer=2)
        assert [numbers[cell] for cell in cells] == pytest.approx(expected, abs=0.051), algorithm
        still.press("Reset")


def test_the_frontier_is_listed_in_the_order_in_which_it_is_taken(still):
    for algorithm in ("bfs", "dijkstra", "astar", "jpsw", "greedy", "dfs"):
        steps = list(MEADOW.search((4, 4), (9, 9), algorithm=algorithm))
        explain(still, algorithm, (9, 9))
        for trip in (3, len(steps) // 2, len(steps) - 1):
            still.scrub(trip)
            text = still.page.locator("#trip-frontier").text_content()
            listed = [(int(x), int(y)) for x, y in re.findall(r"\((\d+), (\d+)\)", text)]
            waiting = steps[trip - 1].frontier
            taken = [step.cell for step in steps[trip:] if step.cell in waiting][:8]
            assert listed[: len(taken)] == taken != [], (algorithm, trip)
            assert set(listed) <= set(waiting)


def run(listing, grid, start, goal):
    """The route that a listing finds, and the cells that it takes on the way."""
    taken = []

    def neighbors(cell):
        taken.append(cell)
        return [(near, grid.cost_of([cell, near])) for near in grid.neighbors(cell)]

    def pop_least(frontier):
        cell = min(frontier, key=frontier.get)
        del frontier[cell]
        return cell

    def follow(came_from, cell):
        return [cell] if cell == start else [*follow(came_from, came_from[cell]), cell]

    names = {"neighbors": neighbors, "jump_points": neighbors, "pop_least": pop_least}
    names |= {"follow": follow, "deque": deque, "inf": math.inf}
    names["heuristic"] = lambda cell: 0  # admissible, and all that free cells leave
    exec(f"def search(start, goal):\n{textwrap.indent(listing, '  ')}", names)
    return names["search"](start, goal), taken


def test_each_listing_is_python_that_searches_as_the_engine_does(still):
    for algorithm in ("bfs", "dijkstra", "dfs", "astar", "jpsw", "greedy"):
        explain(still, algorithm, (6, 4))
        listing = "\n".join(still.page.locator("#listing code").all_text_contents())
        route, taken = run(listing, MEADOW, (4, 4), (6, 4))
        search = MEADOW.search((4, 4), (6, 4), algorithm=algorithm)
        engine_took = [step.cell for step in search]
        if algorithm in ("bfs", "dfs"):  # the others break ties in their own ways
            assert [*taken, (6, 4)] == engine_took, algorithm
        if algorithm == "greedy":
            assert MEADOW.cost_of(route) < math.inf
        else:
            assert MEADOW.cost_of(route) == search.route.cost, algorithm


def test_the_line_of_the_current_event_is_lit(still):
    lit, added = still.page.locator("#listing [aria-current]"), still.page.locator("#trip-add")
    explain(still, "dijkstra", (4, 3))
    expect(lit).to_have_text("return follow(came_from, goal)")
    still.scrub(0)
    expect(lit).to_have_text("frontier = {start: 0}")
    for line, cells in (
        ("cell = pop_least(frontier)", "nothing"),
        ("continue", "nothing"),
        ("frontier[near] = cost", "(4, 3) at 1; (4, 5) at 1; (3, 4) at 1"),
        ("cell = pop_least(frontier)", "nothing"),
        ("if cell == goal:", "nothing"),
    ):
        still.press("Next event")
        expect(lit).to_have_text(line)
        expect(added).to_have_text(cells)
    still.click(5, 4)
    expect(lit).to_have_text("return None # no route")


def test_a_jump_is_drawn_and_named(still):
    explain(still, "jpsw", (6, 4))
    still.scrub(1)
    still.hears("take (4, 4), and make 2 jumps.")
    expect(still.page.locator("#trip-add")).to_contain_text(
        "(7, 2) at 5 + 0 = 5, a jump of 5 steps"
    )
    expect(still.page.get_by_text("Jump", exact=True)).to_be_visible()
    search = still.picture(layer=1)
    is_drawn = [search[still.pixel_of(*cell)][3] > 0 for cell in [(4, 2), (6, 2), (6, 3)]]
    assert is_drawn == [True, True, False]  # it bends round the rocks


ALL_JUMPS = """async ([start, goal]) => {
    const [{ask}, {Replay}] = await Promise.all([import("/engine.js"), import("/replay.js")]);
    const replay = new Replay(await ask("trace", {start, goal, algorithm: "jpsw"}), start, goal);
    return Array.from({length: replay.trips}, (_, i) => i + 1).flatMap((time) => {
        const {cell, added} = replay.trip(time);
        const cost = (at) => replay.way(at, time).cost;
        return added.map((end) => [replay.jump(cell, end), cost(end) - cost(cell)]);
    }).filter(([passed]) => passed);
}"""


@pytest.mark.parametrize("moves", [4, 8, wg.Moves(8, "one"), wg.Moves(8, "always")], ids=repr)
def test_the_line_of_each_jump_is_a_walk_of_its_cost(still, moves):
    grid = generate.cave(40, 30, seed=5, moves=moves)
    grid[18:21, 10:20] = 3
    still.open(grid)
    open_cells = np.flatnonzero(grid.costs == 1).tolist()
    jumps = still.page.evaluate(ALL_JUMPS, [open_cells[0], open_cells[-1]])
    assert len(jumps) > 10
    for passed, cost in jumps:
        assert grid.cost_of([(at % 40, at // 40) for at in passed]) == pytest.approx(cost)


def test_auto_says_what_it_picked_and_why_the_heuristic_is_zero(still):
    picked, why = still.page.locator("#picked"), still.page.get_by_text("Why is the heuristic 0?")
    still.hover(6, 4)
    expect(picked).to_have_text("Auto picked “A*”.")
    explain(still, "auto", (6, 4))
    expect(picked).to_have_text("Auto picked “A*”.")
    expect(why).to_contain_text("Ice is free")
    still.open("S.........\n" + "..........\n" * 4)
    still.click(6, 4)
    expect(picked).to_have_text("Auto picked “Jump points: even ground”.")
    expect(why).to_be_hidden()


def test_compare_counts_only_the_trips_that_there_are(still):
    still.press("Compare")
    still.click(6, 4)
    still.hears("finished")
    still.keys("End Left")
    still.hears("following the parents back from the goal")
    still.scrub(49)
    still.hears("trip 49 of 49")


def test_a_search_that_is_cut_short_gives_its_true_length(visit, monkeypatch):
    monkeypatch.setattr("waygrid.playground.recording.MAX_TRIPS", 20)
    player = visit(reduced_motion="reduce")
    explain(player, "dijkstra", (6, 4))
    player.hears("Only the first 20 trips are shown.")
    assert player.numbers(layer=1)[7, 4] == 7
    player.scrub(20)
    player.hears("Trip 20 of 49")


# The trips at which the page's own state contradicts the listing.
CONTRADICTIONS = """async ([start, goal, algorithm]) => {
    const modules = [import("/engine.js"), import("/replay.js")];
    const [{ask}, {Replay, FRONTIER, TAKEN}] = await Promise.all(modules);
    const replay = new Replay(await ask("trace", {start, goal, algorithm}), start, goal);
    const times = Array.from({length: replay.trips}, (_, i) => i + 1);
    return [replay.trips, times.filter((time) => {
        const [{cell}, waiting] = [replay.trip(time), [...replay.frontier(time - 1)]];
        const priority = (at) => replay.way(at, time - 1).cost + replay.way(at, time - 1).heuristic;
        return waiting.some((other) => priority(other) < priority(cell) - 1e-6)
            || new Set(waiting).size < waiting.length
            || replay.stage(cell, time - 1) !== FRONTIER || replay.stage(cell, time) !== TAKEN;
    }).length];
}"""


@pytest.mark.parametrize(("seed", "moves"), [(1, 8), (4, 4)])
def test_each_trip_takes_the_least_cell_and_takes_it_once(still, seed, moves):
    still.open(generate.hills(100, 100, seed=seed, moves=moves))
    for algorithm in ("astar", "jpsw", "auto"):
        trips, wrong = still.page.evaluate(CONTRADICTIONS, [1010, 9090, algorithm])
        assert (trips > 500, wrong) == (True, 0), algorithm


def test_a_search_that_is_cut_short_ends_on_the_line_of_its_outcome(still, monkeypatch):
    monkeypatch.setattr("waygrid.playground.recording.MAX_TRIPS", 20)
    still.press("Explain")
    still.click(5, 4)
    still.hears("No route, 70 cells expanded. Only the first 20 trips are shown.")
    expect(still.page.locator("#listing .ran")).to_have_text(["return None # no route"])
    expect(still.page.locator("#listing [aria-current]")).to_have_text("return None # no route")


@pytest.mark.parametrize("goal", [(2, 0), (4, 0)], ids=["a route", "none"])
def test_previous_event_retraces_next_event(still, goal):
    def seen():
        return still.caption.text_content(), still.page.locator("[aria-current]").text_content()

    still.open("S..#.")
    still.press("Explain")
    still.choose("Algorithm", "dijkstra")
    still.click(*goal)
    still.hears("cells expanded")
    outcome = seen()
    still.scrub(0)
    forwards = [seen()]
    while forwards[-1] != outcome:
        still.press("Next event")
        forwards.append(seen())
    assert len(forwards) > 8
    for earlier in reversed(forwards[:-1]):
        still.press("Previous event")
        assert seen() == earlier


def test_the_cross_on_a_skipped_cell_keeps_clear_of_its_cost(still):
    still.open(wg.Grid.from_text("Sa..", legend={"a": 888}))
    explain(still, "astar", (3, 0))
    (row, column), size = still.pixel_of(1, 0), int(still.cell_size())
    corner = np.s_[row - size // 2 : row - size // 4, column : column + size // 2]
    digits = np.s_[row - size // 5 : row + size // 5, column - size // 3 : column + size // 3]
    still.scrub(2)
    pictures = []
    for _ in ("take", "skip"):
        still.press("Next event")
        pictures.append(still.picture(layer=1))
    expect(still.page.locator("#trip-skip")).to_contain_text("(1, 0)")
    assert not np.array_equal(pictures[0][corner], pictures[1][corner])
    assert np.array_equal(pictures[0][digits], pictures[1][digits])


def test_a_route_that_leaves_the_parents_says_why(still):
    why = still.page.get_by_text("Why does the route leave the arrows?")
    still.open("S.........\n" + "..........\n" * 4)
    explain(still, "auto", (6, 4))
    expect(why).to_be_visible()
    explain(still, "dijkstra", (6, 3))
    expect(why).to_be_hidden()
