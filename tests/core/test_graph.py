"""The iterator over edges and the plain searches, against the oracle; and the fast engines against
the plain search."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import waygrid as wg
from strategies import MIXED, UNIFORM, any_moves, jump_moves, moves, scenes
from waygrid._planning.query import read_query

FEWER = settings(max_examples=settings().max_examples // 5)
ROOMY = st.sampled_from([(17, 35), (33, 18), (20, 21)])


def some_marks(scene):
    few = [[scene.anywhere() for _ in range(scene.chance.choice([0, 0, 3]))] for _ in range(3)]
    return {"avoid": few[0], "stop_at": few[1], "penalty": dict.fromkeys(few[2], 2.5)}


def plain_costs(harness, grid, source, backward=False, **marks):
    terrain = grid._editor.terrain
    query, costs = read_query(terrain, source, source, "auto", marks), np.full(terrain.size, np.inf)
    if terrain.cost_at(query.start) < np.inf:
        harness.plain_dijkstra(terrain, query.overlay, query.start, backward, costs)
    return costs.reshape(grid.height, grid.width)


def check_edges(harness, grid, start, marks):
    terrain = grid._editor.terrain
    overlay = read_query(terrain, start, start, "auto", marks).overlay
    avoided = overlay.avoided.tolist() if overlay and overlay.avoided else []
    forward, backward = [], []
    for cell in set(np.flatnonzero(grid.costs < wg.WALL).tolist()) - set(avoided):
        out, into = (harness.list_edges(terrain, overlay, cell, way, False) for way in (0, 1))
        assert out == harness.list_edges(terrain, overlay, cell, False, True)
        assert sorted(into) == sorted(harness.list_edges(terrain, overlay, cell, True, True))
        forward += [(cell, *edge) for edge in out]
        backward += [(other, cell, *rest) for other, *rest in into]
    assert sorted(forward) == sorted(backward)


@FEWER
@given(scenes())
def test_the_tables_give_the_edges_of_the_definition_in_both_directions(harness, scene):
    check_edges(harness, scene.grid, scene.pick(), some_marks(scene))


@pytest.mark.parametrize("rule", [4, 8, 16])
def test_and_so_they_do_on_slopes(harness, rule):
    heights = np.random.default_rng(rule).random((9, 8))
    grid = wg.Grid.from_elevation(heights, cell_size=1, max_grade=0.5, moves=rule)
    grid[3, 3:6] = wg.WALL
    check_edges(harness, grid, (0, 0), {"avoid": [(5, 5)], "penalty": {(1, 6): 2}})


@FEWER
@given(scenes())
def test_plain_dijkstra_agrees_with_the_oracle(harness, scene):
    source, expected = scene.pick(), np.full(scene.costs.shape, np.inf)
    for (x, y), cost, _ in scene.oracle().spread({source: 0}):
        expected[y, x] = cost
    np.testing.assert_allclose(plain_costs(harness, scene.grid, source), expected, rtol=1e-12)


@FEWER
@given(scenes(UNIFORM + MIXED, ROOMY, any_moves | moves() | jump_moves()), st.booleans())
def test_each_fast_engine_agrees_with_plain_dijkstra(harness, scene, backward):
    grid, source, marks = scene.grid, scene.pick(), some_marks(scene)
    expected = plain_costs(harness, grid, source, backward, **marks)
    field = (grid.field_to if backward else grid.field_from)(source, **marks)
    np.testing.assert_allclose(field.costs, expected, rtol=1e-12)

    expected, (x, y) = plain_costs(harness, grid, source, **marks), scene.pick()
    for name in "auto", "dijkstra", "astar", "jps", "jpsw", "sweep":
        try:
            cost = grid.route(source, (x, y), algorithm=name, **marks).cost
        except wg.WaygridError:
            assert name in ("jps", "jpsw", "sweep")  # tests/crossing checks when they may refuse
        else:
            assert cost == pytest.approx(expected[y, x], rel=1e-9)


@FEWER
@given(scenes())
def test_breadth_first_search_counts_the_fewest_steps(harness, scene):
    grid, start, (x, y) = scene.grid, scene.pick(), scene.pick()
    if grid[start] == wg.WALL:
        grid[start] = 1
    marks, queue = np.zeros((2, scene.costs.size + 1), np.uint32)
    assert harness.count_steps(grid._editor.terrain, start[1] * grid.width + start[0], marks, queue)
    route = grid.route(start, (x, y), algorithm="bfs")
    assert marks[y * grid.width + x] == (route.steps + 1 if route else 0)


def test_an_array_grows_by_a_factor_and_survives_a_refusal(harness):
    worked, numbers, capacities = harness.grow_array(100_000, too_many=2**61)
    assert (worked, numbers) == (False, list(range(100_000)))
    assert len(capacities) < 30
