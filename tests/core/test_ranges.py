"""A range round one cell has a formula, and a range round several takes a flood fill."""

from itertools import product

import numpy as np
import pytest

import waygrid as wg
from waygrid._core.graph.flood import in_range
from waygrid._core.map.cell_set import CellSet

HEXAGONS = [wg.Moves.hex(layout) for layout in ("odd-r", "even-r", "odd-q", "even-q")]


@pytest.mark.parametrize("rule", [4, 8, *HEXAGONS], ids=repr)
@pytest.mark.parametrize("shape", [(1, 6), (6, 1), (2, 5), (7, 8)])
def test_the_formula_agrees_with_counting_steps(rule, shape):
    grid = wg.Grid.from_costs(np.ones(shape), moves=rule)
    terrain, cells = grid._editor.terrain, list(product(*map(range, shape)))
    for centre, (y, x) in enumerate(cells):
        steps = np.array([grid.route((x, y), cell[::-1], algorithm="bfs").steps for cell in cells])
        for reach in 0, 1, 2, 5, 10**9:
            found = in_range(terrain, CellSet(terrain, centre), reach)
            assert found.tolist() == np.flatnonzero(steps <= reach).tolist()
