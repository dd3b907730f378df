"""Map and scenario files, as people really save them."""

import inspect
import math
import re

import numpy as np
import pytest

import waygrid as wg
from waygrid.formats import FORMATS, scenario, text_map
from waygrid.formats.options import OPTIONS

TEXT = "S.#\n~*7\n..G\n"
MOVING_AI = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n"
SCENARIO = "version 1\n0\tmaps/a.map\t4\t2\t0\t0\t2\t1\t2.41421\n"

SAVED_AS = {
    "clean": str,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "no last line end": str.rstrip,
    "empty rows": lambda text: "\n" + text.replace("\n", "\n \n"),
    "trailing blanks": lambda text: text.replace("\n", " \t\n"),
    "indented": lambda text: "  " + text.replace("\n", "\n  "),
    "title": lambda text: f"# Level 1: the café\n\n{text}".encode("cp1252"),
    "lower case": str.lower,
    "upper case": str.upper,
}
saved_as = pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)


@saved_as
def test_text_maps(write, save):
    grid = wg.load(write("LEVEL.TXT", save(TEXT)))
    assert (str(grid), grid.moves) == (TEXT.strip(), wg.Moves(4))


@pytest.mark.parametrize("between", " \t,;")
def test_text_maps_with_separators(write, between):
    rows = [between.join(row) for row in TEXT.split()]
    assert str(wg.load(write("level", "\n".join([*rows, between * 2])))) == TEXT.strip()


@saved_as
def test_moving_ai_maps(write, save):
    grid = wg.load(str(write("a.MAP", save(MOVING_AI))))
    assert (str(grid), grid.moves, grid.start) == ("...#\n###.", wg.Moves(8), None)


@saved_as
@pytest.mark.parametrize(
    "layout",
    [
        SCENARIO,
        SCENARIO.replace("\t", " ").replace("maps/", "my maps 2/"),
        SCENARIO.replace("\t", ","),
        SCENARIO.replace("\t", ";").replace("2.4", "2,4"),
    ],
)
def test_scenarios(write, save, layout):
    (question,) = scenario.read(write("a.scen", save(layout)))
    assert question[1:] == ((4, 2), (0, 0), (2, 1), 2.41421)


def test_old_scenarios_have_no_header_or_size(write):
    (question,) = scenario.read(write("a.scen", "0 a.map 0 0 2 1 2.41"))
    assert question == (1, None, (0, 0), (2, 1), 2.41)
    assert question.agrees_with(1 + math.sqrt(2))
    assert not question.agrees_with(2.43)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("version 1\n", "no scenario rows"),
        ("version 1\n0 a.map 4\n", "line 2 should have"),
        (SCENARIO + "0 a.map 4 2 0 x 2 1 3\n", "line 3 should have"),
        (SCENARIO + "0 a.map 4 2 0 0 2 1 nan\n", "line 3 should have"),
        (SCENARIO + "0 a.map 4 2 0 0 2\n", "lines 2 and 3 differ"),
    ],
)
def test_bad_scenarios(write, content, words):
    with pytest.raises(wg.WaygridError, match=f"a.scen: {words}"):
        scenario.read(write("a.scen", content))


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.txt", "", "empty"),
        ("a.txt", "Title\n\n...\n.x.", "'x' at line 4, column 2"),
        ("a.txt", ".xy..\n.....", "'x' at line 1, column 2"),
        ("a.txt", "xyz\n...", "'x' at line 1, column 1"),
        ("a.txt", ". .\n. x", "'x' at line 2, column 3"),
        ("a.txt", "0,1\n1,0", "does not say which is a wall"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0", "unknown character"),
        ("a.txt", MOVING_AI, "give it the suffix .map"),
        ("a.doc", TEXT, "cannot read .doc files"),
        ("a.map", TEXT, "no Moving AI header"),
        ("a.map", MOVING_AI.replace("octile", "hex"), "'hex', not octile"),
        ("a.map", MOVING_AI.replace("height 2\n", ""), "no height"),
        ("a.map", MOVING_AI.replace("2", "-2"), "'-2'"),
        ("a.map", MOVING_AI.replace("2", "30000"), "height 30000, but the file has 2 rows"),
        ("a.map", MOVING_AI + "....\n", "height 2, but the file has 3 rows"),
        ("a.map", MOVING_AI[:-2], "width 4, but line 6 has 3 cells"),
        ("a.map", MOVING_AI.replace("2", "9" * 12), "2^30"),
        ("a.map", MOVING_AI.replace("W", "?"), "'?' at line 6, column 3"),
    ],
)
def test_bad_maps(write, name, content, words):
    with pytest.raises(wg.WaygridError, match=f"{name}: .*{re.escape(words)}"):
        wg.load(write(name, content))


def test_a_file_too_large_is_not_read(write):
    path = write("a.txt", "")
    with path.open("wb") as file:
        file.truncate(2**30 + 2**21)
    with pytest.raises(wg.WaygridError, match=r"2\^30"):
        wg.load(path)


def test_names_that_are_not_maps(tmp_path):
    with pytest.raises(wg.WaygridError, match=r"no such file.*meadow"):
        wg.load("medow")
    for path in (tmp_path, "a\0b", "x" * 5000, None):
        with pytest.raises(wg.WaygridError):
            wg.load(path)


def test_a_file_goes_before_a_built_in_map(write, monkeypatch):
    assert wg.load("Yard", moves=8).moves == wg.Moves(8)
    monkeypatch.chdir(write("yard", "..").parent)
    assert str(wg.load("yard")) == ".."


@saved_as
def test_text_maps_with_settings(write, save):
    grid = wg.load(write("a.txt", save("a = 2.5\n.a~\n..G\nstart = 2, 0\n")))
    assert (grid.costs[0].tolist(), grid.start, grid.goal) == ([1, 2.5, 5], (2, 0), (2, 1))


@pytest.mark.parametrize("shape", [(1, 1), (1, 7), (3, 2), (30, 30)])
def test_a_written_text_map_keeps_everything(write, shape):
    grid = wg.Grid.from_costs(np.random.default_rng(0).random(shape))
    grid.start = grid.goal = (0, 0)
    twin = wg.load(write("a.txt", text_map.dumps(grid)))
    assert (twin.costs.tolist(), twin.start, twin.goal) == (grid.costs.tolist(), (0, 0), (0, 0))


def test_help_shows_each_option_and_a_misspelt_one_is_refused():
    for name, option in OPTIONS.items():
        assert inspect.signature(wg.load).parameters[name].default is None
        assert f"{name}: {option.meaning}" in wg.load.__doc__
        assert any(name in kind.options.split() for kind in FORMATS)
    with pytest.raises(TypeError, match="'wals'"):
        wg.load("yard", wals=1)


def test_a_signalling_nan_is_a_wall(tmp_path):
    np.save(tmp_path / "a.npy", np.array([[0x7FA00000, 0x40000000]], np.uint32).view(np.float32))
    assert wg.load(tmp_path / "a.npy").costs.tolist() == [[wg.WALL, 2]]
