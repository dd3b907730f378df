"""`--order best` and `--points-per-round`."""

import json

import pytest


@pytest.fixture
def hall(write):
    """It marks no goal, and its last cell is cut off."""
    return write("hall.txt", "S.3...#.\n")


def test_a_tour_with_no_goal_ends_at_a_stop(waygrid, hall):
    tour = "route", hall, "--via", "5,0", "--via", "1,0", "--order", "best"
    result = waygrid(*tour)
    assert result.exit_code == 0
    assert "Route from (0, 0) to (5, 0): 5 steps, cost 7," in result.output
    assert result.output.endswith("Stops in order: (1, 0), (5, 0).\n")
    assert json.loads(waygrid(*tour, "--to", "0,0", "--json").output)["cost"] == 14
    assert "No route from (0, 0) to any stop: " in waygrid(*tour, "--max-cost", "2").output
    assert "marks no goal" in waygrid(*tour[:-2]).output


def test_a_tour_ends_at_the_goal_that_the_map_marks(waygrid):
    result = waygrid("route", "yard", "--via", "0,0", "--order", "best", "--json")
    assert json.loads(result.output)["cells"][-1] == [3, 4]


@pytest.mark.parametrize("more", [("--order", "best"), ("--to", "1,0")])
def test_a_stop_that_cannot_be_reached_is_named(waygrid, hall, more):
    asked = "route", hall, "--via", "1,0", "--via", "7,0", *more
    result = waygrid(*asked)
    assert result.exit_code == 1
    assert "No route from (0, 0): it cannot reach the stop (7, 0) (UNREACHABLE)." in result.output
    assert json.loads(waygrid(*asked, "--json").output)["unreachable"] == [[7, 0]]


def test_a_route_says_its_rounds(waygrid, hall):
    asked = "route", hall, "--to", "5,0", "--points-per-round", "3"
    assert waygrid(*asked).output.endswith("It takes 3 rounds, ending at (1, 0), (2, 0), (5, 0).\n")
    result = waygrid(*asked, "--overdraw", "--points-left", "2", "--json")
    assert json.loads(result.output)["rounds"] == [[2, 0], [5, 0]]


def test_a_field_counts_rounds(waygrid, hall, tmp_path):
    asked = "field", hall, "--points-per-round", "3"
    assert waygrid(*asked).output == "0,1,2,3,3,3,inf,inf\n"
    output = waygrid(*asked, "--route", "2,0", "--out", tmp_path / "rounds.csv").output
    assert "6 cells reached, the farthest in 3 rounds." in output
    assert "It takes 2 rounds, ending at (1, 0), (2, 0)." in output


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("route", "--order", "worst"), "not 'worst'"),
        (("route", "--points-per-round", "nan"), "above 0, not nan"),
        (("route", "--points-left", "1"), "give points_per_round too"),
        (("trace", "--points-per-round", "3"), "search cannot take points_per_round"),
        (("simulate", "--order", "best"), "a navigator cannot take order"),
    ],
)
def test_bad_flags_are_refused(waygrid, arguments, words):
    result = waygrid(arguments[0], "yard", *arguments[1:])
    assert (result.exit_code, words in result.output) == (2, True)
