"""Each call that searches takes an option, or refuses it with a reason."""

import pytest

import waygrid as wg
from waygrid._inputs.options import CALLS, NAMES

A, B = (0, 0), (2, 0)
VALUES = {
    **{"avoid": [(1, 0)], "stop_at": [(1, 0)], "penalty": {(1, 0): 1}, "via": [(1, 1)]},
    **dict.fromkeys(["max_cost", "max_expanded", "within", "snap", "turn_cost", "workers"], 2),
    **{"closest": True, "heading": (1, 0), "prefer": "line", "algorithm": "astar"},
    **{"order": "best", "points_per_round": 3, "points_left": 1, "overdraw": True},
}
NEEDS = {"heading": {"turn_cost": 1}}
NEEDS |= {name: {"points_per_round": 3} for name in ("points_left", "overdraw")}
ASK = {
    "route": lambda grid, **it: grid.route(A, B, **it),
    "route_many": lambda grid, **it: grid.route_many([(A, B)], **it),
    "a navigator": lambda grid, **it: wg.navigate(wg.SimulatedWorld(grid, A), B, **it),
    "search": lambda grid, **it: grid.search(A, B, **it),
    "a field": lambda grid, **it: grid.field_to(B, **it),
    "a field's updated": lambda grid, **it: grid.field_to(B).updated(grid, **it),
    "cost_matrix": lambda grid, **it: grid.cost_matrix(A, B, **it),
    "routes_between": lambda grid, **it: wg.gis.routes_between(grid, [A, B], **it),
    "corridor": lambda grid, **it: grid.corridor(A, B, **it),
    "allocate": lambda grid, **it: wg.gis.allocate(grid, [A, B], **it),
    "reachable": lambda grid, **it: grid.reachable(A, B, **it),
    "chokepoints": lambda grid, **it: grid.chokepoints(A, B, **it),
    "route_any_angle": lambda grid, **it: grid.route_any_angle(A, B, **it),
    "route_vehicle": lambda grid, **it: grid.route_vehicle((*A, 0), B, turning_radius=1, **it),
    "regions": lambda grid, **it: grid.regions(**it),
    "plan_crowd": lambda grid, **it: wg.plan_crowd(grid, [A], [B], **it),
    "a Crowd": lambda grid, **it: wg.Crowd(grid, **it),
    "field_on_disk": lambda grid, **it: wg.field_on_disk("map.asc", A, "field.npy", **it),
}


@pytest.fixture
def grid(write, tmp_path, monkeypatch):
    write("map.asc", "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n2 2 2\n2 2 3\n")
    monkeypatch.chdir(tmp_path)
    return wg.Grid.from_text("...\n...")


@pytest.mark.parametrize("call", CALLS)
def test_an_option_is_taken_or_refused_with_a_reason(call, grid):
    for name in sorted(NAMES):
        if name in CALLS[call].options or name in CALLS[call].parameters:
            ASK[call](grid, **{name: VALUES[name]}, **NEEDS.get(name, {}))
        else:
            with pytest.raises(wg.WaygridError, match=rf"^{call} cannot take {name}: \w"):
                ASK[call](grid, **{name: VALUES[name]})


@pytest.mark.parametrize("call", CALLS)
def test_an_unknown_keyword_is_named(call, grid):
    with pytest.raises(wg.WaygridError, match="avoids"):
        ASK[call](grid, avoids=[B])


@pytest.mark.parametrize("call", CALLS)
def test_an_option_that_asks_for_nothing_is_never_refused(call, grid):
    ASK[call](grid, avoid=None, stop_at=None, max_cost=None, closest=False, snap=0, via=[])


@pytest.mark.parametrize("call", [call for call in CALLS if "avoid" in CALLS[call].options])
def test_a_bad_value_is_refused_as_it_is_by_route(call, grid):
    with pytest.raises(wg.WaygridError, match=r"cell to avoid \(9, 9\) is off"):
        ASK[call](grid, avoid=[(9, 9)])
