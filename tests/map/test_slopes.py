"""Maps with heights, against SciPy on a graph that is priced from the formulas."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter
from scipy.sparse.csgraph import connected_components, dijkstra

import slope_oracle
import waygrid as wg
from waygrid._core.sweep.sweep import Sweep
from waygrid._planning import sweeps
from waygrid._planning.tree import field_query

STORED = Path(__file__).parent.parent / "stored"


def uphill_only(grade):
    """Level and downhill steps are free, and a steep climb is barred."""
    return np.where(grade > 0.3, np.inf, np.maximum(grade, 0))


def cubic(grade):
    return 1 + (2 * grade + 0.3) ** 2 + np.abs(grade) ** 3


def close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-10, atol=1e-9)


class Land:
    """A seeded map with heights, and its oracle."""

    def __init__(self, seed, largest=70):
        rng = self.rng = np.random.default_rng(seed)
        self.shape = shape = tuple(rng.integers(5, largest, 2).tolist())
        heights = gaussian_filter(rng.normal(size=shape), rng.choice([0.5, 3]))
        self.heights = heights / heights.std() * rng.choice([2, 8]) + rng.choice([-300, 4000])
        if rng.random() < 0.3:  # whole heights make ties, and grades that are just on a limit
            self.heights = self.heights.round()
        self.heights[rng.random(shape) < rng.choice([0, 0.1])] = np.nan
        self.friction = rng.choice([[1.0] * 4, [1, 1, 2.5, 7], [0, 1, 3, 0.5]])[
            rng.integers(4, size=shape)
        ]
        self.friction[rng.random(shape) < rng.choice([0, 0.08])] = np.inf
        self.slope = ["tobler", "langmuir", "flat", cubic, uphill_only][seed % 5]
        self.max_grade = [None, 0.2, None, 0.4][seed // 5 % 4]
        self.size = [(10, 10), (10, 25)][rng.integers(2)]
        self.moves = wg.Moves(
            int(rng.choice([4, 8, 8, 8, 16])),
            str(rng.choice(["never", "one", "always"])),
            wrap=str(rng.choice(["", "", "", "x", "xy"])),
        )
        self.grid = wg.Grid.from_elevation(
            self.heights,
            slope=self.slope,
            friction=self.friction,
            max_grade=self.max_grade,
            cell_size=self.size,
            moves=self.moves,
        )

    def graph(self, friction=None):
        def length_of(dx, dy):
            return np.hypot(dx * self.size[0], dy * self.size[1])

        friction = self.friction if friction is None else friction
        rule = self.slope, self.max_grade, self.moves
        return slope_oracle.graph(self.heights, friction, *rule, length_of)

    def costs(self, cell, graph=None, inward=False):
        graph = self.graph() if graph is None else graph
        source = cell[1] * self.shape[1] + cell[0]
        return dijkstra(graph.T if inward else graph, indices=source).reshape(self.shape)

    def open_cells(self, count):
        cells = np.argwhere(self.grid.costs < np.inf)[:, ::-1]
        return list(map(tuple, self.rng.permutation(cells)[:count].tolist()))


def check_route(grid, route, cost):
    assert bool(route) == (cost < np.inf)
    if route:
        close([route.cost, grid.cost_of(route.cells)], [cost, cost])


@pytest.mark.parametrize("seed", range(100))
def test_fields_and_routes_are_the_cheapest(seed):
    land = Land(seed)
    grid, (source, *others) = land.grid, land.open_cells(5)
    for inward in (False, True):
        expected = land.costs(source, inward=inward)
        field = (grid.field_to if inward else grid.field_from)(source)
        close(field.costs, expected)
        for x, y in others:
            ends = ((x, y), source) if inward else (source, (x, y))
            check_route(grid, field.route((x, y)), expected[y, x])
            for algorithm in ("auto", "astar", "dijkstra"):
                check_route(grid, grid.route(*ends, algorithm=algorithm), expected[y, x])
            assert bool(grid.route(*ends, algorithm="bfs")) == (expected[y, x] < np.inf)
            check_route(grid, grid.route(*ends, prefer="few_turns"), expected[y, x])


@pytest.mark.parametrize("seed", range(20))
def test_landmarks_batches_and_edits(seed):
    land = Land(seed + 100, 40)
    grid, cells = land.grid, land.open_cells(5)
    grid.prepare()
    for _ in range(2):
        expected = np.array([[land.costs(a)[y, x] for x, y in cells] for a in cells])
        close(grid.cost_matrix(cells, cells, workers=2), expected)
        pairs = [(a, b) for a in cells for b in cells]
        for pair, route, cost in zip(pairs, grid.route_many(pairs), expected.flat, strict=True):
            check_route(grid, route, cost)
            check_route(grid, grid.route(*pair), cost)
        for x, y in set(land.open_cells(20)) - set(cells):
            grid[x, y] = land.friction[y, x] = land.rng.choice([0.1, 9, np.inf])


@pytest.mark.parametrize("seed", range(20))
def test_options_corridors_and_regions(seed):
    land = Land(seed + 200, 50)
    grid, (a, b, *marked) = land.grid, land.open_cells(12)
    avoid, dearer, friction = marked[:5], marked[5:], land.friction.copy()
    friction[tuple(np.transpose(avoid))[::-1]] = np.inf
    friction[tuple(np.transpose(dearer))[::-1]] += 4
    options = {"avoid": avoid, "penalty": dict.fromkeys(dearer, 4)}
    expected = land.costs(a, land.graph(friction))
    close(grid.field_from(a, **options).costs, expected)
    close(grid.route(a, b, **options).cost, expected[b[::-1]])

    graph = land.graph()
    for x, y in avoid:  # no step leaves these
        cell = y * grid.width + x
        graph.data[graph.indptr[cell] : graph.indptr[cell + 1]] = np.inf
    close(grid.field_from(a, stop_at=avoid).costs, land.costs(a, graph))

    through = land.costs(a) + land.costs(b, inward=True)
    if through.min() < np.inf:
        close(grid.corridor(a, b) + through.min(), through)
    is_open = grid.costs < np.inf
    theirs = connected_components(land.graph())[1].reshape(land.shape)[is_open]
    ours = grid.regions()[is_open]
    assert len(set(ours)) == len(set(theirs)) == len(set(zip(ours, theirs, strict=True)))


@pytest.mark.parametrize("seed", range(40))
def test_chokepoints_are_the_cells_that_cut_the_way(seed):
    land = Land(seed // 5 * 20 + 305 + seed % 5, 9)
    grid, (a, b, *others) = land.grid, land.open_cells(100)
    found = grid.chokepoints(a, b)
    for x, y in others:
        assert found[y, x] == (grid.reachable(a, b) and not grid.route(a, b, avoid=[(x, y)]))


@pytest.mark.parametrize("slope", ["tobler", "langmuir", cubic])
def test_longitude_and_latitude_on_the_sweeps(slope):
    heights = gaussian_filter(np.random.default_rng(1).normal(size=(150, 130)), 4) * 400
    placement = wg.Placement((3e-4, 0, 8, 0, -3e-4, 70), surface="ellipsoid")
    grid = wg.Grid.from_elevation(heights, slope=slope, placement=placement)
    graph = slope_oracle.graph(
        heights, 1, slope, None, grid.moves, lambda *step: placement.ground_lengths([step], 150)
    )
    terrain = grid._editor.terrain
    assert sweeps.finish(Sweep(terrain, field_query(terrain, 0, False)), terrain)
    close(grid.field_from((0, 0)).costs.ravel(), dijkstra(graph, indices=0))
    field = grid.field_to((0, 0), workers=2)
    close(field.costs.ravel(), dijkstra(graph.T, indices=0))
    check_route(grid, field.route((129, 149)), field.costs[-1, -1])


def test_the_formulas_over_their_whole_range():
    grades = np.concatenate([np.linspace(-3, 3, 601), [-0.2125, -0.05, -170, 170]])
    heights = np.column_stack([np.zeros_like(grades), grades])
    for name, formula in slope_oracle.FORMULAS.items():
        grid = wg.Grid.from_elevation(heights, slope=name)
        found = [grid.cost_of([(0, y), (1, y)]) for y in range(len(grades))]
        np.testing.assert_allclose(found, formula(grades), rtol=2e-12)


@pytest.mark.parametrize("size", [1, 5, 10, 30, 80, 90])
def test_a_descent_just_on_langmuirs_limit_is_gentle(size):
    drop = size * 17 / 80
    grid = wg.Grid.from_elevation([[drop, 0]], slope="langmuir", cell_size=size)
    assert grid.route((0, 0), (1, 0)).cost == pytest.approx(0.72 * size - 1.9998 * drop)


@pytest.mark.parametrize("seed", range(20))
def test_short_ranges_and_updated_fields(seed):
    land = Land(seed + 400)
    grid, (source, *others) = land.grid, land.open_cells(4)
    expected = land.costs(source)
    limit = np.quantile(expected[expected < np.inf], 0.01) + 0.123
    found = grid.field_from(source, max_cost=limit).costs
    close(found, np.where(expected <= limit, expected, np.inf))
    field = grid.field_to(source)
    for (x, y), cost in zip(others, (0.25, 9, np.inf), strict=True):
        grid[x, y] = land.friction[y, x] = cost
        field = field.updated(grid)
        close(field.costs, land.costs(source, inward=True))


def test_a_steep_step_bars_no_other_so_a_road_zigzags():
    ramp = np.repeat(np.arange(6.0)[:, np.newaxis], 2, axis=1)  # a grade of 0.1, straight up
    road = wg.Grid.from_elevation(ramp, slope="flat", max_grade=0.08, cell_size=10)
    assert road.route((0, 0), (1, 5)).cells == [(y % 2, y) for y in range(6)]
    assert road.neighbors((0, 0)) == [(1, 0), (1, 1)]
    on_the_limit = wg.Grid.from_elevation(ramp * 7, slope="flat", max_grade=0.7, cell_size=10)
    assert on_the_limit.route((0, 5), (0, 0)).cost == 50


def test_links_and_blocks():
    grid = wg.Grid.from_elevation([[0, 0, 50, 50]] * 2, slope="flat", max_grade=1)
    assert not grid.route((0, 0), (3, 0))
    grid.link((1, 0), (2, 0), 7)  # a lift
    grid.block((2, 0), (3, 0))
    assert grid.route((0, 0), (3, 0)).cost == grid.field_from((0, 0)).costs[0, 3] == 11


def test_a_cell_with_no_height_stays_out_of_reach():
    heights = np.ma.array([[1, 2, 3]], mask=[[0, 1, 0]])
    grid = wg.Grid.from_elevation(heights)
    assert grid[1, 0] == wg.WALL
    grid[1, 0] = 1
    assert not grid.route((0, 0), (2, 0))
    assert grid.field_from((0, 0)).cells() == [(0, 0)]


@pytest.mark.parametrize("key", [(1, 0), np.s_[:, :], np.s_[1::2, 0], np.ones((2, 2), bool), None])
def test_no_edit_lets_a_diagonal_step_pass_a_cell_with_no_height(key):
    grid = wg.Grid.from_elevation([[0, np.nan], [0, 0]], slope="flat", friction=2)
    if key is None:
        grid.update(wg.Grid.from_costs(np.full((2, 2), 2)))
    else:
        grid[key] = 2
    assert grid.costs.tolist() == [[2, wg.WALL], [2, 2]]
    assert grid.route((0, 0), (1, 1)).cost == 4
    grid[0, 1] = 3
    assert grid[0, 1] == 3


def test_the_heights_are_copied_and_read_only():
    heights = np.zeros((2, 2))
    grid = wg.Grid.from_elevation(heights)
    heights += 5
    assert not grid.heights.any()
    with pytest.raises(ValueError, match="WRITEABLE"):
        grid.heights.flags.writeable = True
    assert wg.load("yard").heights is None


@pytest.mark.parametrize("seed", range(10))
def test_saved_pickled_and_derived_grids_keep_their_slopes(seed, tmp_path):
    land = Land(seed, 20)
    a, b = land.open_cells(2)
    land.grid.save(tmp_path / "hill.waygrid")
    pickled = pickle.loads(pickle.dumps(land.grid))
    live = land.grid.for_size(1, live=True)
    for twin in (wg.load(tmp_path / "hill.waygrid"), pickled, land.grid.copy(), live):
        close(twin.field_from(a).costs, land.costs(a))
    field = pickle.loads(pickle.dumps(land.grid.field_from(a)))
    check_route(land.grid, field.route(b), land.costs(a)[b[::-1]])


def test_a_slope_function_need_not_be_pickled(tmp_path):
    grid = wg.Grid.from_elevation([[0, 1]], slope=lambda grade: 2 + grade)
    assert pickle.loads(pickle.dumps(grid)).route((0, 0), (1, 0)).cost == 3
    grid.save(tmp_path / "a.waygrid")
    with pytest.raises(wg.WaygridError, match="its own steps"):
        wg.load(tmp_path / "a.waygrid", moves=16)


def test_a_stored_file_of_version_2_opens():
    grid = wg.load(STORED / "version-2.waygrid")
    np.testing.assert_array_equal(grid.heights, [[0, 10, 20], [np.nan, 90, 20]])
    assert grid.route((0, 0), (2, 0)).cost == pytest.approx(132 * 1.5 + 132 * 2)
    assert grid.cost_of([(1, 0), (1, 1)]) == wg.WALL  # too steep


def test_a_navigator_in_fog_knows_the_heights():
    heights = np.zeros((9, 9))
    heights[:8, 4] = 30  # a ridge, with a gap at the far end
    grid = wg.Grid.from_elevation(heights, cell_size=10, max_grade=0.5)
    journey = wg.navigate(wg.SimulatedWorld(grid, (0, 0), sight=1), (8, 0))
    assert journey.cost == pytest.approx(grid.route((0, 0), (8, 0)).cost)
    assert journey.replans <= 1


@pytest.mark.parametrize("seed", range(5, 10))
def test_a_crowd_takes_only_legal_steps(seed):
    land = Land(seed, 30)
    grid, field = land.grid, land.grid.field_from(land.open_cells(1)[0])
    starts = field.cells()[:3]
    goals = [grid.field_from(start).cells()[-1 - i] for i, start in enumerate(starts)]
    plan = wg.plan_crowd(grid, starts, goals, time_limit=5)
    assert plan
    for before, after in zip(plan.positions, plan.positions[1:], strict=False):
        assert all(
            (a == b).all() or grid.cost_of([a, b]) < wg.WALL
            for a, b in zip(before, after, strict=True)
        )
    hops = dijkstra(land.graph(), unweighted=True).reshape(land.shape * 2)
    assert plan.lower_bound == sum(
        hops[a[::-1] + b[::-1]] for a, b in zip(starts, goals, strict=True)
    )


def test_a_cluster_gets_the_heights(client):
    land = Land(3, 20)
    cells = land.open_cells(3)
    close(land.grid.cost_matrix(cells, cells, client=client), land.grid.cost_matrix(cells, cells))


def test_what_cannot_be_exact_is_refused():
    grid = wg.Grid.from_elevation([[0, 1, 3]] * 3)
    for call, reason in (
        (lambda: grid.route((0, 0), (2, 2), algorithm="jps"), "has heights"),
        (lambda: grid.route((0, 0), (2, 2), algorithm="jpsw"), "has heights"),
        (lambda: grid.smooth(grid.route((0, 0), (2, 2))), "across slopes"),
        (lambda: grid.route_any_angle((0, 0), (2, 2)), "cannot price slopes"),
    ):
        with pytest.raises(wg.WaygridError, match=reason):
            call()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"slope": "naismith"}, "tobler, langmuir, flat"),
        ({"slope": lambda grade: grade}, "gave -1 for a grade of -1"),
        ({"slope": lambda grade: grade * np.nan}, "gave nan"),
        ({"slope": lambda grade: [1, 2, 3]}, "one factor for each grade"),
        ({"max_grade": -1}, "max_grade must be"),
        ({"friction": [[1, 1, 1]]}, "3 x 1 cells, and the heights have 2 x 1"),
        ({"friction": -2}, "negative cost"),
        ({"cell_size": 0}, "cell_size must be"),
        ({"cell_size": 2, "placement": wg.Placement((1, 0, 0, 0, 1, 0))}, "its own cell size"),
        ({"moves": wg.Moves.hex()}, "square cells"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(wg.WaygridError, match=message):
        wg.Grid.from_elevation([[0, 1]], **options)


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize("depth", [-40, 40])
@pytest.mark.parametrize("moves", [8, 16, wg.Moves.custom([(3, 1), (1, 3), (2, 0), (0, 2)])])
@pytest.mark.parametrize("slope", ["flat", "tobler", cubic])
def test_no_long_step_leaps_a_gorge_or_a_ridge(slope, moves, depth, turned):
    heights = np.zeros((11, 11))
    heights[:, 5] = depth
    rule = {"slope": slope, "max_grade": 0.1, "cell_size": 10, "moves": moves}
    grid = wg.Grid.from_elevation(heights.T if turned else heights, **rule)
    assert grid.route((0, 0), (10, 10)).status is wg.Status.UNREACHABLE


@pytest.mark.parametrize("slope", ["langmuir", slope_oracle.langmuir])
def test_a_long_step_climbs_what_it_crosses(slope):
    def cost(moves, *cells):
        rule = {"slope": slope, "cell_size": 100, "moves": moves}
        return wg.Grid.from_elevation([[0, 4, 0], [0, 12, 0]], **rule).cost_of(cells)

    level = 0.72 * 100 * 5**0.5
    assert cost(16, (0, 0), (2, 1)) == pytest.approx(level + 8 * 6 - 8 * 1.9998)
    assert cost(wg.Moves.custom([(2, 1)], jump=True), (0, 0), (2, 1)) == pytest.approx(level)


def test_a_long_step_can_follow_the_contour_of_a_steep_plane():
    y, x = np.indices((6, 11))
    grid = wg.Grid.from_elevation(30.0 * (2 * y - x), slope="flat", max_grade=0.01, moves=16)
    assert grid.route((0, 0), (10, 5)).cells == [(2 * i, i) for i in range(6)]
