import subprocess
import sys

PROGRAM = """
import sys, numpy
before = set(sys.modules)
import waygrid
waygrid.load("yard").route((2, 1), (3, 4))
print(*{name.split(".")[0] for name in set(sys.modules) - before} - set(sys.stdlib_module_names))
"""


def test_waygrid_loads_only_numpy():
    loaded = subprocess.check_output([sys.executable, "-c", PROGRAM], text=True).split()
    assert {name for name in loaded if "cython" not in name} | {"numpy"} == {"numpy", "waygrid"}
