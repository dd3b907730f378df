"""Fields on disk from the command line, on a cluster, and when the job cannot finish."""

import json
import os
import signal
import subprocess
import sys

import numpy as np
import pytest
import rasterio

import waygrid as wg
from waygrid.formats import request

from .samples import TRANSFORM, UTM, lonlat, patch, vector_file
from .test_on_disk import TINY, stored, winding

on_posix = pytest.mark.skipif(os.name != "posix", reason="it needs signals and resource limits")


@pytest.fixture
def maze(raster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return raster(winding(0))


@pytest.mark.parametrize(
    "flags",
    [
        "--from 1,1 --from 89,69 --moves 4 --avoid 2,1",
        "--to 1,1 --max-cost 9000 --corners one --charge enter",
        "--lonlat --from {},{}".format(*lonlat(1, 1)),
        "--to 1,1 --slope langmuir --max-grade 50%",
        "--from patches.gpkg --barriers fence.gpkg",
    ],
)
def test_the_command_writes_and_says_the_same_as_in_memory(waygrid, maze, flags):
    vector_file("patches.gpkg", [patch(3, 2, 20, 8), patch(60, 60, 70, 62)])
    vector_file("fence.gpkg", [patch(30, 0, 31, 40)])
    results = []
    for more in ([], ["--memory", TINY]):
        result = waygrid("field", str(maze), *flags.split(), "--out", "a.tif", *more)
        results.append((result.exit_code, result.output, stored(maze.with_name("a.tif")).tolist()))
    assert results[0] == results[1]
    assert results[0][0] == 0


@pytest.mark.parametrize("more", [[], ["--memory", TINY]])
def test_the_command_traces_a_route(waygrid, maze, more):
    command = "field", str(maze), "--from", "1,1", "--out", "a.tif", *more, "--route"
    result = waygrid(*command, "89,69", "--route-out", "way.geojson")
    assert "Route from (1, 1) to (89, 69)" in result.output
    (feature,) = json.loads(maze.with_name("way.geojson").read_text())["features"]
    assert feature["properties"]["cost"] == pytest.approx(
        wg.load(maze).route((1, 1), (89, 69)).cost
    )
    assert feature["geometry"]["coordinates"][0] == pytest.approx(lonlat(1, 1))
    result = waygrid(*command, "40,5")
    assert (result.exit_code, "does not reach (40, 5)" in result.output) == (1, True)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--from 1,1", "give --out"),
        ("--out a.tif", "give --from"),
        ("--from 40,5 --out a.tif", "is blocked or has no data"),
        ("--from 1,1 --to 2,2 --out a.tif", "not both"),
        ("--from 1,1 --out a.tif --radius 20", "--radius needs the whole map"),
        ("--from 1,1 --out a.tif --stop-at 2,2", "--stop-at needs the whole map"),
        ("--from 1,1 --out a.tif --route 900,0", "off the 90 x 70 map"),
        ("--from 1,1 --out a.tif --route-out a.csv", "give --route"),
        ("--from 1,1 --out a.tif --route 2,2 --route-out a.png", "a picture needs"),
        ("--from 1,1 --out map.tif", "is read from this file"),
        ("--from map.tif --out a.tif", "give polygons"),
    ],
)
def test_the_command_refuses(waygrid, maze, flags, message):
    result = waygrid("field", str(maze), "--memory", TINY, *flags.split())
    assert (result.exit_code, message in result.output) == (2, True), result.output
    assert list(maze.parent.iterdir()) == [maze]


@pytest.mark.parametrize(("side", "memory"), [(40_000, 1e12), (20_000, 4e9)])
def test_a_raster_too_large_for_memory_is_refused_unread(
    waygrid, tmp_path, monkeypatch, side, memory
):
    monkeypatch.setattr(request, "memory_limit", lambda: memory)
    profile = {"tiled": True, "sparse_ok": True, "dtype": "uint8", "crs": UTM}
    path, transform = tmp_path / "huge.tif", rasterio.Affine(*TRANSFORM)
    rasterio.open(path, "w", "GTiff", side, side, 1, transform=transform, **profile).close()
    with pytest.raises(wg.WaygridError, match=r"too large.*bounds=.*field_on_disk.*client="):
        wg.load(path)
    result = waygrid("field", str(path), "--from", "1,1")
    assert (result.exit_code, "--memory" in result.output) == (2, True)


def test_the_command_uses_a_cluster(waygrid, maze, client):
    address = client.scheduler.address
    flags = "--from", "1,1", "--out", "a.npy", "--memory", "8MB", "--scheduler", address
    assert waygrid("field", str(maze), *flags).exit_code == 0
    np.testing.assert_array_equal(np.load("a.npy"), wg.load(maze).field_from((1, 1)).costs)
    assert any(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


@on_posix
@pytest.mark.slow
def test_a_cluster_survives_the_death_of_a_worker(raster, tmp_path, client):
    path = raster(winding(2, (30, 50)), transform=(7.2, 0, -180, 0, -6, 90), crs="EPSG:4326")
    victims, reports = list(client.run(os.getpid).values())[:1], []

    def kill_one_midway(done, total):
        reports.append(done)
        if done > total / 2 and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    options = {"memory": TINY, "client": client, "progress": kill_one_midway}
    found = wg.field_on_disk(path, [(1, 1), (49, 29)], tmp_path / "a.tif", **options)
    assert not victims
    assert sum(1500 < done <= 2000 for done in reports) > 5  # visits that ended after the death
    expected = wg.load(path).field_from([(1, 1), (49, 29)])
    np.testing.assert_array_equal(stored(found.path), expected.costs)


def run_and_find_nothing_changed(maze, out, code):
    """Run a program that must fail, and check that it leaves no file anywhere."""
    (temporary := maze.with_name("temporary")).mkdir()
    (old := maze.with_name(out)).write_text("old")
    program = f"import os, resource, signal, waygrid as wg\n{code}"
    environment = os.environ | {"TMPDIR": str(temporary)}
    ran = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True)
    assert set(maze.parent.rglob("*")) == {maze, old, temporary}
    assert old.read_text() == "old"
    return ran.returncode, ran.stderr.decode()


@on_posix
@pytest.mark.parametrize(
    ("name", "share", "code"), [("SIGINT", 0.5, -2), ("SIGTERM", 0.1, 143), ("SIGTERM", 0.9, 143)]
)
@pytest.mark.slow
def test_a_signal_leaves_nothing(maze, name, share, code):
    program = f"""
signal.signal(signal.SIGINT, signal.default_int_handler)
def stop(done, total):
    if done > {share} * total:
        os.kill(os.getpid(), signal.{name})
wg.field_on_disk("map.tif", (1, 1), "a.tif", memory="{TINY}", progress=stop)
"""
    assert run_and_find_nothing_changed(maze, "a.tif", program)[0] == code


@on_posix
@pytest.mark.parametrize(("out", "share"), [("a.tif", 0), ("a.tif", 0.7), ("a.npy", 0.7)])
@pytest.mark.slow
def test_a_full_disk_leaves_nothing(maze, out, share):
    """A limit on the size of files fails a write as a full disk does."""
    program = f"""
def fill(done, total):
    if done > {share} * total:
        resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))
wg.field_on_disk("map.tif", (1, 1), "{out}", memory="{TINY}", progress=fill)
"""
    _, errors = run_and_find_nothing_changed(maze, out, program)
    assert f"WaygridError: {out}: cannot write it" in errors.splitlines()[-1]
