"""What lies along a straight line from a cell, by the rule of map/line.pxd."""

from ..map.lattice cimport Point, cell_at, moved, nearest_copy, point_of, steps_between
from ..map.line cimport CLEAR, WALL, Line, Obstacle, beside, cross, follow, has_ended, line_from
from ..map.map cimport Map
from ..map.passages cimport find, find_after
from ..map.terrain cimport Terrain
from ..map.view cimport is_open, plain_view


def in_sight(Terrain terrain not None, Py_ssize_t eye, Py_ssize_t cell):
    """Whether nothing stands between the eye and an open cell, by the short way round."""
    terrain.check(eye)
    terrain.check(cell)
    cdef const Map* map = &terrain.map
    cdef Point start = point_of(map, eye)
    u, v = steps_between(&map.rules, start, nearest_copy(map, point_of(map, cell), start))
    cdef Line line = line_from(map, start, u, v)
    return follow(plain_view(map), &line) == CLEAR


def list_touched(Terrain terrain not None, Py_ssize_t cell):
    """The cells that a walker senses in the dark, which tell it what steps are legal: the far end
    of each link and jump, and the cells that each other step touches as far as the first thing in
    its way. Some are listed twice."""
    terrain.check(cell)
    cdef const Map* map = &terrain.map
    cdef Point at = point_of(map, cell)
    cdef list touched = []
    cdef int d, dx, dy
    for d in range(map.rules.count):
        dx, dy = map.rules.dx[d], map.rules.dy[d]
        if map.rules.leaps and not map.rules.hexagons:
            touched.append(cell_at(map, moved(&map.rules, at, dx, dy)))
        else:
            feel_along(map, line_from(map, at, dx, dy), touched)
    cdef Py_ssize_t link = find_after(&map.links, cell, -1)
    while link:
        touched.append(map.links.entries[link].other)
        link = find_after(&map.links, cell, map.links.entries[link].other)
    return [each for each in touched if each >= 0]


cdef int feel_along(const Map* map, Line line, list touched) except -1:
    cdef Obstacle obstacle = CLEAR
    cdef Py_ssize_t here, side, ahead
    cdef Line before
    cdef bint has_way_round
    while obstacle == CLEAR and not has_ended(&line):
        before = line
        obstacle = cross(plain_view(map), &line)
        here, ahead, has_way_round = cell_at(map, before.at), cell_at(map, line.at), False
        for stride in range(2 if before.error == 0 else 0):
            side = cell_at(map, beside(before.at, &before, stride))
            if side >= 0 and not find(&map.blocks, here, side):
                touched.append(side)
                if is_open(plain_view(map), side) and not find(&map.blocks, side, ahead):
                    has_way_round = True
        if obstacle == CLEAR or obstacle == WALL or has_way_round:
            touched.append(ahead)
    return 0
