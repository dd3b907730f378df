"""How `waygrid batch` reads its table of starts and goals."""

import csv

import pytest


@pytest.fixture
def batch(waygrid, write, tmp_path):
    """From (0, 0) to (1, 0) costs 5. With the ends or the axes swapped it costs 1."""

    def run(content, *options):
        out, level = tmp_path / "out.csv", write("level.txt", ".~...\n.....\n.....\n.....\n.....")
        result = waygrid("batch", level, write("pairs.csv", content), "--out", out, *options)
        rows = list(csv.DictReader(out.read_text().splitlines())) if out.exists() else []
        return result, [(int(row["line"]), row["cost"] or row["status"]) for row in rows]

    return run


@pytest.mark.parametrize(
    ("heading", "row"),
    [
        ("tower_x,tower_y,enemy_x,enemy_y", "0,0,1,0"),
        ("row1,col1,row2,col2", "0,0,0,1"),
        ("sourceY,sourceX,targetY,targetX", "0,0,0,1"),
        ("targetX,targetY,startX,startY", "1,0,0,0"),
        ("GOALX,GOALY,STARTX,STARTY", "1,0,0,0"),
        ("to col;to row;from col;from row", "1;0;0;0"),
        ("x2,x1,y2,y1", "1,0,0,0"),
        ("x1,y1,x0,y0", "1,0,0,0"),
        ("x,y,x,y", "0,0,1,0"),
        ("x,y,x.1,y.1", "0,0,1,0"),
        ("gx gy sx sy", "1 0 0 0"),
        ("goal_x,goal_y,x,y", "1,0,0,0"),
        ("row,Start X (m),Start Y (m),End X (m),End Y (m)", "9,0,0,1,0"),
        ("depot_x,depot_y,start_x,start_y,goal_x,goal_y", "3,3,0,0,1,0"),
        ("latency,x1,y1,x2,y2,colour", "3,0,0,1,0,red"),
        ("start_lat,start_long,end_lat,end_long", "0,0,0,1"),
    ],
)
def test_known_headings(batch, heading, row):
    result, rows = batch(f"{heading}\n{row}\n")
    assert (result.exit_code, rows) == (0, [(2, "5.0")])


@pytest.mark.parametrize(
    "content",
    [
        "i1,j1,i2,j2\n0,0,0,1",
        "a,b,c,d\n0,0,0,1",
        "goal,start\n(1, 0), (0, 0)",
        "start_x,start_y,from_x,from_y\n0,0,1,0",
        "start_x,start_y,start_lon,start_lat,goal_x,goal_y\n0,0,2,2,1,0",
        "7,0,0,1,0",
    ],
)
def test_other_headings_are_refused(batch, content):
    result, rows = batch(content)
    assert (result.exit_code, rows, "--columns" in result.stderr) == (2, [], True)


@pytest.mark.parametrize("columns", ["J1,i1,j2,i2", "3,2,5,4"])
def test_columns_by_name_or_number(batch, columns):
    assert batch("id,i1,j1,i2,j2\n7,0,0,0,1", "--columns", columns)[1] == [(2, "5.0")]


@pytest.mark.parametrize("columns", ["a,b,c", "a,b,c,e", "0,1,2,3", "a,a,c,d"])
def test_wrong_columns(batch, columns):
    result, rows = batch("a,b,c,d\n0,0,1,0", "--columns", columns)
    assert (result.exit_code, rows) == (2, [])


@pytest.mark.parametrize("heading", ["x1,y1,x2,y2", "My pairs"])
@pytest.mark.parametrize("bad", [",,3,4", "NA,NA,NA,NA", "0,0,1,0,5", '"1,000",0,1,0', '0,"0,1,0'])
def test_every_line_is_answered_or_reported(batch, heading, bad):
    result, rows = batch(f"{heading}\n{bad}\nNA,NA,1,1\n0,0,1,0\n0,0,1,0\n")
    assert (result.exit_code, rows) == (2, [(2, "BAD_ROW"), (3, "BAD_ROW"), (4, "5.0"), (5, "5.0")])


@pytest.mark.parametrize(
    "extra",
    [
        "2024-01-01 12:00:00",
        "a;b",
        "go north then east then north then east then north",
        "1;2;3;4;5;6;7",
        "a\tb",
        '"a\nb"',
        '"5 inch',
        "x" * 200_000,
    ],
    ids=lambda extra: extra[:20],
)
def test_other_columns_may_hold_anything(batch, extra):
    result, rows = batch(f"x1,y1,x2,y2,note\n0,0,1,0,{extra}\n1,0,0,0,\n")
    assert (result.exit_code, rows) == (0, [(2, "5.0"), (3 + extra.count("\n"), "1.0")])


def test_text_columns_need_no_heading(batch):
    assert batch("Ann,0,0,1,0,2024-01-01 12:00:00\n")[1] == [(1, "5.0")]
