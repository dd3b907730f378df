"""A call that searches more than once answers for one map, whatever another thread edits.

That thread's edit is made from a hook, so that it comes at each moment in turn.
"""

import sys
from contextlib import contextmanager
from itertools import count

import numpy as np
import pytest

import waygrid as wg

HALL = ".......\n.......\n.......\n.......\n......."
A, B = (0, 0), (6, 0)
SITES = {"a": A, "b": [B, (6, 1)], "c": (0, 4), "d": [(5, 4), (6, 4)]}

CALLS = {
    "corridor": lambda grid: grid.corridor(A, B),
    "stops": lambda grid: grid.route(A, B, via=[(6, 1), (0, 1)]).running_costs,
    "tour": lambda grid: grid.route(A, A, via=[(6, 1), (0, 1), B], order="best").running_costs,
    "rounds": lambda grid: grid.route(A, A, via=[B], points_per_round=3).rounds,
    "field of rounds": lambda grid: grid.field_to(A, points_per_round=3).route(B).rounds,
    "closest": lambda grid: grid.route(A, (3, 0), closest=True, snap=0).cells,
    "route_many": lambda grid: [r.cost for r in grid.route_many([(A, B), (B, A)], 1, within=1)],
    "cost_matrix": lambda grid: grid.cost_matrix([A, B], [A, B], 1),
    "chokepoints": lambda grid: grid.chokepoints(A, B),
    "route_any_angle": lambda grid: grid.route_any_angle(A, B, radius=0.3).points,
    "route_vehicle": lambda grid: grid.route_vehicle((*A, 0), B, turning_radius=0.5).points,
    "routes_between": lambda grid: wg.gis.routes_between(grid, SITES, 1).costs,
    "allocate": lambda grid: wg.gis.allocate(grid, SITES).field.costs,
    "plan_crowd": lambda grid: wg.plan_crowd(grid, [A, B], [B, A]).positions,
}


def build_wall(grid, height=4):
    grid[3, :height] = wg.WALL


@contextmanager
def edit_at(moment, edit):
    """Make the edit just before the library's nth call of one of its own functions."""
    calls, done = count(), []

    def hook(frame, event, _):
        is_ours = event == "call" and frame.f_globals.get("__name__", "").startswith("waygrid")
        if is_ours and next(calls) == moment:
            edit()
            done.append(True)

    sys.setprofile(hook)
    try:
        yield done
    finally:
        sys.setprofile(None)


@pytest.mark.parametrize("name", CALLS)
def test_one_map_for_the_whole_call(name):
    grid = wg.Grid.from_text(HALL, moves=8)
    before = CALLS[name](grid)
    build_wall(grid)
    after = CALLS[name](grid)
    assert not np.array_equal(before, after)
    for moment in count():
        grid = wg.Grid.from_text(HALL, moves=8)
        with edit_at(moment, lambda grid=grid: build_wall(grid)) as done:
            found = CALLS[name](grid)
        assert np.array_equal(found, before) or np.array_equal(found, after), moment
        assert np.array_equal(CALLS[name](grid), after if done else before), moment
        if not done:
            break


@pytest.mark.parametrize("opens", [False, True])
def test_a_navigator_misses_no_edit(opens):
    for moment in count():
        grid, navigator = wg.Grid.from_text(HALL), wg.Navigator(B)
        grid[3, 1:] = wg.WALL
        grid[3, 0] = wg.WALL if opens else 1

        def swing_the_door(grid=grid):
            grid[3, 0] = 1 if opens else wg.WALL

        with edit_at(moment, swing_the_door) as done:
            navigator.next_step(wg.Snapshot(grid, A))
        if not done:
            break
        assert navigator.next_step(wg.Snapshot(grid, A)) == ((1, 0) if opens else None), moment
