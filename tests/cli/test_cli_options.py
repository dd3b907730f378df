"""Each command has the flags of its call's options, and passes them on."""

import json

import pytest

COMMANDS = {
    "route": [],
    "any-angle": [],
    "drive": ["--from", "0,0,0", "--turning-radius", 1],
    "chokepoints": [],
    "corridor": [],
    "field": [],
    "contours": ["--levels", 9],
    "allocate": ["sites.csv"],
    "network": ["sites.csv"],
}


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    "flag",
    [("--avoid", "1,0"), ("--stop-at", "1,0"), ("--penalty", "1,0", "inf"), ("--max-cost", 1)],
    ids=lambda flag: flag[0],
)
def test_a_common_flag_cuts_the_way(command, flag, waygrid, write, tmp_path, monkeypatch):
    write("hall.txt", "S....G")
    write("sites.csv", "name,x,y\na,0,0\nb,5,0\n")
    monkeypatch.chdir(tmp_path)
    plain, cut = (waygrid(command, "hall.txt", *COMMANDS[command], *more) for more in ((), flag))
    assert plain.exit_code == 0
    assert cut.output != plain.output
    assert cut.exit_code == (0 if command in ("field", "contours", "allocate") else 1)


def lines_file(write, *lines):
    shapes = [{"type": "LineString", "coordinates": line} for line in lines]
    features = [{"type": "Feature", "properties": {}, "geometry": shape} for shape in shapes]
    return write("lines.geojson", json.dumps({"type": "FeatureCollection", "features": features}))


@pytest.mark.parametrize("flag", ["--avoid", "--stop-at"])
def test_a_vector_file_marks_ground_as_in_python(flag, waygrid, write):
    question = "route", write("a.txt", "S..\n...\n..G"), "--corners", "always", flag
    diagonal, far = [(-1, 3), (3, -1)], [(50, 50), (60, 50)]
    assert waygrid(*question, lines_file(write, diagonal)).exit_code == 1  # it has no gaps
    assert waygrid(*question, lines_file(write, diagonal, far)).exit_code == 1
    assert "lines.geojson: no geometry is on" in waygrid(*question, lines_file(write, far)).output
    assert waygrid(*question, lines_file(write)).exit_code == 2


def test_no_output_replaces_a_layer_of_sites(waygrid, tmp_path):
    file = tmp_path / "way.gpkg"
    assert waygrid("route", "yard", "--out", file).exit_code == 0
    flags = "--from", f"{file}:way", "--route", "0,0", "--route-out", file
    assert "the sites are read from this file" in waygrid("field", "yard", *flags).output


def test_a_list_of_tiles_is_not_burnt(waygrid):
    assert "takes no --burn" in waygrid("info", "a.tmx", "--tiles", "--burn", "a.gpkg=1").output
