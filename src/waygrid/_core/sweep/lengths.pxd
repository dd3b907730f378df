# Gives a block a plane of lengths for each step (see `Arrivals` in rows.pxd). These are how one row
# relaxation serves every rule: a diagonal that may not pass a wall, or that a hexagon does not
# have, has a length of infinity. Most blocks are open ground, and share planes that are made once.

from libc.math cimport INFINITY
from libc.stdlib cimport llabs
from libc.string cimport memcpy

from ..base.bits cimport larger, smaller
from ..map.lattice cimport Point, point_at
from ..map.map cimport Map, has_slope
from ..map.step_cost cimport lengths_from
from .block cimport Step, Workspace
from .rows cimport DOWNWARDS, MAX_REACH, PLANE, SIDE, UPWARDS, Face, Unshared, at, transpose
from .slopes cimport fill_sloped_lengths
from .steps cimport as_seen, offset_of

cdef enum:
    SPAN = SIDE + MAX_REACH  # cells are worked out in rows of this many, which cover any `span`


cdef inline Py_ssize_t planes_needed(const Workspace* w, const Map* map) noexcept nogil:
    return w.step_count * (4 if map.rules.hexagons else 3)


cdef inline void lay_out_planes(Workspace* w, const Map* map, double* planes) noexcept nogil:
    """Share out the planes, and fill those of open ground. On square cells such a plane is its own
    transpose, and serves all the steps of one length, which leaves more room in the cache."""
    cdef Step* step
    cdef int d, first
    cdef Py_ssize_t i
    for d in range(w.step_count):
        step = &w.steps[d]
        step.own[0], step.own[1] = planes, planes + PLANE
        step.open_lengths[0] = step.open_lengths[1] = planes + 2 * PLANE
        planes += 3 * PLANE
        if map.rules.hexagons:
            step.open_lengths[1], planes = planes, planes + PLANE
            fill_hexagon_lengths(step, map)
            continue
        first = 0
        while map.lengths.exact[first] != map.lengths.exact[d]:
            first += 1
        step.open_lengths[0] = step.open_lengths[1] = w.steps[first].open_lengths[0]
        for i in range(PLANE if first == d else 0):
            step.open_lengths[0][i] = map.lengths.exact[d]


cdef inline void fill_hexagon_lengths(Step* step, const Map* map) noexcept nogil:
    """A hexagon touches six of the eight cells round it. Blocks begin in even rows and columns,
    so which six is the same in all of them."""
    cdef Point a, b
    cdef Py_ssize_t x, y
    cdef double length
    for y in range(-1, SIDE + 1):
        for x in range(-1, SIDE + 1):
            a = point_at(&map.rules, x - step.move.x, y - step.move.y)
            b = point_at(&map.rules, x, y)
            length = map.lengths.exact[0] if llabs(b.x - a.x) + llabs(b.y - a.y) == 2 else INFINITY
            step.open_lengths[0][at(x, y)] = step.open_lengths[1][at(y, x)] = length


cdef inline void choose_lengths(Workspace* w, const double* ground, bint has_walls) noexcept nogil:
    """Point the first face at the lengths for its block."""
    cdef const Map* map = w.field.view.map
    cdef Step* step
    cdef int d, corner
    cdef bint is_own
    if has_slope(map):
        fill_sloped_lengths(w)
    for d in range(w.step_count):
        step, is_own = &w.steps[d], has_slope(map) or map.lengths.row_stride
        if is_own and not has_slope(map):
            fill_lengths_by_row(w, d)
        for corner in range(step.corner_count if has_walls else 0):
            # Each call gets its own compiled copy of the loop.
            if is_own and map.rules.sides_needed == 2:
                bar_corner(step, corner, ground, 2, True, 0)
            elif is_own:
                bar_corner(step, corner, ground, 1, True, 0)
            elif map.rules.sides_needed == 2:
                bar_corner(step, corner, ground, 2, False, map.lengths.exact[d])
            else:
                bar_corner(step, corner, ground, 1, False, map.lengths.exact[d])
            is_own = True
        w.faces[0].steps[d].plane = step.own[0] if is_own else step.open_lengths[0]


cdef inline void bar_length(Workspace* w, int d, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    """Make one step into one cell illegal."""
    cdef double* own = w.steps[d].own[0]
    if w.faces[0].steps[d].plane != own:
        memcpy(own, w.faces[0].steps[d].plane, PLANE * sizeof(double))
        w.faces[0].steps[d].plane = own
    own[at(x, y)] = INFINITY


cdef inline void turn_plane(Workspace* w, int d) noexcept nogil:
    """Give the second face the transpose of a step's plane."""
    cdef const Step* step = &w.steps[d]
    cdef Py_ssize_t across = llabs(step.move.x), left = step.span.left, right = step.span.right
    if w.faces[0].steps[d].plane != step.own[0]:
        w.faces[1].steps[d].plane = step.open_lengths[1]
        return
    w.faces[1].steps[d].plane = step.own[1]
    if across >= llabs(step.move.y):
        transpose(step.own[1], step.own[0], left, right, 0)
    else:  # the second face takes this step only across the block's sides
        transpose(step.own[1], step.own[0], left, left + across - 1, 0)
        transpose(step.own[1], step.own[0], right - across + 1, right, 0)


cdef inline void file_lengths(Workspace* w, int d) noexcept nogil:
    """Put a step's planes where `relax_by_touching` looks for them."""
    cdef Face* face
    cdef Point move
    cdef int turned
    for turned in range(2):
        face, move = &w.faces[turned], as_seen(w.steps[d].move, turned)
        if move.y:
            face.lengths[DOWNWARDS if move.y > 0 else UPWARDS][1 - move.x] = face.steps[d].plane


cdef inline void fill_lengths_by_row(const Workspace* w, int d) noexcept nogil:
    """On a globe, a step's length depends on the row that the walker leaves."""
    cdef const Map* map = w.field.view.map
    cdef const Step* step = &w.steps[d]
    cdef Py_ssize_t x, y, from_row
    cdef double* row
    cdef double length
    for y in range(step.span.top, step.span.bottom + 1):
        from_row = w.area.top + (y if w.backward else y - step.move.y)
        length = lengths_from(map, map.lengths.exact, min(max(from_row, 0), map.height - 1))[d]
        row = &step.own[0][at(step.span.left, y)]
        for x in range(SPAN):
            row[x] = length


cdef inline void bar_corner(
    const Step* step, int corner, const double* ground, int sides_needed, bint is_own, double length
) noexcept nogil:
    """Put infinity in a step's own plane where too few cells beside a corner are open. The rest
    keeps its lengths if the plane `is_own` already, and otherwise gets the one given."""
    cdef const double* one = ground + offset_of(step.beside[corner][0])
    cdef const double* other = ground + offset_of(step.beside[corner][1])
    cdef Py_ssize_t y, first
    for y in range(step.span.top, step.span.bottom + 1):
        first = at(step.span.left, y)
        bar_row(step.own[0] + first, one + first, other + first, sides_needed, is_own, length)


cdef inline void bar_row(
    Unshared row,
    const double* one,
    const double* other,
    int sides_needed,
    bint is_own,
    double length,
) noexcept nogil:
    cdef double side, open_length
    cdef Py_ssize_t x
    for x in range(SPAN):
        side = larger(one[x], other[x]) if sides_needed == 2 else smaller(one[x], other[x])
        open_length = row[x] if is_own else length
        row[x] = side if side == INFINITY else open_length
