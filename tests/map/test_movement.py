"""Hexagons, custom steps, wrapping, links, blocks, wide units and straight lines."""

import json
import math
import pickle
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest
import rasterio
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import waygrid as wg
from oracle import Oracle, cells_on_line
from strategies import KNIGHT, LAYOUTS, SIXTEEN, SMALL, THIRTY_TWO, maps, moves, scenes

ALGORITHMS = ["auto", "auto", "astar", "dijkstra", "bfs", "dfs", "greedy"]


@given(scenes(), st.sampled_from(ALGORITHMS))
def test_any_rule_before_and_after_edits(scene, algorithm):
    for _ in range(5):
        start = scene.pick()
        goals = [scene.pick() for _ in range(scene.chance.choice([1, 1, 3, 20]))]
        route = scene.grid.route(start, goals, algorithm=algorithm)
        scene.check(route, start, goals, algorithm)
        assert scene.grid.cost_of(route.cells) == route.cost
        assert set(scene.grid.neighbors(start)) == set(scene.oracle().neighbors(start))
        scene.edit()
    assert (scene.grid.links, scene.grid.blocks) == (scene.links, scene.blocks)


@given(scenes())
def test_copies_pickles_and_files_keep_everything(tmp_path_factory, scene):
    grid, path = scene.grid, tmp_path_factory.getbasetemp() / "scene.waygrid"
    grid.start, grid.goal = ends = scene.pick(), scene.pick()
    grid.save(path)
    for twin in (grid.copy(), pickle.loads(pickle.dumps(grid)), wg.load(path)):
        assert (twin.moves, twin.links, twin.blocks) == (scene.rule, scene.links, scene.blocks)
        assert (twin.start, twin.goal) == ends
        assert np.array_equal(twin.costs, scene.costs)
        assert twin.route(*ends) == grid.route(*ends)


@given(scenes())
def test_regions_and_reachable(scene):
    for _ in range(3):
        oracle, labels = scene.oracle(), scene.grid.regions()
        areas = {cell: {cell} for cell in oracle.costs}
        for a in oracle.costs:
            for b in oracle.neighbors(a):
                joined = areas[a] | areas[b]
                areas |= dict.fromkeys(joined, joined)
        found = [np.argwhere(n + 1 == labels.T).tolist() for n in range(labels.max())]
        assert {frozenset(map(tuple, cells)) for cells in found} == set(
            map(frozenset, areas.values())
        )
        assert np.array_equal(labels == 0, scene.costs == wg.WALL)
        for _ in range(4):
            scene.edit()
            a, b = scene.pick(), scene.pick()
            assert scene.grid.reachable(a, b) == (scene.oracle().best(a, {b}) is not None)


def test_a_heuristic_sees_short_cuts():
    assert wg.Grid.from_text(".......", moves=wg.Moves(wrap="x")).route((1, 0), (6, 0)).cost == 2
    grid = wg.Grid.from_costs(np.ones((50, 50)))
    grid.link((0, 9), (49, 40), 0.5)
    assert grid.route((9, 9), (45, 40)).cost == 9 + 0.5 + 4
    grid.unlink((0, 9), (49, 40))
    assert grid.route((9, 9), (45, 40)).cost == 36 + 31


def test_a_long_step_jumps_only_when_asked():
    drawing = ".#.\n.#."
    assert not wg.Grid.from_text(drawing, moves=wg.Moves.custom(SIXTEEN)).route((0, 0), (2, 1))
    knight = wg.Moves.custom(dict.fromkeys(KNIGHT, 1), jump=True)
    assert wg.Grid.from_text(drawing, moves=knight).route((0, 0), (2, 1)).cost == 1


def river():
    """Ground of cost 1, cut in two by a column of cost 1000."""
    costs = np.ones((21, 21))
    costs[:, 10] = 1000
    return costs


BANKS = (0, 10), (20, 10)
ACROSS = pytest.approx(1019, rel=1e-9)  # 19 cells of ground and one of river, as with 8 moves


@pytest.mark.parametrize("charge", ["enter", "mean"])
@pytest.mark.parametrize("turned", [False, True])
def test_a_long_step_pays_for_the_river(charge, turned):
    costs, (start, goal) = (
        (river().T, [bank[::-1] for bank in BANKS]) if turned else (river(), BANKS)
    )
    custom = wg.Moves.custom([*SIXTEEN, (4, 0), (0, 4)], charge=charge)
    for rule in wg.Moves(16, charge=charge), wg.Moves(32, charge=charge), custom:
        grid = wg.Grid.from_costs(costs, moves=rule)
        for algorithm in "auto", "astar", "dijkstra":
            route = grid.route(start, goal, algorithm=algorithm)
            assert route.cost == grid.cost_of(route.cells) == ACROSS
        assert grid.field_from(start)[goal] == ACROSS
        assert grid.field_to(goal)[start] == ACROSS
        assert grid.field_to(goal).route(start).cost == ACROSS
        assert grid.cost_matrix([start], [goal])[0, 0] == ACROSS
        assert grid.route(start, goal, max_cost=1018).status is wg.Status.LIMIT
        grid.prepare()
        assert grid.route(start, goal).cost == ACROSS


@pytest.mark.parametrize(
    ("rule", "mean_cost"),
    [
        (wg.Moves(16, charge="mean"), (1 + 10 + 100 + 1000) / 4),
        (wg.Moves(16), (10 + 100 + 2 * 1000) / 4),
        (wg.Moves.custom(KNIGHT, jump=True, charge="mean"), (1 + 1000) / 2),
        (wg.Moves.custom(KNIGHT, jump=True), 1000),
    ],
)
def test_a_knight_s_move_lies_a_quarter_in_each_of_four_cells(rule, mean_cost):
    grid = wg.Grid.from_costs([[1, 10, 7], [7, 100, 1000]], moves=rule)
    assert grid.cost_of([(0, 0), (2, 1)]) == pytest.approx(math.sqrt(5) * mean_cost)


@pytest.mark.parametrize("steps", [SIXTEEN, THIRTY_TWO], ids=len)
def test_long_steps_are_saved_and_pickled(steps, tmp_path):
    grid = wg.Grid.from_costs(river(), moves=len(steps))
    assert repr(replace(grid.moves, wrap="x")) == f"Moves(count={len(steps)}, wrap='x')"
    assert {(x - 5, y - 5) for x, y in grid.neighbors((5, 5))} == set(steps)
    grid.save(tmp_path / "a.waygrid")
    for twin in wg.load(tmp_path / "a.waygrid"), pickle.loads(pickle.dumps(grid)), grid.copy():
        assert (twin.moves, twin.route(*BANKS).cost) == (wg.Moves(len(steps)), ACROSS)


@pytest.mark.parametrize("charge", ["enter", "mean"])
@pytest.mark.parametrize("count", [16, 32])
def test_long_steps_on_the_command_line(count, charge, waygrid, tmp_path):
    np.save(path := tmp_path / "river.npy", river())
    options = "--moves", count, "--charge", charge, "--from", "0,10"
    answer = json.loads(waygrid("route", path, *options, "--to", "20,10", "--json").output)
    assert answer["cost"] == ACROSS
    assert waygrid("field", path, *options, "--out", tmp_path / "field.npy").exit_code == 0
    field = np.load(tmp_path / "field.npy")
    assert (field[10, 20], field[11, 2]) == (ACROSS, pytest.approx(math.sqrt(5)))


def write_river(path):
    """Write the river in the format that the suffix names, and return the options to read it."""
    costs, ids = river(), np.where(river() > 1, 2, 1).astype(np.uint8)
    prices = {"costs": {1: 1, 2: 1000}}

    def rows(cells, separator=""):
        return "".join(separator.join(map(str, row)) + "\n" for row in cells.tolist())

    match path.suffix:
        case ".txt":
            path.write_text(rows(np.where(ids == 2, "r", ".")) + "r = 1000\n")
        case ".csv":
            path.write_text(rows(costs, ","))
        case ".npy":
            np.save(path, costs)
        case ".waygrid":
            wg.Grid.from_costs(costs).save(path)
        case ".asc":
            header = "ncols 21\nnrows 21\nxllcorner 500000\nyllcorner 0\ncellsize 1\n"
            path.write_text(header + rows(costs, " "))
        case ".tif":
            place = {"crs": "EPSG:32631", "transform": rasterio.Affine(1, 0, 500000, 0, -1, 21)}
            with rasterio.open(path, "w", "GTiff", 21, 21, 1, dtype="float64", **place) as file:
                file.write(costs, 1)
        case ".png":
            Image.fromarray(ids).save(path)
            return prices
        case ".yaml":
            Image.fromarray(np.where(ids == 2, 205, 254).astype(np.uint8)).save(f"{path}.pgm")
            thresholds = "negate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
            path.write_text(f"image: {path}.pgm\nresolution: 1\norigin: [0, 0, 0]\n{thresholds}")
            return {"unknown": 1000}
        case ".tmj":
            size = {"width": 21, "height": 21, "tilewidth": 8, "tileheight": 8}
            layer = {"type": "tilelayer", "name": "ground", "data": ids.ravel().tolist(), **size}
            tiles = {"firstgid": 1, "name": "tiles", "tilecount": 2, **size}
            document = {"orientation": "orthogonal", "layers": [layer], "tilesets": [tiles], **size}
            path.write_text(json.dumps(document))
            return prices
        case ".ldtkl":
            size = {"__cWid": 21, "__cHei": 21, "__gridSize": 8}
            layer = {"__type": "IntGrid", "__identifier": "ground", **size}
            layers = [{**layer, "intGridCsv": ids.ravel().tolist()}]
            path.write_text(json.dumps({"identifier": "river", "layerInstances": layers}))
            return prices
        case _:
            pytest.fail(f"no way to write a {path.suffix} file")
    return {}


@pytest.mark.parametrize(
    "suffix",
    [".txt", ".csv", ".npy", ".waygrid", ".asc", ".tif", ".png", ".yaml", ".tmj", ".ldtkl"],
)
@pytest.mark.parametrize("count", [16, 32])
def test_each_format_takes_long_steps(count, suffix, tmp_path):
    options = write_river(path := tmp_path / f"river{suffix}")
    grid = wg.load(path, moves=count, **options)
    assert (grid.moves.count, grid.moves.charge) == (count, wg.load(path, **options).moves.charge)
    assert grid.route((0, 0), (2, 1)).cost == pytest.approx(math.sqrt(5))
    assert grid.route(*BANKS).cost == ACROSS
    grid.save(tmp_path / "saved.waygrid")
    assert wg.load(tmp_path / "saved.waygrid").route(*BANKS).cost == ACROSS


def test_a_moving_ai_map_takes_sixteen_moves(write):
    """This format has no costs, so its river is a wall."""
    path = write("a.map", "type octile\nheight 2\nwidth 5\nmap\n...W.\n...W.\n")
    grid = wg.load(path, moves=16)
    assert grid.route((0, 0), (2, 1)).cost == pytest.approx(math.sqrt(5))
    assert not grid.route((0, 0), (4, 1))


@pytest.mark.parametrize("direction", [1, -1])
def test_thousands_of_links_from_one_cell(direction, tmp_path):
    """Each cell of a chequerboard is cut off, but for its link with the hub."""
    y, x = np.indices((100, 100))
    grid, hub = wg.Grid.from_walls((x + y) % 2), (0, 0)
    spokes = [(x, y) for y in range(100) for x in range(100) if (x + y) % 2 == 0][1:]
    prices = {spoke: 1 + place % 7 for place, spoke in enumerate(spokes)}
    for spoke in spokes[::direction]:
        grid.link(hub, spoke, prices[spoke])
    for spoke in spokes[::2]:
        grid.unlink(hub, spoke)
    kept = spokes[1::2]
    grid.save(tmp_path / "a.waygrid")
    for twin in grid, pickle.loads(pickle.dumps(grid)), wg.load(tmp_path / "a.waygrid"):
        assert (twin.neighbors(hub), len(twin.links)) == (kept, 2 * len(kept))
        assert twin.route(kept[3], kept[-1]).cost == prices[kept[3]] + prices[kept[-1]]
        assert not twin.route(hub, spokes[0])
        field = twin.field_to(hub)
        assert [field[spoke] for spoke in kept] == [prices[spoke] for spoke in kept]


@pytest.mark.parametrize("corners", ["never", "one", "always"])
@pytest.mark.parametrize("steps", [None, SIXTEEN])
def test_no_diagonal_slips_through_a_fence(corners, steps):
    rule = wg.Moves.custom(steps, corners=corners) if steps else wg.Moves(8, corners)
    grid = wg.Grid.from_costs(np.ones((4, 4)), moves=rule)
    for y in range(4):
        grid.block((1, y), (2, y), both_ways=False)
    assert not grid.reachable((0, 0), (3, 3))
    assert grid.route((3, 3), (0, 0)).cost == pytest.approx(3 * 2**0.5)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_straight_run_of_hexagons_has_no_waypoints(layout):
    grid = wg.Grid.from_costs(np.ones((9, 9)), moves=wg.Moves.hex(layout))
    goal = (3, 6) if layout.endswith("r") else (6, 3)
    assert grid.route((0, 0), goal).waypoints == [(0, 0), goal]


@given(scenes(rules=moves() | st.builds(wg.Moves, wrap=st.just("xy"))), st.integers(1, 4))
def test_a_wide_unit_fits_and_pays_for_its_dearest_cell(scene, n):
    scene.links.clear()
    for pair in scene.grid.links:
        scene.grid.unlink(*pair)
    wide, oracle = scene.grid.for_size(n), scene.oracle()

    def under(cell):
        return [oracle.at(cell, offset) for offset in product(range(n), repeat=2)]

    for cell in product(range(wide.width), range(wide.height)):
        cells = under(cell)
        astride = any(
            {(a, b), (b, a)} <= scene.blocks and (a[0] == b[0] or a[1] == b[1])
            for a, b in product(cells, repeat=2)
        )
        dearest = max(oracle.costs.get(part, wg.WALL) for part in cells)
        assert wide[cell] == (wg.WALL if astride or n > min(scene.costs.shape) else dearest)
        for to in wide.neighbors(cell):
            assert not set(zip(cells, under(to), strict=True)) & scene.blocks


@given(maps(shapes=SMALL), st.sampled_from([0, 0.5, 0.6, 1, 1.5, 2.2]), st.sampled_from(["", "xy"]))
def test_a_disc_touches_no_wall(drawn, radius, wrap):
    costs = drawn[0]
    grid = wg.Grid.from_costs(costs, moves=wg.Moves(8, wrap=wrap))
    hard = grid.inflated(radius, edge="open")
    soft = grid.inflated(radius, margin=2, margin_cost=8, edge="open")
    for cell in product(range(grid.width), range(grid.height)):
        gaps = np.abs(np.argwhere(costs.T == wg.WALL) - cell)
        gaps = np.minimum(gaps, costs.shape[::-1] - gaps) if wrap else gaps
        clear = np.hypot(*np.maximum(gaps - 0.5, 0).T).min(initial=math.inf)
        assert hard[cell] == (wg.WALL if clear < radius else grid[cell])
        assert soft[cell] == pytest.approx(hard[cell] + 8 * max(1 - (clear - radius) / 2, 0))


def line_price(oracle, a, b):
    step = b[0] - a[0], b[1] - a[1]
    if not oracle.line_is_clear(a, step):
        return math.inf
    shares = cells_on_line(*step)
    return math.hypot(*step) * sum(share * oracle.costs[oracle.at(a, at)] for at, share in shares)


@given(scenes(rules=moves([2**0.5])))
def test_sight_and_smoothing(scene):
    grid, oracle = scene.grid, scene.oracle()
    a, b = scene.pick(), scene.pick()
    step = b[0] - a[0], b[1] - a[1]
    assert grid.line_of_sight(a, b) == (a in oracle.costs and oracle.line_is_clear(a, step))

    route = grid.route(a, b)
    points, cells = grid.smooth(route), route.cells
    places = [cells.index(point) for point in points]
    assert places == sorted(set(places))
    assert points[:1] + points[-1:] == cells[:1] + cells[-1:]
    for i, j in pairwise(places):
        part = cells[i : j + 1]
        if set(pairwise(part)) & set(scene.links):
            assert j == i + 1
            continue
        price = line_price(oracle, part[0], part[-1])
        assert price <= sum(line_price(oracle, *pair) for pair in pairwise(part)) * (1 + 1e-9)
        if np.diff(part, n=2, axis=0).any():
            assert price <= oracle.cost_of(part) * (1 + 1e-9)


def test_smoothing_keeps_a_corner_and_keeps_out_of_mud():
    grid = wg.Grid.from_text("...\n.#.\n...", moves=8)
    assert grid.smooth(grid.route((0, 1), (1, 0))) == [(0, 1), (0, 0), (1, 0)]
    grid = wg.Grid.from_costs(np.ones((20, 30)))
    assert grid.smooth(grid.route((0, 0), (29, 13))) == [(0, 0), (29, 13)]
    grid[10:20, 3:15] = 9
    route = grid.route((0, 8), (29, 8))
    assert 2 < len(grid.smooth(route)) <= 6
    grid[route.cells[5]] = wg.WALL
    with pytest.raises(wg.WaygridError, match="cannot be walked"):
        grid.smooth(route)


def test_smoothing_respects_the_route_s_options():
    grid = wg.Grid.from_costs(np.ones((9, 9)))
    assert grid.smooth(grid.route((0, 4), (8, 4), via=[(4, 0)])) == [(0, 4), (4, 0), (8, 4)]
    field = grid.field_from((0, 4), avoid=[(4, 4)])
    for route in (grid.route((0, 4), (8, 4), avoid=[(4, 4)]), field.route((8, 4))):
        assert len(grid.smooth(pickle.loads(pickle.dumps(route)))) > 2


@given(maps(shapes=SMALL), st.sampled_from(LAYOUTS))
def test_sight_over_hexagons_is_mutual_and_can_be_walked_straight(drawn, layout):
    costs, chance = drawn
    rule = wg.Moves.hex(layout)
    grid, bare = (wg.Grid.from_costs(c, moves=rule) for c in (costs, np.ones(costs.shape)))
    a, b = (tuple(chance.integers(costs.shape[::-1]).tolist()) for _ in range(2))
    assert bare.line_of_sight(a, b)
    assert grid.line_of_sight(a, b) == grid.line_of_sight(b, a)
    if grid.line_of_sight(a, b):
        assert Oracle(costs, rule).best(a, {b}, count_costs=False)[1] == bare.route(a, b).steps


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda g: wg.Moves.hex("odd"), "layout must be 'odd-r'"),
        (lambda g: wg.Moves(8, charge="leave"), "charge must be 'enter' or 'mean'"),
        (lambda g: wg.Moves(wrap=True), "wrap must be"),
        (lambda g: wg.Moves.custom([]), "1 to 64 steps"),
        (lambda g: wg.Moves.custom([(0, 0)]), "not both 0"),
        (lambda g: wg.Moves.custom({(1, 0): 0}), "above 0"),
        (lambda g: wg.Moves.custom(product(range(1, 10), repeat=2)), "not 81"),
        (lambda g: wg.Grid.from_text(".", moves=wg.Moves.hex(wrap="y")), "even number of rows"),
        (lambda g: g.link((0, 0), (0, 0), 1), "two cells"),
        (lambda g: g.link((0, 0), (1, 0), -1), "from 0 up"),
        (lambda g: g.link((0, 0), (1, 0), wg.WALL), "finite"),
        (lambda g: g.link((0, 0), (9, 0), 1), "off the 3 x 1 map"),
        (lambda g: g.block((0, 0), (2, 0)), "not neighbours"),
        (lambda g: g.for_size(0), "from 1 up"),
        (lambda g: g.inflated(-1), "from 0 up"),
        (lambda g: (g.block((0, 0), (1, 0)), g.inflated(1)), "no shape"),
        (lambda g: wg.Grid.from_text(".", moves=wg.Moves.hex()).for_size(2), "square cells"),
        (lambda g: wg.Grid.from_text(".", moves=wg.Moves.hex()).smooth([(0, 0)]), "hexagons"),
        (lambda g: g.to_world((0, 0)), "no world coordinates"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(wg.WaygridError, match=message):
        call(wg.Grid.from_text("..."))
