"""`Grid3D.inflated`, against the distance from the body to each wall's box."""

import copy
import pickle
import tracemalloc
from itertools import permutations, product

import numpy as np
import pytest

import waygrid as wg
from waygrid._map import clearance, derivation, draft
from waygrid._map.state import Recipe

FLIGHTS = [wg.Moves(6), wg.Moves(18), wg.Moves(26), wg.Moves(26, "always")]
FLAT_RULES = [
    wg.Moves(4),
    wg.Moves(8, wrap="x"),
    wg.Moves(8, wrap="xy"),
    wg.Moves(16),
    wg.Moves.hex("odd-r"),
    wg.Moves.hex("even-q", wrap="xy"),
    wg.Moves.staggered("even-r", 8),
    wg.Moves.custom([(1, 0), (0, 3), (-1, -2)], jump=True),
]
SPACINGS = [(1, 1, 1), (0.5, 0.5, 0.5), (1, 1, 0.4), (0.6, 1.3, 2), (2, 0.7, 1)]


def random_costs(chance, shape, walls):
    return np.where(chance.random(shape) < walls, wg.WALL, chance.choice([0.0, 1, 1, 3], shape))


def random_shape(chance, moves, most):
    """A map that wraps has an even size, as shoved lines need."""
    shape = chance.integers(1, most + 1, 3)
    return tuple(shape + shape % 2 if moves.wrap else shape)


def random_body(chance):
    margins = [{}, {"margin": 1.2}, {"margin": 0.9, "falloff": "exponential", "decay": 2}]
    body = {"radius": chance.choice([0, 0.5, 0.6, 0.8, 1.5, 2.1]), "margin_cost": 4}
    return body | {"edge": chance.choice(["wall", "open"])} | margins[chance.integers(3)]


def anywhere(chance, grid):
    return tuple(chance.integers((grid.width, grid.height, grid.depth)).tolist())


def room_at(points, costs, spacing, edge):
    """The distance from each point (x, y, z) to the nearest wall's box, or to a face of the map."""
    points, walls = np.asarray(points, float), np.argwhere(costs == wg.WALL)[:, ::-1]
    gaps = np.maximum(np.abs(points[:, None] - walls) - 0.5, 0) * spacing
    room = np.linalg.norm(gaps, axis=2).min(axis=1, initial=np.inf)
    to_faces = np.minimum(points + 0.5, costs.shape[::-1] - points - 0.5) * spacing
    return np.minimum(room, to_faces.min(axis=1)) if edge == "wall" else room


def costs_for_ball(costs, spacing, radius, margin_cost, edge, margin=0, falloff="linear", decay=0):
    centres = np.argwhere(np.ones(costs.shape))[:, ::-1]
    gap = room_at(centres, costs, spacing, edge).reshape(costs.shape) - radius
    if falloff == "exponential":
        costs = costs + margin_cost * np.exp(-decay * gap) * (gap <= margin + 1e-12)
    elif margin:
        costs = costs + margin_cost * np.maximum(1 - gap / margin, 0)
    return np.where(gap < -1e-12, wg.WALL, costs)


def assert_same(grid, other):
    np.testing.assert_allclose(grid.costs, other.costs, rtol=1e-9, atol=1e-12)
    assert (grid.links, grid.blocks, grid.moves) == (other.links, other.blocks, other.moves)
    assert grid.copy().__getstate__()["real_walls"] == other.copy().__getstate__()["real_walls"]


@pytest.mark.parametrize("seed", range(120))
def test_a_voxel_is_open_just_where_the_ball_fits(seed, monkeypatch):
    if seed % 2:  # so that the volume is worked out in many boxes
        monkeypatch.setattr(clearance, "_BOX_SIDE", 3)
        monkeypatch.setattr(clearance, "_REACHES_PER_BOX", 1)
    chance, moves, spacing = np.random.default_rng(seed), FLIGHTS[seed % 4], SPACINGS[seed % 5]
    costs, body = random_costs(chance, random_shape(chance, moves, 13), 0.01), random_body(chance)
    real = wg.Grid3D.from_costs(costs, moves=moves, spacing=spacing)
    units = [None, "world", "cells"][seed % 3]
    grid = real.inflated(**body, units=units)
    expected = costs_for_ball(costs, 1 if units == "cells" else spacing, **body)
    np.testing.assert_allclose(grid.costs, expected, atol=1e-12)
    assert (grid.moves, grid.spacing, grid.live) == (moves, spacing, False)
    assert (real.costs == costs).all()


@pytest.mark.parametrize("seed", range(20))
def test_the_ball_is_clear_all_along_each_step(seed):
    chance, spacing, edge = np.random.default_rng(seed), SPACINGS[seed % 5], ["wall", "open"]
    costs, radius = random_costs(chance, (9, 7, 8), 0.015), chance.choice([0.3, 0.7, 0.85, 1.1])
    real = wg.Grid3D.from_costs(costs, moves=[18, 26, 26][seed % 3], spacing=spacing)
    grid = real.inflated(radius, edge=edge[seed % 2])
    cells = np.argwhere(grid.costs.T < wg.WALL).tolist()
    steps = np.array([(a, b) for a in cells for b in grid.neighbors(a)])
    assert len(steps)
    for share in np.linspace(0, 1, 7):
        points = share * steps[:, 0] + (1 - share) * steps[:, 1]
        assert room_at(points, costs, spacing, edge[seed % 2]).min() >= radius - 1e-9


@pytest.mark.parametrize("seed", range(40))
def test_each_floor_is_inflated_as_a_flat_grid_is(seed):
    chance, moves = np.random.default_rng(seed), FLAT_RULES[seed % 8]
    dx, dy, dz = SPACINGS[seed % (3 if moves.layout else 5)]
    costs, body = random_costs(chance, random_shape(chance, moves, 14), 0.03), random_body(chance)
    grid = wg.Grid3D.from_costs(costs, moves=moves, spacing=(dx, dy, dz)).inflated(**body)
    size = dx if moves.layout else (dx, dy)
    if moves.kind == "staggered":  # whose cell_size is a diamond's diagonal
        size = dx * 2**0.5
    for z, floor in enumerate(costs):
        flat = wg.Grid.from_costs(floor, moves=moves, cell_size=size)
        assert_same(grid.floor(z), flat.inflated(**body, units="world"))


def edit(chance, grid, takes_blocks):
    a, b, cost = anywhere(chance, grid), anywhere(chance, grid), chance.choice([1, 2, wg.WALL])
    kind = chance.integers(9)
    if kind < 2:
        grid[a] = wg.WALL
    elif kind == 2:
        box = tuple(slice(at, at + chance.integers(1, 6), chance.integers(1, 3)) for at in a)
        grid[box] = random_costs(chance, grid[box].shape, 0.3)
    elif kind == 3:
        grid[chance.random(grid.costs.shape) < chance.choice([0.002, 0.1])] = cost
    elif kind == 4:
        grid[grid.costs == wg.WALL] = 1
    elif kind == 5 and a != b:
        grid.link_many([(a, b)], 2, both_ways=bool(chance.integers(2)))
    elif kind == 6:
        for pair in list(grid.links)[:1]:
            grid.unlink(*pair)
        for pair in sorted(grid.blocks)[:1]:
            grid.unblock(*pair)
    elif takes_blocks:
        for pair in [(a, near) for near in grid.neighbors(a)][-1:] + list(grid.links)[:1]:
            grid.block(*pair, both_ways=bool(chance.integers(2)))


@pytest.mark.parametrize("seed", range(72))
def test_live_grids_follow_every_edit(seed, monkeypatch):
    monkeypatch.setattr(draft, "_TILE", [4, 128][seed % 5 > 0])
    monkeypatch.setattr(derivation, "_FAR_APART", -4)
    chance, moves = np.random.default_rng(seed), [*FLIGHTS, *FLIGHTS, *FLAT_RULES][seed % 16]
    spacing = SPACINGS[seed % (3 if moves.layout else 5)]
    costs = random_costs(chance, random_shape(chance, moves, 20), 0.003)
    real = wg.Grid3D.from_costs(costs, moves=moves, spacing=spacing)
    takes_blocks = seed % 3 == 0
    bodies = [{"radius": 0.1, "margin": 0.1} if takes_blocks else random_body(chance) for _ in "12"]
    first = real.inflated(**bodies[0], live=True)
    second = first.inflated(**bodies[1], live=True)
    for _ in range(10):
        edit(chance, real, takes_blocks)
        fresh = real.inflated(**bodies[0])
        assert_same(first, fresh)
        assert_same(second, fresh.inflated(**bodies[1]))
        assert (second.links, second.blocks) == (real.links, real.blocks)
        ends = anywhere(chance, real), anywhere(chance, real)
        assert first.route(*ends, snap=2).cost == pytest.approx(fresh.route(*ends, snap=2).cost)
    if moves in FLIGHTS:
        body = {"margin_cost": 5, "edge": "wall"} | bodies[0]
        expected = costs_for_ball(real.costs, spacing, **body)
        np.testing.assert_allclose(first.costs, expected, atol=1e-12)


@pytest.mark.parametrize("seed", range(12))
def test_the_rule_of_a_square_unit_serves_each_floor(seed):
    chance, moves, size = np.random.default_rng(seed), FLAT_RULES[seed % 4], 1 + seed % 3
    real = wg.Grid3D.from_costs(random_costs(chance, (3, 14, 16), 0.01), moves=moves)
    live = real._derived(clearance.Square(moves, size), Recipe(real, "for_size", {}), True)
    for _ in range(25):
        edit(chance, real, True)
    assert live.links == real.links
    assert {(a, b) for a, b in real.blocks if a[2] != b[2]} <= live.blocks
    for z in range(3):
        assert_same(live.floor(z), real.floor(z).for_size(size))


@pytest.mark.parametrize("moves", [26, 8])
def test_an_edit_is_worked_out_only_near_itself_and_once(moves, monkeypatch):
    real = wg.Grid3D.from_costs(np.ones((70, 60, 50)), moves=moves)
    live, sizes, follow = real.inflated(1.2, live=True), [], derivation.follow

    def measured(source, target, rule, window):
        sizes.append(len(window.indices()))
        return follow(source, target, rule, window)

    monkeypatch.setattr(derivation, "follow", measured)
    real[10:13, 20:24, 5:65] = wg.WALL
    assert sizes == [3 * 4 * 60]
    mask = np.zeros(real.costs.shape, bool)
    mask[[2, 3, 66], [2, 2, 57], [2, 2, 44]] = True
    real[mask] = wg.WALL
    assert sizes[1:] == [2, 1]
    tracemalloc.start()
    real[30, 30, 30] = wg.WALL
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < real.costs.nbytes / 4
    assert_same(live, real.inflated(1.2))


def floor_within(costs, cell, steps, count):
    """The voxels that so many steps reach, each of which has a way by straight steps."""
    is_floor = set(map(tuple, np.argwhere(costs.T < wg.WALL).tolist()))
    reached, axes = {cell}, {6: 1, 18: 2, 26: 3}[count]
    near = [step for step in product((-1, 0, 1), repeat=3) if 0 < np.count_nonzero(step) <= axes]
    ways = [np.cumsum(way, axis=0) for step in near for way in permutations(np.diag(step))]
    for _ in range(steps):
        passed = (list(map(tuple, (at + way).tolist())) for at in list(reached) for way in ways)
        reached |= {way[-1] for way in passed if is_floor.issuperset(way)}
    return reached


@pytest.mark.parametrize("seed", range(36))
def test_snap_goes_to_the_nearest_voxel_that_real_space_leads_to(seed):
    chance, count = np.random.default_rng(seed), [6, 18, 26][seed % 3]
    costs = np.ones((7, 7, 7))
    np.moveaxis(costs, seed // 3 % 3, 0)[3] = np.where(chance.random((7, 7)) < 0.9, wg.WALL, 1)
    costs[chance.random(costs.shape) < 0.05] = wg.WALL
    grid = wg.Grid3D.from_costs(costs, moves=count).inflated(0.9, edge="open")
    tight = np.argwhere((grid.costs == wg.WALL).T & (costs < wg.WALL).T)
    for cell in map(tuple, chance.choice(tight, 4).tolist()):
        snap = int(chance.integers(1, 3))
        reached = floor_within(costs, cell, snap, count)
        squares = {at: np.sum(np.subtract(at, cell) ** 2) for at in reached if grid[at] == 1}
        nearest = {at for at in squares if squares[at] == min(squares.values())}
        assert set(grid.field_from(cell, snap=snap, max_cost=0).cells()) == nearest
        assert bool(grid.route(cell, cell, snap=snap)) == bool(nearest)


def saved(grid, folder):
    grid.save(folder / "a.waygrid")
    return wg.load(folder / "a.waygrid")


@pytest.mark.parametrize("moves", [6, 18, 26, 4, 8, wg.Moves.hex(), wg.Moves(8, wrap="y")])
@pytest.mark.parametrize("live", [False, True])
def test_no_copy_snaps_out_of_a_sealed_room(moves, live, tmp_path):
    costs = np.ones((9, 9, 14))
    costs[3:6, 3:6, 3:6], costs[4, 4, 4] = wg.WALL, 1
    real = wg.Grid3D.from_costs(costs, moves=moves, spacing=2)
    grid, goal = real.inflated(1.6, edge="open", live=live), (12, 4, 4)
    twins = [grid.copy(), copy.deepcopy(grid), pickle.loads(pickle.dumps(grid))]
    for twin in grid, *twins, saved(grid, tmp_path):
        assert_same(twin, grid)
        assert twin.route((4, 4, 4), goal, snap=10**9).status is wg.Status.START_BLOCKED
        assert twin.route((6, 4, 4), goal, snap=1).snapped == {(6, 4, 4): (7, 4, 4)}
    real[5, 4, 4] = 1
    assert bool(grid.route((4, 4, 4), goal, snap=3)) == live


def test_a_pickled_live_grid_follows_the_map_that_came_with_it():
    real = wg.Grid3D.from_costs(np.ones((7, 7, 7)), moves=26, spacing=(1, 1, 0.5))
    real, drone = pickle.loads(pickle.dumps((real, real.inflated(0.8, live=True))))
    real[3, 3, 3] = wg.WALL
    assert drone.live
    assert_same(drone, real.inflated(0.8))
    with pytest.raises(wg.WaygridError, match="takes no edits of its own"):
        drone[0, 0, 0] = 1


def test_stairs_are_kept_and_serve_where_the_walker_fits_at_both_ends():
    house = wg.Grid3D.from_costs(np.ones((2, 5, 9)), moves=8)
    house.link((4, 2, 0), (4, 2, 1), 3)
    robot = house.inflated(1.2, live=True)
    assert robot.route((1, 2, 0), (1, 2, 1)).cost == 9
    house[5, 2, 1] = wg.WALL
    assert robot[4, 2, 0] == 1
    assert robot.links == house.links
    assert not robot.route((1, 2, 0), (1, 2, 1))


@pytest.mark.parametrize("moves", [26, 8, wg.Moves.hex()])
@pytest.mark.parametrize("radius", [50, 1e300])
def test_a_radius_larger_than_the_map(moves, radius):
    real = wg.Grid3D.from_costs(np.ones((3, 4, 5)), moves=moves, spacing=1e-12)
    assert (real.inflated(radius).costs == wg.WALL).all()
    grid = real.inflated(radius, edge="open", live=True)
    assert (grid.costs == 1).all()
    real[0, 0, :] = wg.WALL
    assert (grid.costs == wg.WALL).all()


def test_a_large_volume_takes_little_more_memory_than_its_costs(monkeypatch):
    monkeypatch.setattr(clearance, "_BOX_SIDE", 24)
    real = wg.Grid3D.from_walls(np.zeros((80, 80, 80), bool))
    real.inflated(0)  # which loads the modules
    tracemalloc.start()
    real.inflated(1, margin=1)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2 * real.costs.nbytes


def test_a_ball_cannot_keep_clear_of_a_block():
    real = wg.Grid3D.from_costs(np.ones((3, 3, 3)), spacing=(4, 4, 1))
    drone = real.inflated(1, live=True)
    with pytest.raises(wg.WaygridError, match="a block has no shape"):
        real.block((1, 1, 1), (1, 1, 2))
    assert not real.blocks
    del drone
    real.block((1, 1, 1), (1, 1, 2))
    with pytest.raises(wg.WaygridError, match="a block has no shape"):
        real.inflated(1)


@pytest.mark.parametrize(
    ("moves", "arguments", "message"),
    [
        (wg.Walk(), {}, r"for flying and for floors, not for Walk\(4"),
        (6, {"radius": -1}, "radius .* -1"),
        (6, {"radius": (1, 1, 2)}, r"radius .* \(1, 1, 2\)"),
        (6, {"margin": np.nan}, "margin .* nan"),
        (4, {"units": "metres"}, "units must be 'cells' or 'world', not 'metres'"),
        (6, {"edge": "floor"}, "edge must be 'wall' or 'open', not 'floor'"),
        (6, {"live": "yes"}, "live .* 'yes'"),
    ],
)
def test_bad_arguments(moves, arguments, message):
    with pytest.raises(wg.WaygridError, match=message):
        wg.Grid3D.from_costs(np.ones((2, 2, 2)), moves=moves).inflated(**{"radius": 1} | arguments)
