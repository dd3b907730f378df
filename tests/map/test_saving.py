"""`.waygrid` files and pickles. Those in stored/ must open in every later version."""

import gzip
import pickle
from pathlib import Path

import numpy as np
import pytest

import waygrid as wg

STORED = Path(__file__).parents[1] / "stored"


def altered(name, old, new):
    """A stored file, with some of its uncompressed bytes replaced."""
    return gzip.compress(gzip.decompress((STORED / name).read_bytes()).replace(old, new))


def test_a_version_1_file_opens_whole():
    grid = wg.load(STORED / "version-1.waygrid")
    assert grid.costs.tolist() == [[1, 0, wg.WALL], [0.1, 5, 1e300]]
    assert grid.moves == wg.Moves(8, "one", 1.5, "mean", "x")
    assert (grid.start, grid.goal) == ((0, 0), (1, 1))
    assert (grid.links, grid.blocks) == ({((0, 0), (2, 1)): 2.5}, {((1, 0), (1, 1))})
    assert grid.to_world((0, 0)) == (101, 199)


def test_early_pickles_open():
    grid, route = pickle.loads((STORED / "grid-and-route.pickle").read_bytes())
    assert (str(grid), grid.moves, grid.links) == ("S~\n#G", wg.Moves(8, "one"), {})
    assert route == grid.route(grid.start, grid.goal)
    assert route.waypoints == [(0, 0), (1, 1)]


def test_every_cut_and_every_changed_byte_is_noticed_or_harmless(write):
    whole = (STORED / "version-1.waygrid").read_bytes()
    state = pickle.dumps(wg.load(STORED / "version-1.waygrid"))
    for i in range(len(whole)):
        with pytest.raises(wg.WaygridError, match=r"cut\.waygrid: "):
            wg.load(write("cut.waygrid", whole[:i]))
        try:
            grid = wg.load(write("x.waygrid", whole[:i] + bytes([whole[i] ^ 4]) + whole[i + 1 :]))
        except wg.WaygridError:
            continue
        assert pickle.dumps(grid) == state


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"waygrid 1", b"waygrid 4", "format version 4.*upgrade"),
        (b"waygrid 1", b"something", "not a saved grid"),
        (b'"width":3', b'"width":2', "damaged"),
        (b'"width":3', b'"width":300000000', "damaged"),
        (b'"width":3', b'"width":3000000000', "too large"),
        (b'"links"', b'"lynx"', "damaged"),
        (b'"start":[0,0]', b'"start":[7,0]', "off the 3 x 2 map"),
    ],
)
def test_a_wrong_header(old, new, message, write):
    with pytest.raises(wg.WaygridError, match=message):
        wg.load(write("x.waygrid", altered("version-1.waygrid", old, new)))


def test_a_file_with_many_regular_links_is_not_taken_for_padding(tmp_path):
    grid = wg.Grid.from_costs(np.ones((1, 60_000)))
    for x in range(1, grid.width):
        grid.link((x, 0), (x - 1, 0), 1.2345678901234567e200, both_ways=False)
    grid.save(tmp_path / "a.waygrid")
    assert wg.load(tmp_path / "a.waygrid").links == grid.links


def test_a_saved_inflated_grid_remembers_the_real_walls(tmp_path):
    rows = ["#" * 9, "." * 9, "#" * 9, *["." * 9] * 5]
    wg.Grid.from_text("\n".join(rows)).inflated(1).save(tmp_path / "a.waygrid")
    grid = wg.load(tmp_path / "a.waygrid")
    assert not grid.route((4, 1), (4, 6), snap=6)
    assert grid.route((4, 3), (4, 6), snap=6)


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "x.WAYGRID"
    wg.load("yard").save(path)

    def full(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", full)
        with pytest.raises(wg.WaygridError, match="No space"):
            wg.load("meadow").save(path)
    for wrong, message in (("x.txt", "must end in"), ("no/x.waygrid", "cannot write")):
        with pytest.raises(wg.WaygridError, match=message):
            wg.load("meadow").save(tmp_path / wrong)
    assert list(tmp_path.iterdir()) == [path]
    assert np.array_equal(wg.load(path).costs, wg.load("yard").costs)


RULES = [4, 26, wg.Moves(18, "one", charge="mean"), wg.Moves.hex(), wg.Walk(8, 3, 2, 5)]


def house(moves):
    costs = np.arange(24.0).reshape(2, 3, 4)
    costs[0, 1, 1] = wg.WALL
    grid = wg.Grid3D.from_costs(costs, moves=moves, spacing=(2, 2, 0.5))
    grid.start, grid.goal = (0, 0, 0), (3, 2, 1)
    grid.link((0, 2, 0), (3, 0, 1), 2.5, both_ways=False)
    grid.block((2, 0, 1), (3, 0, 1))
    return grid


def all_of(grid):
    names = "moves", "spacing", "start", "goal", "links", "blocks"
    return type(grid), grid.costs.tolist(), *(getattr(grid, name) for name in names)


@pytest.mark.parametrize("moves", RULES)
def test_a_saved_volume_keeps_everything(tmp_path, moves):
    grid = house(moves)
    grid.save(path := tmp_path / "a.waygrid")
    assert all_of(wg.load(path)) == all_of(pickle.loads(pickle.dumps(grid))) == all_of(grid)
    assert all_of(wg.load(path, moves=wg.Walk())) == all_of(house(wg.Walk()))
    assert wg.load(path, spacing=3).spacing == (3, 3, 3)
    with pytest.raises(wg.WaygridError, match=r"must end in \.waygrid"):
        grid.save(tmp_path / "a.npy")


def test_a_map_is_saved_in_the_earliest_version_that_holds_it(tmp_path):
    for version, grid in enumerate(
        [wg.load("yard"), wg.Grid.from_elevation([[1, 2]], cell_size=9), house(6)], 1
    ):
        grid.save(path := tmp_path / "a.waygrid")
        assert gzip.decompress(path.read_bytes()).startswith(b"waygrid %d\n" % version)


def test_a_version_3_file_opens_whole():
    assert all_of(wg.load(STORED / "version-3.waygrid")) == all_of(house(wg.Walk(8, 3, 2, 5)))


@pytest.mark.parametrize("moves", [None, wg.Moves.hex(), wg.Moves(wrap="y")])
def test_saved_floors_remember_their_real_walls_under_any_rule(moves):
    """It is two floors of 9 x 8, inflated by 1. The upper one has walls along y = 0 and y = 2."""
    grid = wg.load(STORED / "version-3-inflated.waygrid", moves=moves)
    assert grid.route((4, 3, 1), (4, 6, 1), snap=1).snapped == {(4, 3, 1): (4, 4, 1)}
    assert not grid.route((4, 1, 1), (4, 6, 1), snap=1)
    assert grid.route((4, 0, 0), (4, 6, 0), snap=1)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"depth":2', b'"depth":3', "damaged"),
        (b'"depth":2', b'"depth":"2"', "depth must be"),
        (b'"depth":2', b'"depth":1e999', "damaged"),
        (b'"depth":2', b'"depth":300000000', "too large"),
        (b'"depth":2,', b"", "damaged"),
        (b'"spacing":[2.0,', b'"spacing":[', "spacing must be"),
        (b'"climb":2', b'"climb":-2', "climb must be"),
        (b'"start":[0,0,0]', b'"start":[0,0]', "three numbers"),
        (b'"links":[[0,2,0,', b'"links":[[0,2,0,0,', "three numbers"),
        (b'"question"', b'"unknown":"","question"', "only flat ones have"),
    ],
)
def test_a_wrong_header_of_a_volume(old, new, message, write):
    with pytest.raises(wg.WaygridError, match=message):
        wg.load(write("x.waygrid", altered("version-3.waygrid", old, new)))
