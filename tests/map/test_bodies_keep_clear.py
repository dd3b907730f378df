"""On a grid from `inflated` or `for_size`, the body stays on the map and off the real walls."""

import json
import math
import pickle
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import waygrid as wg
from body_oracle import BodyOracle

METRES = wg.Placement((0.05, 0, 0, 0, -0.05, 0), "metres")
RULES = [wg.Moves(4), wg.Moves(8), wg.Moves(8, "one"), wg.Moves(8, "always"), wg.Moves(16)]


def saved(grid, folder):
    grid.save(folder / "a.waygrid")
    return wg.load(folder / "a.waygrid")


@pytest.mark.parametrize("seed", range(60))
def test_lines_keep_the_body_clear_of_the_real_walls(seed, tmp_path):
    chance = np.random.default_rng(seed)
    costs = chance.choice([1.0, 1, 1, 1 + seed % 2], (24, 30))
    costs[chance.random(costs.shape) < 0.02] = wg.WALL
    real, live = wg.Grid.from_costs(costs, moves=RULES[seed % 5]), bool(chance.integers(2))
    if seed % 3:
        body, shift = {"radius": chance.choice([0.4, 0.7, 1.3, 1.55, 2.2])}, 0
        grid = real.inflated(body["radius"], live=live)
    else:
        for x, y in chance.integers(22, size=(8, 2)).tolist():
            real.block((x, y), (x + 1, y) if x % 2 else (x, y + 1))
        body = {"size": int(chance.integers(1, 4))}
        grid, shift = real.for_size(body["size"], live=live), (body["size"] - 1) / 2
    if live:
        real[12, 8:11] = wg.WALL
    grid = [grid, grid.copy(), pickle.loads(pickle.dumps(grid)), saved(grid, tmp_path)][seed % 4]
    oracle = BodyOracle(real.costs, blocks=real.blocks, **body)
    for p, q, stop in chance.choice(np.argwhere(grid.costs.T < wg.WALL), (4, 3)).tolist():
        if line := grid.route_any_angle(p, q):
            assert oracle.is_safe(np.add(line.points, shift).tolist())
        if not (route := grid.route(p, q, via=[stop])):
            continue
        try:
            waypoints = grid.smooth(route)
        except wg.WaygridError as error:
            assert 'corners="always"' in str(error) and "inflated" in str(error)  # noqa: PT017, PT018
            continue
        assert oracle.is_safe(np.add(waypoints, shift).tolist())
        assert (waypoints[0], waypoints[-1]) == (tuple(p), tuple(q))
        assert tuple(stop) in waypoints
        if seed % 5 < 2:  # these routes cut no corner
            assert line
            assert set(waypoints) <= set(route.cells)
            length, steps = (sum(map(math.dist, way, way[1:])) for way in (waypoints, route.cells))
            assert seed % 2 or length <= steps + 1e-9


def test_smoothing_still_straightens_and_keeps_links_and_wrapped_edges():
    real = wg.Grid.from_costs(np.ones((20, 40)), moves=wg.Moves(8, wrap="x"))
    real[20, :] = wg.WALL
    robot = real.inflated(1.2, live=True)
    assert robot.smooth(robot.route((2, 2), (15, 9))) == [(2, 2), (15, 9)]
    assert ((0, 5), (39, 5)) in pairwise(robot.smooth(robot.route((15, 5), (25, 5))))
    real.link((17, 5), (23, 5), 1)
    assert robot.smooth(robot.route((15, 5), (25, 5))) == [(15, 5), (17, 5), (23, 5), (25, 5)]


def test_on_a_wrapped_map_no_line_reaches_over_half_way_round():
    """Its two ends would stand for the short way between them."""
    grid = wg.Grid.from_costs(np.ones((12, 20)), moves=wg.Moves(8, wrap="x"))
    grid[0, :] = wg.WALL
    for walker in grid, grid.inflated(0.8):
        waypoints = walker.smooth(walker.route((2, 2), (18, 9)))
        assert all(walker.line_of_sight(a, b) for a, b in pairwise(waypoints))


def test_a_wide_line_on_a_staggered_map_passes_a_wall_further_off_than_sight_does():
    real = wg.Grid.from_costs(np.ones((24, 12)), moves=wg.Moves.staggered("odd-r", 8))
    real[6, 12] = wg.WALL
    robot = real.inflated(0.3, edge="open")
    point = wg.Grid.from_costs(robot.costs, moves=robot.moves)
    counts = [
        [len(grid.smooth(grid.route((2, y), (10, 12)))) for y in range(4, 20)]
        for grid in (point, robot)
    ]
    assert counts[0].count(2) > counts[1].count(2) > 0


def test_a_body_is_not_counted_twice_or_squeezed_through_a_corner():
    unit = wg.Grid.from_text(".#\n#.", moves=wg.Moves(8, "always")).for_size(1)
    with pytest.raises(wg.WaygridError, match=r'corners="always".*for_size'):
        unit.smooth(unit.route((0, 0), (1, 1)))
    with pytest.raises(wg.WaygridError, match=r"inflated or for_size .* radius of 0\.3"):
        unit.route_any_angle((0, 0), (0, 0), radius=0.3)


@pytest.mark.parametrize("moves", [wg.Moves(8), wg.Moves.hex("odd-q"), wg.Moves.staggered()])
@pytest.mark.parametrize("live", [False, True])
def test_the_edge_is_a_wall(moves, live):
    chance, shape = np.random.default_rng(0), {"radius": 1.6, "margin": 2}
    grid = wg.Grid.from_costs(np.ones((40, 50)), moves=moves)
    robot = grid.inflated(**shape, live=live)
    for x, y in chance.integers((50, 40), size=(12 * live, 2)).tolist():
        grid[x, y] = wg.WALL
    walled = wg.Grid.from_costs(np.pad(grid.costs, 2, constant_values=wg.WALL), moves=moves)
    assert (robot.costs == walled.inflated(**shape, edge="open").costs[2:-2, 2:-2]).all()
    assert robot[25, 0] == robot[0, 20] == wg.WALL


def test_a_disc_does_not_overhang_the_edge_unless_it_is_open_or_wraps():
    costs = np.ones((10, 13))
    costs[2:, 6] = wg.WALL
    grid, ends = wg.Grid.from_costs(costs), ((2, 5), (10, 5))
    assert not grid.inflated(1.4).route(*ends)
    assert not grid.route_any_angle(*ends, radius=1.4)
    assert grid.inflated(1.4, edge="open").route(*ends)
    assert grid.inflated(1.4).route((0, 5), (3, 5), snap=1).snapped == {(0, 5): (1, 5)}
    round_the_back = wg.Grid.from_costs(costs, moves=wg.Moves(wrap="x")).inflated(1.4)
    assert (round_the_back.route(*ends).steps, round_the_back[0, 0]) == (5, wg.WALL)
    with pytest.raises(wg.WaygridError, match="edge must be 'wall' or 'open', not True"):
        grid.inflated(1, edge=True)


@pytest.mark.parametrize(
    "placement",
    [
        METRES,
        wg.Placement((30, 0, 0, 0, -30, 0), surface="plane"),
        wg.Placement((0.01, 0, 0, 0, -0.01, 50), "degrees", surface="ellipsoid"),
    ],
)
def test_a_map_in_metres_needs_units(placement):
    grid = wg.Grid.from_costs(np.ones((5, 5)), placement=placement)
    for sizes in {"radius": 0.8}, {"radius": 0, "margin": 0.8}:
        with pytest.raises(wg.WaygridError, match=r'0\.8 .*units="world".*units="cells"'):
            grid.inflated(**sizes)
    in_pixels = wg.Grid.from_costs(grid.costs, cell_size=16).inflated(0.8)
    assert (grid.inflated(0.8, units="cells").costs == in_pixels.costs).all()


def test_a_live_grid_that_was_pickled_with_no_edge_keeps_its_cells():
    path = Path(__file__).parents[1] / "stored" / "live-inflated-0.2.0.pickle"
    world, robot, cells = pickle.loads(path.read_bytes())
    assert (robot.costs == cells).all()
    assert robot[0, 0] < wg.WALL
    world[7, 1] = wg.WALL
    fresh = world.inflated(1.5, margin=1, units="cells", edge="open")
    assert (pickle.loads(pickle.dumps(robot)).costs == fresh.costs).all()


@pytest.fixture
def hall(write):
    return write("hall.txt", "\n".join(["." * 13] * 2 + ["......#......"] * 8))


def test_the_edge_on_the_command_line(waygrid, hall):
    question = "route", hall, "--from", "2,5", "--to", "10,5"
    assert waygrid(*question, "--radius", 1.4).exit_code == 1
    assert waygrid(*question, "--radius", 1.4, "--edge", "open").exit_code == 0
    assert "give --radius" in waygrid(*question, "--edge", "open").output
    result = waygrid("route", hall, "--from", "0,5", "--to", "3,5", "--radius", 1.4)
    assert "too near the map's edge" in result.output
    assert "Regions      2" in waygrid("info", hall, "--radius", 1.4).output
    assert "Regions      1" in waygrid("info", hall, "--radius", 1.4, "--edge", "open").output


@pytest.mark.parametrize("moves", [8, 16])
def test_smoothing_on_the_command_line(waygrid, hall, tmp_path, moves):
    question = "route", hall, "--from", "3,8", "--to", "9,7", "--moves", moves, "--radius", 0.5
    result = waygrid(*question, "--smooth", "--json", "--out", tmp_path / "line.csv")
    waypoints = json.loads(result.output)["smoothed"]
    assert BodyOracle(wg.load(hall).costs, radius=0.5).is_safe(waypoints)
    assert np.loadtxt(tmp_path / "line.csv", delimiter=",", skiprows=1)[:, :2].tolist() == waypoints


def test_snap_and_margin_on_the_command_line(waygrid, hall):
    question = "any-angle", hall, "--from", "5.2,8", "--to", "10,8", "--radius", 0.5
    assert waygrid(*question).exit_code == 1
    assert "Moved (5.2, 8) to (5, 8)." in waygrid(*question, "--snap", 0.3).output
    result = json.loads(waygrid(*question, "--snap", 0.3, "--margin", 0.4, "--json").output)
    assert np.allclose(result["snapped"], [[(5.2, 8), (5, 8)]])
    assert min(y for _, y in result["points"]) == pytest.approx(0.6, abs=0.1)
