"""Geometries that go into a map's CRS or out of it, across seams and round the poles.

The oracle converts only points: the centre of each cell, to where the geometry was given.
"""

import json
from types import SimpleNamespace

import numpy as np
import pyproj
import pytest
import shapely

import waygrid as wg

from .samples import UTM, centre, geojson, in_degrees, patch, read_back, vector_file

LONLAT = "EPSG:4326"
MERCATOR_EDGE, EASE_EDGE = 20037508.342789244, 17367530.445161
# Each map's transform, CRS, and shape.
MAPS = {
    "globe": ((4, 0, -180, 0, -4, 90), LONLAT, (45, 90)),
    "globe from 0": ((4, 0, 0, 0, -4, 90), LONLAT, (45, 90)),
    "globe with poles": ((5, 0, -182.5, 0, -5, 92.5), LONLAT, (37, 73)),
    "mercator": ((MERCATOR_EDGE / 45, 0, -MERCATOR_EDGE, 0, -4e5, 1.2e7), "EPSG:3857", (60, 90)),
    "pacific": ((MERCATOR_EDGE / 45, 0, -MERCATOR_EDGE, 0, -4e5, 1.2e7), "EPSG:3832", (60, 90)),
    "ease": ((EASE_EDGE / 45, 0, -EASE_EDGE, 0, -2e5, 7e6), "EPSG:6933", (70, 90)),
    "arctic": ((5e4, 0, -1e6, 0, -5e4, 1e6), "EPSG:3413", (40, 40)),
    "antarctic": ((5e4, 0, -1.025e6, 0, -5e4, 1.025e6), "EPSG:3031", (41, 41)),
    "fiji": ((1e4, 0, 6e5, 0, -1e4, 8.3e6), "EPSG:32760", (40, 40)),
    "fiji in degrees": ((0.1, 0, 178, 0, -0.1, -15), LONLAT, (40, 40)),
    "paris": ((1e4, 0, 4e5, 0, -1e4, 2.5e6), "EPSG:27572", (40, 40)),  # whose angles are grads
}


def blank(name):
    transform, crs, shape = MAPS[name]
    placement = wg.Placement(transform, crs=crs)
    return wg.Grid.from_costs(np.ones(shape), moves=8, placement=placement)


def centres_in(grid, crs):
    x, y = grid.to_world(np.argwhere(grid.costs > -1)[:, ::-1]).T
    x, y = pyproj.Transformer.from_crs(grid.placement.crs, crs, always_xy=True).transform(x, y)
    return np.where(abs(x) > 180, (x + 180) % 360 - 180, x) if crs == LONLAT else x, y


def frame(geometries, crs):
    """Has what we use of a GeoDataFrame."""
    members = {"geometry": geometries, "crs": crs, "total_bounds": shapely.total_bounds(geometries)}
    return type("Frame", (SimpleNamespace,), {"__geo_interface__": {}})(**members)


def ring(x, y, radius):
    return shapely.Point(x, y).buffer(radius, 2) - shapely.Point(x, y).buffer(radius / 3, 1)


@pytest.mark.parametrize(
    ("name", "area", "crs"),
    [
        *(
            (name, area, crs)
            for name in ("globe", "globe from 0", "mercator", "pacific", "ease")
            for area, crs in [
                (ring(1e5, 2e5, 4.1e6), "EPSG:3413"),
                (ring(-3e5, 0, 4.3e6), "EPSG:3031"),
                (shapely.box(0, 0, 4.1e6, 4.2e6), "EPSG:3031"),  # with a corner on the pole
                (ring(1.1e7, 1e5, 3.9e6), "EPSG:3832"),
                (ring(3.1e6, 1e5, 3.9e6), "EPSG:3832"),
                (shapely.box(-171.3, -31.1, 173.2, 41.3), LONLAT),
            ]
        ),
        ("globe with poles", shapely.Point(1e5, 0).buffer(2e6), "EPSG:3031"),
        ("antarctic", shapely.box(-180, -90, 180, -84.1), LONLAT),
        ("arctic", shapely.box(-180, 83.1, 180, 87.2), LONLAT),
        ("arctic", ring(1e4, 3e4, 7e5), "EPSG:3995"),
        ("fiji", shapely.box(-179.9, -18, -179.1, -16) | shapely.box(179, -17, 180, -16), LONLAT),
        ("fiji", ring(3.34e6, -1.9e6, 1.5e5), "EPSG:3832"),
        ("fiji in degrees", ring(8.2e5, 8.1e6, 1.5e5), "EPSG:32760"),
        ("paris", ring(2, 48, 1), LONLAT),
    ],
)
def test_a_patch_has_the_cells_whose_centres_it_holds(name, area, crs):
    grid = blank(name)
    cells = wg.gis.read_sites(grid, [area], crs=crs)[1]
    found = np.bincount(cells @ (1, grid.width), minlength=grid.costs.size)
    points = shapely.points(*centres_in(grid, crs))
    is_clear = shapely.distance(area.boundary, points) > area.length * 1e-4
    if crs == LONLAT and name == "antarctic":
        is_clear |= shapely.get_y(points) < -85  # even on the meridian along which it is cut
    assert found[is_clear].tolist() == shapely.intersects(area, points)[is_clear].tolist()


@pytest.mark.parametrize("left", [-180, 0])
def test_a_line_across_the_antimeridian(raster, tmp_path, left):
    path = raster(np.full((180, 360), 2), transform=(1, 0, left, 0, -1, 90), crs=LONLAT)
    to_utm = pyproj.Transformer.from_crs(LONLAT, "EPSG:32701", always_xy=True).transform
    line = shapely.LineString([to_utm(177.5, -40.5), to_utm(-178.5, -40.5)])
    file = vector_file(tmp_path / "a.gpkg", [line], "EPSG:32701")
    expected = sorted([(lon - left) % 360, 130] for lon in range(177, 182))
    grid = wg.load(path, barriers=file)
    assert np.argwhere(grid.costs.T == wg.WALL).tolist() == expected
    assert sorted(wg.gis.read_sites(grid, file)[1].tolist()) == expected


def test_a_polygon_that_crosses_itself(raster, tmp_path):
    path = raster(np.full((9, 9), 2))
    corners = [(-20.1, -20.2), (28.3, 28.1), (28.2, -20.4), (-20.3, 28.2)]
    bow_tie = shapely.Polygon([centre(*corner) for corner in corners])
    own = wg.load(path, barriers=bow_tie)
    assert own[0, 4] == own[8, 4] == wg.WALL != own[4, 0]
    file = geojson(tmp_path / "a.geojson", in_degrees(bow_tie))
    assert str(wg.load(path, barriers=file)) == str(own)
    patches = (wg.gis.read_sites(own, given)[1].tolist() for given in (file, bow_tie))
    assert sorted(next(patches)) == sorted(next(patches))


@pytest.mark.parametrize("name", MAPS)
@pytest.mark.parametrize("seed", [0, 1, 14])  # with the last, a ring that is cut touches itself
def test_polygons_in_geojson_are_valid_and_hold_their_cells(tmp_path, name, seed):
    grid = blank(name)
    rows, columns = np.indices(grid.costs.shape)
    if seed == 0:  # discs and a ring round the middle, and then the whole map
        surface = abs(np.hypot(rows - grid.height / 2, columns - grid.width / 2) - 8)
        levels = [3, 9, 200]
    else:
        blocks = np.random.default_rng(seed).random(grid.costs.shape)
        side = 1 if "arctic" in name else 4
        surface, levels = blocks[rows // side, columns // side], [0.3, 0.9]
    if name == "globe with poles":
        surface[:, -1] = surface[:, 0]
    wg.export(wg.gis.contours(surface, levels, grid), tmp_path / "a.geojson")
    areas, columns, _ = read_back(tmp_path / "a.geojson")
    lon, lat = centres_in(grid, LONLAT)
    lon, lat = lon.clip(-179.999, 179.999), lat.clip(-89.999, 89.999)
    for area, level in zip(areas, columns["cost"], strict=True):
        assert area.is_valid, shapely.is_valid_reason(area)
        assert shapely.box(-180, -90, 180, 90).covers(area)
        assert (shapely.intersects_xy(area, lon, lat) == (surface <= level).ravel()).all()


@pytest.mark.parametrize("name", ["arctic", "antarctic"])
def test_areas_that_meet_at_a_pole(tmp_path, name):
    grid = blank(name)
    shares = wg.gis.allocate(grid, [(5, 5), (34, 5), (5, 34), (34, 34)])
    wg.export(shares, tmp_path / "a.geojson")
    areas, _, _ = read_back(tmp_path / "a.geojson")
    assert shapely.is_valid(areas).all()
    for label, area in enumerate(areas, 1):
        inside = shapely.intersects_xy(area, *centres_in(grid, LONLAT))
        assert (inside == (shares.labels == label).ravel()).all()


@pytest.mark.parametrize(("name", "a", "b"), [("ease", (2, 9), (87, 9)), ("fiji", (2, 9), (37, 9))])
def test_lines_in_geojson_do_not_go_round_the_world(tmp_path, name, a, b):
    grid = blank(name)
    for thing in (wg.gis.routes_between(grid, [a, b]), grid.route(a, b)):
        wg.export(thing, tmp_path / "a.geojson")
        line = read_back(tmp_path / "a.geojson")[0][0]
        assert len(line.geoms) == 2
        assert 3 < line.length < 21


@pytest.mark.parametrize("name", ["globe", "fiji"])
def test_a_line_of_no_length(tmp_path, name):
    grid = blank(name)
    wg.export(wg.gis.routes_between(grid, [(2, 9), (2, 9)]), tmp_path / "a.geojson")
    line = read_back(tmp_path / "a.geojson")[0][0]
    assert grid.to_cell(line.coords[0], crs=LONLAT) == (2, 9)
    assert wg.gis.read_sites(grid, line, crs=LONLAT)[1].tolist() == [[2, 9]]


def test_barriers_that_miss_the_raster(raster, tmp_path, write):
    path, fence = raster(np.full((3, 9), 2)), in_degrees(patch(7, 0, 8, 1))
    swapped = geojson(tmp_path / "a.geojson", shapely.transform(fence, lambda xy: xy[:, ::-1]))
    elsewhere = vector_file(tmp_path / "b.gpkg", [patch(7, 0, 8, 1)], "EPSG:32634")
    empty = write("c.geojson", '{"type": "FeatureCollection", "features": []}')
    good = geojson(tmp_path / "good.geojson", fence)
    for bounds in (None, patch(0, 0, 2, 2)):
        for bad, words in [
            (swapped, r"a\.geojson is on the map.*swapped"),
            (elsewhere, "check their CRS"),
            (frame([fence], UTM), "check their CRS"),
            (empty, "no geometries"),
        ]:
            with pytest.raises(wg.WaygridError, match=words):
                wg.load(path, barriers=[good, bad], bounds=bounds)
    assert str(wg.load(path, barriers=good, bounds=patch(1, 1, 2, 1))) == "22"


def test_lists_of_frames_and_our_own_features(raster):
    path = raster(np.full((3, 7), 2))
    frames = [frame([patch(0, 0, 0, 0), None], UTM), frame([in_degrees(patch(5, 2, 6, 2))], LONLAT)]
    mixed = wg.load(path, barriers=[*frames, shapely.Point(centre(3, 1))])
    assert str(mixed).split() == ["#222222", "222#222", "22222##"]
    grid = wg.load(path)
    assert grid.route((4, 0), frames).cells[-1] == (5, 2)

    field = grid.field_from((1, 1))
    areas = wg.gis.contours(field, [-1, 20])  # the first is empty
    assert ((wg.load(path, barriers=areas).costs == wg.WALL) == (field.costs <= 20)).all()
    assert grid.route((6, 1), areas).cells[-1] == (2, 1)
    assert wg.load(path, bounds=areas).costs.shape == (3, 3)
    nothing = wg.gis.contours(field, -1)
    assert wg.load(path, bounds=[nothing, areas]).costs.shape == (3, 3)
    with pytest.raises(wg.WaygridError, match="bounds are empty"):
        wg.load(path, bounds=nothing)
    assert len(wg.gis.read_sites(grid, wg.gis.contours(field, 20), label="cells")[5]) == 5
    # They bring their CRS to another map.
    lon, lat = in_degrees(shapely.Point(centre(1, 1))).coords[0]
    other = raster([[2] * 3] * 3, "b.tif", (0.1, 0, lon - 0.15, 0, -0.1, lat + 0.15), crs=LONLAT)
    assert str(wg.load(other, barriers=areas)).split() == ["222", "2#2", "222"]


@pytest.mark.parametrize(
    ("more", "crs"),
    [
        ([[5, 1.7e9], [6, 1.8e9]], None),
        ([[], [6]], None),
        ([[5, None], []], "urn:ogc:def:crs:OGC:1.3:CRS84"),
        ([[5], [6]], "urn:ogc:def:crs,crs:OGC::CRS84,crs:EPSG::5773"),
        ([[5], [6]], "urn:ogc:def:crs,crs:EPSG::32633,crs:EPSG::5773"),
        ([[], []], "EPSG:32633+5773"),
    ],
)
def test_geojson_with_heights_and_times(raster, write, more, crs):
    line = shapely.LineString([centre(0, 1), centre(2, 1)])
    points = (line if "32633" in str(crs) else in_degrees(line)).coords
    positions = [[*point, *rest] for point, rest in zip(points, more, strict=True)]
    parts = [{"type": "MultiLineString", "coordinates": [positions]}]
    named = {"crs": {"type": "name", "properties": {"name": crs}}} if crs else {}
    file = write("a.json", json.dumps({"type": "GeometryCollection", "geometries": parts} | named))
    assert str(wg.load(raster(np.full((2, 4), 2)), barriers=file)).split() == ["2222", "###2"]


@pytest.mark.parametrize(("left", "width"), [(170, 20), (-190, 20), (0, 360), (-180, 360)])
def test_bounds_across_the_antimeridian(raster, tmp_path, waygrid, left, width):
    longitudes = np.tile(np.arange(left, left + width) % 360 + 2, (4, 1))
    path = raster(longitudes, transform=(1, 0, left, 0, -1, 52), crs=LONLAT)
    part = wg.load(path, bounds=(178, 49, -177, 51))
    assert part.costs.tolist() == [[180, 181, 182, 183, 184]] * 2
    assert part.to_cell((-178.5, 50.5)) == (3, 0)
    hills = wg.load(path, bounds=(178, 49, -177, 51), slope="flat", friction=path)
    assert hills.heights.tolist() == hills.costs.tolist() == part.costs.tolist()
    on_disk = wg.field_on_disk(path, (0, 0), tmp_path / "a.npy", bounds=(178, 49, -177, 51))
    assert np.load(tmp_path / "a.npy") == pytest.approx(part.field_from((0, 0)).costs)
    assert on_disk.width == 5
    ends = "--lonlat", "--from", "178.5,50.5", "--to", "-177.5,50.5"
    assert "4 steps" in waygrid("route", path, "--bounds", "178,49,-177,51", *ends).output
    with pytest.raises(wg.WaygridError, match="lesser ones first"):
        wg.load(path, bounds=(179, 49, 172, 51))


def test_bounds_across_a_meridian_that_is_stored_twice(raster):
    path = raster([np.arange(37) % 36 + 2], transform=(10, 0, -185, 0, -10, 5), crs=LONLAT)
    assert wg.load(path, bounds=(168, -1, -168, 1)).costs.tolist() == [[37, 2, 3]]
