"""The navigator, in seeded worlds and on scripted snapshots."""

import copy
import doctest
import json
import pickle
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import waygrid as wg
from oracle import Oracle
from strategies import moves, scenes

Status = wg.JourneyStatus
SIGHTS = st.sampled_from([None, 0, 1, 2.5, 6])


def open_cell(scene):
    cell = scene.pick()
    if scene.grid[cell] == wg.WALL:
        scene.grid[cell] = scene.costs[cell[::-1]] = 1
    return cell


def changing_world(scene, sight, calm_after):
    """It raises on an illegal step."""
    start, chance = open_cell(scene), scene.chance
    doors = {scene.anywhere() for _ in range(chance.integers(4))} - {start}
    movers = min(chance.integers(4), max(np.isfinite(scene.costs).sum() - 5, 0))
    settings = {"sight": sight, "movers": movers, "doors": sorted(doors), "calm_after": calm_after}
    return wg.SimulatedWorld(scene.grid, start, seed=chance.integers(99), **settings)


@given(scenes(), SIGHTS, st.integers(0, 40), st.booleans())
def test_once_changes_stop_it_arrives_if_it_can(scene, sight, calm_after, by_function):
    world, goal = changing_world(scene, sight, calm_after), scene.pick()
    target = (lambda x, y: (x, y) == goal) if by_function else goal
    journey = wg.navigate(world, target, wait=50, max_steps=10**4)
    oracle = Oracle(world.grid.costs, scene.rule, scene.links, scene.blocks)
    assert journey.cells[-1] == world.position
    assert bool(journey) == (world.position == goal)
    assert journey.status not in (Status.LIMIT, Status.STUCK)
    assert journey or oracle.best(world.position, {goal}) is None


@given(scenes(), st.sampled_from([{}, {}, {"turn_cost": 2}, {"within": 2}, {"closest": True}]))
def test_with_full_sight_and_no_changes_it_costs_the_optimum(scene, options):
    start, goal = open_cell(scene), scene.pick()
    options = options | {"via": [scene.pick() for _ in range(scene.chance.integers(3))]}
    route = scene.grid.route(start, goal, **options)
    journey = wg.navigate(wg.SimulatedWorld(scene.grid, start), goal, **options)
    assert journey.steps == 0 or route.cells
    assert journey.status.name == route.status.name.replace("FOUND", "ARRIVED")
    if route:
        walked = scene.oracle().cost_of(journey.cells, options.get("turn_cost", 0))
        assert walked == pytest.approx(route.cost)
        assert (journey.cost, journey.replans) == (pytest.approx(route.cost), 0)


@given(scenes(), st.sampled_from([0, 1, 3]), st.sampled_from([1, 0, 7, wg.WALL]), st.booleans())
def test_hidden_cells_change_nothing(scene, sight, unknown_cost, by_function):
    world, goal = changing_world(scene, sight, None), scene.pick()
    target = (lambda x, y: (x, y) == goal) if by_function else goal
    honest, misled = (wg.Navigator(target, unknown_cost=unknown_cost) for _ in range(2))
    for _ in range(25):
        snapshot = world.observe()
        noise = scene.chance.choice([0, 1, 9, wg.WALL], scene.costs.shape)
        scrambled = snapshot.grid.copy()
        scrambled[:, :] = np.where(snapshot.visible, snapshot.grid.costs, noise)
        step = honest.next_step(snapshot)
        assert misled.next_step(wg.Snapshot(scrambled, snapshot.position, snapshot.visible)) == step
        assert (honest.status, honest.route) == (misled.status, misled.route)
        if step:
            world.step(step)


@given(scenes(), st.booleans())
def test_after_any_edit_the_plan_is_legal_and_is_not_left_dearer(scene, fresh):
    check_plans_through_edits(scene, open_cell(scene), scene.pick(), fresh=fresh)


def check_plans_through_edits(scene, here, goal, fresh=False, is_pickled=False):
    """Before each step, the map is edited. It may be copied too, and the navigator pickled."""
    navigator = wg.Navigator(goal)
    for _ in range(12):
        plan = navigator.remaining
        plan = plan[plan.index(here) :] if here in plan[:2] else []
        before = scene.oracle().cost_of(plan)
        scene.edit()
        navigator = pickle.loads(pickle.dumps(navigator)) if is_pickled else navigator
        step = navigator.next_step(wg.Snapshot(scene.grid.copy() if fresh else scene.grid, here))
        oracle = scene.oracle()
        best = oracle.best(here, {goal})
        if here != goal:
            assert (step is None) == (best is None)
        if step:
            left = oracle.cost_of(navigator.remaining)
            assert left < wg.WALL
            assert navigator.remaining[:2] == [here, step]
            if oracle.cost_of(plan) > before:
                assert left == pytest.approx(best[0])
            elif plan and navigator.remaining != plan:
                assert left < 0.96 * oracle.cost_of(plan)
            here = step


@given(scenes([[0], [0, 1], [1]], rules=moves()), st.booleans())
def test_it_never_dithers(scene, fresh):
    here, goal = open_cell(scene), scene.pick()
    navigator, walked = wg.Navigator(goal), []
    while here:
        assert here not in walked
        walked.append(here)
        here = navigator.next_step(wg.Snapshot(scene.grid.copy() if fresh else scene.grid, here))
    assert navigator.replans == 0


DOOR = """
    S.#.G
    ..#..
    ..#..
    ..#..
    .....
"""


def test_it_takes_a_door_that_opens_and_ignores_what_does_not_matter():
    grid = wg.Grid.from_text(DOOR)
    navigator = wg.Navigator(grid.goal)
    assert navigator.status is Status.IDLE
    navigator.next_step(wg.Snapshot(grid, grid.start))
    grid[next(cell for cell in [(0, 4), (1, 0)] if cell not in navigator.remaining)] = 9
    navigator.next_step(wg.Snapshot(grid, grid.start))
    assert (navigator.status, navigator.replans, navigator.route.cost) == (Status.MOVING, 0, 12)
    grid[1, 0] = grid[2, 0] = 1
    assert navigator.next_step(wg.Snapshot(grid, grid.start)) == (1, 0)
    assert (navigator.replans, navigator.route.cost) == (1, 4)
    for door, cost in [(wg.WALL, 12), (1, 4)] * 2:
        grid[2, 0] = door
        navigator.next_step(wg.Snapshot(grid, grid.start))
        assert navigator.route.cost == cost


@pytest.mark.parametrize("period", [1, 2, 3])
def test_a_flickering_door_does_not_hold_it_for_ever(period):
    grid = wg.Grid.from_text(DOOR.replace("S.#", "..#"))
    navigator, here = wg.Navigator(grid.goal), (0, 0)
    for tick in range(60):
        grid[2, 0] = wg.WALL if tick // period % 2 or here[0] == 1 else 1
        here = navigator.next_step(wg.Snapshot(grid, here)) or here
    assert navigator.status is Status.ARRIVED


def test_many_small_savings_add_up():
    grid = wg.Grid.from_costs(np.full((3, 200), 2.0))
    navigator = wg.Navigator((199, 0))
    navigator.next_step(wg.Snapshot(grid, (0, 0)))
    grid[:, 2] = 1
    navigator.next_step(wg.Snapshot(grid, (0, 0)))
    assert navigator.route.cost == grid.route((0, 0), (199, 0)).cost


def test_a_corner_that_closes_and_a_push_and_a_new_goal():
    grid = wg.Grid.from_costs(np.ones((5, 5)), moves=8)
    navigator = wg.Navigator((4, 4))
    assert navigator.next_step(wg.Snapshot(grid, (0, 0))) == (1, 1)
    grid[1, 0] = wg.WALL
    assert navigator.next_step(wg.Snapshot(grid, (0, 0))) == (0, 1)
    assert navigator.next_step(wg.Snapshot(grid, (4, 1))) == (4, 2)
    navigator.goal = (4, 4)
    assert navigator.next_step(wg.Snapshot(grid, (4, 2))) == (4, 3)
    assert navigator.replans == 2
    navigator.goal = (0, 2)
    assert navigator.next_step(wg.Snapshot(grid, (4, 2))) == (3, 2)


def test_a_diagonal_that_is_out_of_view_is_not_risked():
    grid = wg.Grid.from_text("..\n.#\n..", moves=8)
    step = wg.Navigator((1, 1)).next_step(wg.Snapshot(grid, (0, 0), [(1, 0), (0, 1)]))
    assert step in [(1, 0), (0, 1)]


def test_it_remembers_a_moment_of_full_sight_and_no_later_secrets():
    grid = wg.Grid.from_text(DOOR)
    navigator = wg.Navigator(grid.goal)
    navigator.next_step(wg.Snapshot(grid, grid.start))
    grid[2, 0] = 1
    navigator.next_step(wg.Snapshot(grid, grid.start, []))
    assert (navigator.replans, navigator.route.cost, navigator.known[2, 0]) == (0, 12, wg.WALL)


def test_it_doubts_its_memory_only_if_that_could_help():
    world = wg.SimulatedWorld(wg.load("meadow"), sight=2)
    navigator = wg.Navigator((4, 9))
    while step := navigator.next_step(world.observe()):
        world.step(step)
    navigator.goal = (3, 8)
    assert navigator.next_step(world.observe()) is None
    assert (navigator.status, navigator.known[5, 4]) == (Status.GOAL_BLOCKED, wg.WALL)


def test_unseen_cells_can_be_barred_and_still_be_explored():
    grid = wg.Grid.from_text(DOOR)
    assert not wg.navigate(wg.SimulatedWorld(grid, sight=2), grid.goal, unknown_cost=wg.WALL)
    world = wg.SimulatedWorld(grid, sight=2)
    assert wg.navigate(world, lambda x, y: (x, y) == grid.goal, unknown_cost=wg.WALL)


def test_exploring_ends_when_all_has_been_seen():
    asked = set()
    world = wg.SimulatedWorld(wg.load("meadow"), sight=2)
    journey = wg.navigate(world, lambda x, y: asked.add((x, y)))
    assert journey.status is Status.UNREACHABLE
    assert asked >= set(world.grid.field_from(world.position).cells())


def test_a_live_grid_is_never_copied():
    grid = wg.Grid.from_costs(np.ones((9, 9)))
    address = grid.costs.ctypes.data
    navigators = [(wg.Navigator((8, 8)), None), (wg.Navigator((8, 8)), [(0, 1)])]
    for x in range(1, 8):
        for navigator, visible in navigators:
            snapshot = wg.Snapshot(grid, (0, 0), visible)
            navigator.next_step(snapshot)
            grid[x, 4] = wg.WALL
            assert grid.costs.ctypes.data == address


def walk(navigator, grid, here, most=99):
    cells = [here]
    while len(cells) <= most and (step := navigator.next_step(wg.Snapshot(grid, cells[-1]))):
        cells.append(step)
    return cells


def test_with_snap_it_steps_out_of_a_wall():
    grid, navigator = wg.Grid.from_text("#...."), wg.Navigator((4, 0), snap=2)
    assert walk(navigator, grid, (0, 0)) == [(x, 0) for x in range(5)]
    assert (navigator.status, navigator.cost, navigator.replans) == (Status.ARRIVED, 3, 0)
    assert walk(wg.Navigator((1, 0), snap=2), grid, (0, 0)) == [(0, 0), (1, 0)]
    assert wg.navigate(wg.SimulatedWorld(grid, (0, 0)), (4, 0)).status is Status.START_BLOCKED
    for sight in None, 1:
        assert wg.navigate(
            wg.SimulatedWorld(wg.Grid.from_text("###.."), (0, 0), sight=sight), (4, 0), snap=3
        )


@pytest.mark.parametrize("sight", [None, 1, 9])
@pytest.mark.parametrize("moves", [4, 8, wg.Moves.hex()])
def test_it_leaves_a_margin_cell_by_cell_and_not_through_a_wall(moves, sight):
    real = wg.Grid.from_costs(np.ones((14, 12)), moves=moves)
    real[:, 0] = real[:, 3] = real[0, :] = wg.WALL
    grid = real.inflated(3, edge="open")
    journey = wg.navigate(wg.SimulatedWorld(grid, (1, 4), sight=sight), (10, 12), snap=8)
    assert journey
    assert real.cost_of(journey.cells) < wg.WALL
    sealed = wg.navigate(wg.SimulatedWorld(grid, (5, 2), sight=sight), (10, 12), snap=8)
    assert sealed.status in (Status.START_BLOCKED, Status.UNREACHABLE)
    assert all(y in (1, 2) for _, y in sealed.cells)


@given(scenes(), SIGHTS, st.sampled_from([0, 1, 1.6]), st.sampled_from([{}, {"closest": True}]))
def test_with_snap_every_journey_ends(scene, sight, radius, options):
    grid = scene.grid if scene.blocks or not radius else scene.grid.inflated(radius)
    start, goal = scene.anywhere(), scene.pick()
    journey = wg.navigate(wg.SimulatedWorld(grid, start, sight=sight), goal, snap=3, **options)
    assert journey.status not in (Status.LIMIT, Status.STUCK)
    if sight is None:
        route = grid.route(start, goal, snap=3, **options)
        assert journey.status.name == route.status.name.replace("FOUND", "ARRIVED")


def test_a_stop_made_at_a_stand_in_is_not_made_again():
    grid, navigator = wg.Grid.from_text("#....."), wg.Navigator((5, 0), via=[(0, 0)], snap=1)
    assert walk(navigator, grid, (1, 0), most=2)[-1] == (3, 0)
    grid[4, 0] = 2
    assert navigator.next_step(wg.Snapshot(grid, (3, 0))) == (4, 0)


@pytest.mark.parametrize(
    "options", [{}, {"closest": True}, {"algorithm": "astar"}, {"unknown_cost": wg.WALL}]
)
def test_it_looks_for_a_link_before_it_gives_up(options):
    grid, statuses = wg.Grid.from_text(".....#."), set()
    world = wg.SimulatedWorld(grid, (4, 0), sight=2)
    assert wg.navigate(world, (6, 0), **options).steps == 0
    grid.link((0, 0), (6, 0), 1)
    navigator, here = wg.Navigator((6, 0), **options), (4, 0)
    for _ in range(9):
        near = [(x, 0) for x in range(7) if abs(x - here[0]) <= 2]
        here = navigator.next_step(wg.Snapshot(grid, here, near)) or here
        statuses.add(navigator.status)
    assert (here, statuses) == ((6, 0), {Status.EXPLORING, Status.MOVING, Status.ARRIVED})


@pytest.mark.parametrize(
    ("closest", "status"), [(False, Status.UNREACHABLE), (True, Status.PARTIAL)]
)
def test_it_gives_up_when_no_link_helps(closest, status):
    grid = wg.Grid.from_text("........#.")
    grid.link((0, 0), (2, 0), 1)
    journey = wg.navigate(
        wg.SimulatedWorld(grid, (7, 0), sight=2), (9, 0), closest=closest, wait=20
    )
    assert journey.status is status
    assert (2, 0) in journey.cells
    assert not closest or journey.cells[-1] == (7, 0)


@pytest.mark.parametrize(("size", "moves"), [(5, 4), (6, 8), (5, wg.Moves.hex())])
@pytest.mark.parametrize("heading", [{}, {"heading": (1, 0)}])
def test_a_new_level_is_as_for_a_new_navigator(size, moves, heading):
    used, new = (wg.Navigator((4, 4), turn_cost=1, via=[(1, 1)], **heading) for _ in range(2))
    walk(used, wg.Grid.from_costs(np.ones((5, 5)), moves=8), (0, 0), most=4)
    level = wg.Grid.from_costs(np.ones((size, size)), moves=moves)
    assert walk(used, level, (3, 0)) == walk(new, level, (3, 0))
    assert (used.cost, used.replans, used.status) == (new.cost, 0, Status.ARRIVED)


def test_avoid_can_be_set_and_other_options_cannot():
    grid, navigator = wg.Grid.from_text("...\n..."), wg.Navigator((2, 0))
    for avoid, step in [(None, (1, 0)), ([(1, 0)], (0, 1)), ([(1, 0)], (0, 1)), (None, (1, 0))]:
        navigator.avoid = avoid
        assert navigator.next_step(wg.Snapshot(grid, (0, 0))) == step
    assert navigator.replans == 2
    for name in "via", "snap", "unknown_cost", "status":
        with pytest.raises(AttributeError, match=name):
            setattr(navigator, name, 1)


@pytest.mark.parametrize("sight", [None, 2])
@pytest.mark.parametrize("goal", [(9, 9), (3, 8)])
@pytest.mark.parametrize("save", [copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))])
def test_a_game_that_is_saved_on_every_tick_plays_the_same(sight, goal, save):
    options = {"turn_cost": 0.5, "via": [(0, 0)]}
    world = wg.SimulatedWorld(wg.load("meadow"), sight=sight)
    journey = wg.navigate(save(world), goal, **options)
    navigator = wg.Navigator(goal, **options)
    while step := navigator.next_step(world.observe()):
        world.step(step)
        navigator, world = save((navigator, world))
    assert (world.position, navigator.cost) == (journey.cells[-1], journey.cost)
    assert (save(navigator).status, navigator.replans) == (journey.status, journey.replans)


@pytest.mark.parametrize(("before", "after", "cost"), [(1, wg.WALL, 12), (wg.WALL, 1, 4)])
def test_an_unpickled_navigator_sees_the_edits_that_it_missed(before, after, cost):
    grid, navigator = wg.Grid.from_text(DOOR), wg.Navigator((4, 0))
    grid[2, 0] = before
    navigator.next_step(wg.Snapshot(grid, (0, 0)))
    grid[2, 0] = after
    navigator, grid = pickle.loads(pickle.dumps((navigator, grid)))
    navigator.next_step(wg.Snapshot(grid, (0, 0)))
    assert navigator.route.cost == cost


def test_the_default_limit_on_steps_leaves_room_for_the_stops():
    world = wg.SimulatedWorld(wg.Grid.from_text("S.."))
    assert wg.navigate(world, (0, 0), via=[(2, 0), (0, 0)] * 30).steps == 120


@pytest.mark.parametrize("thing", [wg.Navigator, wg.Snapshot, wg.SimulatedWorld, wg.navigate])
def test_the_example_in_the_docstring(thing):
    example = doctest.DocTestParser().get_doctest(thing.__doc__, {}, thing.__name__, None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert (failed, attempted > 0) == (0, True)


class Corridor:
    """The middle cell is a wall until a given tick."""

    def __init__(self, opens_at=0, jammed=False):
        self.grid, self.at = wg.Grid.from_text("..#.."), (0, 0)
        self.opens_at, self.jammed, self.ticks, self.steps = opens_at, jammed, 0, []

    def observe(self):
        self.grid[2, 0] = 1 if self.ticks >= self.opens_at else wg.WALL
        self.ticks += 1
        return wg.Snapshot(self.grid, self.at)

    def step(self, cell):
        self.steps.append(cell)
        self.at = self.at if self.jammed else cell


def test_waiting_limits_and_getting_stuck():
    assert wg.navigate(Corridor(5), (4, 0), wait=5).cells == [(x, 0) for x in range(5)]
    world = Corridor(5)
    assert wg.navigate(world, (4, 0), wait=4).status is Status.UNREACHABLE
    assert world.steps == []
    assert wg.navigate(Corridor(), (4, 0), max_steps=4)
    journey = wg.navigate(Corridor(), (4, 0), max_steps=3)
    assert (journey.status, journey.steps, journey.cost) == (Status.LIMIT, 3, 3)
    world = Corridor(jammed=True)
    journey = wg.navigate(world, (4, 0), patience=3)
    assert (journey.status, journey.cost, world.steps) == (Status.STUCK, 0, [(1, 0)] * 3)


def test_the_simulated_world():
    grid = wg.Grid.from_text("S.#..\n..#..\n.....")
    world = wg.SimulatedWorld(grid, sight=9)
    assert world.observe().visible[0].tolist() == [True, True, True, False, False]
    for cell in [(2, 0), (1, 1), (0, 0)]:
        with pytest.raises(wg.WaygridError, match="illegal"):
            world.step(cell)
    worlds = [wg.SimulatedWorld(grid, movers=3, doors=1, seed=seed) for seed in (1, 1, 2)]
    films = [[str(world.observe().grid) for _ in range(30)] for world in worlds]
    assert films[0] == films[1] != films[2]
    assert sum(a != b for a, b in pairwise(films[0])) > 20
    assert str(grid) == "S.#..\n..#..\n....."
    with pytest.raises(wg.WaygridError, match="room for 12 movers"):
        wg.SimulatedWorld(grid, movers=13)


@pytest.mark.parametrize(
    ("goal", "options"),
    [
        ((9, 6), {}),
        ([(9, 6), (9, 9)], {"turn_cost": 2, "via": [(0, 0)], "avoid": {(4, 3)}, "within": 1}),
        (lambda x, y: x == y == 9, {"algorithm": "bfs"}),
    ],
)
def test_each_recorded_plan_is_reproduced(goal, options, tmp_path, waygrid):
    plans = []

    def note(_, navigator):
        if len(plans) == navigator.replans:
            plans.append(navigator.route)

    (tmp_path / "plan-00000.waygrid").write_text("someone else's")
    world = wg.SimulatedWorld(wg.load("meadow"), sight=3, movers=3)
    wg.navigate(world, goal, wait=20, record=tmp_path, on_tick=note, **options)
    other, *files = sorted(tmp_path.iterdir())
    assert other.read_text() == "someone else's"
    assert len(files) > 2
    for file, plan in zip(files, plans, strict=True):
        again = json.loads(waygrid("route", file, "--json").output)
        assert list(map(tuple, again["cells"])) == plan.cells


RECORD = np.dtype([("terrain", "u1"), ("visible", "?"), ("cost", ">f4")])
TILES = np.array([[(0, 1, 2), (1, 1, 2), (9, 0, -5)]], RECORD)
TABLE = {0: 1, 1: wg.WALL}


@pytest.mark.parametrize("layout", [{}, {"dtype": RECORD, "size": (3, 1)}])
def test_records_are_copied_and_hidden_ones_are_not_read(layout):
    data = bytearray(TILES.tobytes()) if layout else TILES.copy()
    snapshot = wg.Snapshot.from_records(data, (0, 0), costs=TABLE, **layout)
    data[0] = 1
    assert snapshot.grid.costs.tolist() == [[2, wg.WALL, wg.WALL]]
    assert snapshot.visible.tolist() == [[True, True, False]]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"records": TILES.tobytes()[:-1], "dtype": RECORD, "size": (3, 1)}, "has 17 bytes"),
        ({"records": TILES.tobytes(), "dtype": RECORD}, "size=.width, height."),
        ({"records": np.ones((1, 3))}, "structured array"),
        ({"size": (1, 3)}, "arrays are .y, x."),
        ({"costs": None}, "give costs="),
        ({"costs": {0: 1}}, "tile id 1"),
        ({"cost": "price"}, "no field 'price'"),
        ({"visible": None, "costs": {0: 1, 1: 1, 9: 1}}, "negative cost"),
        ({"position": (2, 0)}, "hidden"),
    ],
)
def test_bad_records(changes, message):
    with pytest.raises(wg.WaygridError, match=message):
        wg.Snapshot.from_records(**{"records": TILES, "position": (0, 0), "costs": TABLE} | changes)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda g: wg.Snapshot(g, (5, 0)), "position"),
        (lambda g: wg.Snapshot(g.costs, (0, 0)), "needs a wg.Grid"),
        (lambda g: wg.Snapshot(g, (0, 0), np.ones((3, 1), bool)), "shape"),
        (lambda g: wg.Navigator((0, 0), unknown_cost=-1), "negative"),
        (lambda g: wg.Navigator((0, 0), speed=2), "unknown option"),
        (lambda g: wg.Navigator((0, 0)).next_step(g), "needs a wg.Snapshot"),
        (lambda g: wg.navigate(g, (0, 0)), "observe"),
        (lambda g: wg.SimulatedWorld(g), "no start"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(wg.WaygridError, match=message):
        call(wg.Grid.from_text("..."))
