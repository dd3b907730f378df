"""For mypy to read, and not to be run: a `Grid`'s cells are pairs, and a `Grid3D`'s triples."""

from typing import assert_type

import numpy as np
from numpy.typing import NDArray

import waygrid as wg

Pair = tuple[int, int]
Triple = tuple[int, int, int]


def flat(grid: wg.Grid, route: wg.Route, field: wg.Field, search: wg.Search) -> None:
    assert_type(route.cells, list[Pair])
    assert_type(field.next((0, 0)), Pair | None)
    assert_type(next(search).cell, Pair)
    assert_type(grid.route((0, 0), (1, 1)).up_to(1).waypoints, list[Pair])
    assert_type(grid.route_many([])[0].cells, list[Pair])
    assert_type(grid.field_to((0, 0)).updated(grid).cells(), list[Pair])
    assert_type(grid.copy().neighbors((0, 0)), list[Pair])
    assert_type(grid.links, dict[tuple[Pair, Pair], float])
    assert_type(grid.start, Pair | None)


def in_three_dimensions(grid: wg.Grid3D) -> None:
    assert_type(grid.route((0, 0, 0), lambda x, y, z: z).up_to(1).cells, list[Triple])
    assert_type(grid.route_many([])[0].cells, list[Triple])
    assert_type(grid.field_to({(0, 0, 0): 1.5}).updated(grid).next((0, 0, 0)), Triple | None)
    assert_type(next(grid.search((0, 0, 0), (1, 1, 1))).added, dict[Triple, float])
    assert_type(grid.copy().neighbors((0, 0, 0)), list[Triple])
    assert_type(grid.blocks, set[tuple[Triple, Triple]])
    assert_type(grid.floor(0).start, Pair | None)
    assert_type(grid[0, 0, 0], float)
    assert_type(grid[0, 0, :], NDArray[np.float64])
