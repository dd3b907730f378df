"""`reachable` and `region_of` stay true under edits, on maps of several tiles."""

import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components

import slope_oracle
import waygrid as wg
from strategies import scenes
from waygrid import generate
from waygrid._core.map.components import labelled_tiles
from waygrid._planning import connectivity

SHAPES = st.tuples(st.integers(17, 37), st.integers(17, 37)) | st.sampled_from([(3, 99), (99, 2)])
PLAIN_RULES = {
    "4": (4, 1),
    "8": (8, 1),
    "16": (16, 1),
    "always": (wg.Moves(8, corners="always"), 2),
}


@pytest.fixture
def no_search(monkeypatch):
    monkeypatch.setattr(connectivity, "solve", lambda *_: pytest.fail("it searched"))


def tiles_of(grid):
    return labelled_tiles(grid._editor.terrain)


def graph_of(oracle):
    width, size = oracle.width, oracle.width * oracle.height
    pairs = [
        (y * width + x, v * width + u) for x, y in oracle.costs for u, v in oracle.neighbors((x, y))
    ]
    return csr_array(
        (np.ones(len(pairs)), np.array(pairs, np.int32).reshape(-1, 2).T), (size, size)
    )


def labels_of(graph, is_open):
    """From 1 up in reading order."""
    found, numbers = connected_components(graph)[1].reshape(is_open.shape), {}
    labels = np.zeros(is_open.shape, int)
    labels[is_open] = [numbers.setdefault(n, len(numbers) + 1) for n in found[is_open].tolist()]
    return labels


def cell_of(grid, chance):
    return int(chance.integers(grid.width)), int(chance.integers(grid.height))


def check(grid, graph, is_open, chance):
    """The labels are read from a copy, so that the grid itself may keep some tiles unlabelled."""
    for _ in range(chance.choice([0, 1, 6])):
        a, b = cell_of(grid, chance), cell_of(grid, chance)
        reached = breadth_first_order(graph, a[1] * grid.width + a[0], return_predecessors=False)
        expected = bool(is_open[a[::-1]]) and b[1] * grid.width + b[0] in reached
        assert bool(grid.route(a, b)) == expected
        assert grid.reachable(a, b) is expected
        corner_too = expected or (bool(is_open[a[::-1]]) and 0 in reached)
        assert grid.reachable(a, [b, (0, 0)]) is corner_too
    twin, labels = grid.copy(), labels_of(graph, is_open)
    x, y = cell_of(grid, chance)
    assert twin.region_of((x, y)) == labels[y, x]
    assert np.array_equal(twin.regions(), labels)


def edit_area(grid, costs, chance):
    """A cell, a line or a box: all walls, all open, or mixed."""
    (x, y), (width, height) = cell_of(grid, chance), chance.choice([1, 1, 1, 1, 3, 12, 99], 2)
    area = costs[y : y + height, x : x + width]
    area[:] = np.where(chance.random(area.shape) < chance.choice([0, 0.4, 1]), wg.WALL, 1)
    grid[x : x + area.shape[1], y : y + area.shape[0]] = area


@settings(max_examples=settings().max_examples // 5 + 10)  # the oracle is slow on such maps
@given(scenes(shapes=SHAPES))
def test_any_rule_with_links_and_blocks(scene):
    for _ in range(5):
        check(scene.grid, graph_of(scene.oracle()), scene.costs < wg.WALL, scene.chance)
        for _ in range(scene.chance.choice([1, 3, 20])):
            scene.edit()
        if scene.chance.random() < 0.5:
            edit_area(scene.grid, scene.costs, scene.chance)


def only_gently_uphill(grade):
    return np.where(grade < 0.3, 1, np.inf)


@pytest.mark.parametrize("slope", ["tobler", only_gently_uphill])
@pytest.mark.parametrize(
    "moves", [wg.Moves(4), wg.Moves(8), wg.Moves(8, corners="one", wrap="x"), wg.Moves(16)]
)
def test_slopes(moves, slope):
    chance = np.random.default_rng(moves.count)
    heights, costs = chance.random((35, 50)) * 1.5, np.ones((35, 50))
    grid = wg.Grid.from_elevation(heights, slope=slope, max_grade=0.45, moves=moves)
    for _ in range(25):
        graph = slope_oracle.graph(heights, costs, slope, 0.45, moves, np.hypot)
        check(grid, graph, costs < wg.WALL, chance)
        for _ in range(3):
            edit_area(grid, costs, chance)


@pytest.mark.parametrize("walls", [0, 0.3, 0.42, 0.6])
@pytest.mark.parametrize(("moves", "touching"), PLAIN_RULES.values(), ids=PLAIN_RULES)
def test_a_long_life_of_edits_takes_no_search(no_search, moves, touching, walls):
    chance = np.random.default_rng(0)
    costs = np.where(chance.random((75, 90)) < walls, wg.WALL, 1)
    grid = wg.Grid.from_costs(costs, moves=moves)
    for tick in range(200):
        edit_area(grid, costs, chance)
        labels = ndimage.label(costs < wg.WALL, ndimage.generate_binary_structure(2, touching))[0]
        a, b = cell_of(grid, chance), cell_of(grid, chance)
        assert grid.reachable(a, b) == (0 < labels[a[::-1]] == labels[b[::-1]])
        if tick > 100:
            assert grid.region_of(a) == labels[a[::-1]]
    assert np.array_equal(grid.regions(), labels)


def halves(side=100, moves=4):
    grid = wg.Grid.from_costs(np.ones((side, side)), moves=moves)
    grid[side // 2, :] = wg.WALL
    return grid


@pytest.mark.parametrize("moves", [4, 8, 16, wg.Moves.hex(), wg.Moves.hex("even-q")])
def test_doors_and_stairs_take_no_search_and_keep_the_labels(no_search, moves):
    grid, a, b = halves(moves=moves), (0, 0), (99, 99)
    assert grid.region_of(b) == 2
    for y in (0, 15, 16, 40, 40, 99):
        grid[50, y] = 1
        assert (tiles_of(grid), grid.reachable(a, b), grid.region_of(b)) == (49, True, 1)
        grid[50, y] = wg.WALL
        assert (tiles_of(grid), grid.reachable(a, b), grid.region_of(b)) == (49, False, 2)
    grid.link((3, 70), (80, 5), 1)
    assert grid.reachable(b, a)
    assert grid.reachable([0, 0], [(50, 0), b])
    grid.block((3, 70), (80, 5))
    assert not grid.reachable(b, a)


def test_a_one_way_link_takes_a_search_only_while_it_is_there(request):
    grid, a, b = halves(), (0, 0), (99, 99)
    grid.link((3, 70), (80, 5), 1, both_ways=False)
    assert (grid.reachable(a, b), grid.reachable(b, a), grid.region_of(b)) == (True, False, 1)
    grid.link((80, 5), (3, 70), 7, both_ways=False)
    request.getfixturevalue("no_search")
    assert grid.reachable(b, a)


def test_only_the_tiles_on_the_way_are_labelled():
    grid = wg.Grid.from_costs(np.ones((1000, 1000)))
    grid[5, 5] = wg.WALL
    assert grid.route((0, 0), (999, 999))
    assert tiles_of(grid) == 0
    assert grid.reachable((500, 500), (520, 505))
    grid[900, 30] = wg.WALL
    grid[5, 5] = 1
    assert grid.reachable((500, 500), (520, 505))
    assert tiles_of(grid) == 2
    assert grid.reachable((0, 0), (999, 999))
    assert tiles_of(grid) < 600  # of 3,969


def test_a_way_dug_from_an_unlabelled_tile_is_noticed():
    costs = np.full((40, 70), wg.WALL)
    costs[5, 10:16] = costs[5, 17:70] = 1
    grid = wg.Grid.from_costs(costs)
    assert (grid.reachable((10, 5), (69, 5)), tiles_of(grid)) == (False, 2)
    grid[16, 5] = 1
    assert grid.route((10, 5), (69, 5))


def test_copies_live_grids_and_held_arrays():
    grid = halves()
    wide = grid.inflated(1, live=True)
    assert (grid.region_of((90, 9)), wide.region_of((90, 9))) == (2, 2)
    held, twin = grid.costs, grid.copy()
    grid[50, 40] = 1
    assert held[40, 50] == wg.WALL
    assert tiles_of(grid) == tiles_of(twin) == 49
    assert [it.region_of((90, 9)) for it in (grid, twin, wide)] == [1, 2, 2]
    grid[50, 38:43] = 1
    assert wide.reachable((5, 5), (90, 90))
    assert pickle.loads(pickle.dumps(grid)).region_of((90, 9)) == 1


def test_a_wall_is_0_and_a_bad_cell_is_refused():
    grid = wg.Grid.from_text(".#.")
    assert [grid.region_of(cell) for cell in ((0, 0), [1, 0], np.array([2, 0]))] == [1, 0, 2]
    assert not grid.reachable((1, 0), (1, 0))
    for call in (grid.region_of, lambda cell: grid.reachable((0, 0), cell)):
        with pytest.raises(wg.WaygridError, match=r"\(3, 0\)"):
            call((3, 0))


def test_threads_share_the_labelling():
    grid = generate.noise(1500, 1500)
    grid[750, :] = wg.WALL
    labels = ndimage.label(grid.costs < wg.WALL)[0].T
    cells = np.random.default_rng(0).integers(1500, size=(24, 2, 2)).tolist()
    pairs = [(tuple(a), tuple(b)) for a, b in cells]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda pair: grid.reachable(*pair), pairs))
    assert found == [0 < labels[a] == labels[b] for a, b in pairs]


@pytest.mark.usefixtures("ctrl_c")
def test_ctrl_c_leaves_the_labels_whole():
    grid, began = halves(3000, wg.Moves.staggered()), threading.Event()

    def interrupt_once_begun():
        began.wait()
        while not tiles_of(grid):
            pass
        signal.raise_signal(signal.SIGINT)

    other = threading.Thread(target=interrupt_once_begun)
    other.start()
    began.set()
    with pytest.raises(KeyboardInterrupt):
        grid.region_of((0, 0))
    other.join()
    assert 0 < tiles_of(grid) < 188 * 188
    assert grid.reachable((0, 0), (100, 900))


def cut_in_two(kind, moves):
    """A map with a wall down its middle, and the open cell nearest to each of three corners."""
    grid = kind(301, 203, moves=moves)
    grid[150, :] = grid[291:, 190] = grid[290, 190:] = wg.WALL  # and a pocket
    rows, columns = np.nonzero(grid.costs < wg.WALL)
    ends = []
    for x, y in ((0, 0), (300, 0), (300, 202)):
        nearest = np.argmin(abs(columns - x) + abs(rows - y))
        ends.append((int(columns[nearest]), int(rows[nearest])))
    return grid, ends


@pytest.mark.parametrize("prepare", [False, True])
@pytest.mark.parametrize("moves", [4, 8, wg.Moves.hex()])
@pytest.mark.parametrize("kind", [generate.noise, generate.maze, generate.hills])
def test_a_refusal_by_labels_reads_as_a_failed_search_does(kind, moves, prepare):
    grid, (start, *goals) = cut_in_two(kind, moves)
    if prepare:
        grid.prepare()
    for goal in (*goals, goals):
        for options in ({}, {"avoid": [(149, 100)]}):
            fresh, labelled = grid.copy(), grid.copy()
            labelled.regions()
            searched, refused = (it.route(start, goal, **options) for it in (fresh, labelled))
            assert refused.expanded == 0 < searched.expanded
            assert refused.status == searched.status == wg.Status.UNREACHABLE
            assert refused.algorithm == searched.algorithm


@pytest.mark.parametrize("moves", [4, wg.Moves(8, corners="always"), wg.Moves.hex()])
def test_a_link_that_comes_after_the_labels_and_before_any_search(no_search, moves):
    grid = halves(moves=moves)
    assert grid.region_of((99, 99)) == 2
    grid.link((3, 70), (80, 5), 1)
    grid[3, 71] = wg.WALL
    assert grid.copy().reachable((0, 0), (99, 99))
    grid[3, 70] = wg.WALL
    assert not grid.route((0, 0), (99, 99))
    assert grid.region_of((99, 99)) == 2


def test_labels_are_renumbered_when_first_cells_are_walled():
    grid = wg.Grid.from_walls(np.random.default_rng(0).random((70, 150)) < 0.4)
    for _ in range(150):
        labels = ndimage.label(grid.costs < wg.WALL)[0]
        assert np.array_equal(grid.regions(), labels)
        y, x = np.argwhere(labels == np.bincount(labels.ravel())[1:].argmax() + 1)[0]
        grid[x, y] = wg.WALL
