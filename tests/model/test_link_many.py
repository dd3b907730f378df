"""`link_many` is many calls of `link`, made as one edit."""

import math

import numpy as np
import pytest

import waygrid as wg
from inputs.test_bad_input import refused

PAIRS = [((0, 0), (3, 0)), ((3, 0), (3, 2)), ((3, 0), (0, 0))]


@pytest.mark.parametrize("both_ways", [False, True])
@pytest.mark.parametrize("form", [list, iter, np.array, lambda it: dict(enumerate(it)).values()])
def test_it_is_the_same_as_one_link_after_another(form, both_ways):
    grid, expected = (wg.Grid.from_text("..#..\n#####\n.....") for _ in range(2))
    live, field = grid.for_size(1, live=True), grid.field_from((0, 0))
    assert not grid.reachable((0, 0), (0, 2))
    grid.link_many(form(PAIRS), form([1, 2, 7]), both_ways)
    for pair, cost in zip(PAIRS, [1, 2, 7], strict=True):
        expected.link(*pair, cost, both_ways)
    assert grid.links == live.links == expected.links
    assert grid.reachable((0, 0), (0, 2))
    assert field.updated(grid)[0, 2] == live.route((0, 0), (0, 2)).cost == (12 if both_ways else 6)


@pytest.mark.parametrize(
    ("pairs", "costs", "words"),
    [
        ([*PAIRS, ((0, 0), (9, 0))], 1, "pair 3: the second cell (9, 0) is off"),
        ([*PAIRS, ((1, 1), (1, 1))], 1, "(1, 1) twice"),
        (PAIRS, [1, 2], "give one cost or that many"),
        (PAIRS, [1, 2, -3], "-3"),
        (PAIRS, [1, 2, math.inf], "must be finite"),
        (PAIRS, np.ma.masked_equal([1, 2, 3], 3), "nan"),
        (PAIRS, True, "not True"),
        (PAIRS, {1, 2, 3}, "must be numbers"),
    ],
)
def test_one_bad_link_refuses_them_all(pairs, costs, words):
    grid = wg.Grid.from_costs(np.ones((3, 5)))
    with refused(words):
        grid.link_many(pairs, costs)
    assert grid.links == {}
