# Follows the straight line between two centres cell by cell, and says what stands in its way.
# Diagonal steps, long steps, sight and smoothing all obey this one rule.
#
# It is the grid traversal of Amanatides and Woo ("A Fast Voxel Traversal Algorithm", 1987), in
# whole numbers, so that a line through the very corner of a cell is known to be so.

from libc.stdint cimport int64_t
from libc.stdlib cimport llabs

from .lattice cimport Point, cell_at, moved, shifted
from .map cimport Map
from .passages cimport find
from .view cimport View, is_open_space

cdef enum Obstacle:
    CLEAR
    WALL
    CORNER  # the way passes a wall or a block more closely than the rule allows
    BLOCK


cdef struct Line:
    Point at
    Point strides[2]  # the line is made of these two unit steps
    Py_ssize_t needed[2]  # how many of each
    Py_ssize_t done[2]
    # Which border comes next: below 0 that of stride 0, above 0 that of stride 1, and at 0 both,
    # in a corner. As in Bresenham's algorithm it is kept up by sums, and never exceeds twice
    # the line's length, so it cannot overflow.
    int64_t error


cdef inline Line line_from(const Map* map, Point start, Py_ssize_t u, Py_ssize_t v) noexcept nogil:
    """The line that goes `u` steps along the lattice's first axis and `v` along its second."""
    cdef Py_ssize_t u_sign = 1 if u > 0 else -1, v_sign = 1 if v > 0 else -1
    cdef Point first = Point(u_sign, 0, 0), second = Point(0, v_sign, 0)
    u, v = llabs(u), llabs(v)
    if map.rules.hexagons and u_sign != v_sign:  # hexagons have a third axis, along (1, -1)
        if u >= v:
            u, second = u - v, Point(u_sign, v_sign, 0)
        else:
            v, first = v - u, Point(u_sign, v_sign, 0)
    cdef Line line
    line.at, line.error = start, <int64_t>v - u
    line.strides[0] = moved(&map.rules, Point(0, 0, 0), first.x, first.y)
    line.strides[1] = moved(&map.rules, Point(0, 0, 0), second.x, second.y)
    line.needed[0], line.needed[1], line.done[0], line.done[1] = u, v, 0, 0
    return line


cdef inline bint has_ended(const Line* line) noexcept nogil:
    return line.done[0] == line.needed[0] and line.done[1] == line.needed[1]


cdef inline double share_at_exit(const Line* line) noexcept nogil:
    """How much of the line, from 0 to 1, lies before the place where it leaves its cell."""
    cdef double share = 1
    for i in range(2):
        if line.needed[i]:
            share = min(share, (line.done[i] + 0.5) / line.needed[i])
    return share


cdef inline void advance(Line* line) noexcept nogil:
    """Move on to the line's next cell, whatever is there."""
    cdef int64_t error = line.error
    if error <= 0:
        line.at, line.done[0] = beside(line.at, line, 0), line.done[0] + 1
        line.error += 2 * <int64_t>line.needed[1]
    if error >= 0:
        line.at, line.done[1] = beside(line.at, line, 1), line.done[1] + 1
        line.error -= 2 * <int64_t>line.needed[0]


cdef inline Point beside(Point at, const Line* line, int stride) noexcept nogil:
    return shifted(at, line.strides[stride].x, line.strides[stride].y, 0)


cdef inline Obstacle cross(View view, Line* line) noexcept nogil:
    """Move on to the line's next cell, and say what was in the way."""
    cdef const Map* map = view.map
    cdef Point start = line.at
    cdef bint through_corner = line.error == 0
    advance(line)
    cdef Py_ssize_t a = cell_at(map, start), b = cell_at(map, line.at), side
    if find(&map.blocks, a, b):
        return BLOCK

    cdef int open_sides = 0, fenced_sides = 0, stride
    if through_corner:
        for stride in range(2):
            side = cell_at(map, beside(start, line, stride))
            if side < 0:  # a line may run along the ragged edge of a hexagonal map
                open_sides += map.rules.hexagons
            elif find(&map.blocks, a, side) or find(&map.blocks, side, b):
                fenced_sides += 1
            else:
                open_sides += is_open_space(view, side)
        if fenced_sides == 2 or open_sides < map.rules.sides_needed:
            return CORNER
    return CLEAR if is_open_space(view, b) else WALL


cdef inline Obstacle follow(View view, Line* line) noexcept nogil:
    """Go to the line's end, or as far as the first thing in its way."""
    cdef Obstacle obstacle = CLEAR
    while obstacle == CLEAR and not has_ended(line):
        obstacle = cross(view, line)
    return obstacle
