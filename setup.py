"""Compiles the core. Everything else about the package is in pyproject.toml."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# Fused multiply-add rounds differently, so it would break ties differently on each machine.
FLAGS = ["-O3", "-g0", "-ffp-contract=off", "-fno-wrapv", "-Wno-unused-function"]
# The loop is many small functions, and runs fastest as one.
LOOP_FLAGS = ["-O2", "-ftree-vectorize", "-DCYTHON_INLINE=inline __attribute__((always_inline))"]
if "WAYGRID_CFLAGS" in os.environ:
    FLAGS, LOOP_FLAGS = FLAGS + os.environ["WAYGRID_CFLAGS"].split(), []
if sys.platform == "win32":
    FLAGS = LOOP_FLAGS = []

# Each module would otherwise compile, and load, its own copy of Cython's support code.
SHARED = "waygrid._core._cython"

setup(
    ext_modules=cythonize(
        [
            *(
                Extension(
                    f"waygrid._core.{path.stem}",
                    [path.as_posix()],
                    extra_compile_args=FLAGS + LOOP_FLAGS * (path.stem == "loop"),
                )
                for path in sorted(Path("src/waygrid/_core").glob("*.pyx"))
            ),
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
