"""A route that is asked for in the usual way is read and answered by compiled code alone."""

import gc
import math
import pickle
import subprocess
import sys
import weakref

import numpy as np
import pytest

import waygrid as wg
from waygrid import generate
from waygrid._core.call.usual import read_usual_options, usual_query
from waygrid._inputs.options import CALLS
from waygrid._planning import query as reading
from waygrid._planning.routes import find_route

ENDS = (1, 1), (6, 1)


def open_ground(moves=8):
    return wg.Grid.from_costs(np.ones((9, 11)), moves=moves)


def is_usual(grid, options, call="route", ends=ENDS):
    terrain = grid._editor.terrain
    return read_usual_options(terrain, usual_query(terrain, *ends), options, CALLS[call].options)


def python_calls(function):
    names = []
    sys.setprofile(lambda frame, event, _: event == "call" and names.append(frame.f_code.co_name))
    try:
        function()
    finally:
        sys.setprofile(None)
    return names


@pytest.mark.parametrize("moves", [4, 8])
def test_a_short_plain_route_calls_no_python_below_the_grid(moves):
    grid = open_ground(moves)
    grid.route(*ENDS)
    assert python_calls(lambda: grid.route(*ENDS).array) == ["<lambda>", "route"]


@pytest.mark.parametrize("moves", [4, 8, wg.Moves.hex()], ids=repr)
def test_the_core_reads_options_as_python_does(monkeypatch, moves):
    grid, chance = generate.noise(23, 19, walls=0.2, moves=moves), np.random.default_rng(0)
    terrain = grid._editor.terrain
    monkeypatch.setattr(reading, "read_usual_options", lambda *_: False)

    def cells(count):
        return list(map(tuple, chance.integers((23, 19), size=(count, 2)).tolist()))

    statuses = set()
    for trial in range(300):
        start, goal = cells(2)
        values = {
            "max_cost": [0, 9, 14.5, math.inf, None],
            "within": [0, 1, 3],
            "snap": [0, 2],
            "closest": [True, False],
            "points_per_round": [3, 4.5],
            "avoid": [[], start, set(cells(40)), [start, *cells(5)]],
            "stop_at": [[start], tuple(cells(30))],
            "penalty": [{cell: 1 + i % 4 * 0.75 for i, cell in enumerate(cells(50))}, {start: 3}],
        }
        options = {
            name: each[chance.integers(len(each))]
            for name, each in values.items()
            if chance.random() < 0.4
        }
        if "points_per_round" in options:
            options |= {"points_left": [None, 0, 2.5][trial % 3], "overdraw": trial % 2 == 0}
        assert is_usual(grid, options, ends=(start, goal))
        query = reading.read_query(terrain, start, goal, "auto", options)
        expected = find_route(terrain, query, grid._context, None)
        route = grid.route(start, goal, **options)
        assert (route, route._notes) == (expected, expected._notes)
        assert type(route._notes) is type(expected._notes)
        statuses.add(route.status)
    assert statuses >= set(wg.Status) - {wg.Status.UNREACHABLE}


@pytest.mark.parametrize(
    "options",
    [
        {"max_cost": -1},
        {"max_cost": math.nan},
        {"max_cost": True},
        {"max_cost": 10**400},
        {"within": -1},
        {"within": True},
        {"snap": -(2**70)},
        {"closest": 1},
        {"avoid": [(11, 0)]},
        {"avoid": [(0, 2**64)]},
        {"stop_at": {(0, 0): 1}},
        {"penalty": {(0, 0): -1}},
        {"penalty": {(0, -1): 1}},
        {"max_costs": None},
    ],
    ids=lambda options: repr(options)[:40],
)
def test_a_bad_option_is_left_to_python_to_refuse(options):
    assert not is_usual(open_ground(), options)
    with pytest.raises(wg.WaygridError):
        open_ground().route(*ENDS, **options)


@pytest.mark.parametrize(
    ("options", "cost"),
    [
        ({"penalty": {(3, 1): 0}}, 5),
        ({"penalty": {(3, 1): math.inf}}, 7),
        ({"penalty": {(3, 1): math.nan}}, 7),
        ({"penalty": {(3, 1): np.float32(0.5)}}, 5.5),
        ({"within": 2, "avoid": [[3, 1]]}, 5),
        ({"within": 2**70}, 0),
    ],
)
def test_an_unusual_option_is_left_to_python_to_read(options, cost):
    assert not is_usual(open_ground(4), options)
    assert open_ground(4).route(*ENDS, **options).cost == cost


def test_an_option_is_usual_only_for_a_call_that_takes_it():
    assert is_usual(open_ground(), {"closest": True})
    assert not is_usual(open_ground(), {"closest": True}, "search")


def test_a_remembered_choice_is_the_one_that_would_be_made():
    grid = wg.Grid.from_costs(np.ones((30, 30)), moves=8)
    one, many = [(3, 1)], [(x, 20) for x in range(30)]
    questions = [
        {},
        *({name: cells} for name in ("avoid", "stop_at") for cells in (one, many)),
        *({"penalty": {(3, 1): extra}} for extra in (1e9, *range(1, 300))),
    ]
    chosen = set()
    for cost in 1, 2:
        grid[29, 29] = cost
        for options in questions * 2:
            fresh = reading.read_query(grid._editor.terrain, *ENDS, "auto", options).algorithm
            assert grid.route(*ENDS, **options).algorithm == fresh
            chosen.add(fresh)
    assert chosen == {"jps", "jpsw", "astar"}


def test_many_kinds_of_overlay_leave_room_to_remember_the_plain_choice():
    grid = open_ground()
    for extra in range(1, 400):
        grid.route(*ENDS, penalty={(3, 1): extra})
    grid.route(*ENDS)
    assert len(grid._editor.terrain.memo) < 300
    assert python_calls(lambda: grid.route(*ENDS)) == ["<lambda>", "route"]


def test_a_short_route_loads_no_engine_that_it_does_not_use():
    program = (
        "import sys, waygrid; waygrid.Grid.from_text('...').route((0, 0), (2, 0)); "
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "waygrid._core.search.loop" in loaded
    assert not {"waygrid._core.wavefront", "waygrid._core.sweep"} & set(loaded)


def test_the_array_is_the_same_whoever_made_the_route():
    grid = open_ground()
    route = grid.route(*ENDS)
    for each in route, pickle.loads(pickle.dumps(route)), grid.field_from(ENDS[0]).route(ENDS[1]):
        assert each.array.tolist() == [[x, 1] for x in range(1, 7)]
        assert (each.array.dtype, each.array.flags.writeable) == (np.int32, False)
    assert grid.route(*ENDS, max_cost=1).array.shape == (0, 2)


def test_a_route_does_not_keep_its_grid_alive():
    grid = open_ground()
    route, reference = grid.route(*ENDS, avoid=[(3, 1)]), weakref.ref(grid)
    del grid
    gc.collect()
    assert route
    assert reference() is None
