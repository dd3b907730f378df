"""GeoTIFF and ESRI ASCII rasters."""

import math
import sys

import numpy as np
import pytest
import rasterio
from PIL import Image

import waygrid as wg
from test_formats import saved_as

W = wg.WALL
UTM = (30, 0, 500_000, 0, -10, 5_000_000)
ASC = """ncols 3
nrows 2
xllcorner 100
yllcorner 200
cellsize 10
NODATA_value -9999
1 2.1 -9999
0 7 1
"""


def geotiff(path, cells, transform=UTM, crs="EPSG:32633", dtype="float32", **profile):
    cells = np.array(cells, dtype, ndmin=3)
    count, height, width = cells.shape
    profile |= {"crs": crs, "transform": rasterio.Affine(*transform), "dtype": dtype}
    with rasterio.open(path, "w", "GTiff", width, height, count, **profile) as raster:
        raster.write(cells)
    return path


@pytest.fixture
def tif(tmp_path):
    return lambda *arguments, **profile: geotiff(tmp_path / "a.tif", *arguments, **profile)


@pytest.mark.parametrize("nodata", [0, -9999, math.nan, float(np.finfo("f4").min)])
def test_nodata_is_a_wall(tif, nodata):
    assert wg.load(tif([[1, nodata, 2]], nodata=nodata)).costs.tolist() == [[1, W, 2]]


def test_steps_are_measured_on_the_ground(tif):
    path = tif([[1, 3], [5, 7]])
    grid = wg.load(path)
    assert grid.moves == wg.Moves(8, charge="mean")
    assert wg.load(path, moves=4).moves == wg.Moves(4, charge="mean")
    costs = [grid.cost_of([(0, 0), cell]) for cell in [(1, 0), (0, 1), (1, 1)]]
    assert costs == pytest.approx([2 * 30, 3 * 10, 4 * math.hypot(30, 10)])
    assert grid.route((0, 0), (1, 0)).points == [(500_015, 4_999_995), (500_045, 4_999_995)]


@pytest.mark.parametrize(
    ("crs", "transform", "east", "south"),
    [
        # The published lengths of a degree at latitude 60 on WGS 84.
        ("EPSG:4326", (0.001, 0, 10, 0, -0.001, 60.0005), 55.800, 111.412),
        ("EPSG:3857", (100, 0, 0, 0, -100, 8_399_788), 50, 50),
        ("EPSG:2263", (100, 0, 1e6, 0, -100, 2e5), 30.48, 30.48),
    ],
)
def test_lengths_are_in_metres(tif, crs, transform, east, south):
    grid = wg.load(tif(np.ones((2, 2)), transform, crs))
    lengths = [grid.cost_of([(0, 0), cell]) for cell in [(1, 0), (0, 1)]]
    assert lengths == pytest.approx([east, south], rel=1e-4)


def test_classes_bands_and_scales(tif):
    path = tif([[[1, 2]], [[10, 20]]], dtype="uint8")
    with pytest.raises(wg.WaygridError, match=r"2 bands.*--band"):
        wg.load(path)
    assert str(wg.load(path, band=2, costs={10: 5, 20: W})) == "~#"
    with rasterio.open(path, "r+") as raster:
        raster.scales, raster.offsets = (2, 1), (1, 0)
    assert str(wg.load(path, band=1)) == "3~"
    with rasterio.open(tif([[3, 4]], dtype="uint8"), "r+") as raster:
        raster.write_colormap(1, {3: (0, 0, 255), 4: (0, 255, 0)})
    with pytest.raises(wg.WaygridError, match=r"classes 3, 4.*--costs"):
        wg.load(path)


def test_sidecars(write, tmp_path):
    Image.fromarray(np.array([[2, 9]], np.float32)).save(tmp_path / "a.tif")
    assert wg.load(tmp_path / "a.tif").placement is None
    write("a.TFW", "10\n0\n0\n-10\n105\n195\n")
    band = '<PAMRasterBand band="1"><NoDataValue>9</NoDataValue></PAMRasterBand>'
    write("a.tif.aux.xml", f"<PAMDataset>{band}</PAMDataset>")
    grid = wg.load(tmp_path / "a.tif")
    assert (str(grid), grid.to_world((0, 0))) == ("2#", (105, 195))


def test_gdal_is_led_to_no_other_file(tif, write):
    path = tif([[1, 2]])
    source = f"<SimpleSource><SourceFilename>{path}</SourceFilename></SimpleSource>"
    band = f"<VRTRasterBand>{source}</VRTRasterBand>"
    vrt = f'<VRTDataset rasterXSize="2" rasterYSize="1">{band}</VRTDataset>'
    with pytest.raises(wg.WaygridError, match="not a TIFF"):
        wg.load(write("b.tif", vrt))
    mask = write("a.tif.msk", vrt)
    with pytest.raises(wg.WaygridError, match="msk is not a TIFF"):
        wg.load(path)
    mask.unlink()
    with rasterio.open(path, "r+") as raster:
        raster.update_tags(ns="OVERVIEWS", OVERVIEW_FILE="b.tif")
    with pytest.raises(wg.WaygridError, match="never followed"):
        wg.load(path)


def test_without_rasterio_the_message_gives_the_command(tif, write, monkeypatch):
    path = tif([[1]])
    monkeypatch.setitem(sys.modules, "rasterio", None)
    with pytest.raises(wg.WaygridError, match=r"pip install 'waygrid\[geo\]'"):
        wg.load(path)
    assert wg.load(write("a.asc", ASC)).width == 3


@saved_as
@pytest.mark.parametrize(
    "layout",
    [
        ASC,
        ASC.replace(" ", "\t").replace(".", ","),
        ASC.replace("corner 100", "center 105").replace("corner 200", "center 205"),
        ASC.replace("cellsize 10", "dx 10\ndy 10").replace(" 7", "\n7"),
    ],
)
def test_esri_ascii(write, save, layout):
    grid = wg.load(write("a.ASC", save(layout)))
    assert grid.costs.tolist() == [[1, 2.1, W], [0, 7, 1]]
    assert grid.placement == wg.Placement((10, 0, 100, 0, -10, 220), surface="plane")


def test_esri_ascii_agrees_with_gdal(write):
    path = write("a.asc", ASC.replace("200", "50").replace("size 10", "size 0.01"))
    with pytest.raises(wg.WaygridError, match="may be degrees: give --crs"):
        wg.load(path)
    assert wg.load(path, crs="none").placement.surface == "plane"
    assert wg.load(path, crs=4326).placement.units == "degrees"
    write("a.prj", rasterio.CRS.from_epsg(4326).to_wkt(version="WKT1_ESRI"))
    placement = wg.load(path).placement
    with rasterio.open(path) as raster:
        assert placement.transform == pytest.approx(raster.transform[:6])
    assert placement.surface == "ellipsoid"


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        (ASC[:-3], {}, "3 x 2 cells, but the file has 5"),
        (ASC + "1", {}, "has 7"),
        (ASC.replace("7", "?"), {}, "'.' on line 8"),
        (ASC.replace("cellsize 10\n", ""), {}, "lacks 'cellsize'"),
        (ASC.replace("ncols 3", "ncols 3000000000"), {}, "too large"),
        (ASC, {"crs": "http://localhost/crs"}, "EPSG code"),
        (ASC, {"crs": 4326}, "latitude 215"),
    ],
)
def test_bad_esri_ascii(write, content, options, words):
    with pytest.raises(wg.WaygridError, match=f"a.asc: .*{words}"):
        wg.load(write("a.asc", content), **options)
