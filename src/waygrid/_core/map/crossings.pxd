# Which steps cross. A diagonal step passes between two cells, and crosses any step from one of
# those to the other. On a tiny wrapped map, several diagonals can join the same two cells.

from libc.stdlib cimport llabs

from .lattice cimport Point, cell_at, moved, point_of
from .map cimport Map, position, wraps
from .move_tables cimport STRAIGHT_COUNT


cdef struct Sides:
    Py_ssize_t pairs[4][2]


cdef inline int find_sides(const Map* map, Py_ssize_t a, Py_ssize_t b, Sides* sides) noexcept nogil:
    """Find the pairs of cells that a step from a to b passes between. Returns how many."""
    cdef bint only_straight = map.rules.plain and map.rules.count == STRAIGHT_COUNT
    if map.rules.hexagons or (only_straight and not map.links.count):
        return 0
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
