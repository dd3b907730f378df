"""3D maps from Moving AI's voxel files, NumPy arrays and stacks of images in a TIFF."""

import numpy as np
import pytest
from PIL import Image, TiffImagePlugin

import waygrid as wg
from formats.test_rasters import geotiff
from waygrid.formats import scenario

VOXELS = "voxel 4 3 2\n1 2 0\n3 0 1\n"
ROWS = "version 1\na.3dmap\n0 0 0 3 2 1 4.14626437 1.0\n2 0 1 2 0 0 1 1\n"
LEVELS = np.arange(10, 250, 10, dtype=np.uint8).reshape(3, 2, 4)


def stack(path, pages, **options):
    first, *rest = (p if isinstance(p, Image.Image) else Image.fromarray(p) for p in pages)
    first.save(path, save_all=True, append_images=rest, **options)
    return path


def walls_of(grid):
    return np.argwhere(grid.costs == wg.WALL)[:, ::-1].tolist()


def refused(message, path, **options):
    with pytest.raises(wg.WaygridError, match=message):
        wg.load(path, **options)


@pytest.mark.parametrize(
    "content",
    [
        VOXELS,
        VOXELS.replace("\n", "\r\n").encode("utf-16"),
        VOXELS.replace("\n", "\r").upper(),
        "A title\n\n" + VOXELS.replace(" ", "\t").replace("\n", " \n\n  ").strip(),
        VOXELS.replace(" ", ", ") + "1,2,0",
    ],
)
def test_a_voxel_map(write, content):
    grid = wg.load(write("a.3DMAP", content))
    assert (grid.width, grid.height, grid.depth, grid.moves) == (4, 3, 2, wg.Moves(26))
    assert walls_of(grid) == [[1, 2, 0], [3, 0, 1]]


def test_a_voxel_map_takes_any_rule_and_a_spacing(write):
    path = write("a.3dmap", VOXELS)
    for moves in (wg.Moves(6), wg.Moves(8), wg.Moves.hex(), wg.Walk(8, height=1)):
        assert wg.load(path, moves=moves).moves == moves
    grid = wg.load(path, moves=18, spacing=(1, 1, 3))
    assert (grid.moves, grid.route((0, 0, 0), (0, 0, 1)).cost) == (wg.Moves(18), 3)
    assert walls_of(wg.load(write("b.3dmap", "voxel 1 1 1\n\n"))) == []
    refused("option walls does not apply", path, walls=1)
    refused("option cell_size does not apply", path, cell_size=2)
    refused("the limit is 3 x 3", path, max_side=3)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("rev_voxel 4 3 2\n1 2 0", "no Moving AI header"),
        ("1 2 0\nvoxel 4 3 2", "no Moving AI header"),
        ("voxel 4 3\n1 2", "no Moving AI header"),
        ("voxel 4 3 0", "depth must be .* not 0"),
        ("voxel 1024 1024 1025", r"1024 x 1024 x 1025 cells is too large: the limit is 2\^30"),
        (VOXELS + "\n0 0 2", "line 5 is '0 0 2', which is off the 4 x 3 x 2 map"),
        (VOXELS + "0 0\n1 0 0 1", "line 4 is '0 0', and a voxel is three whole numbers"),
        (VOXELS + "-1 0 0", "line 4 is '-1 0 0'"),
        (VOXELS + "1.5 0 0", r"line 4 is '1\.5 0 0'"),
        (VOXELS * 2, "line 4 is 'voxel 4 3 2'"),
    ],
)
def test_a_bad_voxel_map(write, content, message):
    refused(message, write("a.3dmap", content))


def test_a_voxel_scenario(write):
    assert scenario.read(write("a.3dscen", ROWS), 3) == [
        (3, None, (0, 0, 0), (3, 2, 1), 4.14626437),
        (4, None, (2, 0, 1), (2, 0, 0), 1),
    ]
    for name, content, axes, message in [
        ("a.3dscen", ROWS + "0 0 0 1 1 1.7 1", 3, "line 5 should have the start's x, y and z"),
        ("a.3dscen", ROWS + "0 0 0 1 1 1 2", 3, "lines 3 and 5 differ in their number of fields"),
        ("a.3dscen", "version 1\na.3dmap", 3, "no scenario rows"),
        ("a.3dscen", ROWS, 2, "for a 3D map, and the map is flat"),
        ("a.scen", ROWS, 3, "for a flat map, and the map is 3D"),
    ]:
        with pytest.raises(wg.WaygridError, match=message):
            scenario.read(write(name, content), axes)


def test_an_array(tmp_path):
    np.save(path := tmp_path / "a.npy", np.asfortranarray(LEVELS))
    grid = wg.load(path)
    assert (grid.moves, grid[3, 1, 0], grid.costs.tolist()) == (wg.Moves(6), 80, LEVELS.tolist())
    assert walls_of(wg.load(path, nodata=80, moves=wg.Walk())) == [[3, 1, 0]]
    assert walls_of(wg.load(path, walls="100..110", moves=4)) == [[1, 0, 1], [2, 0, 1]]
    refused(r"lacks 240, first met at cell \(3, 1, 2\)", path, costs="0..230=1")
    refused("cell_size does not apply to a 3D map: give spacing", path, cell_size=2)


@pytest.mark.parametrize(
    ("array", "options", "message"),
    [
        (LEVELS > 50, {}, "does not say which is a wall"),
        (np.where(LEVELS == 100, -1, 1), {}, r"cell \(1, 0, 1\) has -1"),
        (np.ones((2, 2, 2, 2)), {}, r"\[y, x\], or a 3D array, \[z, y, x\], not of shape"),
        (np.ones((0, 2, 2)), {}, "depth must be"),
        (np.ones((9, 2, 2)), {"max_side": 8}, "the limit is 8 x 8 x 8"),
        (np.ones((2, 2)), {"spacing": 2}, "spacing is for 3D maps, and this one is flat"),
        (np.ones((2, 2)), {"moves": 26}, "a rule for three dimensions, and this map is flat"),
        (np.ones((2, 2, 2)), {"spacing": (1, 2)}, "spacing must be one number or three"),
    ],
)
def test_a_bad_array(tmp_path, array, options, message):
    np.save(tmp_path / "a.npy", array)
    refused(message, tmp_path / "a.npy", **options)


def test_an_array_of_colours_is_a_volume_only_if_asked(tmp_path):
    np.save(path := tmp_path / "a.npy", np.full((20, 30, 3), 7, np.uint8))
    refused("may be a picture's colours", path)
    for options in ({"moves": 6}, {"spacing": 2}):
        assert wg.load(path, **options).depth == 20


@pytest.mark.parametrize("options", [{}, {"moves": 6}, {"spacing": 1}])
@pytest.mark.parametrize(
    ("dtype", "form"),
    [("u1", {"compression": "tiff_deflate"}), (">u2", {}), ("f4", {"big_tiff": True})],
)
def test_a_stack_of_values(tmp_path, options, dtype, form):
    path = stack(tmp_path / "a.tif", LEVELS.astype(dtype), **form)
    grid = wg.load(path, **options)
    assert (grid.moves, grid.costs.tolist()) == (wg.Moves(6), LEVELS.tolist())
    assert walls_of(wg.load(path, nodata=100, **options)) == [[1, 0, 1]]


@pytest.mark.parametrize("mode", ["L", "RGB", "RGBA", "P", "1", "I;16"])
@pytest.mark.parametrize(
    "options", [{"threshold": 0.4}, {"brightness": (9, 1)}, {"walls": 0}, {"walkable": 255}]
)
def test_each_page_is_priced_as_it_is_alone(tmp_path, mode, options):
    greys = np.random.default_rng(0).choice(np.uint8([0, 90, 255]), (3, 4, 5))
    pages = [Image.fromarray(page).convert(mode) for page in greys]
    alone = [wg.load(stack(tmp_path / "a.tif", [page]), **options).costs for page in pages]
    grid = wg.load(stack(tmp_path / "a.tif", pages), **options)
    assert np.array_equal(grid.costs, alone)


def test_a_stack_is_judged_as_a_whole(tmp_path):
    path = stack(tmp_path / "a.tif", np.uint8([[[0, 0]], [[255, 0]], [[255, 255]]]))
    refused("only 0 and 255 does not say which is a wall", path)
    colours = [Image.new("RGB", (2, 1), name) for name in ("white", "silver", "black")]
    colours[1].putpixel((0, 0), (255, 255, 255))
    assert walls_of(wg.load(stack(path, colours), moves=26)) == [[0, 0, 2], [1, 0, 2]]
    lacks = r"lacks '#c0c0c0', first met at cell \(1, 0, 1\)"
    refused(lacks, path, moves=26, costs="white=1,black=wall")


def test_pages_have_their_own_palettes(tmp_path):
    pages = [Image.new("P", (1, 1)) for _ in range(2)]
    pages[0].putpalette([255, 255, 255])
    pages[1].putpalette([0, 0, 0])
    grid = wg.load(stack(tmp_path / "a.tif", pages), threshold=0.5)
    assert walls_of(grid) == [[0, 0, 1]]


def test_a_flat_rule_makes_the_pages_floors(tmp_path):
    grid = wg.load(stack(tmp_path / "a.tif", LEVELS), moves=8)
    assert (grid.moves, grid.floor(0).costs.tolist()) == (wg.Moves(8), LEVELS[0].tolist())


def test_a_preview_is_no_floor(tmp_path):
    assert wg.load(stack(tmp_path / "a.tif", [LEVELS[0], LEVELS[0, :1, :2]])).costs.shape == (2, 4)


@pytest.mark.parametrize("options", [{}, {"threshold": 0.5}])
def test_an_overview_is_no_floor(tmp_path, options):
    expected = wg.load(stack(tmp_path / "a.tif", LEVELS), **options).costs
    pages = [(Image.fromarray(level), {}) for level in LEVELS]
    pages.insert(1, (Image.new("L", (2, 1)), {254: 1}))  # NewSubfileType: reduced
    with TiffImagePlugin.AppendingTiffWriter(str(path := tmp_path / "b.tif"), new=True) as file:
        for page, tags in pages:
            page.save(file, "TIFF", tiffinfo=tags)
            file.newFrame()
    assert np.array_equal(wg.load(path, **options).costs, expected)


@pytest.mark.parametrize(
    ("description", "message"),
    [
        ("ImageJ=1.54\nimages=6\nslices=6\nspacing=2", None),
        ("ImageJ=1.54\nimages=6\nchannels=2\nslices=3", "described as 2 x 3"),
        ("ImageJ=1.54\nimages=9\nslices=9", "says that it has 9 images, but has 6"),
        ('<OME><Pixels SizeC="1" SizeT="1" SizeX="4" SizeZ="6"/></OME>', None),
        ('<OME><Pixels SizeC="1" SizeT="3" SizeX="6" SizeZ="2"/></OME>', "as 1 x 3 x 2"),
        ('{"shape": [6, 2, 4]}', None),
        ('{"shape": [3, 2, 2, 4]}', "described as 3 x 2"),
    ],
)
def test_pages_that_are_channels_or_times_too(tmp_path, description, message):
    path = stack(tmp_path / "a.tif", [*LEVELS, *LEVELS], description=description)
    if message:
        refused(message, path)
    else:
        assert wg.load(path).depth == 6


def test_what_is_no_stack(tmp_path):
    path = tmp_path / "a.tif"
    unequal = [*LEVELS[:2], LEVELS[2, :, :3]]
    refused("z = 2 is 3 x 2, and the first is 4 x 2", stack(path, unequal))
    mixed = [LEVELS[0], Image.new("RGB", (4, 2))]
    refused("z = 1 has another kind of pixel", stack(path, mixed), threshold=0.5)
    refused("option bounds does not apply to this stack", stack(path, LEVELS), moves=6, bounds=1)
    refused("the limit is 2 x 2", path, max_side=2)
    path.with_suffix(".tfw").write_text("10\n0\n0\n-10\n500\n900\n")
    refused("cannot keep its coordinates: give --spacing", path, moves=6)
    assert wg.load(path).costs.tolist() == LEVELS[0].tolist()
    assert wg.load(path, spacing=(10, 10, 3)).spacing == (10, 10, 3)
    bands = geotiff(tmp_path / "b.tif", LEVELS)
    refused("has only one: its bands or colours are not floors", bands, moves=6)
