"""Live grids and tile maps: after any edit, each is what deriving it anew would give."""

import copy
import enum
import pickle
import threading
import tracemalloc
import weakref

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import waygrid as wg
from oracle import Oracle
from strategies import any_moves, check, scenes
from waygrid import _grid_access
from waygrid._map import derivation, draft

SHAPES = st.tuples(st.integers(1, 30), st.integers(1, 30))
SQUARE = st.builds(lambda n: ("for_size", {"n": n}), st.integers(1, 4))
DISC = st.builds(
    lambda radius, margin: ("inflated", {"radius": radius} | margin),
    st.sampled_from([0, 0.5, 0.8, 1.5, 2.2]),
    st.sampled_from([{}, {"margin": 1.5}, {"margin": 2, "falloff": "exponential"}]),
)


def assert_same(live, fresh):
    np.testing.assert_allclose(live.costs, fresh.costs, rtol=1e-12)
    assert live.links == fresh.links
    if np.isfinite(fresh.costs).any():
        assert live.blocks == fresh.blocks
    assert live.copy().__getstate__()["real_walls"] == fresh.__getstate__()["real_walls"]


def edit_an_area(scene):
    chance = scene.chance
    (x, y), cost = scene.anywhere(), chance.choice([1, 3, wg.WALL])
    if chance.random() < 0.5:
        scene.grid[x : x + 4 : 2, y : y + 3] = scene.costs[y : y + 3, x : x + 4 : 2] = cost
    else:
        mask = chance.random(scene.costs.shape) < 0.01
        scene.grid[mask] = scene.costs[mask] = cost


@settings(max_examples=100)
@given(scenes(shapes=SHAPES), st.lists(SQUARE | DISC, min_size=1, max_size=3))
def test_a_chain_of_live_grids_follows_every_edit(scene, chain):
    if scene.rule.layout:
        chain = [step for step in chain if step[0] == "inflated"]
    has_disc = any(name == "inflated" for name, _ in chain)
    for a, b in scene.blocks if has_disc else ():
        scene.grid.unblock(a, b)

    def derive(**live):
        grids = [scene.grid]
        for name, arguments in chain:
            grids.append(getattr(grids[-1], name)(**arguments, **live))
        return grids[1:]

    lives = derive(live=True)
    for _ in range(12):
        try:
            edit_an_area(scene) if scene.chance.random() < 0.2 else scene.edit()
        except wg.WaygridError as error:
            if "no shape" not in str(error):
                raise
            assert has_disc
        for live, fresh in zip(lives, derive(), strict=True):
            assert_same(live, fresh)
        for live in lives[-1:]:  # a search also builds the tables that the next edit must mend
            start, goal = scene.pick(), scene.pick()
            passages = {"links": live.links, "blocks": live.blocks}
            check(
                live.route(start, goal), live[:, :], scene.rule, start, [goal], "auto", **passages
            )
    for live, fresh in zip(lives, derive(), strict=True):
        start, goal = scene.pick(), scene.pick()
        assert live.route(start, goal, snap=3).cost == pytest.approx(
            fresh.route(start, goal, snap=3).cost
        )


@settings(max_examples=60)
@given(scenes(shapes=SHAPES, rules=any_moves.filter(lambda rule: not rule.layout)), SQUARE)
def test_a_square_unit_follows_many_thin_walls(scene, square):
    live = scene.grid.for_size(**square[1], live=True)
    for _ in range(60):
        scene.edit_passage() if scene.chance.random() < 0.7 else scene.edit()
    assert_same(live, scene.grid.for_size(**square[1]))


def test_cells_that_narrow_towards_the_pole():
    placement = wg.Placement((1, 0, 0, 0, -1, 80), surface="ellipsoid")
    grid = wg.Grid.from_costs(np.ones((40, 90)), placement=placement)
    shape = {"radius": 150e3, "margin": 100e3, "units": "world"}
    live, chance = grid.inflated(**shape, live=True), np.random.default_rng(0)
    for x, y in chance.integers((90, 40), size=(25, 2)):
        grid[x, y] = wg.WALL
        assert_same(live, grid.inflated(**shape))


@settings(max_examples=100)
@given(scenes())
def test_a_tile_map_s_grids_against_the_oracle(scene):
    chance, names = scene.chance, ["grass", "mud", "rock", "ice"]
    ids = chance.choice(names[:3], scene.costs.shape)
    tiles = scene.grid = wg.TileMap(ids, moves=scene.rule)
    scene.links, scene.blocks = {}, set()
    tables = {"grass": 1, "mud": 5, "ice": 0}, {"rock": 2, "mud": 0.5}
    grids = [tiles.grid(table, wg.WALL) for table in tables]
    for _ in range(6):
        (x, y), tile = scene.anywhere(), chance.choice(names)
        tiles[x, y] = ids[y, x] = tile
        tiles[x:, y] = ids[y, x:] = chance.permutation(ids[y, x:])
        scene.edit_passage()
        assert (tiles.ids == ids).all()
        for table, grid in zip(tables, grids, strict=True):
            scene.costs = np.array([[table.get(tile, wg.WALL) for tile in row] for row in ids])
            start, goal = scene.pick(), scene.pick()
            scene.check(grid.route(start, goal), start, [goal])


class Ground(enum.Enum):
    GRASS = "g"
    WATER = "w"


class Level(enum.IntEnum):
    LOW = 0
    HIGH = 1


@pytest.mark.parametrize(
    ("a", "b"), [(Ground.GRASS, Ground.WATER), (Level.LOW, Level.HIGH), (1, "1"), ("sand", "sea")]
)
def test_ids_come_back_as_they_were_given(a, b):
    tiles = wg.TileMap([[a, b], [a, a]])
    grid = tiles.grid({a: 1, b: 9})
    assert [(tile, type(tile)) for tile in tiles[:, 0]] == [(a, type(a)), (b, type(b))]
    tiles[tiles.ids == np.array(a, object)] = b
    assert tiles[0, 1] == b
    assert (grid.costs == 9).all()
    assert wg.Grid.from_tiles([[a, b]], {a: 1, b: 9}).costs.tolist() == [[1, 9]]


def test_text_has_an_id_for_each_character():
    for text in ("\n    .#\n    ~.\n    ", [".#", "~."], ".#\r\n~.\r\n"):
        assert wg.TileMap(text).ids.tolist() == [[".", "#"], ["~", "."]]


def test_an_id_with_no_cost_is_refused_and_changes_nothing():
    tiles = wg.TileMap([[0, 0, 1]])
    with pytest.raises(wg.WaygridError, match=r"tile id 1 at cell \(2, 0\)"):
        tiles.grid({0: 1})
    lenient, strict = tiles.grid({0: 1}, default=3), tiles.grid({0: 1, 1: 2})
    with pytest.raises(wg.WaygridError, match="'lava' is not in the cost table"):
        tiles[:2, 0] = [1, "lava"]
    assert (tiles.ids.tolist(), lenient.costs.tolist()) == ([[0, 0, 1]], [[1, 1, 3]])
    del strict
    tiles[0, 0] = "lava"
    assert lenient[0, 0] == 3


@pytest.mark.parametrize("ids", [[], [1, 2], [[1], [1, 2]], [[{}]], ["ab", "c"], 5, [[(1, 2)]]])
def test_bad_ids(ids):
    with pytest.raises(wg.WaygridError, match="tile ids must be"):
        wg.TileMap(ids)


def test_a_walker_s_moves_fit_the_cells():
    assert wg.TileMap(["ab"], moves=wg.Moves(wrap="x")).grid({}, 1, 8).moves == wg.Moves(
        8, wrap="x"
    )
    with pytest.raises(wg.WaygridError, match="do not fit this map's hex cells"):
        wg.TileMap(["ab"], moves=wg.Moves.hex("odd-r")).grid({}, 1, 8)


def test_a_live_grid_refuses_edits_and_its_copy_takes_them():
    grid = wg.Grid.from_text("....\n....")
    live = grid.for_size(2, live=True)
    ends = (0, 0), (1, 0)
    for edit in (
        lambda: live.__setitem__((0, 0), 2),
        lambda: live.__setitem__(live.costs > 0, 2),
        lambda: live.link(*ends, 1),
        lambda: live.unlink(*ends),
        lambda: live.block(*ends),
        lambda: live.unblock(*ends),
        lambda: live.update(grid),
    ):
        with pytest.raises(wg.WaygridError, match="no edits of its own"):
            edit()
    twin, before = live.copy(), grid.for_size(2)
    grid[1, 1] = wg.WALL
    assert (live.live, twin.live, grid.live) == (True, False, False)
    assert_same(twin, before)
    twin[0, 0] = 2


def test_a_block_is_refused_while_a_round_walker_follows():
    tiles = wg.TileMap(["...."])
    robot = tiles.grid({".": 1}).inflated(1, edge="open", live=True)
    with pytest.raises(wg.WaygridError, match="no shape"):
        tiles.block((0, 0), (1, 0))
    assert tiles.blocks == robot.blocks == set()


def test_snap_respects_a_wall_that_was_built_later():
    grid = wg.Grid.from_text("#.......")
    live = grid.inflated(1, edge="open", live=True)
    assert live.route((1, 0), (7, 0), snap=4)
    grid[2, 0] = wg.WALL
    assert live.route((1, 0), (7, 0), snap=4).status is wg.Status.START_BLOCKED
    assert _grid_access.is_floor(live, (3, 0))


def test_a_navigator_sees_an_edit_of_the_tiles():
    tiles = wg.TileMap(np.zeros((9, 20), int))
    giant = tiles.grid({0: 1, 1: wg.WALL}).for_size(2, live=True)

    class Game:
        position = (0, 0)

        def observe(self):
            return wg.Snapshot(giant, self.position)

        def step(self, cell):
            self.position = cell
            tiles[10, :7] = 1

    journey = wg.navigate(Game(), (18, 0))
    assert journey
    assert Oracle(giant.costs, giant.moves).cost_of(journey.cells) == 18 + 2 * 7


def test_a_live_grid_follows_what_a_walker_discovers():
    grid = wg.Grid.from_text("S.......\n....#...\n.......G")
    grid.block((5, 0), (6, 0))
    world, navigator = wg.SimulatedWorld(grid, sight=2), wg.Navigator(grid.goal)
    world.step(navigator.next_step(world.observe()))
    live = navigator.known.for_size(2, live=True)
    while world.position != grid.goal:
        world.step(navigator.next_step(world.observe()))
    assert live[3, 0] == wg.WALL
    assert_same(live, navigator.known.for_size(2))


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))])
def test_a_pickled_game_stays_live(clone):
    tiles = wg.TileMap([[Ground.GRASS] * 9] * 9, cell_size=16)
    walker = tiles.grid({Ground.GRASS: 1}, wg.WALL, 8)
    giant = walker.for_size(2, live=True).inflated(1, margin=1, edge="open", live=True)
    giant.start = (1, 1)
    new_giant, new_tiles = clone((giant, tiles))
    new_tiles[3, 3] = Ground.WATER
    assert (giant[3, 3], new_giant.start, new_giant.moves.count) == (1, (1, 1), 8)
    tiles[3, 3] = Ground.WATER
    assert_same(new_giant, giant.copy())


def test_a_live_grid_is_saved_as_it_is_now(tmp_path):
    grid = wg.Grid.from_text("......")
    live = grid.inflated(1, live=True)
    grid[2, 0] = wg.WALL
    live.save(tmp_path / "robot.waygrid")
    assert_same(live, wg.load(tmp_path / "robot.waygrid"))


def test_a_source_does_not_keep_its_live_grids_alive():
    grid = wg.Grid.from_text("....")
    live = weakref.ref(grid.inflated(1, live=True))
    assert live() is None
    grid.block((0, 0), (1, 0))


def test_an_edit_takes_no_memory_that_grows_with_the_map():
    tiles = wg.TileMap(np.zeros((1000, 1000), int), moves=wg.Moves(8, wrap="xy"))
    walker = tiles.grid({0: 1, 1: wg.WALL})
    last = walker.for_size(3, live=True).inflated(2, margin=2, live=True)
    terrain = id(last._editor.terrain)
    tiles[5, 5] = 1
    tracemalloc.start()
    tiles[0, 999] = 1
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert last[999, 0] == wg.WALL
    assert peak < 200_000
    assert id(last._editor.terrain) == terrain


def test_threads_edit_search_and_derive_at_once():
    tiles = wg.TileMap(np.zeros((40, 40), int))
    walker = tiles.grid({0: 1, 1: wg.WALL})
    lives = [walker.for_size(2, live=True)]

    def work(seed):
        for n, (x, y) in enumerate(np.random.default_rng(seed).integers(40, size=(150, 2))):
            tiles[x, y] = int(n % 3 == 0)
            lives[0].route((0, 0), (38, 38), snap=2)
            if n % 50 == 0:
                lives.append(walker.for_size(2, live=True))

    threads = [threading.Thread(target=work, args=(seed,)) for seed in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(lives) == 13
    for live in lives:
        assert_same(live, wg.Grid.from_walls(tiles.ids == 1).for_size(2))


@pytest.mark.parametrize("wrap", ["", "xy"])
def test_changes_that_are_far_apart_are_passed_on_singly(wrap, monkeypatch):
    grid = wg.Grid.from_costs(np.ones((400, 500)), moves=wg.Moves(wrap=wrap))
    live, areas = grid.for_size(2, live=True).inflated(2, margin=2, live=True), []
    follow = derivation.follow

    def measured(source, target, rule, window):
        areas.append(len(window.indices()))
        return follow(source, target, rule, window)

    monkeypatch.setattr(derivation, "follow", measured)
    mask = np.zeros((400, 500), bool)
    mask[[0, 3, 399, 200, 200, 0], [0, 2, 499, 1, 300, 498]] = True
    grid[mask] = wg.WALL
    assert_same(live, grid.for_size(2).inflated(2, margin=2))
    grid.update(wg.Grid.from_walls(mask[::-1]))
    assert_same(live, grid.for_size(2).inflated(2, margin=2))
    assert 0 < max(areas) < 100


@pytest.mark.parametrize("wrap", ["", "xy"])
def test_edits_where_the_tiles_of_a_draft_meet(wrap, monkeypatch):
    monkeypatch.setattr(draft, "_TILE", 4)
    grid = wg.Grid.from_costs(np.ones((11, 170)), moves=wg.Moves(8, wrap=wrap))
    live, chance = grid.for_size(2, live=True).for_size(3, live=True), np.random.default_rng(3)
    for x, y in chance.integers((169, 11), size=(40, 2)):
        grid.block((x, y), (x + 1, y))
        grid.link((x, y), (169, 5), 2)
        grid[x % 84 :: 84, y] = chance.choice([1, 3, wg.WALL])
        assert_same(live, grid.for_size(2).for_size(3))
