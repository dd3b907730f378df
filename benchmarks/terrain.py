"""Fields over slopes against SciPy's Dijkstra, and the same answers as GRASS GIS."""

import shutil
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from typing import Literal

import numpy as np
import rasterio
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

import waygrid as wg

from .report import duration, row, table_head, times

SIDE, CELL, START = 1024, 30, (400, 500)
SAME = 1e-9  # relative

Numbers = NDArray[np.float64]
Name = Literal["tobler", "langmuir"]

_FORMULAS: dict[Name, Callable[[Numbers], Numbers]] = {
    "tobler": lambda grade: 0.6 * np.exp(3.5 * np.abs(grade + 0.05)),
    "langmuir": lambda grade: (
        0.72 + grade * np.where(grade > 0, 6, np.where(grade < -0.2125, -1.9998, 1.9998))
    ),
}
_TRANSFORM = rasterio.Affine(CELL, 0, 500_000, 0, -CELL, 5_200_000)

# It runs in a fresh process, whose peak memory is then that of this one job.
_MEMORY_PROBE = """
import re, sys, numpy as np, waygrid as wg
def kilobytes(name):
    return int(re.search(name + r":\\s*(\\d+)", open("/proc/self/status").read())[1])
heights = np.load(sys.argv[1])
wg.Grid.from_elevation(heights[:64, :64], cell_size=30).field_from((0, 0))
before = kilobytes("VmRSS")
grid = wg.Grid.from_elevation(heights, slope=sys.argv[2], cell_size=30)
costs = grid.field_from((400, 500)).costs
print((kilobytes("VmHWM") - before) * 1024 / heights.size)
"""


def mountains() -> Numbers:
    """Return fractal heights, in which the mean grade between neighbours is 0.2."""
    frequencies = np.hypot(np.fft.fftfreq(SIDE)[:, np.newaxis], np.fft.rfftfreq(SIDE))
    noise = np.fft.rfft2(np.random.default_rng(0).normal(size=(SIDE, SIDE)))
    heights = np.fft.irfft2(noise / np.maximum(frequencies, 4 / SIDE) ** 2.2)
    heights *= 0.2 * CELL / np.abs(np.diff(heights)).mean()
    return np.asarray(heights - heights.min())


def slopes() -> Iterator[str]:
    yield table_head("Slope rule", "waygrid", "SciPy", "Ratio", "On one thread", "Bytes a cell")
    heights = mountains()
    for name in _FORMULAS:
        yield _against_scipy(heights, name)


def _against_scipy(heights: Numbers, name: Name) -> str:
    grid = wg.Grid.from_elevation(heights, slope=name, cell_size=CELL)
    graph = _graph(heights, _FORMULAS[name])

    def ours() -> Numbers:
        return grid.field_from(START).costs

    def on_one_thread() -> Numbers:
        return grid.field_from(START, workers=1).costs

    def theirs() -> Numbers:
        return np.asarray(dijkstra(graph, indices=START[1] * SIDE + START[0]))

    np.testing.assert_allclose(ours().ravel(), theirs(), rtol=SAME)
    jobs = ours, on_one_thread, theirs
    mine, alone, other = (min(timeit.repeat(job, number=1, repeat=5)) for job in jobs)
    ratios = times(other / mine), times(other / alone)
    return row(name, duration(mine), duration(other), *ratios, _memory(heights, name))


def _graph(heights: Numbers, formula: Callable[[Numbers], Numbers]) -> csr_array:
    cells = np.arange(heights.size, dtype=np.int32).reshape(heights.shape)
    firsts, seconds, costs = [], [], []
    for dx, dy in set(product((-1, 0, 1), repeat=2)) - {(0, 0)}:
        first = cells[max(-dy, 0) : SIDE - max(dy, 0), max(-dx, 0) : SIDE - max(dx, 0)].ravel()
        second, length = first + dy * SIDE + dx, CELL * np.hypot(dx, dy)
        firsts.append(first)
        seconds.append(second)
        costs.append(length * formula((heights.flat[second] - heights.flat[first]) / length))
    return csr_array((np.concatenate(costs), (np.concatenate(firsts), np.concatenate(seconds))))


def _memory(heights: Numbers, name: str) -> str:
    if sys.platform != "linux":
        return "measured on Linux only"
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder, "heights.npy"), heights)
        peak = subprocess.check_output([sys.executable, "-c", _MEMORY_PROBE, path, name])
    return f"{float(peak):.0f}"


def grass() -> Iterator[str]:
    if not shutil.which("grass"):
        yield "GRASS is not installed here, so this comparison did not run."
        return
    yield table_head("GRASS module", "Largest relative difference", "waygrid", "GRASS", "Ratio")
    heights = mountains()
    friction = np.random.default_rng(1).integers(1, 10, heights.shape).astype(np.float64)
    is_lake = heights < np.quantile(heights, 0.03)
    heights[is_lake] = friction[is_lake] = np.nan
    x, y = _TRANSFORM.c + CELL * (START[0] + 0.5), _TRANSFORM.f - CELL * (START[1] + 0.5)
    with tempfile.TemporaryDirectory() as folder:
        session = _Session(Path(folder), dem=heights, friction=friction, zero=0 * friction)
        # r.walk -k takes a knight's grade from end to end, so its costs are not ours.
        for module, count in ("r.walk", 8), ("r.cost", 8), ("r.cost", 16):
            moves = wg.Moves(count, corners="always", charge="mean")
            if module == "r.walk":
                grid = wg.load(Path(folder, "dem.tif"), slope="langmuir", moves=moves)
                inputs, unit = ["elevation=dem", "friction=zero"], 1
            else:  # it counts lengths in cells
                grid = wg.load(Path(folder, "friction.tif"), moves=moves)
                inputs, unit = ["input=friction"], CELL
            command = [module, "-k"] if count == 16 else [module]
            theirs, other = session.field(*command, *inputs, f"start_coordinates={x},{y}")
            began = time.perf_counter()
            ours = grid.field_from(START, workers=1).costs / unit
            mine = time.perf_counter() - began
            np.testing.assert_allclose(ours, theirs, rtol=SAME)
            is_compared = (theirs > 0) & (theirs < np.inf)
            difference = np.abs(ours[is_compared] / theirs[is_compared] - 1).max()
            figures = f"{difference:.0e}", duration(mine), duration(other), times(other / mine)
            yield row(f"`{' '.join(command)}`", *figures)


class _Session:
    """A GRASS project in a folder, with some rasters imported under their names."""

    def __init__(self, folder: Path, **rasters: Numbers) -> None:
        self._folder, self._mapset = folder, folder / "project" / "PERMANENT"
        self._grass("-c", "EPSG:32633", "-e", self._mapset.parent)
        profile = {"crs": "EPSG:32633", "transform": _TRANSFORM, "dtype": "float64", "count": 1}
        for name, values in rasters.items():
            path = folder / f"{name}.tif"
            with rasterio.open(path, "w", "GTiff", SIDE, SIDE, nodata=np.nan, **profile) as raster:
                raster.write(values, 1)
            self._run("r.in.gdal", f"input={path}", f"output={name}")
        self._run("g.region", f"raster={name}")

    def field(self, *command: str) -> tuple[Numbers, float]:
        """Run a module. Returns its costs, and its seconds less those that a session takes."""
        idle = self._run("g.version")
        seconds = self._run(*command, "output=field", "memory=2000", "--overwrite")
        path = self._folder / "field.bin"
        self._run("r.out.bin", "-f", "input=field", f"output={path}", "bytes=8", "null=-1", "--o")
        costs = np.fromfile(path).reshape(SIDE, SIDE)
        return np.where(costs < 0, np.inf, costs), seconds - idle

    def _run(self, *command: str) -> float:
        began = time.perf_counter()
        self._grass(self._mapset, "--exec", *command)
        return time.perf_counter() - began

    def _grass(self, *arguments: str | Path) -> None:
        done = subprocess.run(["grass", *arguments], capture_output=True, text=True, check=False)
        if done.returncode:
            raise RuntimeError(f"GRASS failed:\n{done.stderr}")
