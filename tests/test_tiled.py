"""Tiled maps."""

import base64
import gzip
import json
import math
import zlib

import numpy as np
import pytest
import zstandard

import waygrid as wg

ROCK, MUD, GRASS = 2, 3, 1
IDS = [[GRASS, ROCK | 0x80000000, GRASS], [MUD | 0x10000000, 0, ROCK]]
DRAWN = ".#.\n~.#"
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}


def props(**values):
    lines = "".join(f'<property name="{name}" value="{value}"/>' for name, value in values.items())
    return f"<properties>{lines}</properties>"


TILES = (
    f'<tile id="0">{props(collides="false")}</tile>'
    f'<tile id="1" type="rock">{props(collides="true")}</tile>'
    f'<tile id="2" class="mud">{props(cost=5)}</tile>'
)
JSON_TILES = [
    {"id": 1, "properties": [{"name": "Solid", "type": "bool", "value": True}]},
    {"id": 2, "properties": [{"name": "cost", "type": "float", "value": 5}]},
]


def tileset(tiles=TILES, first=1, size=(16, 16)):
    head = f'firstgid="{first}" tilewidth="{size[0]}" tileheight="{size[1]}"'
    return f"<tileset {head}>{tiles}</tileset>"


def listed(ids):
    return ",".join(map(str, np.ravel(ids)))


def packed(ids, compression):
    return base64.b64encode(PACKERS[compression](np.array(ids, "<u4").tobytes())).decode()


def layer(ids, name="Ground", extra="", inside="", data=None):
    data = data or f'<data encoding="csv">\n{listed(ids)}\n</data>'
    size = f'width="{len(ids[0])}" height="{len(ids)}"'
    return f'<layer name="{name}" {size} {extra}>{inside}{data}</layer>'


def objects(*things, name="Things", extra=""):
    return f'<objectgroup name="{name}" {extra}>{"".join(things)}</objectgroup>'


def tmx(*parts, size=(3, 2), **attributes):
    usual = {"orientation": "orthogonal", "tilewidth": 16, "tileheight": 16}
    fields = usual | {"width": size[0], "height": size[1]} | attributes
    head = " ".join(f'{name}="{value}"' for name, value in fields.items())
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<map {head}>{"".join(parts)}</map>'


def tmj(layers, tilesets=({"firstgid": 1, "tiles": JSON_TILES},)):
    size = {"width": 3, "height": 2}
    layers = [{"type": "tilelayer", "name": "Ground"} | size | one for one in layers]
    return json.dumps(
        size | {"tilewidth": 16, "tileheight": 16, "layers": layers, "tilesets": tilesets}
    )


@pytest.fixture
def load(write):
    return lambda *parts, options={}, **fields: wg.load(
        write("a.tmx", tmx(*parts, **fields)), **options
    )


@pytest.mark.parametrize("encoding", [*PACKERS, "csv", "xml"])
def test_every_encoding_gives_the_same_grid(write, encoding):
    data, fields = None, {"data": np.ravel(IDS).tolist()}
    if encoding == "xml":
        tiles = (f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in np.ravel(IDS))
        data = f"<data>{''.join(tiles)}</data>"
    elif encoding != "csv":
        text = packed(IDS, encoding)
        data = f'<data encoding="base64" compression="{encoding}">\n   {text}\n  </data>'
        fields = {"encoding": "base64", "compression": encoding, "data": text}
    xml = tmx(tileset(), layer(IDS, data=data))
    files = {
        "a.tmx": xml,
        "b.TMX": xml.encode("utf-16"),
        "a.tmj": tmj([fields]),
        "a.json": tmj([fields]),
    }
    grids = [wg.load(write(name, content)) for name, content in files.items()]
    assert {(str(grid), grid.moves, grid.placement) for grid in grids} == {
        (DRAWN, wg.Moves(4), wg.Placement((16, 0, 0, 0, 16, 0), "pixels"))
    }


def test_external_tilesets_in_either_syntax(write, tmp_path):
    (tmp_path / "sets").mkdir()
    write("sets/a.tsx", f"<tileset>{TILES}</tileset>")
    write("sets/a.tsj", json.dumps({"tiles": JSON_TILES}))
    sets = (
        r'<tileset firstgid="11" source="sets\a.tsj"/><tileset firstgid="1" source="sets/a.tsx"/>'
    )
    assert str(wg.load(write("a.tmx", tmx(sets, layer([[2, 10, 11], [12, 13, 3]]))))) == "#..\n#~~"
    other = tmj([{"data": np.ravel(IDS).tolist()}], [{"firstgid": 1, "source": "sets/a.tsx"}])
    assert str(wg.load(write("a.tmj", other))) == DRAWN


def test_properties_from_before_version_1_2(write):
    old = {"firstgid": 1, "tileproperties": {"1": {"collides": "true"}, "2": {"cost": "5"}}}
    assert str(wg.load(write("a.json", tmj([{"data": np.ravel(IDS).tolist()}], [old])))) == DRAWN


def test_a_wall_on_any_layer_wins_and_otherwise_the_top_cost(load):
    road = f'<tile id="3">{props(cost=2)}</tile>'
    hidden = layer([[0, 0, ROCK], [0, 0, 0]], "Low", 'visible="0"')
    group = f'<group name="A"><group name="B">{hidden}</group></group>'
    grid = load(tileset(TILES + road), group, layer([[MUD] * 3] * 2), layer([[4, 1, 4], [0] * 3]))
    assert str(grid) == "2~#\n~~~"


def test_if_only_the_walkable_is_marked_the_rest_is_wall(load):
    tiles = tileset(f'<tile id="0">{props(walkable="true")}</tile>')
    assert str(load(tiles, layer(IDS))) == ".#.\n###"


def test_a_layer_s_properties_reach_its_tiles(load):
    marked = layer([[0, 1, 0], [0, 0, 1]], inside=props(collides="true"))
    assert str(load(tileset(""), marked)) == ".#.\n..#"


BARE = (tileset(""), layer([[1, 1, 1], [3, 1, 1]]), layer([[0, 2, 0], [0, 0, 2]], "Rocks"))


@pytest.mark.parametrize(
    ("options", "drawn"),
    [
        ({"walls": "rocks"}, ".#.\n..#"),
        ({"walls": [2]}, ".#.\n..#"),
        ({"walls": "2-3"}, ".#.\n#.#"),
        ({"walls": "Rocks", "costs": {3: 5}}, DRAWN),
        ({"costs": {1: 1, 2: wg.WALL, 3: 5}}, DRAWN),
        ({"costs": "Rocks=7"}, ".7.\n..7"),
        ({"walkable": "Rocks"}, "#.#\n##."),
        ({"layer": "Rocks", "walls": 0}, "#.#\n##."),
        ({"layer": "Rocks", "costs": {2: 4}}, ".4.\n..4"),
        ({"layer": ["Ground"], "walls": "2,3"}, "...\n#.."),
    ],
)
def test_options_say_what_the_file_does_not(load, options, drawn):
    assert str(load(*BARE, options=options)) == drawn


def test_classes_and_terrains_can_be_priced(load):
    assert str(load(tileset(), layer(IDS), options={"costs": "rock=9,mud=wall"})) == ".9.\n#.9"
    wang = (
        '<wangsets><wangset><wangcolor name="Grass"/><wangcolor name="Water"/>'
        '<wangtile tileid="0" wangid="0,1,0,1,0,1,0,2"/>'
        '<wangtile tileid="1" wangid="0,2,0,2,0,1,0,2"/>'
        "</wangset></wangsets>"
    )
    assert str(load(tileset(wang), layer(IDS), options={"walls": "water"})) == ".#.\n..#"


@pytest.mark.parametrize(
    ("parts", "options", "words"),
    [
        (BARE, {}, r"no collision data.*'Ground', 'Rocks'.*1, 2, 3.*--walls"),
        ((*BARE, layer([[9] * 3] * 2, "Walls")), {"costs": "Rocks=2"}, "--walls 'Walls'"),
        ((), {}, "no collision data"),
        (BARE, {"walls": "Rock"}, "nothing is called 'rock'.*'Rocks'"),
        (BARE, {"layer": "Rock"}, "no layer called 'Rock'"),
        (BARE, {"costs": {1: 1, 2: 4}}, r"lacks the tile ids 3, first met at cell \(0, 1\)"),
        (BARE, {"level": "a"}, "level does not apply"),
        (BARE, {"walls": 2, "start": "door"}, "no object is called 'door'"),
        ((tileset(), layer(IDS), layer([[9] * 3] * 2, "Collision")), {}, "--walls 'Collision'"),
        ((tileset(f'<tile id="0">{props(solid="maybe")}</tile>'),), {}, "true or false"),
        ((tileset(f'<tile id="0">{props(cost=-1)}</tile>'),), {}, "negative"),
        (('<tileset firstgid="1" source="gone.tsx"/>',), {}, "'gone.tsx', which is missing"),
        (('<tileset firstgid="1" source="//host/a.tsx"/>',), {}, "network"),
        ((layer(IDS, data='<data encoding="csv">1,2</data>'),), {}, "3 x 2 tiles, but has 2"),
        ((layer(IDS, data='<data encoding="csv">1,2,x,4,5,6</data>'),), {}, "'x'"),
        ((layer([[1] * 4] * 2),), {}, "larger than the map"),
    ],
)
def test_what_is_open_or_wrong_is_named(load, parts, options, words):
    with pytest.raises(wg.WaygridError, match=f"a.tmx: .*{words}"):
        load(*parts, options=options)


@pytest.mark.parametrize(
    ("shape", "drawn"),
    [
        ('x="16" y="0" width="32" height="32">', ".##./.##./...."),
        ('x="20" y="18" width="2" height="20">', "..../.#../.#.."),
        ('x="32" y="0" width="48" height="16" rotation="90">', ".#../.#../.#.."),
        ('x="40" y="40"><point/>', "..../..../..#."),
        ('x="0" y="0"><polygon points="0,0 48,0 0,48"/>', "###./##../#..."),
        ('x="8" y="8"><polyline points="0,0 32,0 32,32"/>', "###./..#./..#."),
        ('x="-48" y="-48" width="90" height="90"><ellipse/>', "###./###./##.."),
        ('x="16" y="32" width="32" height="16" gid="1">', "..../.##./...."),
        ('x="-1e12" y="16" width="2e12" height="16">', "..../####/...."),
        ('x="0" y="0" width="64" height="16"><text>Hello</text>', "..../..../...."),
    ],
)
def test_an_object_walls_the_cells_that_it_overlaps(load, shape, drawn):
    things = objects(f"<object {shape}</object>")
    grid = load(tileset(""), things, size=(4, 3), options={"walls": "Things"})
    assert str(grid) == drawn.replace("/", "\n")


def test_collision_shapes(load):
    trunk = objects('<object x="2" y="20" width="12" height="12"/>')
    tree = tileset(f'<tile id="0">{trunk}</tile>', 9, (32, 32))
    pebble = objects('<object width="4" height="4"/>')
    stone = tileset(f'<tile id="0">{pebble}</tile>')
    ids = [[0, 0, 0, 1], [9, 0, 0, 0], [0, 0, 9 | 0x80000000, 0]]
    assert str(load(stone, tree, layer(ids), size=(4, 3))) == "...#\n#...\n...#"


def test_small_shapes_on_a_layer_of_their_own_may_be_coins(load):
    shapes = (objects(f'<object width="{side}" height="{side}"/>') for side in (16, 6))
    tiles = tileset("".join(f'<tile id="{n}">{shape}</tile>' for n, shape in enumerate(shapes)))
    parts = tiles, layer([[1, 0, 0]] * 2, "Rock"), layer([[0, 0, 2]] * 2, "Gold")
    with pytest.raises(wg.WaygridError, match=r"those on 'Gold'.*--layer"):
        load(*parts)
    for options in ({"layer": "Rock"}, {"costs": "Gold=1"}):
        assert str(load(*parts, options=options)) == "#..\n#.."
    assert str(load(*parts, options={"layer": ["Rock", "Gold"]})) == "#.#\n#.#"


def test_named_objects_and_templates(load, write):
    door = f'<object name="door" width="16" height="16">{props(solid=1)}</object>'
    write("door.tx", f"<template>{door}</template>")
    things = objects(
        '<object name="Start" x="1" y="1"><point/></object>',
        '<object type="chest" x="16" y="0" width="16" height="16"/>',
        '<object template="door.tx" x="0" y="16"/>',
        '<object name="bat" x="1" y="1"/><object name="bat" x="2" y="2"/>',
        extra='offsetx="16"',
    )
    grid = load(things, options={"goal": "chest"})
    assert (grid.start, grid.goal, grid[1, 1], grid[0, 1]) == ((1, 0), (2, 0), wg.WALL, 1)
    with pytest.raises(wg.WaygridError, match="2 objects are called 'bat'"):
        load(things, options={"goal": "bat"})


def chunked(*chunks):
    inner = "".join(
        f'<chunk x="{x}" y="{y}" width="{len(ids[0])}" height="{len(ids)}">{listed(ids)}</chunk>'
        for x, y, ids in chunks
    )
    return layer(IDS, data=f'<data encoding="csv">{inner}</data>')


def test_an_infinite_map_keeps_tiled_s_coordinates(load):
    empty = layer([[0] * 30] * 30, "Empty", data='<data encoding="csv"/>')
    grid = load(tileset(), empty, chunked((-2, -1, [[ROCK, 1]]), (0, 0, [[1, MUD]])), infinite=1)
    assert str(grid) == "#...\n...~"
    assert (grid.to_world((0, 0)), grid.to_cell((17, 1))) == ((-24, -8), (3, 1))
    with pytest.raises(wg.WaygridError, match=r"2\^30"):
        load(tileset(), chunked((0, 0, IDS), (10**6, 10**6, IDS)), infinite=1)


def test_a_route_cannot_leave_an_infinite_map_through_the_padding_of_its_chunks(load):
    assert str(load(tileset(), chunked((0, 0, [[1, ROCK, 1], [0] * 3])), infinite=1)) == ".#.\n###"
    assert str(load(tileset(), chunked((0, 0, [[0, ROCK, 0], [0] * 3])), infinite=1)) == ".#.\n..."


def test_layer_offsets(load):
    moved = layer(IDS, extra='offsetx="16"')
    assert load(tileset(), moved).to_world((0, 0)) == (24, 8)
    assert str(load(tileset(), layer([[1] * 3] * 2), moved)) == "..#\n.~."


def test_an_isometric_map_s_pixels_run_along_its_grid(load):
    things = objects('<object name="start" x="40" y="24"><point/></object>')
    grid = load(tileset(), layer(IDS), things, orientation="isometric", tilewidth=32)
    assert (grid.moves, grid.start, grid.to_world((2, 1))) == (wg.Moves(4), (2, 1), (40, 24))


@pytest.mark.parametrize(("axis", "letter"), [("y", "r"), ("x", "q")])
@pytest.mark.parametrize("index", ["odd", "even"])
@pytest.mark.parametrize("first", [0, -1])
@pytest.mark.parametrize("orientation", ["hexagonal", "staggered"])
def test_staggered_layouts(load, orientation, axis, letter, index, first):
    fields = {"orientation": orientation, "staggeraxis": axis, "staggerindex": index}
    grid = load(
        tileset(), chunked((first, first, [[1] * 5] * 5)), infinite=1, hexsidelength=8, **fields
    )
    layout = f"{index if first == 0 else {'odd': 'even', 'even': 'odd'}[index]}-{letter}"
    is_hex = orientation == "hexagonal"
    assert grid.moves == (wg.Moves.hex if is_hex else wg.Moves.staggered)(layout)

    # Tiled's own tile (1, 1) is shoved if the odd ones are.
    centre = 16 + 8 + 8 * (index == "odd"), (12 if is_hex else 8) + 8
    assert grid.to_world((1 - first, 1 - first)) == centre[:: 1 if axis == "y" else -1]
    gaps = [
        math.dist(grid.to_world((2, 2)), grid.to_world(cell)) for cell in grid.neighbors((2, 2))
    ]
    assert len(gaps) == (6 if is_hex else 4)
    assert max(gaps) <= (16 if is_hex else 12)


def test_moves_never_turn_a_staggered_map_square(load):
    grid = load(tileset(), layer(IDS), orientation="staggered", options={"moves": 8})
    assert grid.moves == wg.Moves.staggered("odd-r", 8)
    with pytest.raises(wg.WaygridError, match="hex map"):
        load(tileset(), layer(IDS), orientation="hexagonal", options={"moves": 8})


def test_an_object_on_a_hex_map(load):
    hexagon = objects(
        '<object x="8" y="12"><polygon points="8,0 16,4 16,12 8,16 0,12 0,4"/></object>'
    )
    grid = load(hexagon, orientation="hexagonal", hexsidelength=8, options={"walls": "Things"})
    assert np.argwhere(grid.costs == wg.WALL).tolist() == [[1, 0]]
