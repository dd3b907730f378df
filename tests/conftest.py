import logging
import os
import signal
import sys

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from waygrid.cli import main

_COMMON = {"deadline": None, "database": None, "suppress_health_check": [HealthCheck.too_slow]}
settings.register_profile("quick", max_examples=300, derandomize=True, **_COMMON)
settings.register_profile("brief", max_examples=60, derandomize=True, **_COMMON)
settings.register_profile("glance", max_examples=25, derandomize=True, **_COMMON)
settings.register_profile("deep", max_examples=3000, **_COMMON)
settings.load_profile(os.environ.get("WAYGRID_TESTS", "quick"))


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, as a test in a browser often waits for an animation."""
    return (yield) + 1


def pytest_itemcollected(item):
    if "client" in item.fixturenames:
        item.add_marker(pytest.mark.cluster)


@pytest.fixture
def waygrid():
    """Runs the command line. An exception that gets out fails the test."""

    def run(*arguments, **env):
        env = {"COLUMNS": "80", "FORCE_COLOR": None, "NO_COLOR": None} | env
        return CliRunner().invoke(main, list(map(str, arguments)), env=env, catch_exceptions=False)

    return run


@pytest.fixture(scope="module")
def client():
    """A real dask cluster of two workers, on this machine."""
    from distributed import Client, LocalCluster

    settings = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.CRITICAL}
    http = {"scheduler_kwargs": {"dashboard_address": "127.0.0.1:0", "dashboard": False}}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **settings, **http) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.fixture
def ctrl_c():
    """Lets SIGINT raise KeyboardInterrupt. A run in the background would ignore it."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def switch_interval():
    before = sys.getswitchinterval()
    yield sys.setswitchinterval
    sys.setswitchinterval(before)
