"""`Field.updated`: it equals a new field, leaves old fields alone, and repairs in place."""

import gc
import math
import pickle
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import waygrid as wg
from strategies import MIXED, UNIFORM, moves, scenes
from waygrid import generate

FEWER = settings(max_examples=settings().max_examples // 4, deadline=None)
ROOMY = st.tuples(st.integers(12, 40), st.integers(12, 40))
SCENES = scenes() | scenes(UNIFORM + MIXED, ROOMY, moves()) | scenes(UNIFORM + MIXED, ROOMY)


def some_question(scene):
    chance = scene.chance

    def some():
        return [scene.anywhere() for _ in range(chance.integers(1, 6))]

    shape = scene.costs.shape
    sources = [
        scene.pick(),
        some(),
        {cell: float(chance.choice([-7, 0, 2.5])) for cell in some()},
        chance.choice([math.inf, math.inf, -3, 0, 11], shape),
    ][chance.integers(4)]
    choices = {
        "avoid": some(),
        "stop_at": some(),
        "penalty": chance.choice([0, 2.5], shape)
        if chance.random() < 0.4
        else dict.fromkeys(some(), 4),
        "max_cost": float(chance.choice([3, 12, 40])),
        "within": (1, 2) if chance.random() < 0.5 else 1,
        "snap": 2,
    }
    if isinstance(sources, np.ndarray):
        del choices["within"], choices["snap"]
        for x, y in choices["stop_at"]:
            sources[y, x] = math.inf
    return sources, {name: value for name, value in choices.items() if chance.random() < 0.25}


def assert_equal(field, fresh, cells):
    np.testing.assert_allclose(field.costs, fresh.costs, rtol=1e-12, atol=1e-12)
    assert np.array_equal(field.directions, fresh.directions)
    assert np.array_equal(field.nearest, fresh.nearest)
    assert (field.sources, field.blocked) == (fresh.sources, fresh.blocked)
    for cell in cells:
        ours, theirs = field.route(cell), fresh.route(cell)
        assert (ours.status, ours.cells) == (theirs.status, theirs.cells)
        assert ours.expanded == theirs.expanded


@FEWER
@given(SCENES, st.booleans())
def test_chains_of_edits_with_any_options(scene, inward):
    grid, chance = scene.grid, scene.chance
    sources, options = some_question(scene)
    make = grid.field_to if inward else grid.field_from
    history = [(make(sources, **options), make(sources, **options))]
    for _ in range(8):
        for _ in range(chance.choice([0, 1, 1, 4])):
            if chance.random() < 0.1:
                scene.edit()
            else:
                grid[scene.anywhere()] = chance.choice([0, 0.5, 1, 5, wg.WALL, wg.WALL])
        base = history[-1 if chance.random() < 0.7 else chance.integers(len(history))][0]
        history.append((base.updated(grid), make(sources, **options)))
        if chance.random() < 0.4:
            assert_equal(*history[chance.integers(len(history))], [scene.anywhere()])
    for field, fresh in history:
        assert_equal(field, fresh, [scene.anywhere(), scene.anywhere()])


@FEWER
@given(SCENES)
def test_against_the_oracle(scene):
    start = scene.pick()
    field = scene.grid.field_from(start)
    for _ in range(6):
        scene.edit()
        field = field.updated(scene.grid)
    expected = {cell: cost for cell, cost, _ in scene.oracle().spread({start: 0})}
    assert {cell: field[cell] for cell in field.cells()} == pytest.approx(expected, rel=1e-9)


@FEWER
@given(scenes())
def test_after_a_pickle_and_on_another_grid(scene):
    sources, options = some_question(scene)
    field = scene.grid.field_to(sources, **options)
    twin = scene.grid.copy()
    twin[scene.anywhere()] = wg.WALL
    thawed = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(field))))
    for old in (field, thawed):
        assert_equal(old.updated(twin), twin.field_to(sources, **options), [scene.pick()])


@pytest.mark.parametrize("rule", [4, 8, wg.Moves.hex()])
def test_towers_are_repaired_in_place_and_to_the_last_bit(rule):
    grid, chance = wg.Grid.from_costs(np.ones((128, 128)), moves=rule), np.random.default_rng(0)
    field, places = grid.field_to((0, 64)), set()
    for tower in chance.integers(30, 128, (100, 2)).tolist():
        grid[tuple(tower)] = wg.WALL
        field = field.updated(grid)
        field.next([(127, 3), (127, 90)])
        places.add((field.costs.ctypes.data, grid.costs.ctypes.data))
    assert np.array_equal(field.costs, grid.field_to((0, 64)).costs)
    assert len(places) < 10


@pytest.mark.parametrize("slope", ["tobler", "langmuir", lambda grade: np.exp(4 * grade)])
@pytest.mark.parametrize("inward", [False, True])
def test_on_slopes(slope, inward):
    chance = np.random.default_rng(0)
    grid = wg.Grid.from_elevation(0.6 * chance.random((50, 60)), slope=slope, max_grade=0.4)
    make = grid.field_to if inward else grid.field_from
    field = make((30, 25))
    for x, y in chance.integers(0, 50, (40, 2)).tolist():
        grid[x, y] = chance.choice([0.5, 3, wg.WALL])
        field = field.updated(grid)
        assert_equal(field, make((30, 25)), [(y, x)])
        for max_cost in 0.5, 2:  # short ranges have a search of their own
            short, swept = (make(it, max_cost=max_cost) for it in [(y, x), {(y, x): 0}])
            assert_equal(short, swept, [(y + 1, x)])


def test_arrays_and_options_that_the_caller_holds_are_its_own():
    grid, avoid, penalty = wg.Grid.from_costs(np.ones((2, 4))), [(1, 1)], np.ones((2, 4))
    field = grid.field_from((0, 0), avoid=avoid, penalty=penalty)
    costs = field.costs
    avoid.clear()
    penalty[:] = 9
    grid[1, 0] = 3
    assert field.updated(grid).costs.tolist() == [[0, 4, 6, 8], [2, math.inf, 8, 10]]
    assert costs.tolist() == field.costs.tolist() == [[0, 2, 4, 6], [2, math.inf, 6, 8]]


def test_an_old_field_does_not_keep_all_later_updates():
    grid = wg.Grid.from_costs(np.ones((32, 32)))
    first = field = grid.field_to((0, 0))
    for turn in range(1000):
        grid[20, 20] = 1 + turn % 2
        field = field.updated(grid)
    assert sum(type(thing).__name__ == "Update" for thing in gc.get_objects()) < 200
    assert first[20, 21] == 41
    watched = weakref.ref(grid)
    del grid
    assert watched() is None


def test_a_repair_that_is_given_up_leaves_the_field_as_it_was():
    grid = wg.Grid.from_costs(np.ones((64, 64)))
    first, fresh = grid.field_to((0, 0)), grid.field_to((0, 0))
    grid[:2, :2] = 3  # every cost changes
    assert_equal(first.updated(grid), grid.field_to((0, 0)), [(63, 63)])
    grid[:2, :2], grid[63, 62] = 1, wg.WALL
    assert_equal(first.updated(grid), grid.field_to((0, 0)), [(63, 63)])
    assert_equal(first, fresh, [(63, 63)])


def test_forgotten_edits_and_live_grids():
    tiles = wg.TileMap(np.zeros((80, 80), int))
    grid = tiles.grid({0: 1, 1: wg.WALL, 2: 3}).for_size(2, live=True)
    field = grid.field_to((0, 0))
    for key, tile in [((40, 40), 1), ((slice(5, 80), slice(5, 80)), 2), ((3, 3), 1)]:
        tiles[key] = tile
        field = field.updated(grid)
        assert_equal(field, grid.field_to((0, 0)), [(70, 70)])


def test_threads_read_and_update_one_field():
    grid = generate.cave(64, 64, moves=8)
    cells = [tuple(cell) for cell in np.argwhere(grid.costs.T < wg.WALL).tolist()]
    first = grid.field_to(cells[0])
    expected = first.costs.copy()

    def work(seed):
        field, chance = first, np.random.default_rng(seed)
        for _ in range(150):
            grid[cells[chance.integers(1, len(cells))]] = chance.choice([1, 4])
            field = field.updated(grid)
            assert np.array_equal(first.costs, expected)
        return field

    with ThreadPoolExecutor(3) as pool:
        for field in list(pool.map(work, range(3))):
            assert_equal(field.updated(grid), grid.field_to(cells[0]), cells[-1:])


@pytest.mark.parametrize(
    ("other", "message"), [("..", "needs a wg.Grid"), (wg.Grid.from_text("."), "2 x 1 map")]
)
def test_refusals(other, message):
    with pytest.raises(wg.WaygridError, match=message):
        wg.Grid.from_text("..").field_to((0, 0)).updated(other)
