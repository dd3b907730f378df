"""The navigator on a `Grid3D`, where there is no fog."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import waygrid as wg
from navigation.test_navigator import check_plans_through_edits
from volume_scenes import volumes

FEWER = settings(max_examples=settings().max_examples // 2)


def air(moves=6):
    return wg.Grid3D.from_costs(np.ones((3, 3, 3)), moves=moves)


@FEWER
@given(volumes(), st.sampled_from(["", "within", "closest", "via", "penalty", "function"]))
def test_with_no_changes_it_costs_the_optimum(scene, option):
    start, goal = scene.pick(), scene.pick()
    penalty = {scene.pick(): 2.5 for _ in range(8)}
    options = {"within": 1, "closest": True, "via": [scene.pick()], "penalty": penalty}
    options = {name: value for name, value in options.items() if name == option}
    target = (lambda *cell: cell == goal) if option == "function" else goal
    route = scene.grid.route(start, target, **options)
    journey = wg.navigate(wg.SimulatedWorld(scene.grid, start), target, **options)
    assert journey.status.name == route.status.name.replace("FOUND", "ARRIVED")
    if route:
        assert (journey.cost, journey.replans) == (pytest.approx(route.cost), 0)


@FEWER
@given(volumes(), st.booleans())
def test_after_any_edit_the_plan_is_legal_and_is_not_left_dearer(scene, is_pickled):
    check_plans_through_edits(scene, scene.pick(), scene.pick(), is_pickled=is_pickled)


def test_a_walker_takes_a_bridge_that_is_built():
    grid = wg.Grid3D.from_costs(np.ones((4, 6, 5)), moves=wg.Walk(4))
    grid[:, :, 0] = wg.WALL
    grid[2, :5, 0] = 1
    navigator = wg.Navigator((4, 0, 1))
    navigator.next_step(wg.Snapshot(grid, (0, 0, 1)))
    grid[2, 0, 0] = wg.WALL
    assert navigator.next_step(wg.Snapshot(grid, (0, 0, 1))) == (1, 0, 1)
    assert (navigator.replans, navigator.route.cost) == (1, 4)


@pytest.mark.parametrize(("edited", "searches"), [((1, 1, 1), 1), ((8, 8, 8), 0)])
def test_a_flyer_searches_only_for_an_edit_that_could_help(edited, searches, monkeypatch):
    grid = wg.Grid3D.from_costs(np.ones((9, 9, 9)))
    grid[1, :2, :2] = grid[8, 8, 8] = wg.WALL
    navigator, calls, route = wg.Navigator((2, 0, 0)), [], wg.Grid3D.route
    navigator.next_step(wg.Snapshot(grid, (0, 0, 0)))
    monkeypatch.setattr(wg.Grid3D, "route", lambda *given: calls.append(given) or route(*given))
    grid[edited] = 1
    navigator.next_step(wg.Snapshot(grid, (0, 0, 0)))
    assert len(calls) == searches


def test_a_volume_of_another_depth_is_a_new_level():
    navigator = wg.Navigator((0, 0, 2))
    for z in 0, 1:
        navigator.next_step(wg.Snapshot(air(), (0, 0, z)))
    assert navigator.cost == 1
    navigator.next_step(wg.Snapshot(wg.Grid3D.from_costs(np.ones((4, 3, 3))), (0, 0, 1)))
    assert navigator.cost == 0


def test_a_flyer_gets_past_movers_and_doors():
    world = wg.SimulatedWorld(air(26), (0, 0, 0), movers=5, doors=[(1, 1, 1)], calm_after=3)
    assert [world.grid[cell] for cell in world.movers] == [wg.WALL] * 5
    assert wg.navigate(world, (1, 1, 1), within=1, wait=9)


def test_a_recorded_plan_is_found_again(tmp_path, waygrid):
    world, options = wg.SimulatedWorld(air(), (0, 0, 0)), {"penalty": {(0, 0, 2): 4}}
    journey = wg.navigate(world, (0, 0, 2), avoid=[(0, 0, 1)], record=tmp_path, **options)
    assert journey.cost == 8
    assert '"cost": 8' in waygrid("route", tmp_path / "plan-00000.waygrid", "--json").output


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (lambda: wg.Snapshot(air(), (0, 0, 0), visible=[(1, 0, 0)]), "no fog .* visible must be"),
        (lambda: wg.SimulatedWorld(air(), (0, 0, 0), sight=3), "sight must be None, not 3"),
        (lambda: wg.SimulatedWorld(air(wg.Walk()), (0, 0, 0), movers=1), "movers must be 0"),
        (lambda: wg.Snapshot(air(), (0, 0)), "three numbers"),
        (lambda: wg.Navigator((1, 1)).next_step(wg.Snapshot(air(), (0, 0, 0))), "three numbers"),
        (lambda: wg.navigate(wg.SimulatedWorld(air(), (0, 0, 0)), (1, 1, 1), turn_cost=1), "turn"),
    ],
)
def test_refusals(call, reason):
    with pytest.raises(wg.WaygridError, match=reason):
        call()
