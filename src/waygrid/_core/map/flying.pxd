# The steps of a flyer: to the 6, 18 or 26 voxels that touch its own.
#
# A diagonal step spans a box of 4 or 8 voxels. It can be broken into straight steps within that
# box, in 2 or 6 orders, and the corner rule is about those ways: with "never" all of them must be
# clear, with "one" one must be, and with "always" walls do not count. Blocks count under all three,
# as they do on a flat map.

from libc.stdint cimport uint32_t

from .layers cimport layer_at
from .line cimport CLEAR, CORNER, Obstacle
from .map cimport OPEN_CENTRE, OPEN_NEIGHBORS, Map
from .passages cimport find
from .view cimport View, is_solid

cdef enum:
    LAYERS = 512  # how many different layers there are: each has nine bits


cdef struct Cube:  # the layers round a voxel
    unsigned below
    unsigned level
    unsigned above


cdef inline Obstacle obstacle_to_flight(View view, Py_ssize_t start, int direction) noexcept nogil:
    """The definition, for a step that ends in an open voxel."""
    cdef const Map* map = view.map
    cdef Py_ssize_t strides[3]
    cdef int clear = 0, first, skip
    strides[0], strides[1] = map.rules.dx[direction], map.rules.dy[direction] * map.width
    strides[2] = map.rules.dz[direction] * map.per_floor
    for first in range(3):
        for skip in range(1, 3):
            clear += is_clear_in_order(view, start, strides, first, skip)
    return CLEAR if clear >= (6 if map.rules.sides_needed == 2 else 1) else CORNER


cdef inline bint is_clear_in_order(
    View view, Py_ssize_t at, const Py_ssize_t* strides, int first, int skip
) noexcept nogil:
    """Whether a diagonal is clear as straight steps along the axes `first`, `first + skip` and
    `first + 2 * skip`, modulo 3. A skip of 1 or 2 from each first axis gives all six orders."""
    cdef Py_ssize_t stride
    cdef int i
    for i in range(3):
        if stride := strides[(first + i * skip) % 3]:
            if find(&view.map.blocks, at, at + stride):
                return False
            at += stride
            if view.map.rules.sides_needed and is_solid(view, at):
                return False
    return True


cdef inline Cube cube_round(View view, Py_ssize_t cell) noexcept nogil:
    cdef Py_ssize_t up = view.map.per_floor
    return Cube(layer_at(view, cell - up, 0), layer_at(view, cell, 0), layer_at(view, cell + up, 0))


cdef inline uint32_t legal_flights(const Map* map, Cube cube) noexcept nogil:
    """The fast path, where no block is near. A table gives the steps that one layer allows. With
    corners "one" there are such tables for each order of the axes, and any order will do."""
    cdef uint32_t legal = 0
    cdef int order
    for order in range(map.flights.order_count):
        legal |= look_up(map.flights.allowed, order, cube)
    return legal


cdef inline uint32_t look_up(const uint32_t* tables, int which, Cube cube) noexcept nogil:
    """The steps that one of the tables of _map/flights.py lists for all three layers."""
    cdef const uint32_t* table = tables + which * 3 * LAYERS
    cdef unsigned below = packed(cube.below), level = packed(cube.level), above = packed(cube.above)
    return table[below] & table[LAYERS + level] & table[2 * LAYERS + above]


cdef inline unsigned packed(unsigned layer) noexcept nogil:
    return layer & OPEN_NEIGHBORS | (layer & OPEN_CENTRE != 0) << 8
