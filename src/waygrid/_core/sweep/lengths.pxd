# Gives a block its planes of step lengths (see `Face` in rows.pxd). These are how one row
# relaxation serves every rule: a diagonal that may not pass a wall, or that a hexagon does not
# have, has a length of infinity. Most blocks are open ground, and share planes that are made once.

from libc.math cimport INFINITY
from libc.stdlib cimport llabs

from ..base.bits cimport larger, smaller
from ..map.lattice cimport Point, point_at
from ..map.map cimport Map, has_slope
from ..map.move_tables cimport DOWN, STRAIGHT_COUNT, UP, direction_of
from ..map.step_cost cimport lengths_from
from .block cimport Workspace
from .rows cimport DOWNWARDS, PLANE, SIDE, STRIDE, at, transpose
from .slopes cimport fill_sloped_lengths


cdef inline void set_up_open_ground(Workspace* w, const Map* map) noexcept nogil:
    """On square cells such a plane is its own transpose, so only the first face's are filled."""
    cdef int d
    cdef Py_ssize_t i
    for d in range(8):
        if map.rules.hexagons:
            fill_hexagon_lengths(w.open_lengths[0][d], map, d)
            transpose(w.open_lengths[1][d], w.open_lengths[0][d])
        elif d < map.rules.count:
            for i in range(PLANE):
                w.open_lengths[0][d][i] = map.lengths.exact[d]


cdef inline void fill_hexagon_lengths(double* plane, const Map* map, int d) noexcept nogil:
    """A hexagon touches six of the eight cells round it. Blocks begin in even rows and columns,
    so which six is the same in all of them."""
    cdef Point step = offset_of(d), a, b
    cdef Py_ssize_t x, y
    for y in range(-1, SIDE + 1):
        for x in range(-1, SIDE + 1):
            a, b = point_at(&map.rules, x - step.x, y - step.y), point_at(&map.rules, x, y)
            plane[at(x, y)] = 1 if llabs(b.x - a.x) + llabs(b.y - a.y) == 2 else INFINITY


cdef inline void choose_lengths(Workspace* w, bint has_walls) noexcept nogil:
    """Point both faces at the lengths for their block. The first face has the ground's costs."""
    cdef const Map* map = w.field.view.map
    cdef bint bars_corners = has_walls and map.rules.sides_needed and not map.rules.hexagons
    cdef const double* planes[2][8]
    cdef int d, way, slant, dy
    cdef bint is_own
    if has_slope(map):
        fill_sloped_lengths(w)
    for d in range(8 if w.kernel.diagonals else STRAIGHT_COUNT):
        planes[0][d], is_own = w.open_lengths[0][d], False
        planes[1][d] = w.open_lengths[1 if map.rules.hexagons else 0][d]
        if has_slope(map):
            planes[0][d], is_own = w.lengths[0][d], True
        elif map.lengths.row_stride:
            fill_lengths_by_row(w.lengths[0][d], w, d)
            planes[0][d], is_own = w.lengths[0][d], True
        if bars_corners and d >= STRAIGHT_COUNT:
            bar_corners(w.lengths[0][d], planes[0][d], w.faces[0].enter, d, map.rules.sides_needed)
            planes[0][d], is_own = w.lengths[0][d], True
        if is_own and d != UP and d != DOWN:  # only the first face takes those two
            transpose(w.lengths[1][d], w.lengths[0][d])
            planes[1][d] = w.lengths[1][d]

    for way in range(2):
        dy = 1 if way == DOWNWARDS else -1
        for slant in range(-1, 2):
            if slant == 0 or w.kernel.diagonals:
                w.faces[0].lengths[way][slant + 1] = planes[0][direction_of(-slant, dy)]
                w.faces[1].lengths[way][slant + 1] = planes[1][direction_of(dy, -slant)]


cdef inline void fill_lengths_by_row(double* plane, const Workspace* w, int d) noexcept nogil:
    """On a globe. A backward search goes against the step whose length it needs."""
    cdef const Map* map = w.field.view.map
    cdef Point step = offset_of(d)
    cdef Py_ssize_t x, y, from_row
    cdef double length
    for y in range(-1, SIDE + 1):
        from_row = w.area.top + (y if w.field.backward else y - step.y)
        length = lengths_from(map, map.lengths.exact, min(max(from_row, 0), map.height - 1))[
            direction_of(-step.x, -step.y) if w.field.backward else d
        ]
        for x in range(-1, SIDE + 1):
            plane[at(x, y)] = length


cdef inline void bar_corners(
    double* plane, const double* lengths, const double* ground, int d, int sides_needed
) noexcept nogil:
    """Copy the lengths of a diagonal, with infinity where too few of its two sides are open."""
    cdef Point step = offset_of(d)
    cdef const double* beside = ground - step.x
    cdef const double* before = ground - step.y * STRIDE
    cdef Py_ssize_t i
    if sides_needed == 2:
        for i in range(at(-2, -1), at(-2, SIDE + 1)):
            plane[i] = larger(lengths[i], infinity_if_wall(larger(beside[i], before[i])))
    else:
        for i in range(at(-2, -1), at(-2, SIDE + 1)):
            plane[i] = larger(lengths[i], infinity_if_wall(smaller(beside[i], before[i])))


cdef inline double infinity_if_wall(double cost) noexcept nogil:
    return INFINITY if cost == INFINITY else 0


cdef inline Point offset_of(int direction) noexcept nogil:
    """The dx and dy of a plain direction, on any map."""
    cdef int[8] dx = [0, 0, -1, 1, -1, 1, -1, 1]
    cdef int[8] dy = [-1, 1, 0, 0, -1, -1, 1, 1]
    return Point(dx[direction], dy[direction])
