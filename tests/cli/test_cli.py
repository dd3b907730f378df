"""The command line."""

import json

import numpy as np
import pytest
from rich.text import Text

import waygrid as wg
from waygrid import generate

MAP = "type octile\nheight 2\nwidth 5\nmap\n...@.\n...@.\n"
COLOUR = {"FORCE_COLOR": "1", "TERM": "xterm-256color", "LINES": "24"}


def test_route_draws_the_map(waygrid):
    result = waygrid("route", "yard", "--algorithm", "Dijkstra")
    assert result.exit_code == 0
    assert result.output.splitlines() == [
        "..ooo",
        "..S#o",
        ".~#.o",
        "#~.oo",
        "...G#",
        "Route from (2, 1) to (3, 4): 8 steps, cost 7, 16 cells expanded by dijkstra.",
    ]


def test_route_is_in_colour_on_a_terminal(waygrid):
    output = waygrid("route", "yard", **COLOUR).output
    assert "\x1b[" in output
    assert Text.from_ansi(output).plain.splitlines()[1].split() == list("..S#o")


@pytest.mark.parametrize("env", [{}, COLOUR])
@pytest.mark.parametrize(("goal", "shrunk"), [("7,5", False), ("699,333", True)])
def test_a_large_map_is_made_to_fit(waygrid, write, env, goal, shrunk):
    grid = generate.noise(700, 334, walls=0.05)
    grid[0, 0] = grid[7, 5] = grid[699, 333] = 1
    output = waygrid(
        "route", write("a.txt", str(grid)), "--from", "0,0", "--to", goal, **env
    ).output
    *picture, caption, _ = Text.from_ansi(output.strip()).plain.splitlines()
    assert max(map(len, picture)) <= 80
    assert len(picture) <= (18 if env else 100)
    assert "of 700 x 334" in caption
    assert ("shrunk" in caption) == shrunk
    assert set("".join(picture)) >= set("▀" if env and shrunk else "SoG")


def test_json(waygrid):
    result = waygrid("route", "meadow", "--from", "(4, 4)", "--to", "4 3", "--json")
    assert json.loads(result.output) == {
        "status": "FOUND",
        "cost": 1,
        "steps": 1,
        "cells": [[4, 4], [4, 3]],
        "expanded": 2,
        "algorithm": "astar",
    }


@pytest.mark.parametrize(
    ("options", "status"),
    [("--to 5,4", "GOAL_BLOCKED"), ("--to 6,4 --max-cost 7", "LIMIT")],
)
def test_no_route_exits_with_1(waygrid, options, status):
    result = waygrid("route", "meadow", "--json", *options.split())
    answer = json.loads(result.output)
    assert (result.exit_code, answer["status"], answer["cost"]) == (1, status, None)
    for command in ("route", "trace", "compare"):
        result = waygrid(command, "meadow", *options.split())
        assert result.exit_code == 1
        assert status in result.output


@pytest.mark.parametrize(
    ("options", "cost"),
    [("", 2), ("--moves 8", 2), ("--corners one", 2**0.5), ("--corners one --diagonal 1", 1)],
)
def test_movement_options(waygrid, write, options, cost):
    result = waygrid("route", write("a.txt", "S#\n.G"), "--json", *options.split())
    assert json.loads(result.output)["cost"] == cost


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("route [bold]nowhere", "[bold]nowhere: no such file"),
        ("route meadow", "--to X,Y"),
        ("route yard --to 1.5,2", "two whole numbers"),
        ("route yard --to 9,9", "off the 5 x 5 map"),
        ("route yard --from -1,0", "off the 5 x 5 map"),
        ("route yard --moves 5", "'5'"),
        ("route yard --moves 4 --corners one", "needs --moves 8"),
        ("route yard --algorithm jps", "uniform"),
        ("trace yard --max-cost -1", "max_cost"),
        ("check yard", "no yard.scen"),
    ],
)
def test_bad_input_exits_with_2(waygrid, arguments, words):
    result = waygrid(*arguments.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr


def test_trace(waygrid):
    output = waygrid("trace", "meadow", "--to", "6,4", "--algorithm", "dijkstra").output
    assert output.count("Trip ") == 49
    assert output.split("Trip ")[6].splitlines() == [
        "6",
        "  take     (4, 6) at 2",
        "  add      (4, 7) at 3; (5, 6) at 7",
        "  skip     (4, 5) already cheaper; (3, 6) wall",
        "  frontier (2, 4) at 2; (4, 1) at 3; (5, 2) at 3; (4, 7) at 3; (5, 6) at 7",
    ]
    assert "frontier (2, 0) at 1; 1 more" in waygrid("trace", "yard", "--frontier", "1").output


def test_compare(waygrid):
    lines = [
        line.split() for line in waygrid("compare", "meadow", "--to", "6,4").output.split("\n")
    ]
    assert ["....S#G...", "....S#Go.."] in lines
    assert ["cost", "18", "cost", "8"] in lines


def test_check_agrees(waygrid, write):
    write("A.MAP.SCEN", "version 1\n0 a.map 5 2 0 0 2 1 2.41\n0 a.map 5 2 0 0 4 0 0\n")
    result = waygrid("check", write("a.map", MAP))
    assert result.exit_code == 0
    assert "2 of 2 rows agree" in result.output


def test_check_reports_each_disagreement(waygrid, write):
    rows = ["2 0 2", "2 0 3", "3 0 3", "4 0 4", "9 0 9"]
    scen = write("x.scen", "".join(f"0 a.map 5 2 0 0 {row}\n" for row in rows))
    result = waygrid("check", write("a.map", MAP), scen)
    assert result.exit_code == 1
    assert result.output.splitlines()[:5] == [
        "line 2: (0, 0) to (2, 0) should be 3, but the route costs 2",
        "line 3: (0, 0) to (3, 0) should be 3, but there is no route (GOAL_BLOCKED)",
        "line 4: (0, 0) to (4, 0) should be 4, but there is no route (UNREACHABLE)",
        "line 5: (0, 0) to (9, 0) should be 9, but an end is off the map",
        "x.scen: 1 of 5 rows agree, 4 disagree.",
    ]


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ([(0, 0), (2, 0)], "illegal step"),
        ([(0, 0), (1, 0)], "other ends"),
        ([(0, 0), (1, 1), (2, 0)], "claims 2"),
    ],
)
def test_check_does_not_take_the_engine_s_word(waygrid, write, monkeypatch, cells, words):
    path, costs = np.array(cells, np.int32).tobytes(), np.linspace(0, 2, len(cells)).tobytes()
    forged = wg.Route(wg.Status.FOUND, "jps", 1, path, costs, 2.0)
    monkeypatch.setattr(wg.Grid, "route", lambda *args, **options: forged)
    result = waygrid("check", write("a.map", MAP), write("a.scen", "0 a.map 5 2 0 0 2 0 2"))
    assert result.exit_code == 1
    assert words in result.output


def test_check_refuses_another_map_s_scenario(waygrid, write):
    result = waygrid("check", write("a.map", MAP), write("a.scen", "0 b.map 2 5 0 0 1 0 1"))
    assert result.exit_code == 2
    assert "is 5 x 2" in result.stderr
