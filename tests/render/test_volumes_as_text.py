"""A `Grid3D` on a terminal."""

import numpy as np
import pytest
from rich.console import Console

import waygrid as wg
from render.test_volumes import house, open_space
from waygrid.render import terminal, words

PLAIN = {"color_system": None}
COLOUR = {"color_system": "truecolor", "force_terminal": True, "no_color": False, "height": 30}


def drawn(grid, route, width=80, crop=False, kind=PLAIN):
    marks = terminal.route_marks(grid, route) | {"G": route.cells[-1:], "S": route.cells[:1]}
    return terminal.draw(Console(width=width, **kind), grid, marks, crop).plain.splitlines()


def test_floors_are_side_by_side_with_their_stairs():
    grid = house()
    assert str(grid).splitlines() == [
        "Floor 0   Floor 1   Floor 2",
        "..#..<    <.#..>    ..#...",
        "..#...    ..#...    ..#...",
        "..#...    ..#...    ..#...",
        "..#...    ..#...    ..#.>.",
        "......    ......    ......",
        "Stairs: < up, > down, X both.",
        "(0, 0, 1) <-> (4, 3, 2)",
    ]


def test_floors_wrap_into_rows():
    grid = open_space(4, 1, 3, moves=4)
    grid.link((3, 0, 0), (3, 0, 1), 1)
    grid.link((3, 0, 1), (3, 0, 2), 1)
    assert drawn(grid, grid.route((0, 0, 0), (1, 0, 2)), width=20) == [
        "Floor 0   Floor 1",
        "Soo<      ...X",
        "",
        "Floor 2",
        ".Go>",
        "Stairs: < up, > down, X both.",
    ]


def test_a_volume_is_seen_from_three_sides_with_z_up():
    grid = open_space(4, 3, 3)
    grid[1, 0, :] = grid[2, 1, :2] = grid[3, 1, 0] = wg.WALL
    assert drawn(grid, grid.route((0, 2, 0), (0, 2, 2))) == [
        "Top: x right, y down   Front: x right, z up   Side: y right, z up",
        ".#..                   G=..                   -.G",
        "..=-                   o==.                   --o",
        "S...                   S===                   -=S",
        "Walls along each line of sight: - thin, = thick, # solid.",
    ]


def test_a_platformer_shows_its_jumps_and_falls():
    level = wg.Grid.from_text("......\n..##..\n..##..\n######")
    grid = wg.Grid3D.from_costs(level.costs[::-1, np.newaxis], moves=wg.Walk(climb=2))
    assert drawn(grid, grid.route((0, 0, 1), (5, 0, 1))) == [
        "Side: x right, z up",
        ".^oov.",
        ".^##v.",
        "So##oG",
        "######",
    ]
    in_the_air = words.figures(grid.route((0, 0, 3), (5, 0, 1)))
    assert in_the_air.startswith("the start is no place where the walker can stand")


@pytest.mark.parametrize("kind", [PLAIN, COLOUR], ids=["plain", "colour"])
@pytest.mark.parametrize("moves", [4, wg.Moves.hex(), 26], ids=repr)
@pytest.mark.parametrize("crop", [False, True])
def test_a_large_volume_fits_the_screen(kind, moves, crop):
    grid = open_space(150, 120, 60, moves=moves)
    grid.link((70, 70, 3), (70, 70, 55), 1)
    lines = drawn(grid, grid.route((1, 1, 3), (140, 110, 55)), crop=crop, kind=kind)
    assert len(lines) < (55 if kind is COLOUR else 105)
    assert max(len(line) for line in lines if not line.startswith("Showing")) <= 80
    assert any("shrunk" in line for line in lines)
    if kind is PLAIN:
        assert "".join(lines).count("G") == (3 if moves == 26 else 1)
