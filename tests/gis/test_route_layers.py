"""Several routes in one vector file."""

import pytest
import shapely

import waygrid as wg

from .samples import centre, in_degrees, read_back


@pytest.mark.parametrize("name", ["a.gpkg", "a.geojson"])
def test_each_route_is_a_feature_with_its_key(grid, tmp_path, name):
    routes = {
        "Żuraw": grid.route((0, 0), (11, 0)),
        7: grid.route((0, 0), (6, 0)),
        (1, 2, 3): grid.route((1, 1), (1, 1)),
        "line": grid.route_any_angle(centre(0, 0), centre(3, 3)),
    }
    wg.export(routes, tmp_path / name)
    lines, columns, _ = read_back(tmp_path / name)
    assert columns["name"] == ["Żuraw", "7", "(1, 2, 3)", "line"]
    assert columns["status"] == ["FOUND", "GOAL_BLOCKED", "FOUND", "FOUND"]
    assert columns["cost"][0] == pytest.approx(routes["Żuraw"].cost)
    assert columns["length"][3] == pytest.approx(routes["line"].length)
    assert [line is None for line in lines] == [False, True, False, False]
    expected = shapely.geometry.shape(routes["Żuraw"])
    assert lines[0].equals_exact(expected if name == "a.gpkg" else in_degrees(expected), 1e-8)


def test_a_dict_from_a_network_has_the_columns_of_one(grid, tmp_path):
    network = wg.gis.routes_between(grid, {"a": (0, 0), "b": (11, 0)})
    wg.export(network, tmp_path / "a.gpkg")
    wg.export(dict(network), tmp_path / "b.gpkg")
    assert read_back(tmp_path / "a.gpkg")[1].items() < read_back(tmp_path / "b.gpkg")[1].items()


def test_routes_that_all_failed_are_still_listed(grid, tmp_path):
    wg.export([grid.route((0, 0), (6, 0))], tmp_path / "a.geojson")
    assert read_back(tmp_path / "a.geojson")[1]["status"] == ["GOAL_BLOCKED"]


def test_routes_in_two_crss_are_refused(grid, tmp_path):
    routes = [grid.route((0, 0), (1, 0)), wg.Grid.from_text("..").route((0, 0), (1, 0))]
    with pytest.raises(wg.WaygridError, match="one CRS"):
        wg.export(routes, tmp_path / "a.gpkg")
