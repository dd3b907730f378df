"""Bad input raises a WaygridError that names the cause, and changes nothing."""

import contextlib
import math
import re
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import waygrid as wg
from waygrid import Grid


def refused(words):
    return pytest.raises(wg.WaygridError, match=re.escape(words))


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ([[1, 1, 1], [1, 1, -2]], "cell (2, 1) has the negative cost -2"),
        ([[-math.inf]], "negative"),
        ([[1, 1], [1]], "ragged"),
        ([], "empty"),
        (np.ones((0, 3)), "empty"),
        ([["a"]], "must be numbers"),
        ([[None]], "must be numbers"),
        ([[1j]], "must be numbers"),
        ("..#", "must be numbers"),
        ([1, 2], "2D"),
        (np.ones((2, 2, 2)), "2D"),
        (5, "2D"),
        ([[True]], "from_walkable or Grid.from_walls"),
    ],
)
def test_costs(data, words):
    with refused(words):
        Grid.from_costs(data)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Grid.from_tiles([[0, 7]], {0: 1}), "tile id 7 at cell (1, 0)"),
        (lambda: Grid.from_tiles([[0]], {0: -1}), "tile id 0 has the negative cost"),
        (lambda: Grid.from_tiles([[0]], [1]), "must be a dict"),
        (lambda: Grid.from_text("\n  ...\n  .x."), "'x' at line 3, column 4"),
        (lambda: Grid.from_text("...\n.."), "line 2 has 2 cells, but line 1 has 3"),
        (lambda: Grid.from_text(" \n"), "empty"),
        (lambda: Grid.from_text("S.S"), "line 1, column 3"),
        (lambda: Grid.from_text(b"."), "must be a str"),
        (lambda: Grid.from_text(".", {"ab": 1}), "one character"),
        (lambda: Grid.from_text(".", {"a": "1"}), "the cost of 'a'"),
        (lambda: Grid.from_buffer(b"123", 2, 2), "has 3 bytes"),
        (lambda: Grid.from_buffer(b"12345", 2, 2), "need 4"),
        (lambda: Grid.from_buffer(b"1", -1, -1), "width must be"),
        (lambda: Grid.from_buffer("1", 1, 1), "must be bytes"),
        (lambda: Grid.from_buffer(b"12345678", 1, 1, dtype="O"), "dtype"),
        (lambda: Grid.from_buffer(b"1", 1, 1, dtype="what"), "'what'"),
        (lambda: Grid.from_text(".", moves=5), "moves must be 4, 8"),
        (lambda: Grid.from_text(".", moves=6), "a rule for three dimensions"),
        (lambda: wg.Moves(8, corners="some"), "'some'"),
        (lambda: wg.Moves(8, diagonal=0), "diagonal"),
        (lambda: wg.Moves(8, diagonal=math.nan), "diagonal"),
    ],
)
def test_constructors(make, words):
    with refused(words):
        make()


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Grid.from_costs(np.broadcast_to(1, (2**15, 2**15 + 1))), "2^30"),
        (lambda: Grid.from_walls([[0] * 40_000] * 40_000), "2^30"),
        (lambda: Grid.from_buffer(b"", 2**40, 2**40), "2^30"),
        (lambda: Grid.from_buffer(b"", 2**15, 2**15), "has 0 bytes"),
        (lambda: wg.Grid3D.from_costs(np.broadcast_to(1, (1025, 1024, 1024))), "2^30"),
        (lambda: wg.Grid3D.from_costs(np.broadcast_to(1, (1024,) * 3), moves=4), "1024 x 1025"),
        (lambda: wg.Grid3D.from_walkable([[[0] * 2000] * 2000] * 2000), "2^30"),
    ],
)
def test_huge_claims_take_no_memory(make, words):
    tracemalloc.start()
    try:
        with refused(words):
            make()
        assert tracemalloc.get_traced_memory()[1] < 2_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ((0.5, 0), "whole numbers"),
        ((math.nan, 0), "whole numbers"),
        ((True, 0), "whole numbers"),
        ((-1, 0), "off the 3 x 2 map"),
        ((0, 2), "off the 3 x 2 map"),
        ((2**64, 0), "off the 3 x 2 map"),
        (np.array([2**32, 0]), "off the 3 x 2 map"),
        ((0, 0, 0), "(x, y)"),
        ({0, 1}, "(x, y)"),
        ("00", "(x, y)"),
        (None, "(x, y)"),
    ],
)
def test_cells(cell, words):
    grid = Grid.from_text("...\n...")
    for use in (
        lambda: grid.route(cell, (0, 0)),
        lambda: grid.route((0, 0), cell),
        lambda: grid.search((0, 0), [(1, 1), cell]),
        lambda: grid[cell],
        lambda: grid.__setitem__(cell, 1),
        lambda: grid.neighbors(cell),
        lambda: grid.cost_of([cell]),
    ):
        with refused(words):
            use()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"algorithm": "a*"}, "unknown algorithm 'a*': choose one of auto, astar"),
        ({"algorithm": "jps"}, "uniform"),
        ({"max_cost": -1}, "max_cost"),
        ({"max_cost": math.nan}, "max_cost"),
        ({"max_expanded": 1.5}, "max_expanded"),
        ({"goal": np.ones((3, 2), bool)}, "needs (2, 3)"),
        ({"goal": np.ones((2, 3), int)}, "boolean mask"),
        ({"goal": np.array([[2**32, 0]])}, "off the 3 x 2 map"),
    ],
)
def test_questions(options, words):
    with refused(words):
        Grid.from_text("..~\n...").route(**{"start": (0, 0), "goal": (1, 1)} | options)


@pytest.mark.parametrize("diagonal", [0.9, 2.1])
def test_jumps_refuse_odd_diagonals(diagonal):
    grid = Grid.from_text("..", moves=wg.Moves(8, diagonal=diagonal))
    with refused("from 1 to 2"):
        grid.route((0, 0), (1, 0), algorithm="jps")


@pytest.mark.parametrize("algorithm", ["auto", "astar", "dijkstra", "bfs"])
def test_a_cost_too_large_for_a_float(algorithm):
    with refused("more than a float can hold"):
        Grid.from_costs([[1e308] * 3]).route((0, 0), (2, 0), algorithm=algorithm)


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ((1, 0), -1, "cell (1, 0)"),
        ((1, 0), "3", "must be a number"),
        ((1, 0), True, "must be a number"),
        (np.s_[1:, :], [[2, 2], [2, -1]], "cell (2, 1)"),
        (np.s_[:, :], np.ones((3, 2)), "do not fit"),
        (np.s_[:, :], False, "boolean"),
        (np.s_[:, 2], 2, "off the 3 x 2 map"),
        (np.s_[0.5:, 0], 2, "whole numbers"),
        (np.s_[-1:2, 0], 2, "starts off the map"),
    ],
)
def test_a_refused_edit_changes_nothing(key, value, words):
    grid = Grid.from_text("...\n...")
    with refused(words):
        grid[key] = value
    assert str(grid) == "...\n..."


_ATOMS = st.one_of(
    st.integers(-1, 3), st.integers(), st.floats(), st.booleans(), st.none(), st.text(max_size=3)
)
anything = st.recursive(
    _ATOMS | st.binary(max_size=4) | st.builds(slice, _ATOMS, _ATOMS, _ATOMS),
    lambda inner: st.lists(inner, max_size=3) | st.tuples(inner, inner) | st.sets(_ATOMS),
    max_leaves=6,
)


@given(anything, anything)
def test_anything_gives_a_result_or_a_waygrid_error(a, b):
    grid = Grid.from_text("...\n.#.")
    for use in (
        lambda: Grid.from_costs(a),
        lambda: Grid.from_walls([[0]], moves=a),
        lambda: Grid.from_tiles(a, {0: b}),
        lambda: Grid.from_text(a, b),
        lambda: Grid.from_buffer(a, 1, 1, dtype=b),
        lambda: wg.Moves(8, a, b),
        lambda: grid.route(a, (0, 0)),
        lambda: grid.route((0, 0), a),
        lambda: grid.route((0, 0), (2, 1), algorithm=a),
        lambda: grid.route((0, 0), (2, 1), max_cost=a, max_expanded=b),
        lambda: grid.cost_of(a),
        lambda: grid[a],
        lambda: grid.__setitem__(a, b),
        lambda: grid.__setitem__((slice(None), 0), b),
    ):
        with contextlib.suppress(wg.WaygridError):
            use()
    assert (grid.costs >= 0).all()
