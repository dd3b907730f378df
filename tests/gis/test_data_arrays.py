"""An xarray `DataArray` means the same to every entry, and results line up with it again."""

import pickle

import numpy as np
import pyproj
import pytest
import rasterio
import rioxarray
import xarray as xr

import waygrid as wg

from .samples import UTM, patch

W = wg.WALL
pytestmark = pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")  # from rioxarray


def placed(values, crs=UTM, dtype=None, **attrs):
    values = np.array(values, dtype)
    height, width = values.shape
    coords = {"y": 5e6 - 5 - 10 * np.arange(height), "x": 5e5 + 5 + 10 * np.arange(width)}
    array = xr.DataArray(values, coords, ("y", "x"), attrs=attrs)
    return array.rio.write_crs(crs) if crs else array


def decoded(array):
    return xr.decode_cf(array.to_dataset(name="v"))["v"]


def check_every_entry(array, expected):
    flat, expected = placed(np.zeros(np.shape(expected))), np.array(expected, float)
    labels = wg.gis.read_sites(wg.load(flat + 2), array)
    from_labels = np.full(expected.shape, W)
    for label, cells in labels.items():
        from_labels[cells[:, 1], cells[:, 0]] = label
    for found in (
        wg.load(array).costs,
        wg.Grid.from_costs(array).costs,
        wg.Grid.from_tiles(array, {n: n for n in range(1000)}).costs,
        wg.load(flat, friction=array).costs,
        wg.Grid.from_elevation(flat, friction=array).costs,
        np.nan_to_num(wg.load(array, slope="flat").heights, nan=W),
        np.nan_to_num(wg.Grid.from_elevation(array).heights, nan=W),
        from_labels,
    ):
        assert found.tolist() == expected.tolist()
    assert (wg.Grid.from_walkable(array).costs == np.where(expected < W, 1, W)).all()


@pytest.mark.parametrize("decode", [False, True])
@pytest.mark.parametrize(
    ("stored", "attrs", "expected"),
    [
        ([3, -56, -1, 4], {"_Unsigned": "true"}, [3, 200, 255, 4]),
        ([3, -56, -1, 4], {"_Unsigned": "true", "_FillValue": np.int8(-1)}, [3, 200, W, 4]),
        ([3, -56, -1, 4], {"_Unsigned": "true", "valid_range": np.int8([4, -6])}, [W, 200, W, 4]),
        ([3, 90, -1, 91], {"valid_range": [3, 90]}, [3, 90, W, W]),
        ([3, 90, 2, 91], {"valid_min": 3}, [3, 90, W, 91]),
        ([3, 90, 2, 91], {"valid_max": 90, "scale_factor": 2.0}, [6, 180, 4, W]),
        ([3, 9, 2, 10], {"valid_range": "3, 9", "add_offset": 100.0}, [103, 109, W, W]),
        ([3, 9, 2, 10], {"valid_range": np.float32([6, 18]), "scale_factor": 2.0}, [6, 18, W, W]),
    ],
)
def test_cf_attributes(stored, attrs, expected, decode):
    array = placed(np.reshape(stored, (2, 2)), dtype="int8", **attrs)
    check_every_entry(decoded(array) if decode else array, np.reshape(expected, (2, 2)))


@pytest.mark.filterwarnings("ignore:.* differ across bands")
@pytest.mark.parametrize("decode", [False, True])
def test_each_band_has_its_own_scale_and_unit(raster, decode):
    path = raster([[[2, 3], [4, 9]]] * 3, dtype="int16", nodata=9)
    with rasterio.open(path, "r+") as dataset:
        dataset.scales, dataset.offsets, dataset.units = (1, 2, 3), (0, 10, 0), ("ft", "m", "km")
    with rioxarray.open_rasterio(path, mask_and_scale=decode) as array:
        for second in (array[1], array.sel(band=[2])):
            check_every_entry(second, [[14, 16], [18, W]])
        assert wg.load(array, band=2)[0, 0] == 14
        assert wg.load(array.sel(band=[3, 1]).transpose(..., "band"), band=1)[0, 0] == 6
        assert wg.load(array, band=3, slope="flat").heights[0, 0] == 6000
        if not decode:
            with pytest.raises(wg.WaygridError, match="no band coordinate"):
                wg.load(array.isel(band=1, drop=True))


@pytest.mark.parametrize(
    ("crs", "attrs", "metres"),
    [
        ("EPSG:32633+6360", {}, 1200 / 3937),
        ("EPSG:32633+6360", {"units": "m"}, 1),
        ("EPSG:32633+5715", {}, -1),  # depths
        ("EPSG:32633+5715", {"positive": "down"}, -1),
        (UTM, {"positive": "Down", "units": "ft"}, -0.3048),
        ("EPSG:2263", {"units": "ft"}, 0.3048),
    ],
)
def test_heights_and_depths(tmp_path, crs, attrs, metres):
    array = placed([[10.0, 20], [30, 40]], crs, **attrs)
    array.rio.to_raster(tmp_path / "a.tif")
    with rasterio.open(tmp_path / "a.tif", "r+") as dataset:
        dataset.units = [attrs.get("units", "")]
    friction = placed(np.full((2, 2), 3), crs.partition("+")[0])
    for grid in (
        wg.Grid.from_elevation(array, friction=friction),
        wg.load(array, friction=friction),
        wg.load(tmp_path / "a.tif", friction=friction),
    ):
        assert grid.heights == pytest.approx(array.values * metres)
    assert wg.load(array)[0, 0] == 10  # as a cost, a depth is only a number


def test_heights_on_a_map_in_feet_need_a_unit():
    with pytest.raises(wg.WaygridError, match=r'US survey foot.*attrs\["units"\]'):
        wg.Grid.from_elevation(placed([[1, 2], [3, 4]], "EPSG:2263"))


def test_heights_that_have_lost_their_nodata():
    array = placed([[1, 2], [-9999, 4]])
    with pytest.raises(wg.WaygridError, match="-9999, which looks like a mark for no data"):
        wg.Grid.from_elevation(array, slope="flat")
    assert wg.Grid.from_elevation(array.where(array != -9999))[0, 1] == W


def test_a_valid_range_that_has_outlived_its_scale():
    array = placed([[2, 30], [4, 5]], dtype="int16", scale_factor=10.0, valid_max=np.int16(100))
    with pytest.raises(wg.WaygridError, match="is of packed integers"):
        wg.load(decoded(array).drop_encoding())


def test_scaled_float32_is_worked_out_in_float64():
    array = placed([[7, 3], [9, 7]], dtype="float32", scale_factor=0.1)
    assert str(wg.load(array, walls=[0.7])).split() == ["#.", ".#"]
    assert wg.load(array, slope="flat").heights[0, 0] == wg.Grid.from_costs(array)[0, 0] == 7 * 0.1


def in_km(array):
    return array.assign_coords({n: (n, array[n].values / 1000, {"units": "km"}) for n in "xy"})


@pytest.mark.parametrize("crs", [UTM, None])
def test_coordinates_in_kilometres(crs):
    array = placed([[2, 3, 4], [5, 6, 7]], crs)
    for make in (wg.load, wg.Grid.from_costs, wg.Grid.from_elevation):
        grid, expected = make(in_km(array)), make(array)
        assert grid.field_from((0, 0)).costs == pytest.approx(expected.field_from((0, 0)).costs)
        assert grid.to_cell((500_025, 4_999_985)) == (2, 1)
    again = wg.load(grid.field_from((0, 0)).to_xarray())
    assert again.placement.transform == pytest.approx(grid.placement.transform)


@pytest.mark.parametrize(("crs", "unit"), [(4326, "km"), (2263, "m"), (UTM, "rad")])
def test_coordinates_that_contradict_the_crs(crs, unit):
    array = placed([[2, 3], [4, 5]], crs)
    array.x.attrs["units"] = unit
    with pytest.raises(wg.WaygridError, match=f"'x' is in '{unit}', and its CRS"):
        wg.load(array)


def test_the_grid_mapping_is_the_one_that_the_array_names():
    parameters = pyproj.CRS(UTM).to_cf()
    del parameters["crs_wkt"]
    mappings = {"wgs84": ((), 0, pyproj.CRS(4326).to_cf()), "utm": ((), 0, parameters)}
    array = placed([[2, 3], [4, 5]], None).assign_coords(mappings)
    for name in ("utm", "wgs84: lon lat utm: x y"):
        for make in (wg.load, wg.Grid.from_costs):
            grid = make(array.assign_attrs(grid_mapping=name))
            assert grid.to_cell((15.0002, 45.1533), crs=4326) == (1, 1)
        assert grid.field_from((0, 0)).to_xarray().rio.grid_mapping == "utm"
    with pytest.raises(wg.WaygridError, match="does not say which"):
        wg.load(array)


def sample(kind):
    values = np.random.default_rng(0).uniform(2, 9, (7, 11))
    lat, lon = np.linspace(47.3, 47.1, 7), np.linspace(11.1, 11.43, 11)
    if kind == "reprojected":
        return placed(values).rio.reproject(4326, nodata=np.nan)
    if kind == "kilometres":
        return in_km(placed(values))
    if kind == "every other":
        return placed(values).rio.write_transform()[::-1, 1::2]
    if kind == "unplaced":
        return xr.DataArray(values, {"row": list("abcdefg")}, ("row", "column"))
    if kind == "float32":
        lat, lon = lat[::-1].astype(np.float32), lon.astype(np.float32)
    return xr.DataArray(values, {"lat": lat, "lon": lon, "year": 1990}, ("lat", "lon"))


@pytest.mark.parametrize(
    "kind", ["reprojected", "kilometres", "every other", "unplaced", "float32", "lat and lon"]
)
@pytest.mark.parametrize("make", [wg.load, wg.Grid.from_costs, wg.Grid.from_elevation])
def test_a_field_lines_up_with_its_array(tmp_path, kind, make):
    array = sample(kind)
    grid = make(array)
    field = grid.field_from((2, 2))
    twins = [grid.copy(), pickle.loads(pickle.dumps(grid))]
    twins.append(pickle.loads(pickle.dumps(grid.for_size(1, live=True))))
    if kind != "unplaced":
        grid.save(tmp_path / "a.waygrid")
        twins.append(wg.load(tmp_path / "a.waygrid"))
    fields = [field, pickle.loads(pickle.dumps(field)), field.updated(grid)]
    for each in fields + [twin.field_from((2, 2)) for twin in twins]:
        result = each.to_xarray()
        xr.align(array, result, join="exact")
        assert (array + result).sizes == array.sizes
        assert result.rio.crs == (grid.placement and grid.placement.crs)
    for name in array.coords:
        xr.testing.assert_equal(field.to_xarray()[name].variable, array[name].variable)


def test_a_pickled_route_leaves_the_array_s_coordinates_behind():
    array = placed(np.ones((100, 100)))
    array.coords["depth"] = array.dims, np.zeros(array.shape)
    route = wg.Grid.from_costs(array).route((0, 0), (3, 0))
    assert len(pickle.dumps(route)) < 3000


def test_a_window_lines_up_with_the_whole(raster):
    path = raster(np.full((30, 30), 2), transform=(1 / 3600, 0, 11.1, 0, -1 / 3600, 47.3), crs=4326)
    with rioxarray.open_rasterio(path) as array:
        for given in (path, array):
            part = wg.load(given, bounds=(11.102, 47.293, 11.107, 47.298))
            total = array[0] + part.field_from((0, 0)).to_xarray()
            assert total.shape == part.costs.shape == (19, 19)
        assert wg.load(array).placement.transform == wg.load(path).placement.transform


def test_a_window_across_the_antimeridian_lines_up_with_the_whole(raster):
    path = raster(np.full((4, 180), 2), transform=(2, 0, -180, 0, -2, 8), crs=4326)
    with rioxarray.open_rasterio(path) as array:
        for given in (path, array):
            part = wg.load(given, bounds=(174, 2, -176, 6))
            result = part.field_from((0, 0)).to_xarray()
            assert (array[0] + result).shape == part.costs.shape == (2, 5)
            assert wg.load(result).placement.transform == part.placement.transform


def test_a_given_size_keeps_the_coordinates_and_a_given_crs_replaces_them():
    array = xr.DataArray(np.ones((2, 3)), {"y": range(2), "x": range(3)}, ("y", "x"))
    sized = wg.Grid.from_elevation(array, cell_size=30).field_from((0, 0)).to_xarray()
    assert (array + sized).shape == (2, 3)
    placement = wg.load(placed(array + 1), bounds=patch(0, 0, 2, 1)).placement
    grid = wg.Grid.from_costs(array, placement=placement)
    result = grid.field_from((0, 0)).to_xarray()
    assert (result.dims, result.rio.bounds()) == (("y", "x"), (5e5, 5e6 - 20, 5e5 + 30, 5e6))


def test_a_tile_map_takes_an_array_s_place_and_nodata(raster):
    with rioxarray.open_rasterio(raster([[1, 2, 9]], dtype="uint8", nodata=9)) as array:
        grid = wg.TileMap(array).grid({1: 1, 2: 3})
    assert grid.costs.tolist() == [[1, 3, wg.WALL]]
    assert grid.route((0, 0), (1, 0)).cost == 30
