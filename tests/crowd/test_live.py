"""`Crowd`: every tick is legal whatever happens, and on a still map the units arrive."""

import copy
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import waygrid as wg
from strategies import scenes

from .referee import cells, check_tick, fewest_steps, scatter
from .test_plans import ends_on, oracle_of


def crowd_of(grid, starts, goals, seed=0):
    crowd = wg.Crowd(grid, seed)
    for start, goal in zip(starts, goals, strict=True):
        crowd.add(start, goal)
    return crowd


def settle(crowd, most_ticks):
    """Step, checking each tick, until all have arrived or are cut off. Returns their cells."""
    oracle, rows = oracle_of(crowd.grid), [cells(crowd.positions)]
    for _ in range(most_ticks):
        rows.append(cells(crowd.step()))
        check_tick(oracle, *rows[-2:])
        if (crowd.arrived | crowd.cut_off).all():
            return rows
    pytest.fail(f"after {most_ticks} ticks: {crowd}")


@given(scenes(), st.integers(1, 30))
def test_every_tick_is_legal_under_any_rule_and_any_change(scene, count):
    chance, oracle = scene.chance, scene.oracle()
    starts = scatter(oracle.costs, count, chance)
    crowd = crowd_of(scene.grid, starts, [scene.pick() for _ in starts])
    for _ in range(12):
        event, units = chance.integers(8), crowd.units
        if event == 0 and units:
            crowd.remove(chance.choice(units))
        elif event == 1:
            for cell in scatter(oracle.costs.keys() - cells(crowd.positions), 2, chance):
                crowd.add(cell, scene.pick())
        elif event == 2:
            crowd.set_goal(scatter(units, chance.integers(10), chance), scene.pick())
        elif event < 6:
            scene.edit()
            oracle = scene.oracle()
        before, goals = cells(crowd.positions), cells(crowd.goals)
        after = cells(crowd.step())
        check_tick(oracle, before, after)

        # A unit with a goal of its own is cut off exactly when it has no way there.
        for unit in scatter(range(len(crowd)), 2, chance):
            if goals.count(goals[unit]) == 1 and before[unit] == after[unit]:
                assert crowd.cut_off[unit] == (
                    fewest_steps(oracle, before[unit], goals[unit]) is None
                )
                assert crowd.arrived[unit] == (after[unit] == goals[unit] in oracle.costs)


@given(scenes(palettes=[[1], [1, 2, 5], [0, 1]]))
def test_a_unit_alone_arrives_if_it_can_after_edits(scene):
    for start in scatter(scene.oracle().costs, 1, scene.chance):
        crowd = crowd_of(scene.grid, [start], [scene.pick()])
        for _ in range(5):
            crowd.step()
            scene.edit()
        can = scene.oracle().best(*cells(crowd.positions), cells(crowd.goals)) is not None
        settle(crowd, 100)
        assert (crowd.arrived[0], crowd.cut_off[0]) == (can, not can)


@pytest.mark.parametrize("moves", [4, 8, wg.Moves.hex(), wg.Moves(4, wrap="xy")], ids=str)
@pytest.mark.parametrize("make", [wg.generate.cave, wg.generate.rooms, wg.generate.hills])
def test_all_arrive_on_a_still_map(make, moves):
    grid = make(32, 32, moves=moves)
    starts, goals = ends_on(grid, 60)
    assert settle(crowd_of(grid, starts, goals), 2000)[-1] == goals


@pytest.mark.parametrize(
    ("length", "bay", "each_way"), [(5, 2, 1), (21, 1, 1), (200, 30, 1), (9, 4, 2), (21, 10, 3)]
)
def test_units_pass_in_a_corridor_with_one_bay(length, bay, each_way):
    grid = wg.Grid.from_walkable([[True] * length, [x == bay for x in range(length)]])
    starts = [(x, 0) for x in (*range(each_way), *range(length - each_way, length))]
    assert settle(crowd_of(grid, starts, starts[::-1]), 3000)[-1] == starts[::-1]


def test_a_script_gives_way_to_edits_and_removals():
    for tick in range(40, 90, 3):  # the two pairs are by then following a plan, or waiting for one
        grid = wg.Grid.from_text(".............\n######.######")
        starts = [(0, 0), (1, 0), (11, 0), (12, 0)]
        crowd = crowd_of(grid, starts, starts[::-1])
        for _ in range(tick):
            crowd.step()
        grid[6, 1] = wg.WALL
        if tick % 2:
            crowd.remove(1)
        for _ in range(30):
            check_tick(oracle_of(grid), cells(crowd.positions), cells(crowd.step()))


def test_units_sort_themselves_out_in_a_maze():
    grid = wg.generate.maze(21, 21)
    starts, goals = ends_on(grid, 16)
    assert settle(crowd_of(grid, starts, goals), 3000)[-1] == goals


def test_a_hopeless_deadlock_does_not_hold_up_passers_by():
    grid = wg.Grid.from_text("\n".join(["...........", *["#####......"] * 5]))
    grid.block((5, 0), (4, 0), both_ways=False)  # a unit that left the corridor could not return
    crowd = crowd_of(grid, [(1, 0), (4, 0)], [(4, 0), (1, 0)])
    for x in range(5, 11):
        crowd.add((x, 5))
    patrol, moved = crowd.add((5, 2)), 0
    for tick in range(600):
        if tick % 5 == 0:
            crowd.set_goal(patrol, (5, 2) if tick % 10 else (10, 2))
        moved += cells(crowd.positions)[-1] != cells(crowd.step())[-1]
    assert not crowd.arrived[:2].all()
    assert moved > 550


def test_a_unit_at_rest_steps_aside_and_comes_back():
    crowd = wg.Crowd(wg.Grid.from_text(".......\n###.###"))
    crowd.add((3, 0))
    crowd.add((0, 0), (6, 0))
    rows = settle(crowd, 30)
    assert (3, 1) in [row[0] for row in rows]
    assert rows[-1] == [(3, 0), (6, 0)]


def test_a_unit_is_not_pushed_where_it_could_never_come_back():
    grid = wg.Grid.from_text(".......\n###.#.#")
    grid.block((3, 1), (3, 0), both_ways=False)
    assert settle(crowd_of(grid, [(3, 0), (0, 0)], [(3, 0), (6, 0)]), 500)[-1] == [(3, 0), (6, 0)]


@pytest.mark.parametrize("moves", [4, 8])
@pytest.mark.parametrize("make", [wg.generate.cave, wg.generate.hills])
def test_units_sent_to_one_cell_gather_and_settle(make, moves):
    grid = make(32, 32, moves=moves)
    starts, (goal, *_) = ends_on(grid, 90)
    crowd = crowd_of(grid, starts, starts)
    crowd.set_goal(crowd.units, goal)
    resting = settle(crowd, 400)[-1]
    assert crowd.arrived.all()
    steps = [steps for *_, steps in oracle_of(grid).spread({goal: 0}, count_costs=False)]
    spread = oracle_of(grid).spread({goal: 0}, count_costs=False)
    assert [steps for cell, _, steps in spread if cell in resting] == steps[:90]
    assert cells(crowd.step()) == resting

    crowd.remove(resting.index(goal))
    assert goal in settle(crowd, 100)[-1]


def test_a_group_makes_room_for_another_unit_s_goal():
    crowd = wg.Crowd(wg.Grid.from_costs(np.ones((9, 9))))
    crowd.set_goal([crowd.add((x, 0)) for x in range(9)], (4, 4))
    settle(crowd, 50)
    crowd.add((0, 8), (4, 5))
    assert settle(crowd, 50)[-1][-1] == (4, 5)


def test_units_that_are_cut_off_wait_and_say_so_until_a_door_opens():
    grid = wg.Grid.from_text("....#.\n....#.\n....#.")
    starts = [(x, y) for x in range(2) for y in range(3)]
    crowd = crowd_of(grid, [*starts, (5, 2)], [(5, 0)] * 7)
    assert settle(crowd, 10)[-1] == [*starts, (5, 0)]
    assert crowd.cut_off.tolist() == [True] * 6 + [False]
    grid[4, 1] = 1
    crowd.step()
    assert not crowd.cut_off.any()
    settle(crowd, 50)
    assert crowd.arrived.all()


def test_a_short_cut_that_opens_is_taken():
    grid = wg.Grid.from_text("\n".join([".#."] * 40 + ["..."]))
    crowd = crowd_of(grid, [(0, 0)], [(2, 0)])
    crowd.step()
    grid[1, 0] = 1
    assert len(settle(crowd, 100)) == 4


def test_ground_that_gets_dear_is_avoided():
    grid = wg.Grid.from_costs(np.ones((5, 30)))
    crowd = crowd_of(grid, [(0, 0)], [(29, 0)])
    crowd.step()
    grid[15, :4] = 100
    assert (15, 4) in [cell for (cell,) in settle(crowd, 100)]


def test_ctrl_c_in_a_tick_does_not_lose_an_edit(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    grid = wg.Grid.from_text(".....")
    crowd = wg.Crowd(grid)
    crowd.add((0, 0), (4, 0))
    crowd.step()
    grid[3, 0] = wg.WALL
    monkeypatch.setattr("waygrid.crowd.routing.Router.follow_edits", interrupt)
    with pytest.raises(KeyboardInterrupt):
        crowd.step()
    monkeypatch.undo()
    assert (crowd.step().tolist(), crowd.cut_off.tolist()) == ([[1, 0]], [True])


def test_a_crowd_follows_a_live_grid():
    tiles = wg.TileMap(np.zeros((3, 5), int))
    crowd = crowd_of(tiles.grid({0: 1, 1: wg.WALL}), [(0, 0)], [(4, 0)])
    crowd.step()
    tiles[2, 0] = tiles[2, 1] = 1
    assert [(2, 2)] in settle(crowd, 20)


def test_units_keep_their_numbers_and_their_order():
    crowd = wg.Crowd(wg.Grid.from_text("....."))
    assert crowd.step().shape == (0, 2)
    assert [crowd.add((x, 0)) for x in range(3)] == [0, 1, 2]
    crowd.remove(0)
    assert crowd.add((0, 0)) == 3
    assert (crowd.units, cells(crowd.step())) == ([1, 2, 3], [(1, 0), (2, 0), (0, 0)])


def test_a_seed_fixes_the_moves():
    grid = wg.generate.cave(24, 24)
    first, again, other = (settle(crowd_of(grid, *ends_on(grid, 50), s), 900) for s in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda c: pickle.loads(pickle.dumps(c))])
def test_a_saved_crowd_goes_on(duplicate):
    crowd = crowd_of(wg.Grid.from_text("....\n...."), [(0, 0), (1, 0), (3, 0)], [(3, 1)] * 3)
    crowd.remove(1)
    crowd.step()
    twin = duplicate(crowd)
    assert (twin.units, cells(twin.positions)) == ([0, 2], cells(crowd.positions))
    assert (3, 1) in settle(twin, 20)[-1]
    assert twin.add((0, 0)) == 3


def test_a_crowd_does_not_make_edits_copy_the_map():
    grid = wg.Grid.from_text("....")
    crowd = crowd_of(grid, [(0, 0)], [(3, 0)])
    crowd.step()
    before = id(grid._editor.terrain)
    grid[2, 0] = 2
    assert id(grid._editor.terrain) == before


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda crowd: crowd.add((0, 0)), r"unit 0 is already at \(0, 0\)"),
        (lambda crowd: crowd.add((2, 0)), "a wall"),
        (lambda crowd: crowd.add((1, 0), (5, 5)), "goal .* is off the 3 x 1 map"),
        (lambda crowd: crowd.remove(1), "no unit 1"),
        (lambda crowd: crowd.set_goal([0, 7], (1, 0)), "no unit 7"),
        (lambda crowd: crowd.set_goal(crowd.arrived, (1, 0)), "no unit True"),
        (lambda crowd: wg.Crowd("yard"), "needs a Grid"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(call, message):
    crowd = crowd_of(wg.Grid.from_text("..#"), [(0, 0)], [(0, 0)])
    with pytest.raises(wg.WaygridError, match=message):
        call(crowd)
    assert cells(crowd.step()) == [(0, 0)]


def test_among_shelves_units_take_routes_with_few_turns():
    walls = np.zeros((61, 121), bool)
    walls[np.ix_(np.arange(61) % 3 > 0, np.arange(121) % 6 > 0)] = True
    grid = wg.Grid.from_walls(walls)
    crowd = wg.Crowd(grid)
    crowd.add((0, 0), (120, 60))
    cells = [(0, 0)]
    while not crowd.arrived.all():
        crowd.step()
        cells.append(tuple(crowd.positions[0].tolist()))
    assert np.diff(cells, n=2, axis=0).any(axis=1).sum() == 1
    assert len(grid.route((0, 0), (120, 60)).waypoints) > 3
