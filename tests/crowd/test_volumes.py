"""Crowds and plans on a `Grid3D`: on floors, flying and under gravity."""

import pickle

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import waygrid as wg
from strategies import CORNERS
from volume_scenes import VolumeScene, volumes

from .fleets import MIXES, fleet, shuffled
from .live_referee import Referee, oracle_of
from .referee import cells, check_plan, collision, fewest_steps, is_solvable, scatter, sizes_for
from .test_assigning import NO_WAY, check_assigned, least_steps
from .test_execution import check_run
from .test_plans import WAYS, plan_by

FEWER = settings(max_examples=settings().max_examples // 3)
TINY = st.tuples(st.integers(2, 3), st.integers(1, 2), st.integers(1, 2))


def air(moves, shape=(2, 2, 2)):
    return wg.Grid3D.from_costs(np.ones(shape), moves=moves)


def ground(heights, moves, depth=8):
    """Columns of wall, by `[y, x]`."""
    return wg.Grid3D.from_walls(np.arange(depth)[:, None, None] < np.array(heights), moves=moves)


def bridge():
    """Two storeys of 2 x 2 for a walker, at z = 1 and z = 4."""
    grid = ground([[1, 1], [1, 1]], wg.Walk(8))
    grid[:, :, 3] = wg.WALL
    return grid


@FEWER
@given(volumes())
def test_every_tick_is_legal_for_any_units_orders_delays_and_edits(scene):
    referee = Referee(wg.Crowd(scene.grid), lambda _: scene.oracle())
    referee.play(scene.chance, [None], sizes_for(scene.rule), scene.edit, ticks=14)
    twin = pickle.loads(pickle.dumps(referee.crowd))
    assert np.array_equal(twin.points, referee.crowd.points)
    assert twin.step().shape == twin.goals.shape == (len(twin), 3)


@FEWER
@given(volumes(), st.integers(1, 20))
def test_a_unit_is_cut_off_exactly_while_it_has_no_way(scene, count):
    referee, chance = Referee(wg.Crowd(scene.grid), lambda _: scene.oracle()), scene.chance
    starts = scatter(scene.oracle().costs, count, chance)
    goals = scatter(scene.oracle().costs, count, chance)
    for start, goal in zip(starts, goals, strict=True):
        referee.add(start, goal)
    for _ in range(8):
        scene.edit()
        referee.note_edit()
        before, after = cells(referee.crowd.positions), referee.step()
        for unit in scatter(range(len(starts)), 3, chance):
            if before[unit] == after[unit]:
                has_way = fewest_steps(referee.oracle(), before[unit], goals[unit]) is not None
                assert referee.crowd.cut_off[unit] != has_way


@FEWER
@given(volumes(shapes=TINY), st.integers(2, 3), st.booleans(), WAYS)
def test_tiny_volumes_agree_with_brute_force(scene, count, following, way):
    oracle = scene.oracle()
    count = count if len(oracle.costs) <= 6 else 2
    starts, goals = (scatter(oracle.costs, count, scene.chance) for _ in range(2))
    plan = plan_by(way, scene.grid, starts, goals, following=following)
    if is_solvable(oracle, starts, goals, following=following):
        check_plan(oracle, plan, starts, goals, following=following)
    else:
        assert (plan.status, plan.positions.shape) == (wg.Status.UNREACHABLE, (0, len(starts), 3))


@FEWER
@given(volumes(), st.integers(2, 16), MIXES, st.booleans(), st.sampled_from([0, 0.003]), WAYS)
def test_plans_are_legal_and_run_under_delays(scene, count, mix, following, improve, way):
    oracle, chance = scene.oracle(), scene.chance
    sizes, starts = fleet(scene, min(count, len(oracle.costs) // 4 + 1), mix)
    goals = shuffled(oracle, starts, sizes, chance)
    options = {"sizes": sizes, "following": following, "improve": improve, "time_limit": 0.3}
    plan = plan_by(way, scene.grid, starts, goals, **options)
    assume(plan.status is not wg.Status.LIMIT and plan.makespan < 200)
    check_plan(oracle, plan, starts, goals, sizes, following)
    assert check_run(oracle, plan, 0, chance, following) <= plan.makespan
    check_run(oracle, pickle.loads(pickle.dumps(plan)), 0.3, chance, following)


@FEWER
@given(volumes(), st.integers(1, 14), st.integers(0, 4), st.booleans())
def test_there_is_a_plan_if_there_is_an_assignment(scene, count, spare, following):
    oracle = scene.oracle()
    assume(oracle.costs)
    starts, goals = (scatter(oracle.costs, n, scene.chance) for n in (count, count + spare))
    plan = wg.plan_crowd(scene.grid, starts, goals, assign=True, following=following)
    if (least := least_steps(oracle, starts, goals, plan.sizes)) < NO_WAY:
        check_assigned(oracle, plan, starts, goals, following)
        assert plan.lower_bound == least
    else:
        assert plan.status is wg.Status.UNREACHABLE


@pytest.mark.parametrize(
    ("grid", "first", "second", "they_cross"),
    [
        (air(18), [(0, 0, 0), (1, 0, 1)], [(1, 0, 0), (0, 0, 1)], True),
        (air(18), [(0, 0, 0), (0, 1, 1)], [(0, 0, 1), (0, 1, 0)], True),
        (air(18), [(0, 0, 0), (1, 1, 0)], [(1, 0, 1), (0, 1, 1)], False),
        (air(26), [(0, 0, 0), (1, 1, 1)], [(1, 0, 0), (0, 1, 1)], True),
        (air(26), [(0, 0, 0), (1, 1, 1)], [(1, 0, 1), (0, 1, 0)], True),
        (air(26), [(0, 0, 0), (1, 1, 1)], [(0, 0, 1), (1, 1, 0)], True),
        (air(26), [(0, 0, 0), (1, 1, 1)], [(1, 0, 0), (0, 1, 0)], False),
        (air(8), [(0, 0, 1), (1, 1, 1)], [(1, 0, 1), (0, 1, 1)], True),
        (air(8), [(0, 0, 0), (1, 1, 0)], [(1, 0, 1), (0, 1, 1)], False),
        (
            ground([[3, 1], [3, 2]], wg.Walk(8)),
            [(0, 0, 3), (1, 1, 2)],
            [(0, 1, 3), (1, 0, 1)],
            True,
        ),
        (bridge(), [(0, 0, 1), (1, 1, 1)], [(1, 0, 4), (0, 1, 4)], False),
    ],
)
def test_which_steps_cross(grid, first, second, they_cross):
    starts, goals = zip(first, second, strict=True)
    assert ("crossed" in str(collision(oracle_of(grid), starts, goals))) == they_cross
    plan, crowd = wg.plan_crowd(grid, starts, goals), wg.Crowd(grid)
    crowd.add(*first), crowd.add(*second)
    crowd.step()
    assert crowd.arrived.all() == (plan.makespan == 1) == (not they_cross)


@pytest.mark.parametrize("moves", [4, wg.Moves(8, wrap="xy"), 6, 26, wg.Walk(8, drop=1)], ids=str)
def test_a_squad_gathers_follows_and_queues(moves):
    chance = np.random.default_rng(1)
    rule = moves if isinstance(moves, wg.Moves) else wg.Moves(moves)
    grid = VolumeScene(np.ones((4, 6, 6)), chance, rule).grid
    referee = Referee(wg.Crowd(grid))
    *starts, rally, home, station = scatter(referee.oracle().costs, 11, chance)
    leader, *squad = (referee.add(start, rally) for start in starts)
    assert rally in referee.settle(150)[-1]
    referee.set_goal(leader, home)
    referee.follow(squad, leader)
    assert referee.settle(150)[-1][0] == home
    referee.set_goal(squad, station, queue=True)
    for _ in range(300):
        for unit, cell in zip(referee.crowd.units, referee.step(), strict=True):
            if cell == station and unit != leader:
                referee.remove(unit)
    assert referee.crowd.units == [leader]


@pytest.mark.parametrize("corners", CORNERS)
@pytest.mark.parametrize("count", [18, 26])
def test_a_flyers_lower_bound_is_the_fewest_steps(count, corners):
    chance = np.random.default_rng(0)
    walls = chance.random((12, 20, 24)) < 0.3
    grid = wg.Grid3D.from_walls(walls, moves=wg.Moves(count, corners), spacing=(1, 2, 3))
    starts, goals = (scatter(cells(np.argwhere(grid.regions().T == 1)), 30, chance) for _ in "ab")
    routes = grid.route_many(zip(starts, goals, strict=True), algorithm="bfs")
    assert wg.plan_crowd(grid, starts, goals).lower_bound == sum(it.steps for it in routes) > 200


def test_a_follower_keeps_up_on_a_staircase():
    referee = Referee(wg.Crowd(ground([[1, 2, 3, 4, 5, 6]], wg.Walk(4))))
    referee.follow(referee.add((0, 0, 1)), referee.add((2, 0, 3), (5, 0, 6)))
    assert referee.settle(20)[-1] == [(4, 0, 5), (5, 0, 6)]


def test_a_walker_sets_off_when_a_step_is_built_and_stops_when_the_ground_goes():
    grid = ground([[1, 1, 3, 3]], wg.Walk(4))
    crowd = wg.Crowd(grid)
    crowd.add((0, 0, 1), (3, 0, 3))
    assert (cells(crowd.step()), crowd.cut_off[0]) == ([(0, 0, 1)], True)
    grid[1, 0, 1] = wg.WALL
    assert (cells(crowd.step()), crowd.cut_off[0]) == ([(1, 0, 2)], False)
    grid[1, 0, 1] = 1
    assert (cells(crowd.step()), crowd.cut_off[0]) == ([(1, 0, 2)], True)


def test_a_walker_notices_a_wall_far_above_its_feet():
    grid = ground([[1, 1, 1, 1]], wg.Walk(4, height=6))
    crowd = wg.Crowd(grid)
    crowd.add((0, 0, 1), (3, 0, 1))
    crowd.step()
    grid[2, 0, 6] = wg.WALL
    assert (cells(crowd.step()), crowd.cut_off[0]) == ([(1, 0, 1)], True)


def test_a_walker_is_not_pushed_off_a_ledge_that_it_cannot_climb():
    referee = Referee(wg.Crowd(ground([[4, 4, 4], [1, 1, 1]], wg.Walk(4))))
    referee.add((1, 0, 4)), referee.add((0, 0, 4), (2, 0, 4))
    assert all(row[0][2] == 4 for row in referee.run(40))


@pytest.mark.parametrize("seed", range(5))
def test_the_top_of_the_stairs_is_dug_out_above_a_jam(seed):
    grid, chance = air(4, (2, 2, 4)), np.random.default_rng(seed)
    grid[:, :, 1] = wg.WALL
    grid.link((1, 0, 0), (1, 0, 1), 1)
    referee = Referee(wg.Crowd(grid))
    for ends in zip(*(scatter(referee.oracle().costs, 7, chance) for _ in "ab"), strict=True):
        referee.add(*ends)
    for cost in [wg.WALL, 1] * 10:
        grid[1, 0, 1] = cost
        referee.note_edit()
        referee.step()
    assert not referee.crowd.cut_off.any()


def test_a_slow_flyer_is_drawn_between_floors():
    crowd = wg.Crowd(air(6))
    crowd.add((0, 0, 0), (0, 0, 1), speed=0.25)
    crowd.step()
    assert crowd.points.tolist() == [[0, 0, 0.25]]


def test_units_have_grids_of_their_own():
    referee = Referee(wg.Crowd(air(6, (3, 3, 3))))
    referee.add((0, 0, 0), (2, 2, 2)), referee.add((2, 0, 0), (0, 2, 2), grid=air(26, (3, 3, 3)))
    assert referee.settle(20)[-1] == [(2, 2, 2), (0, 2, 2)]


KNIGHTS = air(wg.Moves.custom([(1, 2), (-1, -2)], jump=True))


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (lambda: wg.Crowd(air(6)).add((0, 0)), r"three numbers \(x, y, z\), not \(0, 0\)"),
        (lambda: wg.Crowd(air(6)).add((0, 0, 0), (1, 1)), "three numbers"),
        (lambda: wg.Crowd(air(6)).add((0, 0, 0), size=2), "size 2 needs a flat map or floors"),
        (lambda: wg.Crowd(bridge()).add((0, 0, 1), size=2), r"with Walk\(8"),
        (lambda: wg.Crowd(air(4)).add((0, 1, 0), size=2), r"\(0, 1, 0\) has no room"),
        (lambda: wg.Crowd(bridge()).add((0, 0, 5)), r"\(0, 0, 5\), no place to stand"),
        (lambda: wg.Crowd(bridge()).add((0, 0, 3)), r"\(0, 0, 3\), a wall"),
        (lambda: wg.Crowd(air(6)).add((0, 0, 1), grid=air(wg.Walk())), "flying, not .* walking"),
        (lambda: wg.Crowd(air(4)).add((0, 0, 0), grid=air(4).floor(0)), "2 x 2 x 2 .* not 2 x 2 "),
        (lambda: wg.Crowd(air(4)).add((0, 0, 0), grid=KNIGHTS), "leap as far in y"),
        (lambda: wg.plan_crowd(air(26), [(0, 0, 0)], [(0, 0, 0)], sizes=2), "flat map or floors"),
        (lambda: wg.plan_crowd(bridge(), [(0, 0, 1)], [(0, 0, 2)]), "unit 0, .* no place to stand"),
        (lambda: wg.plan_crowd(air(6), {(0, 0, 0)}, []), r"a list of \(x, y, z\) cells"),
    ],
)
def test_refusals(call, reason):
    with pytest.raises(wg.WaygridError, match=reason):
        call()
