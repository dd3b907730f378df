# A range, as in `within`, is counted in steps to the cells that touch, and ignores walls.

from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.stdint cimport uint32_t
from libc.stdlib cimport llabs

from ..base.memory cimport uninitialized
from .cell_set cimport CellSet, adopt_cells
from .lattice cimport Point, point_at, point_of
from .map cimport Box, Map, box_round, on_map, position, wraps
from .move_tables cimport Rules, has_neighbor_steps
from .terrain cimport Terrain
from .view cimport View, is_open


cdef inline Map with_touching_steps(const Map* map) noexcept nogil:
    """A copy whose only edges are those steps. It serves to list candidates, and not to price."""
    cdef Map copy = map[0]
    cdef int d
    copy.links.count, copy.rules.count = 0, map.rules.touching_count
    for d in range(copy.rules.count):
        copy.rules.dx[d], copy.rules.dy[d] = map.rules.touching[d][0], map.rules.touching[d][1]
    return copy


cdef inline bint has_plain_ranges(const Map* map) noexcept nogil:
    return has_neighbor_steps(&map.rules) and not wraps(map)


cdef inline Py_ssize_t steps_apart(const Rules* rules, Point a, Point b) noexcept nogil:
    """With plain ranges."""
    cdef Py_ssize_t dx = llabs(b.x - a.x), dy = llabs(b.y - a.y)
    if rules.hexagons:  # a step goes 2 along the doubled axis, or 1 along each
        return max(dy if rules.double_x else dx, (dx + dy) // 2)
    return max(dx, dy) if rules.count == 8 else dx + dy


cdef inline CellSet plain_range(Terrain terrain, Py_ssize_t centre, Py_ssize_t reach):
    """A square, a diamond or a hexagon, which needs no search."""
    cdef const Map* map = &terrain.map
    cdef Py_ssize_t x, y, count = 0
    cdef Point middle = point_of(map, centre)
    cdef Box box = box_round(map, centre, min(reach, map.width + map.height))
    cdef size_t most = (box.right - box.left + 1) * (box.bottom - box.top + 1)
    cdef uint32_t* found = <uint32_t*>uninitialized(most, sizeof(uint32_t))
    for y in range(box.top, box.bottom + 1):
        for x in range(box.left, box.right + 1):
            found[count] = y * map.width + x
            count += steps_apart(&map.rules, middle, point_at(&map.rules, x, y)) <= reach
    return adopt_cells(terrain, found, count)


cdef inline list nearest_open(View view, Py_ssize_t cell, Py_ssize_t reach):
    """On square cells that do not wrap, the open cells in range that are nearest to a cell."""
    cdef const Map* map = view.map
    cdef Py_ssize_t own_x, own_y, x, y, radius = 1, square, steps, least = PY_SSIZE_T_MAX
    cdef list nearest = []
    own_x, own_y = position(map, cell)
    reach = min(reach, map.width + map.height)
    # Each round looks at one more square ring, until none can be as near as what is found.
    while radius <= reach and radius * radius <= least:
        for y in range(max(own_y - radius, 0), min(own_y + radius + 1, map.height)):
            x = own_x - radius
            while x <= own_x + radius:
                square = (x - own_x) * (x - own_x) + (y - own_y) * (y - own_y)
                steps = steps_apart(&map.rules, Point(own_x, own_y), Point(x, y))
                if square <= least and steps <= reach and on_map(map, x, y):
                    if is_open(view, y * map.width + x):
                        if square < least:
                            nearest, least = [], square
                        nearest.append(y * map.width + x)
                x += 1 if abs(y - own_y) == radius else 2 * radius
        radius += 1
    return sorted(nearest)
