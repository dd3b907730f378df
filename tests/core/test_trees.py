"""The two kinds of tree, and the logs that let a field be updated."""

import pickle

import numpy as np
import pytest

import waygrid as wg
from waygrid._core.search.tree import ListedTree
from waygrid._core.sweep.repair import UndoLog


@pytest.mark.parametrize("rule", [4, 8, 16, wg.Moves.hex()], ids=repr)
@pytest.mark.parametrize("ask", [wg.Grid.field_from, wg.Grid.field_to])
def test_listed_parents_give_the_routes_that_the_costs_do(rule, ask):
    grid = wg.Grid.from_costs(np.ones((80, 80)), moves=rule)
    grid[42, 38:42] = wg.WALL
    whole, near = ask(grid, (40, 40)), ask(grid, (40, 40), max_cost=6)
    pickled = pickle.loads(pickle.dumps(whole))
    assert (whole._tree.nodes, len(near._tree.nodes)) == (None, len(near.cells()))
    for cell in near.cells():
        assert pickled.route(cell).cells == whole.route(cell).cells
        assert grid.cost_of(near.route(cell).cells) == pytest.approx(whole[cell])


@pytest.mark.parametrize(
    ("cell", "parents"), [(1, [0, -1]), (1, [0, 2]), (2, [0, 0]), (-1, [0, 0])]
)
def test_a_path_never_leaves_the_arrays(cell, parents):
    tables = wg.Grid.from_text("..")._editor.terrain.move_tables
    tree = ListedTree(tables, (2, 1), False, None, np.zeros(2), np.array(parents, np.int32), None)
    with pytest.raises(IndexError):
        tree.path(cell, 0, 0)


def test_a_long_chain_of_logs_is_freed_without_recursion():
    first = last = UndoLog()
    for _ in range(300_000):
        last.next = last = UndoLog()
    del first
    assert last.next is None
