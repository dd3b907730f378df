"""Placements with a CRS, and arrays that carry their own georeferencing."""

import doctest
import pickle
from pathlib import Path

import numpy as np
import pyproj
import pytest
import rasterio
import rioxarray
import xarray as xr

import waygrid as wg
from formats.test_rasters import UTM, edited, geotiff

# rioxarray multiplies transforms in a way that newer versions of affine warn of.
pytestmark = pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")

MEAN = wg.Moves(8, charge="mean")
DEGREES = (0.25, 0, 10, 0, -0.25, 60)
MERCATOR = (5000, 0, 0, 0, -5000, 9e6)
PLACES = [
    (DEGREES, "EPSG:4326"),
    (UTM, "EPSG:32633"),
    (MERCATOR, "EPSG:3395"),
    ((30, 5, 500_000, 5, -30, 5e6), "EPSG:32633"),
]
COSTS = np.arange(1.0, 21).reshape(4, 5)
STORED = Path(__file__).parents[1] / "stored" / "placements-0.1.0"


def cost(grid):
    return grid.route((0, 0), (grid.width - 1, grid.height - 1)).cost


@pytest.mark.parametrize(("transform", "code"), PLACES)
@pytest.mark.parametrize("surface", [None, "plane"])
def test_a_placement_with_a_crs_measures_as_a_file_does(tmp_path, transform, code, surface):
    expected = cost(wg.load(geotiff(tmp_path / "a.tif", COSTS, transform, code)))
    crs = rasterio.CRS.from_string(code)
    for given in (crs, crs.to_wkt(), code, pyproj.CRS(code)):
        placement = wg.Placement(rasterio.Affine(*transform), crs=given, surface=surface)
        grid = wg.Grid.from_costs(COSTS, moves=MEAN, placement=placement)
        assert cost(grid) == pytest.approx(expected)


def test_cells_can_still_be_asked_for_but_not_degrees():
    placement = wg.Placement(DEGREES, crs=rasterio.CRS.from_epsg(4326), surface="cells")
    assert cost(wg.Grid.from_walkable([[1, 1, 1]], placement=placement)) == 2
    with pytest.raises(wg.WaygridError, match="not lengths on a plane"):
        wg.Placement(DEGREES, "degrees", surface="plane")
    with pytest.raises(wg.WaygridError, match="crs must be"):
        wg.Placement(DEGREES, crs="somewhere")


def test_a_projection_is_judged_over_the_map_s_open_cells():
    placement = wg.Placement((4e5, 0, -2e5, 0, -4e5, 2e5), crs="ESRI:54008")
    costs = np.ones((15, 20))
    with pytest.raises(wg.WaygridError, match="gdalwarp"):
        wg.Grid.from_costs(costs, placement=placement)
    costs[1:] = wg.WALL
    assert wg.Grid.from_costs(costs, placement=placement).placement.surface == "plane"


@pytest.mark.parametrize(("transform", "code"), PLACES)
@pytest.mark.parametrize("decode", [False, True])
def test_a_data_array_is_read_as_its_file_is(tmp_path, transform, code, decode):
    path = geotiff(tmp_path / "a.tif", COSTS, transform, code, "int16", nodata=7)
    loaded = wg.load(edited(path, scales=[0.5]))
    with rioxarray.open_rasterio(path, mask_and_scale=decode) as array:
        grid = wg.Grid.from_costs(array, moves=MEAN)
        part = wg.Grid.from_costs(array[0, 2:, 1::2])
    assert grid.costs.tolist() == loaded.costs.tolist()
    assert cost(grid) == pytest.approx(cost(loaded))
    assert part.to_world((1, 1)) == pytest.approx(loaded.to_world((3, 3)))


def equator(longitudes=(10.5, 11.5, 12.5), **attrs):
    coords = {"lat": [0.0, 1.0], "lon": list(longitudes)}
    return xr.DataArray(np.ones((2, len(longitudes))), coords, ("lat", "lon"), attrs=attrs)


@pytest.mark.parametrize(
    "make",
    [
        wg.Grid.from_costs,
        lambda array: wg.Grid.from_walkable(array > 0),
        lambda array: wg.Grid.from_walls(array < 0),
        lambda array: wg.Grid.from_tiles(array.astype(int), {1: 1}),
    ],
)
def test_every_constructor_keeps_the_coordinates(make):
    assert make(equator()).route((0, 0), (2, 0)).cost == pytest.approx(2 * 111_319.49)
    assert make(equator(range(0, 360, 10))).route((0, 0), (35, 0)).steps == 1


@pytest.mark.parametrize(
    ("array", "words"),
    [
        (equator().T, r"pass array\.T"),
        (equator([0, 1, 3]), "not evenly spaced"),
        (equator([5]), "size of a cell"),
        (equator(grid_mapping="lost").rename(lon="x", lat="y"), "gives no CRS"),
        (equator([0.01, 0.02]).rename(lon="x", lat="y"), "may be degrees"),
        (xr.DataArray(COSTS, dims=("y", "x")).rio.write_crs(4326), "no x and y coordinates"),
    ],
)
def test_georeferencing_that_cannot_be_kept_is_refused(array, words):
    with pytest.raises(wg.WaygridError, match=words):
        wg.Grid.from_costs(array)


def test_a_data_array_with_no_place_has_no_placement():
    counted = xr.DataArray(COSTS, {"y": range(4), "x": range(5)}, ("y", "x"))
    assert wg.Grid.from_costs(counted).placement is None
    assert wg.Grid.from_costs(xr.DataArray(COSTS)).placement is None


@pytest.mark.parametrize(("transform", "code"), PLACES)
def test_a_placement_is_saved_and_pickled_whole(tmp_path, transform, code):
    grid = wg.Grid.from_costs(COSTS, placement=wg.Placement(transform, crs=code))
    grid.save(tmp_path / "a.waygrid")
    for twin in (wg.load(tmp_path / "a.waygrid"), pickle.loads(pickle.dumps(grid))):
        assert (twin.placement, cost(twin)) == (grid.placement, cost(grid))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("crs-in-cells", 2 + 2**0.5),
        ("degrees-on-a-plane", (2 + 2**0.5) / 2),
        ("mollweide-on-a-plane", (2 + 2**0.5) * 1e6),
        ("globe", 29707675.67),
    ],
)
def test_stored_placements_measure_as_they_did(name, expected):
    pickled = pickle.loads((STORED / "all.pickle").read_bytes())[name]
    assert cost(pickled) == cost(wg.load(STORED / f"{name}.waygrid")) == pytest.approx(expected)


def test_the_docstring_s_example():
    assert doctest.testmod(wg.placement)[:2] == (0, 3)
