"""Compiles harness.pyx, through which the unit tests reach the core's inline code."""

import importlib.machinery
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
SETUP = """
from Cython.Build import cythonize
from setuptools import Extension, setup
harness = Extension("harness", ["harness.pyx"], extra_compile_args={flags!r})
directives = {{"cdivision": True}}  # those in harness.pyx do not reach the .pxd files
setup(ext_modules=cythonize([harness], include_path=[{source!r}], compiler_directives=directives))
"""


@pytest.fixture(scope="session")
def harness(tmp_path_factory):
    folder = tmp_path_factory.mktemp("harness")
    shutil.copy(HERE / "harness.pyx", folder)
    # Without optimisation it compiles in a few seconds. `make sanitize` sets WAYGRID_CFLAGS.
    flags = os.environ.get("WAYGRID_CFLAGS", "" if sys.platform == "win32" else "-O0 -g0").split()
    setup = SETUP.format(flags=flags, source=str(HERE.parents[1] / "src"))
    subprocess.run([sys.executable, "-c", setup, "-q", "build_ext", "-i"], cwd=folder, check=True)
    spec = importlib.machinery.PathFinder.find_spec("harness", [str(folder)])
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
