# Where a diagonal step is as long as two straight ones, a cheapest path mixes three kinds of step
# that take different numbers of cells. So its diagonals are split in two, the path is straightened
# as one of 4 moves, and as many pairs of steps are joined again.

from ..map.lattice cimport cell_at, moved, point_at
from ..map.map cimport XY, Map, cell_index, position
from ..map.move_tables cimport STRAIGHT_COUNT, direction_of
from .ground cimport Ground, Path, direction_between, may_step, price_along, price_of


cdef inline void split_diagonals(
    const Ground* ground, const Path* path, Path* split
) noexcept nogil:
    """Copy a path, with two straight steps for each diagonal where they cost the same. `split`
    must have room for twice the cells."""
    cdef Py_ssize_t i, side, x, y
    split.count = 0
    for i in range(path.count):
        side = side_to_pass(ground, path.cells[i - 1], path.cells[i]) if i else -1
        if side >= 0:
            x, y = position(ground.view.map, side)
            split.cells[split.count] = XY(x, y)
            split.count += 1
        split.cells[split.count] = path.cells[i]
        split.count += 1


cdef inline Py_ssize_t side_to_pass(const Ground* ground, XY a, XY b) noexcept nogil:
    """A cell through which two straight steps, each at half the price, can replace the step from
    a to b; or -1."""
    cdef const Map* map = ground.view.map
    cdef int d = direction_between(map, a, b), dx, dy, x_first
    if d < STRAIGHT_COUNT:
        return -1
    cdef Py_ssize_t start = cell_index(map, a), end = cell_index(map, b), side
    cdef double half = price_of(ground, start, end, d) / 2
    for x_first in range(2):
        dx, dy = map.rules.dx[d] * x_first, map.rules.dy[d] * (1 - x_first)
        side = cell_at(map, moved(&map.rules, point_at(&map.rules, a.x, a.y), dx, dy))
        if may_step(ground, start, side, direction_of(dx, dy), half):
            dx, dy = map.rules.dx[d] - dx, map.rules.dy[d] - dy
            if may_step(ground, side, end, direction_of(dx, dy), half):
                return side
    return -1


cdef inline bint join_diagonals(const Ground* ground, const Path* split, Path* path) noexcept nogil:
    """Copy the split path back, with joins spread evenly along it until it has its old number of
    cells. If too few pairs can be joined, this changes nothing and returns False."""
    cdef Py_ssize_t wanted = split.count - path.count, possible = 0, i = 1
    while i < split.count - 1:
        if can_be_left_out(ground, split, i):
            possible, i = possible + 1, i + 1
        i += 1
    if possible < wanted:
        return False

    cdef Py_ssize_t count = 1, owed = possible // 2  # as the error in Bresenham's algorithm
    i = 1
    while i < split.count - 1:
        if can_be_left_out(ground, split, i):
            owed += wanted
            if owed >= possible:
                owed -= possible
            else:
                path.cells[count] = split.cells[i]
                count += 1
            i += 1
        path.cells[count] = split.cells[i]
        count, i = count + 1, i + 1
    path.priced = 1
    return True


cdef inline bint can_be_left_out(
    const Ground* ground, const Path* path, Py_ssize_t i
) noexcept nogil:
    """Whether a diagonal can replace the two straight steps at cell i, for the same price."""
    cdef const Map* map = ground.view.map
    cdef const XY* cells = path.cells + i - 1
    cdef int diagonal = direction_between(map, cells[0], cells[2]), d, t
    cdef double price = 0
    if diagonal < STRAIGHT_COUNT:
        return False
    for t in range(2):
        d = direction_between(map, cells[t], cells[t + 1])
        if not 0 <= d < STRAIGHT_COUNT:
            return False
        price += price_along(ground, cells + t, d)
    return may_step(ground, cell_index(map, cells[0]), cell_index(map, cells[2]), diagonal, price)
