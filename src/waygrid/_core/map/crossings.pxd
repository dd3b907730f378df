# Which steps cross. A diagonal step passes between two cells, and crosses any step from one of
# those to the other. On a tiny wrapped map, several diagonals can join the same two cells.
#
# A flyer's steps cross if they have one midpoint. So a step along all three axes passes between
# three pairs, which are the other corners of its cube. A walker passes a corner at the level of its
# step's higher end, and two that pass it at different levels have a wall between them.

from libc.math cimport INFINITY
from libc.stdlib cimport llabs

from .lattice cimport Point, cell_at, moved, point_of
from .map cimport Map, position, wraps
from .move_tables cimport FLYING, LEVEL, STRAIGHT_COUNT


cdef struct Sides:
    Py_ssize_t pairs[4][2]


cdef inline int find_sides(const Map* map, Py_ssize_t a, Py_ssize_t b, Sides* sides) noexcept nogil:
    """Find the pairs of cells that a step from a to b passes between. Returns how many."""
    cdef bint only_straight = map.rules.plain and map.rules.count == STRAIGHT_COUNT
    if map.rules.hexagons or (only_straight and not map.links.count):
        return 0
    if map.rules.motion != LEVEL:
        return find_sides_in_volume(map, a, b, sides)
    if wraps(map) or map.rules.double_x or map.rules.double_y:
        return find_sides_on_lattice(map, a, b, sides)
    cdef Py_ssize_t from_x, from_y, x, y
    from_x, from_y = position(map, a)
    x, y = position(map, b)
    sides.pairs[0][0], sides.pairs[0][1] = a + x - from_x, b + from_x - x
    return llabs(x - from_x) == 1 and llabs(y - from_y) == 1


cdef inline int find_sides_on_lattice(
    const Map* map, Py_ssize_t a, Py_ssize_t b, Sides* sides
) noexcept nogil:
    cdef Point start = point_of(map, a)
    cdef int count = 0, u, v
    for u in range(-1, 2, 2):
        for v in range(-1, 2, 2):
            if cell_at(map, moved(&map.rules, start, u, v)) == b:
                sides.pairs[count][0] = cell_at(map, moved(&map.rules, start, u, 0))
                sides.pairs[count][1] = cell_at(map, moved(&map.rules, start, 0, v))
                count += sides.pairs[count][0] >= 0 and sides.pairs[count][1] >= 0
    return count


cdef inline int find_sides_in_volume(
    const Map* map, Py_ssize_t a, Py_ssize_t b, Sides* sides
) noexcept nogil:
    cdef Point start = point_of(map, a), end = point_of(map, b)
    cdef Py_ssize_t dx = end.x - start.x, dy = end.y - start.y, dz = end.z - start.z, top, stride
    cdef Py_ssize_t strides[3]
    cdef int count = 0
    if map.rules.motion == FLYING:
        if max(llabs(dx), llabs(dy), llabs(dz)) > 1:
            return 0
        strides[0], strides[1], strides[2] = dx, dy * map.width, dz * map.per_floor
        for stride in strides:
            sides.pairs[count][0], sides.pairs[count][1] = a + stride, b - stride
            count += stride != 0
        return count if count == 3 else count == 2
    if llabs(dx) != 1 or llabs(dy) != 1:
        return 0
    top = a + max(dz, 0) * map.per_floor
    a, b = ground_below(map, top + dx), ground_below(map, top + dy * map.width)
    sides.pairs[0][0], sides.pairs[0][1] = a, b
    return a == top + dx or b == top + dy * map.width


cdef inline Py_ssize_t ground_below(const Map* map, Py_ssize_t cell) noexcept nogil:
    """Where a walker that fell from a cell would come to stand."""
    while cell >= map.per_floor and map.costs[cell - map.per_floor] < INFINITY:
        cell -= map.per_floor
    return cell
