"""Pickles of every public type, made by waygrid 0.1.0. They must load and work in every later
version, so each test uses what it loads. Never change those files; add another folder."""

import math
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import waygrid as wg

STORED = Path(__file__).parents[1] / "stored" / "pickles-0.1.0"

MOVES = wg.Moves(8, corners="one", diagonal=1.5, charge="mean")
HEX = wg.Moves.hex("even-r", wrap="x")
KNIGHT = wg.Moves.custom({(1, 2): 1, (2, 1): 1, (2, -1): 1, (1, -2): 1}, jump=True)


@pytest.fixture
def grid():
    """The grid behind most of the pickles."""
    grid = wg.Grid.from_text("S....#..\n.##..#..\n.~~..#..\n*....#.G", moves=MOVES)
    grid.link((4, 0), (6, 0), 2.5)
    grid.link((4, 3), (6, 3), 9, both_ways=False)
    grid.block((0, 0), (1, 0))
    grid.block((6, 1), (6, 2), both_ways=False)
    return grid


def walk(navigator, grid, here):
    cells = [here]
    while step := navigator.next_step(wg.Snapshot(grid, cells[-1])):
        cells.append(step)
    assert navigator.status is wg.JourneyStatus.ARRIVED
    return cells


def test_grids(load, grid):
    grids = load("grids")
    old = grids["passages"]
    assert (str(old), old.moves) == (str(grid), MOVES)
    assert (old.links, old.blocks) == (grid.links, grid.blocks)
    assert old.route(old.start, old.goal).cost == 14
    old[5, 3] = 1
    assert old.route(old.start, old.goal).cost == 9
    assert grids["placed"].route((0, 0), (2, 2)).cost == 40
    assert grids["placed"].to_cell((525, 875)) == (2, 2)
    assert grids["globe"].route((0, 0), (0, 1)).cost == pytest.approx(111_400, rel=1e-3)
    assert grids["hex"].route((0, 0), (3, 3)).cost == 3
    assert grids["knight"].route((0, 0), (4, 0)).cells == [(0, 0), (2, 1), (4, 0)]
    assert grids["prepared"].route((4, 4), (6, 4)).cost == 8
    assert grids["inflated"].route((0, 0), (1, 1), snap=1).snapped == {(1, 1): (0, 1)}
    assert np.array_equal(grids["wide"].costs, grid.for_size(2).costs)


def test_moves(load):
    others = [wg.Moves.staggered("odd-q", 8), wg.Moves.custom([(1, 0), (0, 1)], wrap="xy")]
    expected = [wg.Moves(), MOVES, HEX, KNIGHT, *others]
    assert load("moves") == expected
    for old, new in zip(load("moves"), expected, strict=True):
        grids = [wg.Grid.from_costs(np.ones((4, 4)), moves=moves) for moves in (old, new)]
        assert grids[0].neighbors((1, 1)) == grids[1].neighbors((1, 1))
        assert (hash(old), repr(old)) == (hash(new), repr(new))


def test_placements(load):
    plane, globe, hexes, mercator = load("placements")
    assert (plane.units, plane.crs) == ("metres", 'LOCAL_CS["site"]')
    assert plane.to_world([(1, 2)]).tolist() == [[515, 875]]
    assert hexes == wg.Placement((32, 0, 0, 0, 24, 0), "pixels", stagger="odd-r", tip=2 / 3)
    assert hexes.to_cell((32, 36)) == (0, 1)
    for placement, metres in (plane, 10), (globe, 56_640), (mercator, 52.76):
        placed = wg.Grid.from_costs([[1, 1]], placement=placement)
        assert placed.route((0, 0), (1, 0)).cost == pytest.approx(metres, rel=5e-3)


def test_routes(load, grid, tmp_path):
    routes = load("routes")
    plain, options = routes["plain"], routes["options"]
    assert (bool(plain), plain.steps, plain.cost, grid.cost_of(plain.cells)) == (True, 12, 14, 14)
    assert (plain.running_costs[-1], plain.waypoints[:2]) == (14, [(0, 0), (0, 3)])
    assert plain.expanded > 0
    assert plain.algorithm == "astar"
    assert len({plain, load("routes")["plain"], options}) == 2
    assert (options.cost, options.snapped) == (14.5, {(1, 1): (0, 1)})
    assert (3, 3) in grid.smooth(options)  # the stop is remembered
    assert (routes["partial"].status, routes["partial"].cells[-1]) == (wg.Status.PARTIAL, (4, 2))
    assert (routes["limit"].status, routes["limit"].cost) == (wg.Status.LIMIT, math.inf)
    assert (routes["blocked"].status, routes["blocked"].cells) == (wg.Status.START_BLOCKED, [])
    assert routes["placed"].points[-1] == (525, 875)
    assert routes["hex"].array.tolist() == [[0, 0], [0, 1], [3, 2], [3, 3]]
    wg.export(routes["placed"], tmp_path / "route.csv")
    assert "525" in (tmp_path / "route.csv").read_text()


def test_fields(load, grid):
    fields = load("fields")
    for old, new in [
        (fields["outward"], grid.field_from({(0, 0): 0, (7, 3): 1.5}, avoid=[(3, 2)])),
        (fields["inward"], grid.field_to([(7, 3), (5, 0)])),
    ]:
        assert (old.sources, set(old.cells())) == (new.sources, set(new.cells()))
        assert np.array_equal(old.costs, new.costs)
        assert np.array_equal(old.nearest >= 0, new.nearest >= 0)
        assert grid.cost_of(old.route((0, 3)).cells) == new.route((0, 3)).cost
        assert old.next((0, 3)) == tuple(old.directions[3, 0] + (0, 3))
    small = fields["small"]
    assert (len(small.cells()), small[41, 41], (0, 0) in small) == (13, 2, False)
    assert small.route((0, 0)).status is wg.Status.LIMIT
    assert fields["placed"].route((0, 0)).points[0] == (505, 895)
    assert fields["inward"].blocked == [(5, 0)]
    assert fields["walled"].route((0, 0)).status is wg.Status.START_BLOCKED


def test_steps(load):
    steps = load("steps")
    assert (len(steps), steps[0].cell, steps[-1].cell, steps[-1].cost) == (16, (2, 1), (3, 4), 7)
    assert steps[0].added == steps[0].frontier == {(2, 0): 1, (1, 1): 1}
    assert steps[0].skipped == {(2, 2): "wall", (3, 1): "wall"}
    assert set(steps[0].estimates) == {(2, 1), (2, 0), (1, 1)}
    assert steps[-1].cell in steps[-2].frontier


def test_statuses_and_errors(load):
    for status in load("statuses"):
        assert status in (*wg.Status, *wg.JourneyStatus)
    assert len(set(load("statuses"))) == 16
    with pytest.raises(wg.WaygridError, match="off the 8 x 4 map"):
        raise load("error")


def test_snapshots(load, grid):
    whole, fog = load("snapshots").values()
    assert (whole.position, whole.visible, whole.grid.links) == ((0, 0), None, grid.links)
    assert np.argwhere(fog.visible).tolist() == [[0, 0], [0, 1], [1, 0]]
    assert isinstance(fog.version, int)
    for snapshot in whole, fog:
        assert wg.Navigator((0, 3)).next_step(snapshot) == (0, 1)


def test_a_simulated_world(load):
    world = load("world")
    assert (world.ticks, len(world.movers), world.doors) == (5, 3, [(0, 5)])
    assert not world.observe().visible.all()
    assert wg.navigate(world, (9, 9), wait=50)


def test_navigators(load, grid):
    navigators = load("navigators")
    new = navigators["new"]
    cells = walk(new, grid, (0, 0))
    assert ((3, 3) in cells, (3, 2) in cells, cells[-1]) == (True, False, (7, 3))
    assert new.route.algorithm == "dijkstra"

    redirected = navigators["redirected"]
    assert (redirected.goal, redirected.route.cost) == ((6, 0), 14)
    assert (walk(redirected, redirected.known, (0, 0))[-1], redirected.replans) == ((6, 0), 1)

    x, y = walk(navigators["scouting"], grid, (0, 0))[-1]  # its goal is `operator.gt`
    assert x > y


def test_a_navigator_in_fog_goes_on_with_its_world(load):
    navigator, world = load("navigators")["in_fog"]
    assert navigator.cost > 0
    assert 0 < navigator.seen.sum() < navigator.seen.size
    cells = []
    for _ in range(200):
        if step := navigator.next_step(world.observe()):
            world.step(step)
            cells.append(step)
    assert (navigator.status, cells[-1]) == (wg.JourneyStatus.ARRIVED, (9, 8))
    assert (0, 0) in cells  # the stop that it had yet to make
    assert (0, 1) not in cells


def test_a_journey(load, grid):
    journey = load("journey")
    assert (bool(journey), journey.steps, journey.replans, journey.ticks) == (True, 12, 0, 13)
    assert grid.cost_of(journey.cells) == journey.cost == 14


@pytest.mark.parametrize(("name", "frames"), [("empty", 4), ("shot", 8)])
def test_films_go_on_recording(load, name, frames, tmp_path):
    film = load("films")[name]
    wg.navigate(wg.SimulatedWorld(wg.Grid.from_text("S..\n#.G")), (2, 1), on_tick=film)
    wg.export(film, tmp_path / "film.gif")
    with Image.open(tmp_path / "film.gif") as image:
        assert (image.n_frames, image.info["duration"]) == (frames, 200)
