"""Compiles the core. Everything else about the package is in pyproject.toml."""

import os
import sys

from Cython.Build import cythonize
from setuptools import Extension, setup

# Fused multiply-add rounds differently, so it would break ties differently on each machine.
FLAGS = ["-O3", "-g0", "-ffp-contract=off", "-fno-wrapv", "-Wno-unused-function"]
FLAGS = [] if sys.platform == "win32" else FLAGS + os.environ.get("WAYGRID_CFLAGS", "").split()

# Each module would otherwise compile, and load, its own copy of Cython's support code.
SHARED = "waygrid._core._cython"

setup(
    ext_modules=cythonize(
        [
            Extension("*", ["src/waygrid/_core/*.pyx"], extra_compile_args=FLAGS),
            Extension(SHARED, ["build/cython/_cython.c"], extra_compile_args=FLAGS),
        ],
        shared_utility_qualified_name=SHARED,
        build_dir="build/cython",
        include_path=["src"],
        compiler_directives={
            "language_level": 3,
            "boundscheck": False,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
        },
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
