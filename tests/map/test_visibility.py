"""The field of view, against a ray to each cell in exact arithmetic."""

import math
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

import waygrid as wg
from strategies import LAYOUTS, scenes


def ray_is_clear(walls, eye, cell, through_gaps):
    """In each row on the way the ray is in one cell, or on the border of two. It gets through if
    it can lean to one side, the same all the way, and find open cells there. Unless it may
    go through gaps, it must not come to the next of them between two walls."""
    (x, y), (dx, dy) = eye, np.subtract(cell, eye).tolist()
    if abs(dx) > abs(dy):
        return ray_is_clear(walls.T, eye[::-1], cell[::-1], through_gaps)
    depths = range(abs(dy) + 1) if dy else []
    rows = [(y + depth * dy // abs(dy), x + Fraction(depth * dx, abs(dy))) for depth in depths]
    for lean in Fraction(1, 1000), Fraction(-1, 1000):
        cells = [(row, round(at + lean)) for row, at in rows]
        gaps = (
            a[1] != b[1] and walls[a[0], b[1]] and walls[b[0], a[1]] for a, b in pairwise(cells)
        )
        if not any(walls[each] for each in cells[1:-1]) and (through_gaps or not any(gaps)):
            return True
    return False


@pytest.mark.parametrize("seed", range(32))
def test_an_open_cell_is_seen_if_the_ray_to_it_is_clear(seed):
    chance = np.random.default_rng(seed)
    walls = chance.random((17, 21)) < chance.choice([0.03, 0.1, 0.3])
    rule = [wg.Moves(8, "always"), wg.Moves(8), wg.Moves(8, "one"), wg.Moves(4, "always")][seed % 4]
    grid, radius = wg.Grid.from_walls(walls, moves=rule), [None, 5, 7.5][seed % 3]
    for _ in range(2):
        eye = tuple(chance.integers((21, 17)).tolist())
        seen = grid.visible_from(eye, radius)
        for y, x in np.ndindex(walls.shape):
            is_near = math.dist(eye, (x, y)) <= (radius or 99)
            expected = is_near and ray_is_clear(walls, eye, (x, y), through_gaps=seed % 4 == 0)
            assert seen[y, x] == expected or (walls[y, x] and seen[y, x])
        x, y = chance.integers((21, 17))
        walls[y, x], grid[x, y] = True, wg.WALL


def test_all_the_walls_of_a_room_are_seen_and_nothing_beyond():
    walls = np.zeros((12, 30), bool)
    walls[2:9, 3:27], walls[3:8, 4:26] = True, False
    room = np.zeros_like(walls)
    room[2:9, 3:27] = True
    for y, x in np.ndindex(5, 22):
        assert np.array_equal(wg.Grid.from_walls(walls).visible_from((x + 4, y + 3)), room)


@settings(max_examples=200)
@given(scenes([[1]]), st.sampled_from([None, 1, 2, 3.5]))
def test_sight_is_symmetric_under_every_rule(scene, radius):
    cells = [(x, y) for y, x in np.argwhere(scene.costs < wg.WALL).tolist()]
    is_open = scene.costs < wg.WALL
    sees = np.array([scene.grid.visible_from(cell, radius)[is_open] for cell in cells])
    assert np.array_equal(sees, sees.T)
    assert not cells or sees.diagonal().all()


@pytest.mark.parametrize("moves", [4, 8, 16, wg.Moves(8, "one"), wg.Moves(8, "always")])
def test_a_diamond_of_walls_is_sealed_unless_steps_pass_between_them(moves):
    y, x = np.indices((13, 13))
    ring = abs(x - 6) + abs(y - 6)
    grid = wg.Grid.from_walls(ring == 4, moves=moves)
    assert grid.visible_from((5, 6))[ring <= 4].all()
    assert grid.visible_from((5, 6))[ring > 4].any() == (grid.moves.corners == "always")


SEALING = [wg.Moves(4), wg.Moves(8), wg.Moves(8, "one"), wg.Moves(16)]
SEALING += [wg.Moves.hex(layout) for layout in LAYOUTS]
SEALING += [wg.Moves.staggered(layout, count) for layout in LAYOUTS for count in (4, 8)]


@pytest.mark.parametrize("rule", SEALING, ids=range(len(SEALING)))
def test_nothing_is_seen_or_sensed_beyond_walls_and_thin_walls_that_seal_a_place(rule):
    chance = np.random.default_rng(SEALING.index(rule))
    for wrap in ("", "", "x", "xy"):
        moves = replace(rule, wrap=wrap)
        walls = chance.random((12, 14)) < chance.choice([0.15, 0.3, 0.45])
        grid = wg.Grid.from_walls(walls, moves=moves)
        cells = [(x, y) for y, x in np.argwhere(~walls).tolist()]
        across_sides = wg.Moves(wrap=wrap) if rule.count == 16 else moves
        if across_sides.count == 8:
            across_sides = replace(moves, count=4)
        sides = wg.Grid.from_walls(walls, moves=across_sides)
        for a in chance.permutation(cells)[: chance.choice([0, 20, 60])].tolist():
            for b in sides.neighbors(a)[-1:]:
                grid.block(a, b)
                sides.block(a, b)
        regions = sides.regions()[~walls]
        together = regions[:, np.newaxis] == regions
        sees = np.array([grid.visible_from(cell)[~walls] for cell in cells])
        assert np.array_equal(sees, sees.T)
        assert not (sees & ~together).any()
        for number in range(0, len(cells), 5):
            sensed = wg.SimulatedWorld(grid, cells[number], sight=0).observe().visible
            assert not (sensed[~walls] & ~together[number]).any()
            assert all(sensed[y, x] for x, y in grid.neighbors(cells[number]))


@pytest.mark.parametrize("layout", [None, *LAYOUTS])
def test_a_thin_wall_hides_what_is_behind_it(layout):
    chance = np.random.default_rng(1)
    grid = wg.Grid.from_costs(np.ones((13, 13)), moves=wg.Moves.hex(layout) if layout else 4)
    pitch = (1, 1) if not layout else (1, 0.75**0.5)[:: 1 if layout.endswith("r") else -1]
    plan = wg.Placement((pitch[0], 0, 0, 0, pitch[1], 0), stagger=layout)
    sides = []
    for a in chance.integers(1, 12, (12, 2)).tolist():
        b = chance.choice(grid.neighbors(a)).tolist()
        grid.block(a, b)
        p, q = plan.to_world([a, b])
        half = np.array([p[1] - q[1], q[0] - p[0]]) * (12**-0.5 if layout else 0.5)
        sides.append([(p + q) / 2 - half, (p + q) / 2 + half])
    grid.block((6, 6), grid.neighbors((6, 6))[0], both_ways=False)
    inner = [(x, y) for x in range(1, 12) for y in range(1, 12)]
    for eye in inner[::7]:
        seen = grid.visible_from(eye)
        rays = shapely.linestrings([plan.to_world([eye, cell]) for cell in inner])
        expected = shapely.distance(rays, shapely.MultiLineString(sides)) > 1e-9
        assert [seen[y, x] for x, y in inner] == expected.tolist()


def test_sight_on_hexagons_and_round_a_wrapped_edge():
    hexagons = wg.Grid.from_costs(np.ones((9, 9)), moves=wg.Moves.hex())
    assert [hexagons.visible_from((4, 4), r).sum() for r in (0, 1, 2, None)] == [1, 7, 19, 81]
    hexagons[5, 4] = wg.WALL
    assert hexagons.visible_from((4, 4))[4].tolist() == [True] * 6 + [False] * 3
    ring = wg.Grid.from_text("..#......", moves=wg.Moves(wrap="x"))
    assert ring.visible_from((0, 0)).astype(int).tolist() == [[1, 1, 1, 0, 0, 1, 1, 1, 1]]


@pytest.mark.parametrize("radius", [-1, math.nan, "3"])
def test_a_bad_radius_is_refused(radius):
    with pytest.raises(wg.WaygridError, match="radius"):
        wg.Grid.from_text("..").visible_from((0, 0), radius)
