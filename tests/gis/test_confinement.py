"""No file leads a reader to the network, nor out of the folder that `companions` names.

The only addresses here are those of a mock server on the loopback, and of the test's own files.
"""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
import rasterio
import shapely

import waygrid as wg
from waygrid.playground.upload import Upload

from .samples import centre, geojson, source, vector_file, vrt

# It is a process of its own, as GDAL may hold the GIL while it waits for an answer.
SERVER = """
import http.server, sys
class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        with open(sys.argv[1], "a") as log:
            log.write(self.path + "\\n")
        self.send_error(404)
    do_HEAD = do_GET
server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
print(server.server_port, flush=True)
server.serve_forever()
"""
POINT = shapely.Point(centre(0, 0))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    log = tmp_path_factory.mktemp("server") / "requests"
    command = [sys.executable, "-c", SERVER, log]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            yield f"http://127.0.0.1:{int(process.stdout.readline())}", log
        finally:
            process.terminate()


@pytest.fixture
def url(server, monkeypatch):
    """The mock server's address. The test fails if it gets a request."""
    address, log = server
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    log.write_text("")
    yield address
    assert log.read_text() == ""


@pytest.fixture
def upload(tmp_path, raster):
    """A folder with a raster in it, beside a raster that is private."""
    (tmp_path / "upload").mkdir()
    raster([[9, 9], [9, 9]], "private.tif")
    raster([[2, 3], [4, 5]], "upload/tile.tif")
    return tmp_path / "upload"


def test_gdal_by_itself_does_call_the_server(server, url, write):
    path = write("a.vrt", vrt(source(f"/vsicurl/{url}/control.tif")))
    with pytest.raises(rasterio.errors.RasterioIOError), rasterio.open(path) as dataset:
        dataset.read()
    assert "/control.tif" in server[1].read_text()
    server[1].write_text("")


def ways_to_name(target):
    """VRTs that would each have GDAL open the target."""
    named = f"<SourceFilename>{target}</SourceFilename>"
    yield vrt(source(target))
    yield vrt(source(target).replace("SourceFilename", "sourcefilename"))
    yield vrt(f'<SimpleSource SourceFilename="{target}"/>')
    yield vrt(source("tile.tif", more=named))
    yield vrt(named, band='subClass="VRTRawRasterBand"')
    yield vrt(named)
    yield vrt(source("tile.tif"), srs=target)
    yield vrt(source("tile.tif"), srs=f"+proj=utm +zone=33 +nadgrids={target}")
    yield vrt(f"<MaskBand><VRTRasterBand>{source(target)}</VRTRasterBand></MaskBand>")
    yield vrt(
        source("tile.tif", more=f'<OpenOptions><OOI key="ROOT_PATH">{target}</OOI></OpenOptions>')
    )
    yield (
        '<VRTDataset rasterXSize="2" rasterYSize="2" subClass="VRTWarpedDataset">'
        f"<GDALWarpOptions><SourceDataset>{target}</SourceDataset></GDALWarpOptions></VRTDataset>"
    )
    yield f'<!DOCTYPE a [<!ENTITY e SYSTEM "{target}">]>{vrt(source("&e;"))}'


def check_is_refused(text, folder, **options):
    """As the map itself, within another VRT, and under the name of a TIFF."""
    for name in ("a.vrt", "a.tif"):
        (folder / name).write_text(text)
        (folder / "outer.vrt").write_text(vrt(source(name)))
        for path in (folder / name, folder / "outer.vrt"):
            with pytest.raises(wg.WaygridError):
                wg.load(path, **options)


@pytest.mark.parametrize("prefix", ["", "/vsicurl/", "vrt:///vsicurl/"])
@pytest.mark.parametrize("is_confined", [False, True])
def test_a_vrt_never_reaches_the_network(url, upload, prefix, is_confined):
    for text in ways_to_name(f"{prefix}{url}/a/remote.tif"):
        check_is_refused(text, upload, companions=upload if is_confined else None)


def test_under_companions_a_vrt_reaches_no_other_path(upload):
    private = upload.parent / "private.tif"
    for target in (private, "../private.tif"):
        for text in ways_to_name(target):
            check_is_refused(text, upload, companions=upload)
    (upload / "a.vrt").write_text(vrt(source("../private.tif")))
    assert wg.load(upload / "a.vrt")[0, 0] == 9  # a user's own mosaic may span folders


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege")
def test_a_link_out_of_the_folder_is_not_followed(upload):
    (upload / "link.tif").symlink_to(upload.parent / "private.tif")
    check_is_refused(vrt(source("link.tif")), upload, companions=upload)


def test_what_a_source_names_is_not_followed(url, upload):
    remote = f"/vsicurl/{url}/overview.tif"
    shrunk = source("tile.tif").replace('ySize="2"/></Simple', 'ySize="1"/></Simple')
    overview = f"<Overview><SourceFilename>{remote}</SourceFilename></Overview>"
    (upload / "a.vrt").write_text(vrt(shrunk + overview, (2, 1)))
    (upload / "tile.tif.ovr").write_text(vrt(source(remote)))
    assert wg.load(upload / "a.vrt").costs.tolist() == [[4, 5]]
    item = f'<Metadata domain="overviews"><MDI key="overview_file">{remote}</MDI></Metadata>'
    (upload / "tile.tif.aux.xml").write_text(f"<PAMDataset>{item}</PAMDataset>")
    with pytest.raises(wg.WaygridError, match="never followed"):
        wg.load(upload / "a.vrt")


@pytest.mark.slow
def test_vrts_that_never_end(upload):
    check_is_refused(vrt(source("a.vrt")), upload)
    for level in range(7):
        inner = f"{level - 1}.vrt" if level else "tile.tif"
        (upload / f"{level}.vrt").write_text(vrt(source(inner) * 30))
    with pytest.raises(wg.WaygridError, match="over 200,000 sources"):
        wg.load(upload / "6.vrt")


def test_the_playground(url, upload):
    def opened(target):
        files = {
            "tile.tif": (upload / "tile.tif").read_bytes(),
            "a.vrt": vrt(source(target)).encode(),
        }
        sizes = [[name, len(data)] for name, data in files.items()]
        return Upload({"files": sizes}, b"".join(files.values())).open()

    assert opened("/data/tiles/tile.tif").costs.tolist() == [[2, 3], [4, 5]]
    for target in (upload.parent / "private.tif", f"/vsicurl/{url}/remote.tif"):
        with pytest.raises(wg.WaygridError, match="missing"):
            opened(target)


def test_vector_files_lead_nowhere(url, upload):
    def refused(path, message):
        with pytest.raises(wg.WaygridError, match=message):
            wg.load(upload / "tile.tif", barriers=path, companions=upload)

    layer = f'<OGRVRTLayer name="a"><SrcDataSource>{url}/a.json</SrcDataSource></OGRVRTLayer>'
    for name in ("a.vrt", "a.gpkg", "a.shp", "a.geojson"):
        (upload / name).write_text(f"<OGRVRTDataSource>{layer}</OGRVRTDataSource>")
        refused(name, "ogr2ogr|file inside|not a valid")
    link = {"type": "link", "properties": {"href": f"{url}/crs"}}
    refused(geojson(upload / "b.geojson", POINT, crs=link), "EPSG code")
    refused(geojson(upload.parent / "private.geojson", POINT), "missing")
    with pytest.raises(wg.WaygridError, match="No such file"):
        wg.load(upload / "tile.tif", barriers=f"/vsicurl/{url}/a.gpkg")

    package = vector_file(upload / "b.gpkg", [POINT])
    assert wg.load(upload / "tile.tif", barriers="b.gpkg", companions=upload)[0, 0] == wg.WALL
    with closing(sqlite3.connect(package)) as database, database:
        database.execute("PRAGMA writable_schema = ON")
        table = f"CREATE VIRTUAL TABLE v USING VirtualOGR('{url}/a.json')"
        database.execute("INSERT INTO sqlite_master VALUES ('table', 'v', 'v', 0, ?)", [table])
    refused(package, "virtual table")


def test_no_datum_grid_is_fetched_even_if_proj_is_told_to(url, raster, monkeypatch, tmp_path):
    monkeypatch.setenv("PROJ_NETWORK", "ON")
    monkeypatch.setenv("PROJ_NETWORK_ENDPOINT", url)
    monkeypatch.setenv("PROJ_USER_WRITABLE_DIRECTORY", str(tmp_path))
    # NAD27, which PROJ would convert with a grid. Only a new process reads the settings.
    path = raster([[2, 3]], transform=(5000, 0, 495_000, 0, -5000, 4_430_000), crs="EPSG:26714")
    ends = "--lonlat", "--from", "-99.03,40", "--to", "-98.97,40"
    out = "--out", tmp_path / "a.geojson"
    subprocess.run([sys.executable, "-m", "waygrid", "route", path, *ends, *out], check=True)
