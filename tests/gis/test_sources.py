"""Rasters from xarray, rasterio and VRTs, read whole or by a window, and with barriers."""

from types import SimpleNamespace

import numpy as np
import pytest
import rasterio
import rasterio.shutil
import rasterio.vrt
import rioxarray
import shapely

import waygrid as wg

from .samples import TRANSFORM, UTM, centre, in_degrees, patch, source, vector_file, vrt

W = wg.WALL
pytestmark = pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")  # from rioxarray


@pytest.fixture(params=["tif", "vrt", "asc", "dataset", "array", "masked array"])
def same_land(request, land):
    if request.param == "dataset":
        with rasterio.open(land) as dataset:
            yield dataset
    elif "array" in request.param:
        with rioxarray.open_rasterio(land, masked="masked" in request.param) as array:
            yield array
    else:
        copy = land.with_name(f"copy.{request.param}")
        rasterio.shutil.copy(land, copy)
        yield copy


def test_each_source_gives_the_same_grid(grid, same_land):
    other = wg.load(same_land)
    assert (other.costs == grid.costs).all()
    assert other.route((0, 0), (11, 0)) == grid.route((0, 0), (11, 0))
    assert other.to_world((3, 4)) == centre(3, 4)


def test_each_source_takes_the_options(grid, same_land):
    fence = shapely.LineString([centre(3, -9), centre(3, 99)])
    part = wg.load(same_land, bounds=patch(2, 3, 40, 5).bounds, barriers=fence, nodata=4, moves=4)
    expected = np.where(grid.costs == 4, W, grid.costs)
    expected[:, 3] = W
    assert part.costs.tolist() == expected[3:6, 2:].tolist()
    assert (part.to_world((0, 0)), part.moves.count) == (centre(2, 3), 4)


def test_bands_and_misuse_in_memory(raster):
    path = raster([[[2, 3]] * 2, [[4, 5]] * 2])
    with rioxarray.open_rasterio(path) as array:
        assert wg.load(array, band=2)[1, 0] == 5
        for given, message in ((array, "band N"), (array.to_dataset(name="cost"), "'cost'")):
            with pytest.raises(wg.WaygridError, match=message):
                wg.load(given)
    with rasterio.open(path) as dataset, pytest.raises(wg.WaygridError, match="does not apply"):
        wg.load(dataset, layer="a")
    with pytest.raises(wg.WaygridError, match="closed"):
        wg.load(dataset)


@pytest.mark.parametrize("transform", [TRANSFORM, (8, 6, 500_000, 6, -8, 5_000_000)])
def test_a_field_as_xarray(raster, transform):
    grid = wg.load(raster([[2, np.nan, 3], [4, 5, 6]], transform=transform))
    field = grid.field_from((0, 0))
    array = field.to_xarray()
    assert array.rio.crs == UTM
    assert array.rio.transform()[:6] == pytest.approx(transform)
    assert np.isnan(array[0, 1])
    again = wg.load(array)
    assert (again.costs == field.costs).all()
    assert again.to_world((2, 1)) == pytest.approx(grid.to_world((2, 1)))


def test_a_window_of_a_raster_too_large_to_load(tmp_path):
    path, side = tmp_path / "huge.tif", 40_000
    profile = {"crs": UTM, "transform": rasterio.Affine(*TRANSFORM), "dtype": "uint8", "nodata": 0}
    with rasterio.open(
        path, "w", "GTiff", side, side, 1, tiled=True, sparse_ok=True, **profile
    ) as r:
        r.write(np.full((2, 3), 7, np.uint8), 1, window=((30_000, 30_002), (20_000, 20_003)))
    part = wg.load(path, bounds=patch(20_000, 30_000, 20_003, 30_000))
    assert part.costs.tolist() == [[7, 7, 7, W]]
    with pytest.raises(wg.WaygridError, match=r"too large.*--bounds"):
        wg.load(path)


@pytest.mark.parametrize(
    "bounds",
    [
        "500020,4999960,500040,4999990",
        "500020,5; 4999960; 500040; 4999990",
        "(500020 4999960 500040 4999990)",
        SimpleNamespace(total_bounds=np.array(in_degrees(patch(2, 1, 3, 3)).bounds), crs=4326),
    ],
)
def test_forms_of_bounds(grid, land, bounds):
    assert wg.load(land, bounds=bounds).costs.tolist() == grid[2:4, 1:4].tolist()


@pytest.mark.parametrize("bounds", [(1, 2, 3), (3, 0, 1, 1), "a,b,c,d", (0, 0, np.inf, 1), 5])
def test_bad_bounds(land, bounds):
    with pytest.raises(wg.WaygridError, match="left, bottom, right, top, with"):
        wg.load(land, bounds=bounds)


def test_bounds_that_miss_or_go_round_the_globe(land, raster):
    with pytest.raises(wg.WaygridError, match=r"miss the raster, whose own are \(500000, 4999920"):
        wg.load(land, bounds=(15, 45, 16, 46))
    globe = raster([np.arange(36) + 2], "globe.tif", (10, 0, 0, 0, -10, 5), crs="EPSG:4326")
    assert wg.load(globe, bounds=(-20, -1, -1, 1)).costs.tolist() == [[36, 37]]
    assert wg.load(globe, bounds=(-5, -1, 5, 1)).costs.tolist() == [[37, 2]]
    most = raster([np.arange(35) + 2], "most.tif", (10, 0, 0, 0, -10, 5), crs="EPSG:4326")
    with pytest.raises(wg.WaygridError, match="both edges of the raster, which do not meet"):
        wg.load(most, bounds=(-15, -1, 5, 1))


def test_the_gaps_of_a_mosaic_are_walls(raster, write):
    raster([[2, 3], [4, 0]], "a.tif")
    raster([[6, 7], [8, 9]], "b.tif")
    inner = write("inner.vrt", vrt(source("a.tif") + source("b.tif", 3), (5, 2)))
    assert wg.load(inner).costs.tolist() == [[2, 3, W, 6, 7], [4, 0, W, 8, 9]]
    outer = write("outer.vrt", vrt(source("inner.vrt", 1, 1, (4, 1)), (6, 2)))
    assert wg.load(outer).costs.tolist() == [[W] * 6, [W, 2, 3, W, 6, W]]


def skipping(name, nodata, **place):
    more = f"<NODATA>{nodata}</NODATA>"
    return source(name, more=more, **place).replace("SimpleSource", "ComplexSource")


def test_what_a_source_leaves_out_is_a_wall(raster, write):
    raster([[2, 9], [0, 7]], "a.tif")
    raster([[7, 9], [7, 0]], "b.tif")
    # Each source has its own mark. Where two overlap, the first shows through the second's holes.
    sources = skipping("a.tif", 9) + skipping("b.tif", 7, x=1) + skipping("b.tif", 7, x=3)
    expected = [[2, W, 9, W, 9], [0, 7, 0, W, 0]]
    for kind in ("Float32", "Byte"):
        inner = write("inner.vrt", vrt(sources, (5, 2)).replace("Float32", kind))
        assert wg.load(inner).costs.tolist() == expected
    assert wg.load(inner, bounds=patch(2, 0, 3, 0)).costs.tolist() == [[9, W]]
    with rasterio.open(inner) as dataset:
        assert wg.load(dataset).costs.tolist() == expected
    marked = "<NoDataValue>-1</NoDataValue>" + source("inner.vrt", size=(5, 2))
    assert wg.load(write("outer.vrt", vrt(marked, (5, 2)))).costs.tolist() == expected
    over = source("a.tif") + skipping("inner.vrt", 0)
    assert wg.load(write("over.vrt", vrt(over))).costs.tolist() == [[2, 9], [0, 7]]


def test_an_open_dataset_may_warp(grid, land):
    with rasterio.open(land) as dataset, rasterio.vrt.WarpedVRT(dataset) as warped:
        assert wg.load(warped).costs.tolist() == grid.costs.tolist()


def test_what_a_source_masks_is_a_wall(raster, write):
    raster([[2, 9], [0, 7]], "a.tif", nodata=9)
    masked = source("a.tif", more="<UseMaskBand>true</UseMaskBand>").replace("Simple", "Complex")
    assert wg.load(write("a.vrt", vrt(masked))).costs.tolist() == [[2, W], [0, 7]]


def test_a_window_opens_only_the_sources_that_it_needs(raster, write):
    raster([[2, 3], [4, 5]], "a.tif")
    write("b.tif", "damaged")
    mosaic = write("a.vrt", vrt(source("a.tif") + source("b.tif", 50), (52, 2)))
    assert wg.load(mosaic, bounds=patch(0, 0, 1, 0)).costs.tolist() == [[2, 3]]
    with pytest.raises(wg.WaygridError, match=r"source b\.tif is not a TIFF"):
        wg.load(mosaic)


@pytest.mark.parametrize("seed", range(30))
def test_a_barrier_walls_what_it_touches_and_lets_nothing_through(raster, seed):
    random = np.random.default_rng(seed)
    # Whole and half cells put the line through corners and along edges, where gaps would be.
    xs = random.integers(4, 19, 4) / 2 if seed % 3 else random.uniform(2, 9, 4)
    ys = [-1, *sorted(random.integers(0, 22, 2) / 2), 12]
    if seed < 2:
        xs, ys = np.array([-1, 12]) + seed / 2, np.array([-1, 12]) + seed / 2
    fence = shapely.LineString(np.column_stack(centre(np.array(xs), np.array(ys))))
    path = raster(np.full((12, 12), 2))
    grid = wg.load(path, barriers=fence, moves=wg.Moves(8 + 8 * (seed % 2), corners="always"))
    assert not grid.route((0, 10), (11, 1))
    rows, columns = np.indices((12, 12))
    cells = shapely.box(*centre(columns - 0.5, rows + 0.5), *centre(columns + 0.5, rows - 0.5))
    gaps = shapely.distance(cells, fence)
    assert (grid.costs[gaps == 0] == W).all()
    assert (grid.costs[gaps > 0.1] == 2).all()


def test_barriers_from_files_in_other_crss(raster, tmp_path):
    path = raster(np.full((3, 5), 2))
    lake = patch(0, 0, 2, 2).difference(shapely.Point(centre(1, 1)).buffer(7.2))
    far = shapely.box(-170, -60, -100, 60)  # which the map's projection would turn inside out
    lakes = vector_file(tmp_path / "a.gpkg", [in_degrees(lake), far], "EPSG:4326")
    grid = wg.load(path, barriers=[lakes, shapely.Point(centre(4, 0))])
    assert str(grid).split() == ["###2#", "#2#22", "###22"]
    for barriers, message in ((in_degrees(lake), "would fit as"), (far, "no barrier"), (3, "list")):
        with pytest.raises(wg.WaygridError, match=message):
            wg.load(path, barriers=barriers)
