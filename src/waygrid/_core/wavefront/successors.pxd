from libc.stdint cimport uint8_t

from ..map.move_tables cimport Rules

# A heading is the plain direction of the step into a cell, plus that cell's class times
# DIRECTIONS. On hexagons the shoved rows or columns are of class 1, as they have other neighbours.
cdef enum:
    DIRECTIONS = 8
    STEP_HEADINGS = 2 * DIRECTIONS
    AT_SOURCE = STEP_HEADINGS  # plus the class, it stands in for the heading at a source
    HEADINGS = AT_SOURCE + 2


cdef enum Ties:  # the turns that are kept, although another order of the steps costs the same
    NO_TIES
    HALF_RIGHT_ANGLES
    RIGHT_ANGLES  # those too, after a diagonal step that is no longer than a straight one


cdef struct Successors:
    int dx[DIRECTIONS]
    int dy[DIRECTIONS]
    # By `row_for`: how many steps go on, and then in a row of DIRECTIONS the heading after each.
    uint8_t counts[HEADINGS * 256]
    uint8_t headings[HEADINGS * 256 * DIRECTIONS]


cdef const Successors* successors_for(const Rules* rules, Ties ties) except NULL


cdef inline size_t row_for(size_t heading, size_t open_neighbors) noexcept nogil:
    return heading * 256 + open_neighbors


cdef inline int class_of(const Rules* rules, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    return rules.hexagons and ((y if rules.double_x else x) & 1) == rules.shoved
