"""Compiles the core. Everything else about the package is in pyproject.toml."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

# Fused multiply-add rounds differently, so it would break ties differently on each machine.
# Nothing reads the floating-point status flags, and saying so lets comparisons be vectorised.
FLAGS = ["-O3", "-g0", "-ffp-contract=off", "-fno-trapping-math", "-fno-wrapv"]
FLAGS += ["-Wno-unused-function"]
# The inner loops are written as many small functions, and run fastest as one.
INLINE = "-DCYTHON_INLINE=inline __attribute__((always_inline))"
MODULE_FLAGS = {
    "loop": ["-O2", "-ftree-vectorize", INLINE],
    "jump_maps": [INLINE],
    "short_range": [INLINE],
    "tree": [INLINE],
    "chokepoints": [INLINE],
    "flood": [INLINE],
    "repair": [INLINE],
    "block": ["-O2", "-ftree-vectorize", "-funroll-loops", INLINE],
}
if "WAYGRID_CFLAGS" in os.environ:
    FLAGS, MODULE_FLAGS = FLAGS + os.environ["WAYGRID_CFLAGS"].split(), {}
if sys.platform == "win32":
    FLAGS, MODULE_FLAGS = [], {}

# Each module would otherwise compile, and load, its own copy of Cython's support code.
SHARED = "waygrid._core._cython"


class BuildOnce(build_ext):
    """An editable install would compile in a new folder each time. This keeps one for all builds
    in place, so that each compiles only what has changed."""

    def run(self) -> None:
        if self.inplace:
            self.build_lib = "build/in-place"
        super().run()


setup(
    cmdclass={"build_ext": BuildOnce},
    ext_modules=cythonize(
        [
            *(
                Extension(
                    ".".join(path.with_suffix("").parts[1:]),
                    [path.as_posix()],
                    extra_compile_args=FLAGS + MODULE_FLAGS.get(path.stem, []),
                )
                for path in sorted(Path("src/waygrid/_core").rglob("*.pyx"))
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
