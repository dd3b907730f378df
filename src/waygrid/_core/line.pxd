# The cells that a straight line between two centres passes, and whether they let it through.
# Diagonal steps, long steps, sight and smoothing all obey this one rule.

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t
from libc.stdlib cimport llabs

from .lattice cimport Spot, cell_at, moved
from .layers cimport Layers
from .passages cimport find
from .tracer cimport ADDED, BLOCKED, CORNER, WALL, Outcome

cdef enum:  # the marks that one search puts on cells
    AVOIDED = 1
    BESIDE_AVOIDED = 2


cdef struct View:
    const Layers* layers
    const uint8_t* marks  # NULL if no cell is avoided


cdef struct Line:
    Spot at
    Spot strides[2]  # the line is made of these two steps
    Py_ssize_t needed[2]
    Py_ssize_t done[2]


cdef inline bint is_free(View view, Py_ssize_t cell) noexcept nogil:
    if cell < 0 or view.layers.costs[cell] == INFINITY:
        return False
    return view.marks == NULL or not view.marks[cell] & AVOIDED


cdef inline Line line_from(
    const Layers* layers, Spot start, Py_ssize_t u, Py_ssize_t v
) noexcept nogil:
    cdef Py_ssize_t su = 1 if u > 0 else -1, sv = 1 if v > 0 else -1, u_of_v = 0, v_of_u = 0
    u, v = llabs(u), llabs(v)
    if layers.rules.hexagons and su != sv:  # there is a third axis, along (1, -1)
        if u >= v:
            u, u_of_v = u - v, su
        else:
            v, v_of_u = v - u, sv
    cdef Line line
    line.at = start
    line.strides[0] = moved(&layers.rules, Spot(0, 0), su, v_of_u)
    line.strides[1] = moved(&layers.rules, Spot(0, 0), u_of_v, sv)
    line.needed[0], line.needed[1], line.done[0], line.done[1] = u, v, 0, 0
    return line


cdef inline bint has_ended(const Line* line) noexcept nogil:
    return line.done[0] == line.needed[0] and line.done[1] == line.needed[1]


cdef inline Outcome cross(View view, Line* line) noexcept nogil:
    """Move on to the line's next cell. ADDED means that nothing is in the way."""
    cdef const Layers* layers = view.layers
    cdef Spot start = line.at
    # Which border comes first. A tie means that the line goes through a corner.
    cdef Py_ssize_t lead = (
        (2 * line.done[0] + 1) * line.needed[1] - (2 * line.done[1] + 1) * line.needed[0]
    )
    cdef int i, clear = 0, fenced = 0
    for i in range(2):
        if (lead >= 0 if i else lead <= 0):
            line.at = Spot(line.at.x + line.strides[i].x, line.at.y + line.strides[i].y)
            line.done[i] += 1

    cdef Py_ssize_t a = cell_at(layers, start), b = cell_at(layers, line.at), side
    if find(&layers.blocks, a, b):
        return BLOCKED
    if lead == 0:
        for i in range(2):
            side = cell_at(layers, Spot(start.x + line.strides[i].x, start.y + line.strides[i].y))
            if side >= 0 and (find(&layers.blocks, a, side) or find(&layers.blocks, side, b)):
                fenced += 1
            else:
                clear += is_free(view, side) or side < 0 and layers.rules.hexagons
        if fenced == 2 or clear < layers.rules.sides_needed:
            return CORNER
    return ADDED if is_free(view, b) else WALL


cdef inline Outcome follow(View view, Line* line) noexcept nogil:
    """Go to the line's end, or as far as the first thing in the way."""
    cdef Outcome outcome = ADDED
    while outcome == ADDED and not has_ended(line):
        outcome = cross(view, line)
    return outcome
