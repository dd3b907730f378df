"""CSV, TSV and NumPy files, and the cost tables that go with any format."""

import numpy as np
import pytest

import waygrid as wg
from formats.test_formats import saved_as

W = wg.WALL
COSTS = [[1, 2.5, W], [0, 7, 1], [3, 1, 1]]
CSV = "1,2.5,inf\n0,7,1\n3,1,1\n"
EUROPEAN = CSV.replace(",", ";").replace(".", ",")
LAYOUTS = {
    "commas": CSV,
    "spaced": CSV.replace(",", ", "),
    "tabs": CSV.replace(",", "\t"),
    "spaces": CSV.replace(",", "  "),
    "decimal commas": EUROPEAN,
    "tabs and decimal commas": EUROPEAN.replace(";", "\t"),
    "quoted": '"1","2,5","wall"\n"0","7","1"\n"3","1","1"\n',
    "Excel's hint": f"sep=;\n{EUROPEAN}",
    "padded title": f"Costs of 2024,,\n,,\n{CSV},,\n",
    "empty columns": "".join(f",{line},,\n" for line in CSV.split()),
    "headings": f"a,b,c\n{CSV}",
    "a title, headings and units": f"Costs,,\n,,\na,b,c\nkm,m,cm\n{CSV}",
    "pandas": ",0,1,2\n0,1,2.5,inf\n1,0,7,1\n2,3,1,1\n",
    "a named index": "y,c0,c1,c2\n0,1,2.5,inf\n1,0,7,1\n2,3,1,1\n",
    "a named index and numbered columns": "row,0,1,2\n0,1,2.5,inf\n1,0,7,1\n2,3,1,1\n",
    "coordinates": ",10,20,30\n7.5,1,2.5,inf\n7,0,7,1\n6.5,3,1,1\n",
    "a heading with other separators": f'"a;b","c\td","e\nf"\n{CSV}',
    "R": '"","V1","V2","V3"\n"1",1,2.5,NA\n"2",0,7,1\n"3",3,1,1\n',
}


@saved_as
@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_tables_as_people_save_them(write, save, layout):
    assert wg.load(write("A.CSV", save(layout))).costs.tolist() == COSTS


@pytest.mark.parametrize(
    ("content", "options", "drawn"),
    [
        ("0,1\n1,0", {"walls": 1}, ".#\n#."),
        ("TRUE,FALSE", {"walkable": True}, ".#"),
        ("0,1", {"costs": {0: 0, 1: 1}}, "*."),
        ("-1,4,9", {"costs": "-1=1,2..5=wall,*=5"}, ".#~"),
        ("-1,4", {"nodata": -1}, "#4"),
        ("5\n7", {}, "~\n7"),
        ("S,.,#\n~,2,G", {}, "S.#\n~2G"),
        ("rock,rock\ngrass,Mud", {"costs": {"mud": 5}, "walkable": "grass,mud"}, "##\n.~"),
        (",,\n,x,\n,,\nx,,", {"walls": "x"}, "...\n.#.\n...\n#.."),
        ("0,1,2,3\n5,5,5,5", {"header": 1}, "~~~~"),
        ("tree,pond,hut\ngrass,rock,grass", {"walls": "rock", "header": 0}, "...\n.#."),
        ("tree,rock,hut\ngrass,grass,grass", {"walls": "rock"}, ".#.\n..."),
        ("Level one\nbig tree,deep water\nbig tree,hut", {"walls": "deep water"}, ".#\n.."),
        ("0,1,2,3\n4,5,6,7", {}, "*.23\n4~67"),
        ("tile 2,tile 2\ntile 2,tile 1", {"walls": "tile 1"}, "..\n.#"),
        ("tile 2\ttile 2\ntile 2\ttile 1", {"walls": "tile 1"}, "..\n.#"),
        ("1,5 2\n2 2,0", {"costs": {1.5: 5, 2: 1}}, "~.\n.."),
        ("Level one,,\nS,.,#\n.,.,G", {}, "S.#\n..G"),
        (",tree,\nrock,,rock\n,,rock", {"walls": "rock", "header": 1}, "#.#\n..#"),
        ("Mask,,\na,b,c\n0,1,0\n0,0,1", {"walls": 1}, ".#.\n..#"),
        (",0,1\n0,5,5\n1,5,5", {"header": 1}, "~~\n~~"),
        ("depth,a,b\n2,5,5\n3,5,5\n4,5,5", {"header": 1}, "2~~\n3~~\n4~~"),
        ("0,1,2,3\n5,5,5,5", {"header": 0}, "*.23\n~~~~"),
    ],
)
def test_masks_ids_and_names(write, content, options, drawn):
    assert str(wg.load(write("a.csv", content), **options)) == drawn


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        ("0,1\n1,0", {}, "only 0 and 1 .*--walls 1 or --walls 0"),
        ("1,-1", {}, r"cell \(1, 0\) has -1.*--nodata -1"),
        ("1,2\n3", {}, "ragged: line 2 has 1"),
        ("1,x,3\n1,2,3", {}, "'x', first on line 1"),
        ("1,2,3\n1,,3", {}, "'empty', first on line 2"),
        ("0,1,2,3\n5,5,5,5", {}, "--header 1"),
        (
            "tree,pond,hut\ngrass,rock,grass\ngrass,grass,grass",
            {"walls": "rock"},
            "line 1 .*header",
        ),
        (",tree,\nrock,,rock\n,,rock", {"walls": "rock"}, "line 1 .*--header 0"),
        ("tree,,\n.,#,.\n.,.,.", {"walls": "#"}, "line 1 .*--header 0"),
        ("Map\n\ntree,pond\n1,rock", {"walls": "rock"}, "line 3 .*--header 1 to keep"),
        ("tree,pond\ngrass,rock", {"costs": "grass=1,rock=wall"}, "line 1 .*header"),
        ("y,10,25\n0,5,5\n1,5,9", {"walls": 9}, "line 1 .*header"),
        ("depth,a,b\n2,5,5\n3,5,5\n4,5,5", {}, "row labels.*--header 1"),
        ("lat,c0,c1\n47.1,5,5\n46.3,5,5", {}, "row labels"),
        ('"V1" "V2"\n"1" 5 5\n"2" 5 5', {}, "row labels"),
        ("0,1\n1.0,2.5", {}, "--header 1"),
        ("1,234\t2", {}, "thousands"),
        ("1.234;2,5", {}, "thousands"),
        ("1.234,5;2", {}, "thousands"),
        ("1,2,3", {"costs": {1: 1}}, r"lacks 2, 3, first met at cell \(1, 0\)"),
        ("1,2", {"walls": "rock"}, "nothing is called 'rock'"),
        ("1,2", {"walls": 1, "costs": {1: 2}}, "two costs"),
        ("1,2", {"costs": "1=2,3"}, "is like 1=wall"),
        ("1,2", {"costs": "1=dear"}, "must be a number"),
        ("1,2", {"costs": "gone.csv"}, "gone.csv: no such file"),
        ("1,2", {"layer": "a"}, "layer does not apply"),
        ("1,2,3,4,5", {"max_side": 2}, "too large"),
        (",,\n,,", {}, "no cells"),
    ],
)
def test_what_is_open_or_wrong_is_named(write, content, options, words):
    with pytest.raises(wg.WaygridError, match=f"a.csv: .*{words}"):
        wg.load(write("a.csv", content), **options)


@saved_as
@pytest.mark.parametrize(
    "table",
    [
        "1,wall\n2,2.5\n",
        "value;cost\n1;wall\n2;2,5\n",
        "1 = wall\n2 = 2.5\n",
        "1: inf\n'2': 2.5\n",
        "1\twall\n2\t2.5\n",
        "cost,name,class\nwall,rock,1\n2.5,mud,2\n",
        "1 wall\n2 2.5\n",
        'id,name,cost\n1,"rock, bare",wall\n2,mud,2.5\n',
    ],
)
def test_cost_tables_in_files(write, save, table):
    grid = wg.load(write("a.csv", "1,2"), costs=write("costs.txt", save(table)))
    assert grid.costs.tolist() == [[W, 2.5]]


@pytest.mark.parametrize("first", ["rock,wal", "1,dear", "value,cost\nrock,"])
def test_a_slip_in_a_cost_table_is_not_taken_for_its_title(write, first):
    with pytest.raises(wg.WaygridError, match="should be a value and its cost"):
        wg.load(write("a.csv", "1,2"), costs=write("costs.csv", f"{first}\n*,1\n"))


def test_a_cost_table_in_json(write):
    table = write("costs.json", '{"1": "wall", "2": 5}')
    assert str(wg.load(write("a.csv", "1,2"), costs=str(table))) == "#~"


@pytest.mark.parametrize("dtype", ["<f8", ">f4", "f2"])
@pytest.mark.parametrize("order", "CF")
def test_npy_costs(tmp_path, dtype, order):
    np.save(tmp_path / "a.npy", np.array(COSTS, dtype, order=order))
    assert wg.load(tmp_path / "a.npy").costs.tolist() == COSTS


@pytest.mark.parametrize("dtype", ["i1", "u1", "i8", "u8", "f4"])
def test_a_large_array_of_ids(tmp_path, dtype):
    low = 0 if "u" in dtype else -3
    ids = np.random.default_rng(0).integers(low, 9, (300, 300))
    np.save(tmp_path / "a.npy", ids.astype(dtype))
    grid = wg.load(tmp_path / "a.npy", costs={n: n + 10 for n in range(-3, 9)})
    assert (grid.costs == ids + 10).all()


def test_npy_masks(tmp_path):
    np.save(tmp_path / "a.npy", [[True, False]])
    assert str(wg.load(tmp_path / "a.npy", walls=True)) == "#."
    with pytest.raises(wg.WaygridError, match="--walls 1"):
        wg.load(tmp_path / "a.npy")


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.mkdir, ()


def test_npy_files_that_are_not_maps(tmp_path):
    for array in ([[Trap(tmp_path / "ran")]], [1, 2], [["a"]], [[1j]], np.ones((0, 3))):
        np.save(tmp_path / "a.npy", array)
        with pytest.raises(wg.WaygridError, match=r"a\.npy: "):
            wg.load(tmp_path / "a.npy")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("a.csv", '1,2\n4,"2,500"\n'),
        ("a.csv", "1;0,5\n4;2.500\n"),
        ("a.csv", "1;0,5\n4.000;2\n"),
        ("a.tsv", "1\t2\n4\t12,500\n"),
        ("a.json", '{"1": 2, "4": "2,500"}'),
        (None, "1=0,5;4=2.500"),
        (None, {1: 2, 4: "2,500"}),
    ],
)
def test_a_cost_that_may_have_a_thousands_separator(write, name, table):
    with pytest.raises(wg.WaygridError, match="may have a thousands separator"):
        wg.load(write("map.csv", "1,4"), costs=write(name, table) if name else table)


def test_a_cost_table_has_one_decimal_mark(write):
    path = write("map.csv", "1,0.5")
    for table in ('1,"2,500"\n"0,5",3', "1;2,500\n0,5;3", "1,2.500\n0.5,3"):
        assert wg.load(path, costs=write("a.csv", table)).costs.tolist() == [[2.5, 3]]
    with pytest.raises(wg.WaygridError, match="line 3 should be a value and its cost"):
        wg.load(path, costs=write("a.csv", "value,cost\n0.5,3\n1,2,500"))
