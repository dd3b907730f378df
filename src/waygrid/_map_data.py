"""A map as plain data, for the packages above the model that read one, or make a grid from one.

With _grid_access.py it is all that they may use of `_map` and `_planning`. Nothing here takes or
gives a terrain.
"""

from ._map import archive, georeferenced, lattice
from ._map.axes import Axes
from ._map.clearance import is_too_small
from ._map.elevation import Numbers, as_max_grade, as_slope
from ._map.lines import cell_sides
from ._map.move_tables import move_tables_for
from ._map.parts import GridParts
from ._world.occupancy import Reading
from ._world.ros_messages import as_decimal

__all__ = [
    "Axes",
    "GridParts",
    "Numbers",
    "Reading",
    "archive",
    "as_decimal",
    "as_max_grade",
    "as_slope",
    "cell_sides",
    "georeferenced",
    "is_too_small",
    "lattice",
    "move_tables_for",
]
