"""What a `Grid3D` reads, and what it refuses."""

import dataclasses

import numpy as np
import pytest

import waygrid as wg
from inputs.test_bad_input import refused

# Each takes a grid, one of its cells, and the cell of a map with another number of axes.
CALLS = [
    lambda grid, cell, odd: grid.route(odd, cell),
    lambda grid, cell, odd: grid.route(cell, odd),
    lambda grid, cell, odd: grid.route(cell, [cell, odd]),
    lambda grid, cell, odd: grid.route(cell, {odd}),
    lambda grid, cell, odd: grid.route(cell, np.array(odd)),
    lambda grid, cell, odd: grid.route(cell, cell, avoid=[odd]),
    lambda grid, cell, odd: grid.route(cell, cell, stop_at=odd),
    lambda grid, cell, odd: grid.route(cell, cell, via=[odd]),
    lambda grid, cell, odd: grid.route(cell, cell, penalty={odd: 1}),
    lambda grid, cell, odd: grid.search(odd, cell),
    lambda grid, cell, odd: grid.route_many([(cell, odd)]),
    lambda grid, cell, odd: grid.route_many(np.array([(odd, odd)])),
    lambda grid, cell, odd: grid.cost_matrix([cell], [odd]),
    lambda grid, cell, odd: grid.field_from(odd),
    lambda grid, cell, odd: grid.field_to({odd: 1}),
    lambda grid, cell, odd: grid.field_to(cell)[odd],
    lambda grid, cell, odd: odd in grid.field_to(cell),
    lambda grid, cell, odd: grid.field_to(cell).route(odd),
    lambda grid, cell, odd: grid.field_to(cell).next([odd]),
    lambda grid, cell, odd: grid.reachable(cell, odd),
    lambda grid, cell, odd: grid.region_of(odd),
    lambda grid, cell, odd: grid.neighbors(odd),
    lambda grid, cell, odd: grid.cost_of(np.array([odd])),
    lambda grid, cell, odd: grid.link(cell, odd, 1),
    lambda grid, cell, odd: grid.link_many([(cell, odd)], 1),
    lambda grid, cell, odd: grid.block(cell, odd),
    lambda grid, cell, odd: grid[odd],
    lambda grid, cell, odd: grid.__setitem__(odd, 1),
    lambda grid, cell, odd: grid.__setitem__((slice(None), *odd[1:]), 1),
    lambda grid, cell, odd: setattr(grid, "start", odd),
]
ONES = np.ones((2, 3, 4))


@pytest.mark.parametrize("call", CALLS)
def test_a_cell_has_one_number_for_each_axis(call):
    with refused("three numbers (x, y, z)"):
        call(wg.Grid3D.from_costs(ONES), (0, 0, 0), (1, 1))
    with refused("a pair (x, y)"):
        call(wg.Grid.from_costs(ONES[0]), (0, 0), (1, 1, 0))


@pytest.mark.parametrize("goal", [(0, 3, 0), [(0, 3, 0)], np.array([(0, 3, 0)])])
def test_the_rows_between_floors_are_off_the_map(goal):
    with refused("(0, 3, 0) is off the 4 x 3 x 2 map"):
        wg.Grid3D.from_costs(ONES, moves=4).route((0, 0, 0), goal)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda grid: wg.Grid3D.from_costs(ONES[0]), "a flat map is a Grid"),
        (lambda grid: wg.Grid.from_costs(ONES), "a volume is a Grid3D"),
        (lambda grid: wg.Grid3D.from_costs(ONES > 0), "Grid3D.from_walkable"),
        (lambda grid: wg.Grid3D.from_costs([[[1]], [[-1]]], moves=4), "cell (0, 0, 1) has"),
        (lambda grid: wg.Grid3D.from_costs(ONES, spacing=0), "spacing must be"),
        (lambda grid: wg.Grid3D.from_costs(ONES, spacing=(1, 2)), "not (1, 2)"),
        (lambda grid: wg.Grid3D.from_costs(ONES, spacing={1, 2, 3}), "not {1, 2, 3}"),
        (lambda grid: wg.TileMap([[1]], moves=wg.Walk()), "a rule for three dimensions"),
        (lambda grid: wg.Walk(6), "4 or 8 ways, not 6"),
        (lambda grid: wg.Walk(height=0), "height must be"),
        (lambda grid: wg.Walk(8, corners="always"), "a Walk has no corners to set"),
        (lambda grid: grid.route((0, 0, 0), ONES[0] > 0), "arrays are [z, y, x]"),
        (lambda grid: grid.route((0, 0, 0), [], penalty=ONES[0]), "the shape (2, 3, 4)"),
        (lambda grid: grid.__setitem__(np.s_[:, :, 0], ONES[0].T), "of shape (3, 4)"),
        (lambda grid: grid.field_to([]).updated(grid.floor(0)), "the grid is 4 x 3:"),
        (lambda grid: grid.field_to([]).to_xarray(), "for a flat map"),
        (lambda grid: wg.gis.contours(grid.field_to([]), 1), "for a flat map"),
        (lambda grid: wg.gis.read_sites(grid, {}), "must be a Grid, not <Grid3D"),
        (lambda grid: grid.floor(0).update(grid), "not <Grid3D"),
    ],
)
def test_refusals(call, words):
    with refused(words):
        call(wg.Grid3D.from_costs(ONES))


def test_a_walk_can_be_changed_as_any_rule_can():
    assert dataclasses.replace(wg.Walk(8, climb=2), drop=1) == wg.Walk(8, climb=2, drop=1)


@pytest.mark.parametrize("moves", [6, 4])
def test_any_layout_and_type_of_array(moves):
    plain = np.arange(24.0).reshape(ONES.shape)
    for array in (
        np.asfortranarray(plain),
        plain.repeat(2, axis=2)[..., ::2],
        plain[::-1].copy()[::-1],
        *(plain.astype(kind) for kind in (">f8", "f4", "f2", "u1")),
        plain.tolist(),
    ):
        assert np.array_equal(wg.Grid3D.from_costs(array, moves=moves).costs, plain)
    masked = np.ma.masked_equal(plain, 17)
    for array in masked, list(masked), [list(floor) for floor in masked]:
        assert np.array_equal(wg.Grid3D.from_costs(array, moves=moves).costs, masked.filled(np.inf))
