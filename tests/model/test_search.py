"""The search that pauses."""

import pickle

import pytest

import waygrid as wg


def test_advance_keeps_to_its_budget():
    search = wg.load("meadow").search((4, 4), (6, 4), algorithm="dijkstra")
    assert not search.advance(0)
    assert not search.advance(48)
    assert (search.done, search.route, search.expanded) == (False, None, 48)
    assert search.advance(1)
    assert search.advance(10**30)
    assert (search.route.cost, search.route.expanded, list(search)) == (8, 49, [])


def test_a_blocked_start_ends_it_at_once():
    search = wg.Grid.from_text("#.").search((0, 0), (1, 0))
    assert search.done
    assert search.route.status is wg.Status.START_BLOCKED


@pytest.mark.parametrize("resume", [next, wg.Search.advance])
def test_resuming_after_an_edit_is_an_error(resume):
    grid = wg.load("meadow")
    search = grid.search((4, 4), (6, 4))
    step = next(search)
    with pytest.raises(wg.WaygridError, match="negative"):
        grid[0, 0] = -1
    resume(search)
    grid[0, 0] = 2
    with pytest.raises(wg.WaygridError, match="edited"):
        resume(search)
    assert step.frontier == step.added


def test_paused_searches_do_not_disturb_each_other():
    grid = wg.load("meadow")
    goals = [(9, 2), (6, 4), (6, 6), (9, 6), (9, 3)] * 4
    searches = [grid.search((4, 4), goal) for goal in goals]
    while not all(search.done for search in searches):
        for search in searches:
            search.advance(3)
            grid.route((0, 0), (9, 9))
    assert [search.route.cost for search in searches] == [4, 8, 12, 8, 5] * 4


def test_each_reason_for_a_skip():
    grid = wg.Grid.from_text("..9\n..#\n...", moves=8)
    steps = list(grid.search((0, 0), (2, 2), algorithm="dijkstra", max_cost=5))
    assert steps[3].cell == (1, 1)
    assert steps[3].skipped[2, 0] == "corner"
    assert steps[3].skipped[2, 1] == "wall"
    assert steps[3].skipped[1, 2] == "already as cheap"
    assert steps[2].skipped[2, 0] == "over max_cost"
    assert list(grid.search((0, 0), (2, 2), algorithm="bfs"))[1].skipped[0, 0] == "already reached"


def test_a_jump_trace_is_in_the_map_s_own_costs():
    first, last = wg.Grid.from_text("3333").search((0, 0), (3, 0), algorithm="jps")
    assert (first.added, last.cell, last.cost) == ({(3, 0): 9}, (3, 0), 9)


def test_steps_pickle_and_keep_their_frontier():
    steps = list(wg.load("yard").search((2, 1), (3, 4)))
    twins = pickle.loads(pickle.dumps(steps))
    for step in steps:
        step.added.clear()
        step.frontier.clear()
    assert [step.frontier for step in steps] == [twin.frontier for twin in twins]
    assert twins[0].frontier == {(2, 0): 1, (1, 1): 1}


def test_a_goal_function_s_error_leaves_the_search_whole():
    failures = [KeyError("once")]

    def is_goal(x, y):
        if x == 2 and failures:
            raise failures.pop()
        return x == 4

    search = wg.Grid.from_text(".....").search((0, 0), is_goal)
    with pytest.raises(KeyError, match="once"):
        search.advance(99)
    assert search.advance(99)
    assert search.route.cost == 4


def test_a_goal_function_cannot_advance_its_own_search():
    search = wg.Grid.from_text("..").search((0, 0), lambda x, y: search.advance())
    with pytest.raises(wg.WaygridError, match="already running"):
        search.advance()


@pytest.mark.parametrize(
    ("algorithm", "estimates"),
    [("astar", {(0, 0): 6, (1, 0): 3}), ("greedy", {(0, 0): 2, (1, 0): 1}), ("dijkstra", {})],
)
def test_estimates(algorithm, estimates):
    step = next(wg.Grid.from_text("353").search((0, 0), (2, 0), algorithm=algorithm))
    assert step.estimates == estimates


@pytest.mark.parametrize("prepared", [False, True])
@pytest.mark.parametrize("moves", [4, 8, 16])
def test_a_watched_search_takes_the_least_cell_each_time_and_none_twice(moves, prepared):
    grid = wg.generate.hills(70, 70, seed=2, moves=moves)
    if prepared:
        grid.prepare()
    search, priorities, taken = grid.search((3, 3), (66, 64)), [], []
    search.advance(60)  # so that the frontier is already large
    for step in search:
        priorities.append(step.cost + step.estimates[step.cell])
        taken.append(step.cell)
    assert len(set(taken)) == len(taken) > 5
    assert priorities == pytest.approx(sorted(priorities), rel=1e-9)
    assert search.route.cost == pytest.approx(grid.route((3, 3), (66, 64)).cost)
