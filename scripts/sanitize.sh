#!/usr/bin/env bash
# Runs the property tests on a copy built with AddressSanitizer and UBSan. It needs GCC on Linux.
# Usage: sanitize.sh PYTHON [OPTIONS FOR PYTEST]
set -euo pipefail
python=$1
shift
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
# The C that Cython has written already is the same with any flags.
tar --exclude='*.so' --exclude=__pycache__ -cf - build/cython src tests examples scripts docs setup.py pyproject.toml \
  README.md LICENSE | tar -xf - -C "$copy"
cd "$copy"

checks="-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"
export WAYGRID_CFLAGS="$checks -O1 -g1" LDFLAGS="$checks"  # the tests' harness is built with them too
"$python" setup.py --quiet build_ext --inplace

# Python keeps memory until it exits, so leaks are not reported. Some tests ask for too much on
# purpose, and expect a MemoryError.
export PYTHONPATH=$copy/src PYTHONMALLOC=malloc WAYGRID_TESTS=brief
export ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1
LD_PRELOAD="$(gcc -print-file-name=libasan.so) $(gcc -print-file-name=libstdc++.so)"
export LD_PRELOAD
loop=$("$python" -c "import waygrid._core.search.loop as loop; print(loop.__file__)")
grep -q __asan_report "$loop" || { echo "$loop was not built with the sanitizers"; exit 1; }
"$python" -m pytest --quiet --capture=sys -m "not cluster" "$@" \
  tests/core tests/crowd tests/planning tests/model/test_fields.py tests/map/test_movement.py tests/map/test_visibility.py tests/navigation \
  tests/map/test_live_grids.py tests/map/test_slopes.py
