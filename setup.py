"""Compiles the core. Everything else about the package is in pyproject.toml.

WAYGRID_CFLAGS adds flags for the C compiler. WAYGRID_SKIP_CORE installs the package without its
core, for the Makefile, which compiles that meanwhile.
"""

import gc
import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import count
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.modified import newer_group

# Fused multiply-add rounds differently, so it would break ties differently on each machine.
# Nothing reads the floating-point status flags, and saying so lets comparisons be vectorised.
FLAGS = ["-O3", "-g0", "-ffp-contract=off", "-fno-trapping-math", "-fno-wrapv"]
FLAGS += ["-Wno-unused-function"]
# The inner loops are written as many small functions, and run fastest as one.
INLINE = "-DCYTHON_INLINE=inline __attribute__((always_inline))"
MODULE_FLAGS = {
    "loop": ["-O2", "-ftree-vectorize", INLINE],
    "jump_maps": [INLINE],
    "links": ["-finline-limit=1000"],  # it has recursive functions
    "short_range": [INLINE],
    "plain_field": [INLINE],
    "tree": [INLINE],
    "chokepoints": [INLINE],
    "flood": [INLINE],
    "components": [INLINE],
    "repair": [INLINE],
    "flows": [INLINE],
    "guides": [INLINE],
    "live": [INLINE],
    "lns": [INLINE],
    "min_cost_flow": [INLINE],
    "pibt": [INLINE],
    "tables": [INLINE],
    "rounds": [INLINE],
    "field": ["-O2", "-ftree-vectorize", INLINE],
    "waves": ["-O2", "-ftree-vectorize", INLINE],
    "detours": ["-O2", "-ftree-vectorize", INLINE],
    "cubes": ["-O2", "-ftree-vectorize", "-funroll-loops", INLINE],
    "block": ["-O2", "-ftree-vectorize", "-funroll-loops", INLINE],
}
if "WAYGRID_CFLAGS" in os.environ:
    FLAGS, MODULE_FLAGS = FLAGS + os.environ["WAYGRID_CFLAGS"].split(), {}
if sys.platform == "win32":
    FLAGS, MODULE_FLAGS = [], {}

# Each module would otherwise compile, and load, its own copy of Cython's support code.
SHARED = "waygrid._core._cython"
CYTHON_OPTIONS = {
    "shared_utility_qualified_name": SHARED,
    "build_dir": "build/cython",
    "include_path": ["src"],
    "quiet": True,
    "compiler_directives": {
        "language_level": 3,
        "boundscheck": False,
        "wraparound": False,
        "cdivision": True,
        "auto_pickle": False,
    },
}
JOBS = min(os.cpu_count() or 1, 61)  # Windows allows a pool no more processes


def extensions() -> list[Extension]:
    """Those that take longest come first, so that no core is left to finish one alone."""
    paths = sorted(Path("src/waygrid/_core").rglob("*.pyx"))
    paths.sort(key=lambda path: (path.stem in MODULE_FLAGS, path.stat().st_size), reverse=True)
    return [
        Extension(SHARED, ["build/cython/_cython.c"], extra_compile_args=FLAGS),
        *(
            Extension(
                ".".join(path.with_suffix("").parts[1:]),
                [path.as_posix()],
                extra_compile_args=FLAGS + MODULE_FLAGS.get(path.stem, []),
            )
            for path in paths
        ),
    ]


class BuildCore(build_ext):
    """Translates each module to C and compiles it, as many at a time as there are cores.

    Translating belongs here because pip also runs this file only to read the package's metadata.
    """

    def run(self) -> None:
        # An editable install discards the options given to `setup`, and would compile in a new
        # folder each time. With one folder, each build compiles only what has changed.
        self.parallel = self.parallel or JOBS
        if self.inplace:
            self.build_lib = "build/in-place"
        self.numbers = count(1)
        # build_ext runs threads, which Cython cannot use, and from which it is not safe to fork.
        with ProcessPoolExecutor(
            self.parallel,
            multiprocessing.get_context("spawn"),
            initializer=gc.set_threshold,  # or Cython spends a fifth of its time collecting garbage
            initargs=(100_000,),
        ) as self.translators:
            super().run()

    def build_extension(self, extension: Extension) -> None:
        [translated] = self.translators.submit(cythonize, [extension], **CYTHON_OPTIONS).result()
        extension.sources = translated.sources
        is_stale = newer_group(extension.sources, self.get_ext_fullpath(extension.name))
        super().build_extension(extension)
        progress = f"[{next(self.numbers)}/{len(self.extensions)}]"
        if is_stale:
            print(f"{progress} Compiled {extension.name}\n", end="", flush=True)


if __name__ == "__main__":  # each process that is spawned imports this file
    setup(
        cmdclass={"build_ext": BuildCore},
        ext_modules=[] if "WAYGRID_SKIP_CORE" in os.environ else extensions(),
    )
