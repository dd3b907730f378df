"""Line of sight: whether the line between two centres is clear, by the rule of map/line.pxd."""

from ..map.lattice cimport Point, nearest_copy, point_of, steps_between
from ..map.line cimport CLEAR, Line, follow, line_from
from ..map.map cimport Map
from ..map.terrain cimport Terrain
from ..map.view cimport plain_view


def in_sight(Terrain terrain not None, Py_ssize_t eye, Py_ssize_t cell):
    """Whether nothing stands between the eye and an open cell, by the short way round."""
    terrain.check(eye)
    terrain.check(cell)
    cdef const Map* map = &terrain.map
    cdef Point start = point_of(map, eye)
    u, v = steps_between(&map.rules, start, nearest_copy(map, point_of(map, cell), start))
    cdef Line line = line_from(map, start, u, v)
    return follow(plain_view(map), &line) == CLEAR
