"""The command line as a process: when it is interrupted, and how much memory it takes."""

import csv
import gzip
import signal
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest

import waygrid as wg

posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX signals")
linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's memory limit")
signals = pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])

# The process signals itself from inside a function, so the moment is always the same.
SIGNALLING = """
import os, signal, sys
from waygrid import cli
from waygrid._planning.batch import Solver
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
calls, real = [], {function}
def interrupted(*arguments):
    calls.append(None)
    if len(calls) == {call}:
        signal.raise_signal(signal.{name})
    return real(*arguments)
{function} = interrupted
cli.main(sys.argv[1:])
"""
CAPPED = """
import os, resource, sys
from waygrid import cli
used = int(open("/proc/self/statm").read().split()[0]) * os.sysconf("SC_PAGE_SIZE")
resource.setrlimit(resource.RLIMIT_AS, (used + {megabytes} * 2**20,) * 2)
cli.main(sys.argv[1:])
"""


def run(program, line, folder):
    command = [sys.executable, "-c", program, *line.split()]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


@posix
@signals
def test_an_interrupted_batch_keeps_its_rows_as_partial(name, write, tmp_path):
    before = {"pairs.csv": "2,1,3,4\n" * 500, "out.csv": "old", "out.partial.csv": "earlier"}
    for file, content in before.items():
        write(file, content)
    program = SIGNALLING.format(function="Solver.answers", call=2, name=name)
    result = run(program, "batch yard pairs.csv --out out.csv", tmp_path)
    assert result.returncode == 128 + getattr(signal, name)
    assert "out.partial-2.csv" in result.stderr
    after = {path.name: path.read_text() for path in tmp_path.iterdir()}
    rows = list(csv.DictReader(after.pop("out.partial-2.csv").splitlines()))
    assert (after, [row["cost"] for row in rows]) == (before, ["7.0"] * 64)


@posix
@pytest.mark.parametrize(
    "line",
    [
        "route yard --out a.json",
        "compare yard --out a.png",
        "field yard --out a.npy",
        "trace yard --out a.gif",
        "simulate yard --record .",
        "info yard --out a.svg",
    ],
)
@pytest.mark.slow
def test_a_terminated_command_leaves_nothing(line, tmp_path):
    result = run(SIGNALLING.format(function="os.fsync", call=1, name="SIGTERM"), line, tmp_path)
    assert (result.returncode, result.stderr, list(tmp_path.iterdir())) == (143, "", [])


@linux
@pytest.mark.parametrize("padding", [b" ", b"[],"])
def test_a_padded_file_is_refused_under_a_memory_cap(padding, tmp_path):
    with gzip.open(tmp_path / "a.waygrid", "wb") as file:
        file.write(b'waygrid 1\n{"links":[' + padding * (60_000_000 // len(padding)) + b"[]]}\n")
    result = run(CAPPED.format(megabytes=30), "info a.waygrid", tmp_path)
    assert (result.returncode, "its header is padded" in result.stderr) == (2, True)


def peak_of(function):
    tracemalloc.start()
    try:
        return function(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_batch_to_csv_keeps_no_paths(waygrid, write, tmp_path):
    costs = np.ones((201, 200))
    costs[1::4, :-1] = costs[3::4, 1:] = wg.WALL
    np.save(tmp_path / "a.npy", costs)
    table = write("pairs.csv", "".join(f"{i % 200},0,{i // 5},200\n" for i in range(1000)))
    out = tmp_path / "out.csv"
    _, peak = peak_of(
        lambda: waygrid("batch", tmp_path / "a.npy", table, "--out", out, "--workers", 1)
    )
    rows = list(csv.DictReader(out.read_text().splitlines()))
    assert int(rows[0]["steps"]) == wg.Grid.from_costs(costs).route((0, 0), (0, 200)).steps
    assert all(float(row["cost"]) == int(row["steps"]) > 19_000 for row in rows)
    assert peak < 60e6  # the paths of the largest block take 160 MB


@pytest.mark.parametrize("line", ["compare", "route", "route --json", "route --out a.svg"])
def test_a_long_route_takes_little_more_than_the_library(line, waygrid, write, monkeypatch):
    path = write("a.txt", "S" + "." * 500_000 + "G")
    monkeypatch.chdir(path.parent)
    _, needed = peak_of(lambda: wg.load(path).route((0, 0), (500_001, 0)))
    result, peak = peak_of(lambda: waygrid(*line.split(), path))
    assert "500001" in result.output.replace(",", "")
    assert peak < 5 * needed  # a tuple for each cell would take 8 times as much
