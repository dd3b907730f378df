"""`waygrid crowd`, and the files that a plan is written to."""

import csv
import json
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image, ImageColor

import waygrid as wg
from waygrid.render import palette

from .referee import check_tick
from .test_plans import oracle_of

SCENARIO = "version 1\n" + "".join(
    f"0\tbay.map\t5\t2\t{ends}\t4\n" for ends in ("0\t0\t4\t0", "4\t0\t0\t0", "2\t1\t2\t1")
)


@pytest.fixture
def bay(write):
    return write("bay.txt", ".....\n##.##\n")


def test_a_scenario_s_first_rows_go_to_json(waygrid, write, bay, tmp_path):
    out = tmp_path / "plan.json"
    result = waygrid("crowd", bay, write("a.scen", SCENARIO), "--agents", 2, "--out", out)
    plan = json.loads(out.read_text())
    assert result.exit_code == 0
    assert result.output.startswith(f"2 units in {plan['makespan']} ticks")
    assert (plan["status"], plan["lower_bound"]) == ("FOUND", 8)
    assert plan["positions"][:: plan["makespan"]] == [[[0, 0], [4, 0]], [[4, 0], [0, 0]]]


def test_a_table_goes_to_csv(waygrid, write, bay, tmp_path):
    table, out = write("a.csv", "goal_x;goal_y;start_x;start_y\n4;0;2;0\n"), tmp_path / "plan.csv"
    assert waygrid("crowd", bay, table, "--out", out).exit_code == 0
    assert out.read_text().split() == ["tick,unit,x,y", "0,0,2,0", "1,0,3,0", "2,0,4,0"]


def test_a_seed_places_the_units(waygrid, tmp_path):
    def starts(seed):
        waygrid("crowd", "meadow", "--agents", 5, "--seed", seed, "--out", tmp_path / "plan.json")
        return json.loads((tmp_path / "plan.json").read_text())["positions"][0]

    assert starts(1) == starts(1) != starts(2)


def test_a_plan_is_animated(waygrid, tmp_path):
    out = tmp_path / "plan.gif"
    assert waygrid("crowd", "meadow", "--improve", 0.01, "--out", out).exit_code == 0
    with Image.open(out) as gif:
        assert gif.n_frames > 10


def test_a_terminal_gets_a_bar(waygrid):
    assert "Planning" in waygrid("crowd", "meadow", FORCE_COLOR="1").stderr


def test_no_plan_exits_with_1_and_writes_nothing(waygrid, write, tmp_path):
    line, table = write("line.txt", "...\n"), write("a.csv", "0,0,2,0\n2,0,0,0\n")
    result = waygrid("crowd", line, table, "--out", tmp_path / "plan.json")
    assert (result.exit_code, result.output) == (1, "No plan exists (UNREACHABLE).\n")
    assert not (tmp_path / "plan.json").exists()


@pytest.mark.parametrize(
    ("name", "text", "flags", "message"),
    [
        ("a.scen", SCENARIO, ["--agents", 4], "has 3 units, not 4"),
        ("a.scen", SCENARIO.replace("\t5\t", "\t6\t"), [], "line 2 is for a map of 6 x 2"),
        ("a.csv", "0,0,4,0\n0,0,3,0\n", [], "line 1 and line 2: unit 0 and unit 1 have the same"),
        ("a.csv", "0,0,0,1\n", [], "line 1: the goal of unit 0, (0, 1), is a wall"),
        ("a.csv", "0,0,4,0\n1,0,x,0\n", [], "line 2: expected four numbers"),
        ("a.csv", "0,0,9,0\n", [], "line 1: the goal (9, 0) is off"),
        ("a.csv", "0,0,4,0\n", ["--size", 2], "line 1: the start of unit 0, (0, 0), has no room"),
        ("a.csv", "0,0,4,0\n1,0,3,0\n", ["--sizes", "1,2"], "line 2: the start of unit 1, (1, 0)"),
        ("a.csv", "0,0,4,0\n", ["--sizes", "1,0"], "as in 1,1,2, not '1,0'"),
        ("a.csv", "0,0,4,0\n", ["--sizes", "1,1"], "has 2 sizes, for 1 unit"),
        ("a.csv", "0,0,4,0\n", ["--sizes", "1", "--size", 1], "use one of them"),
        ("a.csv", "0,0,4,0\n", ["--out", "a.png"], "a plan goes to a .json, .csv or .gif file"),
    ],
)
def test_bad_input_is_named(waygrid, write, bay, name, text, flags, message):
    result = waygrid("crowd", bay, write(name, text), *flags)
    assert result.exit_code == 2
    assert message in result.output


def test_too_many_units_do_not_fit(waygrid, bay):
    assert "largest region has 6 cells" in waygrid("crowd", bay, "--agents", 7).output


def test_the_units_file_is_never_replaced(waygrid, write, bay):
    table = write("a.csv", "0,0,4,0\n")
    assert waygrid("crowd", bay, table, "--out", table).exit_code == 2
    assert table.read_text() == "0,0,4,0\n"


def test_a_table_has_world_coordinates(tmp_path):
    grid = wg.Grid.from_costs(np.ones((1, 2)), placement=wg.Placement((10, 0, 0, 0, 10, 0)))
    wg.export(wg.plan_crowd(grid, [(0, 0)], [(1, 0)]), tmp_path / "plan.csv")
    last = list(csv.DictReader((tmp_path / "plan.csv").read_text().splitlines()))[-1]
    assert (float(last["world_x"]), float(last["world_y"])) == grid.to_world((1, 0))


def test_an_animation_is_never_drawn_on_a_map_that_has_changed(tmp_path):
    grid = wg.Grid.from_text("...")
    plan = wg.plan_crowd(grid, [(0, 0)], [(2, 0)])
    wg.export(plan, tmp_path / "plan.gif")
    grid[1, 0] = wg.WALL
    with pytest.raises(wg.WaygridError, match="as grid="):
        wg.export(plan, tmp_path / "plan.gif")


@pytest.mark.parametrize(
    ("flags", "sizes"),
    [
        (["--size", 2], [2] * 6),
        (["--sizes", "1,3,2", "--no-following"], [1, 3, 2] * 2),
        (["--sizes", "2,1", "--assign"], [2, 1] * 3),
    ],
)
def test_large_units_are_placed_and_kept_apart(waygrid, write, tmp_path, flags, sizes):
    text, out = ("." * 11 + "\n") * 9, tmp_path / "plan.json"
    result = waygrid("crowd", write("hall.txt", text), "--agents", 6, *flags, "--out", out)
    plan, oracle = json.loads(out.read_text()), oracle_of(wg.Grid.from_text(text))
    assert (result.exit_code, plan["sizes"]) == (0, sizes)
    for before, after in pairwise([tuple(cell) for cell in row] for row in plan["positions"]):
        check_tick(oracle, before, after, sizes, "--no-following" not in flags)


def test_bodies_that_overlap_or_find_no_room_are_named(waygrid, write):
    hall, table = write("hall.txt", ".....\n" * 2), write("a.csv", "0,0,0,0\n\n1,0,3,0\n")
    assert "line 1 and line 3: the start" in waygrid("crowd", hall, table, "--size", 2).output
    assert "no room for one of size 2" in waygrid("crowd", hall, "--size", 2, "--agents", 3).output
    assert "place a unit of size 3" in waygrid("crowd", hall, "--sizes", "1,3").output


def test_any_unit_may_take_any_goal(waygrid, write, tmp_path):
    line, table = write("line.txt", "....\n"), write("a.csv", "0,0,3,0\n2,0,1,0\n")
    assert waygrid("crowd", line, table, "--assign", "--out", tmp_path / "plan.json").exit_code == 0
    assert json.loads((tmp_path / "plan.json").read_text())["assignment"] == [1, 0]


@pytest.mark.parametrize("crop", [False, True])
def test_a_body_is_drawn_and_listed_at_its_size(tmp_path, crop):
    grid, areas = wg.Grid.from_costs(np.ones((4, 6))), []
    for size in (1, 3):
        plan = wg.plan_crowd(grid, [(0, 0)], [(2, 0)], sizes=size)
        wg.export(plan, tmp_path / "plan.gif", crop=crop)
        with Image.open(tmp_path / "plan.gif") as gif:
            pixels = np.array(gif.convert("RGB"))
        areas.append((pixels == ImageColor.getrgb(palette.ROUTES[0])).all(axis=2).sum())
    assert areas[1] > 9 * areas[0] > 0
    wg.export(plan, tmp_path / "plan.csv")
    assert (tmp_path / "plan.csv").read_text().split()[:2] == ["tick,unit,x,y,size", "0,0,0,0,3"]
